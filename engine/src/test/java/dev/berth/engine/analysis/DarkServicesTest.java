package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.over;
import static dev.berth.engine.testing.Sketch.real;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.plugins.services.EndpointSlice;
import dev.berth.engine.plugins.services.Ingress;
import dev.berth.engine.plugins.services.Route;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DarkServicesTest {
    private static final Deployment WEB = deployment("web", 1, "");
    private static final Service SERVICE =
            manifest(Kinds.SERVICE, "web", "spec: {selector: {app: web}, ports: [{port: 80}]}");
    private static final Ingress INGRESS = manifest(
            Ingress.KIND,
            "door",
            "spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}");
    private static final KubeObject WEBHOOK = manifest(Kinds.VALIDATING_WEBHOOKS, "checks", """
        webhooks: [{name: maps.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: web, namespace: default}},
        rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}]""");

    /** The objects' pods run on node a, and node b is free. */
    private static Cluster onA(KubeObject... objects) {
        return plan(
                        real(Stream.concat(Stream.of(node("a", 8, "z1")), Stream.of(objects))
                                .toArray(KubeObject[]::new)),
                        file(node("b", 8, "z2")))
                .cluster();
    }

    private static Plan plan(Cluster cluster, WhatIf... steps) {
        return Planner.plan(
                cluster,
                Stream.of(steps).<WhatIf.Request>map(step -> state -> step).toList(),
                false,
                Workers.ONE);
    }

    private static WhatIf file(KubeObject... objects) {
        return new WhatIf.Apply(Delivery.of("file", List.of(objects)));
    }

    private static List<Finding> audit(Cluster cluster) {
        return Auditor.audit(cluster, object -> true, Workers.ONE, step -> {})
                .report()
                .findings();
    }

    private static String summary(Plan plan) {
        return plan.report().findings().stream()
                .filter(finding -> finding.code() == Code.SERVICE_DARK)
                .map(Finding::summary)
                .collect(Collectors.joining("\n"));
    }

    private static Route route(String name, String backend) {
        return manifest(Route.HTTP, name, "spec: {rules: [{backendRefs: [{name: web, port: 80, " + backend + "}]}]}");
    }

    @Test
    void aPodWithNoGracePeriodLeavesItsServiceDarkToo() {
        Cluster cluster = onA(deployment("web", 1, "terminationGracePeriodSeconds: 0"), SERVICE);

        assertThat(summary(plan(cluster, new WhatIf.Drain(List.of("a"))))).contains("would have no ready endpoint");
    }

    @Test
    void aFailureTakesDownAllThatLeadsToTheService() {
        Cluster cluster = onA(
                WEB,
                SERVICE,
                INGRESS,
                WEBHOOK,
                route("live", ""),
                route("idle", "weight: 0"),
                route("far", "namespace: other"));
        Plan plan = plan(cluster, new WhatIf.Fail(List.of("a"), false));
        assertThat(briefly(plan.report().findings())).containsExactly("risk service-dark web");
        assertThat(plan.interruptions().get(0).duration()).isEqualTo(Duration.ofMinutes(5));
        assertThat(plan.interruptions().get(0).affected())
                .extracting(Key::name)
                .containsExactly("door", "live", "checks");
    }

    @Test
    void aSpreadServiceAndARollingUpdateStayUp() {
        Cluster cluster = onA(WEB, SERVICE);
        assertThat(plan(cluster, new WhatIf.Restart(WEB.key())).interruptions()).isEmpty();
        Cluster spread = plan(cluster, new WhatIf.Scale(WEB.key(), 2)).cluster();
        assertThat(plan(spread, new WhatIf.Fail(List.of("a"), false)).interruptions())
                .isEmpty();
        assertThat(audit(spread)).isEmpty();
    }

    @Test
    void aGapThatTakesNoSimulatedTimeCounts() {
        Cluster cluster = onA(over(WEB, Kinds.DEPLOYMENT, "strategy: {type: Recreate}"), SERVICE);
        assertThat(summary(plan(cluster, new WhatIf.Restart(WEB.key()))))
                .contains("until a new pod has started", "stops its last ready pod");
        assertThat(summary(plan(cluster, new WhatIf.Drain(List.of("a")))))
                .contains("until a new pod has started", "put off its node");
    }

    @Test
    void aSelectorOrAPortThatStopsMatching() {
        Cluster cluster = onA(WEB, SERVICE);
        assertThat(summary(plan(cluster, file(over(SERVICE, Kinds.SERVICE, "selector: {app: website}")))))
                .contains("left with no ready endpoint", "selector app=website");
        assertThat(summary(plan(cluster, file(over(SERVICE, Kinds.SERVICE, "ports: [{port: 80, targetPort: http}]")))))
                .contains("no port of the name");
        Cluster tiered = onA(
                over(WEB, Kinds.DEPLOYMENT, "template: {metadata: {labels: {tier: front}}}"),
                over(SERVICE, Kinds.SERVICE, "selector: {tier: front}"));
        assertThat(summary(plan(tiered, file(WEB)))).contains("no longer matches the pods of Deployment web");
    }

    @Test
    void aDeletedServiceMattersOnlyIfSomethingStillLeadsToIt() {
        Cluster cluster = onA(WEB, SERVICE, INGRESS);
        WhatIf pods = new WhatIf.Delete(WEB.key());
        WhatIf service = new WhatIf.Delete(SERVICE.key());
        assertThat(summary(plan(cluster, pods))).contains("is left with no ready pod");
        assertThat(summary(plan(cluster, service))).contains("Ingress door", "it is deleted");
        assertThat(plan(cluster, pods, service, new WhatIf.Delete(INGRESS.key()))
                        .report()
                        .findings())
                .isEmpty();
        Cluster unread =
                onA(WEB, SERVICE).withCoverage(Coverage.COMPLETE.withUnknown(Ingress.KIND, Coverage.Gap.FORBIDDEN));
        assertThat(plan(unread, service).report().findings())
                .extracting(Finding::status)
                .containsExactly(Status.UNKNOWN);
    }

    @Test
    void noAlarmWithoutEarlierEndpointsOrASelector() {
        WhatIf fail = new WhatIf.Fail(List.of("a"), false);
        assertThat(plan(onA(WEB, over(SERVICE, Kinds.SERVICE, "selector: {app: other}")), fail)
                        .interruptions())
                .isEmpty();
        assertThat(plan(onA(WEB, over(SERVICE, Kinds.SERVICE, "selector: null")), fail)
                        .interruptions())
                .isEmpty();
        assertThat(plan(onA(WEB, SERVICE), file(over(SERVICE, Kinds.SERVICE, "selector: null")))
                        .interruptions())
                .isEmpty();
        assertThat(plan(onA(WEB), file(SERVICE), fail).interruptions()).hasSize(1);
    }

    @Test
    void anAuditTellsOfEachServiceOnce() {
        List<Finding> findings = audit(onA(WEB, SERVICE, INGRESS));
        assertThat(briefly(findings)).containsExactly("risk service-dark web");
        assertThat(findings.get(0).summary()).contains("about 5m", "if node a failed", "Ingress door");
        assertThat(findings.get(0).causes().toString()).contains("if zone z1 failed", "if node a were drained");
    }

    @Test
    void aWebhookWhoseBackendIsGoneRefusesLaterWritesWhateverItsSlicesSay() {
        KubeObject slice = manifest(
                EndpointSlice.KIND,
                "web-1",
                "metadata: {labels: {kubernetes.io/service-name: web}}, addressType: IPv4, endpoints: [{addresses: [10.0.0.1], targetRef: {kind: Pod, name: web-1}}]");
        Plan plan = plan(
                onA(WEB, SERVICE, slice, WEBHOOK),
                new WhatIf.Delete(WEB.key()),
                file(manifest(ConfigMap.KIND, "late", "")));
        assertThat(briefly(plan.report().findings())).contains("blocked apply-refused late", "risk service-dark web");
    }

    @Test
    void anAuditFindsAWebhookThatWouldRefuseItsOwnBackend() {
        KubeObject onPods = WEBHOOK.kind()
                .view(JsonText.parseObject(WEBHOOK.json().toString().replace("configmaps", "pods")));
        assertThat(audit(onA(WEB, SERVICE, onPods))).anySatisfy(finding -> {
            assertThat(finding.code()).isEqualTo(Code.NODE_LOSS);
            assertThat(finding.summary()).contains("maps.example.com");
        });
    }
}
