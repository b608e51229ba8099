package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.template;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.engine.plugins.controlplane.Lease;
import dev.berth.engine.plugins.services.EndpointSlice;
import dev.berth.engine.plugins.webhooks.LoopbackPorts;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What nodes, the control plane, webhooks, budgets, finalizers and quotas hold up, and their healthy look-alikes. */
class WaitsTest {
    private static Scene incident(String name) {
        Cluster cluster =
                Fixtures.snapshot(Fixtures.ROOT.resolve("recordings/incidents").resolve(name));
        return new Scene(name.startsWith("report-") ? cluster : cluster.at(Instant.parse("2026-11-18T14:00:00Z")));
    }

    private static Scene webhookDown() {
        return incident("admission-webhook-down").without(Kinds.EVENT, "");
    }

    private static Fix firstFix(Scene scene, Key subject) {
        Cluster cluster = scene.cluster();
        return Remedies.addTo(Diagnosis.of(cluster, List.of(subject)), cluster, cluster, Workers.ONE)
                .findings()
                .get(0)
                .fixes()
                .get(0);
    }

    private static KubeObject budget(String name, String app, String bound) {
        return manifest(
                Kinds.DISRUPTION_BUDGET, name, "spec: {" + bound + ", selector: {matchLabels: {app: " + app + "}}}");
    }

    @Test
    void aKubeletThatTakesNoPodsIsNamedAndAvoided() {
        Scene scene = incident("node-kubelet-ignores-new-pods").without(Kinds.EVENT, "");
        scene.shows("blocked kubelet-stalled dispatcher", "rack-a", "takes no new pods");
        Fix fix = firstFix(scene, Kinds.DEPLOYMENT.key("builds", "dispatcher"));
        assertThat(fix.summary()).startsWith("Cordon rack-a");
        assertThat(fix.proven()).isTrue();
    }

