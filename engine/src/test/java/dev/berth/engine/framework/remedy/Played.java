package dev.berth.engine.framework.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Kubectl;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import dev.berth.engine.testing.Losses;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fixes carried out as a user would, on a simulation that the search never saw. */
final class Played {
    private static final Budget SOON = Budget.within(Duration.ofMinutes(2));

    private Played() {}

    /** With the alternatives too. Each object is asked about alone, so that its fixes lean on no other's. */
    static List<Finding> findings(Cluster cluster) {
        Report all = Diagnosis.of(cluster);
        return all.findings().stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.object(), finding.status() == Status.BLOCKED ? "" : finding.code()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(own -> {
                    Report report = Remedies.addWithAlternativesTo(
                            Report.of(own, List.of(), 0, all.now()), cluster, Workers.ONE);
                    return Remedies.sharingFixes(report.findings()).stream()
                            .flatMap(group -> group.stream()
                                    .map(each -> each.withFixes(group.get(0).fixes())));
                })
                .toList();
    }

    static List<Fix> fixesOf(Cluster cluster, String name) {
        return findings(cluster).stream()
                .filter(finding -> finding.object().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no finding for " + name))
                .fixes();
    }

    static String brief(Fix fix) {
        return (fix.proven() ? "proven " : "unproven ") + (fix.safe() ? "safe: " : "review: ") + fix.summary();
    }

    static List<String> commands(Fix fix) {
        return fix.steps().stream()
                .map(step -> step instanceof Step.Kubectl command
                        ? String.join(" ", command.arguments())
                        : ((Step.Manual) step).instruction())
                .toList();
    }

    /** The cluster after the fixes' commands. Nothing may be lost, and whatever was up must still be. */
    static Cluster carryOut(Cluster cluster, List<Fix> fixes) {
        Simulation simulation = Simulation.of(cluster).withSeed(99);
        simulation.settle();
        Cluster before = simulation.cluster();
        Kubectl kubectl = new Kubectl(simulation, SOON);
        fixes.stream()
                .flatMap(fix -> fix.steps().stream())
                .filter(Step.Kubectl.class::isInstance)
                .forEach(step -> kubectl.run((Step.Kubectl) step));
        simulation.settle(SOON);
        Cluster after = simulation.cluster();
        assertThat(Losses.between(before, after)).as("lost by %s", fixes).isEmpty();
        Stream.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.POD)
                .<KubeObject>flatMap(kind -> before.list(kind).stream())
                .filter(object -> object.owners().isEmpty() && Losses.isUp(object))
                .forEach(object -> assertThat(Losses.isUp(after.get(object.key())))
                        .as("%s is still up after %s", object, fixes)
                        .isTrue());
        return after;
    }

    /** A proven fix must also get its object running. */
    static void check(Cluster cluster, Key object, Fix fix) {
        check(cluster, List.of(), object, fix);
    }

    /** The same after the fixes that a report has above it. */
    static void check(Cluster cluster, List<Fix> above, Key object, Fix fix) {
        Cluster after =
                carryOut(cluster, Stream.concat(above.stream(), Stream.of(fix)).toList());
        KubeObject now = after.get(object);
        boolean awaitsPod = now instanceof PersistentVolumeClaim claim && VolumeMatcher.waitsForConsumer(after, claim);
        assertThat(!fix.proven() || awaitsPod || Losses.isUp(now))
                .as("%s runs after %s", object, fix)
                .isTrue();
        assertThat(!fix.proven() || fix.steps().stream().allMatch(Step.Kubectl.class::isInstance))
                .as("a proof has no manual step")
                .isTrue();
    }
}
