package dev.berth.conformance.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Berth;
import dev.berth.conformance.harness.Clients;
import dev.berth.conformance.harness.ControlPlane;
import dev.berth.conformance.harness.Result;
import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.RecordedCase;
import dev.berth.engine.testing.Sketch;
import dev.berth.sources.live.Connection;
import dev.berth.sources.live.LiveCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every way of reading one real cluster gives the same findings, and a restricted user gets no false ones. */
class LiveInputTest {
    private static ControlPlane plane;
    private static Clients admin;

    @BeforeAll
    static void stickSomeThings() {
        plane = ControlPlane.start();
        admin = plane.admin();
        admin.play(new RecordedCase("mission-taint-and-pinned-volume"));
        admin.apply("""
                {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
                ---
                {apiVersion: v1, kind: ResourceQuota, metadata: {name: few, namespace: shop}, spec: {hard: {pods: 1}}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data, namespace: shop}
                spec: {storageClassName: absent, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        admin.kubectl().output("wait", "quota/few", "-n", "shop", "--for=jsonpath={.status.hard.pods}=1");
        admin.kubectl()
                .output(
                        "create",
                        "deployment",
                        "web",
                        "-n",
                        "shop",
                        "--image=web",
                        "--replicas=3",
                        "--",
                        "run",
                        "--password=hunter2");
        admin.apply(Sketch.statefulSet("db", 0, "").json().toString());
        admin.rest();
    }

    @AfterAll
    static void stop() {
        plane.close();
    }

    @Test
    void liveSnapshotAndDumpAgree() {
        String snapshot = admin.berth().output("snapshot");
        String kinds = Standard.CONTROL_PLANE.kinds().stream().filter(Standard.CONTROL_PLANE::models).toList().stream()
                .map(Kind::qualifiedPlural)
                .collect(Collectors.joining(","));
        String dump = admin.kubectl().output("get", kinds, "-A", "-o", "yaml");

        List<JsonObject> live = findings(admin.berth().run("why", "-A", "-o", "json"));

        assertThat(blocked(live))
                .contains("Deployment/shop/web", "PersistentVolumeClaim/shop/data")
                .hasSizeGreaterThan(2);
        assertThat(withoutFixes(findingsIn(snapshot))).isEqualTo(withoutFixes(live));
        assertThat(withoutFixes(findingsIn(dump))).isEqualTo(withoutFixes(live));
        assertThat(snapshot).doesNotContain("hunter2");
    }

    @Test
    void protobufGivesWhatJsonGives() {
        Connection connection = new Connection(
                admin.kubeconfig().toString(), null, JsonObject.EMPTY, Duration.ofMinutes(1), Map.of(), false);
        Cluster read = LiveCluster.read(Standard.CONTROL_PLANE, connection, null, text -> {})
                .cluster();
        String kinds = Standard.CONTROL_PLANE.kinds().stream()
                .filter(Standard.CONTROL_PLANE::models)
                .map(Kind::qualifiedPlural)
                .collect(Collectors.joining(","));
        List<KubeObject> printed =
                admin.get(kinds, "-A", "--show-managed-fields").array("items").map(Kinds::view);
        // What a controller has written since the read is of another version.
        assertThat(printed)
                .filteredOn(object -> read.get(object.key()) != null
                        && read.get(object.key()).resourceVersion().equals(object.resourceVersion()))
                .hasSizeGreaterThan(printed.size() * 3 / 4)
                .allSatisfy(object -> assertThat(read.get(object.key()).json()).isEqualTo(withoutNulls(object.json())));
    }

    private static JsonObject withoutNulls(JsonObject object) {
        Map<String, Json> kept = new TreeMap<>();
        object.forEach((key, value) -> {
            if (value instanceof JsonObject inner) {
                kept.put(key, withoutNulls(inner));
            } else if (value instanceof JsonArray items) {
                kept.put(key, items.editEach(LiveInputTest::withoutNulls));
            } else if (value != JsonNull.NULL) {
                kept.put(key, value);
            }
        });
        return JsonObject.copyOf(kept);
    }

    @Test
    void aClusterInfoDumpRaisesNoFalseAlarm() {
        List<String> truth = blocked(findings(admin.berth().run("why", "-A", "-o", "json")));

        for (String format : List.of("json", "yaml")) {
            assertThat(blocked(findingsIn(admin.kubectl().output("cluster-info", "dump", "-A", "-o", format))))
                    .contains("Deployment/shop/web")
                    .isSubsetOf(truth);
        }
    }

    @Test
    void theViewRoleStillFindsTheQuota() {
        Result result = plane.user("viewer", "view").berth().run("why", "-n", "shop", "-o", "json");

        assertThat(findings(result)).anyMatch(finding -> finding.string("code").equals("quota-exceeded"));
        assertThat(result.json().objects("assumptions"))
                .anyMatch(each -> each.string("reason").equals("forbidden")
                        && each.string("subject").equals("Node/*"));
        assertThat(blocked(findings(result))).isSubsetOf("Deployment/shop/web", "PersistentVolumeClaim/shop/data");
    }

    @Test
    void aUserOfOneNamespaceStillFindsTheQuota() {
        admin.kubectl()
                .output(
                        "create",
                        "rolebinding",
                        "own",
                        "-n",
                        "shop",
                        "--clusterrole=view",
                        "--serviceaccount=shop:default");

        Result result = plane.serviceAccount("shop", "default").berth().run("why", "-n", "shop", "-o", "json");

        assertThat(findings(result)).anyMatch(finding -> finding.string("code").equals("quota-exceeded"));
        assertThat(result.json().objects("assumptions"))
                .anyMatch(each -> each.string("reason").equals("other-namespaces")
                        && each.string("detail").equals("namespace shop"));
    }

    private static List<JsonObject> findingsIn(String dump) {
        return findings(Berth.COMMAND.input(dump).run("why", "--from", "-", "-o", "json"));
    }

    private static List<JsonObject> findings(Result result) {
        return result.expect(1).json().objects("findings");
    }

    private static List<String> blocked(List<JsonObject> findings) {
        return findings.stream()
                .filter(finding -> finding.string("status").equals("blocked"))
                .map(finding -> finding.string("object"))
                .toList();
    }

    /** Only a file has lines, and a fix cannot re-create what was redacted. */
    private static List<JsonObject> withoutFixes(List<JsonObject> findings) {
        return findings.stream()
                .map(finding -> finding.without("fixes").editEach("causes", cause -> cause.without("location")))
                .toList();
    }
}
