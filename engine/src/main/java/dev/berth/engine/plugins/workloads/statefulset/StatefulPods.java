package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.Templates;
import dev.berth.engine.plugins.workloads.Numerals;
import dev.berth.engine.plugins.workloads.Revisions;
import dev.berth.engine.plugins.workloads.Revisions.Revision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The pod and the claims of each ordinal of a StatefulSet. */
public final class StatefulPods {
    private StatefulPods() {}

    /** The number that ends the pod's name, or -1 if the name is none of the set's. */
    public static int ordinal(StatefulSet set, Pod pod) {
        String prefix = set.name() + "-";
        long ordinal = pod.name().startsWith(prefix) ? Numerals.parse(pod.name().substring(prefix.length()), -1) : -1;
        return ordinal < 0 || ordinal > Integer.MAX_VALUE ? -1 : (int) ordinal;
    }

    /** The pod that the controller would create now: below the partition, it has the template from before the update. */
    public static Pod pod(Cluster cluster, StatefulSet set, int ordinal) {
        return pod(
                set,
                keepsOldRevision(set, ordinal) ? Revisions.current(cluster, set) : Revisions.update(cluster, set),
                ordinal);
    }

    /** As the controller would create them, whether or not they exist. */
    public static List<PersistentVolumeClaim> claims(StatefulSet set, int ordinal) {
        JsonObject selected = set.specJson().at("selector", "matchLabels");
        List<PersistentVolumeClaim> claims = new ArrayList<>();
        for (JsonObject template : set.claimTemplates()) {
            JsonObject skeleton = Kinds.CLAIM.skeleton(set.namespace(), claimName(set, template, ordinal));
            JsonObject metadata = template.object("metadata")
                    .without("creationTimestamp")
                    .withAll(skeleton.object("metadata"))
                    .edit("labels", labels -> labels.withAll(selected));
            claims.add(Kinds.CLAIM.view(skeleton.with("metadata", metadata).with("spec", template.object("spec"))));
        }
        return claims;
    }

    public static boolean isWanted(StatefulSet set, int ordinal) {
        return ordinal >= set.firstOrdinal() && ordinal - set.firstOrdinal() < set.replicas();
    }

    static String name(StatefulSet set, int ordinal) {
        return set.name() + "-" + ordinal;
    }

    static Pod pod(StatefulSet set, Revision revision, int ordinal) {
        String name = name(set, ordinal);
        PodTemplate template = Templates.labelled(
                revision.template(),
                JsonObject.of(StatefulSet.REVISION_LABEL, revision.label())
                        .with("statefulset.kubernetes.io/pod-name", name)
                        .with("apps.kubernetes.io/pod-index", Integer.toString(ordinal)));
        Map<String, JsonObject> volumes = new LinkedHashMap<>();
        for (JsonObject claim : set.claimTemplates()) {
            String volume = claim.object("metadata").string("name");
            volumes.put(volume, PodVolume.ofClaim(volume, claimName(set, claim, ordinal)));
        }
        template.spec().volumes().forEach(volume -> volumes.putIfAbsent(volume.name(), volume.json()));

        return Kinds.POD.view(TemplatePods.from(set, template)
                .json()
                .withIn("metadata", "name", name)
                .edit(
                        "spec",
                        spec -> spec.with("hostname", name)
                                .withNonEmpty("subdomain", set.serviceName())
                                .withNonEmpty("volumes", volumes.values())));
    }

    private static String claimName(StatefulSet set, JsonObject template, int ordinal) {
        return template.object("metadata").string("name") + "-" + name(set, ordinal);
    }

    // With a bare "type: RollingUpdate" there is no partition, and the count of pods on the old revision stands in.
    private static boolean keepsOldRevision(StatefulSet set, int ordinal) {
        JsonObject strategy = set.specJson().object("updateStrategy");
        boolean bare = strategy.string("type").equals("RollingUpdate") && !strategy.has("rollingUpdate");
        return ordinal - set.firstOrdinal() < (bare ? set.reported("currentReplicas") : set.partition());
    }

    /** How many of so many ordinals lack a claim of this one's template: an ordinal keeps its claims when its pod goes. */
    static long lackingClaimLike(Cluster cluster, StatefulSet set, int replicas, KubeObject claim) {
        String prefix = claim.name().substring(0, claim.name().lastIndexOf('-') + 1);
        long first = set.firstOrdinal();
        LongStream present = replicas <= cluster.count(Kinds.CLAIM, set.namespace())
                ? LongStream.range(first, first + replicas)
                        .filter(ordinal -> cluster.get(Kinds.CLAIM, set.namespace(), prefix + ordinal) != null)
                : cluster.list(Kinds.CLAIM, set.namespace()).stream()
                        .filter(each -> each.name().startsWith(prefix))
                        .mapToLong(each -> Numerals.parse(each.name().substring(prefix.length()), -1))
                        .filter(ordinal -> ordinal >= first && ordinal < first + replicas);
        return replicas - present.count();
    }
}
