package dev.berth.engine.plugins.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Templates;
import dev.berth.engine.plugins.workloads.deployment.Rollout;
import dev.berth.engine.plugins.workloads.job.JobPlan;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.RecordedCase;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlansTest {
    private static final String TEMPLATE = """
            selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}""";

    @Test
    void onlyRefusedWorkloadsOfTheRecordingsWantAnything() {
        List<String> wanting = new ArrayList<>();
        for (RecordedCase recording : RecordedCase.all()) {
            Cluster cluster = recording.snapshot();
            for (Kind<? extends Workload> kind :
                    List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET, Kinds.JOB)) {
                for (Workload workload : cluster.list(kind)) {
                    String fact = String.valueOf(recording.facts().get(workload.toString()));
                    // A DaemonSet's fact keeps an old refusal.
                    boolean isFullDaemonSet = fact.matches("\"(\\d+)/\\1 ready;.*");
                    boolean isSilent = workload.name().equals("portal")
                            || List.of("DaemonSet/counted/agent", "StatefulSet/default/cache")
                                    .contains(workload.toString());
                    boolean refused =
                            isSilent || (fact.contains("forbidden") && !isFullDaemonSet && !fact.contains("delete"));
                    assertThat(!Demand.of(cluster, workload).isEmpty())
                            .as("%s in %s", workload, recording)
                            .isEqualTo(refused);
                    if (refused) {
                        wanting.add(workload.name());
                    }
                }
            }
        }
        assertThat(wanting).contains("web-burstable", "make-certs", "portal");
    }

    @ParameterizedTest
    @CsvSource({
        "report-quota-surge-pod, studio, renderer, AWAITS_NEW_PODS",
        "report-sched-antiaffinity-rollout, edge, balancer, AWAITS_NEW_PODS",
        "rule-count-quota-stops-new-replicaset, default, portal, CREATES_REPLICA_SET",
        "mission-quota-by-priority-class, test-quota1, web-burstable, ROLLED_OUT"
    })
    void tellsWhereARolloutStands(String recording, String namespace, String name, Rollout.Stage stage) {
        Cluster cluster = Fixtures.snapshot(recording);
        Deployment deployment = Objects.requireNonNull(cluster.get(Kinds.DEPLOYMENT, namespace, name));
        assertThat(new Rollout(cluster, deployment).stage()).isEqualTo(stage);
    }

    @Test
    void countsBillionsOfReplicasWithoutListingThem() {
        List<Workload> huge = List.of(
                Fixtures.object(Kinds.DEPLOYMENT, "a", "spec: {replicas: 2000000000, " + TEMPLATE + "}"),
                Fixtures.object(
                        Kinds.STATEFUL_SET,
                        "a",
                        "spec: {replicas: 2000000000, podManagementPolicy: Parallel, " + TEMPLATE + "}"),
                Fixtures.object(
                        Kinds.JOB,
                        "a",
                        "spec: {parallelism: 2000000000, completions: 2000000000, completionMode: Indexed, " + TEMPLATE
                                + "}"));
        for (Workload workload : huge) {
            assertThat(Demand.of(Fixtures.cluster(workload), workload))
                    .extracting(Demand::count)
                    .containsExactly(2_000_000_000);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            completions: 5, parallelism: 3 | succeeded: 3 | 2
            parallelism: 3                 | succeeded: 1 | 0
            backoffLimit: 1                | failed: 1    | 1
            backoffLimit: 1                | failed: 2    | 0
            suspend: true                  | active: 0    | 0
            managedBy: example.com/queue   | active: 0    | 0
            completions: 4, parallelism: 4, completionMode: Indexed | completedIndexes: "0-1", failedIndexes: "3" | 1
            """)
    void aJobWantsWhatItsTallyLeaves(String spec, String status, int missing) {
        Job job = Fixtures.object(Kinds.JOB, "a", "{spec: {" + spec + ", " + TEMPLATE + "}, status: {" + status + "}}");
        assertThat(new JobPlan(Fixtures.cluster(job), job).missing()).isEqualTo(missing);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {metadata: {creationTimestamp: null, labels: {pod-template-hash: x}}} | {} | true
            {spec: {resources: {requests: {cpu: 1000m}}, volumes: []}} | {spec: {resources: {requests: {cpu: 1}}}} | true
            {spec: {resources: {requests: {memory: 1G}}}} | {spec: {resources: {requests: {memory: 1Gi}}}} | false
            {spec: {topologySpreadConstraints: [{labelSelector: {}}]}} | {spec: {topologySpreadConstraints: [{}]}} | false
            """)
    void comparesTemplatesByMeaning(String one, String other, boolean same) {
        assertThat(Templates.same(new PodTemplate(Fixtures.tree(one)), new PodTemplate(Fixtures.tree(other))))
                .isEqualTo(same);
    }
}
