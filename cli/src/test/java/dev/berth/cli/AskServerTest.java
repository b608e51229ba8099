package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.http.CertifiedKey;
import dev.berth.http.Exchange;
import dev.berth.http.TlsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server with one node of 4 CPUs, whose webhook gives each pod a sidecar of 1 CPU. */
class AskServerTest {
    private static final String CLUSTER = """
        {"namespaces": [{"metadata": {"name": "default", "uid": "1"}}],
         "serviceaccounts": [{"metadata": {"name": "default", "namespace": "default", "uid": "2"}}],
         "nodes": [{"metadata": {"name": "one", "uid": "3"}, "status": {"allocatable": {"cpu": "4", "pods": "110"}, "conditions": [{"type": "Ready", "status": "True"}]}}],
         "mutatingwebhookconfigurations": [{"metadata": {"name": "mesh", "uid": "4"}, "webhooks": [{"name": "mesh.example.com", "clientConfig": {"url": "https://mesh.example.com"},
           "rules": [{"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["pods", "deployments", "statefulsets"]}]}]}]}""";
    private static final String WEB = """
        {"apiVersion": "apps/v1", "kind": "%s", "metadata": {"name": "web", "namespace": "default"}, "spec": {"replicas": %d, "selector": {"matchLabels": {"app": "web"}},
          "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "app",
            "env": [{"name": "KEY", "value": "hunter2-9f8e7d"}], "resources": {"requests": {"cpu": "1"}}}]}}}}""";
    private static final JsonObject SIDECAR = JsonText.parseObject("""
        {"name": "proxy", "image": "proxy", "env": [{"name": "CERT", "value": "injected-5a4b3c"}], "resources": {"requests": {"cpu": "1"}}}""");

    private final List<String> writes = new CopyOnWriteArrayList<>();
    private final List<String> stored = new CopyOnWriteArrayList<>();
    private final Path folder;
    private final Path kubeconfig;
    private final TlsServer server;
    private volatile JsonObject objects = JsonText.parseObject(CLUSTER);
    private volatile String refusedKind = "Pod";
    private volatile String refusal = "";

