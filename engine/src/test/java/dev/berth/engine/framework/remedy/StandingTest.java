package dev.berth.engine.framework.remedy;

import static dev.berth.engine.framework.remedy.Stuck.*;
import static dev.berth.engine.testing.Sketch.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.quota.QuotaUsage;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Losses;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a fix is not proven or not safe, and what its notes then say. */
class StandingTest {
    private static final KubeObject SSD = worker("a", "metadata: {labels: {disk: ssd}}");
    private static final KubeObject MISTYPED = web(1, "nodeSelector: {disk: SSD}");
    private static final String WEBHOOK =
            "webhooks: [{name: inject.example.com, rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]";

    private static Fix best(Cluster cluster) {
        return Played.fixesOf(cluster, "web").get(0);
    }

    private static void assertUnproven(Fix fix, String why) {
        assertThat(fix.proven()).isFalse();
        assertThat(fix.notes()).anyMatch(note -> note.startsWith("Not proven") && note.contains(why));
    }

    @Test
    void withAnAutoscalerAChangedSelectorIsNotSafe() {
        Fix fix = best(cluster(SSD, deployment("cluster-autoscaler", 1, ""), MISTYPED));

        assertThat(Played.brief(fix)).startsWith("proven review: Correct the nodeSelector");
        assertThat(fix.notes()).anyMatch(note -> note.contains("autoscaler must agree"));
    }

    @Test
    void aMutatingWebhookThatNoLivePodShowsLeavesItUnproven() {
        KubeObject webhook = manifest(
                Kinds.MUTATING_WEBHOOKS, "inject", "metadata: {creationTimestamp: '2020-01-01T00:00:00Z'}, " + WEBHOOK);

        assertUnproven(best(cluster(SSD, quota("pods: '0'"), web(1, "")).with(webhook)), "inject.example.com");
        assertThat(best(cluster(SSD, quota("pods: '1'"), web(2, "")).with(webhook))
                        .proven())
                .isTrue();
    }

    @Test
    void aQuotaIsRaisedByWhatInjectedSidecarsNeedToo() {
        Cluster injected = withSidecars(cluster(node("a", 16, ""), quota("cpu: '1'"), web(2, "")));
        ResourceQuota quota = injected.get(Kinds.QUOTA, "default", "team");

        assertThat(best(injected.with(QuotaUsage.recounted(injected, quota))).summary())
                .isEqualTo("Raise quota team to cpu=9");
    }

    @Test
    void aKindThatCouldNotBeReadLeavesItUnproven() {
        Cluster cluster = cluster(SSD, MISTYPED);

        assertUnproven(
                best(cluster.withCoverage(cluster.coverage().withUnknown(Kinds.QUOTA, Coverage.Gap.FORBIDDEN))),
                "resourcequotas");
        assertUnproven(
                best(cluster.withCoverage(cluster.coverage().withNamespaces(List.of("default")))),
                "pods of other namespaces");
    }

    @Test
    void aQuotaIsStillRaisedWhereNodesCannotBeRead() {
        Cluster cluster = cluster(quota("pods: '0'"), web(1, ""));
        Fix fix = best(cluster.withCoverage(cluster.coverage().withUnknown(Kinds.NODE, Coverage.Gap.FORBIDDEN)));

        assertThat(fix.summary()).isEqualTo("Raise quota team to pods=2");
        assertUnproven(fix, "nodes");
    }

    @Test
    void aProvisionerThatHasShownNoSignLeavesItUnproven() {
        Fix fix = best(cluster(
                SSD,
                storageClass("path", "rancher.io/local-path", true),
                claim("data", "storageClassName: path"),
                web(1, "nodeSelector: {disk: SSD}, " + mounting("data"))));

        assertThat(fix.summary()).isEqualTo("Correct the nodeSelector disk=SSD to disk=ssd");
        assertUnproven(fix, "rancher.io/local-path runs");
    }

    @Test
    void aZonePickedBeforeThePodHasANodeLeavesItUnproven() {
        Cluster cluster = cluster(
                node("a", 4, "east"),
                node("b", 4, "west"),
                driver(EBS),
                storageClass("fast", EBS, false),
                claim("data", "storageClassName: fsat"),
                web(1, "nodeSelector: {topology.kubernetes.io/zone: east}, " + mounting("data")));

        assertThat(Played.fixesOf(cluster, "web"))
                .isNotEmpty()
                .noneMatch(fix -> fix.proven() && !fix.summary().contains("remove the nodeSelector"));
    }

