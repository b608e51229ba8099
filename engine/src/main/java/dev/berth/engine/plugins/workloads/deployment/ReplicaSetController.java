package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.plugins.workloads.Counters;
import dev.berth.engine.plugins.workloads.DeletionOrder;
import dev.berth.engine.plugins.workloads.PodRequests;
import dev.berth.engine.plugins.workloads.WorkloadController;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class ReplicaSetController extends WorkloadController<ReplicaSet> implements Guarantor {

    public ReplicaSetController() {
        super(Kinds.REPLICA_SET, Kinds.POD, Lifecycle.REPLICATED, ReplicaSetModel::new);
    }

    @Override
    protected boolean isAtRest(Cluster cluster, ReplicaSet set) {
        List<Pod> active = active(cluster, set);
        return active.size() == set.replicas()
                && counted(set, active, cluster.now()).agreeWith(set, "replicas", "readyReplicas", "availableReplicas")
                && set.reported("readyReplicas") == set.reported("availableReplicas");
    }

    @Override
    protected void sync(ReplicaSet set, Api api) {
        List<Pod> active = active(api.cluster(), set);
        int missing = set.isTerminating() ? 0 : set.replicas() - active.size();
        try {
            if (missing > 0) {
                int count = Math.min(missing, PodRequests.burst(active.size()));
                PodRequests.create(set, Collections.nCopies(count, TemplatePods.from(set, set.template())), api);
            } else if (missing < 0) {
                PodRequests.delete(set, surplus(api.cluster(), set), api);
            }
        } catch (ApiException refusal) {
            JsonObject failure = missing > 0
                    ? Conditions.of(Workload.REPLICA_FAILURE, true, "FailedCreate", refusal.getMessage())
                    : Conditions.of(
                            Workload.REPLICA_FAILURE,
                            true,
                            Workload.FAILED_DELETE,
                            "unable to delete pods: " + refusal.getMessage());
            report(set, active(api.cluster(), set), failure, api);
            throw refusal;
        }
        report(set, missing == 0 ? active : active(api.cluster(), set), null, api);
    }

    static List<Pod> surplus(Cluster cluster, ReplicaSet set) {
        List<Pod> active = active(cluster, set);
        int count = active.size() - set.replicas();
        return count <= 0
                ? List.of()
                : DeletionOrder.firstToGo(active, siblings(cluster, set), cluster.now())
                        .subList(0, count);
    }

    private static List<Pod> active(Cluster cluster, ReplicaSet set) {
        List<Pod> pods = Members.unspentPods(cluster, set);
        pods.removeIf(pod -> !pod.isActive());
        return pods;
    }

    private static List<Pod> siblings(Cluster cluster, ReplicaSet set) {
        return cluster.controllerOf(set) instanceof Deployment owner ? Members.pods(cluster, owner) : List.of();
    }

    private static Counters counted(ReplicaSet set, List<Pod> active, Instant now) {
        LabelSelector templateLabels = LabelSelector.matching(set.template().labels());
        return new Counters(set.statusJson())
                .always("replicas", active.size())
                .unlessZero("fullyLabeledReplicas", Counters.count(active, pod -> templateLabels.matches(pod.labels())))
                .unlessZero("readyReplicas", Counters.count(active, Pod::isReady))
                .unlessZero("availableReplicas", Counters.count(active, pod -> Ages.isAvailable(pod, set, now)))
                .unlessZero("observedGeneration", set.generation());
    }

    private static void report(ReplicaSet set, List<Pod> active, @Nullable JsonObject failure, Api api) {
        Instant now = api.cluster().now();
        JsonObject counters = counted(set, active, now)
                .terminating(
                        api.cluster(),
                        () -> Counters.count(
                                Members.pods(api.cluster(), set), pod -> pod.isTerminating() && !pod.isFinished()))
                .status();
        api.editStatus(set.key(), old -> {
            if (failure == null) {
                return Conditions.remove(counters, Workload.REPLICA_FAILURE);
            }
            // The condition keeps the words of the first refusal, however stale they become.
            return set.condition(Workload.REPLICA_FAILURE) != null ? counters : Conditions.set(counters, failure, now);
        });
        awaitAvailability(set, active, api);
    }
}
