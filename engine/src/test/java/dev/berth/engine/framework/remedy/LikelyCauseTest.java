package dev.berth.engine.framework.remedy;

import static dev.berth.engine.framework.remedy.Stuck.cluster;
import static dev.berth.engine.framework.remedy.Stuck.tainted;
import static dev.berth.engine.framework.remedy.Stuck.web;
import static dev.berth.engine.framework.remedy.Stuck.with;
import static dev.berth.engine.framework.remedy.Stuck.worker;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.storageClass;
import static dev.berth.engine.testing.Sketch.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a finding leads with, whom it blames, and what it does not advise. */
class LikelyCauseTest {
    private static final String CORDONED = "spec: {unschedulable: true}";
    private static final KubeObject CONTROL_PLANE =
            worker("head", "metadata: {labels: {node-role.kubernetes.io/control-plane: ''}}, " + CORDONED);

    private static Finding only(Cluster cluster) {
        List<Finding> findings = Played.findings(cluster);
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    private static void offersNoUncordon(Finding finding) {
        assertThat(finding.advice() + " " + finding.fixes()).doesNotContainIgnoringCase("uncordon");
    }

    private static Cluster older(Cluster cluster, String node) {
        return cluster.with(
                with(cluster.get(Kinds.NODE, node), "metadata: {creationTimestamp: '2020-01-01T00:00:00Z'}"));
    }

    @Test
    void aCordonedControlPlaneIsNoCauseBesideWorkers() {
        Finding finding = only(cluster(CONTROL_PLANE, tainted("a", "audited"), web(1, "")));
        assertThat(finding.code()).isEqualTo(Code.UNTOLERATED_TAINT);
        offersNoUncordon(finding);
        offersNoUncordon(only(cluster(CONTROL_PLANE, node("a", 1, ""), web(2, ""))));
        assertThat(only(cluster(CONTROL_PLANE, web(1, ""))).fixes().get(0).summary())
                .isEqualTo("Uncordon head");
    }

    @Test
    void anOldPoolIsNoCauseButANodeUnderMaintenanceIs() {
        Cluster peers = cluster(worker("a", CORDONED), tainted("b", "dedicated"), web(1, ""));
        assertThat(only(peers).code()).isEqualTo(Code.NODES_UNAVAILABLE);
        assertThat(only(older(peers, "a")).code()).isEqualTo(Code.UNTOLERATED_TAINT);
        offersNoUncordon(only(older(peers, "a")));
        KubeObject gpu = with(tainted("b", "dedicated"), "status: {allocatable: {nvidia.com/gpu: '1'}}");
        assertThat(only(older(cluster(worker("a", CORDONED), gpu, web(1, "")), "a"))
                        .code())
                .isEqualTo(Code.NODES_UNAVAILABLE);
    }

    @Test
    void aPlanIsNotToldToUncordonWhatItDrains() {
        Cluster cluster = cluster(worker("a", ""), tainted("b", "dedicated"), web(1, ""));
        Plan plan = Planner.plan(cluster, List.of(state -> new WhatIf.Drain(List.of("a"))), false, Workers.ONE);
        Finding finding = Remedies.addWithAlternativesTo(plan.report(), plan.cluster(), Workers.ONE)
                .findings()
                .get(0);
        assertThat(finding.code()).isEqualTo(Code.UNTOLERATED_TAINT);
        offersNoUncordon(finding);
    }

    @Test
    void aRuntimeClassIsBlamedAndOnlyItsNodesAreLabelled() {
        Cluster cluster = Fixtures.snapshot("report-runtimeclass-adds-selector");
        assertThat(Diagnosis.of(cluster).findings())
                .extracting(finding -> finding.causes().get(0).object().kind().name())
                .containsExactly("RuntimeClass", "Pod");
        assertThat(Played.fixesOf(cluster, "builder").toString())
                .contains("Label vm-1")
                .doesNotContain("plain-1");
        assertThat(Played.fixesOf(cluster, "notebook"))
                .singleElement()
                .matches(fix -> fix.summary().startsWith("Delete pod"));
    }

    @Test
    void aDefaultIsTheLimitRangesAndThenTheStalePods() {
        Cluster cluster = cluster(
                node("a", 4, ""),
                Stuck.limitRange("type: Container, defaultRequest: {cpu: '8'}"),
                web(1, Stuck.resources("")));
        assertThat(only(cluster).summary()).endsWith("that request is the default of LimitRange rules");
        Finding stale = only(cluster.without(Kinds.LIMIT_RANGE.key("default", "rules")));
        assertThat(stale.causes().get(0).object().kind()).isEqualTo(Kinds.POD);
        assertThat(Played.brief(stale.fixes().get(0))).startsWith("proven safe: Delete pod");
    }

    @Test
    void aHeldVolumeIsNamedAndAClassThatCannotProvisionIsNot() {
        KubeObject local = storageClass("local", StorageClass.NO_PROVISIONER, true);
        String none = "storageClassName: ''";
        Finding copy = only(cluster(local, volume("share", "1Gi", ""), claim("first", none), claim("second", none)));
        assertThat(copy.summary()).contains("share, is already bound to claim default/first");
        assertThat(only(cluster(local, claim("data", ""))).advice().toString())
                .contains("by hand")
                .doesNotContain("local");
    }

    @Test
    void noZoneIsAdvisedThatTheDiskCannotReach() {
        assertThat(only(Fixtures.snapshot("report-spread-new-label-strands-first-member"))
                        .advice()
                        .get(0))
                .startsWith("Its volume cannot follow it to east-c");
        String east =
                "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [east]}]}]}}"
                        .formatted(Labels.ZONE);
        Finding apart = only(cluster(
                node("a", 4, "east"),
                deployment("api", 1, ""),
                node("b", 4, "west"),
                volume("disk", "1Gi", east),
                claim("data", ""),
                web(1, Sketch.mounting("data") + ", " + Sketch.apart("api", Labels.ZONE))));
        assertThat(apart.code()).isEqualTo(Code.POD_ANTI_AFFINITY);
        assertThat(apart.advice() + " " + apart.fixes()).doesNotContain("Add a node", "Add nodes");
    }

    @Test
    void othersPodsAreEvictedOneAtATimeWithinTheirBudget() {
        KubeObject budget = manifest(
                Kinds.DISRUPTION_BUDGET, "api", "spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}");
        String pinned = "nodeSelector: {kubernetes.io/hostname: a}, " + Stuck.resources("requests: {cpu: '4'}");
        Cluster cluster = cluster(worker("a", ""), deployment("api", 2, ""), budget, worker("b", ""), web(1, pinned));
        Fix fix = Played.fixesOf(cluster, "web").get(0);
        assertThat(Played.commands(fix))
                .extracting(command -> command.split(" ")[0])
                .containsExactly("label", "drain", "rollout", "label", "drain", "rollout", "uncordon");
        assertThat(fix.proven()).isTrue();
        assertThat(Played.fixesOf(cluster, "web").toString()).doesNotContain("nodeSelector");
        Played.check(cluster, Kinds.DEPLOYMENT.key("default", "web"), fix);
    }
}
