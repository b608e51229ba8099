package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A draft that is worth showing, with what its trial showed. One without a command has had no trial. */
record Proposal(Draft draft, Fix fix, @Nullable Trial trial) {
    static final String NOTHING_MORE = "Nothing more: a fix above clears this too";

    static final Fix UNFINISHED =
            new Fix("None found so far", false, false, List.of(), List.of(), List.of(), Assumptions.NONE);

    /** For a later finding that the same fix serves. It has no steps, since those may not be run twice. */
    static Fix asAbove(Fix fix) {
        return new Fix(
                "As above: " + Words.uncapitalized(fix.summary()),
                fix.proven(),
                fix.safe(),
                List.of(),
                List.of(),
                List.of(),
                fix.assumptions());
    }

    static final String BY_HAND = "berth cannot play a step that is done by hand.";

    static final Comparator<Proposal> BEST_FIRST = Comparator.comparing(
                    (Proposal each) -> each.draft().givesUp())
            .thenComparing(
                    each -> !each.isProven() && !each.draft().moves().stream().allMatch(Move::isOutside))
            .thenComparingInt(each -> each.draft().cost());

    boolean isProven() {
        return fix.proven();
    }

    /** For a draft without a single command. */
    static Proposal byHand(Draft draft) {
        return new Proposal(
                draft,
                new Fix(
                        draft.summary(),
                        false,
                        false,
                        List.of(),
                        draft.all(Move::after),
                        List.of("Not proven: " + BY_HAND),
                        Assumptions.NONE),
                null);
    }

    static Proposal of(Key subject, Draft draft, Script script, Trial trial, List<String> ownDoubts) {
        Set<String> doubts = new LinkedHashSet<>(ownDoubts);
        doubts.addAll(script.doubts());
        AssumptionWording.lines(Assumptions.of(trial.assumptions().doubts().all()))
                .forEach(line -> doubts.add("It assumes that " + line));
        if (trial.slowToWake()) {
            doubts.add(
                    "The scheduler is not told when a pod whose anti-affinity repels another has gone, and may take five minutes to notice each time.");
        }
        if (script.doubts().isEmpty() && script.shown().stream().anyMatch(Step.Manual.class::isInstance)) {
            doubts.add(BY_HAND);
        }
        List<String> sources = new ArrayList<>();
        for (Key key : draft.edits().stream().map(Edit::object).distinct().toList()) {
            KubeObject object = trial.before().get(key);
            String note = object == null ? null : Managers.note(trial.before(), object);
            if (object != null && note != null) {
                sources.add(note);
            }
        }
        List<String> notes = new ArrayList<>(
                doubts.isEmpty()
                        ? List.of(evidence(subject, trial))
                        : doubts.stream()
                                .map(doubt -> "Not proven: " + Words.uncapitalized(doubt))
                                .toList());
        AssumptionWording.lines(Assumptions.of(trial.assumptions().all().stream()
                        .filter(each -> each.why() == Assumption.Why.IN_STOCK)
                        .toList()))
                .forEach(line -> notes.add("It assumes that " + line));
        notes.addAll(script.consents());
        boolean isEvident = draft.moves().stream().allMatch(Move::isEvident);
        if (!isEvident && script.consents().isEmpty() && !draft.endsByHand()) {
            notes.add("The owner of " + Words.named(subject)
                    + " must agree: berth cannot tell that this is what was meant.");
        }
        notes.addAll(sideEffects(subject, script, trial));
        notes.addAll(sources);
        boolean safe = isEvident && script.consents().isEmpty();
        return new Proposal(
                draft,
                new Fix(
                        draft.summary(),
                        doubts.isEmpty(),
                        safe,
                        draft.edits(),
                        script.shown(),
                        List.copyOf(notes),
                        trial.assumptions()),
                trial);
    }

    private static String evidence(Key subject, Trial trial) {
        Cluster after = trial.after();
        KubeObject object = after.get(subject);
        List<Pod> pods =
                Health.pods(after, subject).stream().filter(Health::hasStarted).toList();
        String nodes =
                Words.some(pods.stream().map(Pod::nodeName).distinct().sorted().toList());
        String outcome;
        if (object instanceof PersistentVolumeClaim claim) {
            outcome = claim.isBound() ? "is bound" : "is ready to bind for its first pod";
        } else if (object instanceof PersistentVolume volume) {
            outcome = "is " + volume.phase();
        } else if (pods.isEmpty()) {
            outcome = trial.before().get(subject) == null ? "is admitted" : "has nothing stuck";
        } else {
            outcome = object instanceof Pod
                    ? "runs on " + nodes
                    : "runs " + Words.count(pods.size(), "pod") + " on " + nodes;
        }
        List<String> moved = trial.changes().stream()
                .filter(change -> change.before() instanceof Pod was
                        && Health.hasStarted(was)
                        && (change.after() == null || !change.latest().uid().equals(was.uid())))
                .map(change -> Owners.topOf(trial.before(), Objects.requireNonNull(change.before())))
                .filter(owner -> !owner.equals(subject))
                .distinct()
                .map(Words::named)
                .toList();
        return "Played on a copy of the cluster: " + Words.named(subject) + " " + outcome + ", and "
                + (moved.isEmpty() ? "nothing else moves." : "what it stops of " + Words.some(moved) + " runs again.");
    }

    private static List<String> sideEffects(Key subject, Script script, Trial trial) {
        List<String> effects = new ArrayList<>();
        if (!script.recreated().isEmpty()) {
            effects.add("This cannot be changed in place, so it re-creates "
                    + Words.some(script.recreated(), Words::named) + ".");
        }
        long replaced = Health.pods(trial.before(), subject).stream()
                .filter(pod -> pod.isActive() && Health.hasStarted(pod))
                .filter(pod -> !(trial.after().get(pod.key()) instanceof Pod now
                        && now.uid().equals(pod.uid())))
                .count();
        if (replaced > 0) {
            effects.add("It replaces " + Words.count(replaced, "running pod") + " of " + Words.named(subject) + ".");
        }
        return effects;
    }

    /** For a finding that the fixes above it clear. It is no surer than they are. */
    static Fix nothingMore(List<Fix> above) {
        return new Fix(
                NOTHING_MORE,
                above.stream().allMatch(Fix::proven),
                true,
                List.of(),
                List.of(),
                List.of(),
                Assumptions.sum(above.stream().map(Fix::assumptions).toList()));
    }
}