    @Test
    void aRedactedPodIsReCreatedByHand() {
        Cluster cluster = cluster(
                SSD,
                over(
                        pod("web", "nodeSelector: {disk: SSD}"),
                        Kinds.POD,
                        "containers: [{name: app, image: x, env: [{name: KEY, value: secret}]}]"));
        Fix fix = best(cluster.with(Fixtures.redacted(cluster.get(Kinds.POD, "default", "web"))));

        assertUnproven(fix, "snapshot hides values");
        assertThat(fix.steps())
                .containsExactly(
                        new Step.Manual(
                                "In your manifest of pod web: set spec.nodeSelector.disk to \"ssd\". Then delete it and apply the manifest."));
        assertThat(fix.edits()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            annotations: {meta.helm.sh/release-name: shop}                                              | managed by Helm: make the change in the release's values
            annotations: {argocd.argoproj.io/tracking-id: shop}                                         | managed by Argo CD
            annotations: {meta.helm.sh/release-name: shop}, labels: {helm.toolkit.fluxcd.io/name: shop} | managed by Flux: make the change in its HelmRelease
            """, quoteCharacter = '`')
    void aManagedObjectIsChangedAtItsSource(String metadata, String note) {
        assertThat(best(cluster(SSD, with(MISTYPED, "metadata: {" + metadata + "}")))
                        .notes())
                .anyMatch(each -> each.contains(note));
    }

    @Test
    void anOperatorMayUndoTheChange() {
        Fix fix = best(ownedBy("Database", cluster(SSD, MISTYPED), Kinds.DEPLOYMENT.key("default", "web")));

        assertUnproven(fix, "operator");
        assertThat(fix.notes()).anyMatch(note -> note.contains("make the change in that Database"));
    }

    @Test
    void aPodOfACustomOwnerIsChangedThroughThatOwner() {
        Fix fix = best(ownedBy(
                "Runner", cluster(SSD, pod("one", "nodeSelector: {disk: SSD}")), Kinds.POD.key("default", "one")));

        assertUnproven(fix, "cannot edit Runner web");
        assertThat(Played.commands(fix))
                .singleElement()
                .asString()
                .startsWith("Change Runner web")
                .contains("nodeSelector.disk to \"ssd\"");
    }

    private static Cluster ownedBy(String kind, Cluster cluster, Key key) {
        return cluster.with(with(
                cluster.get(key),
                "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: %s, name: web, uid: u, controller: true}]}"
                        .formatted(kind)));
    }

    @Test
    void aCronJobIsCorrectedAndItsNewestJobMadeAgain() {
        KubeObject stuck = job("nodeSelector: {disk: SSD}");
        Simulation simulation = simulated(
                SSD,
                manifest(
                        Kinds.CRON_JOB,
                        "web",
                        "spec: {schedule: '@daily', jobTemplate: {spec: " + stuck.specJson() + "}}"));
        JsonObject owner = OwnerReference.controlledBy(simulation.cluster().get(Kinds.CRON_JOB, "default", "web"))
                .toJson();
        Stream.of("web-1", "web-2")
                .forEach(name -> apply(
                        simulation, with(stuck, "metadata: {name: %s, ownerReferences: [%s]}".formatted(name, owner))));
        Fix fix = best(after(simulation));

        assertThat(Played.brief(fix)).startsWith("proven review: Correct the nodeSelector");
        assertThat(Played.carryOut(after(simulation), List.of(fix)).list(Kinds.JOB))
                .singleElement()
                .matches(job -> job.name().equals("web-2") && Losses.isUp(job));
    }

    @Test
    void aFixForAPredictionNamesNoGeneratedObject() {
        Cluster real = cluster(SSD, quota("cpu: '1'"));
        Cluster predicted = cluster(SSD, quota("cpu: '1'"), web(2, ""));
        Fix fix = Remedies.addTo(Diagnosis.of(predicted), predicted, real, Workers.ONE)
                .findings()
                .get(0)
                .fixes()
                .get(0);

        assertThat(fix.proven()).isTrue();
        assertThat(Played.commands(fix)).last().asString().startsWith("annotate replicaset -l app=web -n default");
    }

    @Test
    void replicasThatAnAutoscalerSetsAreNotGivenUp() {
        KubeObject autoscaler = manifest(
                Kinds.AUTOSCALER,
                "web",
                "spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}");

        assertThat(Played.fixesOf(cluster(SSD, quota("cpu: '1'"), web(2, ""), autoscaler), "web"))
                .extracting(Fix::summary)
                .containsExactly("Raise quota team to cpu=3");
    }
}
