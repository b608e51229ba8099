package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.patch.KubectlApply;
import dev.berth.engine.core.schema.Kept;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Which objects of a kind berth reads from a live cluster, and how much of each.
 *
 * @param namespace empty for every namespace that the run covers
 * @param name empty for any
 * @param trim leaves what berth keeps of an object
 * @param isShared whether the objects concern all namespaces, whichever they are in
 */
public record Read(
        String namespace, String name, boolean isMetadataOnly, boolean isShared, UnaryOperator<JsonObject> trim) {
    public static final Read ALL = new Read("", "", false, false, UnaryOperator.identity());
    public static final Read SHARED = new Read("", "", false, true, UnaryOperator.identity());
    /** Without the annotations that may hold a copy of the content. */
    public static final Read METADATA = new Read("", "", true, false, Read::metadataOf);

    public static Read named(String namespace, String name) {
        return new Read(namespace, name, false, true, UnaryOperator.identity());
    }

    /** All objects, of which berth drops the rest as they arrive. */
    public static Read only(UnaryOperator<JsonObject> part) {
        return new Read("", "", false, false, part);
    }

    public boolean covers(Key key) {
        return (namespace.isEmpty() || namespace.equals(key.namespace()))
                && (name.isEmpty() || name.equals(key.name()));
    }

    /** What this read gives of an object. */
    public KubeObject of(KubeObject object) {
        JsonObject kept = trim.apply(object.json());
        return kept.equals(object.json()) ? object : object.kind().view(kept);
    }

    private static JsonObject metadataOf(JsonObject json) {
        return json.only(List.of("apiVersion", "kind"))
                .with(
                        "metadata",
                        json.object("metadata")
                                .withNonEmpty("annotations", marksOf(json))
                                .editEach("managedFields", entry -> entry.without("fieldsV1")));
    }

    /** The annotations that are known to be harmless, such as those that say who manages the object. */
    public static JsonObject marksOf(JsonObject json) {
        Kept place = Kept.in(json);
        JsonObject marks = json.at("metadata", "annotations");
        for (String name : marks.keys()) {
            marks = place.at(List.of("metadata", "annotations", name)).isShown() ? marks : marks.without(name);
        }
        return marks;
    }

    /** The metadata, without what repeats the content. It still says who manages the object. */
    public static JsonObject outline(JsonObject json) {
        JsonObject annotations = json.at("metadata", "annotations").without(KubectlApply.LAST_APPLIED);
        return metadataOf(json).edit("metadata", metadata -> metadata.withNonEmpty("annotations", annotations));
    }
}
