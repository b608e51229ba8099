package dev.berth.engine.framework.remedy;

import static dev.berth.engine.framework.remedy.Stuck.*;
import static dev.berth.engine.testing.Sketch.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Losses;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * On random stuck clusters, no fix loses what it must not, and every proven one works. {@code -Dberth.clusters=N} tries
 * more of them.
 */
class RandomFixesTest {
    private static final List<String> TAINTS = List.of(
            "dedicated",
            "dedicated",
            "node-role.kubernetes.io/control-plane",
            "node.cilium.io/agent-not-ready",
            "ToBeDeletedByClusterAutoscaler");
    private static final List<String> NODES = List.of("a", "b", "c");

    private Random random = new Random(0);

    @Test
    void noFixBreaksANever() {
        int clusters = Integer.getInteger("berth.clusters", 20);
        int proven = 0;
        // Seeds that once found a fault come first.
        for (int seed : IntStream.concat(IntStream.of(32, 338), IntStream.range(0, clusters))
                .toArray()) {
            random = new Random(31L * seed * seed + seed);
            Cluster cluster = stuckCluster();
            for (Finding finding : Played.findings(cluster)) {
                for (Fix fix : finding.fixes()) {
                    try {
                        Played.check(cluster, finding.object(), fix);
                    } catch (AssertionError | ApiException broken) {
                        throw new AssertionError(
                                "seed " + seed + ": " + finding.summary() + ": " + Played.commands(fix), broken);
                    }
                    proven += fix.proven() ? 1 : 0;
                }
            }
        }
        assertThat(proven).as("proven fixes, or the test has tried nothing").isGreaterThan(clusters);
    }

    @Test
    void theFirstFixesOfAReportWorkFromTopToBottom() {
        for (int seed = 0; seed < Integer.getInteger("berth.clusters", 20); seed++) {
            random = new Random(31L * seed * seed + seed);
            Cluster cluster = stuckCluster();
            List<Finding> fixed =
                    Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE).findings().stream()
                            .filter(finding -> !finding.fixes().isEmpty())
                            .toList();
            Cluster after = Played.carryOut(
                    cluster,
                    fixed.stream().map(finding -> finding.fixes().get(0)).toList());

            assertThat(fixed)
                    .as("seed %d", seed)
                    .filteredOn(finding ->
                            finding.fixes().get(0).proven() && after.get(finding.object()) instanceof Workload)
                    .allMatch(finding -> Losses.isUp(after.get(finding.object())));
        }
    }

    private Cluster stuckCluster() {
        List<KubeObject> objects = new ArrayList<>(List.of(
                driver(EBS),
                storageClass("fast-disks", EBS, random.nextBoolean()),
                manifest(Kinds.PRIORITY_CLASS, "gold-tier", "value: 0")));
        for (String name : NODES) {
            KubeObject node = with(
                    node(name, 2 + random.nextInt(3), pick("east", "west")),
                    "metadata: {labels: {disk: %s}}".formatted(pick("ssd", "hdd")));
            objects.add(
                    oneIn(3)
                            ? with(
                                    node,
                                    "spec: {taints: [{key: '%s', value: db, effect: NoSchedule}]}"
                                            .formatted(TAINTS.get(random.nextInt(TAINTS.size()))))
                            : node);
        }
        objects.add(disk("old", pick("a", "b", "c"), "persistentVolumeReclaimPolicy: " + pick("Retain", "Delete")));
        objects.add(claim("old", ""));
        objects.add(claim(
                "data",
                "storageClassName: " + pick("fast-disks", "fast-disks", "fast-disk", "''")
                        + pick("", ", accessModes: [ReadWriteMany]", ", volumeName: old")));
        for (int i = 0; i < 3; i++) {
            objects.add(workload("w" + i));
        }
        for (KubeObject policy : List.of(
                with(
                        quota("cpu: '" + random.nextInt(5) + "'"),
                        pick(
                                "",
                                "spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [gold-tier]}]}}")),
                limitRange("type: Container, max: {cpu: '2'}"),
                restricted())) {
            if (oneIn(3)) {
                objects.add(objects.size() - random.nextInt(4), policy);
            }
        }
        Simulation simulation = Simulation.of(
                Simulation.emptyCluster(Standard.CONTROL_PLANE, Fixtures.NOW).withCoverage(Coverage.COMPLETE));
        for (KubeObject object : objects) {
            try {
                apply(simulation, object);
            } catch (ApiException refusedPod) {
                assertThat(object).isInstanceOf(Pod.class);
            }
        }
        return after(
                simulation,
                Stream.of("cordon " + pick("a", "b"), "delete pvc old --wait=false", "label node a disk-")
                        .filter(command -> oneIn(4))
                        .toArray(String[]::new));
    }

    private KubeObject workload(String name) {
        String spec = Stream.of(
                        "nodeSelector: {" + pick("disk: ssd", "disk: SSD", HOST + ": a", "gpu: big") + "}",
                        mounting(pick("old", "old", "data", "absent")),
                        resources("requests: {cpu: '" + (1 + random.nextInt(5)) + "'}"),
                        apart(pick(name, "w0"), HOST),
                        "priorityClassName: " + pick("gold-tier", "gold-teir"),
                        "tolerations: [{key: dedicated" + pick("}]", ", value: db}]"))
                .filter(field -> oneIn(3))
                .collect(Collectors.joining(", "));
        int replicas = 1 + random.nextInt(3);
        return switch (random.nextInt(6)) {
            case 0 -> over(pod(name, ""), Kinds.POD, spec);
            case 1 ->
                with(
                        withPods(
                                statefulSet(name, replicas, "storageClassName: " + pick("fast-disks", "fast-disk")),
                                spec.replace("name: data", "name: more")),
                        "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Delete}}");
            case 2 -> with(job(spec), "metadata: {name: " + name + "}");
            default -> withPods(deployment(name, replicas, ""), spec);
        };
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
