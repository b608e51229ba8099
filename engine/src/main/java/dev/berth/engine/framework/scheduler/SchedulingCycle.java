package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Conditions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/** One try at giving a pod a node, with the writes that follow: a binding, evictions, or the reason why not. */
record SchedulingCycle(Pod pod, Api api) {
    private static final String SCHEDULED = "PodScheduled";
    private static final String NOMINATION = "nominatedNodeName";

    void run() {
        String reserved = Reservations.nodeOf(pod, api);
        if (reserved == null) {
            schedule();
            return;
        }
        switch (progress(reserved)) {
            case DONE -> Scheduler.bind(pod, reserved, api);
            case UNDER_WAY -> {}
            case FAILED -> {
                Reservations.release(pod, api);
                FailedReservations.note(pod, reserved, api);
                schedule();
            }
        }
    }

    private ReservePlugin.Progress progress(String nodeName) {
        Cluster cluster = api.cluster();
        Node node = cluster.get(Kinds.NODE, nodeName);
        return node == null
                ? ReservePlugin.Progress.FAILED
                : SchedulerProfile.of(cluster, pod).reserves().stream()
                        .map(plugin -> plugin.progress(cluster, pod, node))
                        .reduce(ReservePlugin.Progress.DONE, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private void schedule() {
        UnschedulablePods parked = api.recall(UnschedulablePods.MEMO);
        PodShape shape = parked.messages().isEmpty() || !pod.nominatedNodeName().isEmpty()
                ? null
                : PodShape.of(api.cluster(), pod);
        UnschedulablePods.Message known =
                shape == null ? null : parked.messages().get(shape);
        if (known != null) {
            park(known, "");
            return;
        }
        // A brief run renews no message, so a pod that was woken in vain just stays parked.
        if (shape != null
                && api.options().isBrief()
                && shape.equals(parked.shapes().get(pod.key()))
                && parked.messages().containsKey(shape.needs())) {
            return;
        }
        Verdict verdict = Scheduler.explain(Reservations.applied(api), pod);
        PodShape key = shape == null ? null : verdict.messageKey(shape);
        known = key == null ? null : parked.messages().get(key);
        if (known != null) {
            park(known, "");
            afterFailure(verdict);
            return;
        }
        int node = verdict.pick(api::random);
        if (node == Sample.NO_NODE) {
            fail(verdict.searchingFrom(api::random));
        } else if (FailedReservations.nodesOf(pod, api).isEmpty()) {
            place(verdict.state(), node);
        } else {
            placeElsewhere(verdict);
        }
    }

    /** After a reservation failed, only a node that ties for the best score could be upstream's next pick. */
    private void placeElsewhere(Verdict verdict) {
        List<Verdict.Fit> fitting = verdict.fitting();
        Set<String> failed = FailedReservations.nodesOf(pod, api);
        for (Verdict.Fit fit : fitting) {
            if (fit.total() == fitting.get(0).total() && !failed.contains(fit.node())) {
                place(verdict.state(), verdict.state().nodes().indexOf(fit.node()));
                return;
            }
        }
        for (ReservePlugin plugin : verdict.state().profile().reserves()) {
            String failure = plugin.failure(verdict.state());
            if (!failure.isEmpty()) {
                park(
                        new UnschedulablePods.Message(
                                "SchedulerError", "running PreBind plugin \"" + plugin.name() + "\": " + failure),
                        "");
                return;
            }
        }
        // What failed there is no longer needed.
        place(verdict.state(), verdict.state().nodes().indexOf(fitting.get(0).node()));
    }

    private void place(CycleState state, int node) {
        String name = state.nodes().node(node).name();
        boolean waits = false;
        for (ReservePlugin plugin : state.profile().reserves()) {
            waits |= plugin.reserve(state, node, api);
        }
        if (waits) {
            Reservations.hold(pod, name, api);
        } else {
            Scheduler.bind(pod, name, api);
        }
        passTheTurn();
    }

    /** What helped this pod may help the next of its shape. */
    private void passTheTurn() {
        UnschedulablePods.remove(pod, api);
        UnschedulablePods parked = api.recall(UnschedulablePods.MEMO);
        Pod next = parked.isEmpty() ? null : parked.firstOf(PodShape.of(api.cluster(), pod));
        if (next != null) {
            api.enqueue(next.key());
        }
    }

    private void fail(Verdict verdict) {
        Preemption preemption = verdict.preemption();
        UnschedulablePods.Message message = new UnschedulablePods.Message(
                verdict.isAborted() ? "SchedulerError" : "Unschedulable", verdict.message());
        if (preemption instanceof Preemption.Evicts plan) {
            evict(plan);
            report(message, plan.node());
            passTheTurn();
            api.enqueue(pod.key());
        } else {
            boolean losesNomination =
                    preemption instanceof Preemption.Useless || preemption instanceof Preemption.NotTried;
            park(message, losesNomination ? "" : pod.nominatedNodeName());
            PodShape shape = PodShape.of(api.cluster(), pod);
            PodShape key = verdict.isRefusedForItsNeeds() ? verdict.messageKey(shape) : null;
            if (key != null) {
                api.remember(
                        UnschedulablePods.MEMO,
                        api.recall(UnschedulablePods.MEMO).telling(key, message).telling(shape.needs(), message));
            }
        }
        afterFailure(verdict);
    }

    private void afterFailure(Verdict verdict) {
        verdict.state().profile().postFilters().forEach(plugin -> plugin.postFilter(verdict.state(), api));
    }

    private void park(UnschedulablePods.Message message, String nomination) {
        api.remember(UnschedulablePods.MEMO, api.recall(UnschedulablePods.MEMO).with(api.cluster(), pod, message));
        report(message, nomination);
    }

    private void report(UnschedulablePods.Message message, String nomination) {
        Condition told = pod.condition(SCHEDULED);
        boolean isNews = told == null || !told.message().equals(message.text());
        if (isNews) {
            api.warn(pod, "FailedScheduling", message.text());
        }
        if (isNews || !nomination.equals(pod.nominatedNodeName())) {

            api.editStatus(
                    pod.key(),
                    status -> withCondition(
                                    status,
                                    Conditions.of(SCHEDULED, false, message.reason(), message.text())
                                            .with("observedGeneration", pod.generation() > 0 ? pod.generation() : null))
                            .withNonEmpty(NOMINATION, nomination));
        }
    }

    private void evict(Preemption.Evicts plan) {
        JsonObject mark = Conditions.of(
                DefaultPreemption.CONDITION,
                true,
                DefaultPreemption.REASON,
                pod.spec().schedulerName() + ": preempting to accommodate a higher priority pod");
        for (Pod other : api.cluster().nominations().on(plan.node()).pods()) {
            if (other.spec().priority() < pod.spec().priority()) {
                api.editStatus(other.key(), status -> status.without(NOMINATION));
            }
        }
        for (Pod victim : plan.victims()) {
            api.editStatus(victim.key(), status -> withCondition(status, mark));
            api.inform(victim, "Preempted", "Preempted by pod " + pod.uid() + " on node " + plan.node());
            api.delete(victim.key());
        }
    }

    private JsonObject withCondition(JsonObject status, JsonObject condition) {
        return Conditions.set(
                status,
                condition.with("lastProbeTime", JsonNull.NULL),
                api.cluster().now());
    }
}
