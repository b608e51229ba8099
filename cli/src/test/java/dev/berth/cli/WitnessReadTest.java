package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Kubectl;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.Sketch;
import dev.berth.sandbox.Kubeconfig;
import dev.berth.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the read of one workload to the read of the whole cluster, which {@code -A} forces, on a served cluster. */
class WitnessReadTest {
    private static final String ZONE = "topology.kubernetes.io/zone";
    private static final String HOST = "kubernetes.io/hostname";
    private static final String ASKS_AMISS = "nodeSelector: {pool: General}";
    private static final List<String> OWN_RULES = List.of(
            "",
            "",
            Sketch.apart("web", HOST),
            Sketch.apart("web", ZONE),
            spread(ZONE),
            spread(HOST),
            "priorityClassName: high");

    @TempDir
    private Path folder;

    @Test
    void givesTheSameFindingAndAFixThatHoldsOnTheWholeCluster() throws IOException {
        int narrow = 0;
        int whole = 0;
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            Simulation simulation = nodes(4 + random.nextInt(30));
            int roomy = random.nextInt(6);
            for (Node node : simulation.cluster().list(Kinds.NODE)) {
                int cpus = random.nextInt(5) < roomy ? random.nextInt(4) : 4;
                Sketch.apply(
                        simulation,
                        elsewhere(Sketch.deployment("on-" + node.name(), cpus, "nodeName: " + node.name())));
            }
            if (random.nextInt(3) == 0) {
                Sketch.apply(
                        simulation,
                        elsewhere(Sketch.deployment(
                                "rival", 1 + random.nextInt(4), repelling(random.nextBoolean() ? HOST : ZONE))));
            }
            if (random.nextInt(3) == 0) {
                Sketch.apply(
                        simulation,
                        elsewhere(Sketch.deployment(
                                "waits", 3, random.nextBoolean() ? ASKS_AMISS : "nodeSelector: {" + HOST + ": n1}")));
            }
            String rule = OWN_RULES.get(random.nextInt(OWN_RULES.size()));
            Sketch.apply(simulation, Sketch.deployment("web", 1 + random.nextInt(6), ASKS_AMISS + ", " + rule));

            if (isNarrow(simulation.cluster(), "seed " + seed)) {
                narrow++;
            } else {
                whole++;
            }
        }
        assertThat(narrow).isGreaterThan(3);
        assertThat(whole).isGreaterThan(1);
    }

    @Test
    void readsMoreNodesWhereTheFirstAreFull() throws IOException {
        Simulation simulation = nodes(30);
        simulation.cluster().list(Kinds.NODE).stream()
                .limit(20)
                .forEach(node -> Sketch.apply(
                        simulation, elsewhere(Sketch.deployment("on-" + node.name(), 4, "nodeName: " + node.name()))));

        assertThat(isNarrow(withWeb(simulation, 3, ""), "full at the start")).isTrue();
        assertThat(isNarrow(withWeb(nodes(30), 20, Sketch.apart("web", HOST)), "a node each"))
                .isTrue();
    }

    @Test
    void readsEverythingWhereAnUnreadPodCouldChangeTheAnswer() throws IOException {
        String far = "nodeName: n9";
        Simulation simulation = Sketch.apply(nodes(30), elsewhere(Sketch.deployment("other", 1, far)));
        Cluster plain = withWeb(simulation.fork(), 3, "");
        Pod replica = plain.list(Kinds.POD, "other").get(0);
        Pod altered = Sketch.over(replica, Kinds.POD, repelling("all"));
        KubeObject webhook = Sketch.manifest(
                Kinds.MUTATING_WEBHOOKS,
                "injector",
                "webhooks: [{name: inject.example.org, failurePolicy: Ignore, clientConfig: {url: 'https://127.0.0.1'},"
                        + " namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}},"
                        + " rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]}]");
        JsonObject copy = JsonObject.of(
                "name", "copy",
                "namespace", "other",
                "uid", "copy",
                "labels", replica.labels().json().without("app"));
        Map<String, KubeObject> makers = Map.of(
                "a bare pod",
                Sketch.pod("bare", far + ", " + repelling("all")),
                "a template",
                Sketch.deployment("rival", 1, far + ", " + repelling("all")),
                "a pod that may preempt",
                Sketch.pod("urgent", "priorityClassName: high, schedulingGates: [{name: later}]"),
                "an autoscaler",
                Sketch.deployment("cluster-autoscaler", 1, far));

        assertThat(isNarrow(plain, "nothing")).isTrue();
        assertThat(isNarrow(plain.with(webhook), "a webhook that did nothing")).isTrue();
        assertThat(isNarrow(plain.with(webhook).with(altered), "a webhook")).isFalse();
        assertThat(isNarrow(plain.with(Kinds.POD.view(altered.json().with("metadata", copy))), "a copy"))
                .isFalse();
        for (Map.Entry<String, KubeObject> maker : makers.entrySet()) {
            Cluster cluster = withWeb(Sketch.apply(simulation.fork(), elsewhere(maker.getValue())), 3, "");
            assertThat(isNarrow(cluster, maker.getKey())).as(maker.getKey()).isFalse();
        }
        String twoRules = spread(ZONE) + ", " + Sketch.apart("web", "all");
        assertThat(isNarrow(withWeb(simulation.fork(), 1, twoRules), "two rules"))
                .isFalse();
    }

    /** Checks the answer, and tells whether it came from witnesses. */
    private boolean isNarrow(Cluster cluster, String name) throws IOException {
        JsonObject narrow;
        JsonObject whole;
        try (Sandbox sandbox = Sandbox.start(
                new Sandbox.Settings(() -> cluster.withCoverage(Coverage.COMPLETE), 0, null, 0, warning -> {}))) {
            Path kubeconfig = folder.resolve(name);
            Kubeconfig.write(sandbox, kubeconfig);
            narrow = why(kubeconfig, "--namespace=default");
            whole = why(kubeconfig, "--all-namespaces");
        }
        List<JsonObject> findings = narrow.objects("findings");
        assertThat(findings.stream().map(WitnessReadTest::essence))
                .as(name)
                .isNotEmpty()
                .containsExactlyElementsOf(whole.objects("findings").stream()
                        .map(WitnessReadTest::essence)
                        .toList());
        boolean isNarrow = narrow.objects("assumptions").stream()
                .anyMatch(each -> each.string("reason").equals("like-templates"));
        if (isNarrow) {
            JsonObject fix = findings.get(0).objects("fixes").get(0);
            assertThat(fix.string("proof")).as(name).isEqualTo("proven");
            for (int seed = 1; seed <= 3; seed++) {
                Simulation played = Simulation.of(cluster).withSeed(seed);
                Kubectl kubectl = new Kubectl(played, Budget.DEFAULT);
                fix.objects("steps").forEach(step -> kubectl.run(new Step.Kubectl(step.strings("kubectl"), "")));
                played.settle();
                for (Deployment each : cluster.list(Kinds.DEPLOYMENT)) {
                    assertThat(Health.runs(played.cluster(), each.key()))
                            .as("%s: %s runs", name, each.name())
                            .isEqualTo(each.name().equals("web") || Health.runs(cluster, each.key()));
                }
            }
        }
        return isNarrow;
    }

    /** A proof names the nodes that its own play chose. */
    private static JsonObject essence(JsonObject finding) {
        return finding.with(
                "fixes",
                finding.objects("fixes").stream()
                        .limit(1)
                        .map(fix -> fix.only(List.of("summary", "proof", "risk", "steps")))
                        .toList());
    }

    private static JsonObject why(Path kubeconfig, String scope) {
        Run run = Run.berth("why", "deploy/web", scope, "-o", "json", "--kubeconfig=" + kubeconfig);
        assertThat(run.exit()).as(run.err()).isEqualTo(ExitCode.BLOCKED);
        return (JsonObject) JsonText.parse(run.out());
    }

    /** Each has 4 CPUs, and the label {@code all} puts them in one domain. */
    private static Simulation nodes(int count) {
        Simulation simulation = Sketch.simulated(
                Sketch.manifest(Kinds.NAMESPACE, "other", ""),
                Sketch.manifest(Kinds.PRIORITY_CLASS, "high", "value: 10"));
        for (int i = 0; i < count; i++) {
            String pool = i % 7 == 6 ? "special" : "general";
            Sketch.apply(
                    simulation,
                    Kinds.NODE.view(Sketch.node("n" + i, 4, "zone-" + i % 3)
                            .json()
                            .editIn(
                                    "metadata",
                                    "labels",
                                    labels -> labels.with("pool", pool).with("all", "one"))));
        }
        return simulation;
    }

    private static Cluster withWeb(Simulation simulation, int replicas, String rule) {
        return Sketch.apply(simulation, Sketch.deployment("web", replicas, ASKS_AMISS + ", " + rule))
                .cluster();
    }

    private static KubeObject elsewhere(KubeObject object) {
        return object.kind().view(object.json().withIn("metadata", "namespace", "other"));
    }

    private static String repelling(String topologyKey) {
        return Sketch.apart("web", topologyKey + ", namespaces: [default]");
    }

    private static String spread(String topologyKey) {
        return "topologySpreadConstraints: [{topologyKey: " + topologyKey
                + ", maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
    }
}
