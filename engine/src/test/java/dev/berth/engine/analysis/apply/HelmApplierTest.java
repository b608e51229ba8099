package dev.berth.engine.analysis.apply;

import static dev.berth.engine.analysis.apply.Releases.NOWHERE;
import static dev.berth.engine.analysis.apply.Releases.NO_FLAGS;
import static dev.berth.engine.analysis.apply.Releases.ON_DISK;
import static dev.berth.engine.analysis.apply.Releases.account;
import static dev.berth.engine.analysis.apply.Releases.annotated;
import static dev.berth.engine.analysis.apply.Releases.as;
import static dev.berth.engine.analysis.apply.Releases.codes;
import static dev.berth.engine.analysis.apply.Releases.counts;
import static dev.berth.engine.analysis.apply.Releases.editedBy;
import static dev.berth.engine.analysis.apply.Releases.emptyCluster;
import static dev.berth.engine.analysis.apply.Releases.findings;
import static dev.berth.engine.analysis.apply.Releases.has;
import static dev.berth.engine.analysis.apply.Releases.installed;
import static dev.berth.engine.analysis.apply.Releases.job;
import static dev.berth.engine.analysis.apply.Releases.labelled;
import static dev.berth.engine.analysis.apply.Releases.patched;
import static dev.berth.engine.analysis.apply.Releases.plain;
import static dev.berth.engine.analysis.apply.Releases.rendered;
import static dev.berth.engine.analysis.apply.Releases.service;
import static dev.berth.engine.analysis.apply.Releases.specOf;
import static dev.berth.engine.analysis.apply.Releases.tool;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.mounting;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.references.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelmApplierTest {
    private static final KubeObject WEB = deployment("web", 2, "");
    private static final KubeObject WORKER = deployment("worker", 1, "");
    private static final KubeObject NEW_WORKER = deployment("worker", 3, "");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnchangedReleaseShowsNoChange(boolean serverSide) {
        KubeObject[] chart = {
            WEB,
            service("web"),
            statefulSet("db", 1, ON_DISK),
            account("shop"),
            claim("data", ON_DISK),
            deployment("notes", 1, mounting("data"))
        };
        Plan plan = rendered(installed(as("helm", serverSide), chart), NO_FLAGS, chart);
        assertThat(tool(plan)).endsWith("Helm upgrades release shop, " + (serverSide ? "server-side" : "client-side"));
        assertThat(counts(plan)).isEqualTo(Map.of("unchanged", chart.length));
        assertThat(findings(plan)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void removesWhatTheChartDroppedAndLeavesWhatOthersAdded(boolean serverSide) {
        KubeObject before = deployment(
                "web", 2, "tolerations: [{key: edge, operator: Exists}], nodeSelector: {kubernetes.io/hostname: a}");
        Cluster cluster = editedBy(
                "kubectl-edit",
                installed(as("helm", serverSide), before),
                before,
                "spec: {template: {spec: {hostname: kept}}}");
        JsonObject spec =
                specOf(rendered(cluster, NO_FLAGS, WEB).cluster(), WEB).at("template", "spec");
        assertThat(spec.keys()).contains("hostname").doesNotContain("tolerations", "nodeSelector");
    }

    @Test
    void removesFromATemplateWhereTheDumpShowsNoManagedFields() {
        Cluster cluster =
                installed(as("helm", true), deployment("web", 2, "tolerations: [{key: edge, operator: Exists}]"));
        Plan plan = rendered(
                cluster.with(
                        patched(Objects.requireNonNull(cluster.get(WEB.key())), "metadata: {managedFields: null}")),
                NO_FLAGS,
                WEB);
        assertThat(specOf(plan.cluster(), WEB).at("template", "spec").has("tolerations"))
                .isFalse();
        assertThat(plan.actions().get(0).warnings()).anyMatch(warning -> warning.contains("--show-managed-fields"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void replicasThatWereScaledByHandConflictOnlyOnTheServer(boolean serverSide) {
        Cluster cluster =
                editedBy("kubectl", installed(as("helm", serverSide), WEB, WORKER), WEB, "spec: {replicas: 4}");
        Plan plan = rendered(cluster, NO_FLAGS, WEB, NEW_WORKER);
        assertThat(findings(plan)).isEqualTo(serverSide ? List.of("blocked apply-refused web") : List.of());
        assertThat(specOf(plan.cluster(), WEB).integer("replicas", 0)).isEqualTo(serverSide ? 4 : 2);
        assertThat(specOf(plan.cluster(), WORKER).integer("replicas", 0)).isEqualTo(3);
        assertThat(findings(rendered(cluster, new Delivery.Flags("", "", null, null, true, false, false), WEB, WORKER)))
                .isEmpty();
    }

    @Test
    void aRefusedCreationStopsAnUpgradeAndNothingIsPruned() {
        Plan plan = rendered(installed(as("helm", true), WEB, WORKER), NO_FLAGS, NEW_WORKER, account("Not_A_Name"));
        assertThat(counts(plan)).isEqualTo(Map.of("refused", 1, "unreached", 1));
        assertThat(has(plan, WEB)).isTrue();
    }

    @Test
    void takesNoObjectOfNoReleaseOrOfAnother() {
        Cluster cluster = installed(as("helm", true), WORKER);
        for (Delivery.Flags maker :
                List.of(NO_FLAGS, new Delivery.Flags("other", "", null, null, false, false, false))) {
            Plan plan = rendered(
                    plain(cluster, maker, account("shared")).cluster(), NO_FLAGS, account("shared"), NEW_WORKER);
            assertThat(findings(plan)).containsExactly("blocked apply-refused shared");
            assertThat(specOf(plan.cluster(), WORKER).integer("replicas", 0)).isEqualTo(1);
        }
    }

    @Test
    void takesOwnershipWhenAsked() {
        Cluster cluster = plain(installed(as("helm", true), WORKER), NO_FLAGS, account("shared"))
                .cluster();
        Plan plan = rendered(
                cluster, new Delivery.Flags("", "", null, null, false, true, false), account("shared"), NEW_WORKER);
        assertThat(findings(plan)).isEmpty();
        assertThat(counts(plan)).isEqualTo(Map.of("configured", 2));
    }

    @Test
    void createsItsNamespaceOnlyWhenAsked() {
        KubeObject elsewhere = patched(account("a"), "metadata: {namespace: fresh}");
        assertThat(findings(rendered(emptyCluster(), as("helm", true), elsewhere)))
                .isNotEmpty();
        Plan plan = rendered(emptyCluster(), new Delivery.Flags("shop", "", null, null, false, false, true), elsewhere);
        assertThat(findings(plan)).isEmpty();
        assertThat(has(plan, elsewhere)).isTrue();
    }

    @Test
    void aSecondReleaseOfAChartIsNoUpgradeOfTheFirst() {
        Cluster cluster =
                installed(as("helm", true), labelled(WEB, "app.kubernetes.io/instance: shop"), account("shared"));
        Plan plan =
                rendered(cluster, NO_FLAGS, labelled(WORKER, "app.kubernetes.io/instance: blog"), account("shared"));
        assertThat(tool(plan)).contains("installs release blog");
        assertThat(findings(plan)).containsExactly("blocked apply-refused shared");
    }

    @Test
    void outputThatKubectlAppliedBeforeIsAppliedSoAgain() {
        KubeObject web = labelled(WEB, "app.kubernetes.io/managed-by: Helm");
        Plan plan = rendered(installed(NO_FLAGS, web), NO_FLAGS, web);
        assertThat(tool(plan)).endsWith("as kubectl does");
        assertThat(findings(plan)).isEmpty();
    }

    @Test
    void runsTheHooksOfItsEventsByWeightAndNoTests() {
        KubeObject account = annotated(
                account("seeder"),
                "helm.sh/hook: pre-install, helm.sh/hook-weight: '-5', helm.sh/hook-delete-policy: hook-succeeded");
        KubeObject seed = job("a-seed", "helm.sh/hook: pre-install", "serviceAccountName: seeder");
        Plan plan = rendered(
                emptyCluster(),
                NO_FLAGS,
                WEB,
                seed,
                account,
                job("later", "helm.sh/hook: pre-upgrade", NOWHERE),
                job("test", "helm.sh/hook: test", NOWHERE));
        assertThat(counts(plan)).isEqualTo(Map.of("created", 1, "hooks", 2, "skipped", 2));
        assertThat(findings(plan)).isEmpty();
        assertThat(List.of(has(plan, seed), has(plan, account))).containsExactly(true, false);
    }

    @Test
    void makesAHookAgainUnlessItsPolicySaysOtherwise() {
        String hook = "helm.sh/hook: 'pre-install,pre-upgrade'";
        Cluster cluster = installed(as("helm", false), WEB, job("migrate", hook, ""));
        assertThat(findings(rendered(cluster, NO_FLAGS, WEB, job("migrate", hook, "hostname: new"))))
                .isEmpty();
        assertThat(findings(rendered(
                        cluster,
                        NO_FLAGS,
                        WEB,
                        job("migrate", hook + ", helm.sh/hook-delete-policy: hook-failed", ""))))
                .containsExactly("blocked apply-refused migrate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"before-hook-creation", "hook-failed"})
    void aStuckHookIsReportedAndStopsTheRest(String policy) {
        Plan plan = rendered(
                installed(as("helm", true), WORKER),
                NO_FLAGS,
                NEW_WORKER,
                job("migrate", "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: " + policy, NOWHERE));
        assertThat(findings(plan)).containsExactly("blocked node-selector-mismatch migrate");
        assertThat(specOf(plan.cluster(), WORKER).integer("replicas", 0)).isEqualTo(1);
    }

    @Test
    void aPostHookWaitsForTheRollout() {
        KubeObject hook = job("announce", "helm.sh/hook: post-upgrade", "");
        Cluster cluster = installed(as("helm", true), WEB);
        assertThat(has(rendered(cluster, NO_FLAGS, WEB, hook), hook)).isTrue();
        assertThat(has(rendered(cluster, NO_FLAGS, deployment("web", 2, NOWHERE), hook), hook))
                .isFalse();
    }

    @Test
    void aFullQuotaOfSecretsLeavesNoRoomForTheRecord() {
        Cluster cluster = plain(installed(as("helm", true), WEB), NO_FLAGS, quota("secrets: '0'"))
                .cluster();
        assertThat(findings(rendered(cluster, NO_FLAGS, WEB))).containsExactly("blocked apply-refused team");
    }

    @Test
    void aSecretThatAHookIsToldToMakeIsAssumedAndNoAlarm() {
        Cluster cluster = plain(
                        emptyCluster(), NO_FLAGS, manifest(ConfigMap.KIND, ConfigMap.ROOT_CA, "data: {ca.crt: x}"))
                .cluster();
        KubeObject web = deployment("web", 1, "volumes: [{name: v, secret: {secretName: web-tls}}]");
        KubeObject hook = job("certify", "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded", "");
        assertThat(codes(rendered(cluster, NO_FLAGS, web, hook))).containsExactly("blocked config-missing");
        KubeObject told = patched(
                hook,
                "spec: {template: {spec: {containers: [{name: app, image: app, args: ['--secret-name=web-tls']}]}}}");
        assertThat(findings(rendered(cluster, NO_FLAGS, web, told))).containsExactly("unknown not-modelled web-tls");

        KubeObject role = manifest(
                Kinds.of("rbac.authorization.k8s.io/v1", "Role", true),
                "certify",
                "rules: [{apiGroups: [''], resources: [secrets], verbs: [create]}]");
        KubeObject binding = manifest(
                Kinds.of("rbac.authorization.k8s.io/v1", "RoleBinding", true),
                "certify",
                "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: certify}, subjects: [{kind: ServiceAccount, name: certify}]");
        KubeObject account = annotated(account("certify"), "helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'");
        KubeObject entitled = patched(hook, "spec: {template: {spec: {serviceAccountName: certify}}}");
        assertThat(codes(rendered(cluster, NO_FLAGS, web, account, role, binding, hook)))
                .containsExactly("blocked config-missing");
        assertThat(findings(rendered(cluster, NO_FLAGS, web, account, role, binding, entitled)))
                .containsExactly("unknown not-modelled web-tls");
    }

    @Test
    void aFirstInstallTakesOverWhatWasMarkedForIt() {
        Cluster cluster = editedBy(
                "kubectl-annotate",
                installed(new Delivery.Flags("", "kubectl", true, null, false, false, false), account("shared")),
                account("shared"),
                "metadata: {annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}}");
        Plan plan = rendered(cluster, NO_FLAGS, account("shared"), WEB);
        assertThat(tool(plan)).contains("installs release shop");
        assertThat(findings(plan)).isEmpty();
    }
}
