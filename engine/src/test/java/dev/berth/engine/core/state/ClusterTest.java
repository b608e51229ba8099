package dev.berth.engine.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.plugins.Standard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The indexes, built at once or write by write, against plain scans of the objects. */
class ClusterTest {
    private static final List<LabelSelector> SELECTORS = Stream.of(
                    "", "app=a0", "app in (a0,a1)", "app!=a1", "tier", "!tier", "app=a2,tier=t0")
            .map(LabelSelector::parse)
            .toList();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void indexesFollowAnyHistoryAndLeaveEarlierValuesAlone(long seed) {
        Random random = new Random(seed);
        List<Cluster> history = new ArrayList<>();
        Cluster cluster = Cluster.empty(Standard.CONTROL_PLANE);
        for (int step = 1; step <= 600; step++) {
            KubeObject object = random.nextInt(3) == 0 ? node(random) : pod(random);
            cluster = random.nextInt(5) == 0 ? cluster.without(object.key()) : cluster.with(object);
            assertTalliesMatchLoads(cluster);
            assertFactsMatchNodes(cluster);
            if (step % 100 == 0) {
                history.add(cluster);
            }
        }
        for (Cluster past : history) {
            List<KubeObject> objects = new ArrayList<>(past.list(Kinds.POD));
            objects.addAll(past.list(Kinds.NODE));
            Collections.shuffle(objects, random);
            assertMatchesScans(past);
            assertMatchesScans(Cluster.of(Standard.CONTROL_PLANE, objects));
        }
    }

    /** Asked after each write, so that each fact is carried over to the next node that comes. */
    private static void assertFactsMatchNodes(Cluster cluster) {
        List<Node> nodes = cluster.list(Kinds.NODE);
        Topology topology = cluster.nodes().topology("tier");
        List<String> values =
                nodes.stream().map(node -> node.labels().get("tier")).toList();
        assertThat(topology.values())
                .isEqualTo(values.stream().filter(Objects::nonNull).distinct().toList());
        assertThat(IntStream.range(0, nodes.size()).map(topology::domainOf).toArray())
                .isEqualTo(values.stream()
                        .mapToInt(value -> value == null ? Topology.NO_DOMAIN : topology.domainNamed(value))
                        .toArray());
        assertThat(cluster.nodes().allocatable("cpu"))
                .isEqualTo(nodes.stream()
                        .mapToLong(node -> node.allocatable().get("cpu").milliValue())
                        .toArray());
    }

    private static void assertTalliesMatchLoads(Cluster cluster) {
        NodeTable table = cluster.nodes();
        long[] tallied = new long[table.size()];
        cluster.podGroups()
                .matching("default", LabelSelector.EVERYTHING)
                .forEach(group -> group.tally(table, (node, pods) -> tallied[node] += pods));
        assertThat(tallied)
                .isEqualTo(table.all().stream()
                        .mapToLong(node -> table.total(Total.PODS, node))
                        .toArray());
    }

    private static void assertMatchesScans(Cluster cluster) {
        assertTalliesMatchLoads(cluster);
        List<Pod> pods = cluster.list(Kinds.POD);
        List<Node> nodes = cluster.list(Kinds.NODE);
        NodeTable table = cluster.nodes();
        assertThat(cluster.unspentPodsMatching("default", LabelSelector.EVERYTHING))
                .isEqualTo(pods.stream().filter(pod -> !pod.isFinished()).toList());
        assertThat(IntStream.range(0, table.size()).mapToObj(table::node)).containsExactlyElementsOf(nodes);
        for (Node node : nodes) {
            List<Pod> named = pods.stream()
                    .filter(pod -> pod.nodeName().equals(node.name()))
                    .toList();
            List<Pod> holding = named.stream().filter(pod -> !pod.isFinished()).toList();
            NodeLoad load = table.load(table.indexOf(node.name()));
            assertThat(cluster.podsOn(node.name())).isEqualTo(named);
            assertThat(load.pods()).isEqualTo(holding);
            for (Total total : Total.values()) {
                assertThat(table.total(total, table.indexOf(node.name()))).isEqualTo(total.in(load));
            }
            assertThat(load.requested().cpu())
                    .isEqualTo(holding.stream()
                            .mapToLong(pod -> pod.requests().get("cpu").milliValue())
                            .sum());
        }
        for (LabelSelector selector : SELECTORS) {
            assertThat(cluster.podsMatching("default", selector))
                    .isEqualTo(pods.stream()
                            .filter(pod -> selector.matches(pod.labels()))
                            .toList());
            assertThat(table.matching(selector).stream().mapToObj(table::node))
                    .containsExactlyElementsOf(nodes.stream()
                            .filter(node -> selector.matches(node.labels()))
                            .toList());
        }
    }

    private static JsonObject metadata(String name, Random random) {
        JsonObject labels = JsonObject.of(
                "app", "a" + random.nextInt(3), "tier", random.nextBoolean() ? null : "t" + random.nextInt(2));
        return JsonObject.of("name", name, "namespace", name.startsWith("p") ? "default" : null, "labels", labels);
    }

    /** Enough names to fill more than one chunk of the table. */
    private static Node node(Random random) {
        return Kinds.NODE.view(JsonObject.of("metadata", metadata("n" + random.nextInt(120), random))
                .withIn("status", "allocatable", JsonObject.of("cpu", "" + random.nextInt(9))));
    }

    private static Pod pod(Random random) {
        JsonObject container =
                JsonObject.of("resources", JsonObject.of("requests", JsonObject.of("cpu", random.nextInt(900) + "m")));
        return Kinds.POD.view(JsonObject.of(
                "metadata", metadata("p" + random.nextInt(150), random),
                "spec",
                        JsonObject.of(
                                "nodeName",
                                random.nextInt(6) == 0 ? null : "n" + random.nextInt(120),
                                "containers",
                                List.of(container)),
                "status", JsonObject.of("phase", random.nextInt(8) == 0 ? "Succeeded" : "Running")));
    }

    @Test
    void findsTheBudgetsThatSelectAPodAsAScanWould() {
        List<JsonObject> selectors = Stream.of(
                        "{}",
                        "{'matchLabels':{'app':'a0'}}",
                        "{'matchLabels':{'app':'a1','tier':'t0'}}",
                        "{'matchExpressions':[{'key':'app','operator':'In','values':['a0','a2']}]}",
                        "{'matchExpressions':[{'key':'app','operator':'NotIn','values':['a0']}]}",
                        "{'matchLabels':{'app':'a2'},'matchExpressions':[{'key':'tier','operator':'DoesNotExist'}]}")
                .map(text -> JsonText.parseObject(text.replace('\'', '"')))
                .toList();
        Random random = new Random(1);
        Cluster cluster = Cluster.empty(Standard.CONTROL_PLANE);
        for (int step = 0; step < 200; step++) {
            PodDisruptionBudget budget = Kinds.DISRUPTION_BUDGET.create(
                    random.nextBoolean() ? "default" : "other",
                    "b" + random.nextInt(8),
                    JsonObject.of("selector", selectors.get(random.nextInt(selectors.size()))));
            cluster = random.nextInt(4) == 0 ? cluster.without(budget.key()) : cluster.with(budget);
            Labels labels = pod(random).labels();
            assertThat(cluster.selecting(Kinds.DISRUPTION_BUDGET, "default", labels))
                    .isEqualTo(cluster.list(Kinds.DISRUPTION_BUDGET, "default").stream()
                            .filter(each -> each.selector().matches(labels))
                            .toList());
        }
    }
}
