package dev.berth.engine.analysis.guard;

import static dev.berth.engine.testing.QuotaScene.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.QuotaScene;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WriteVerdictTest {
    private static final String CPU_4 = quota("q", "cpu: 4");
    private static final String FULL = CPU_4 + deployment("web", 4, "1");
    private static final String OVER = FULL + deployment("web", 8, "1");
    private static final String NO_GAP = "strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}, ";
    private static final String APART = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}";
    private static final String CLAIM =
            "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ";
    private static final String CLASS =
            "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: rancher.io/local-path, volumeBindingMode: WaitForFirstConsumer}\n";
    private static final String INJECTOR = """
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: mesh}
            webhooks: [{name: inject.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: mesh, name: inject}}, failurePolicy: Ignore, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]
            """;

    /** {@code expected} are the parts, in order, of the concerns as {@code deny|warn CODE MESSAGE}; none for silence. */
    record Case(String name, String cluster, String write, List<String> expected) {
        Case(String name, String cluster, String write, String... expected) {
            this(name, cluster, write, List.of(expected));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Case> quotas() {
        return List.of(
                new Case("up to the limit", CPU_4 + deployment("web", 1, "1"), deployment("web", 4, "1")),
                new Case(
                        "past it",
                        FULL,
                        deployment("web", 5, "1"),
                        "deny quota-exceeded Deployment default/web: only 4 of 5 replicas would run: quota q allows cpu=4, and 5 replicas need cpu=5"),
                new Case(
                        "two billion",
                        FULL,
                        deployment("web", 2_000_000_000, "1"),
                        "deny",
                        "only 4 of 2000000000 replicas",
                        "need cpu=2G"),
                new Case(
                        "beside another",
                        CPU_4 + deployment("db", 3, "1"),
                        deployment("web", 2, "1"),
                        "deny",
                        "only 1 of 2 replicas would run: quota q allows cpu=4, of which others use cpu=3, and 2 replicas need cpu=2, so cpu=5 would be enough"),
                new Case(
                        "two quotas, tightest first",
                        CPU_4 + quota("r", "pods: 2"),
                        deployment("web", 5, "1"),
                        "only 2 of 5",
                        "quota r allows pods=2",
                        "; quota q"),
                new Case("out of scope", quota("q", "pods: 0", "scopes: [BestEffort]"), deployment("web", 2, "1")),
                new Case(
                        "a LimitRange's default",
                        CPU_4
                                + object(
                                        "v1",
                                        "LimitRange",
                                        "l",
                                        "limits: [{type: Container, defaultRequest: {cpu: 2}}]"),
                        deployment("web", 3, ""),
                        "deny",
                        "only 2 of 3"),
                new Case("down, and still over", OVER, deployment("web", 6, "1")),
                new Case("down with a new template", OVER, deployment("web", 6, "2"), "warn quota-exceeded"),
                new Case("further over", OVER, deployment("web", 9, "1"), "deny", "only 4 of 9"),
                new Case(
                        "smaller pods that still do not fit",
                        OVER,
                        deployment("web", 8, "750m"),
                        "warn",
                        "only 5 of 8 replicas would run the new template"),
                new Case(
                        "larger pods",
                        FULL,
                        deployment("web", 4, "2"),
                        "deny",
                        "only 2 of 4 replicas would run the new template"),
                new Case(
                        "an unrelated field",
                        OVER,
                        workload("Deployment", "web", "replicas: 8, minReadySeconds: 1", "1", "")),
                new Case("paused", FULL, workload("Deployment", "web", "replicas: 4, paused: true", "2", "")),
                new Case(
                        "resumed",
                        FULL + workload("Deployment", "web", "replicas: 4, paused: true", "2", ""),
                        deployment("web", 4, "2"),
                        "deny",
                        "only 2 of 4"),
                new Case(
                        "room that a Job will give back",
                        CPU_4
                                + workload("Job", "batch", "", "3", "")
                                        .replace("{metadata: {", "{metadata: {annotations: {berth/run-time: 1h}, "),
                        deployment("web", 2, "1"),
                        "warn",
                        "only 1 of 2"),
                new Case(
                        "no room for a ReplicaSet",
                        quota("q", "count/replicasets.apps: 1") + deployment("web", 2, "1"),
                        deployment("web", 2, "2"),
                        "deny",
                        "its new ReplicaSet would bring it to count/replicasets.apps=2"),
                new Case(
                        "ReplicaSet",
                        CPU_4,
                        workload("ReplicaSet", "web", "replicas: 5", "1", ""),
                        "deny",
                        "ReplicaSet default/web: only 4 of 5"),
                new Case(
                        "StatefulSet",
                        CPU_4 + workload("StatefulSet", "db", "replicas: 2", "1", ""),
                        workload("StatefulSet", "db", "replicas: 5", "1", ""),
                        "deny",
                        "only 4 of 5"),
                new Case(
                        "a partition spares pods",
                        CPU_4 + workload("StatefulSet", "db", "replicas: 3", "1", ""),
                        workload(
                                "StatefulSet",
                                "db",
                                "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}",
                                "2",
                                "")),
                new Case(
                        "claims of two templates",
                        CLASS + quota("q", "requests.storage: 5Gi") + stateful(1, "disk"),
                        stateful(3, "disk"),
                        "deny",
                        "only 2 of 3 replicas would run: quota q allows requests.storage=5Gi, and 3 replicas need requests.storage=6Gi"),
                new Case(
                        "claims that are still there",
                        CLASS + quota("q", "requests.storage: 4Gi") + stateful(2, "disk") + stateful(0, "disk"),
                        stateful(2, "disk")),
                new Case(
                        "DaemonSet",
                        CPU_4,
                        workload("DaemonSet", "agent", "", "3", ""),
                        "deny",
                        "only 1 of 2 pods would run"),
                new Case(
                        "Job",
                        CPU_4,
                        workload("Job", "batch", "parallelism: 9, completions: 5", "1", ""),
                        "deny",
                        "only 4 of 5 pods would run at once"),
                new Case("a suspended Job", CPU_4, workload("Job", "batch", "suspend: true", "5", "")),
                new Case(
                        "a CronJob that never fits",
                        CPU_4,
                        workload("CronJob", "nightly", "", "5", ""),
                        "deny",
                        "no pod would run"),
                new Case(
                        "a CronJob that does not fit now",
                        FULL,
                        workload("CronJob", "nightly", "", "1", ""),
                        "warn quota-exceeded"));
    }

    static List<Case> rollouts() {
        String strict = workload("Deployment", "web", NO_GAP + "replicas: 2", "CPU", "");
        String surging = workload(
                "DaemonSet", "agent", "updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}", "CPU", "");
        return List.of(
                new Case("one may be unavailable", FULL, deployment("web", 4, "900m")),
                new Case(
                        "no room to surge",
                        CPU_4 + deployment("web", 2, "2"),
                        deployment("web", 2, "1"),
                        "deny rollout-deadlocked",
                        "quota q allows cpu=4, and old and new pods together would bring it to cpu=5"),
                new Case(
                        "no room for the last step",
                        CPU_4 + strict.replace("CPU", "1"),
                        strict.replace("CPU", "2"),
                        "deny rollout-deadlocked",
                        "cpu=5"),
                new Case(
                        "more and smaller replicas",
                        CPU_4 + deployment("web", 1, "2"),
                        deployment("web", 2, "1"),
                        "warn rollout-deadlocked"),
                new Case(
                        "a StatefulSet grows first",
                        CPU_4 + workload("StatefulSet", "db", "replicas: 2", "2", ""),
                        workload("StatefulSet", "db", "replicas: 3", "1", ""),
                        "deny rollout-deadlocked",
                        "add replicas after the rollout"),
                new Case(
                        "Recreate",
                        CPU_4 + workload("Deployment", "web", "strategy: {type: Recreate}", "4", ""),
                        workload("Deployment", "web", "strategy: {type: Recreate}", "3", "")),
                new Case(
                        "a surging DaemonSet",
                        CPU_4 + surging.replace("CPU", "2"),
                        surging.replace("CPU", "1"),
                        "deny rollout-deadlocked"),
                new Case(
                        "one pod a node",
                        workload("Deployment", "web", "replicas: 2", "1", APART),
                        workload("Deployment", "web", "replicas: 2", "2", APART),
                        "warn rollout-deadlocked"));
    }

    static List<Case> refusals() {
        String noAccount = workload("Deployment", "web", "replicas: 2", "CPU", "serviceAccountName: robot");
        return List.of(
                new Case(
                        "no requests",
                        CPU_4,
                        deployment("web", 2, ""),
                        "deny quota-needs-resources",
                        "none of 2 replicas would run: admission would refuse its pods: failed quota: q"),
                new Case("no account", "", noAccount.replace("CPU", "1"), "deny service-account-missing", "robot"),
                new Case(
                        "no account, as before",
                        noAccount.replace("CPU", "1"),
                        noAccount.replace("CPU", "2"),
                        "warn service-account-missing"),
                new Case(
                        "no class",
                        "",
                        workload("Job", "batch", "", "", "priorityClassName: gold"),
                        "deny priority-class-missing"),
                new Case(
                        "over a LimitRange",
                        object("v1", "LimitRange", "l", "limits: [{type: Container, min: {cpu: 2}}]"),
                        deployment("web", 1, "1"),
                        "deny limit-range-violated"),
                new Case(
                        "Pod Security",
                        "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}}\n",
                        workload("DaemonSet", "agent", "", "", "hostPID: true"),
                        "deny pod-security-violated"),
                new Case(
                        "a webhook that no pod shows",
                        CPU_4 + INJECTOR,
                        deployment("web", 5, "1"),
                        "warn",
                        "(unless the webhook inject.example.com changes its pods)"));
    }

    static List<Case> nodesAndVolumes() {
        return List.of(
                new Case(
                        "no such node",
                        "",
                        workload("Deployment", "web", "", "", "nodeSelector: {disk: ssd}"),
                        "warn node-selector-mismatch",
                        "no replica would run",
                        "disk=ssd"),
                new Case(
                        "nodes fill up",
                        deployment("web", 1, "3"),
                        deployment("web", 5, "3"),
                        "warn insufficient-resources",
                        "only 4 of 5"),
                new Case(
                        "hundreds",
                        "",
                        deployment("web", 500, "100m"),
                        "warn insufficient-resources",
                        "only 160 of 500"),
                new Case("as many as fit", "", deployment("web", 160, "100m")),
                new Case(
                        "an autoscaler",
                        deployment("cluster-autoscaler", 1, ""),
                        deployment("web", 1, "9"),
                        "warn",
                        "may add a node"),
                new Case(
                        "anti-affinity",
                        "",
                        workload("StatefulSet", "web", "replicas: 3", "", APART),
                        "warn pod-anti-affinity",
                        "only 2 of 3"),
                new Case(
                        "one node is full",
                        deployment("big", 1, "7"),
                        workload("DaemonSet", "agent", "", "2", ""),
                        "warn",
                        "only 1 of 2 pods"),
                new Case(
                        "it preempts",
                        deployment("web", 2, "8"),
                        workload("Deployment", "vip", "", "1", "priorityClassName: system-cluster-critical")),
                new Case("another scheduler", "", workload("Deployment", "web", "", "9", "schedulerName: other")),
                new Case(
                        "a claim of no class",
                        CLASS,
                        object("v1", "PersistentVolumeClaim", "data", CLAIM + "fast"),
                        "warn storage-class-missing",
                        "it would not bind: its class fast does not exist"),
                new Case("a claim that binds", CLASS, object("v1", "PersistentVolumeClaim", "data", CLAIM + "disk")),
                new Case(
                        "a claim template of no class",
                        CLASS,
                        stateful(1, "fast"),
                        "warn storage-class-missing",
                        "its claim data-db-0"),
                new Case(
                        "no such claim",
                        "",
                        workload(
                                "Job",
                                "batch",
                                "",
                                "",
                                "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"),
                        "warn claim-missing"));
    }

    @ParameterizedTest
    @MethodSource({"quotas", "rollouts", "refusals", "nodesAndVolumes"})
    void judges(Case given) {
        String verdict = text(new Stage(given.cluster()).verdict(given.write()));
        if (given.expected().isEmpty()) {
            assertThat(verdict).isEmpty();
        } else {
            assertThat(verdict).containsSubsequence(given.expected()).doesNotContain("\n");
        }
    }

    @Test
    void countsEveryReplicaThatNeedsAHostOfItsOwn() {
        Stage stage = new Stage(IntStream.range(0, 118)
                .mapToObj(i -> QuotaScene.node("n" + i, 8, ""))
                .collect(Collectors.joining()));
        assertThat(stage.verdict(workload("Deployment", "web", "replicas: 120", "", APART)))
                .isEmpty();
        assertThat(text(stage.verdict(workload("Deployment", "web", "replicas: 200", "", APART))))
                .containsSubsequence("warn pod-anti-affinity", "only 120 of 200");
    }

    @Test
    void onlyWarnsOfATemplateThatTheServerTookAndBerthWouldNot() {
        Stage stage = new Stage(deployment("web", 1, "1"));
        KubeObject web = stage.tally().cluster().get(Kinds.DEPLOYMENT.key("default", "web"));
        KubeObject novel = web.kind()
                .view(web.json()
                        .editAt(List.of("spec", "template", "spec"), spec -> spec.with("dnsPolicy", "Quantum")));
        assertThat(text(WriteVerdict.of(stage.tally(), web, novel, () -> false)))
                .startsWith("warn pod-invalid");
    }

    @Test
    void saysSoWhenItsTimeRunsOut() {
        Stage stage = new Stage(deployment("web", 1, "3"));
        KubeObject web = stage.tally().cluster().get(Kinds.DEPLOYMENT.key("default", "web"));
        assertThat(text(WriteVerdict.of(stage.tally(), web, WriteVerdict.scaled(web, 5), () -> true)))
                .containsSubsequence("warn", "ran out of time", "5 replicas");
    }

    @Test
    void warnsOnlyPastANodeGroupsMaximum() {
        Stage stage = new Stage(deployment("web", 1, "5"));
        stage.simulation.create(Kinds.view(Kinds.of("v1", "ConfigMap", true)
                .skeleton("kube-system", "cluster-autoscaler-status")
                .with("data", JsonObject.of("status", """
                        NodeGroups:
                          Name:   workers
                          Health: Healthy (registered=2 cloudProviderTarget=2 (minSize=0, maxSize=4))
                        """))));

        assertThat(stage.verdict(deployment("web", 4, "5"))).isEmpty();
        assertThat(text(stage.verdict(deployment("web", 5, "5"))))
                .containsSubsequence("warn", "only 4 of 5", "node group workers is at its limit of 4 nodes");
    }

    @Test
    void goesByARaisedQuotaBeforeItsStatusDoes() {
        assertThat(new Stage(FULL).apply(quota("q", "cpu: 8")).verdict(deployment("web", 8, "1")))
                .isEmpty();
    }

    @Test
    void deniesNothingForRoomThatIsAboutToBeFreed() {
        String rival = deployment("rival", 4, "1");
        assertThat(text(new Stage(FULL).verdict(rival))).startsWith("deny");
        assertThat(text(new Stage(FULL).apply(deployment("web", 0, "1")).verdict(rival)))
                .startsWith("warn");

        Stage deleted = new Stage(FULL);
        deleted.simulation.delete(Kinds.DEPLOYMENT.key("default", "web"));
        assertThat(text(deleted.verdict(rival))).startsWith("warn");
        deleted.simulation.runSlice(100);
        assertThat(deleted.verdict(rival)).isEmpty();
    }

    @Test
    void chargesTheSidecarThatLivePodsGained() {
        Stage stage = new Stage(quota("q", "cpu: 7") + INJECTOR + deployment("web", 1, "1"));
        Pod plain = stage.tally().cluster().list(Kinds.POD).get(0);
        JsonObject sidecar = Fixtures.tree("{name: proxy, image: proxy, resources: {requests: {cpu: '2'}}}");
        Tally injected = Tally.of(stage.tally().cluster().withCoverage(Coverage.COMPLETE))
                .with(Kinds.POD.view(plain.json()
                        .edit(
                                "spec",
                                spec -> spec.with(
                                        "containers", spec.array("containers").plus(sidecar)))));
        KubeObject web = injected.cluster().get(Kinds.DEPLOYMENT.key("default", "web"));

        assertThat(WriteVerdict.of(injected, web, WriteVerdict.scaled(web, 2), () -> false))
                .isEmpty();
        assertThat(text(WriteVerdict.of(injected, web, WriteVerdict.scaled(web, 3), () -> false)))
                .containsSubsequence("deny", "only 2 of 3", "need cpu=9", "proxy");
    }

    private static String stateful(int replicas, String storageClass) {
        String spec = "spec: {" + CLAIM + storageClass + "}}";
        return workload(
                "StatefulSet",
                "db",
                "replicas: " + replicas + ", volumeClaimTemplates: [{metadata: {name: data}, " + spec
                        + ", {metadata: {name: logs}, " + spec + "]",
                "",
                "");
    }

    private static String text(List<Concern> concerns) {
        return concerns.stream()
                .map(concern -> (concern.deniable() ? "deny " : "warn ")
                        + concern.code().id() + " " + concern.message())
                .collect(Collectors.joining("\n"));
    }
}
