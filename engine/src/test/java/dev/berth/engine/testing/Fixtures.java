package dev.berth.engine.testing;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.redaction.Quotations;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.engine.plugins.Standard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Objects and clusters for tests, from YAML text or from the recordings of real Kubernetes. */
public final class Fixtures {
    public static final Path ROOT = Path.of(System.getProperty("berth.root"));
    public static final Instant NOW = Instant.parse("2026-01-05T12:00:00Z");

    public static final SnapshotKey KEY = new SnapshotKey("0123456789abcdefghijklmnopqrstuv");

    private Fixtures() {}

    public static JsonObject tree(String yaml) {
        return trees(yaml).get(0);
    }

    public static List<JsonObject> trees(String yaml) {
        List<JsonObject> documents = new ArrayList<>();
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setMaxAliasesForCollections(1000)
                .build();
        for (Object document : new Load(settings).loadAllFromString(yaml)) {
            if (document != null) {
                documents.add((JsonObject) Json.of(document));
            }
        }
        return documents;
    }

    /** Fills in the type, the default namespace, and a uid that equals the name. */
    public static <T extends KubeObject> T object(Kind<T> kind, String name, String yaml) {
        JsonObject given = yaml.isBlank() ? JsonObject.EMPTY : tree(yaml);
        JsonObject skeleton = kind.skeleton("default", name);
        return kind.view(skeleton.withAll(given)
                .with("metadata", skeleton.object("metadata").with("uid", name).withAll(given.object("metadata"))));
    }

    public static KubeObject redacted(KubeObject object) {
        return new Redaction(KEY, 1).apply(object, new Quotations(List.of(object)));
    }

    public static Cluster cluster(KubeObject... objects) {
        return Cluster.of(Standard.CONTROL_PLANE, List.of(objects)).at(NOW);
    }

    /** The folders under recordings/cases or recordings/probes. */
    public static List<Path> recordings(String kind) {
        try (Stream<Path> folders = Files.list(ROOT.resolve("recordings").resolve(kind))) {
            return folders.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonObject read(Path file) {
        try {
            String text = Files.readString(file);
            return file.toString().endsWith(".yaml") ? tree(text) : JsonText.parseObject(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A recording's final cluster, at the time when its last object was made. */
    public static Cluster snapshot(Path folder) {
        List<KubeObject> objects =
                read(folder.resolve("snapshot.json")).array("items").map(Kinds::view);
        return Cluster.of(controlPlaneOf(folder), objects)
                .at(objects.stream()
                        .map(KubeObject::createdAt)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(NOW));
    }

    public static Cluster snapshot(String caseName) {
        return snapshot(ROOT.resolve("recordings/cases").resolve(caseName));
    }

    /** What a case or a set of probes was recorded on. */
    public static ControlPlane controlPlaneOf(Path folder) {
        JsonObject about = Stream.of("case.yaml", "verdicts.json")
                .map(folder::resolve)
                .filter(Files::exists)
                .findFirst()
                .map(Fixtures::read)
                .orElse(JsonObject.EMPTY);
        Path scheduler = folder.resolve("scheduler.yaml");
        ControlPlane plane = Files.exists(scheduler)
                ? Standard.scheduling(Standard.CONTROL_PLANE, read(scheduler))
                : Standard.CONTROL_PLANE;
        return configured(plane, about);
    }

    /** With the release, the gates and the admission plugins that a recording names. */
    public static ControlPlane configured(ControlPlane plane, JsonObject about) {
        return Standard.admitting(plane, about.strings("admissionPlugins"))
                .withGates(FeatureGates.DEFAULT.with(about.strings("featureGates").stream()
                        .map(gate -> gate + "=true")
                        .toList()))
                .running(about.string("kubernetes"));
    }
}
