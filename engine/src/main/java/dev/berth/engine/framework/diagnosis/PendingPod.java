package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.Verdict;
import dev.berth.engine.framework.simulation.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Why a pod has no node. There may be several root causes: each stuck claim is one, and so is the lack of a node. */
final class PendingPod {
    /** The scheduler looks at a waiting pod again within this time, even if nothing wakes it. */
    private static final Duration RETRY = Duration.ofMinutes(5);

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PodSource source;
    private final Pod pod;

    PendingPod(Inquiry inquiry, PodSource source) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.source = source;
        this.pod = source.pod();
    }

    List<Explanation> explain() {
        List<Explanation> claims = cluster.plugins(PendingPodExaminer.class).stream()
                .flatMap(examiner -> examiner.unmetNeeds(inquiry, source).stream())
                .toList();
        List<Explanation> found =
                new ArrayList<>(claims.stream().filter(Explanation::isBlocked).toList());
        if (!pod.spec().schedulingGates().isEmpty()) {
            found.add(cluster.plugins(GateExaminer.class).stream()
                    .map(examiner -> examiner.gated(inquiry, source))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseGet(this::gated));
            return found;
        }
        Verdict verdict = Scheduler.explain(cluster, pod);
        if (verdict.isForOtherScheduler()) {
            found.add(otherScheduler());
            return found;
        }
        Explanation placement = placement(verdict, found);
        if (placement != null) {
            for (GateExaminer examiner : cluster.plugins(GateExaminer.class)) {
                placement = examiner.unplaced(inquiry, source, placement);
            }
            found.add(placement);
        }
        if (found.isEmpty()) {
            found.add(unexplained(verdict, claims));
        }
        return found;
    }

    private Explanation gated() {
        String gates = Words.some(pod.spec().schedulingGates());
        return Explanation.waiting(Code.SCHEDULING_GATED, "the scheduling gate " + gates + " holds it back")
                .because(source.at(
                        "schedulingGates",
                        "has the gate " + gates + "; the scheduler does not look at a pod until its last gate is gone"))
                .advise("Wait for the gate's owner to remove it. If nothing owns it, remove it by hand.");
    }

    private Explanation otherScheduler() {
        String name = pod.spec().schedulerName();
        Cause names = source.at(
                "schedulerName",
                "names the scheduler " + name + ", whose rules berth does not know"
                        + NearMiss.hint(name, List.of(PodSpec.DEFAULT_SCHEDULER)));
        Condition refusal = refusal();
        if (refusal != null) {
            return observed(refusal)
                    .restated(Code.OTHER_SCHEDULER, Status.BLOCKED, "its scheduler " + name + " finds it unschedulable")
                    .beneath(names)
                    .adviseInstead("Act on what " + name + " says, or read its logs.");
        }
        return Explanation.unknown(
                        Code.OTHER_SCHEDULER,
                        "it is left to the scheduler " + name + ", which has given no verdict and may not be running")
                .because(names)
                .advise("Check that " + name + " runs. Otherwise remove schedulerName." + source.howToChange());
    }

    /** Null if some node would take the pod once its claims are in order. */
    private @Nullable Explanation placement(Verdict verdict, List<Explanation> stuckClaims) {
        if (!inquiry.knows(Kinds.NODE)) {
            return null;
        }
        if (cluster.nodes().size() == 0) {
            return NodeProvider.weighAll(
                    inquiry,
                    pod,
                    Explanation.blocked(Code.NO_NODES, "the cluster has no nodes")
                            .sharing("nodes")
                            .because(source.at("", "needs a node, and none is registered"))
                            .advise("Add a node.")
                            .facing(new Obstacle.Unplaceable(pod, List.of())));
        }
        List<NodeGroup> failing = withoutKnownClaims(verdict.nodeGroups(), stuckClaims);
        if (failing.stream().mapToInt(group -> group.nodes().size()).sum()
                < cluster.nodes().size()) {
            return null;
        }
        Explanation found = NoNodeFits.explain(inquiry, source, failing, verdict);
        Explanation passing = verdict.podReasons().isEmpty() ? aboutToPass(verdict, found) : null;
        if (passing != null) {
            return passing;
        }
        Condition refusal = refusal();
        if (refusal != null && stuckClaims.isEmpty() && differs(refusal.message(), failing)) {
            found.observed(
                    pod.key(),
                    "status.conditions",
                    "the scheduler's last verdict differs from berth's: " + Words.quote(refusal.message()));
        }
        return NodeProvider.weighAll(inquiry, pod, found);
    }

    /** A claim that has its own finding is not also a reason against each node. */
    private static List<NodeGroup> withoutKnownClaims(List<NodeGroup> groups, List<Explanation> stuckClaims) {
        Set<Key> stuck =
                stuckClaims.stream().flatMap(each -> each.claims().stream()).collect(Collectors.toSet());
        List<NodeGroup> rest = new ArrayList<>();
        for (NodeGroup group : groups) {
            List<NodeReason> reasons = group.reasons().stream()
                    .filter(reason -> stuck.stream().noneMatch(reason::restsOn))
                    .toList();
            if (!reasons.isEmpty()) {
                rest.add(new NodeGroup(group.nodes(), reasons));
            }
        }
        return rest;
    }

    /** Whether the scheduler names something that berth holds against no node. */
    private boolean differs(String message, List<NodeGroup> failing) {
        List<Constraint> theirs = Constraint.namedIn(cluster, message);
        Set<Class<?>> ours = failing.stream()
                .flatMap(group -> group.reasons().stream())
                .map(NodeReason::getClass)
                .collect(Collectors.toSet());
        return !message.isEmpty()
                && (theirs.isEmpty()
                        || theirs.stream()
                                .anyMatch(named ->
                                        Collections.disjoint(named.scope().reasons(), ours)));
    }

    /** Room that is already being made: by preemption, or by pods that are on their way out. */
    private @Nullable Explanation aboutToPass(Verdict verdict, Explanation now) {
        if (verdict.preemption() instanceof Preemption.Evicts evicts) {
            // With a verdict this old the scheduler has tried preemption, and knows of something that berth does not.
            Condition refusal = refusal();
            return refusal != null && pod.nominatedNodeName().isEmpty() && inquiry.isOlder(refusal.since(), RETRY)
                    ? null
                    : now.restated(
                                    Code.PREEMPTION_PENDING,
                                    Status.WAITING,
                                    "it will preempt "
                                            + Words.some(
                                                    evicts.victims(),
                                                    victim -> victim.key().path())
                                            + " on " + evicts.node())
                            .adviseInstead("Wait: the scheduler makes room by itself.");
        }
        List<Pod> leaving = inquiry.leavingPods();
        if (leaving.isEmpty() || !Scheduler.fits(inquiry.withoutLeavingPods(), pod)) {
            return null;
        }
        boolean preempted = verdict.preemption() instanceof Preemption.AwaitsVictims;
        return now.restated(
                        preempted ? Code.PREEMPTION_PENDING : Code.NOT_YET_SCHEDULED,
                        Status.WAITING,
                        "it fits once the pods that are terminating have gone; until then " + now.headline())
                .adviseInstead("Wait for their grace period to end.");
    }

    /** berth's own rules find no fault, so what is left is the cluster's word, or time. */
    private Explanation unexplained(Verdict verdict, List<Explanation> claims) {
        Condition refusal = refusal();
        Explanation claim = Lists.find(claims, each -> each.code() != Code.WAITING_FOR_CONSUMER);
        boolean aboutClaims = refusal == null
                || refusal.message().isEmpty()
                || refusal.message().contains("unbound");
        if (claim != null
                && (claim.status() == Status.WAITING
                        || (aboutClaims && claim.code() != Code.INCOMPLETE_INPUT)
                        || refusal == null)) {
            return claim;
        }
        Kind<?> unread = unreadKind(verdict);
        if (unread != null) {
            return refusal == null
                    ? Gaps.unknown(inquiry, unread, source.object())
                    : NodeProvider.weighAll(
                            inquiry, pod, Gaps.mention(inquiry, unread, source.object(), observed(refusal)));
        }
        return fitsNow(verdict, refusal);
    }

    private @Nullable Kind<?> unreadKind(Verdict verdict) {
        if (!inquiry.knows(Kinds.NODE)) {
            return Kinds.NODE;
        }
        for (Assumption gap : verdict.assumptions()) {
            if (gap.why().isAboutInput()) {
                return gap.subject().kind();
            }
        }
        return cluster.coverage().knowsAllPods() ? null : Kinds.POD;
    }

    private Explanation fitsNow(Verdict verdict, @Nullable Condition refusal) {
        List<String> nodes = verdict.fitting().stream().map(Verdict.Fit::node).toList();
        Cause fits = new Cause(pod.key(), "by the rules of the default scheduler, it now fits on " + Words.some(nodes));
        Explanation unbound = nodes.isEmpty() ? null : unbound(nodes.get(0));
        if (unbound != null) {
            return unbound.because(fits);
        }
        boolean newNode = nodes.stream()
                .map(name ->
                        Objects.requireNonNull(cluster.get(Kinds.NODE, name)).createdAt())
                .anyMatch(made -> made != null
                        && refusal != null
                        && refusal.since() != null
                        && made.isAfter(refusal.since())
                        && !inquiry.isOlder(made, RETRY));
        if (refusal != null && !newNode && inquiry.isOlder(refusal.since(), RETRY)) {
            return observed(refusal)
                    .because(fits)
                    .adviseInstead(
                            "If the cluster has just changed, the scheduler tries again within five minutes; deleting the Pending pod"
                                    + " of a workload makes it try at once. Otherwise it is configured with rules that berth cannot see.");
        }
        if (refusal == null && inquiry.isOlder(pod.createdAt(), RETRY)) {
            return Explanation.unknown(Code.NOT_YET_SCHEDULED, "it fits, yet the scheduler has not placed it")
                    .because(fits)
                    .advise("Check that kube-scheduler runs.");
        }
        Explanation waiting = Explanation.waiting(
                        Code.NOT_YET_SCHEDULED,
                        "it fits on " + Words.some(nodes) + ", and the scheduler has yet to place it")
                .because(fits);
        return refusal == null || refusal.message().isEmpty()
                ? waiting
                : waiting.observed(
                        pod.key(),
                        "status.conditions",
                        "the scheduler's last verdict, which it revisits within five minutes, was "
                                + Words.quote(refusal.message()));
    }

    /** What keeps the scheduler from giving the pod a node that fits; null if nothing is known to. */
    private @Nullable Explanation unbound(String node) {
        Explanation refused = Refusals.ofRequest(
                inquiry, source, Write.binding(pod, node), "the scheduler's binding of pod " + pod.name());
        Condition scheduled = pod.condition("PodScheduled");
        if (refused != null
                || scheduled == null
                || scheduled.isTrue()
                || !scheduled.reason().equals("SchedulerError")) {
            return refused;
        }
        // The scheduler tries again within seconds, so an error that has lasted is no passing one.
        String words = "the scheduler fails on it with " + Words.quote(scheduled.message());
        return (inquiry.isOlder(scheduled.since(), Inquiry.GRACE)
                        ? Explanation.blocked(Code.REFUSAL_OBSERVED, words)
                        : Explanation.waiting(Code.NOT_YET_SCHEDULED, words))
                .observed(pod.key(), "status.conditions", words)
                .advise("Act on that error. The scheduler tries again every few seconds.");
    }

    /** The condition in which a scheduler, any scheduler, says that it cannot place the pod. */
    private @Nullable Condition refusal() {
        Condition scheduled = pod.condition("PodScheduled");
        return scheduled != null && !scheduled.isTrue() && scheduled.reason().equals("Unschedulable")
                ? scheduled
                : null;
    }

    private Explanation observed(Condition refusal) {
        String verdict = refusal.message().replaceFirst("(?s)(?<=\\.)\\s+([a-zA-Z ]+, )?preemption: .*", "");
        String words = verdict.isEmpty()
                ? "the scheduler finds it unschedulable"
                : "the scheduler says " + Words.quote(verdict);
        return Explanation.blocked(Code.REFUSAL_OBSERVED, words).observed(pod.key(), "status.conditions", words);
    }
}
