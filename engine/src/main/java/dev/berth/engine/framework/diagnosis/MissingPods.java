package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a workload's controller has not created the pods that it wants. */
public final class MissingPods {
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(20);
    private static final Set<Code> RESTS_ON_ABSENCE = EnumSet.of(
            Code.CONTROLLER_PENDING,
            Code.SERVICE_ACCOUNT_MISSING,
            Code.PRIORITY_CLASS_MISSING,
            Code.RUNTIME_CLASS_MISSING);

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final Subject subject;
    private final Workload workload;
    private final Ledger ledger;

    MissingPods(Inquiry inquiry, Subject subject, Workload workload, Ledger ledger) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.subject = subject;
        this.workload = workload;
        this.ledger = ledger;
    }

    /** What would keep such a pod from being made or placed now; null if nothing would. */
    public static @Nullable Explanation obstacleTo(Inquiry inquiry, PodSource source) {
        Refusals refusals = new Refusals(inquiry, source, inquiry.gains().applyTo(source.pod()));
        List<Explanation> found = new ArrayList<>(refusals.byRules());
        found.addAll(refusals.byQuota(inquiry.cluster(), 1));
        found.addAll(
                found.isEmpty()
                        ? unplaceable(inquiry, source, (Pod) refusals.review().object())
                        : List.of());
        return Lists.find(found, Explanation::isBlocked);
    }

    void explain() {
        if (Demand.isKnown(cluster, workload)) {
            Demand.of(cluster, workload).forEach(this::explain);
        } else {
            byStatus();
        }
    }

    private void explain(Demand demand) {
        Workload top = subject.object() instanceof Workload owner ? owner : workload;
        WorkloadDiagnosis own = WorkloadDiagnosis.of(inquiry, workload);
        PodSource source = PodSource.of(top, demand.creator(), demand.pod());
        List<Explanation> found = new ArrayList<>();
        Cluster withClaims = cluster;
        for (Prerequisite needed : demand.prerequisites()) {
            KubeObject prerequisite = needed.object();
            found.addAll(Refusals.explain(
                    withClaims.equals(cluster) ? inquiry : new Inquiry(withClaims),
                    source,
                    demand.creator(),
                    prerequisite,
                    needed.count()));
            withClaims =
                    prerequisite instanceof PersistentVolumeClaim ? admitted(withClaims, prerequisite) : withClaims;
        }
        Pod pod = inquiry.gains().applyTo(demand.pod());
        Refusals refusals = new Refusals(inquiry, source, pod);
        List<Explanation> ofPod = refusals.byRules();
        List<Explanation> inRollout = own.quotaInRollout(refusals, demand);
        ofPod.addAll(inRollout != null ? inRollout : quota(refusals, demand.count()));
        ofPod.forEach(each -> found.add(each.facing(refusals.obstacle(demand.creator(), pod, demand.count()))));
        if (found.isEmpty()) {
            unrefused(demand, own).forEach(each -> found.add(refusals.withRoom(each)));
        }
        if (isUnseen() && found.stream().allMatch(each -> RESTS_ON_ABSENCE.contains(each.code()))) {
            found.clear();
            found.add(Explanation.unknown(
                            Code.INCOMPLETE_INPUT,
                            "it has no status, and the input holds no pods or nodes, so this is a manifest and not the state of a cluster")
                    .advise("To see what it would do on a cluster, use berth plan -f."));
        }
        Instant since = ObservedRefusal.since(inquiry, demand.creator());
        String state = inRollout != null ? WorkloadDiagnosis.ROLLOUT_STUCK : state(demand);
        found.forEach(each -> ledger.add(each, state, demand.count(), since));
        if (own.isRollingOut()) {
            return;
        }
        foreseen(new Inquiry(withClaims), source, (Pod) refusals.review().object())
                .forEach(each -> ledger.add(each, "would not run once it gets its pods either", demand.count(), null));
    }

    private boolean isUnseen() {
        return workload.statusJson().isEmpty()
                && !cluster.kinds().contains(Kinds.POD)
                && !cluster.kinds().contains(Kinds.NODE)
                && !cluster.coverage().simulated();
    }

    private List<Explanation> quota(Refusals refusals, long count) {
        List<Explanation> now = refusals.byQuota(cluster, count);
        if (now.isEmpty()
                || inquiry.leavingPods().isEmpty()
                || !refusals.byQuota(inquiry.recountedWithout(workload.namespace(), inquiry.leavingPods()), count)
                        .isEmpty()) {
            return now;
        }
        return List.of(now.get(0)
                .restated(Code.CONTROLLER_PENDING, Status.WAITING, "pods that are terminating still hold its quota")
                .adviseInstead("Wait for their grace period to end."));
    }

    private static Cluster admitted(Cluster before, KubeObject claim) {
        Review review = Admission.review(before, claim);
        return before.with(review.object()).withAll(review.admitted() ? review.charged() : List.<KubeObject>of());
    }

    /** Admission has nothing against the pods, as far as berth can tell. */
    private List<Explanation> unrefused(Demand demand, WorkloadDiagnosis own) {
        Workload creator = demand.creator();
        ObservedRefusal observed = ObservedRefusal.of(inquiry, creator);
        if ((observed == null && !own.delaysPods())
                || (observed != null && observed.message().isEmpty())) {
            for (MissingPodsExaminer examiner : cluster.plugins(MissingPodsExaminer.class)) {
                Explanation found = examiner.notCreated(inquiry, demand);
                if (found != null) {
                    return List.of(found);
                }
            }
        }
        if (observed != null) {
            return List.of(observed.isStale() ? observed.asBackOff() : observed.asCause());
        }
        if (own.delaysPods()) {
            return List.of();
        }
        boolean overdue = inquiry.isOlder(lastActivity(creator), LONGEST_BACK_OFF);
        Explanation found = overdue
                ? Explanation.unknown(
                                Code.CONTROLLER_PENDING,
                                "berth finds nothing that would refuse its pods, and the cluster names no cause")
                        .advise("Look at the events of " + Words.named(creator.key())
                                + " for an admission webhook's refusal, and check that kube-controller-manager runs.")
                : Explanation.waiting(
                                Code.CONTROLLER_PENDING,
                                "nothing refuses its pods, and its controller has yet to create them")
                        .advise(
                                "Wait. If it was refused earlier it backs off for up to 17 minutes; changing any annotation on "
                                        + Words.named(creator.key()) + " wakes it at once.");
        return List.of(found.because(
                creator.key(), "wants " + Words.count(demand.count(), "more pod") + ", which admission would let in"));
    }

    private @Nullable Instant lastActivity(Workload creator) {
        return creator.observedGeneration() < creator.generation()
                        && WorkloadModel.of(cluster, creator).reported() != null
                ? null
                : Times.latest(Stream.concat(Stream.of(creator), subject.pods().stream())
                        .map(KubeObject::createdAt));
    }

    /** What would stop the pod next, so that one round of fixes is enough. */
    private List<Explanation> foreseen(Inquiry later, PodSource source, Pod admitted) {
        boolean alreadyShown = subject.pods().stream().anyMatch(pod -> pod.isActive() && !pod.hasNode());
        return alreadyShown ? List.of() : unplaceable(later, source, admitted);
    }

    private static List<Explanation> unplaceable(Inquiry later, PodSource source, Pod admitted) {
        if (admitted.hasNode()
                || later.cluster().nodes().size() == 0
                || !later.facts().get(NodeProvider.NAMES).isEmpty()) {
            return List.of();
        }
        Pod named = admitted.name().isEmpty()
                ? Kinds.POD.view(admitted.json().withIn("metadata", "name", admitted.generateName() + "next"))
                : admitted;
        return new PendingPod(later, source.with(named))
                .explain().stream().filter(Explanation::isBlocked).toList();
    }

    private String state(Demand demand) {
        if (Lifecycle.PER_NODE.isOf(cluster, workload.kind())) {
            return "has no pod on " + Words.count(demand.count(), "node");
        }
        long existing =
                Members.pods(cluster, workload).stream().filter(Pod::isActive).count();
        return shortOf(
                existing,
                workload instanceof ReplicatedWorkload replicated ? replicated.replicas() : existing + demand.count());
    }

    private static String shortOf(long existing, long wanted) {
        return existing == 0 ? "has no pods" : "has only " + existing + " of " + wanted + " pods";
    }

    /** Without its pods or ReplicaSets, a workload's own counters are all there is. */
    private void byStatus() {
        ReplicaCounts reported = WorkloadModel.of(cluster, workload).reported();
        if (reported == null) {
            return;
        }
        long wanted = reported.wanted();
        long ready = reported.ready();
        long made = reported.present();
        ObservedRefusal observed = ObservedRefusal.of(inquiry, workload);
        boolean podsKnown = cluster.coverage().knows(Kinds.POD, workload.namespace());
        if (observed != null && !observed.isStale() && (made < wanted || ObservedRefusal.condition(workload) != null)) {
            ledger.add(
                    observed.asCause(),
                    made < wanted ? shortOf(made, wanted) : WorkloadDiagnosis.ROLLOUT_STUCK,
                    Math.max(0, wanted - made),
                    since(ObservedRefusal.condition(workload)));
        } else if ((podsKnown ? made : ready) < wanted) {
            ledger.add(
                    Gaps.unknown(
                            inquiry, podsKnown ? Workloads.memberKind(cluster, workload) : Kinds.POD, workload.key()),
                    "has " + ready + " of " + wanted + " pods ready",
                    wanted - ready,
                    null);
        }
    }

    private static @Nullable Instant since(@Nullable Condition condition) {
        return condition == null ? null : condition.since();
    }
}
