package dev.berth.engine.plugins.workloads.statefulset;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.workloads.Counters;
import dev.berth.engine.plugins.workloads.ForeignRefusals;
import dev.berth.engine.plugins.workloads.PodRequests;
import dev.berth.engine.plugins.workloads.RevisionHistory;
import dev.berth.engine.plugins.workloads.Revisions;
import dev.berth.engine.plugins.workloads.WorkloadController;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

public final class StatefulSetController extends WorkloadController<StatefulSet> implements Guarantor {
    private static final int LARGEST_BATCH = 500;
    private static final int IN_DOUBLING_BATCHES = 511;

    public StatefulSetController() {
        super(Kinds.STATEFUL_SET, Kinds.POD, Lifecycle.REPLICATED, StatefulSetModel::new);
    }

    @Override
    protected boolean selects(StatefulSet set, KubeObject member) {
        return super.selects(set, member) && StatefulPods.ordinal(set, Kinds.POD.cast(member)) >= 0;
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        RevisionHistory.observe(change, queue);
        super.observe(change, queue);
    }

    @Override
    protected boolean isAtRest(Cluster cluster, StatefulSet set) {
        StatefulSetPlan plan = new StatefulSetPlan(cluster, set);
        List<Pod> pods = plan.pods();
        return plan.nextOrdinals(1).isEmpty()
                && plan.toDelete().isEmpty()
                && counted(cluster, set, pods).agreeWith(set, "replicas", "readyReplicas")
                && pods.stream().allMatch(pod -> pod.isReady() == Ages.isAvailable(pod, set, cluster.now()));
    }

    @Override
    protected void sync(StatefulSet set, Api api) {
        RevisionHistory.record(set, api);
        try {
            if (!set.isTerminating()) {
                act(set, api);
            }
        } finally {
            List<Pod> pods = Members.pods(api.cluster(), set);
            JsonObject status = counted(api.cluster(), set, pods).status();
            api.editStatus(set.key(), old -> status);
            awaitAvailability(set, pods, api);
            RevisionHistory.trim(latest(set, api), pods, api);
        }
    }

    private static void act(StatefulSet set, Api api) {
        StatefulSetPlan plan = new StatefulSetPlan(api.cluster(), set);
        List<Pod> pods = plan.pods();
        boolean changed = set.observedGeneration() < set.generation();
        for (Pod pod : pods) {
            int ordinal = StatefulPods.ordinal(set, pod);
            if (pod.phase().equals("Pending")
                    && !pod.isTerminating()
                    && StatefulPods.isWanted(set, ordinal)
                    && plan.reaches(ordinal)) {
                createClaims(set, ordinal, api);
            }
            if (changed) {
                ClaimRetention.enforce(set, pod, api);
            }
        }
        createPods(set, plan.nextOrdinals(PodRequests.burst(pods.size())), api);
        for (Pod pod : plan.toDelete()) {
            try {
                api.deleteIfAdmitted(pod.key());
            } catch (ApiException refusal) {
                api.warn(
                        set,
                        Workload.FAILED_DELETE,
                        "delete " + describe(set, pod.name()) + " failed error: " + refusal.getMessage());
                throw refusal;
            }
            api.inform(set, "SuccessfulDelete", "delete " + describe(set, pod.name()) + " successful");
        }
    }

    /** The ordinals of one batch are tried at once, so a refusal stops only later batches, and each gets its claims. */
    private static void createPods(StatefulSet set, List<Integer> ordinals, Api api) {
        Map<Integer, List<Integer>> batches = Lists.groupBy(ordinals, ordinal -> batchOf(ordinal - set.firstOrdinal()));
        for (List<Integer> batch : batches.values()) {
            ApiException.tryEach(api.raced(batch), ordinal -> createPod(set, ordinal, api));
        }
    }

    /** Batches double in size from one ordinal, up to a limit. */
    private static int batchOf(int offset) {
        return offset < IN_DOUBLING_BATCHES
                ? Integer.highestOneBit(offset + 1)
                : IN_DOUBLING_BATCHES + (offset - IN_DOUBLING_BATCHES) / LARGEST_BATCH;
    }

    private static void createPod(StatefulSet set, int ordinal, Api api) {
        Pod pod = StatefulPods.pod(api.cluster(), set, ordinal);
        try {
            createClaims(set, ordinal, api);
            // The claims get their owner even if the pod is refused.
            ClaimRetention.enforce(set, pod, api);
            ForeignRefusals.check(set, api);
            api.create(pod);
        } catch (ApiException refusal) {
            if (!refusal.reason().equals("AlreadyExists")) {
                api.warn(
                        set,
                        "FailedCreate",
                        "create " + describe(set, pod.name()) + " failed error: " + refusal.getMessage());
            }
            throw refusal;
        }
        api.inform(set, "SuccessfulCreate", "create " + describe(set, pod.name()) + " successful");
    }

    /** Tries every claim of the ordinal, and then throws what went wrong with any. */
    private static void createClaims(StatefulSet set, int ordinal, Api api) {
        List<String> errors = new ArrayList<>();
        String pod = describe(set, StatefulPods.name(set, ordinal));
        for (PersistentVolumeClaim claim : StatefulPods.claims(set, ordinal)) {
            KubeObject existing = api.cluster().get(claim.key());
            if (existing != null && existing.isTerminating()) {
                errors.add("pvc " + claim.name() + " is being deleted");
            } else if (existing == null && knowsClaims(api.cluster())) {
                try {
                    api.create(claim);
                    api.inform(set, "SuccessfulCreate", "create Claim " + claim.name() + " " + pod + " success");
                } catch (ApiException refusal) {
                    api.warn(
                            set,
                            "FailedCreate",
                            "create Claim " + claim.name() + " for " + pod + " failed error: " + refusal.getMessage());
                    errors.add("failed to create PVC " + claim.name() + ": " + refusal.getMessage());
                }
            }
        }
        if (!errors.isEmpty()) {
            throw new ApiException(403, "Forbidden", errors.size() == 1 ? errors.get(0) : errors.toString());
        }
    }

    // To make a new claim in the place of one that was not read would pass off an empty disk as the old one.
    private static boolean knowsClaims(Cluster cluster) {
        return cluster.coverage().knows(Kinds.CLAIM);
    }

    private static String describe(StatefulSet set, String pod) {
        return "Pod " + pod + " in StatefulSet " + set.name();
    }

    private static Counters counted(Cluster cluster, StatefulSet set, List<Pod> pods) {
        String update = Revisions.update(cluster, set).label();
        int updated = countAt(pods, update);
        Predicate<Pod> isReady = pod -> pod.phase().equals("Running") && pod.isReady();
        int ready = Counters.count(pods, isReady);
        boolean isDone = !set.updatesOnDelete() && updated >= set.replicas() && ready >= set.replicas();
        String current = isDone || set.currentRevision().isEmpty() ? update : set.currentRevision();
        return new Counters(set.statusJson()
                        .with("currentRevision", current)
                        .with("updateRevision", update)
                        .withDefault("collisionCount", 0))
                .unlessZero("observedGeneration", set.generation())
                .always("replicas", pods.size())
                .unlessZero("readyReplicas", ready)
                .always(
                        "availableReplicas",
                        Counters.count(pods, isReady.and(pod -> Ages.isAvailable(pod, set, cluster.now()))))
                .unlessZero("currentReplicas", countAt(pods, current))
                .unlessZero("updatedReplicas", updated);
    }

    private static int countAt(List<Pod> pods, String revision) {
        return Counters.count(
                pods, pod -> !pod.isTerminating() && Revisions.labelOf(pod).equals(revision));
    }
}
