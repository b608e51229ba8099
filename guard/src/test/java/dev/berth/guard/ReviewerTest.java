package dev.berth.guard;

import static dev.berth.engine.testing.QuotaScene.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.guard.Settings.Mode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReviewerTest {
    private static final Key WEB = Kinds.DEPLOYMENT.key("default", "web");
    private static final String CLUSTER =
            node("a", 64, "") + in("default", quota("q", "cpu: 2") + deployment("web", 2, "1"));

    private static final String ROOMY = in("default", quota("q", "cpu: 9"));
    private static final String POLICY = """
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: rules}
            spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]}, validations: [{expression: "authorizer.path('/').check('get').allowed()"}]}
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: rules}
            spec: {policyName: rules, validationActions: [Deny]}
            """;

    private final Bench bench = new Bench();
    private Judge.SecondLook secondLook = (namespace, objects) -> bench.tallies.now();
    private Duration budget = Duration.ofMinutes(1);

    record Case(String name, String more, UnaryOperator<JsonObject> edit, String verdict) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** Each changes a scale from 2 to 3 replicas, which the quota has no room for. */
    static List<Case> cases() {
        String labelled =
                "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {berth/guard: '%s'}}}";
        String autoscaler = in(
                "default",
                object(
                        "autoscaling/v2",
                        "HorizontalPodAutoscaler",
                        "web",
                        "maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}"));
        return List.of(
                new Case("as it is", "", request -> request, "denied"),
                new Case(
                        "from zero",
                        "",
                        request -> request.edit("oldObject", scale -> scale.with("spec", JsonObject.EMPTY)),
                        "denied"),
                new Case(
                        "to zero",
                        "",
                        request -> request.edit("object", scale -> scale.with("spec", JsonObject.EMPTY)),
                        "allowed"),
                new Case("labelled warn", labelled.formatted("warn"), request -> request, "warned"),
                new Case("labelled off", labelled.formatted("off"), request -> request, "allowed"),
                new Case("a label that means nothing", labelled.formatted("yes"), request -> request, "denied"),
                new Case("under an autoscaler", autoscaler, request -> request, "warned"),
                new Case(
                        "by a controller's account",
                        "",
                        by(Judge.SYSTEM_ACCOUNTS + "horizontal-pod-autoscaler"),
                        "warned"),
                new Case("by the controller manager", "", by(Judge.CONTROLLER_MANAGER), "allowed"),
                new Case("by an exempt user", "", by("scaler"), "warned"),
                new Case("within quota", ROOMY, request -> request, "allowed"),
                new Case(
                        "under a policy that passes",
                        ROOMY + POLICY.replace("authorizer.path('/').check('get').allowed()", "has(object.spec)"),
                        request -> request,
                        "allowed"),
                new Case(
                        "under a policy that refuses the pods",
                        ROOMY + POLICY.replace("authorizer.path('/').check('get').allowed()", "!has(object.spec)"),
                        request -> request,
                        "denied"),
                new Case(
                        "under a policy that refuses them by name",
                        ROOMY
                                + POLICY.replace(
                                        "authorizer.path('/').check('get').allowed()", "object.metadata.name == ''"),
                        request -> request,
                        "warned"),
                new Case("within quota, under a policy", ROOMY + POLICY, request -> request, "warned"),
                new Case("a deletion", "", request -> request.with("operation", "DELETE"), "allowed"),
                new Case("a status", "", request -> request.with("subResource", "status"), "allowed"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void answersAScale(Case given) {
        bench.warm().apply(CLUSTER + given.more());
        assertThat(review(given.edit().apply(tooMany())).verdict()).isEqualTo(given.verdict());
        assertThat(bench.logged).noneMatch(line -> line.contains("without a verdict"));
    }

    @ParameterizedTest
    @CsvSource({"default, denied", "kube-system, allowed", "berth-system, allowed"})
    void leavesTwoNamespacesAlone(String namespace, String verdict) {
        bench.warm()
                .apply("{apiVersion: v1, kind: Namespace, metadata: {name: berth-system}}\n"
                        + in(namespace, quota("q", "pods: 0") + deployment("web", 0, "")));
        assertThat(review(Reviews.scale(bench.cluster().get(Kinds.DEPLOYMENT, namespace, "web"), 0, 1))
                        .verdict())
                .isEqualTo(verdict);
    }

    @Test
    void neverDeniesWhatAControllerOwns() {
        bench.warm().apply(CLUSTER);
        KubeObject set = bench.cluster().list(Kinds.REPLICA_SET).get(0);
        assertThat(review(Reviews.update(set, WriteVerdict.scaled(set, 9).json()))
                        .verdict())
                .isEqualTo("allowed");

        KubeObject web = bench.cluster().get(WEB);
        JsonObject grown = WriteVerdict.scaled(web, 9).json();
        JsonObject operated = grown.edit(
                "metadata",
                metadata -> metadata.with(
                        "ownerReferences",
                        List.of(OwnerReference.controlledBy(set).toJson())));
        assertThat(review(Reviews.update(web, grown)).verdict()).isEqualTo("denied");
        assertThat(review(Reviews.update(web, operated)).verdict()).isEqualTo("warned");
    }

    @Test
    void believesTheSecondLook() {
        bench.warm().apply(CLUSTER);
        Tally whole = bench.tallies.now();
        JsonObject request = tooMany();
        secondLook = (namespace, objects) -> whole.without(Kinds.QUOTA.key(namespace, "q"));
        assertThat(review(request).verdict()).as("the quota has just gone").isEqualTo("allowed");

        bench.mirror.removed(WEB);
        secondLook = (namespace, objects) -> objects.contains(WEB) ? whole : bench.tallies.now();
        assertThat(review(request).verdict())
                .as("the workload is too new for the mirror")
                .isEqualTo("denied");
    }

    @Test
    void failsOpenWhileColdOrStale() {
        bench.apply(CLUSTER);
        assertFailsOpen("cold", 1);
        bench.warm();
        assertThat(review(tooMany()).verdict()).isEqualTo("denied");

        bench.mirror.lost(bench.feed(Kinds.POD));
        assertFailsOpen("stale", 1);
        bench.mirror.listed(bench.feed(Kinds.POD), List.of());
        assertThat(bench.cluster().list(Kinds.POD))
                .as("pods that went during the break")
                .isEmpty();
        assertThat(review(tooMany()).verdict()).isEqualTo("denied");

        bench.simulation.advance(Duration.ofSeconds(61));
        assertFailsOpen("stale", 2);
    }

    @Test
    void failsOpenPastItsBudget() {
        bench.warm().apply(CLUSTER);
        budget = Duration.ofMillis(1);
        secondLook = (namespace, objects) -> {
            new CountDownLatch(1).await();
            return bench.tallies.now();
        };
        assertFailsOpen("budget", 1);
    }

    @Test
    void failsOpenOnAnErrorAndLogsNoContent() {
        bench.warm().apply(CLUSTER);
        secondLook = (namespace, objects) -> {
            throw new IllegalStateException("password=1");
        };
        assertFailsOpen("error", 1);
        assertThat(String.join("", bench.logged))
                .contains("IllegalStateException")
                .doesNotContain("password");
    }

    private void assertFailsOpen(String reason, int count) {
        assertThat(review(tooMany())).isEqualTo(Answer.ALLOWED);
        assertThat(bench.metrics.failOpens.labelValues(reason).get()).isEqualTo(count);
    }

    private JsonObject tooMany() {
        return Reviews.scale(bench.simulation.cluster().get(WEB), 2, 3);
    }

    private static UnaryOperator<JsonObject> by(String user) {
        return request -> request.with("userInfo", JsonObject.of("username", user));
    }

    private Answer review(JsonObject request) {
        try (Reviewer reviewer = new Reviewer(
                bench.tallies, new Judge(Bench.settings(Mode.DENY), secondLook), budget, bench.metrics, bench.log)) {
            return reviewer.review(new WriteRequest(request));
        }
    }
}
