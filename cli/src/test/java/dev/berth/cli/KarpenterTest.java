package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Karpenter, through the commands. Its objects in the incidents are written from its documentation. */
class KarpenterTest {
    private static final String TYPES = """
            [{"name": "m7i.xlarge", "resources": {"cpu": "4", "memory": "16Gi"}, "offerings": [
              {"zone": "east-1a", "capacityType": "on-demand", "price": 0.2}, {"zone": "east-1b", "capacityType": "on-demand", "price": 0.25}]}]""";

    @TempDir
    private Path folder;

    private static Path incident(String name) {
        return Fixtures.ROOT.resolve("recordings/incidents/autoscaler-" + name + "/snapshot.json");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            arch-mistyped | Correct the nodeSelector kubernetes.io/arch=amd46 to kubernetes.io/arch=amd64 (proven
            cloud-out-of-capacity | more instance types, zones or capacity types
            node-on-its-way | 1 waiting
            pool-at-its-limit | 1. Raise the cpu limit of NodePool general to 12 (proven, needs review)
            pool-taint-not-tolerated | 1. Tolerate the taint example.com/dedicated=memory:NoSchedule (proven, needs review)
            volume-outside-the-subnets | 1. Give EC2NodeClass standard a subnet in east-1c
            """)
    void namesTheCauseAndTheFixInADumpAndInItsSnapshot(String name, String fix) {
        JsonObject diagnosis =
                Fixtures.read(incident(name).resolveSibling("case.yaml")).object("diagnosis");
        JsonObject expected = diagnosis.object(diagnosis.keyAt(0));
        Path snapshot = folder.resolve("snapshot.json");
        Run.answer("snapshot", incident(name), "-o", snapshot.toString());
        List<JsonObject> findings = json("why -A", incident(name)).objects("findings");
        assertThat(findings).singleElement().satisfies(finding -> {
            assertThat(finding.string("status")).isEqualTo(expected.string("status"));
            assertThat(finding.string("summary")).contains(expected.strings("mentions"));
        });
        assertThat(json("why -A", snapshot)
                        .array("findings")
                        .map(each -> each.get("causes").toString().replaceAll("\"source\":\\{.*?}", "")))
                .containsExactly(findings.get(0).get("causes").toString().replaceAll("\"source\":\\{.*?}", ""));
        assertThat(Run.answer("fix -A", snapshot).replaceAll("\\s+", " ")).contains(fix);
    }

    @Test
    void aPlanNamesItsNodesAndTheirPriceAndPassesStrict() throws IOException {
        Run run = Run.berth(
                "plan",
                "--from",
                healthy().toString(),
                "--instance-types",
                types(),
                "-n",
                "shop",
                "--scale",
                "deployment/cart=5",
                "--strict");
        assertThat(run.out().replaceAll("\\s+", " "))
                .contains(
                        "NodePool general 3 m7i.xlarge (4 cpu, 16Gi), on-demand east-1a 0.6",
                        "It takes 3 new nodes at 0.6 an hour.",
                        "the cloud has machines for NodePool general");
        assertThat(run.exit()).as(run.out()).isZero();
    }

    @Test
    void aLostZoneIsReplacedElsewhereAndALostOrDrainedNodeInPlace() throws IOException {
        Path cluster = healthy();
        assertThat(newZones(cluster, "--fail", "topology.kubernetes.io/zone=east-1a"))
                .containsExactly("east-1b");
        assertThat(newZones(cluster, "--fail", "node-1")).containsExactly("east-1a");
        assertThat(newZones(cluster, "--drain", "node-1")).containsExactly("east-1a");
        JsonObject audit = json("audit -A --instance-types " + types(), cluster);
        assertThat(audit.objects("findings")).allMatch(KarpenterTest::isAboutInput);
        assertThat(audit.objects("checks"))
                .filteredOn(check -> check.has("newNodes"))
                .extracting(check -> check.string("check"))
                .containsExactly("restart", "node-loss", "zone-loss", "drain");
    }

    @Test
    void capacityCountsUpToThePoolsLimit() throws IOException {
        Path cluster = healthy();
        JsonObject capacity = json("capacity deployment/cart -n shop --instance-types " + types(), cluster)
                .objects("capacity")
                .get(0);
        assertThat(List.of(capacity.integer("most", 0), capacity.integer("onNewNodes", 0)))
                .containsExactly(6, 4);
        assertThat(capacity.object("why").string("summary")).contains("is at its limit of 24 cpu");
        assertThat(Run.answer("capacity deployment/cart -n shop --replicas 4 --like node-1", cluster))
                .contains("Add 2 nodes like node-1");
    }

    /** The dump shows no disruption budget. */
    private static boolean isAboutInput(JsonObject finding) {
        return finding.string("code").equals("incomplete-input");
    }

    @Test
    void capacityStopsSomewhereIfThePoolHasNoLimit() {
        JsonObject capacity = json("capacity deployment/cart -n shop", incident("node-on-its-way"))
                .objects("capacity")
                .get(0);
        assertThat(capacity.string("limit")).isEqualTo("none");
        assertThat(capacity.integer("onNewNodes", 0)).isBetween(500, 1100);
    }

    private List<String> newZones(Path cluster, String step, String nodes) throws IOException {
        JsonObject report = json("plan --instance-types " + types() + " " + step + " " + nodes, cluster);
        assertThat(report.objects("findings")).allMatch(KarpenterTest::isAboutInput);
        return report.object("plan").array("newNodes").map(each -> each.string("zone"));
    }

    /** Each of two nodes, in two zones, holds one pod, and the pool may add four more. */
    private Path healthy() throws IOException {
        Path saved = folder.resolve("saved.json");
        Path changes = Files.writeString(folder.resolve("changes.yaml"), """
                {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general}, spec: {limits: {cpu: 24}}}
                ---
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: cart, namespace: shop}, spec: {replicas: 2,
                 template: {spec: {containers: [{name: main, image: 'cart:1', resources: {requests: {cpu: 3}}}]}}}}
                """);
        Run.answer(
                "plan -n shop --scale deployment/cart=0 --delete job/reindex --server-side --force-conflicts",
                incident("pool-at-its-limit"),
                "-f",
                changes.toString(),
                "--save",
                saved.toString());
        return saved;
    }

    private String types() throws IOException {
        return Files.writeString(folder.resolve("types.json"), TYPES).toString();
    }

    private static JsonObject json(String command, Path dump) {
        return JsonText.parseObject(Run.answer(command + " -o json", dump));
    }
}
