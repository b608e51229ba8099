package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers one subject's explanations, so that a root cause is one finding however many replicas it stops. */
public final class Ledger {
    private final Key subject;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private static final class Entry {
        final Explanation explanation;
        final String state;
        long missing;
        long pods;
        final List<Pod> placed = new ArrayList<>();

        @Nullable
        Instant since;

        Entry(Explanation explanation, String state) {
            this.explanation = explanation;
            this.state = state;
        }
    }

    Ledger(Key subject) {
        this.subject = subject;
    }

    /** {@code state} is what follows the subject's name in the summary. */
    public void add(Explanation explanation, String state, long missing, @Nullable Instant since) {
        enter(explanation, state, missing, since);
    }

    /** For pods that exist. {@code podState} is an adjective, such as "Pending"; {@code behind} more wait for these. */
    void addPods(Explanation explanation, String podState, int pods, long behind, @Nullable Instant since) {
        enter(explanation, podState, pods + behind, since).pods += pods;
    }

    /** For a pod that has a node. One that fails as its siblings do joins them, though it has not yet lasted as long. */
    public void addPlaced(Explanation explanation, String podState, Pod pod, long behind, @Nullable Instant since) {
        boolean mayJoin =
                explanation.status() == Status.WAITING && entries.containsKey(explanation.identityIf(Status.BLOCKED));
        Entry entry = enter(
                mayJoin ? explanation.restated(Status.BLOCKED, explanation.headline()) : explanation,
                podState,
                1 + behind,
                since);
        entry.pods++;
        entry.placed.add(pod);
        Entry younger = explanation.isBlocked() ? entries.get(explanation.identityIf(Status.WAITING)) : null;
        if (younger != null && !younger.placed.isEmpty()) {
            entries.remove(younger.explanation.identity());
            entry.pods += younger.pods;
            entry.missing += younger.missing;
            entry.placed.addAll(younger.placed);
        }
    }

    /** The pods that have a node and do not run well there, by their cause. */
    public Map<Explanation, List<Pod>> placedPods() {
        Map<Explanation, List<Pod>> all = new LinkedHashMap<>();
        entries.values().stream()
                .filter(entry -> !entry.placed.isEmpty())
                .forEach(entry -> all.put(entry.explanation, entry.placed));
        return all;
    }

    /** Whether anything so far says why the subject lacks what it asked for. */
    public boolean tellsOfTrouble() {
        return entries.values().stream().anyMatch(entry -> entry.explanation.status() != Status.RISK);
    }

    private Entry enter(Explanation explanation, String state, long missing, @Nullable Instant since) {
        Entry entry = entries.computeIfAbsent(explanation.identity(), identity -> new Entry(explanation, state));
        if (!entry.explanation.equals(explanation)) {
            explanation.obstacles().forEach(entry.explanation::facing);
        }
        entry.missing += missing;
        entry.since = Times.earliest(entry.since, since, explanation.began());
        return entry;
    }

    boolean hasRefusal() {
        return entries.values().stream()
                .flatMap(entry -> entry.explanation.obstacles().stream())
                .anyMatch(Obstacle.Refused.class::isInstance);
    }

    List<Finding> findings() {
        return entries.values().stream()
                .map(entry -> entry.explanation.about(subject, state(entry), entry.missing, entry.since))
                .toList();
    }

    private String state(Entry entry) {
        if (entry.pods == 0) {
            return entry.state;
        }
        if (entry.explanation.code() == Code.ROLLOUT_DEADLOCKED) {
            return WorkloadDiagnosis.ROLLOUT_STUCK;
        }
        return subject.kind().equals(Kinds.POD)
                ? "is " + entry.state
                : "has " + Words.count(entry.pods, "pod") + " " + entry.state;
    }

    /** For what runs now, and would not come back. */
    public void addRisk(Explanation explanation, @Nullable Instant since) {
        enter(explanation, "runs, but would not come back as it is", 0, since);
    }

    public boolean has(Code code) {
        return entries.values().stream().anyMatch(entry -> entry.explanation.code() == code);
    }

    public boolean isBlocked() {
        return entries.values().stream().anyMatch(entry -> entry.explanation.isBlocked());
    }
}
