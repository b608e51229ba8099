package dev.berth.cli;

import static dev.berth.cli.Shop.flat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code capacity --spare-nodes} and {@code --quota}. What they answer is checked with {@code plan}. */
class SizingTest {
    private static final String AUTOSCALER = """
            {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
              spec: {maxReplicas: 10, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}""";
    private static final String NO_DIP = "strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 2}},";

    @TempDir
    Path folder;

    private static String nodes(int count, int cpus) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i ->
                        "{apiVersion: v1, kind: Node, metadata: {name: n%d, labels: {kubernetes.io/hostname: n%d}}, status: {allocatable: {cpu: %d, memory: 64Gi, pods: 110}}}"
                                .formatted(i, i, cpus))
                .collect(Collectors.joining("\n---\n"));
    }

    private static String workload(
            String kind, String name, String cpu, String spec, String annotations, String podSpec) {
        return """
                {apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %2$s}},
                  template: {metadata: {labels: {app: %2$s}, annotations: {%s}},
                    spec: {%s containers: [{name: c, image: i, resources: {requests: {cpu: %s}}}]}}}}""".formatted(kind, name, spec, annotations, podSpec, cpu);
    }

    private Shop cluster(String... documents) throws IOException {
        Shop shop = new Shop(folder);
        Run run = Run.berth(
                "plan",
                "--empty",
                "-f",
                shop.file("all.yaml", String.join("\n---\n", documents)),
                "--save",
                shop.dump());
        assertThat(run.exit()).as(run.toString()).isZero();
        return shop;
    }

    private static List<String> reasons(JsonObject answer) {
        return answer.objects("kept").stream()
                .flatMap(node -> node.objects("pins").stream())
                .map(pin -> pin.string("reason"))
                .toList();
    }

    @Test
    void findsNodesThatCanGoTogetherThoughEachCouldAlone() throws IOException {
        Shop shop = cluster(
                nodes(5, 4),
                workload("Deployment", "web", "1", "replicas: 7,", "", ""),
                workload("DaemonSet", "agent", "1", "", "", ""));

        JsonObject answer = shop.json("capacity --spare-nodes").object("spareNodes");

        assertThat(answer.strings("spare")).hasSize(2);
        assertThat(reasons(answer)).containsExactly("room", "room", "room");
        String spare = String.join(",", answer.strings("spare"));
        assertThat(shop.run("plan --drain " + spare).exit()).isZero();
        answer.objects("kept")
                .forEach(node -> assertThat(shop.run("plan --drain " + spare + "," + node.string("node"))
                                .exit())
                        .isOne());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            karpenter.sh/do-not-disrupt: "true"                      | ''                                                     | do-not-disrupt
            karpenter.sh/do-not-disrupt: 4h                          | ''                                                     | do-not-disrupt
            karpenter.sh/do-not-disrupt: "false"                     | ''                                                     | room
            cluster-autoscaler.kubernetes.io/safe-to-evict: "false"  | ''                                                     | safe-to-evict
            ''                                                       | volumes: [{name: v, emptyDir: {}}],                    | empty-dir
            ''                                                       | volumes: [{name: v, emptyDir: {medium: Memory}}],      | room
            cluster-autoscaler.kubernetes.io/safe-to-evict: "true"   | volumes: [{name: v, emptyDir: {}}],                    | room
            cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: v | volumes: [{name: v, emptyDir: {}}],             | room
            """)
    void namesWhatPinsTheLastNode(String annotations, String podSpec, String reason) throws IOException {
        JsonObject answer = cluster(nodes(2, 4), workload("Deployment", "web", "1", "", annotations, podSpec))
                .json("capacity --spare-nodes")
                .object("spareNodes");

        assertThat(answer.strings("spare")).hasSize(1);
        assertThat(reasons(answer)).containsExactly(reason);
    }

    @Test
    void keepsNodesForBudgetsBarePodsAndUnusedLocalVolumes() throws IOException {
        Shop shop = cluster(
                nodes(4, 4),
                workload(
                        "Deployment",
                        "web",
                        "1",
                        "",
                        "",
                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}}]}},"),
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}}",
                "{apiVersion: v1, kind: Pod, metadata: {name: debug}, spec: {nodeName: n2, containers: [{name: c, image: i}]}}",
                """
                {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], local: {path: /d},
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n3]}]}]}}}}""",
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");

        assertThat(reasons(shop.json("capacity --spare-nodes").object("spareNodes")))
                .containsExactly("budget", "bare-pod", "local-data");
        assertThat(flat(shop.run("capacity --spare-nodes").out()))
                .contains("1 of 4 nodes could go", "n3 it holds volume disk of claim default/data");
        assertThat(shop.json("capacity --spare-nodes node/n1")
                        .object("spareNodes")
                        .strings("spare"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            budgets: [{nodes: "0"}]                                  | budget
            budgets: [{nodes: "0", schedule: "@daily", duration: 1h}] | ''
            budgets: [{nodes: "0", reasons: [Drifted]}]              | ''
            consolidateAfter: Never                                  | scale-down-disabled
            """)
    void aNodePoolMayKeepItsNodes(String disruption, String reason) throws IOException {
        Shop shop = cluster(
                nodes(1, 4).replace("labels: {", "labels: {karpenter.sh/nodepool: general, "),
                "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general}, spec: {disruption: {%s}}}"
                        .formatted(disruption));

        assertThat(String.join("", reasons(shop.json("capacity --spare-nodes").object("spareNodes"))))
                .isEqualTo(reason);
    }

    private int rollOut(Shop shop, JsonObject quota) throws IOException {
        return shop.run("plan -f " + shop.file("quota.json", quota.toString())
                        + " --scale deploy/web=10 --restart deploy/api --restart sts/db --restart deploy/web")
                .exit();
    }

    @Test
    void theQuotaIsEnoughAndNoSmallerOneIs() throws IOException {
        Shop shop = cluster(
                nodes(3, 16),
                workload("Deployment", "web", "500m", "replicas: 2," + NO_DIP, "", ""),
                AUTOSCALER,
                workload("Deployment", "api", "2", "replicas: 4,", "", ""),
                workload("StatefulSet", "db", "1", "replicas: 2,", "", ""));

        JsonObject answer = shop.json("capacity --quota -n default").object("quota");

        JsonObject quota = answer.objects("quotas").get(0).object("manifest");
        assertThat(answer.bool("proven")).isTrue();
        assertThat(quota.at("spec", "hard")).isEqualTo(JsonObject.of("pods", "17", "requests.cpu", "15500m"));
        assertThat(answer.objects("quotas").get(0).object("fullSurge"))
                .isEqualTo(JsonObject.of("pods", "19", "requests.cpu", "18"));
        assertThat(rollOut(shop, quota)).isZero();
        assertThat(rollOut(shop, quota.editIn("spec", "hard", hard -> hard.with("pods", "16"))))
                .isOne();
        assertThat(rollOut(shop, quota.editIn("spec", "hard", hard -> hard.with("requests.cpu", "15499m"))))
                .isOne();
    }

    @Test
    void sizesTheQuotaThatExistsThoughTheNodesAreTooFew() throws IOException {
        Shop shop = cluster(
                nodes(2, 4),
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {cpu: 6, services: 7, requests.storage: 1Ti}}}",
                "{apiVersion: v1, kind: LimitRange, metadata: {name: usual}, spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}}",
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: rancher.io/local-path, volumeBindingMode: WaitForFirstConsumer}",
                workload(
                        "StatefulSet",
                        "web",
                        "1",
                        "replicas: 2, volumeClaimTemplates: [{metadata: {name: d}, spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],",
                        "",
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},"),
                AUTOSCALER.replace("Deployment", "StatefulSet"),
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}");

        JsonObject answer = shop.json("capacity --quota -n default").object("quota");

        assertThat(answer.objects("quotas").get(0).at("manifest", "spec", "hard"))
                .isEqualTo(JsonObject.of("cpu", "10100m", "requests.storage", "10Gi", "services", "7"));
        assertThat(answer.bool("proven")).isTrue();
        assertThat(flat(shop.run("capacity --quota -n default").out()))
                .contains("quota team has too little cpu for every workload");
    }

    @Test
    void sizesTheCountsOfWhatWorkloadsKeep() throws IOException {
        Shop shop = cluster(
                nodes(1, 4),
                workload("Deployment", "web", "1", "", "", ""),
                workload("Deployment", "idle", "1", "replicas: 0, revisionHistoryLimit: 2,", "", ""),
                workload("StatefulSet", "db", "1", "revisionHistoryLimit: 3,", "", ""),
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}",
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {count/replicasets.apps: 2, count/controllerrevisions.apps: 1, count/jobs.batch: 1, count/deployments.apps: 7}}}");

        JsonObject answer = shop.json("capacity --quota -n default").object("quota");

        assertThat(answer.objects("quotas").get(0).at("manifest", "spec", "hard"))
                .isEqualTo(JsonObject.of("count/replicasets.apps", "15", "count/controllerrevisions.apps", "5")
                        .with("count/jobs.batch", "5")
                        .with("count/deployments.apps", "7"));
        assertThat(answer.objects("quotas").get(0).object("fullSurge").string("count/replicasets.apps"))
                .isEqualTo("16");
        assertThat(answer.bool("proven")).isTrue();
    }

    @Test
    void aQuotaThatIsLargeEnoughIsNoAllClearWithoutAProof() throws IOException {
        Shop shop = cluster(
                nodes(1, 4), "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: 9}}}");

        assertThat(flat(shop.run(
                                "capacity --quota -n default -f",
                                shop.file(
                                        "web.yaml",
                                        workload("Deployment", "web", "1", "", "", "nodeSelector: {disk: none},")))
                        .out()))
                .contains("no rollout under it is proven");
    }

    @Test
    void aWorkloadThatCannotStartLeavesTheQuotaUnproven() throws IOException {
        Shop shop = cluster(nodes(1, 4));
        String file = shop.file("web.yaml", workload("Deployment", "web", "1", "", "", "nodeSelector: {pool: gone},"));

        Run run = shop.run("capacity --quota -n default --strict -f", file);

        assertThat(flat(run.out())).contains("This is not proven.", "pool=gone").doesNotContain("1 more pod would");
        assertThat(run.exit()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --quota                       | give -n NAME
            --quota -n nowhere            | nowhere
            --quota --spare-nodes         | ask one at a time
            --spare-nodes ns/default      | takes only nodes
            --delete-emptydir-data        | needs --spare-nodes
            """)
    void refusesAnUnclearQuestion(String options, String phrase) throws IOException {
        Run run = cluster(nodes(1, 4)).run("capacity " + options);

        assertThat(flat(run.err())).contains(phrase);
        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
    }
}
