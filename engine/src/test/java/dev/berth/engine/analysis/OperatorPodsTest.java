package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.pod;
import static dev.berth.engine.testing.Sketch.real;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorPodsTest {
    private static final KubeObject BUDGET =
            manifest(Kinds.DISRUPTION_BUDGET, "db", "spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}");
    private static final WhatIf DRAIN = new WhatIf.Drain(List.of("a"));

    private static Pod instance(String name, String generateName, String spec) {
        return Kinds.POD.view(
                MergePatch.apply(pod(name, "nodeName: a, " + spec).json(), Fixtures.tree("""
            metadata: {generateName: %s, labels: {app: db}, ownerReferences: [{apiVersion: db.example/v1, kind: Database, name: db, uid: db, controller: true}]}""".formatted(generateName))));
    }

    /** The owner is not read, so a simulated cluster would collect its pods. */
    private static Cluster with(int spareCpus, KubeObject... objects) {
        return Sketch.apply(Simulation.of(real(node("a", 4, ""), node("b", spareCpus, ""))), objects)
                .cluster();
    }

    private static Plan plan(Cluster cluster, WhatIf step) {
        return Planner.plan(cluster, List.of(state -> step), false, Workers.ONE);
    }

    private static List<Assumption.Why> assumed(Report report) {
        return report.assumptions().all().stream().map(Assumption::why).toList();
    }

    @Test
    void aDrainUnderABudgetGoesThroughOnAnAssumption() {
        Plan plan = plan(with(4, instance("db-1", "null", ""), instance("db-2", "null", ""), BUDGET), DRAIN);
        assertThat(plan.report().findings()).extracting(Finding::status).containsOnly(Status.UNKNOWN);
        assertThat(assumed(plan.report())).containsExactly(Assumption.Why.OPERATOR_REPLACES_PODS);
        assertThat(plan.cluster().podsOn("b")).extracting(Pod::name).containsExactly("db-1", "db-2");
    }

    @Test
    void aReplacementWithoutRoomIsBlocked() {
        Plan plan = plan(with(1, instance("db-1", "null", ""), instance("db-2", "null", "")), DRAIN);
        assertThat(plan.report().findings())
                .filteredOn(finding -> finding.status() == Status.BLOCKED)
                .extracting(finding -> finding.object().name())
                .containsExactly("db");
    }

    @Test
    void onADeadNodeOnlyAPodWithAGeneratedNameIsReplaced() {
        Plan plan = plan(
                with(4, instance("db-1", "null", ""), instance("db-x7k2p", "db-", "")),
                new WhatIf.Fail(List.of("a"), false));
        assertThat(plan.cluster().podsOn("b"))
                .singleElement()
                .matches(pod -> pod.isReady() && pod.name().matches("db-\\w{5}"));
    }

    @Test
    void aPodThatRunsToItsEndIsNotReplaced() {
        Plan plan = plan(with(4, instance("db-1", "null", "restartPolicy: Never")), DRAIN);
        assertThat(plan.cluster().list(Kinds.POD)).isEmpty();
        assertThat(briefly(plan.report().findings())).containsExactly("unknown not-modelled db");
    }

    @Test
    void anAuditHoldsNoDrainUp() {
        Report report = Auditor.audit(
                        with(4, instance("db-x7k2p", "db-", ""), instance("db-b4c5d", "db-", ""), BUDGET),
                        object -> true,
                        Workers.ONE,
                        step -> {})
                .report();
        assertThat(report.findings()).extracting(Finding::status).containsOnly(Status.UNKNOWN);
        assertThat(assumed(report)).containsExactly(Assumption.Why.OPERATOR_REPLACES_PODS);
    }

    @Test
    void aDrainEvictsThePodsOfAnotherGroupsDaemonSet() {
        Pod agent = Kinds.POD.view(JsonText.parseObject(
                instance("agent", "null", "").json().toString().replace("Database", "DaemonSet")));
        assertThat(briefly(plan(with(4, agent, BUDGET), DRAIN).report().findings()))
                .contains("blocked drain-blocked db");
    }
}