    @Test
    void everyNodeWithoutAddressesIsCordoned() {
        Fix fix = firstFix(incident("network-addresses-exhausted"), Kinds.DEPLOYMENT.key("rides", "matcher"));
        assertThat(fix.summary()).startsWith("Cordon").contains("ip-10-6-2-31", "ip-10-6-2-47");
        assertThat(fix.notes()).noneMatch(note -> note.contains("not enough"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Failed to allocate address: No available addresses | no IP address
        [POST /ipam][502] postIpamFailure  range is full | no IP address
        AllocateIPConfig failed: not enough IPs available for 9c6a | no IP address
        failed to get sandbox runtime: no runtime for "runsc" is configured | lacks the runtime
        loadFlannelSubnetEnv failed: open /run/flannel/subnet.env: no such file or directory | no working network plugin
        plugin type="calico" failed (add): error getting ClusterInformation: connection is unauthorized: Unauthorized | turns away
        failed to get sandbox image "pause:3.10": context deadline exceeded | sandbox image
        something new | cannot set up its sandbox
        """)
    void sandboxFailuresAreToldApart(String message, String cause) {
        Scene.of(node("n1", 1, ""), pod("app", ""))
                .starting("app")
                .later(Duration.ofMinutes(5))
                .event(Kinds.POD, "app", "kubelet", "FailedCreatePodSandBox", message)
                .shows("blocked sandbox-failed app", cause);
    }

    @Test
    void aStarvedRuntimeKeepsOldPods() {
        incident("node-starved-old-pods-terminating")
                .shows("risk pod-terminating pdf-worker", "runtime times out", "3 pods that stay Terminating");
    }

    @Test
    void anExpiredLeaseBlamesTheScheduler() {
        incident("scheduler-down").shows("blocked control-plane-down dump-db", "kube-scheduler is not running");
    }

    @Test
    void aHiddenOrLeftOverLeaseBlamesNothing() {
        Scene scene = incident("scheduler-down");
        Scene placedSince = scene.edit(
                Kinds.POD,
                "coredns",
                "status: {conditions: [{type: Ready, status: 'True'}, {type: PodScheduled, status: 'True', lastTransitionTime: '2026-11-18T13:00:00Z'}]}");
        assertThat(placedSince.findings()).isNotEmpty().noneMatch(each -> each.contains("control-plane-down"));
        assertThat(scene.lacking(Lease.KIND).findings())
                .isNotEmpty()
                .noneMatch(each -> each.contains("control-plane-down"));
    }

    @Test
    void anExpiredLeaseBlamesTheControllerManager() {
        Scene scene = Scene.of(node("n1", 2, ""), deployment("web", 1, ""))
                .edit(Kinds.DEPLOYMENT, "web", "metadata: {generation: 9}, spec: {replicas: 2}");
        scene = scene.with(manifest(
                Lease.KIND,
                "kube-controller-manager",
                "metadata: {namespace: kube-system}, spec: {leaseDurationSeconds: 15, renewTime: '"
                        + Times.format(scene.cluster().now()) + "'}"));
        assertThat(scene.later(Duration.ofMinutes(3)).findings())
                .noneMatch(each -> each.contains("control-plane-down"));
        scene.later(Duration.ofHours(1)).shows("blocked control-plane-down web", "kube-controller-manager");
    }

    @Test
    void aDeferredResizeHoldsRoom() {
        Scene scene = Scene.of(node("n1", 2, ""), pod("grower", ""))
                .edit(
                        Kinds.POD,
                        "grower",
                        "spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '3'}}}]}, status: {containerStatuses: [{name: app, resources: {requests: {cpu: '1'}}}],"
                                + " conditions: [{type: Ready, status: 'True'}, {type: PodResizePending, status: 'True', reason: Deferred, lastTransitionTime: '2020-01-01T00:00:00Z'}]}")
                .with(pod("app", ""));
        scene.shows("blocked insufficient-resources app", "deferred resize of pod default/grower", "keeps 2 cpu");
        scene.shows("waiting resize-pending grower");
    }

    @Test
    void aDeadWebhookIsDerivedAndScaledUp() {
        webhookDown()
                .shows(
                        "blocked webhook-unavailable recount",
                        "pods.rulebook.example.com",
                        "rulebook-hook",
                        "scaled to 0");
        assertThat(firstFix(incident("admission-webhook-down"), Kinds.DEPLOYMENT.key("market", "bids"))
                        .summary())
                .isEqualTo("Scale Deployment policy/rulebook to 1");
    }

    @Test
    void aWebhookThatRefusesItsOwnPodsIsExemptedFromThem() {
        Scene scene = webhookDown();
        Webhook hook = scene.cluster()
                .list(Kinds.VALIDATING_WEBHOOKS)
                .get(0)
                .webhooks()
                .get(0);
        scene = scene.edit(
                Kinds.VALIDATING_WEBHOOKS, "", "webhooks: [" + hook.json().without("namespaceSelector") + "]");
        scene.shows("blocked webhook-unavailable recount", "own pods");
        assertThat(firstFix(scene, Kinds.DEPLOYMENT.key("market", "bids")).summary())
                .startsWith("Exempt namespace policy")
                .endsWith("to 1");
    }

    @Test
    void aWebhookIsNotBlamedWithoutProof() {
        Scene scene = webhookDown();
        Webhook hook = scene.cluster()
                .list(Kinds.VALIDATING_WEBHOOKS)
                .get(0)
                .webhooks()
                .get(0);
        for (Scene other : List.of(
                scene.lacking(EndpointSlice.KIND, Kinds.SERVICE),
                scene.edit(EndpointSlice.KIND, "", "endpoints: [{addresses: [10.0.0.1]}]"),
                scene.edit(
                        Kinds.VALIDATING_WEBHOOKS,
                        "",
                        "webhooks: [" + hook.json().with("failurePolicy", "Ignore") + "]"),
                scene.edit(
                        Kinds.VALIDATING_WEBHOOKS,
                        "",
                        "webhooks: [" + hook.json().with("matchConditions", List.of(JsonObject.of("name", "x")))
                                + "]"))) {
            assertThat(other.findings()).isNotEmpty().noneMatch(each -> each.contains("webhook-unavailable"));
        }
    }

    @Test
    void aReplicaSetSpeaksForADaemonSetWhoseEventsHaveExpired() {
        incident("report-webhook-down-stops-all-pods")
                .without(Kinds.EVENT, "")
                .shows("blocked refusal-observed net-agent", "label.platform.example");
    }

    @Test
    void aBudgetThatSparesNoPodHoldsADrain() {
        Scene scene = incident("drain-held-by-budget").without(Kinds.EVENT, "");
        scene.shows("risk drain-blocked tokens", "keep-one", "aks-main-77-vmss000000");
        Fix fix = firstFix(scene, Kinds.DEPLOYMENT.key("auth", "tokens"));
        assertThat(fix.summary()).startsWith("Run 2 replicas");
        assertThat(fix.proven()).isTrue();
    }

    @Test
    void aBudgetThatSelectsAJobsPodIsNarrowed() {
        Scene scene = incident("report-drain-budget-selects-job-pod");
        scene.shows("risk drain-blocked ledger", "Job nightly-export");
        Fix fix = firstFix(scene, Kinds.DEPLOYMENT.key("default", "ledger"));
        assertThat(fix.summary()).startsWith("Add part=server");
        assertThat(fix.proven()).isTrue();
    }

    @Test
    void overlappingBudgetsHoldADrain() {
        Scene.of(
                        node("n1", 4, ""),
                        deployment("web", 2, ""),
                        budget("a", "web", "maxUnavailable: 1"),
                        budget("b", "web", "maxUnavailable: 1"))
                .edit(Kinds.NODE, "n1", "spec: {unschedulable: true}")
                .shows("risk drain-blocked web", "a and b overlap");
    }

    @Test
    void aCordonedNodeThatNobodyDrainsIsToldOfOnlyWhenAskedAbout() {
        Scene scene = Scene.of(
                        node("n1", 4, ""),
                        deployment("web", 1, ""),
                        deployment("other", 1, ""),
                        budget("a", "web", "minAvailable: 1"))
                .edit(Kinds.NODE, "n1", "spec: {unschedulable: true}");
        assertThat(scene.findings()).isEmpty();
        assertThat(Sketch.briefly(Diagnosis.of(scene.cluster(), List.of(Kinds.NODE.key("", "n1")))
                        .findings()))
                .containsExactly("risk drain-blocked n1");
    }

    @Test
    void aFinalizerHoldsANamespaceUnlessItsOwnerMayStillAct() {
        Scene scene = incident("report-namespace-held-by-finalizer");
        scene.shows("blocked namespace-terminating telemetry", "operator.example/cleanup", "scraper");
        Scene withOwner = scene.with(manifest(
                Kinds.POD,
                "operator",
                "spec: {nodeName: node-1}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"));
        assertThat(withOwner.findings()).isEmpty();
        withOwner.later(Duration.ofMinutes(10)).shows("blocked namespace-terminating telemetry");
    }

    @Test
    void aQuotaRefusesACronJobsRun() {
        Scene scene = incident("report-cronjob-job-count-quota-full").without(Kinds.EVENT, "");
        scene.shows("blocked quota-exceeded backup", "count/jobs.batch", "ttlSecondsAfterFinished");
        assertThat(firstFix(scene, Kinds.CRON_JOB.key("default", "backup")).proven())
                .isTrue();
        assertThat(scene.edit(Kinds.CRON_JOB, "", "spec: {suspend: true}").findings())
                .isEmpty();
    }

    /** The CronJob was made on a Wednesday at 05:07 UTC, an hour before. */
    @ParameterizedTest
    @CsvSource({
        "@hourly, UTC, blocked quota-exceeded",
        "@daily, UTC, risk cronjob-refused",
        "0 7 ? * wed, Europe/Berlin, blocked quota-exceeded",
        "0 7 * * WED, UTC, risk cronjob-refused"
    })
    void aRunIsBlockedOnceItIsDue(String schedule, String zone, String finding) {
        incident("report-cronjob-job-count-quota-full")
                .edit(Kinds.CRON_JOB, "", "spec: {schedule: '" + schedule + "', timeZone: " + zone + "}")
                .later(Duration.ofHours(1))
                .shows(finding + " backup");
    }

    @Test
    void aFullQuotaExplainsAMissingClaim() {
        incident("claim-missing-under-full-quota")
                .shows("blocked claim-missing mixer", "quota disk-budget has no room");
    }

    @Test
    void aFullQuotaExplainsAMissingService() {
        KubeObject set = manifest(Kinds.STATEFUL_SET, "db", "spec: {serviceName: db, " + template("db", "") + "}");
        KubeObject other = manifest(Kinds.SERVICE, "other", "spec: {ports: [{port: 80}]}");
        Scene.of(node("n1", 1, ""), other, quota("count/services: '1'"), set)
                .shows("risk service-missing db", "quota team has no room");
        assertThat(Scene.of(node("n1", 1, ""), other, quota("count/services: '9'"), set)
                        .findings())
                .isEmpty();
    }

    @Test
    void openShiftsRefusalIsReducedToTheUsableConstraint() {
        Scene scene = incident("admission-scc-fixed-uid");
        scene.shows(
                "blocked refusal-observed reporter",
                "only restricted-v2",
                "2020 is not an allowed group",
                "[1000770000, 1000779999]",
                "nonroot-v2 -z");
        assertThat(firstFix(scene, Kinds.DEPLOYMENT.key("spend", "reporter")).summary())
                .startsWith("Remove fsGroup and runAsUser");
    }

    @Test
    void aPlanDoesNotCountOnWhatHasStopped() {
        assertThat(stoppedForARestart("node-kubelet-ignores-new-pods")).containsExactly("the kubelet of rack-a");
        assertThat(stoppedForARestart("scheduler-down")).containsExactly("kube-scheduler");
        assertThat(stoppedForARestart("network-addresses-exhausted")).isEmpty();
    }

    private static List<String> stoppedForARestart(String incident) {
        Cluster cluster = Fixtures.snapshot(
                        Fixtures.ROOT.resolve("recordings/incidents").resolve(incident))
                .at(Instant.parse("2026-11-18T14:00:00Z"));
        WhatIf restart = new WhatIf.Restart(Kinds.DEPLOYMENT.key("kube-system", "coredns"));
        return Planner.plan(cluster, List.of(state -> restart), false, Workers.ONE)
                .report()
                .assumptions()
                .all()
                .stream()
                .filter(each -> each.why() == Assumption.Why.NOT_WORKING)
                .map(Assumption::detail)
                .toList();
    }

    @Test
    void whatAnUnprovenFixWouldClearIsNotProven() {
        Cluster cluster = Fixtures.snapshot(Fixtures.ROOT.resolve("recordings/incidents/admission-webhook-down"));
        assertThat(Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE)
                        .findings())
                .flatExtracting(Finding::fixes)
                .filteredOn(fix -> fix.summary().startsWith("Nothing more"))
                .isNotEmpty()
                .noneMatch(Fix::proven);
    }

    @Test
    void aWebhookOnLoopbackRefusesUnlessSomethingListens() {
        KubeObject webhooks = Sketch.manifest(
                Kinds.MUTATING_WEBHOOKS,
                "labeller",
                "webhooks: [{name: a.b.example, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:9443/m'}, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]");
        Cluster cluster = Sketch.simulated(webhooks).cluster();
        Pod pod = Sketch.pod("web", "");
        LoopbackPorts listening = (host, port) -> port == 9443;
        assertThat(Admission.review(cluster, pod).refusals())
                .singleElement()
                .satisfies(refusal ->
                        assertThat(refusal.message()).endsWith("dial tcp 127.0.0.1:9443: connect: connection refused"));
        assertThat(Admission.review(
                                cluster.withControlPlane(cluster.controlPlane().plus(listening)), pod)
                        .refusals())
                .isEmpty();
        assertThat(Admission.review(cluster.withCoverage(Coverage.COMPLETE), pod)
                        .refusals())
                .isEmpty();
    }
}
