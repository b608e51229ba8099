package dev.berth.engine.testing;

import static dev.berth.engine.testing.NodePools.requirement;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A small cluster with random NodePools and workloads, played until it rests. Its names end with the seed. */
public final class RandomPools {
    private static final String ARCH = "kubernetes.io/arch";
    private static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";

    public final List<KubeObject> pools = new ArrayList<>();
    /** Each node when it came, and each pod when it got its node. */
    public final List<Key> history = new ArrayList<>();

    public final Cluster cluster;
    private final Random random;

    public RandomPools(long seed) {
        random = new Random(new Random(seed).nextLong());
        Simulation simulation = NodePools.cluster(NodePools.TYPES);
        simulation.onChange(change -> {
            boolean isBound = change.after() instanceof Pod pod
                    && pod.hasNode()
                    && change.before() instanceof Pod was
                    && !was.hasNode();
            if (isBound || (change.isCreation() && change.after() instanceof Node)) {
                history.add(change.key());
            }
        });
        for (int i = random.nextInt(3); i > 0; i--) {
            Sketch.apply(simulation, Sketch.node("fixed-" + i + "-" + seed, 2 + random.nextInt(3), pick("a", "b")));
        }
        for (int i = random.nextInt(3); i > 0; i--) {
            Sketch.apply(
                    simulation,
                    NodePools.workload(
                            Kinds.DAEMON_SET,
                            "agent-" + i,
                            0,
                            fields(
                                    "requests: {cpu: " + pick("100m", "500m") + "}",
                                    pick("", "tolerations: [{operator: Exists}]"),
                                    pick("", "", "nodeSelector: {" + ARCH + ": amd64}"))));
        }
        for (int i = 1 + random.nextInt(3); i > 0; i--) {
            pools.add(NodePools.pool("pool-" + i + "-" + seed, pool()));
            Sketch.apply(simulation, pools.get(pools.size() - 1));
        }
        Sketch.apply(simulation, NodePools.disk("disk-" + seed, pick("a", "b", "c")));
        for (int i = 2 + random.nextInt(4); i > 0; i--) {
            simulation.create(
                    NodePools.workload(Kinds.DEPLOYMENT, "app-" + i, 1 + random.nextInt(8), pod("app-" + i, seed)));
            if (random.nextInt(3) == 0) {
                simulation.settle();
            }
        }
        if (!simulation.settle().rested()) {
            throw new IllegalStateException("the cluster of seed " + seed + " does not rest");
        }
        cluster = simulation.cluster();
    }

    private String pool() {
        return fields(
                "requirements: ["
                        + fields(
                                pick("", requirement(ARCH, "In", pick("amd64", "amd64", "arm64"))),
                                pick("", "", requirement(Labels.ZONE, pick("In", "NotIn"), pick("a", "b, c"))),
                                pick("", requirement(CAPACITY_TYPE, "In", pick("spot", "on-demand"))),
                                pick(
                                        "",
                                        "",
                                        requirement(
                                                "karpenter.k8s.aws/instance-cpu", pick("Gt", "Lt"), pick("3", "5"))),
                                pick("", requirement("team", "In", "x, y")))
                        + "]",
                pick("", "", "", "taints: [{key: dedicated, effect: NoSchedule}]"),
                pick("", "", "limits: {" + pick("cpu: 8", "cpu: 22", "memory: 64Gi", "nodes: 3") + "}"),
                pick("", "weight: " + (1 + random.nextInt(3))));
    }

    private String pod(String app, long seed) {
        String near =
                "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, labelSelector: {matchLabels: {app: app-1}}}]}}";
        return fields(
                "requests: {"
                        + fields(
                                "cpu: " + pick("250m", "500m", "1", "1", "1500m", "3", "6"),
                                pick("", "memory: 3Gi", "memory: 20Gi"),
                                random.nextInt(10) == 0 ? "nvidia.com/gpu: 1" : "")
                        + "}",
                pick(
                        "",
                        "",
                        "nodeSelector: {"
                                + pick(
                                        ARCH + ": arm64",
                                        ARCH + ": amd64",
                                        Labels.ZONE + ": c",
                                        "team: x",
                                        "team: y",
                                        CAPACITY_TYPE + ": on-demand")
                                + "}"),
                pick("", "tolerations: [{key: dedicated, operator: Exists}]"),
                pick(
                        "",
                        "",
                        NodePools.spread(
                                app,
                                pick(Labels.ZONE, Labels.ZONE, Labels.HOSTNAME, CAPACITY_TYPE),
                                pick("DoNotSchedule", "DoNotSchedule", "ScheduleAnyway"))),
                pick(
                        "",
                        "",
                        "",
                        Sketch.apart(pick(app, app, "app-1"), pick(Labels.HOSTNAME, Labels.HOSTNAME, Labels.ZONE)),
                        near.formatted(pick(Labels.ZONE, Labels.HOSTNAME))),
                random.nextInt(8) == 0 ? "ports: [{containerPort: 80, hostPort: 80}]" : "",
                random.nextInt(8) == 0 ? Sketch.mounting("disk-" + seed) : "");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String fields(String... all) {
        return String.join(
                ", ", List.of(all).stream().filter(each -> !each.isEmpty()).toList());
    }
}
