package org.example.licences;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Audit;
import dev.berth.engine.analysis.Auditor;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A kind, a filter, an explanation and a remedy that the engine has never heard of reach every command. */
class OutsidePluginTest {
    private static final ControlPlane EXTENDED =
            Standard.CONTROL_PLANE.plus(KindSpec.of(Licence.KIND, Absence.TRACELESS), new Licences());
    private static final Key CAD = Kinds.DEPLOYMENT.key("default", "cad");
    private static final String CAUSE = "lacks the licence seats";

    /** Each node has room for two of its pods. */
    private static Deployment cad(int replicas) {
        return Sketch.manifest(Kinds.DEPLOYMENT, "cad", """
            spec: {replicas: %d, selector: {matchLabels: {app: cad}}, template: {
              metadata: {labels: {app: cad}, annotations: {%s: seats}},
              spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 2}}}]}}}
            """.formatted(replicas, Licences.ANNOTATION));
    }

    private static Cluster cluster(ControlPlane controlPlane, String licensed, KubeObject... more) {
        // As a reader of files would hand it over, without its view.
        KubeObject licence = Kinds.view(Fixtures.tree(
                "{apiVersion: example.org/v1, kind: Licence, metadata: {name: seats, namespace: default}, spec: {nodes: [%s]}}"
                        .formatted(licensed)));
        Simulation simulation = Simulation.of(Simulation.emptyCluster(controlPlane, Fixtures.NOW));
        Sketch.apply(simulation, Sketch.node("node-1", 4, ""), Sketch.node("node-2", 4, ""), licence);
        return Sketch.apply(simulation, more).cluster();
    }

    @Test
    void withoutThePluginNothingIsStuck() {
        assertThat(Diagnosis.of(cluster(Standard.CONTROL_PLANE, "node-9", cad(1)))
                        .findings())
                .isEmpty();
    }

    @Test
    void whyExplainsIt() {
        assertThat(Diagnosis.of(cluster(EXTENDED, "node-9", cad(1))).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.status()).isEqualTo(Status.BLOCKED);
                    assertThat(finding.summary()).contains(CAUSE);
                    assertThat(finding.causes())
                            .extracting(Cause::object)
                            .contains(Licence.KIND.key("default", "seats"));
                });
    }

    @Test
    void fixProvesItsRemedy() {
        Cluster stuck = cluster(EXTENDED, "node-9", cad(1));
        Fix fix = Remedies.addWithAlternativesTo(Diagnosis.of(stuck), stuck, Workers.ONE)
                .findings()
                .get(0)
                .fixes()
                .get(0);
        assertThat(fix.summary()).isEqualTo("License node-1");
        assertThat(fix.proven()).isTrue();
    }

    @Test
    void planStopsAtTheLicensedRoom() {
        Cluster cluster = cluster(EXTENDED, "node-1", cad(1));
        assertThat(scaled(cluster, 2)).isEmpty();
        assertThat(scaled(cluster, 3))
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains(CAUSE));
    }

    private static List<Finding> scaled(Cluster cluster, int replicas) {
        return Planner.plan(cluster, List.of(state -> new WhatIf.Scale(CAD, replicas)), false, Workers.ONE)
                .report()
                .findings();
    }

    @Test
    void auditNamesTheOnlyLicensedNode() {
        assertThat(fatalNodes("node-2")).isEqualTo(Map.of(CAD, List.of("node-2")));
        assertThat(fatalNodes("node-1, node-2")).isEmpty();
    }

    private static Map<Key, List<String>> fatalNodes(String licensed) {
        return Auditor.audit(cluster(EXTENDED, licensed, cad(1)), object -> true, Workers.ONE, progress -> {})
                .checks()
                .stream()
                .filter(check -> check.question() == Audit.Question.NODE_LOSS)
                .findFirst()
                .orElseThrow()
                .fatal();
    }

    @Test
    void guardWarnsOfAScaleOut() {
        Cluster cluster = cluster(EXTENDED, "node-1", cad(1));
        KubeObject stored = cluster.get(CAD);
        assertThat(WriteVerdict.of(Tally.of(cluster), stored, WriteVerdict.scaled(stored, 2), () -> false))
                .isEmpty();
        assertThat(WriteVerdict.of(Tally.of(cluster), stored, WriteVerdict.scaled(stored, 3), () -> false))
                .singleElement()
                .satisfies(concern -> assertThat(concern.message()).contains(CAUSE));
    }
}
