package dev.berth.conformance.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Clients;
import dev.berth.conformance.harness.ControlPlane;
import dev.berth.conformance.harness.ControlPlane.Part;
import dev.berth.conformance.harness.Result;
import dev.berth.conformance.harness.Running;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code berth wait} and {@code berth why --watch} on real Kubernetes. */
class WaitTest {
    private static ControlPlane plane;
    private static Clients admin;

    @BeforeAll
    static void start() {
        plane = ControlPlane.start();
        admin = plane.admin();
        admin.apply("""
                {apiVersion: v1, kind: Node, metadata: {name: only}, status: {allocatable: {cpu: '8', memory: 8Gi, pods: '50'}}}
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
                ---
                {apiVersion: v1, kind: ResourceQuota, metadata: {name: few, namespace: shop}, spec: {hard: {pods: 1}}}
                """);
        admin.kubectl().output("wait", "quota/few", "-n", "shop", "--for=jsonpath={.status.hard.pods}=1");
    }

    @AfterAll
    static void stop() {
        plane.close();
    }

    @Test
    void aQuotaEndsAWaitAndComesAndGoesInAWatch() {
        try (Running watch = admin.berth().start("why", "--watch", "-n", "shop")) {
            watch.awaitOutput("There is no workload");
            admin.kubectl().output("create", "deployment", "web", "-n", "shop", "--image=web", "--replicas=2");

            Result result =
                    admin.berth().run("wait", "deploy/web", "-n", "shop").expect(1);
            assertThat(result.stdout())
                    .contains("[quota-exceeded]", "kubectl patch", "Deployment shop/web cannot finish");

            watch.awaitOutput("[quota-exceeded]");
            admin.kubectl().output("scale", "deployment/web", "-n", "shop", "--replicas=1");
            watch.awaitOutput("GONE Deployment shop/web [quota-exceeded, blocked]")
                    .awaitOutput("Nothing is stuck");
        }
    }

    @Test
    void outlastsASecretThatComesLateWithARoleThatAllowsNoWatch() {
        String manifests = """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: late, namespace: default}
                spec:
                  selector: {matchLabels: {app: late}}
                  template:
                    metadata: {labels: {app: late}}
                    spec:
                      containers: [{name: app, image: app, envFrom: [{secretRef: {name: late}}]}]
                """;
        admin.kubectl().output("create", "clusterrole", "lister", "--verb=get,list", "--resource=*.*");
        Clients lister = plane.user("lister", "lister");
        plane.stop(Part.STANDINS);
        admin.apply(manifests);
        admin.kubectl().output("wait", "pod", "-l", "app=late", "--for=create");
        try (Running wait = lister.berth().input(manifests).start("wait", "-f", "-")) {
            wait.awaitOutput("Secret late");
            Result hurried =
                    admin.berth().run("wait", "-l", "app=late", "--timeout=2s").expect(1);
            assertThat(hurried.stdout())
                    .contains(
                            "[config-missing]",
                            "Timed out",
                            "Deployment default/late has 1 of 1 pod up to date and 0 available");

            admin.kubectl().output("create", "secret", "generic", "late");
            plane.resume(Part.STANDINS);
            assertThat(wait.awaitExit().expect(0).stdout()).contains("Ready after");
        }
    }

    @Test
    void survivesARestartOfTheServerAndIsReadyOnlyWhenTheControllerSaysSo() {
        admin.kubectl().output("create", "deployment", "api", "--image=api:1");
        admin.kubectl().output("rollout", "status", "deployment/api");
        plane.stop(Part.CONTROLLERS);
        admin.kubectl().output("set", "image", "deployment/api", "api=api:2");
        try (Running wait = admin.berth().start("wait", "deploy/api")) {
            wait.awaitOutput("generation 2");
            plane.stop(Part.APISERVER);
            wait.awaitOutput("trying again");
            plane.resume(Part.APISERVER);
            plane.restart(Part.SCHEDULER);
            plane.restart(Part.STANDINS);
            assertThat(wait.process().isAlive()).isTrue();

            plane.resume(Part.CONTROLLERS);
            assertThat(wait.awaitExit().expect(0).stderr()).contains("the cluster answers again");
            assertThat(admin.get("deployment/api").object("status").integer("observedGeneration", 0))
                    .isEqualTo(2);
        }
    }
}
