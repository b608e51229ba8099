package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.PredictionExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the fixes of one goal, least invasive first. A draft that fails is diagnosed where it got to, and the moves
 * for what is then in the way extend it. The search can be taken up again, for alternatives.
 */
final class Search {
    private static final int MOST_TRIALS = 24;
    private static final int MOST_ROUNDS = 5;
    /** The scheduler breaks ties at random, so a proof must hold for several ways of breaking them. */
    private static final List<Long> OTHER_SEEDS = List.of(1L, 2L, 3L);

    private static final int MOST_FIXES = 4;
    private static final String OUT_OF_BUDGET = "it used up its budget of " + Allowance.STEPS
            + " steps, which all objects of one run share (berth fix TYPE/NAME spends it on one)";

    private record Attempt(Draft draft, Script script, Trial trial) {}

    /** @param met what stood in the way at each earlier round, to tell progress from going in circles */
    private record Lead(Draft draft, List<List<String>> met, int order) {}

    private final Baseline baseline;
    private final Allowance allowance;
    private final Goal goal;
    private final Key subject;
    private final PriorityQueue<Lead> leads = new PriorityQueue<>(
            Comparator.comparingInt((Lead lead) -> lead.draft().cost()).thenComparingInt(Lead::order));
    private final Set<Set<Move>> seen = new HashSet<>();
    private final List<Proposal> found = new ArrayList<>();
    private @Nullable Proposal partial;
    private @Nullable Proposal settledOn;
    private final Set<String> untried = new LinkedHashSet<>();
    private boolean begun;
    private int trials;

    Search(Baseline baseline, Allowance allowance, List<Finding> findings) {
        this.baseline = baseline;
        this.allowance = allowance;
        this.goal = new Goal(findings);
        this.subject = goal.subject();
    }

    static List<Finding> findingsOf(Cluster cluster, Key subject) {
        return Diagnosis.of(cluster, List.of(subject)).findings().stream()
                .filter(finding -> finding.object().equals(subject))
                .toList();
    }

    /** Goes on until so many fixes are proven, or no lead is left. */
    void runUntil(int proven) {
        if (baseline.isTooLargeToPlay(subject)) {
            untried.add("it plays no workload that lacks more than " + Baseline.MOST_NEW_PODS + " pods");
            return;
        }
        boolean hasWork = !begun || !leads.isEmpty();
        if (!begun && !allowance.isSpent()) {
            begun = true;
            follow(Draft.EMPTY, List.of(), baseline.given(), goal.findings());
        }
        while (!leads.isEmpty() && !allowance.isSpent() && proven() < proven) {
            Lead lead = leads.remove();
            if (isWorthTrying(lead)) {
                attempt(lead);
            }
        }
        if (hasWork && allowance.isSpent()) {
            untried.add(OUT_OF_BUDGET);
        }
    }

    /** Keeps the best fix so far in first place, and gives the cluster as that fix leaves it.  */
    Baseline settleOnBest() {
        settledOn = ranked().stream().findFirst().orElse(null);
        return settledOn == null || settledOn.trial() == null
                ? baseline
                : baseline.after(subject, settledOn.draft(), settledOn.trial());
    }

    Baseline baseline() {
        return baseline;
    }

    @Nullable
    Proposal settledOn() {
        return settledOn;
    }

    /** Where a limit may have kept a proven fix from being found, the first of these says so. */
    List<Fix> fixes() {
        List<Fix> fixes = Stream.concat(Stream.ofNullable(settledOn), ranked().stream())
                .map(Proposal::fix)
                .distinct()
                .limit(MOST_FIXES)
                .collect(Collectors.toCollection(ArrayList::new));
        if (!untried.isEmpty()
                && found.stream()
                        .noneMatch(each -> each.isProven() && !each.draft().givesUp())) {
            Fix first = fixes.isEmpty() ? Proposal.UNFINISHED : fixes.remove(0);
            fixes.add(
                    0,
                    first.withNote("The search for fixes was cut short, and may have missed one: "
                            + String.join("; ", untried) + "."));
        }
        return List.copyOf(fixes);
    }

