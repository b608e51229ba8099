package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.plugins.references.Secret;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReferencesTest {
    private static final KubeObject NODE = node("n1", 8, "");
    private static final KubeObject SETTINGS = manifest(ConfigMap.KIND, "settings", "data: {broker_url: x}");
    private static final KubeObject DB = manifest(Secret.KIND, "db", "data: {password: eA==}");

    private static Deployment reading(String name, String valueFrom) {
        return Sketch.over(
                deployment(name, 1, ""),
                Kinds.DEPLOYMENT,
                "template: {spec: {containers: [{name: app, image: 'app:1', env: [{name: A, valueFrom: {" + valueFrom
                        + "}}]}]}}");
    }

    private static Fix firstFix(Cluster cluster) {
        return Remedies.addTo(Diagnosis.of(cluster), cluster, cluster, Workers.ONE)
                .findings()
                .get(0)
                .fixes()
                .get(0);
    }

    private static List<String> assumedBy(Cluster cluster, KubeObject applied) {
        Simulation simulation = Simulation.of(cluster);
        AssumptionLog log = new AssumptionLog(LiveGains.of(cluster)).watch(simulation);
        Cluster after = Sketch.apply(simulation, applied).cluster();
        assertThat(after.list(Kinds.POD)).allMatch(Pod::isReady);
        return log.close(after).all().stream().map(AssumptionWording::claim).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret: {secretName: db}",
                "secret: {secretName: db, items: [{key: password, path: p}]}",
                "projected: {sources: [{secret: {name: db}}]}"
            })
    void aPodIsHeldUntilItsSecretComes(String volume) {
        Simulation simulation = Sketch.simulated(NODE, deployment("web", 2, "volumes: [{name: v, " + volume + "}]"));
        new Scene(simulation.cluster())
                .shows("blocked config-missing web", "Secret db does not exist", "spec.template.spec.volumes[0]");

        assertThat(Sketch.apply(simulation, DB).cluster().list(Kinds.POD))
                .hasSize(2)
                .allMatch(Pod::isReady);
    }

    @Test
    void anOptionalReferenceHoldsNothing() {
        assertThat(Scene.of(NODE, reading("web", "secretKeyRef: {name: db, key: a, optional: true}"))
                        .findings())
                .isEmpty();
    }

    @Test
    void aSlipInAKeyGetsAProvenFix() {
        Scene scene = Scene.of(NODE, SETTINGS, reading("web", "configMapKeyRef: {name: settings, key: broker-url}"));

        scene.shows("blocked config-missing web", "has no key broker-url; did you mean broker_url?");
        assertThat(firstFix(scene.cluster()))
                .matches(fix -> fix.proven() && !fix.safe())
                .extracting(Fix::summary)
                .isEqualTo("Read the key broker_url and not broker-url");
    }

    @Test
    void anotherServicesSecretIsNoNearMiss() {
        Scene scene = Scene.of(
                NODE,
                manifest(Secret.KIND, "ts-user-mysql", ""),
                reading("web", "secretKeyRef: {name: ts-order-mysql, key: a}"));

        assertThat(firstFix(scene.cluster()).edits()).isEmpty();
    }

    @Test
    void theKubeletsWordServesWhereSecretsWereNotRead() {
        Scene.of(NODE, reading("web", "secretKeyRef: {name: db, key: password}"))
                .lacking(Secret.KIND, ConfigMap.KIND, Kinds.EVENT)
                .shows("blocked config-missing web", "Secret db does not exist", "(observed)");
    }

    @Test
    void aDeletedSecretIsARiskOnlyWhereAllWereRead() {
        Scene deleted = Scene.of(NODE, DB, reading("web", "secretKeyRef: {name: db, key: password}"))
                .without(Secret.KIND, "db");

        deleted.shows("risk config-missing web");
        assertThat(deleted.lacking(Secret.KIND).findings()).isEmpty();
        assertThat(deleted.without(ConfigMap.KIND, ConfigMap.ROOT_CA).findings())
                .isEmpty();
    }

    @Test
    void onlyWhatNoReadyPodProvesIsAssumed() {
        Cluster unread = Scene.of(NODE, DB, reading("web", "secretKeyRef: {name: db, key: password}"))
                .lacking(Secret.KIND)
                .cluster();

        assertThat(assumedBy(unread, reading("twin", "secretKeyRef: {name: db, key: password}")))
                .isEmpty();
        assertThat(assumedBy(unread, reading("other", "secretKeyRef: {name: tls, key: a}")))
                .singleElement()
                .asString()
                .startsWith("Secret tls exists");
    }

    @Test
    void whatAnOperatorMayMakeIsAssumed() {
        Cluster cluster = Scene.of(NODE)
                .with(manifest(Kinds.of("certs.example/v1", "Certificate", true), "site", "spec: {secretName: tls}"))
                .cluster();

        assertThat(assumedBy(cluster, reading("web", "secretKeyRef: {name: tls, key: tls.crt}")))
                .singleElement()
                .asString()
                .startsWith("Certificate site makes Secret tls");
    }

    @Test
    void aKnownMakerIsCountedOnUntilItReportsAFailure() {
        KubeObject maker =
                manifest(Kinds.of("cert-manager.io/v1", "Certificate", true), "site", "spec: {secretName: tls}");
        KubeObject failing = maker.kind()
                .view(maker.json().with("status", Fixtures.tree("{conditions: [{type: Ready, status: 'False'}]}")));
        String reference = "secretKeyRef: {name: tls, key: tls.crt}";

        assertThat(assumedBy(Scene.of(NODE).with(maker).cluster(), reading("web", reference)))
                .isEmpty();
        assertThat(assumedBy(Scene.of(NODE).cluster().with(failing), reading("web", reference)))
                .hasSize(1);
    }

    @Test
    void aMakerMayListItsSecrets() {
        KubeObject maker = manifest(
                Kinds.of("secrets-store.csi.x-k8s.io/v1", "SecretProviderClass", true),
                "vault",
                "spec: {secretObjects: [{secretName: one}, {secretName: two, data: [{key: password}]}]}");

        assertThat(assumedBy(
                        Scene.of(NODE).with(maker).cluster(),
                        reading("web", "secretKeyRef: {name: two, key: password}")))
                .isEmpty();
    }
}
