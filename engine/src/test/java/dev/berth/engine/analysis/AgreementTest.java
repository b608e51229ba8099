package dev.berth.engine.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.analysis.guard.Concern;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds audit, capacity, guard and the scheduler's shortcut to what a plan says, on random clusters. */
class AgreementTest {
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("berth.agreement.seeds", 16));
    }

    private static Plan plan(Cluster cluster, WhatIf step) {
        return Planner.plan(cluster, List.of(state -> step), false, Workers.ONE);
    }

    private static Set<Key> blocked(Plan plan, Predicate<Code> codes) {
        return plan.report().findings().stream()
                .filter(finding -> finding.status() == Status.BLOCKED && codes.test(finding.code()))
                .map(Finding::object)
                .collect(Collectors.toSet());
    }

    private static Set<Key> failingWith(String place, Audit audit, Audit.Question question) {
        return audit.checks().stream()
                .filter(check -> check.question() == question)
                .flatMap(check -> check.fatal().entrySet().stream())
                .filter(each -> each.getValue().contains(place))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anAuditFindsWhatThePlansOfItsStepsDo(int seed) {
        Cluster cluster = new RandomCluster(seed, seed % 2 == 0 ? 3 : 9).cluster();
        Audit audit = Auditor.audit(cluster, object -> true, Workers.ONE, step -> {});
        Predicate<Key> runs = audit.examined()::contains;
        Map<String, List<String>> zones = new TreeMap<>();
        for (Node node : cluster.list(Kinds.NODE)) {
            zones.computeIfAbsent(node.labels().getOrEmpty(Labels.ZONE), zone -> new ArrayList<>())
                    .add(node.name());
            Plan drained = plan(cluster, new WhatIf.Drain(List.of(node.name())));
            assertThat(failingWith(node.name(), audit, Audit.Question.DRAIN))
                    .as("the drain of %s", node.name())
                    .isEqualTo(blocked(drained, Code.DRAIN_BLOCKED::equals));
            assertThat(failingWith(node.name(), audit, Audit.Question.NODE_LOSS))
                    .as("the loss of %s", node.name())
                    .containsExactlyInAnyOrderElementsOf(
                            blocked(plan(cluster, new WhatIf.Fail(List.of(node.name()), false)), code -> true).stream()
                                    .filter(runs)
                                    .toList());
        }
        zones.forEach((zone, nodes) -> assertThat(failingWith(zone, audit, Audit.Question.ZONE_LOSS))
                .as("the loss of zone %s", zone)
                .containsExactlyInAnyOrderElementsOf(
                        blocked(plan(cluster, new WhatIf.Fail(nodes, false)), code -> true).stream()
                                .filter(runs)
                                .toList()));
        assertThat(audit.report().findings().stream()
                        .filter(finding -> finding.code() == Code.RESTART_STALLS)
                        .map(Finding::object)
                        .collect(Collectors.toSet()))
                .isEqualTo(audit.examined().stream()
                        .flatMap(key -> blocked(plan(cluster, new WhatIf.Restart(key)), code -> true).stream())
                        .filter(runs)
                        .collect(Collectors.toSet()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void guardObjectsWhereAPlanIsBlocked(int seed) {
        RandomCluster random = new RandomCluster(seed);
        Cluster cluster = random.cluster();
        for (int i = 0; i < 6; i++) {
            Workload given = random.workload(i % 2 == 0 ? "new0" : "old1", 1 + random.below(4));
            KubeObject stored;
            try {
                stored = new Operations(Simulation.of(cluster)).apply(given).object();
            } catch (ApiException immutable) {
                continue;
            }
            Plan plan = plan(cluster, new WhatIf.Apply(Delivery.of("file", List.of(given))));
            boolean hangsOnATie = plan.report().toString().contains(" runs");
            boolean wasStuck =
                    !Diagnosis.of(cluster, List.of(given.key())).findings().isEmpty();
            List<Concern> concerns = WriteVerdict.of(Tally.of(cluster), cluster.get(given.key()), stored, () -> false);
            if (!hangsOnATie && !wasStuck) {
                assertThat(!concerns.isEmpty())
                        .as(
                                "%s gets %s, and a plan %s",
                                given.json(), concerns, plan.report().findings())
                        .isEqualTo(blocked(plan, code -> true).contains(given.key()));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPlanRunsAsManyAsCapacityGivesAndNoMore(int seed) {
        Cluster cluster = new RandomCluster(seed).cluster();
        for (Deployment web : cluster.list(Kinds.DEPLOYMENT)) {
            if (web.template().spec().json().has("priorityClassName")) {
                continue; // Capacity leaves out the room that preemption would make.
            }
            int most = CapacitySearch.of(cluster, List.of(), List.of(web), new CapacitySearch.Question(null, null))
                    .get(0)
                    .most();
            assertThat(blocked(plan(cluster, new WhatIf.Scale(web.key(), most)), code -> true))
                    .doesNotContain(web.key());
            assertThat(blocked(plan(cluster, new WhatIf.Scale(web.key(), most + 1)), code -> true))
                    .contains(web.key());
        }
    }

    @Test
    void podsThatTheFiltersVouchForStartHoweverTiesFall() {
        int vouched = 0;
        for (int seed = 0; seed < 8; seed++) {
            RandomCluster random = new RandomCluster(seed, 9);
            Simulation resting = Planner.rested(random.cluster(), Options.DEFAULT.quiet());
            for (int i = 0; i < 40; i++) {
                WhatIf file = new WhatIf.Apply(Delivery.of(
                        "file",
                        IntStream.rangeClosed(0, i % 2)
                                .<KubeObject>mapToObj(n -> random.workload("new" + n, 2 + random.below(4)))
                                .toList()));
                Play first = new Play(resting.fork(), List.of(state -> file));
                if (!first.journal().hasPlacements() || !Ties.cannotMatter(first)) {
                    continue;
                }
                vouched++;
                for (int tie = 1; tie < 8; tie++) {
                    Play other = first.again(resting.withSeed(tie));
                    assertThat(other.journal().workloads(other.cluster()))
                            .as("seed %d, %s", seed, file)
                            .allMatch(change -> change.stuck() == 0);
                }
            }
        }
        assertThat(vouched).isGreaterThan(10);
    }
}
