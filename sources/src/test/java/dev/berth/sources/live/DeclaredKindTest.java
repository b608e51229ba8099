package dev.berth.sources.live;

import static dev.berth.sources.live.MockApi.page;
import static dev.berth.sources.live.MockApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.references.References;
import dev.berth.engine.plugins.references.Secret;
import dev.berth.engine.testing.Fixtures;
import dev.berth.sources.Dumps;
import dev.berth.sources.Snapshot;
import dev.berth.sources.live.MockApi.Answer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kind that is declared outside the engine. */
class DeclaredKindTest {
    private static final class Toy extends KubeObject {
        static final Kind<Toy> KIND =
                Kind.namespaced("toys.example/v1", "Toy", Toy.class, Toy::new).keeping("spec.colour");

        Toy(JsonObject json) {
            super(KIND, json);
        }

        String colour() {
            return specJson().string("colour");
        }
    }

    private static final KindSpec<Toy> SPEC = KindSpec.of(Toy.KIND, Absence.TRACELESS)
            .ifServed()
            .defaults(json -> json.edit("spec", spec -> spec.withDefault("colour", "red")))
            .validation(root -> root.get("spec").get("colour").oneOf("red", "blue"))
            .updateValidation((root, before) -> root.get("spec").get("colour").immutable(Json.of(before.colour())));
    private static final ControlPlane WITH_TOYS = Standard.CONTROL_PLANE.plus(SPEC);
    private static final JsonObject BALL =
            Toy.KIND.skeleton("default", "ball").with("spec", JsonObject.of("colour", "blue", "word", "sesame"));
    private static final String TOYS = "/apis/toys.example/v2/.*toys";

    @TempDir
    Path folder;

    @Test
    void aDumpGivesItsViewAndASnapshotKeepsOnlyWhatItLists() throws IOException {
        String snapshot = snapshot(dump(
                WITH_TOYS,
                BALL.edit("metadata", metadata -> metadata.without("namespace")).toString()));

        assertThat(snapshot).doesNotContain("sesame");
        assertThat(dump(WITH_TOYS, snapshot).list(Toy.KIND, "default"))
                .extracting(Toy::colour)
                .containsExactly("blue");
    }

    @Test
    void aSnapshotFromBeforeTheKindDoesNotShowThatThereAreNone() throws IOException {
        String earlier = snapshot(Dumps.empty(Standard.CONTROL_PLANE).cluster());
        String later = snapshot(Dumps.empty(WITH_TOYS).cluster());

        assertThat(dump(WITH_TOYS, earlier).coverage().notShown()).containsExactly(Toy.KIND);
        assertThat(dump(WITH_TOYS, later).coverage().notShown()).isEmpty();
    }

    @Test
    void theWritePathFillsItInAndValidatesIt() {
        Cluster empty = Dumps.empty(WITH_TOYS).cluster();
        Cluster cluster =
                WritePath.create(empty, Kinds.view(BALL.without("spec"))).cluster();

        assertThat(cluster.list(Toy.KIND)).extracting(Toy::colour).containsExactly("red");
        assertThatThrownBy(() -> WritePath.update(cluster, Kinds.view(BALL)))
                .hasMessageContaining("field is immutable");
        assertThatThrownBy(() ->
                        WritePath.create(empty, Kinds.view(BALL.with("spec", JsonObject.of("colour", "grey")))))
                .hasMessageContaining("spec.colour: Unsupported value");
    }

    @Test
    void objectsThatWereThereBeforeThePluginGetItsView() {
        Cluster plain = Cluster.empty(Standard.CONTROL_PLANE).with(Kinds.view(BALL));

        assertThat(plain.withControlPlane(WITH_TOYS).list(Toy.KIND))
                .extracting(Toy::colour)
                .containsExactly("blue");
    }

    @Test
    void itIsReadUnderTheVersionThatIsServed() throws IOException {
        try (MockApi api = serving(page("", new Toy(BALL)))) {
            assertThat(live(api, SPEC).list(Toy.KIND)).extracting(Toy::colour).containsExactly("blue");
        }
    }

