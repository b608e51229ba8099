package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.finding.PodReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges one pod alone, against the pods that have a node or a nomination. */
public final class Scheduler {

    /** The nodes that would not start a pod, or would evict it. */
    private static final Function<List<Node>, BitSet> HOSTILE = nodes -> Lists.where(
            nodes,
            node -> node.isDown()
                    || node.taints().stream().anyMatch(taint -> taint.effect().equals(Taint.NO_EXECUTE)));

    private Scheduler() {}

    /** The pod need not be in the cluster. One that already holds room on a node is judged as if it had left. */
    public static Verdict explain(Cluster cluster, Pod pod) {
        return explain(cluster, pod, List.of());
    }

    /** {@code newClaims} are those that will be made along with the pod, as admission would store them. */
    public static Verdict explain(Cluster cluster, Pod pod, List<PersistentVolumeClaim> newClaims) {
        return explain(cluster, pod, newClaims, SchedulerProfile.of(cluster, pod));
    }

    /** Whatever the pod's own profile says. A kubelet's checks are among the default filters. */
    public static Verdict explainByDefaultProfile(Cluster cluster, Pod pod) {
        return explain(cluster, pod, List.of(), SchedulerProfile.standard(cluster.controlPlane()));
    }

    private static Verdict explain(
            Cluster cluster, Pod pod, List<PersistentVolumeClaim> newClaims, SchedulerProfile profile) {
        Cluster others = cluster.get(pod.key()) instanceof Pod stored && stored.hasNode()
                ? cluster.with(stored.withoutNode())
                : cluster;
        CycleState state = new CycleState(others, pod, newClaims, profile);
        limits(cluster, pod, profile).forEach(state::assume);
        profile.assumptions().forEach(state::assume);
        if (!cluster.coverage().knowsAllPods()) {
            cluster.coverage().assumed(Kinds.POD, "").ifPresent(state::assume);
        }
        List<String> gates = pod.spec().schedulingGates();
        if (!gates.isEmpty()) {
            state.refuse(new PodReason.Gated(gates));
        }
        if (state.knows(Kinds.NODE) && cluster.nodes().size() == 0) {
            state.refuse(new PodReason.NoNodes());
        }
        return new Verdict(state);
    }

    /**
     * Whether each of these pods gets a node and starts there, in whatever order they come and however ties are broken.
     * False means only that it takes a simulation to tell.
     */
    public static boolean surelyStart(Cluster cluster, List<Arrival> arrivals) {
        Arrivals all = new Arrivals(arrivals);
        return arrivals.stream().allMatch(arrival -> surelyStarts(cluster, arrival.pod(), all));
    }

    /** The same for one of the arrivals. */
    public static boolean surelyStarts(Cluster cluster, Pod pod, Arrivals arrivals) {
        return surelyStarts(cluster, pod, arrivals, 0);
    }

    /** Whether the arrivals could change the verdict on a pod that waits, in any way but by taking up room. */
    public static boolean dependsOn(Cluster cluster, Pod pod, Arrivals arrivals) {
        CycleState state = new CycleState(cluster, pod, List.of());
        return state.profile().filters().stream().anyMatch(filter -> filter.dependsOn(state, arrivals));
    }

    /** Whether one of the arrivals surely starts even if any one node fails or is cordoned first. */
    public static boolean surelyStartsWithoutANode(Cluster cluster, Pod pod, Arrivals arrivals) {
        return Stream.of(Taint.UNREACHABLE, Taint.UNSCHEDULABLE)
                        .noneMatch(key -> new Taint(key, "", Taint.NO_SCHEDULE)
                                .isToleratedBy(pod.spec().tolerations()))
                && surelyStarts(cluster, pod, arrivals, 1);
    }

    /** Whether berth's scheduler would try the pod as soon as it is made. */
    public static boolean takesUp(Cluster cluster, Pod pod) {
        return SchedulingQueue.isOurs(cluster, pod);
    }

    private static boolean surelyStarts(Cluster cluster, Pod pod, Arrivals arrivals, int lostNodes) {
        return startsWhereverPlaced(cluster, pod)
                && Filters.fewestLeft(new CycleState(cluster, pod, List.of()), arrivals) > lostNodes;
    }

    /** A disk may be attached elsewhere, and a node that a pod tolerates may yet not keep it. */
    public static boolean startsWhereverPlaced(Cluster cluster, Pod pod) {
        NodeTable nodes = cluster.nodes();
        return pod.claimNames().isEmpty()
                && !SchedulerProfile.of(cluster, pod).isLenient()
                && !nodes.toleratedBy(pod.spec().tolerations()).intersects(nodes.derive(HOSTILE));
    }

    public static boolean fits(Cluster cluster, Pod pod) {
        return explain(cluster, pod).fits();
    }

    /** The nodes of {@code cluster.nodes()} that take the pod, with no scores or reasons worked out. */
    public static BitSet fitting(Cluster cluster, Pod pod) {
        Verdict verdict = explain(cluster, pod);
        return verdict.fits() ? verdict.passing() : new BitSet();
    }

    /** The same, looking at these nodes only. */
    public static BitSet fitting(Cluster cluster, Pod pod, BitSet among) {
        return explain(cluster, pod).fittingAmong(among);
    }

    /** What keeps berth from placing the pod at all, since rules or objects that it does not have decide. */
    public static List<Assumption> limits(Cluster cluster, Pod pod) {
        return limits(cluster, pod, SchedulerProfile.of(cluster, pod));
    }

    static List<Assumption> limits(Cluster cluster, Pod pod, SchedulerProfile profile) {
        List<Assumption> limits = new ArrayList<>(0);
        if (profile.known() == SchedulerProfile.Known.NOTHING) {
            limits.add(new Assumption(SchedulerProfile.keyOf(pod.spec()), Assumption.Why.OTHER_SCHEDULER));
        }
        for (PreEnqueuePlugin plugin : profile.preEnqueues()) {
            limits.addAll(plugin.limits(cluster, pod));
        }
        return limits;
    }

    /** The cluster once these pods have left, and what was set aside for them has been given back. */
    public static Cluster without(Cluster cluster, List<Pod> pods) {
        Cluster rest = cluster.withoutAll(pods);
        for (ReservePlugin plugin : cluster.plugins(ReservePlugin.class)) {
            for (Pod pod : pods) {
                rest = plugin.released(rest, pod);
            }
        }
        return rest;
    }

    /** Gives the pod a node that it fits, and says so. */
    public static void bind(Pod pod, String node, Api api) {
        api.bind(pod, node);
        api.inform(pod, "Scheduled", "Successfully assigned " + pod.key().path() + " to " + node);
    }
}
