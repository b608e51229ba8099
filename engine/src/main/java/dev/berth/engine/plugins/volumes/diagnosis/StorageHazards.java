package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.patch.KubectlApply;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.HazardExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.DefaultStorageClass;
import dev.berth.engine.plugins.volumes.Driver;
import dev.berth.engine.plugins.volumes.Drivers;
import dev.berth.engine.plugins.volumes.Pinning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Storage that works today, and invites a Pending claim or pod. */
public final class StorageHazards implements HazardExaminer {
    @Override
    public List<Finding> hazards(Cluster cluster, KubeObject object) {
        return object instanceof StorageClass storageClass
                ? ofClass(cluster, storageClass)
                : classLeftToDefault(cluster, object).stream().toList();
    }

    /** A claim template, or the manifest of a claim, that names no class. */
    private static Optional<Finding> classLeftToDefault(Cluster cluster, KubeObject object) {
        String field = fieldWithoutClass(object);
        if (field == null) {
            return Optional.empty();
        }
        List<String> defaults = cluster.list(Kinds.STORAGE_CLASS).stream()
                .filter(StorageClass::isDefault)
                .map(KubeObject::name)
                .toList();
        StorageClass chosen = DefaultStorageClass.of(cluster);
        String next = object instanceof PersistentVolumeClaim ? "if it is ever re-created it" : "its next claim";
        String among = defaults.size() > 1 ? ", the newest of " + Words.some(defaults) : "";
        String consequence = chosen == null
                ? "and the cluster has no default: " + next + " stays Pending unless a volume without a class is free"
                : "so " + next + " takes whichever is the default then: today " + chosen.name() + among;
        return Optional.of(Explanation.of(
                        object.key(), Code.CLASS_LEFT_TO_DEFAULT, Status.RISK, "names no storage class, " + consequence)
                .because(object.key(), field, "leaves storageClassName unset")
                .advise("Name the class in its manifest."
                        + (object instanceof Workload workload
                                        && !workload.claimTemplates().isEmpty()
                                ? " A claim template changes only by re-creating the StatefulSet, after kubectl delete --cascade=orphan."
                                : ""))
                .finding());
    }

    private static @Nullable String fieldWithoutClass(KubeObject object) {
        if (object instanceof PersistentVolumeClaim claim) {
            PersistentVolumeClaim applied = Kinds.CLAIM.view(KubectlApply.lastApplied(claim.json()));
            boolean namesNone = !applied.specJson().isEmpty() && namesNoClass(applied);
            return namesNone && claim.isBound() && !claim.className().isEmpty() ? "spec.storageClassName" : null;
        }
        Map<String, JsonObject> templates = new LinkedHashMap<>();
        if (object instanceof Workload workload) {
            workload.claimTemplates()
                    .forEach(template ->
                            templates.put("spec.volumeClaimTemplates[" + templates.size() + "].spec", template));
            List<PodVolume> volumes = workload.template().spec().volumes();
            for (int i = 0; i < volumes.size(); i++) {
                if (volumes.get(i).isEphemeral()) {
                    templates.put(
                            workload.templateField() + ".spec.volumes[" + i + "].ephemeral",
                            volumes.get(i).claimTemplate());
                }
            }
        }
        templates.values().removeIf(template -> !namesNoClass(Kinds.CLAIM.view(template)));
        return templates.keySet().stream().findFirst().orElse(null);
    }

    private static boolean namesNoClass(PersistentVolumeClaim claim) {
        return claim.statedClassName() == null && claim.volumeName().isEmpty();
    }