    @Test
    void itIsEmptyWhereItIsNotServedAndUnknownWhereItIsForbidden() throws IOException {
        try (MockApi without = new MockApi();
                MockApi forbidding = serving(status(403))) {
            assertThat(live(without, SPEC).coverage().knows(Toy.KIND)).isTrue();
            assertThat(without.requests).noneMatch(request -> request.contains("/toys?"));
            assertThat(live(forbidding, SPEC).coverage().knows(Toy.KIND)).isFalse();
        }
    }

    @Test
    void onlyMetadataIsAskedForAndKept() throws IOException {
        try (MockApi api = serving(page("", new Toy(BALL)))) {
            assertThat(live(api, SPEC.reading(Read.METADATA)).list(Toy.KIND))
                    .extracting(Toy::colour)
                    .containsExactly("");
            assertThat(api.headers).contains("accept=application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");
        }
    }

    @Test
    void aNarrowReadAsksForNoMore() throws IOException {
        try (MockApi api = serving(page(""))) {
            Cluster cluster = live(api, SPEC.reading(Read.named("attic", ""), Read.named("default", "gone")));

            assertThat(api.requests.stream().filter(request -> request.contains("toys.example/v2/")))
                    .containsExactlyInAnyOrder(
                            "GET /apis/toys.example/v2/namespaces/attic/toys?limit=2000",
                            "GET /apis/toys.example/v2/namespaces/default/toys/gone");
            assertThat(cluster.coverage().knows(Toy.KIND)).isTrue();
        }
    }

    private static MockApi serving(Answer toys) throws IOException {
        return new MockApi()
                .on("/apis", MockApi.groups("toys.example/v2"))
                .on("/apis/toys.example/v2", new Answer(200, "{\"resources\": [{\"name\": \"toys\"}]}"))
                .on(TOYS, toys);
    }

    private Cluster live(MockApi api, KindSpec<Toy> spec) throws IOException {
        Connection connection =
                MockApi.connection(api.kubeconfig(folder, "", "{token: t}"), null, Duration.ofMinutes(1), Map.of());
        return LiveCluster.read(Standard.CONTROL_PLANE.plus(spec), connection, null, progress -> {})
                .cluster();
    }

    private static Cluster dump(ControlPlane controlPlane, String text) {
        return Dumps.read(
                        controlPlane,
                        List.of("-"),
                        new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
                        null)
                .cluster();
    }

    private static String snapshot(Cluster cluster) throws IOException {
        StringWriter out = new StringWriter();
        new Snapshot(cluster, null, new Redaction(Fixtures.KEY, 1)).write(out);
        return out.toString();
    }

    @Test
    void aMakerThatHasYetToMakeItsSecretIsReadAndKept() throws IOException {
        Kind<?> kind = Kinds.of("external-secrets.io/v1beta1", "ExternalSecret", true);
        KubeObject maker =
                kind.create("shop", "db", JsonObject.of("target", JsonObject.of("name", "db-login"), "word", "sesame"));
        try (MockApi api = servingMakers(page("", maker));
                MockApi broken = servingMakers(new Answer(500, "{}"))) {
            String snapshot = snapshot(live(api, SPEC));
            assertThat(snapshot).doesNotContain("sesame");
            assertThat(References.makerOf(dump(WITH_TOYS, snapshot), Secret.KIND.key("shop", "db-login")))
                    .isNotNull();
            assertThat(api.requests).noneMatch(request -> request.contains("cert-manager"));
            assertThat(live(broken, SPEC).coverage().unknownKinds()).containsKey(kind);
        }
    }

    private static MockApi servingMakers(Answer list) throws IOException {
        return new MockApi()
                .on("/apis", new Answer(200, """
                        {"groups": [{"name": "external-secrets.io", "versions": [{"groupVersion": "external-secrets.io/v1beta1"}]}]}"""))
                .on("/apis/external-secrets.io/v1beta1", new Answer(200, """
                        {"resources": [{"name": "externalsecrets", "kind": "ExternalSecret", "namespaced": true}]}"""))
                .on(".*/externalsecrets", list);
    }
}
