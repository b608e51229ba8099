package dev.berth.engine.framework.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.RecordedCase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fixes for the states in which real Kubernetes got stuck. */
class RecordedFixesTest {
    @ParameterizedTest
    @MethodSource("dev.berth.engine.testing.RecordedCase#all")
    void whatKubectlCanFixHasAProvenFixAndEveryFixHolds(RecordedCase recorded) {
        Cluster cluster = recorded.snapshot();
        List<Fix> above = new ArrayList<>();
        for (Finding finding : Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE)
                .findings()) {
            JsonObject expected = recorded.diagnosis().object(finding.object().toString());
            if (finding.status() == Status.BLOCKED) {
                assertThat(finding.fixes()).as("fixes of %s", finding.object()).isNotEmpty();
                assertThat(finding.fixes().get(0).proven() || !expected.bool("fixable"))
                        .as("%s", finding.fixes())
                        .isTrue();
            }
            finding.fixes().forEach(fix -> Played.check(cluster, above, finding.object(), fix));
            finding.fixes().stream().limit(1).forEach(above::add);
        }
    }

    @Test
    void theTaintAndTheDataStay() {
        Cluster cluster = Fixtures.snapshot("mission-taint-and-pinned-volume");
        Fix monitor = Played.fixesOf(cluster, "monitor").get(0);
        Fix db = Played.fixesOf(cluster, "db").get(0);

        Cluster after = Played.carryOut(cluster, List.of(monitor, db));

        assertThat(Played.brief(monitor)).isEqualTo("proven review: Tolerate the taint dedicated=infra:NoSchedule");
        assertThat(monitor.notes()).anyMatch(note -> note.startsWith("The owner of node-01 must agree"));
        assertThat(Played.brief(db))
                .startsWith("proven review: Remove the nodeSelector kubernetes.io/hostname=node-01");
        assertThat(after.podsOn("node-01")).extracting(Pod::name).containsExactly("monitor");
        assertThat(after.podsOn("node-02")).extracting(Pod::name).containsExactly("db");
        assertThat(after.podsOn("node-02").get(0).specJson().without("nodeName"))
                .as("all of the pod but its selector")
                .isEqualTo(cluster.get(Kinds.POD, "default", "db").specJson().without("nodeSelector"));
    }

    @Test
    void aRaisedQuotaIsAwaitedAndItsControllerWoken() {
        Cluster cluster = Fixtures.snapshot("mission-quota-by-priority-class");
        List<Fix> fixes = Played.fixesOf(cluster, "web-guaranteed");

        assertThat(fixes)
                .extracting(Played::brief)
                .containsExactly(
                        "proven review: Raise quota pods-guaranteed to cpu=13, memory=13Gi and pods=13",
                        "proven review: Run 5 replicas and not 10");
        assertThat(Played.commands(fixes.get(0)))
                .extracting(command -> command.split("/")[0])
                .containsExactly("patch resourcequota", "wait resourcequota", "annotate replicaset");
    }

    /** On real Kubernetes, such a wait hung when the StatefulSet made the pod again first. */
    @Test
    void kubectlDoesNotWaitForAPodWhoseNameComesBack() {
        Fix fix = Played.fixesOf(Fixtures.snapshot("stuck-statefulset-keeps-its-pod"), "broker")
                .get(0);

        assertThat(Played.commands(fix))
                .containsExactly("delete pod/broker-2 -n default --ignore-not-found --wait=false");
    }

    /** On real Kubernetes, the patch alone left the pod Pending in 8 of 14 tries. */
    @Test
    void aPatchedClaimIsWrittenAgainToWakeItsPod() {
        Fix fix = Played.fixesOf(Fixtures.snapshot("mission-five-causes-of-a-pending-claim"), "needs-no-class")
                .get(0);

        assertThat(Played.commands(fix))
                .map(command -> command.substring(0, command.indexOf(" -n ")))
                .containsExactly("patch persistentvolumeclaim/no-class", "annotate persistentvolumeclaim/no-class");
    }

    @Test
    void theSameClusterGetsTheSameFixes() {
        Cluster cluster = Fixtures.snapshot("rule-cordon-and-drain");
        assertThat(Played.fixesOf(cluster, "web"))
                .isNotEmpty()
                .isEqualTo(Played.fixesOf(Fixtures.snapshot("rule-cordon-and-drain"), "web"));
    }
}
