package dev.berth.engine.analysis.guard;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.admission.Room.Shortfall;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.MissingReferent;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Whether admission would let in all that a workload's controller has yet to create. No replica is simulated. */
final class AdmissionForecast {
    private final Tally tally;
    private final Cluster cluster;
    private final Goal goal;
    private final Workload workload;
    private final Pod sample;
    private final Prediction prediction;

    AdmissionForecast(Tally tally, Goal goal, Prediction prediction) {
        this.tally = tally;
        this.cluster = tally.cluster();
        this.goal = goal;
        this.workload = goal.workload();
        this.sample = TemplatePods.sample(cluster, workload);
        this.prediction = prediction;
    }

    /** The worst comes first. */
    List<Concern> concerns() {
        if (goal.more() == 0) {
            return List.of();
        }
        Cluster settled = tally.settled(workload.namespace(), goal.replaced());
        Review review = Admission.review(settled, prediction.submitted(sample));
        if (!review.holdsForReplicas()) {
            // A plugin tells replicas apart, so one cannot stand for all. The simulation will play each.
            return List.of();
        }
        List<Concern> found = new ArrayList<>();
        refused(review, goal.more(), found);
        tooMany(settled, List.of(review.object()), goal.more(), found);
        claims(settled, Kinds.POD.cast(review.object()), found);
        for (Prerequisite needed : WorkloadModel.of(cluster, workload).prerequisites(goal.wanted())) {
            if (needed.object() instanceof Workload member) {
                refused(Admission.review(settled, member), goal.more(), found);
                tooMany(settled, List.of(member), needed.count(), found);
            }
        }
        if (found.isEmpty()) {
            deadlock(review.object(), found);
        }
        found.sort(Comparator.comparingLong(Concern::missing).reversed());
        return found;
    }

    /** The refusals that no amount of free quota would lift. */
    private void refused(Review review, long count, List<Concern> found) {
        // A namespace that is missing or going refuses the write itself.
        List<Refusal> refusals = review.byRules().stream()
                .filter(refusal -> refusal.code() != Code.NAMESPACE_UNAVAILABLE)
                // Its owner may have no uid yet, and the API server has validated what it is made from.
                .filter(refusal -> !(refusal instanceof Invalid && review.object() instanceof Workload))
                .toList();
        if (refusals.isEmpty()) {
            return;
        }
        String text = goal.outcome(goal.wanted() - count) + ": admission would refuse its "
                + review.object().kind().noun() + "s: "
                + refusals.stream().map(Refusal::message).distinct().collect(Collectors.joining("; "));
        // Validation differs by release and gate, and the API server has accepted the template. So berth's word on it
        // only warns.
        // The same goes for Pod Security in a release whose rules berth does not know.
        boolean certain = !refusals.stream()
                .allMatch(refusal -> refusal instanceof Invalid
                        || (refusal.code() == Code.POD_SECURITY_VIOLATED
                                && cluster.release().isNewerThanKnown()));
        found.add(concern(refusals.get(0).code(), text, count, certain)
                .lacking(refusals.stream()
                        .filter(MissingReferent.class::isInstance)
                        .map(refusal -> ((MissingReferent) refusal).referent())
                        .toList()));
    }

    private void claims(Cluster settled, Pod pod, List<Concern> found) {
        List<KubeObject> together = new ArrayList<>();
        long fewest = goal.wanted();
        for (NewClaim claim : NewClaim.of(cluster, goal, pod)) {
            Review review = Admission.review(settled, claim.example());
            refused(review, claim.count(), found);
            together.add(review.object());
            fewest = Math.min(fewest, claim.count());
        }
        if (!together.isEmpty()) {
            tooMany(settled, together, fewest, found);
        }
    }

    private void tooMany(Cluster settled, List<KubeObject> each, long count, List<Concern> found) {
        List<Shortfall> shortfalls = Room.of(settled, each).shortfalls(count);
        if (shortfalls.isEmpty()) {
            return;
        }
        boolean perReplica = !(each.get(0) instanceof Workload);
        long missing = perReplica ? count - shortfalls.get(0).fits() : goal.more();
        StringJoiner text = new StringJoiner("; ", goal.outcome(goal.wanted() - missing) + ": ", "");
        for (Shortfall shortfall : shortfalls) {
            text.add(
                    perReplica
                            ? describe(shortfall, count, each.get(0) instanceof Pod)
                            : describe(shortfall, "its new ReplicaSet"));
        }
        found.add(concern(Code.QUOTA_EXCEEDED, text.toString(), missing, isCertain(each, count, goal.replaced())));
    }

