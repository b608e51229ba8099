package dev.berth.engine.analysis;

import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a plan again with other seeds, to see whether its outcome hangs on a choice that Kubernetes makes at random. */
final class Ties {
    private static final int SEEDS = 5;

    private final List<Finding> findings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Result> results = new ArrayList<>();

    /** What is kept of a play, whose cluster may be large. {@code blocked} has one finding for each object. */
    private record Result(Map<Key, Integer> ready, Map<Key, Finding> blocked) {
        static Result of(Play play) {
            Map<Key, Integer> ready = new TreeMap<>();
            play.journal().workloadKeys().forEach(top -> ready.put(top, Replicas.ready(play.cluster(), top)));
            Map<Key, Finding> blocked = new TreeMap<>();
            Stream.concat(play.findings().stream(), Consequences.diagnosed(play.cluster(), ready.keySet()).stream())
                    .filter(Finding::isBlocked)
                    .forEach(finding -> blocked.putIfAbsent(finding.object(), finding));
            return new Result(ready, blocked);
        }
    }

    private record Replay(@Nullable Result result, @Nullable String failure) {
        static Replay of(Play first, Simulation fork) {
            try {
                return new Replay(Result.of(first.again(fork)), null);
            } catch (InvalidValueException notThere) {
                return new Replay(null, notThere.getMessage());
            }
        }
    }

    Ties(Simulation resting, Play first, Workers workers) {
        if (cannotMatter(first)) {
            return;
        }
        results.add(Result.of(first));
        for (Replay replay : workers.map(
                IntStream.range(1, SEEDS).boxed().toList(), seed -> Replay.of(first, resting.withSeed(seed)))) {
            if (replay.result() != null) {
                results.add(replay.result());
            } else {
                notes.add("With ties broken another way, a step could not be played: " + replay.failure() + ".");
            }
        }
        Set<Key> objects = new TreeSet<>();
        results.forEach(result -> objects.addAll(result.ready().keySet()));
        objects.forEach(object -> compare(object, resting.cluster()));
    }

    /** Nothing was chosen; or all pods got a node, and would have whichever were chosen. */
    static boolean cannotMatter(Play play) {
        Journal journal = play.journal();
        return journal.claims().isEmpty()
                && (!journal.hasPlacements()
                        || (!play.buildsOnPlacements()
                                && play.cluster().podsWithoutNode().stream().noneMatch(Pod::isActive)
                                && journal.workloads(play.cluster()).stream().allMatch(change -> change.stuck() == 0)
                                && journal.wereSureToStart()));
    }

    private void compare(Key object, Cluster before) {
        List<Integer> ready = results.stream()
                .map(result -> result.ready().computeIfAbsent(object, untouched -> Replicas.ready(before, object)))
                .toList();
        List<Finding> blocked = results.stream()
                .map(result -> result.blocked().get(object))
                .filter(Objects::nonNull)
                .toList();
        int least = Collections.min(ready);
        int most = Collections.max(ready);
        if (least == most && (blocked.isEmpty() || blocked.size() == results.size())) {
            return;
        }
        String spread = least == most
                ? "it was blocked in " + blocked.size() + " of " + results.size() + " runs: "
                        + blocked.get(0).headline()
                : "in " + results.size() + " runs it had between " + least + " and " + most + " pods ready, and "
                        + ready.get(0) + " in the one shown";
        if (results.get(0).blocked().containsKey(object) || (least == ready.get(0) && blocked.isEmpty())) {
            notes.add("The outcome for " + Words.namedInFull(object)
                    + " hangs on a tie that Kubernetes breaks at random: " + spread + ".");
            return;
        }
        findings.add(Explanation.of(
                        object, Code.DEPENDS_ON_TIE, Status.RISK, "fits only if ties fall its way: " + spread)
                .because(object, "is a tight fit, and Kubernetes chooses at random between nodes that score alike")
                .advise(
                        "Leave more room, or steer the pods with a selector or an affinity, so that every choice works.")
                .missing(most - least)
                .finding());
    }

    List<Finding> findings() {
        return findings;
    }

    List<String> notes() {
        return notes.stream().distinct().toList();
    }

    int seedsTried() {
        return Math.max(1, results.size());
    }
}
