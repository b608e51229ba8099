package dev.berth.engine.plugins.workloads.daemonset;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.plugins.workloads.Counters;
import dev.berth.engine.plugins.workloads.PodRequests;
import dev.berth.engine.plugins.workloads.RevisionHistory;
import dev.berth.engine.plugins.workloads.WorkloadController;
import dev.berth.engine.plugins.workloads.daemonset.DaemonPods.Eligibility;
import dev.berth.engine.plugins.workloads.daemonset.DaemonSetPlan.Slot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

public final class DaemonSetController extends WorkloadController<DaemonSet> implements Guarantor {
    public DaemonSetController() {
        super(Kinds.DAEMON_SET, Kinds.POD, Lifecycle.PER_NODE, DaemonSetModel::new);
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return super.watches(kind) || kind.equals(Kinds.NODE);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (!change.key().kind().equals(Kinds.NODE)) {
            RevisionHistory.observe(change, queue);
            super.observe(change, queue);
        } else if (change.after() instanceof Node node
                && (change.alters(Kinds.NODE, Node::labels) || change.alters(Kinds.NODE, Node::taints))) {
            queue.enqueueAll(queue.cluster().list(Kinds.DAEMON_SET), set -> callsForAction(node, set, queue.cluster()));
        }
    }

    /** Any other change of a node, its removal too, leaves the DaemonSet's counts stale, as upstream does. */
    private static boolean callsForAction(Node node, DaemonSet set, Cluster cluster) {
        Eligibility eligibility = DaemonPods.eligibility(set, node);
        boolean isThere = cluster.podsOn(node.name()).stream().anyMatch(pod -> pod.isControlledBy(set));
        return isThere ? !eligibility.letsStay() : eligibility == Eligibility.WANTED;
    }

    @Override
    protected boolean isAtRest(Cluster cluster, DaemonSet set) {
        DaemonSetPlan plan = new DaemonSetPlan(cluster, set);
        Counters counters = counted(set, plan, cluster.now());
        boolean mayBeStale = !counters.agreeWith(set, "numberMisscheduled");
        return plan.nodesToFill().isEmpty()
                && plan.toDelete().isEmpty()
                && (mayBeStale || counters.agreeWith(set, "desiredNumberScheduled", "numberReady"))
                && (set.minReadySeconds() == 0 || set.reported("numberReady") == set.reported("numberAvailable"));
    }

    @Override
    protected void sync(DaemonSet set, Api api) {
        if (set.isTerminating() || !api.cluster().coverage().knows(Kinds.NODE)) {
            return;
        }
        RevisionHistory.record(set, api);
        DaemonSetPlan plan = new DaemonSetPlan(api.cluster(), set);
        boolean acts = !plan.toDelete().isEmpty() || !plan.nodesToFill().isEmpty();
        try {
            for (Pod pod : plan.toDelete()) {
                announceIfFinished(set, pod, api);
            }
            PodRequests.delete(set, plan.toDelete(), api);
            PodRequests.create(
                    set, plan.nodesToFill().stream().map(plan.pods()::on).toList(), api);
        } finally {
            report(set, acts ? new DaemonSetPlan(api.cluster(), set) : plan, api);
        }
    }

    private static void announceIfFinished(DaemonSet set, Pod pod, Api api) {
        String which = " daemon pod " + pod.key().path() + " on node " + pod.nodeName();
        if (pod.phase().equals("Failed")) {
            api.warn(set, "FailedDaemonPod", "Found failed" + which + ", will try to kill it");
        } else if (pod.isFinished()) {
            api.inform(set, "SucceededDaemonPod", "Found succeeded" + which + ", will try to delete it");
        }
    }

    private static void report(DaemonSet set, DaemonSetPlan plan, Api api) {
        JsonObject status = counted(set, plan, api.cluster().now()).status();
        api.editStatus(set.key(), old -> status);
        List<Pod> pods =
                plan.slots().stream().flatMap(slot -> slot.pods().stream()).toList();
        awaitAvailability(set, pods, api);
        RevisionHistory.trim(set, pods, api);
    }

    private static Counters counted(DaemonSet set, DaemonSetPlan plan, Instant now) {
        List<Pod> placed = new ArrayList<>();
        int misplaced = 0;
        for (Slot slot : plan.slots()) {
            if (!slot.pods().isEmpty() && slot.isWanted()) {
                placed.add(slot.pods().get(0));
            } else if (!slot.pods().isEmpty()) {
                misplaced++;
            }
        }
        int available = Counters.count(placed, pod -> Ages.isAvailable(pod, set, now));
        return new Counters(set.statusJson())
                .unlessZero("observedGeneration", set.generation())
                .always("desiredNumberScheduled", plan.desired())
                .always("currentNumberScheduled", placed.size())
                .always("numberMisscheduled", misplaced)
                .always("numberReady", Counters.count(placed, Pod::isReady))
                .unlessZero(
                        "updatedNumberScheduled",
                        Counters.count(placed, pod -> !plan.pods().isOutdated(pod)))
                .unlessZero("numberAvailable", available)
                .unlessZero("numberUnavailable", plan.desired() - available);
    }
}
