package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.apart;
import static dev.berth.engine.testing.Sketch.apply;
import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.driver;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.mounting;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.over;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.podSpec;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.real;
import static dev.berth.engine.testing.Sketch.simulated;
import static dev.berth.engine.testing.Sketch.statefulSet;
import static dev.berth.engine.testing.Sketch.storageClass;
import static dev.berth.engine.testing.Sketch.volume;
import static dev.berth.engine.testing.Sketch.withSidecars;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuditorTest {
    private static final String EBS = "ebs.csi.aws.com";
    private static final String SPREAD =
            "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";

    private static Audit audit(Cluster cluster) {
        return Auditor.audit(cluster, object -> true, Workers.ONE, step -> {});
    }

    private static KubeObject budget(String name, String rule) {
        return manifest(Kinds.DISRUPTION_BUDGET, name, "spec: {" + rule + ", selector: {matchLabels: {app: web}}}");
    }

    private static KubeObject cronJob(String podSpec) {
        return manifest(
                Kinds.CRON_JOB,
                "nightly",
                "spec: {schedule: '0 0 * * *', jobTemplate: {spec: {template: {spec: "
                        + podSpec("restartPolicy: Never, " + podSpec) + "}}}}");
    }

    static Stream<Arguments> risks() {
        KubeObject web = deployment("web", 2, "");
        KubeObject autoscaler = manifest(
                Kinds.AUTOSCALER,
                "web",
                "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}");
        return Stream.of(
                arguments(
                        "all is well",
                        List.of(web, budget("one", "maxUnavailable: 1"), autoscaler, cronJob(""), quota("cpu: '9'")),
                        ""),
                arguments("no quota for the surge pod", List.of(quota("cpu: '2'"), web), "risk restart-stalls web"),
                arguments(
                        "no quota for a ReplicaSet",
                        List.of(quota("count/replicasets.apps: '1'"), web),
                        "risk restart-stalls web"),
                arguments(
                        "Recreate needs no surge pod",
                        List.of(
                                quota("cpu: '2'"),
                                over(deployment("web", 2, ""), Kinds.DEPLOYMENT, "strategy: {type: Recreate}")),
                        ""),
                arguments(
                        "one to a node, and four nodes",
                        List.of(deployment("web", 4, apart("web", Labels.HOSTNAME))),
                        "risk node-loss web"),
                arguments(
                        "one to a zone",
                        List.of(deployment("web", 2, apart("web", Labels.ZONE))),
                        "risk restart-stalls web, risk node-loss web, risk zone-loss web"),
                arguments(
                        "a dead zone still counts in a spread",
                        List.of(deployment("web", 4, SPREAD)),
                        "risk zone-loss web"),
                arguments(
                        "pinned to a node",
                        List.of(deployment("web", 1, "nodeSelector: {kubernetes.io/hostname: a1}")),
                        "risk node-loss web"),
                arguments(
                        "full, with an autoscaler",
                        List.of(
                                deployment("cluster-autoscaler", 1, "priorityClassName: system-cluster-critical"),
                                deployment("web", 10, "")),
                        "unknown zone-loss web"),
                arguments(
                        "local data",
                        List.of(
                                deployment("cluster-autoscaler", 1, ""),
                                storageClass("s", "rancher.io/local-path", true),
                                statefulSet("db", 1, "storageClassName: s")),
                        "risk node-loss db"),
                arguments(
                        "a zonal disk",
                        List.of(driver(EBS), storageClass("s", EBS, true), statefulSet("db", 1, "storageClassName: s")),
                        "risk node-loss db, risk zone-loss db"),
                arguments("a bare pod", List.of(pod("p", "")), "risk no-controller p"),
                arguments(
                        "a budget that spares nothing",
                        List.of(web, budget("all", "minAvailable: 2")),
                        "risk drain-blocked web"),
                arguments(
                        "two budgets",
                        List.of(web, budget("one", "maxUnavailable: 1"), budget("two", "maxUnavailable: 1")),
                        "risk drain-blocked web"),
                arguments(
                        "a budget that does not recover",
                        List.of(
                                deployment("web", 2, "nodeSelector: {kubernetes.io/hostname: a1}"),
                                budget("one", "maxUnavailable: 1")),
                        "risk node-loss web, risk drain-blocked web"),
                arguments(
                        "an autoscaler's maximum",
                        List.of(web, autoscaler, quota("cpu: '8'")),
                        "risk autoscaler-over-quota web"),
                arguments(
                        "a CronJob without room",
                        List.of(cronJob(""), quota("cpu: 500m")),
                        "risk cronjob-refused nightly"),
                arguments(
                        "a CronJob without its account",
                        List.of(cronJob("serviceAccountName: nope")),
                        "risk cronjob-refused nightly"),
                arguments(
                        "a claim that took the default",
                        List.of(
                                manifest(
                                        Kinds.STORAGE_CLASS,
                                        "s",
                                        "provisioner: efs.csi.aws.com, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}"),
                                driver("efs.csi.aws.com"),
                                claim("c", ""),
                                claim("named", "storageClassName: s")),
                        "risk class-left-to-default c"),
                arguments("no class named", List.of(statefulSet("db", 0, "")), "risk class-left-to-default db"),
                arguments(
                        "Immediate zonal disks",
                        List.of(driver(EBS), storageClass("s", EBS, false)),
                        "risk immediate-zonal-binding s"),
                arguments(
                        "Immediate shared storage",
                        List.of(driver("efs.csi.aws.com"), storageClass("s", "efs.csi.aws.com", false)),
                        ""),
                arguments(
                        "a node without a zone",
                        List.of(driver(EBS), storageClass("s", EBS, true), node("c", 4, "")),
                        "risk topology-label-missing s"),
                arguments("stuck already", List.of(deployment("web", 1, "nodeSelector: {a: b}")), ""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("risks")
    void findsWhatWouldNotComeBack(String name, List<KubeObject> objects, String expected) {
        Simulation simulation =
                simulated(node("a1", 4, "a"), node("a2", 4, "a"), node("b1", 4, "b"), node("b2", 4, "b"));
        Audit audit =
                audit(apply(simulation, objects.toArray(KubeObject[]::new)).cluster());
        assertThat(String.join(", ", briefly(audit.report().findings())))
                .as(name)
                .isEqualTo(expected);
    }

    @Test
    void aRealDiskCannotServeTheSurgePodOnAnotherNode() {
        Cluster cluster = real(
                node("a", 1, "z"),
                driver(EBS),
                storageClass("s", EBS, true),
                claim("c", "storageClassName: s"),
                deployment("web", 1, mounting("c")),
                node("b", 4, "z"));
        assertThat(briefly(audit(cluster).report().findings()))
                .containsExactly("risk restart-stalls web", "risk node-loss web");
    }

    @Test
    void aSuccessorPreemptsAndItsVictimIsWhatDoesNotComeBack() {
        Cluster cluster = real(
                node("a", 1, ""),
                manifest(Kinds.PRIORITY_CLASS, "high", "value: 10"),
                deployment("vip", 1, "priorityClassName: high"),
                node("b", 1, ""),
                deployment("web", 1, ""));
        assertThat(briefly(audit(cluster).report().findings()))
                .contains("risk node-loss web")
                .doesNotContain("risk node-loss vip");
    }

    @Test
    void namesEveryFatalNodeAndZoneAndSaysThatTheirFailureIsSimulated() {
        Simulation simulation = simulated();
        List<String> nodes = NodeCopies.addPlain(simulation, 6);
        Audit audit = audit(apply(
                        simulation,
                        storageClass("s", "rancher.io/local-path", true),
                        statefulSet("db", 6, "storageClassName: s"))
                .cluster());
        Finding finding = audit.report().findings().get(0);
        assertThat(finding.summary()).contains("if any of 6 nodes failed: in a simulated failure of node-1");
        assertThat(finding.causes())
                .extracting(Cause::detail)
                .contains("cannot lose node " + Words.either(nodes), "also cannot lose zone zone-a, zone-b or zone-c");
        assertThat(check(audit, Audit.Question.NODE_LOSS).fatal()).isEqualTo(Map.of(finding.object(), nodes));
    }

    @Test
    void aPodThatOnlyWaitsForItsDeadNodeToBeRemovedSaysSo() {
        KubeObject set = manifest(Kinds.STATEFUL_SET, "db", "spec: {" + Sketch.template("db", "") + "}");
        assertThat(audit(real(node("a", 4, ""), set, node("b", 4, ""))).report().findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("if node a failed, until someone takes the dead node out of service");
    }

    @ParameterizedTest
    @CsvSource({"6, true, 3", "6, false, 9", "30, true, 9"})
    void aNodeIsLeftOutOnlyIfItsPodsHaveRoomAndCameBackElsewhere(int cpu, boolean isHarmless, int tried) {
        Simulation simulation = simulated(IntStream.range(0, 9)
                .mapToObj(i -> node("n" + i, 32, "z" + i % 3))
                .toArray(KubeObject[]::new));
        apply(
                simulation,
                over(
                        deployment("web", 9, ""),
                        Kinds.DEPLOYMENT,
                        "template: {spec: {containers: [{name: app, image: a, resources: {requests: {cpu: '" + cpu
                                + "'}}}]}}"));
        Cluster cluster = simulation.cluster();
        Guarantees guarantees = new Guarantees(simulation, List.of());
        assertThat(new Lookalikes(cluster, cluster.list(Kinds.NODE), simulation.gains(), guarantees, Workers.ONE)
                        .tryEach(Turnover.Cause.FAILURE, node -> new Lookalikes.Trial<>(node, isHarmless)))
                .hasSize(tried);
    }

    @Test
    void aPodThatWasPendingBeforeDoesNotMakeATrialHarmful() {
        Simulation simulation = simulated(
                node("a", 4, ""),
                deployment("web", 1, ""),
                node("b", 4, ""),
                deployment("stuck", 1, "nodeSelector: {a: b}"));
        Trials trials = new Trials(
                simulation, List.of(), new Scope(simulation.cluster(), object -> true, Set.of()), Workers.ONE);
        assertThat(trials.isHarmless(trials.play(Audit.Question.NODE_LOSS, new WhatIf.Fail(List.of("a"), false))))
                .isTrue();
        assertThat(trials.isHarmless(trials.play(Audit.Question.DRAIN, new WhatIf.Drain(List.of("a", "b")))))
                .isFalse();
    }

    @Test
    void whatWasNotReadIsNotTried() {
        Audit audit = audit(real(node("a", 4, ""), deployment("web", 1, ""))
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.NODE, Coverage.Gap.NOT_DUMPED)));
        assertThat(audit.checks())
                .filteredOn(check -> !check.notTried().isEmpty())
                .hasSize(4);
        assertThat(briefly(audit.report().findings())).containsExactly("unknown incomplete-input *");
    }

    @Test
    void oneNamespaceShowsWhatFailsAndProvesNothingSafe() {
        Audit audit = audit(real(
                        node("a", 4, ""),
                        node("b", 4, ""),
                        quota("cpu: '2'"),
                        deployment("web", 2, ""),
                        budget("all", "minAvailable: 2"))
                .withCoverage(Coverage.COMPLETE.withNamespaces(List.of("default"))));
        assertThat(briefly(audit.report().findings()))
                .containsExactlyInAnyOrder(
                        "unknown incomplete-input *", "risk restart-stalls web", "risk drain-blocked web");
        assertThat(check(audit, Audit.Question.NODE_LOSS).doubt()).contains("other namespaces");
    }

    @Test
    void aPodWhoseClaimWasNotReadIsNotSaidToSurvive() {
        Cluster cluster = real(
                node("a", 4, ""),
                node("b", 4, ""),
                volume("v", "1Gi", ""),
                claim("c", ""),
                deployment("web", 1, mounting("c")));
        Audit audit = audit(cluster.without(claim("c", "").key())
                .without(volume("v", "1Gi", "").key())
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.CLAIM, Coverage.Gap.NOT_DUMPED)));
        assertThat(briefly(audit.report().findings())).containsExactly("unknown incomplete-input web");
        assertThat(check(audit, Audit.Question.NODE_LOSS).doubt()).isEqualTo("some pods were left out");
    }

    @Test
    void anExportedPodWithoutStatusIsNotTakenToRun() {
        assertThat(audit(real(node("a", 4, "")).with(pod("p", "nodeName: a")))
                        .report()
                        .findings())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"generateName: web-", "uid: '1', annotations: {kubernetes.io/created-by: '{}'}"})
    void anExportedPodThatLostItsOwnerIsNotBare(String metadata) {
        Pod exported = manifest(
                Kinds.POD,
                "web-1",
                "metadata: {" + metadata + "}, spec: " + podSpec("nodeName: a") + ", status: {phase: Running}");
        assertThat(audit(real(node("a", 4, "")).with(exported)).report().findings())
                .isEmpty();
    }

    @Test
    void olderClustersNameTheirZonesByAnotherLabel() {
        Simulation simulation = simulated(node("a", 1, ""), node("b", 1, ""));
        for (String name : List.of("a", "b")) {
            new Operations(simulation).label(Kinds.NODE.key("", name), "failure-domain.beta.kubernetes.io/zone", name);
        }
        assertThat(check(audit(simulation.cluster()), Audit.Question.ZONE_LOSS).tried())
                .isEqualTo(2);
    }

    @Test
    void aBudgetThatWaitsForANodeIsUnknownWhereOneMayBeAdded() {
        Cluster cluster = real(
                node("a", 2, ""),
                deployment("web", 2, ""),
                budget("one", "maxUnavailable: 1"),
                node("b", 1, ""),
                deployment("cluster-autoscaler", 1, ""));
        assertThat(briefly(audit(cluster).report().findings()))
                .contains("unknown drain-blocked web")
                .allMatch(finding -> finding.startsWith("unknown"));
    }

    @Test
    void anAutoscalersPodsAreChargedWithTheirSidecars() {
        KubeObject autoscaler = manifest(
                Kinds.AUTOSCALER,
                "web",
                "spec: {maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}");
        Cluster cluster = real(node("a", 16, ""), quota("cpu: '9'"), deployment("web", 1, ""), autoscaler);
        assertThat(audit(cluster).report().findings()).isEmpty();
        Report report = audit(withSidecars(cluster)).report();
        assertThat(report.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .endsWith("stops it at 3");
        assertThat(report.notes()).anyMatch(note -> note.contains("the container proxy"));
    }

    @Test
    void aLargeClusterIsAuditedAlike() {
        Simulation simulation = simulated();
        NodeCopies.addPlain(simulation, 180);
        apply(simulation, deployment("spare", 60, apart("spare", Labels.HOSTNAME)), deployment("web", 6, SPREAD));
        assertThat(briefly(audit(simulation.cluster()).report().findings())).containsExactly("risk zone-loss web");
    }

    private static Audit.Check check(Audit audit, Audit.Question question) {
        return audit.checks().stream()
                .filter(check -> check.question() == question)
                .findFirst()
                .orElseThrow();
    }
}
