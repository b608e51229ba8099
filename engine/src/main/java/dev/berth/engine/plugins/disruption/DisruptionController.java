package dev.berth.engine.plugins.disruption;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.IntOrPercent;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Drain;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.plugins.workloads.Counters;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out how many pods each PodDisruptionBudget can spare. */
public final class DisruptionController extends NamedController implements Assumer, Guarantor {
    /** How long an eviction counts against its budget if the pod does not start to go. */
    private static final Duration EVICTION_TIMEOUT = Duration.ofMinutes(2);

    public DisruptionController() {
        super(
                "controllermanager",
                Kinds.POD,
                Kinds.DISRUPTION_BUDGET,
                Kinds.DEPLOYMENT,
                Kinds.REPLICA_SET,
                Kinds.STATEFUL_SET);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(
                queue.cluster().list(Kinds.DISRUPTION_BUDGET),
                budget -> queue.cluster().coverage().simulated()
                        || budget.statusJson().isEmpty()
                        || budget.statusJson().number("observedGeneration", Long.MAX_VALUE) < budget.generation());
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof Pod pod) {
            wake(pod, pod.labels(), queue);
            if (change.before() instanceof Pod before && !before.labels().equals(pod.labels())) {
                wake(pod, before.labels(), queue);
            }
        } else if (change.latest() instanceof ReplicatedWorkload workload) {
            // Upstream notices a new replica count only at the next change of a pod, which a real cluster soon has.
            if (change.before() instanceof ReplicatedWorkload before && before.replicas() != workload.replicas()) {
                wake(workload, workload.template().labels(), queue);
            }
        } else {
            queue.enqueue(change.key());
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        if (!(cluster.get(key) instanceof PodDisruptionBudget budget)
                || !cluster.coverage().knows(Kinds.POD, key.namespace())) {
            return;
        }
        List<Pod> pods = cluster.podsMatching(key.namespace(), budget.selector());
        if (pods.isEmpty()) {
            api.inform(budget, "NoPods", "No matching pods found");
        }
        IntOrPercent least = budget.minAvailable();
        IntOrPercent most = budget.maxUnavailable();
        boolean needsScale = most != null || (least != null && least.isPercent());
        String unscalable = needsScale ? unscalableOwner(cluster, pods) : null;
        if (unscalable != null) {
            api.warn(
                    budget,
                    "CalculateExpectedPodCountFailed",
                    "Failed to calculate the number of expected pods: " + unscalable);
            api.editStatus(key, status -> allowing(status, 0, "SyncFailed", unscalable, cluster.now()));
            return;
        }
        if (needsScale && pods.stream().anyMatch(pod -> pod.controller() == null)) {
            api.warn(
                    budget,
                    "UnmanagedPods",
                    unmanagedPodsMessage(budget.specJson().object("selector")));
        }
        int counted = least == null ? 0 : pods.size();
        int expected = needsScale ? scaleOfOwners(cluster, budget, pods) : counted;
        int floor = least == null ? 0 : least.roundedUp(expected);
        int desired = most != null ? Math.max(0, expected - most.roundedUp(expected)) : floor;
        JsonObject evicted = stillEvicted(budget, pods, api);
        int healthy = Counters.count(pods, pod -> pod.isReady() && !pod.isTerminating() && !evicted.has(pod.name()));
        int allowed = expected <= 0 ? 0 : Math.max(0, healthy - desired);
        JsonObject counts = JsonObject.of(
                        "expectedPods", expected, "desiredHealthy", desired, "currentHealthy", healthy)
                .with("observedGeneration", budget.generation());
        String reason = allowed > 0 ? "SufficientPods" : "InsufficientPods";
        api.editStatus(
                key,
                status -> allowing(
                        status.withAll(counts).withNonEmpty("disruptedPods", evicted),
                        allowed,
                        reason,
                        "",
                        cluster.now()));
    }

