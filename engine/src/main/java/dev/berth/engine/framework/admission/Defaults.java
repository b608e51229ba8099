package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.ControlPlane;

/** The values that the API server fills in when it reads an object, whatever else the cluster holds. */
public final class Defaults {
    private Defaults() {}

    /** Gives the same instance if nothing is missing. Throws {@code InvalidValueException} for a malformed quantity. */
    @SuppressWarnings("unchecked") // A kind's view is always of one class.
    public static <T extends KubeObject> T apply(ControlPlane controlPlane, T object) {
        JsonObject filled = filled(controlPlane, object.kind(), object.json());
        return filled.equals(object.json()) ? object : (T) object.kind().view(filled);
    }

    /** A pod template with its defaults, as any workload holds it. */
    public static JsonObject ofTemplate(JsonObject template) {
        return PodDefaults.ofTemplate(
                Decoding.of(JsonObject.of("apiVersion", "v1", "kind", "PodTemplate", "template", template))
                        .object("template"));
    }

    static JsonObject filled(ControlPlane controlPlane, Kind<?> kind, JsonObject given) {
        if (kind.equals(Kinds.POD)) {
            return given.edit("metadata", Decoding::ofMetadata)
                    .with("spec", PodDefaults.ofPod(given.object("spec"), controlPlane.gates()));
        }
        return KindSpec.in(controlPlane, kind).defaulted(Decoding.of(given));
    }
}
