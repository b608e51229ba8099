package dev.berth.engine.framework.remedy;

import static dev.berth.engine.framework.remedy.Stuck.cluster;
import static dev.berth.engine.framework.remedy.Stuck.web;
import static dev.berth.engine.framework.remedy.Stuck.worker;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.mounting;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.Losses;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The first fixes of one report, run from top to bottom. */
class InTurnTest {
    private static final KubeObject LARGE = node("a", 32, "");

    private static List<Fix> firstFixes(Report report) {
        return report.findings().stream().map(finding -> finding.fixes().get(0)).toList();
    }

    private static List<Fix> firstFixes(Cluster cluster) {
        return firstFixes(Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE));
    }

    @Test
    void raisesAddUpAndEachWorkloadCanRollOutAgain() {
        Cluster cluster = cluster(LARGE, quota("cpu: '0'"), web(3, ""), deployment("api", 1, ""));
        List<Fix> fixes = firstFixes(cluster);
        assertThat(fixes)
                .extracting(fix -> fix.steps().isEmpty())
                .as("one fix serves both")
                .containsExactly(false, true);
        Cluster after = Played.carryOut(cluster, fixes);

        assertThat(after.get(Kinds.QUOTA, "default", "team").specHard().get("cpu"))
                .hasToString("5");
        assertThat(after.list(Kinds.DEPLOYMENT)).allMatch(Losses::isUp);
        for (String name : List.of("web", "api")) {
            assertThat(Diagnosis.of(Stuck.after(Simulation.of(after), "rollout restart deployment/" + name))
                            .findings())
                    .isEmpty();
        }
        assertThat(firstFixes(Remedies.addWithAlternativesTo(Diagnosis.of(cluster), cluster, Workers.ONE)))
                .isEqualTo(fixes);
    }

    @Test
    void aPredictedWorkloadThatFitsInAnEarlierRaiseIsWokenAndLeavesThatRoom() {
        Cluster predicted = cluster(LARGE, quota("cpu: '0'"), web(3, ""), deployment("api", 1, ""));
        Report report =
                Remedies.addTo(Diagnosis.of(predicted), predicted, cluster(LARGE, quota("cpu: '0'")), Workers.ONE);

        assertThat(firstFixes(report))
                .extracting(Played::brief)
                .containsExactly(
                        "proven review: Raise quota team to cpu=5, for all 2",
                        "proven review: As above: raise quota team to cpu=5, for all 2");
    }

    @Test
    void aCauseThatOnlyTheLastOfManyPodsHasIsFound() {
        KubeObject set = Stuck.with(
                Sketch.statefulSet("web", 30, "storageClassName: gone"), "spec: {podManagementPolicy: Parallel}");
        Cluster cluster = cluster(LARGE, claim("data-web-9", ""), set);

        assertThat(Diagnosis.of(cluster).findings())
                .filteredOn(finding -> finding.object().equals(set.key()))
                .hasSize(2);
    }

    @Test
    void aRaiseHasNoSurgeForWhatIsRecreated() {
        Cluster cluster =
                cluster(LARGE, quota("cpu: '0'"), Stuck.with(web(3, ""), "spec: {strategy: {type: Recreate}}"));

        assertThat(firstFixes(cluster)).extracting(Fix::summary).containsExactly("Raise quota team to cpu=3");
    }

    @Test
    void aRaiseThatEndsByHandIsNotUndone() {
        Cluster cluster = cluster(
                LARGE,
                quota("cpu: '0'"),
                web(
                        3,
                        "nodeSelector: {kubernetes.io/arch: riscv}, "
                                + Stuck.resources(
                                        "requests: {cpu: '1', hugepages-2Mi: 2Mi}, limits: {hugepages-2Mi: 2Mi}")),
                deployment("api", 1, ""));
        List<Fix> fixes = firstFixes(cluster);

        assertThat(Played.brief(fixes.get(0))).startsWith("unproven review: Raise quota team to cpu=4");
        assertThat(Played.carryOut(cluster, fixes)
                        .get(Kinds.QUOTA, "default", "team")
                        .specHard()
                        .get("cpu"))
                .hasToString("5");
    }

    @Test
    void noTwoFixesCountOnOneVolume() {
        Cluster cluster = cluster(volume("v", "1G", ""), claim("one", ""), claim("two", ""));

        assertThat(firstFixes(cluster)).extracting(Fix::proven).containsExactly(true, false);
    }

    @Test
    void noTwoFixesCountOnTheSameRoom() {
        String slip = "nodeSelector: {kubernetes.io/hostname: A}, " + Stuck.resources("requests: {cpu: '3'}");
        Cluster cluster = cluster(worker("a", ""), web(1, slip), Stuck.withPods(deployment("api", 1, ""), slip));

        assertThat(Played.carryOut(cluster, firstFixes(cluster)).list(Kinds.DEPLOYMENT))
                .allMatch(Losses::isUp);
    }

    @Test
    void oneFixMayClearAnotherFinding() {
        Cluster cluster = cluster(worker("a", "spec: {unschedulable: true}"), web(2, ""), deployment("api", 1, ""));

        assertThat(firstFixes(cluster)).extracting(Fix::summary).containsExactly("Uncordon a", Proposal.NOTHING_MORE);
    }

    @Test
    void aControllerThatBacksOffIsWokenWhateverComesBefore() {
        Cluster cluster = cluster(LARGE, quota("cpu: '1'"), web(2, ""), volume("v", "1G", ""), claim("one", ""))
                .without(Kinds.QUOTA.key("default", "team"));

        assertThat(firstFixes(cluster)).extracting(Fix::summary).last().isEqualTo("Wake its controller");
    }

    @Test
    void findingsOfOneObjectGiveTheirStepsOnce() {
        Cluster cluster =
                cluster(LARGE, volume("v", "1G", ""), claim("data", ""), quota("cpu: '1'"), web(2, mounting("data")));
        Report report = Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE);

        assertThat(report.findings())
                .filteredOn(finding -> finding.object().name().equals("web"))
                .hasSize(2)
                .extracting(finding -> finding.fixes().get(0).steps().isEmpty())
                .containsExactly(false, true);
        assertThat(Played.carryOut(cluster, firstFixes(report)).list(Kinds.DEPLOYMENT))
                .allMatch(Losses::isUp);
    }

    @Test
    void eachFindingThatTheBudgetDidNotReachSaysSo() {
        Cluster cluster = cluster(IntStream.rangeClosed(0, 8)
                .<KubeObject>mapToObj(i -> i == 0
                        ? node("a", 32, "east")
                        : deployment("web" + i, 1, "nodeSelector: {topology.kubernetes.io/zone: East}"))
                .toArray(KubeObject[]::new));
        Report report = Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, 3, new Allowance(300, Workers.ONE));

        assertThat(firstFixes(report)).extracting(Fix::proven).startsWith(true).endsWith(false);
        assertThat(firstFixes(report))
                .allMatch(fix -> fix.proven() != fix.notes().toString().contains("used up its budget"));
    }

    @Test
    void aWorkloadThatIsTooLargeToPlaySaysSo() {
        assertThat(firstFixes(cluster(LARGE, quota("cpu: '1'"), web(2_000_000, ""))))
                .singleElement()
                .matches(fix -> !fix.proven() && fix.notes().toString().contains("lacks more than 5000 pods"));
    }
}
