package dev.berth.conformance.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Clients;
import dev.berth.conformance.harness.ControlPlane;
import dev.berth.conformance.harness.Running;
import dev.berth.conformance.reference.Judgement.Verdict;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.testing.History;
import dev.berth.engine.testing.History.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Plays random histories on real Kubernetes, once, and has each command {@linkplain Judgement judged}. berth starts each
 * command from the real cluster's state, so that one tie does not send the two apart for good.
 * {@code -Dberth.seeds=0-49,87} and {@code -Dberth.changes=N} play other histories.
 */
class DifferentialTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Test
    void theEngineDoesWhatKubernetesDoes() {
        List<History> histories = Stream.of(
                        System.getProperty("berth.seeds", "0-2,8,87").split(","))
                .flatMapToLong(DifferentialTest::range)
                .mapToObj(seed -> new History(seed, Integer.getInteger("berth.changes", 5)))
                .toList();

        List<Judgement> judgements = play(histories);

        judgements.stream().filter(judged -> judged.verdict() != Verdict.AGREES).forEach(System.err::println);
        System.err.println("Commands by verdict: "
                + judgements.stream()
                        .collect(Collectors.groupingBy(Judgement::verdict, TreeMap::new, Collectors.counting())));
        assertThat(judgements).filteredOn(judged -> judged.verdict().isFault()).isEmpty();
    }

    private static List<Judgement> play(List<History> histories) {
        List<Judgement> judgements = new ArrayList<>();
        try (ControlPlane plane = ControlPlane.start();
                Running watch = plane.admin()
                        .kubectl()
                        .start("get", "--raw", "/api/v1/pods?watch=1&resourceVersion=0&timeoutSeconds=86400")) {
            assertThat(run(plane.admin(), History.SETUP)).isTrue();
            Cluster before = plane.admin().cluster();
            for (int step = 0; step < histories.get(0).commands().size(); step++) {
                Round round =
                        new Round(histories, step, before, watch, events(watch).size());
                before = judge(plane, round, runAtOnce(plane.admin(), histories, step), judgements);
            }
            assertThat(watch.process().isAlive())
                    .as("the watch of pods lasts: %s", watch.stderr())
                    .isTrue();
            assertThat(watch.stdout()).as("the watch of pods").startsWith("{\"type\":\"ADDED\"");
        }
        return judgements;
    }

    /** The same command of every history. */
    private record Round(List<History> histories, int step, Cluster before, Running watch, int earlierEvents) {
        List<Judgement> judge(List<Boolean> succeeded, Cluster after) {
            List<JsonObject> events = events(watch).stream()
                    .skip(earlierEvents)
                    .map(JsonText::parseObject)
                    .toList();
            return IntStream.range(0, histories.size())
                    .mapToObj(i ->
                            Judgement.of(new Turn(histories.get(i), step, before, succeeded.get(i), events, after)))
                    .toList();
        }
    }

    /** The lines that the watch has finished. */
    private static List<String> events(Running watch) {
        String text = watch.stdout();
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    /**
     * Judges the state in which the real cluster comes to rest, and gives that state. No command is played again, but
     * the real controllers may be slow, and a stale count of a quota stays until its controller starts or five minutes pass.
     */
    private static Cluster judge(ControlPlane plane, Round round, List<Boolean> succeeded, List<Judgement> judgements) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (int looks = 1; ; looks++) {
            Cluster after = rested(plane);
            List<Judgement> found = round.judge(succeeded, after);
            boolean differs = found.stream().anyMatch(judged -> judged.verdict() == Verdict.UNREACHABLE);
            if (!differs || (looks > 2 && Instant.now().isAfter(deadline))) {
                judgements.addAll(found);
                return after;
            }
            if (looks == 2) {
                plane.restart(ControlPlane.Part.CONTROLLERS);
                deadline = Instant.now().plus(PATIENCE);
            }
        }
    }

    private static LongStream range(String seeds) {
        String[] ends = seeds.split("-", -1);
        return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
    }

    private static Cluster rested(ControlPlane plane) {
        plane.admin().rest(Duration.ofMillis(800));
        plane.admin().kubectl().run(Plays.waking(String.join(",", Plays.WOKEN), "--all-namespaces", UUID.randomUUID()));
        plane.admin().rest();
        return plane.admin().cluster().withCoverage(Coverage.SIMULATED);
    }

    private static List<Boolean> runAtOnce(Clients clients, List<History> histories, int step) {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<CompletableFuture<Boolean>> runs = histories.stream()
                    .map(history -> CompletableFuture.supplyAsync(
                            () -> run(clients, history.commands().get(step)), threads))
                    .toList();
            return runs.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    private static boolean run(Clients clients, Command command) {
        // Not a List, which kubectl checks by itself, and before 1.33 more strictly than the server would.
        String input = command.input().stream().map(JsonObject::toString).collect(Collectors.joining("\n"));
        return clients.kubectl().input(input).run(command.arguments()).exit() == 0;
    }
}