    private static void wake(KubeObject neighbour, Labels podLabels, WorkQueue queue) {
        queue.cluster()
                .selecting(Kinds.DISRUPTION_BUDGET, neighbour.namespace(), podLabels)
                .forEach(budget -> queue.enqueue(budget.key()));
    }

    private static JsonObject allowing(JsonObject status, int allowed, String reason, String message, Instant now) {
        JsonObject condition = Conditions.of("DisruptionAllowed", allowed > 0, reason, "")
                .with("message", message)
                .with("observedGeneration", status.get("observedGeneration"));
        return Conditions.set(status.with("disruptionsAllowed", allowed), condition, now);
    }

    private static JsonObject stillEvicted(PodDisruptionBudget budget, List<Pod> pods, Api api) {
        JsonObject listed = budget.statusJson().object("disruptedPods");
        JsonObject kept = JsonObject.EMPTY;
        for (Pod pod : pods) {
            Instant evictedAt = pod.isTerminating() ? null : Times.parse(listed.string(pod.name()));
            if (evictedAt != null
                    && evictedAt.plus(EVICTION_TIMEOUT).isAfter(api.cluster().now())) {
                kept = kept.with(pod.name(), listed.get(pod.name()));
                api.runAgainAt(evictedAt.plus(EVICTION_TIMEOUT));
            }
        }
        return kept;
    }

    /** Upstream prints the selector as a Go value. */
    private static String unmanagedPodsMessage(JsonObject selector) {
        StringBuilder text = new StringBuilder("&LabelSelector{MatchLabels:map[string]string{");
        JsonObject labels = selector.object("matchLabels");
        labels.forEach((key, value) -> text.append(key + ": " + labels.string(key) + ","));
        text.append("},MatchExpressions:[]LabelSelectorRequirement{");
        for (JsonObject term : selector.objects("matchExpressions")) {
            text.append("LabelSelectorRequirement{Key:%s,Operator:%s,Values:[%s],},"
                    .formatted(term.string("key"), term.string("operator"), String.join(" ", term.strings("values"))));
        }
        return "Pods selected by this PodDisruptionBudget (selector: " + text
                + "},}) were found to be unmanaged. As a result, the status of the PDB cannot be calculated correctly, which may result in undefined behavior. To account for these pods please set \".spec.minAvailable\" field of the PDB to an integer value.";
    }

    private static @Nullable String unscalableOwner(Cluster cluster, List<Pod> pods) {
        for (Pod pod : pods) {
            KubeObject owner = cluster.controllerOf(pod);
            if (owner instanceof Workload && !(owner instanceof ReplicatedWorkload)) {
                return owner.kind().qualifiedPlural() + " does not implement the scale subresource";
            }
        }
        return null;
    }

    /** Where an owner's replica count was not read, the budget's own figure stands. */
    private static int scaleOfOwners(Cluster cluster, PodDisruptionBudget budget, List<Pod> pods) {
        Map<Key, Integer> scales = new HashMap<>();
        for (Pod pod : pods) {
            KubeObject owner = cluster.controllerOf(pod);
            if (owner != null
                    && cluster.controllerOf(owner) instanceof ReplicatedWorkload top
                    && Workloads.memberKind(cluster, top).equals(owner.kind())) {
                owner = top;
            }
            if (owner instanceof ReplicatedWorkload workload) {
                scales.put(workload.key(), workload.replicas());
            } else if (pod.controller() != null && !pod.isTerminating()) {
                return budget.expectedPods();
            }
        }
        return (int) Math.min(
                Integer.MAX_VALUE,
                scales.values().stream().mapToLong(scale -> scale).sum());
    }

    /** A disruption budget may refuse an eviction. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.subresource().equals(Write.EVICTION)) {
            premises.need(write.object().namespace(), Kinds.DISRUPTION_BUDGET);
        }
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        Cluster cluster = turnover.cluster();
        return turnover.cause() != Turnover.Cause.DRAIN
                || turnover.pods().stream()
                        .allMatch(pod -> Drain.budgetsOf(cluster, pod).isEmpty());
    }
}
