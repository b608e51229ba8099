package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.over;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.podSpec;
import static dev.berth.engine.testing.Sketch.quota;
import static dev.berth.engine.testing.Sketch.real;
import static dev.berth.engine.testing.Sketch.storageClass;
import static dev.berth.engine.testing.Sketch.template;
import static dev.berth.engine.testing.Sketch.volume;
import static dev.berth.engine.testing.Sketch.withSidecars;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Preparer;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.RecordedCase;
import dev.berth.engine.testing.Sketch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PlannerTest {
    private static final Key WEB = Kinds.DEPLOYMENT.key("default", "web");

    private static Plan plan(Cluster cluster, WhatIf... steps) {
        return Planner.plan(
                cluster,
                Stream.of(steps).<WhatIf.Request>map(step -> state -> step).toList(),
                false,
                Workers.ONE);
    }

    private static WhatIf file(KubeObject... objects) {
        return new WhatIf.Apply(Delivery.of("file", List.of(objects)));
    }

    private static List<String> findings(Plan plan) {
        return briefly(plan.report().findings());
    }

    @Test
    void aPluginPreparesForTheClusterAsItWasRead() {
        List<Cluster> prepared = new ArrayList<>();
        Cluster read = real(node("a", 4, ""), deployment("web", 1, ""));
        Cluster cluster = read.withControlPlane(read.controlPlane().plus((Preparer) prepared::add));

        plan(cluster, new WhatIf.Scale(WEB, 2));

        assertThat(prepared).containsExactly(cluster);
    }

    @Test
    void olderTroubleCountsOnlyIfTheChangeTouchesOrWorsensIt() {
        Deployment big = deployment("big", 1, "nodeSelector: {a: b}");
        Cluster cluster = real(node("a", 4, ""), big, deployment("web", 1, ""));
        Plan apart = plan(cluster, new WhatIf.Scale(WEB, 2));
        assertThat(findings(apart)).isEmpty();
        assertThat(apart.olderTrouble()).containsExactly(big.key());
        assertThat(findings(plan(cluster, file(big)))).containsExactly("blocked node-selector-mismatch big");
        assertThat(plan(cluster, new WhatIf.Label(List.of(Kinds.NODE.key("", "a")), "a", "b"))
                        .unblocked())
                .containsExactly(big.key());
    }

    @Test
    void aDeletionThatAForeignFinalizerHoldsSaysSo() {
        Cluster cluster = real(node("a", 4, ""), deployment("web", 1, ""));
        assertThat(plan(cluster, new WhatIf.Delete(WEB)).actions().get(0).warnings())
                .isEmpty();
        KubeObject kept = Kinds.DEPLOYMENT.view(
                cluster.get(WEB).json().withIn("metadata", "finalizers", List.of("example.com/keep")));
        assertThat(plan(cluster.with(kept), new WhatIf.Delete(WEB))
                        .actions()
                        .get(0)
                        .warnings())
                .singleElement()
                .asString()
                .contains("Deployment web stays until its finalizer example.com/keep is removed");
    }

    @Test
    void tellsMovedPodsAndTheLowestPoint() {
        Plan plan = plan(
                real(node("a", 4, ""), deployment("web", 2, ""), node("b", 4, "")), new WhatIf.Drain(List.of("a")));
        Plan.WorkloadChange web = plan.workloads().get(0);
        assertThat(List.of(web.ready(), web.lowestReady())).containsExactly(2, 0);
        assertThat(web.departures())
                .extracting(each -> each.why() + " " + each.node() + " " + each.movedTo())
                .containsExactly("EVICTED a b", "EVICTED a b");
    }

    @Test
    void tellsHowManyPodsAreReadyWhenAndIsDatedByItsInput() {
        Cluster cluster = real(node("a", 4, ""), deployment("web", 2, ""), node("b", 4, ""), node("c", 4, ""));
        Plan plan = plan(cluster, new WhatIf.Fail(List.of("a"), false));

        List<Plan.Readiness> steps = plan.workloads().get(0).readiness();
        assertThat(steps).extracting(Plan.Readiness::pods).containsExactly(2, 0, 2);
        assertThat(steps.get(2).elapsed().minus(steps.get(1).elapsed())).hasMinutes(5);
        assertThat(plan.cluster().now()).isAfter(cluster.now());
        assertThat(plan.report().now()).isEqualTo(cluster.now());
    }

    @Test
    void followsPodsThatHaveNoGracePeriod() {
        Cluster cluster =
                real(node("a", 4, ""), deployment("web", 2, "terminationGracePeriodSeconds: 0"), node("b", 4, ""));
        Plan.WorkloadChange web =
                plan(cluster, new WhatIf.Drain(List.of("a"))).workloads().get(0);

        assertThat(List.of(web.lowestReady(), web.ready(), web.moved().size())).containsExactly(0, 2, 2);
    }

    @Test
    void countsPendingPodsThatAreDeleted() {
        Cluster cluster = real(node("a", 4, ""), deployment("web", 6, ""));
        Plan.WorkloadChange web =
                plan(cluster, new WhatIf.Scale(WEB, 3)).workloads().get(0);

        assertThat(web.removed()).isEqualTo(1);
        assertThat(web.removedIdle()).isEqualTo(Map.of("Pending", 2));
    }

    @Test
    void aRollingRestartKeepsItsReplicasReady() {
        Plan.WorkloadChange web = plan(real(node("a", 4, ""), deployment("web", 2, "")), new WhatIf.Restart(WEB))
                .workloads()
                .get(0);
        assertThat(List.of(web.lowestReady(), web.placedCount(), web.removed())).containsExactly(2, 2, 2);
    }

    @Test
    void theVictimsOfPreemptionAreCausedByTheChange() {
        Cluster cluster = real(
                node("a", 2, ""),
                manifest(Kinds.PRIORITY_CLASS, "high", "value: 10"),
                deployment("web", 1, ""),
                pod("bare", ""));
        Plan plan = plan(cluster, file(deployment("vip", 2, "priorityClassName: high")));
        assertThat(findings(plan))
                .containsExactlyInAnyOrder("blocked insufficient-resources web", "blocked no-controller bare");
        assertThat(plan.workloads().stream()
                        .flatMap(each -> each.departures().stream())
                        .map(Plan.Departure::why))
                .containsExactly(Plan.Departure.Why.PREEMPTED, Plan.Departure.Why.PREEMPTED);
    }

    @ParameterizedTest
    @CsvSource({"Delete, /tmp/a, 1", "Recycle, /mnt/a, 1", "Retain, /tmp/a, 0", "Delete, /mnt/a, 0"})
    void namesEachVolumeWhoseDataWouldGo(String policy, String path, int lost) {
        Cluster cluster = real(
                volume("v", "1Gi", "hostPath: {path: " + path + "}, persistentVolumeReclaimPolicy: " + policy),
                claim("c", ""));
        Plan plan = plan(cluster, new WhatIf.Delete(claim("c", "").key()));
        assertThat(plan.deletedVolumes())
                .filteredOn(Plan.DeletedVolume::losesData)
                .hasSize(lost);
        assertThat(findings(plan)).filteredOn("blocked data-deleted v"::equals).hasSize(lost);
    }

    private static Cluster withData(KubeObject... more) {
        KubeObject volume = volume("v", "1Gi", "hostPath: {path: /tmp/a}, persistentVolumeReclaimPolicy: Delete");
        return real(Stream.concat(Stream.of(node("a", 4, ""), volume), Stream.of(more))
                .toArray(KubeObject[]::new));
    }

    @Test
    void aDeletedClaimThatAPodStillHoldsLosesItsDataToo() {
        Cluster cluster =
                withData(claim("c", ""), pod("p", "volumes: [{name: d, persistentVolumeClaim: {claimName: c}}]"));
        Plan plan = plan(cluster, new WhatIf.Delete(claim("c", "").key()));
        assertThat(findings(plan)).contains("blocked data-deleted v");
        assertThat(findings(plan(plan.cluster(), file(claim("other", ""))))).doesNotContain("blocked data-deleted v");
    }

    @Test
    void aScaleDownThatDeletesClaimsIsBlocked() {
        KubeObject set = manifest(
                Kinds.STATEFUL_SET,
                "db",
                "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, volumeClaimTemplates: [{metadata: {name: d}, spec: "
                        + claim("c", "").specJson() + "}], " + template("db", "") + "}");
        assertThat(findings(plan(withData(set), new WhatIf.Scale(set.key(), 0))))
                .containsExactly("blocked data-deleted v");
    }

    @Test
    void anEphemeralVolumeIsNoLoss() {
        Cluster cluster = withData(deployment(
                "web",
                1,
                "volumes: [{name: d, ephemeral: {volumeClaimTemplate: {spec: "
                        + claim("c", "").specJson() + "}}}]"));
        Plan plan = plan(cluster, new WhatIf.Delete(WEB));
        assertThat(plan.deletedVolumes()).hasSize(1);
        assertThat(findings(plan)).isEmpty();
    }

    @Test
    void aDeletedClaimWhoseVolumeWasNotReadMayLoseItsData() {
        Cluster cluster = withData(claim("c", ""))
                .without(Kinds.VOLUME.key("", "v"))
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.VOLUME, Coverage.Gap.FORBIDDEN));
        assertThat(findings(plan(cluster, new WhatIf.Delete(claim("c", "").key()))))
                .containsExactly("unknown data-deleted c");
    }

    @Test
    void aDrainNamesThePodsWhoseEmptyDirGoes() {
        Cluster cluster = real(
                node("a", 4, ""),
                deployment("web", 1, "volumes: [{name: work, emptyDir: {}}]"),
                deployment("plain", 1, ""),
                node("b", 4, ""));
        Plan plan = plan(cluster, new WhatIf.Drain(List.of("a")));
        assertThat(findings(plan)).contains("risk empty-dir-lost web").doesNotContain("risk empty-dir-lost plain");
        assertThat(plan.report().findings().toString())
                .contains(Replicas.pods(cluster, WEB).get(0).name(), "--delete-emptydir-data");
    }

    @Test
    void aRefusedObjectDoesNotStopTheRestOfItsFile() {
        Plan plan = plan(
                real(node("a", 4, ""), quota("pods: '0'")), file(pod("p", ""), manifest(Kinds.NAMESPACE, "shop", "")));
        assertThat(findings(plan)).containsExactly("blocked apply-refused p");
        assertThat(plan.actions().get(0).objects()).isEqualTo(Map.of("created", 1, "refused", 1));
    }

    @Test
    void aCustomResourceIsUnknownOnlyIfItReadsLikeAWorkload() {
        Kind<?> custom = Kinds.of("example.com/v1", "Database", true);
        KubeObject definition = manifest(CustomDefinition.KIND, "databases.example.com", """
                spec: {group: example.com, scope: Namespaced, names: {kind: Database, plural: databases},
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
                """);
        assertThat(findings(plan(real(), file(manifest(custom, "rule", "spec: {port: 80}")))))
                .as("without its definition")
                .containsExactly("unknown not-modelled rule");
        Plan plan = plan(
                real(),
                file(
                        definition,
                        manifest(custom, "db", "spec: {cluster: {replicas: 3}}"),
                        manifest(custom, "rule", "spec: {port: 80}")));
        assertThat(findings(plan)).containsExactly("unknown not-modelled db");
    }

    @Test
    void aBudgetHoldsUpADrain() {
        Cluster cluster = real(
                node("a", 4, ""),
                deployment("web", 1, ""),
                node("b", 4, ""),
                manifest(
                        Kinds.DISRUPTION_BUDGET,
                        "pdb",
                        "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}"));
        assertThat(findings(plan(cluster, new WhatIf.Drain(List.of("a")))))
                .containsExactly("blocked drain-blocked web");
    }

    @Test
    void addedNodesLackTheCordonOfTheirModel() {
        Plan plan = plan(
                real(node("a", 1, "z"), deployment("web", 1, "")),
                new WhatIf.Drain(List.of("a")),
                new WhatIf.AddNodes(1, new NodeModel("a", "", "", Resources.NONE)));
        assertThat(findings(plan)).isEmpty();
        assertThat(plan.workloads().get(0).placed()).containsOnlyKeys("new-node-1");
    }

    @Test
    void whereAnAutoscalerShowsALackOfNodesIsUnknownAndQuotaIsNot() {
        Cluster cluster = real(
                node("a", 2, ""),
                deployment("cluster-autoscaler", 1, ""),
                deployment("web", 1, ""),
                quota("pods: '3'"));
        assertThat(findings(plan(cluster, new WhatIf.Scale(WEB, 3))))
                .containsExactly("blocked quota-exceeded web", "unknown insufficient-resources web");
    }

    @Test
    void saysWhereTheOutcomeHangsOnATie() {
        Cluster cluster = real(node("a", 1, ""), node("b", 1, ""));
        Set<String> outcomes = new TreeSet<>();
        for (String node : List.of("a", "b")) {
            Plan plan = plan(
                    cluster,
                    file(deployment("first", 1, "")),
                    file(deployment("web", 1, "nodeSelector: {kubernetes.io/hostname: " + node + "}")));
            outcomes.addAll(findings(plan));
            assertThat(plan.report().toString()).contains("between 0 and 1 pods ready");
        }
        assertThat(outcomes).containsExactly("blocked insufficient-resources web", "risk depends-on-tie web");
    }

    @Test
    void aTieIsFoundBesideManyPodsThatHaveRoom() {
        Simulation simulation = Sketch.simulated(node("a", 1, "tight"), node("b", 1, "tight"));
        Stream.of("c", "d", "e").forEach(name -> Sketch.apply(simulation, node(name, 110, "wide")));
        String zone = "nodeSelector: {topology.kubernetes.io/zone: %s}";
        for (String node : List.of("a", "b")) {
            Plan plan = plan(
                    simulation.cluster(),
                    file(
                            deployment("first", 1, zone.formatted("tight")),
                            deployment("web", 1, "nodeSelector: {kubernetes.io/hostname: " + node + "}"),
                            deployment("others", 310, zone.formatted("wide"))));
            assertThat(findings(plan))
                    .singleElement()
                    .isIn("blocked insufficient-resources web", "risk depends-on-tie web");
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "9, 5"})
    void playsOnceWhereEveryChoiceOfNodesWorks(int replicas, int seeds) {
        Cluster cluster = real(node("a", 4, ""), node("b", 4, ""));
        assertThat(plan(cluster, file(deployment("web", replicas, ""))).seedsTried())
                .isEqualTo(seeds);
    }

    @Test
    void anOversizedWorkloadStillMeetsItsQuota() {
        Cluster cluster = real(node("a", 4, ""), deployment("cluster-autoscaler", 1, ""), quota("pods: '200'"));
        assertThat(findings(plan(cluster, file(deployment("web", 1_000_000, "")))))
                .contains("blocked quota-exceeded web");
    }

    @Test
    void aProvisionerThatHadNoClaimToAnswerIsUnknown() {
        Plan plan = plan(real(storageClass("s", "example.com/nfs", false)), file(claim("c", "storageClassName: s")));
        assertThat(findings(plan)).containsExactly("unknown provisioner-absent c");
    }

    @Test
    void podsThatWereNotReadMakeRoomUnknown() {
        Cluster cluster = real(node("a", 4, ""), deployment("web", 1, ""))
                .withCoverage(Coverage.COMPLETE.withNamespaces(List.of("default")));
        assertThat(findings(plan(cluster, new WhatIf.Scale(WEB, 2)))).containsExactly("unknown incomplete-input web");
    }

    @Test
    void anUnchangedManifestDoesNotRollASnapshotWithRedactedValues() {
        Deployment web = over(
                deployment("web", 1, ""),
                Kinds.DEPLOYMENT,
                "template: {spec: {containers: [{name: app, image: a, env: [{name: A, value: secret}]}]}}");
        Cluster cluster = real(node("a", 4, ""), web);
        for (Kind<?> kind : List.of(Kinds.DEPLOYMENT, Kinds.REPLICA_SET, Kinds.POD)) {
            cluster = cluster.with(Fixtures.redacted(cluster.list(kind).get(0)));
        }
        assertThat(plan(cluster, file(web)).actions().get(0).objects()).isEqualTo(Map.of("unchanged", 1));
    }

    @Test
    void aBarePodIsLostAlsoIfThePlanMadeIt() {
        assertThat(findings(plan(real(node("a", 4, "")), file(pod("p", "")), new WhatIf.Drain(List.of("a")))))
                .containsExactly("blocked no-controller p");
    }

    @Test
    void anObjectThatOnlyClientSideApplyCannotRecordIsARisk() {
        KubeObject large =
                manifest(Kinds.of("v1", "ConfigMap", true), "large", "data: {a: " + "x".repeat(270_000) + "}");
        assertThat(findings(plan(real(), file(large)))).containsExactly("risk apply-refused large");
    }

    @Test
    void thePodsOfAnOperatorMayOrMayNotComeBack() {
        Cluster bare = real(node("a", 4, ""), pod("db-1", ""), node("b", 4, ""));
        Cluster cluster = bare.with(
                Kinds.POD.view(
                        bare.list(Kinds.POD)
                                .get(0)
                                .json()
                                .edit(
                                        "metadata",
                                        metadata -> metadata.with(
                                                "ownerReferences",
                                                List.of(
                                                        Fixtures.tree(
                                                                "{apiVersion: example.com/v1, kind: Database, name: db, uid: '1', controller: true}"))))));
        Plan plan = plan(cluster, new WhatIf.Drain(List.of("a")));
        assertThat(findings(plan)).containsExactly("unknown not-modelled db");
        assertThat(plan.workloads().get(0).wanted()).isEqualTo(1);
    }

    @Test
    void aMissingNamespaceIsOneFindingUnderAWorkload() {
        KubeObject[] objects = Stream.of(claim("c", ""), deployment("web", 1, ""), quota(""))
                .map(object -> object.kind()
                        .view(object.json().edit("metadata", metadata -> metadata.with("namespace", "shop"))))
                .toArray(KubeObject[]::new);
        assertThat(plan(real(), file(objects)).report().findings())
                .extracting(Finding::summary)
                .containsExactly(
                        "Deployment shop/web would be refused, with 2 more objects: namespaces \"shop\" not found");
    }

    @Test
    void newPodsGetTheSidecarsOfLiveOnesAndTheNotesSaySo() {
        Plan plan = plan(withSidecars(real(node("a", 7, ""), deployment("web", 1, ""))), new WhatIf.Scale(WEB, 3));
        assertThat(plan.workloads().get(0).ready()).isEqualTo(2);
        assertThat(plan.report().notes()).anyMatch(note -> note.contains("the container proxy"));
    }

    @Test
    void aWebhookWhoseEffectNoPodShowsIsNamed() {
        KubeObject webhook = manifest(
                Kinds.MUTATING_WEBHOOKS,
                "mesh",
                "webhooks: [{name: inject.example.com, rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]}]");
        assertThat(plan(real(node("a", 4, "")).with(webhook), file(deployment("web", 1, "")))
                        .report()
                        .assumptions()
                        .all())
                .containsExactly(new Assumption(webhook.key(), Assumption.Why.MAY_CHANGE, "inject.example.com"));
    }

    static Stream<KubeObject> oversized() {
        return Stream.of(
                deployment("web", 2_000_000_000, ""),
                manifest(
                        Kinds.STATEFUL_SET,
                        "web",
                        "spec: {replicas: 2000000000, podManagementPolicy: Parallel, " + template("web", "") + "}"),
                manifest(
                        Kinds.JOB,
                        "web",
                        "spec: {parallelism: 2000000000, template: {spec: " + podSpec("restartPolicy: Never") + "}}"));
    }

    @ParameterizedTest
    @MethodSource("oversized")
    void billionsOfReplicasArePlayedAsFarAsTheNodesReach(KubeObject web) {
        Plan plan = plan(
                real(node("a", 4, "")), file(web), new WhatIf.AddNodes(1, new NodeModel("a", "", "", Resources.NONE)));
        assertThat(findings(plan)).containsExactly("blocked insufficient-resources web");
        assertThat(plan.workloads())
                .extracting(change -> change.ready() + " of " + change.wanted())
                .containsExactly("8 of 2000000000");
        assertThat(plan.cluster().list(Kinds.POD)).hasSize(230);
        assertThat(plan(plan.cluster()).cluster().list(Kinds.POD)).hasSize(230);
    }

    @Test
    void onlyAChangeThatNeedsRoomIsUnknownInOneNamespace() {
        Cluster cluster = real(node("a", 4, ""), deployment("web", 2, ""))
                .withCoverage(Coverage.COMPLETE.withNamespaces(List.of("default")));
        assertThat(findings(plan(cluster, new WhatIf.Scale(WEB, 1)))).isEmpty();
    }

    @Test
    void aSubjectIsAskedOnceForEachShapeOfPod() {
        List<String> asked = new ArrayList<>();
        Assumer counting = new Assumer() {
            @Override
            public void ofWrite(Write write, Premises premises) {
                asked.add(write.operation() + " " + write.object().kind() + "/" + write.subresource());
            }

            @Override
            public void ofPlacement(Pod pod, Premises premises) {
                asked.add("placement");
            }
        };
        Cluster cluster = real(node("a", 64, ""));

        plan(cluster.withControlPlane(cluster.controlPlane().plus(counting)), file(deployment("web", 50, "")));

        assertThat(asked)
                .containsExactly(
                        "CREATE Deployment/", "CREATE ReplicaSet/", "CREATE Pod/", "CREATE Pod/binding", "placement");
    }

    @Test
    void aDrainWithoutTheBudgetsIsUnknown() {
        Cluster cluster = real(node("a", 4, ""), node("b", 4, ""), deployment("web", 2, ""))
                .withCoverage(Coverage.COMPLETE.withUnknown(Kinds.DISRUPTION_BUDGET, Coverage.Gap.FORBIDDEN));
        assertThat(findings(plan(cluster, new WhatIf.Drain(List.of("a")))))
                .containsExactly("unknown incomplete-input web");
    }

    @Test
    void aChangeThatTakesAnAutoscalersRoomInAQuotaIsARisk() {
        Cluster cluster = real(
                node("a", 9, ""),
                quota("cpu: '4'"),
                deployment("web", 1, ""),
                manifest(
                        Kinds.AUTOSCALER,
                        "web",
                        "spec: {maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}"));
        assertThat(findings(plan(cluster, file(deployment("other", 1, "")))))
                .containsExactly("risk autoscaler-over-quota web");
        Plan scaled = plan(cluster, new WhatIf.Scale(WEB, 2));
        assertThat(findings(scaled)).isEmpty();
        assertThat(scaled.actions().get(0).warnings())
                .singleElement()
                .asString()
                .contains("may undo this");
    }

    @ParameterizedTest
    @MethodSource("dev.berth.engine.testing.RecordedCase#all")
    void noChangeCausesNothing(RecordedCase recorded) {
        Plan plan = plan(recorded.snapshot());
        assertThat(findings(plan)).isEmpty();
        assertThat(plan.touched()).isEmpty();
    }
}