    private List<Proposal> ranked() {
        List<Proposal> all = new ArrayList<>(found);
        if (found.stream().allMatch(fix -> fix.draft().givesUp())) {
            if (partial != null) {
                all.add(partial);
            } else if (goal.isBlocked() && !goal.advice().isEmpty() && untried.isEmpty()) {
                all.add(Proposal.byHand(
                        Draft.EMPTY.plus(List.of(Move.byHand("mend it by hand", String.join(" ", goal.advice()))))));
            }
        }
        all.sort(Proposal.BEST_FIRST);
        return all;
    }

    private void follow(Draft draft, List<List<String>> met, Cluster cluster, List<Finding> obstacles) {
        List<String> signature = obstacles.stream().map(Finding::summary).toList();
        if (met.contains(signature)) {
            return;
        }
        if (met.size() == MOST_ROUNDS) {
            untried.add("it follows at most " + MOST_ROUNDS + " obstacles in a row");
            return;
        }
        List<List<String>> longer =
                Stream.concat(met.stream(), Stream.of(signature)).toList();
        for (List<Move> moves :
                Candidates.of(new Situation(baseline, cluster, subject, untried), obstacles, met.isEmpty())) {
            Draft next = draft.plus(moves);
            if (!next.moves().isEmpty() && seen.add(new HashSet<>(next.moves()))) {
                leads.add(new Lead(next, longer, seen.size()));
            }
        }
    }

    /** A fix with something added is no alternative, and one way to do it by hand is enough. */
    private boolean isWorthTrying(Lead lead) {
        Draft draft = lead.draft();
        if (found.stream()
                .map(Proposal::draft)
                .anyMatch(known ->
                        draft.moves().containsAll(known.moves()) || (draft.endsByHand() && known.endsByHand()))) {
            return false;
        }
        boolean isLastResort =
                (draft.endsByHand() || draft.givesUp()) && lead.met().size() == 1;
        if (trials >= MOST_TRIALS && !isLastResort) {
            untried.add("it plays at most " + MOST_TRIALS + " candidates for one object");
            return false;
        }
        return true;
    }

    private void attempt(Lead lead) {
        Draft draft = lead.draft();
        if (draft.moves().stream().allMatch(Move::isOnlyByHand)) {
            found.add(Proposal.byHand(draft));
            return;
        }
        trials++;
        Attempt attempt = play(draft);
        if (attempt == null) {
            return;
        }
        Trial trial = attempt.trial();
        if (draft.endsByHand()) {
            if (!trial.harms(subject)) {
                found.add(proposal(withRoomToRollOut(attempt), List.of(Proposal.BY_HAND)));
            }
            return;
        }
        List<Finding> left = ofCurrentTemplate(trial.after(), findingsOf(trial.after(), subject));
        List<Finding> hindering = left.stream()
                .filter(finding -> goal.isHinderedBy(finding) && !isOnlyUnplayed(finding, trial))
                .toList();
        if (hindering.isEmpty()) {
            if (!succeedsWithLess(lead)) {
                conclude(withRoomToRollOut(attempt), left);
            }
            return;
        }
        if (partial == null
                && hindering.stream().map(Finding::code).noneMatch(goal::has)
                && !trial.harms(subject)
                && !draft.givesUp()) {
            partial = proposal(
                    withRoomToRollOut(attempt),
                    List.of("It is not enough: " + hindering.get(0).summary() + "."));
        }
        follow(draft, lead.met(), trial.after(), hindering);
    }

    private @Nullable Attempt play(Draft draft) {
        Script script;
        try {
            script = new Script(baseline, subject, draft);
        } catch (UnfitDraftException unfit) {
            return null;
        }
        Trial trial = script.played().isEmpty() ? null : harmless(script, draft, 0, allowance);
        return trial == null ? null : new Attempt(draft, script, trial);
    }

    /** Other controllers that wait for the quota may take the room, so this goes on until some is left. */
    private Attempt withRoomToRollOut(Attempt attempt) {
        List<Move> raises = AdmissionMoves.forNextRollout(baseline, subject, attempt.draft(), attempt.trial());
        Draft more = attempt.draft().amended(raises);
        Attempt roomy = more.equals(attempt.draft()) ? null : play(more);
        return roomy == null ? attempt : withRoomToRollOut(roomy);
    }

    private Proposal proposal(Attempt attempt, List<String> doubts) {
        return Proposal.of(subject, attempt.draft(), attempt.script(), attempt.trial(), doubts);
    }

