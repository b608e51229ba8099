package dev.berth.engine.analysis.apply;

import static dev.berth.engine.analysis.apply.Releases.NOWHERE;
import static dev.berth.engine.analysis.apply.Releases.NO_FLAGS;
import static dev.berth.engine.analysis.apply.Releases.ON_DISK;
import static dev.berth.engine.analysis.apply.Releases.annotated;
import static dev.berth.engine.analysis.apply.Releases.as;
import static dev.berth.engine.analysis.apply.Releases.counts;
import static dev.berth.engine.analysis.apply.Releases.editedBy;
import static dev.berth.engine.analysis.apply.Releases.emptyCluster;
import static dev.berth.engine.analysis.apply.Releases.findings;
import static dev.berth.engine.analysis.apply.Releases.has;
import static dev.berth.engine.analysis.apply.Releases.installed;
import static dev.berth.engine.analysis.apply.Releases.job;
import static dev.berth.engine.analysis.apply.Releases.plain;
import static dev.berth.engine.analysis.apply.Releases.rendered;
import static dev.berth.engine.analysis.apply.Releases.specOf;
import static dev.berth.engine.analysis.apply.Releases.tool;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.mounting;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitOpsTest {
    private static final Delivery.Flags ARGO_CD = as("argocd-controller", false);
    private static final Delivery.Flags FLUX = as("kustomize-controller", true);
    private static final KubeObject WEB = deployment("web", 2, "");
    private static final KubeObject WORKER = deployment("worker", 1, "");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void argoCdIsKnownByItsTrackingIdAndChangesNothingTwice(boolean serverSide) {
        Plan plan = plain(installed(as("argocd-controller", serverSide), WEB, WORKER), NO_FLAGS, WEB, WORKER);
        assertThat(tool(plan)).endsWith("Argo CD syncs application shop" + (serverSide ? ", server-side" : ""));
        assertThat(counts(plan)).isEqualTo(Map.of("unchanged", 2));
    }

    @Test
    void aWaveWaitsForTheOneBefore() {
        KubeObject late = annotated(WORKER, "argocd.argoproj.io/sync-wave: '1'");
        KubeObject alarm = job("alarm", "argocd.argoproj.io/hook: SyncFail", "");
        Plan good = plain(emptyCluster(), ARGO_CD, late, alarm, WEB);
        assertThat(List.of(has(good, late), has(good, alarm))).containsExactly(true, false);
        Plan bad = plain(emptyCluster(), ARGO_CD, late, alarm, deployment("web", 2, NOWHERE));
        assertThat(List.of(has(bad, late), has(bad, alarm))).containsExactly(false, true);
        assertThat(findings(bad)).containsExactly("blocked node-selector-mismatch web");
    }

    @Test
    void aClaimInAWaveBeforeItsPodHoldsUpTheSync() {
        Plan plan = plain(
                emptyCluster(),
                ARGO_CD,
                annotated(claim("data", ON_DISK), "argocd.argoproj.io/sync-wave: '-1'"),
                deployment("db", 1, mounting("data")));
        assertThat(findings(plan)).contains("blocked apply-refused data");
    }

    @Test
    void argoCdRunsHelmsInstallHooksAtEverySyncUnlessItHasItsOwn() {
        Cluster cluster = installed(ARGO_CD, WEB);
        KubeObject seed = job("seed", "helm.sh/hook: pre-install", NOWHERE);
        assertThat(findings(rendered(cluster, NO_FLAGS, WEB, seed)))
                .containsExactly("blocked node-selector-mismatch seed");
        KubeObject own = job(
                "own", "argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookSucceeded", "");
        Plan plan = rendered(cluster, NO_FLAGS, WEB, seed, own);
        assertThat(counts(plan)).isEqualTo(Map.of("unchanged", 1, "hooks", 1, "skipped", 1));
        assertThat(has(plan, own)).isFalse();
    }

    @Test
    void fluxUndoesWhatKubectlSet() {
        Cluster cluster =
                editedBy("kubectl-edit", installed(FLUX, WEB), WEB, "spec: {replicas: 5, minReadySeconds: 9}");
        Plan plan = plain(cluster, NO_FLAGS, WEB);
        assertThat(tool(plan)).endsWith("Flux reconciles Kustomization shop");
        assertThat(specOf(plan.cluster(), WEB).integer("replicas", 0)).isEqualTo(2);
        assertThat(specOf(plan.cluster(), WEB).has("minReadySeconds")).isFalse();
    }

    @Test
    void fluxAppliesNothingAfterAFailedDryRunUnlessItMayRecreate() {
        Cluster cluster = installed(FLUX, WORKER, job("once", "a: b", ""));
        Plan plan = plain(cluster, NO_FLAGS, WEB, WORKER, job("once", "a: b", "hostname: new"));
        assertThat(findings(plan)).containsExactly("blocked apply-refused once");
        assertThat(has(plan, WEB)).isFalse();
        assertThat(findings(plain(
                        cluster,
                        NO_FLAGS,
                        WORKER,
                        job("once", "kustomize.toolkit.fluxcd.io/force: enabled", "hostname: new"))))
                .isEmpty();
    }

    @Test
    void aServerSideManagerIsKnownWithoutAFlag() {
        Cluster cluster = installed(
                new Delivery.Flags("", "deployer", true, null, false, false, false),
                deployment("web", 2, "hostname: old"));
        Plan plan = plain(cluster, NO_FLAGS, WEB);
        assertThat(tool(plan)).endsWith("server-side with field manager deployer");
        assertThat(specOf(plan.cluster(), WEB).at("template", "spec").has("hostname"))
                .isFalse();
        assertThat(findings(plain(
                        cluster,
                        new Delivery.Flags("", "other", true, null, false, false, false),
                        deployment("web", 3, ""))))
                .containsExactly("blocked apply-refused web");
    }
}