    AskServerTest(@TempDir Path folder) throws IOException {
        CertifiedKey key = CertifiedKey.selfSigned(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(1));
        this.folder = folder;
        this.server =
                TlsServer.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), () -> key, this::answer);
        this.kubeconfig = Files.writeString(folder.resolve("config"), """
            current-context: c
            contexts: [{name: c, context: {cluster: c}}]
            clusters: [{name: c, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]
            """.formatted(server.port()));
    }

    @AfterEach
    void nothingWasStored() {
        server.close();
        assertThat(stored).isEmpty();
    }

    @Test
    void withoutTheFlagOnlyReadsAreSent() throws IOException {
        assertThat(plan(WEB.formatted("Deployment", 2)).out()).contains("may-change");
        assertThat(writes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "StatefulSet"})
    void oneMutatedPodStandsForItsTemplate(String kind) throws IOException {
        Run fits = plan(WEB.formatted(kind, 2), "--ask-server", "--strict");
        assertThat(fits.exit()).as(fits.out() + fits.err()).isZero();
        assertThat(writes).containsExactly("POST " + kind, "POST Pod");
        Run tooMany = plan(WEB.formatted(kind, 3), "--ask-server");
        assertThat(tooMany.out()).contains("insufficient-resources").doesNotContain("may-change", "injected-5a4b3c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "Pod"})
    void aDenialNamesTheWebhookAndNoHiddenValue(String kind) throws IOException {
        refusedKind = kind;
        refusal = "admission webhook \"mesh.example.com\" denied the request: no key such as hunter2-9f8e7d";
        Run run = plan(WEB.formatted("Deployment", 2), "--ask-server");
        assertThat(run.exit()).isOne();
        assertThat(run.out() + run.err())
                .contains("mesh.example.com", "no key such as <KEY>")
                .doesNotContain("hunter2", "may-change");
    }

    @ParameterizedTest
    @CsvSource({"--delete service/web, DeleteOptions", "--scale deployment/web=2, Scale"})
    void aDeletionAndAScaleAreAskedAbout(String step, String sent) {
        objects = objects.with(
                        "deployments",
                        List.of(JsonText.parseObject(WEB.formatted("Deployment", 0))
                                .withIn("metadata", "uid", "5")))
                .with(
                        "services",
                        List.of(JsonObject.of(
                                "metadata", JsonObject.of("name", "web", "namespace", "default", "uid", "7"))))
                .with("mutatingwebhookconfigurations", List.of())
                .with("validatingwebhookconfigurations", List.of(JsonText.parseObject("""
                        {"metadata": {"name": "lock", "uid": "6"}, "webhooks": [{"name": "lock.example.com", "clientConfig": {"url": "https://lock.example.com"},
                          "rules": [{"operations": ["DELETE", "UPDATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["services", "deployments/scale"]}]}]}""")));
        assertThat(run(("plan " + step).split(" ")).out()).contains("may-refuse");
        assertThat(run(("plan --ask-server " + step).split(" ")).out()).doesNotContain("may-refuse");

        refusedKind = sent;
        refusal = "admission webhook \"lock.example.com\" denied the request: frozen";
        Run refused = run(("plan --ask-server " + step).split(" "));
        assertThat(refused.exit()).as(refused.err()).isOne();
        assertThat(refused.out()).contains("lock.example.com", "frozen");
    }

    @Test
    void whyAsksAboutThePodsThatAreMissing() {
        objects = objects.with(
                "deployments",
                List.of(JsonText.parseObject(WEB.formatted("Deployment", 2)).withIn("metadata", "uid", "5")));
        refusal = "admission webhook \"mesh.example.com\" denied the request: unsigned image";
        assertThat(run("why", "--ask-server").out())
                .contains("the admission webhook mesh.example.com denies its pods", "unsigned image");
    }

    @Test
    void aFixIsProvenOnlyIfTheServerAdmitsItsTemplate() {
        String mistyped = WEB.formatted("Deployment", 1)
                .replace("\"containers\"", "\"serviceAccountName\": \"defualt\", \"containers\"");
        objects = objects.with(
                "deployments", List.of(JsonText.parseObject(mistyped).withIn("metadata", "uid", "5")));
        assertThat(run("fix").out()).contains("may-change").doesNotContain("\"proof\": \"proven\"");
        assertThat(run("fix", "--ask-server").out()).contains("\"proof\": \"proven\"");
        refusal = "admission webhook \"mesh.example.com\" denied the request: not the default account";
        assertThat(run("fix", "--ask-server").out())
                .contains("mesh.example.com")
                .doesNotContain("\"proof\": \"proven\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pods is forbidden: User \"ann\" cannot create resource \"pods\" in API group \"\" in the namespace \"default\"",
                "admission webhook \"mesh.example.com\" does not support dry run",
                "pods \"web\" is forbidden: exceeded quota: compute"
            })
    void withoutAVerdictTheAssumptionStays(String message) throws IOException {
        refusal = message;
        Run run = plan(WEB.formatted("Deployment", 2), "--ask-server");
        assertThat(run.exit()).isZero();
        assertThat(run.out()).contains("may-change");
        assertThat(run.err()).contains("no verdict on the pods of ReplicaSet");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {mesh: 'off'}}}",
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}, spec: {hard: {pods: 9}}}",
                """
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: rules.example.com}, spec: {group: example.com, scope: Cluster,
  names: {kind: Rule, plural: rules}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: example.com/v1, kind: Rule, metadata: {name: new}}"""
            })
    void whatThePlanChangesTheServerCannotKnow(String manifest) throws IOException {
        assertThat(plan("---\n" + manifest + "\n---\n" + WEB.formatted("Deployment", 2), "--ask-server")
                        .out())
                .contains("may-change");
        assertThat(writes).doesNotContain("POST Pod");
    }

    @ParameterizedTest
    @ValueSource(strings = {"why", "fix", "plan --add-nodes 1"})
    void aDumpCannotBeAsked(String command) {
        Run run = Run.berth((command + " --ask-server --from dump.json").split(" "));
        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).contains("--ask-server needs a live cluster");
    }

    private Run plan(String manifests, String... more) throws IOException {
        Path file = Files.writeString(folder.resolve("app.yaml"), manifests);
        return run(Stream.concat(Stream.of("plan", "-f", file.toString()), Stream.of(more))
                .toArray(String[]::new));
    }

    private Run run(String... arguments) {
        return Run.berth(
                Stream.concat(Stream.of(arguments), Stream.of("-o", "json", "--kubeconfig", kubeconfig.toString()))
                        .toArray(String[]::new));
    }

    private void answer(Exchange exchange) {
        if (exchange.method().equals("GET")) {
            reply(
                    exchange,
                    200,
                    JsonObject.of("items", objects.array(exchange.path().replaceAll(".*/", ""))));
            return;
        }
        JsonObject object = JsonText.parseObject(new String(exchange.body(1 << 20), UTF_8));
        String kind = object.string("kind");
        writes.add(exchange.method() + " " + kind);
        if (!"All".equals(exchange.parameter("dryRun"))
                || (exchange.method().equals("DELETE")
                        && !object.strings("dryRun").contains("All"))) {
            stored.add(exchange.path());
        }
        if (kind.equals(refusedKind) && !refusal.isEmpty()) {
            reply(exchange, 403, JsonObject.of("kind", "Status", "message", refusal));
        } else {
            reply(
                    exchange,
                    201,
                    kind.equals("Pod")
                            ? object.edit(
                                    "spec",
                                    spec -> spec.with(
                                            "containers",
                                            spec.array("containers").plus(SIDECAR)))
                            : object);
        }
    }

    private static void reply(Exchange exchange, int status, JsonObject body) {
        exchange.reply(status, "application/json", body.toString().getBytes(UTF_8));
    }
}