    /** A later move may make an earlier one needless. With two moves, the search has met the second alone already. */
    private boolean succeedsWithLess(Lead lead) {
        List<Move> moves = lead.draft().moves();
        long proven = proven();
        for (int i = 0; moves.size() > 2 && i < moves.size() - 1 && proven() == proven; i++) {
            Draft less = Draft.EMPTY.plus(
                    moves.stream().filter(Predicate.not(moves.get(i)::equals)).toList());
            if (seen.add(new HashSet<>(less.moves()))) {
                attempt(new Lead(less, lead.met(), lead.order()));
            }
        }
        return proven() > proven;
    }

    private long proven() {
        return found.stream().filter(Proposal::isProven).count();
    }

    /** Stuck pods of an earlier template go once the new ones run, so what holds those back is what counts. */
    private List<Finding> ofCurrentTemplate(Cluster cluster, List<Finding> findings) {
        WorkloadModel model =
                cluster.get(subject) instanceof Workload workload ? WorkloadModel.of(cluster, workload) : null;
        if (model == null || model.keepsStuckPods()) {
            return findings;
        }
        Predicate<Pod> outdated = model.outdated();
        List<Finding> rest = findings.stream()
                .filter(finding -> finding.obstacles().isEmpty()
                        || !finding.obstacles().stream()
                                .allMatch(obstacle ->
                                        obstacle instanceof Obstacle.Unplaceable stuck && outdated.test(stuck.pod())))
                .toList();
        return rest.isEmpty() ? findings : rest;
    }

    /** Null if the steps fail, break a "never", or leave something else worse off. */
    private @Nullable Trial harmless(Script script, Draft draft, long seed, Allowance share) {
        Trial trial = Trial.play(baseline, subject, script.played(), seed, share);
        return trial == null
                        || Never.brokenBy(trial, draft.edits()) != null
                        || trial.bystanders(subject).stream().anyMatch(trial::harms)
                ? null
                : trial;
    }

    private void conclude(Attempt attempt, List<Finding> left) {
        Trial trial = attempt.trial();
        List<String> doubts = new ArrayList<>();
        if (!Health.runs(trial.after(), subject)) {
            Finding open = left.stream()
                    .filter(finding -> finding.status() == Status.UNKNOWN || finding.code() == Code.SCALE_UP_PENDING)
                    .findFirst()
                    .orElse(null);
            boolean mayRun = open != null
                    || trial.slowToWake()
                    || !trial.assumptions().doubts().isEmpty();
            if (!mayRun || trial.harms(subject)) {
                return;
            }
            doubts.add("berth cannot tell whether it is enough" + (open == null ? "" : ": " + open.summary()) + ".");
        } else if (goal.has(Code.REFUSAL_OBSERVED) || runsUnaided()) {
            doubts.add("The cluster holds it back for a reason that berth's model does not have.");
        } else if (allowance.isSpent()
                && !AdmissionMoves.forNextRollout(baseline, subject, attempt.draft(), trial)
                        .isEmpty()) {
            doubts.add("The search's budget ran out before room for the next rollout was added.");
        } else if (!holdsWhateverTheTies(attempt.draft(), attempt.script(), trial)) {
            doubts.add(
                    allowance.isSpent()
                            ? "The search's budget ran out before it was tried with other choices of node."
                            : "It works only if the scheduler breaks its ties in some ways and not in others.");
        }
        found.add(proposal(attempt, doubts));
    }

    private boolean isOnlyUnplayed(Finding finding, Trial trial) {
        return !goal.has(finding.code())
                && PredictionExaminer.weighAll(baseline.given(), trial.after(), finding)
                                .status()
                        != finding.status();
    }

    private boolean runsUnaided() {
        return goal.isBlocked()
                && Health.runs(baseline.start(), subject)
                && findingsOf(baseline.start(), subject).stream().noneMatch(goal::isHinderedBy);
    }

    private boolean holdsWhateverTheTies(Draft draft, Script script, Trial first) {
        return !first.mayDependOnTies()
                || allowance.sufficesFor(OTHER_SEEDS, (seed, share) -> {
                    Trial replay = harmless(script, draft, seed, share);
                    return replay != null
                            && Health.runs(replay.after(), subject)
                            && (first.slowToWake() || !replay.slowToWake());
                });
    }
}