    private void deadlock(KubeObject pod, List<Concern> found) {
        if (goal.tightestSteps().isEmpty()) {
            return;
        }
        for (int nth : goal.tightestSteps()) {
            List<Pod> gone = goal.goneBefore(nth);
            List<Shortfall> shortfalls =
                    Room.of(tally.settled(workload.namespace(), gone), pod).shortfalls(nth);
            if (!shortfalls.isEmpty()) {
                // Of old pods that differ in size, the controller may pick others than those assumed here.
                boolean alike = goal.replaced().stream()
                                .map(old -> shortfalls.get(0).limiter().charge(old, cluster.now()))
                                .distinct()
                                .count()
                        == 1;
                found.add(deadlock(shortfalls.get(0), alike && isCertain(List.of(pod), nth, gone)));
                return;
            }
        }
        crowdedOut(pod).stream().findFirst().ifPresent(shortfall -> found.add(deadlock(shortfall, false)));
    }

    /** A Deployment that grows as it rolls out first adds pods of its old template, which race the new ones for room. */
    private List<Shortfall> crowdedOut(KubeObject pod) {
        int lacking = goal.fewestReady() - goal.replaced().size();
        if (!Workloads.delegates(cluster, workload) || !goal.kept().isEmpty() || lacking <= 0) {
            return List.of();
        }
        Cluster before = tally.settled(workload.namespace(), List.of());
        Room forOld = Room.of(before, goal.replaced().get(0));
        long added = Math.min(lacking, forOld.fits());
        return Room.of(forOld.taken(before, added), pod).shortfalls(lacking - added + 1);
    }

    /** It counts as one missing replica, since the old ones keep running. */
    private Concern deadlock(Shortfall shortfall, boolean certain) {
        return concern(
                Code.ROLLOUT_DEADLOCKED, goal.deadlock(describe(shortfall, "old and new pods together")), 1, certain);
    }

    /** Who uses a quota when a CronJob next fires cannot be told now. */
    private boolean isCertain(List<KubeObject> each, long count, List<Pod> gone) {
        List<Pod> own = Lists.concat(goal.kept(), goal.replaced());
        Cluster best = Lifecycle.PERIODIC.isOf(cluster, workload.kind())
                ? tally.unused(workload.namespace())
                : tally.atBest(workload.namespace(), gone, own);
        return Room.of(best, each).fits() < count;
    }

    private String describe(Shortfall shortfall, long count, boolean ofPods) {
        Resources own = shortfall.each().times(ofPods ? count : goal.wanted());
        for (Pod pod : ofPods ? goal.kept() : List.<Pod>of()) {
            if (shortfall.limiter().covers(shortfall.limit(), pod)) {
                own = own.plus(shortfall.limiter().charge(pod, cluster.now()).only(shortfall.each()::has));
            }
        }
        Resources others = shortfall.needed().minus(own);
        Resources taken = others.only(name -> others.get(name).signum() > 0);
        String need = ", and " + goal.count() + (goal.wanted() == 1 ? " needs " : " need ") + Words.amounts(own);
        return allows(shortfall)
                + (taken.isEmpty()
                        ? need
                        : ", of which others use " + Words.amounts(taken) + need + ", so "
                                + Words.amounts(shortfall.needed()) + " would be enough");
    }

    private static String describe(Shortfall shortfall, String what) {
        return allows(shortfall) + ", and " + what + " would bring it to " + Words.amounts(shortfall.needed());
    }

    private static String allows(Shortfall shortfall) {
        return shortfall.name() + " allows " + Words.amounts(shortfall.hard());
    }

    private Concern concern(Code code, String text, long missing, boolean certain) {
        List<String> added = prediction.additions(sample);
        List<String> unseen = prediction.assumptions(workload, sample).all().stream()
                .filter(each -> each.why() == Assumption.Why.MAY_CHANGE)
                .map(AssumptionWording::hook)
                .toList();
        String caveats = (added.isEmpty() ? "" : " (with what its live pods gained: " + Words.some(added) + ")")
                + (unseen.isEmpty() ? "" : " (unless " + Words.some(unseen) + " changes its pods)");
        return Concern.about(workload.key(), code, text + caveats, missing, certain && unseen.isEmpty());
    }
}
