package dev.berth.engine.plugins.workloads.daemonset;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.Templates;
import dev.berth.engine.plugins.workloads.Revisions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The pods that a DaemonSet makes, and the nodes that it makes them for. */
public final class DaemonPods {
    public enum Eligibility {
        WANTED,
        /** Its nodeSelector, required node affinity or nodeName rules the node out. */
        NOT_SELECTED,
        /** A NoSchedule taint keeps a new pod off; one that is there stays. */
        TAINTED,
        /** A NoExecute taint also removes a pod that is there. */
        EVICTING;

        boolean letsStay() {
            return this == WANTED || this == TAINTED;
        }
    }

    private static final String GENERATION_LABEL = "pod-template-generation";
    private static final List<Taint> ALWAYS_TOLERATED = List.of(
            new Taint(Taint.NOT_READY, "", Taint.NO_EXECUTE),
            new Taint(Taint.UNREACHABLE, "", Taint.NO_EXECUTE),
            new Taint("node.kubernetes.io/disk-pressure", "", Taint.NO_SCHEDULE),
            new Taint("node.kubernetes.io/memory-pressure", "", Taint.NO_SCHEDULE),
            new Taint("node.kubernetes.io/pid-pressure", "", Taint.NO_SCHEDULE),
            new Taint(Taint.UNSCHEDULABLE, "", Taint.NO_SCHEDULE));
    private static final Taint NO_NETWORK = new Taint("node.kubernetes.io/network-unavailable", "", Taint.NO_SCHEDULE);

    private static final Function<JsonObject, PodSpec> TOLERANT = spec -> new PodSpec(withTolerations(spec));

    private final String generation;
    private final String hash;
    private final Pod pod;

    public DaemonPods(Cluster cluster, DaemonSet set) {
        this.generation = set.annotations().getOrEmpty(DaemonSet.TEMPLATE_GENERATION);
        this.hash = hash(cluster, set, generation);
        PodTemplate template = Templates.labelled(
                set.template(),
                JsonObject.of(
                        StatefulSet.REVISION_LABEL, hash, GENERATION_LABEL, generation.isEmpty() ? null : generation));
        this.pod = TemplatePods.from(set, new PodTemplate(template.json().edit("spec", DaemonPods::withTolerations)));
    }

    /** With the tolerations that the controller adds, and the template's own node affinity. */
    public Pod forAnyNode() {
        return pod;
    }

    /** Pinned to the node by an affinity, which replaces the template's required one. */
    public Pod on(String nodeName) {
        JsonObject required = NodeSelector.only(nodeName);
        return Kinds.POD.view(pod.json()
                .editIn("spec", "affinity", affinity -> affinity.withIn("nodeAffinity", Affinity.REQUIRED, required)));
    }

    public Eligibility eligibility(Node node) {
        return eligibility(pod.spec(), node);
    }

    /** The same, without the cost of working out the DaemonSet's revision. */
    static Eligibility eligibility(DaemonSet set, Node node) {
        return eligibility(set.template().spec().json().derive(TOLERANT), node);
    }

    private static Eligibility eligibility(PodSpec spec, Node node) {
        if ((!spec.nodeName().isEmpty() && !spec.nodeName().equals(node.name())) || !spec.selects(node)) {
            return Eligibility.NOT_SELECTED;
        }
        Eligibility worst = Eligibility.WANTED;
        for (Taint taint : untolerated(spec, node)) {
            if (taint.effect().equals(Taint.NO_EXECUTE)) {
                return Eligibility.EVICTING;
            }
            worst = Eligibility.TAINTED;
        }
        return worst;
    }

    /** The taints that keep its pod off the node. */
    public List<Taint> untolerated(Node node) {
        return untolerated(pod.spec(), node);
    }

    private static List<Taint> untolerated(PodSpec spec, Node node) {
        List<Taint> taints = new ArrayList<>(node.taints());
        taints.removeIf(taint -> !taint.forbidsScheduling() || taint.isToleratedBy(spec.tolerations()));
        return taints;
    }

    /** Whether the pod was made from another template than the DaemonSet has now. */
    public boolean isOutdated(Pod made) {
        return !Revisions.labelOf(made).equals(hash) && !isOfGeneration(made, generation);
    }

    private static String hash(Cluster cluster, DaemonSet set, String generation) {
        KubeObject stored = Revisions.matching(cluster, set);
        if (stored != null) {
            return Revisions.labelOf(stored);
        }
        Pod current = Lists.find(
                cluster.controlledBy(set, Kinds.POD),
                made -> isOfGeneration(made, generation)
                        && !Revisions.labelOf(made).isEmpty());
        return current == null ? Revisions.freshHash(set) : Revisions.labelOf(current);
    }

    private static boolean isOfGeneration(Pod made, String generation) {
        return generation.equals(made.labels().get(GENERATION_LABEL));
    }

    private static JsonObject withTolerations(JsonObject spec) {
        List<Taint> taints = new ArrayList<>(ALWAYS_TOLERATED);
        if (new PodSpec(spec).hostNetwork()) {
            taints.add(NO_NETWORK);
        }
        List<JsonObject> tolerations = new ArrayList<>(spec.objects("tolerations"));
        for (Taint taint : taints) {
            JsonObject forever = taint.toJson().with("operator", "Exists");
            tolerations.replaceAll(stated -> stated.without("tolerationSeconds").equals(forever) ? forever : stated);
            if (!tolerations.contains(forever)) {
                tolerations.add(forever);
            }
        }
        return spec.with("tolerations", tolerations);
    }
}
