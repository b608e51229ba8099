package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What ties a pod to its volumes, what a provisioner will do, and whether a deletion takes data with it. */
public final class VolumeAssumptions implements Assumer {

    @Override
    public void ofWrite(Write write, Premises premises) {
        KubeObject object = write.object();
        if (object instanceof Namespace && write.removes()) {
            premises.need(object.name(), Kinds.CLAIM, Kinds.VOLUME);
        } else if (write.byUser()
                && (object instanceof PersistentVolumeClaim
                        || object instanceof PersistentVolume
                        || (object instanceof Workload set
                                && !set.claimTemplates().isEmpty()))) {
            premises.need(object.namespace(), Kinds.CLAIM, Kinds.VOLUME);
        }
    }

    @Override
    public void ofPlacement(Pod pod, Premises premises) {
        for (Key key : pod.claimKeys()) {
            premises.need(pod.namespace(), Kinds.CLAIM, Kinds.VOLUME);
            if (premises.cluster().get(key) instanceof PersistentVolumeClaim claim
                    && premises.cluster().get(Kinds.VOLUME.key("", claim.volumeName()))
                            instanceof PersistentVolume volume) {
                if (!volume.csiDriver().isEmpty()) {
                    premises.need("", Kinds.CSI_NODE);
                }
                if (isProvisionedAnew(volume, premises) && mayBeOutOfReach(pod, claim, volume, premises.cluster())) {
                    premises.assume(new Assumption(
                            Kinds.STORAGE_CLASS.key("", claim.className()), Assumption.Why.BINDS_IMMEDIATELY));
                }
            }
        }
    }

    @Override
    public void ofBinding(PersistentVolumeClaim claim, Premises premises) {
        premises.need("", Kinds.VOLUME, Kinds.STORAGE_CLASS);
        Cluster cluster = premises.cluster();
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        PersistentVolume volume = cluster.volumeOf(claim);
        if (storageClass == null
                || !storageClass.provisions()
                || (volume != null && !isProvisionedAnew(volume, premises))) {
            return;
        }
        premises.need("", Kinds.CSI_DRIVER, Kinds.CSI_NODE);
        CsiDriver driver = cluster.get(Kinds.CSI_DRIVER, storageClass.provisioner());
        if (driver != null && driver.tracksCapacity()) {
            // Capacity is read in every namespace, wherever it is read at all.
            premises.need(claim.namespace(), Kinds.STORAGE_CAPACITY);
        }
        ProvisionerHealth health = premises.learn(
                ProvisionerHealth.class,
                storageClass.provisioner(),
                // In a cluster that began empty, berth itself plays each driver that the plan has installed.
                read -> ProvisionerHealth.of(
                        read.coverage().simulated() ? premises.cluster() : read, storageClass.provisioner()));
        if (health.state() != ProvisionerHealth.State.ALIVE) {
            premises.assume(new Assumption(storageClass.key(), Assumption.Why.PROVISIONER_UNSEEN, health.name()));
        } else if (claim.accessModes().stream()
                .anyMatch(mode -> health.gives(mode, claim.volumeMode()) != Answer.YES)) {
            premises.assume(new Assumption(
                    storageClass.key(), Assumption.Why.ACCESS_MODE_UNKNOWN, Words.all(claim.accessModes())));
        }
        if (claim.specJson().has("dataSource") || claim.specJson().has("dataSourceRef")) {
            premises.assume(new Assumption(claim.key(), Assumption.Why.DATA_SOURCE));
        }
    }

    private static boolean isProvisionedAnew(PersistentVolume volume, Premises premises) {
        return !volume.provisionedBy().isEmpty() && premises.gains().observed().get(volume.key()) == null;
    }

    /** A class that binds at once picks a zone, or a node, without regard to the pod. Replays could miss the bad pick. */
    private static boolean mayBeOutOfReach(
            Pod pod, PersistentVolumeClaim claim, PersistentVolume volume, Cluster cluster) {
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        NodeSelector pin = volume.nodeAffinity();
        if (pin == null || storageClass == null || storageClass.waitsForConsumer()) {
            return false;
        }
        List<String> keys =
                pin.terms().get(0).onLabels().stream().map(Requirement::key).toList();
        NodeTable nodes = cluster.nodes();
        NodeSelector allowed = storageClass.allowedTopologies();
        Function<BitSet, Set<List<String>>> places = some -> some.stream()
                .mapToObj(node ->
                        keys.stream().map(nodes.node(node).labels()::getOrEmpty).toList())
                .filter(place -> !place.contains(""))
                .collect(Collectors.toSet());
        Pod free = Kinds.POD.view(
                pod.json().edit("spec", spec -> spec.without("nodeName").without("volumes")));
        return !places.apply(Scheduler.fitting(cluster.without(pod.key()), free))
                .containsAll(places.apply(allowed == null ? nodes.all() : nodes.matching(allowed)));
    }
}