    private static List<Finding> ofClass(Cluster cluster, StorageClass storageClass) {
        String provisioner = Drivers.of(cluster).serving(storageClass.provisioner());
        List<Node> nodes = cluster.list(Kinds.NODE);
        nodes.removeIf(node -> node.taints().stream().anyMatch(Taint::forbidsScheduling));
        List<String> keys = topologyKeys(cluster, storageClass, provisioner, nodes);
        List<Finding> findings = new ArrayList<>();
        if (keys.isEmpty()) {
            return findings;
        }
        String key = keys.stream()
                .filter(each -> nodes.stream().anyMatch(node -> node.labels().has(each)))
                .findFirst()
                .orElse(keys.get(0));
        NodeSelector allowed = storageClass.allowedTopologies();
        Set<String> places = new TreeSet<>();
        nodes.stream()
                .filter(node -> node.labels().has(key) && (allowed == null || allowed.matches(node)))
                .forEach(node -> places.add(node.labels().getOrEmpty(key)));
        if (!storageClass.waitsForConsumer() && places.size() > 1) {
            findings.add(immediate(storageClass, key, places));
        }
        List<String> unlabelled = nodes.stream()
                .filter(node -> !node.labels().has(key))
                .map(KubeObject::name)
                .toList();
        if (!unlabelled.isEmpty()
                && (unlabelled.size() < nodes.size()
                        || (!cluster.volumesOfClass(storageClass.name()).isEmpty() && isPinned(cluster, storageClass))
                        || allowed != null)) {
            findings.add(unlabelled(storageClass, key, unlabelled));
        }
        return findings;
    }

    private static boolean isPinned(Cluster cluster, StorageClass storageClass) {
        return cluster.volumesOfClass(storageClass.name()).stream().anyMatch(volume -> volume.nodeAffinity() != null);
    }

    /** Only what something shows: the class's volumes or allowed topologies, the data file, or a node's registration. */
    private static List<String> topologyKeys(
            Cluster cluster, StorageClass storageClass, String provisioner, List<Node> nodes) {
        Set<String> keys = new LinkedHashSet<>();
        Stream.concat(
                        cluster.volumesOfClass(storageClass.name()).stream().map(PersistentVolume::nodeAffinity),
                        Stream.of(storageClass.allowedTopologies()))
                .filter(Objects::nonNull)
                .flatMap(selector -> selector.terms().stream())
                .flatMap(term -> term.onLabels().stream())
                .forEach(requirement -> keys.add(requirement.key()));
        Driver driver = Drivers.of(cluster).get(provisioner);
        if (driver != null) {
            keys.addAll(driver.topologyKeys());
        } else if (!nodes.isEmpty()) {
            keys.addAll(Objects.requireNonNullElse(Pinning.shownKeys(cluster, provisioner, nodes.get(0)), List.of()));
        }
        return List.copyOf(keys);
    }

    private static Finding immediate(StorageClass storageClass, String key, Set<String> places) {
        return Explanation.of(
                        storageClass.key(),
                        Code.IMMEDIATE_ZONAL_BINDING,
                        Status.RISK,
                        "binds a claim before its pod is placed, to a volume that only part of the cluster can reach")
                .because(
                        storageClass.key(),
                        "volumeBindingMode",
                        "is Immediate, so each volume lands in one " + key + " (" + Words.some(places)
                                + ") with no regard to its pod's selector, spread or other volumes")
                .advise(
                        "Re-create the class with volumeBindingMode: WaitForFirstConsumer. Bound claims and their data are not affected.")
                .finding();
    }

    private static Finding unlabelled(StorageClass storageClass, String key, List<String> nodes) {
        return Explanation.of(
                        storageClass.key(),
                        Code.TOPOLOGY_LABEL_MISSING,
                        Status.RISK,
                        "ties its volumes to the label " + key + ", which is missing on " + Words.some(nodes))
                .because(
                        Kinds.NODE.key("", nodes.get(0)),
                        "metadata.labels",
                        "has no " + key + ", so no pod with such a volume can run there")
                .advise("Have the cloud provider or the driver's node plugin label "
                        + (nodes.size() == 1 ? "that node" : "those nodes") + ", or label by hand.")
                .finding();
    }
}
