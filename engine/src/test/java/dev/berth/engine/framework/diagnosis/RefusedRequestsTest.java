package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Workers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Admission also judges the requests that follow a pod's creation: its binding, its eviction and its deletion. */
class RefusedRequestsTest {
    private static final String UNBOUND =
            "spec: {nodeName: null}, status: {phase: Pending, containerStatuses: null, conditions: %s}";

    private static KubeObject deadWebhook(String operation, String resource) {
        return manifest(Kinds.VALIDATING_WEBHOOKS, "checks", """
                webhooks: [{name: checks.example.com, admissionReviewVersions: [v1], sideEffects: None,
                  rules: [{apiGroups: ['*'], apiVersions: ['*'], operations: [%s], resources: [%s]}],
                  clientConfig: {service: {name: gone, namespace: default}}}]""".formatted(operation, resource));
    }

    private static Scene web(KubeObject last) {
        return Scene.of(node("a", 4, ""), deployment("web", 2, ""), node("b", 4, ""), last);
    }

    private static Scene web() {
        return web(node("c", 4, ""));
    }

    private static List<String> planning(Scene scene, WhatIf step) {
        return briefly(Planner.plan(scene.cluster(), List.of(state -> step), false, Workers.ONE)
                .report()
                .findings());
    }

    @Test
    void aRefusedBindingIsTheCauseOfAPodThatFits() {
        web(deadWebhook("CREATE", "pods/binding"))
                .edit(Kinds.POD, "web", UNBOUND.formatted("null"))
                .shows("blocked webhook-unavailable web", "checks.example.com", "the scheduler's binding");
    }

    @Test
    void anErrorOfTheSchedulerBlocksOnceItHasLasted() {
        Scene scene = web();
        Scene failing = scene.edit(
                Kinds.POD,
                "web",
                UNBOUND.formatted(
                        "[{type: PodScheduled, status: 'False', reason: SchedulerError, message: no leave to bind, lastTransitionTime: '%s'}]"
                                .formatted(scene.cluster().now())));
        failing.shows("waiting not-yet-scheduled web", "no leave to bind");
        failing.later(Duration.ofMinutes(3)).shows("blocked refusal-observed web", "no leave to bind");
    }

    @Test
    void aDenialThatBerthCannotDeriveIsQuoted() {
        Scene shrunk = web().edit(Kinds.DEPLOYMENT, "web", "spec: {replicas: 1}")
                .edit(Kinds.REPLICA_SET, "web", "spec: {replicas: 1}");
        assertThat(shrunk.event(
                                Kinds.REPLICA_SET,
                                "web",
                                "replicaset-controller",
                                "FailedDelete",
                                "pods \"web-1\" not found")
                        .findings())
                .isEmpty();
        shrunk.event(
                        Kinds.REPLICA_SET,
                        "web",
                        "replicaset-controller",
                        "FailedDelete",
                        "admission webhook \"keep.example.com\" denied the request")
                .shows("blocked refusal-observed web", "cannot get rid of 1 pod", "keep.example.com");
    }

    @Test
    void aDeadWebhookHoldsUpADrainByEvictionsOrByTheKubeletsDeletions() {
        WhatIf drain = new WhatIf.Drain(List.of("a"));
        assertThat(planning(web(), drain)).isEmpty();
        assertThat(planning(web(deadWebhook("CREATE", "pods/eviction")), drain)).contains("blocked drain-blocked web");
        assertThat(planning(web(deadWebhook("DELETE", "pods")), drain)).contains("blocked drain-blocked web");
    }

    @Test
    void aDeadWebhookRefusesAScaleOrADeletionAsAFinding() {
        var web = Kinds.DEPLOYMENT.key("default", "web");
        assertThat(planning(web(deadWebhook("UPDATE", "deployments/scale")), new WhatIf.Scale(web, 3)))
                .contains("blocked apply-refused web");
        assertThat(planning(web(deadWebhook("DELETE", "deployments")), new WhatIf.Delete(web)))
                .contains("blocked apply-refused web");
    }
}
