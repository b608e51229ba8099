package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;

/** Puts a tool's labels and annotations on a manifest. */
final class Marks {
    private Marks() {}

    static KubeObject on(KubeObject manifest, JsonObject labels, JsonObject annotations) {
        JsonObject labelled = manifest.json().editIn("metadata", "labels", all -> all.withAll(labels));
        return manifest.kind().view(labelled.editIn("metadata", "annotations", all -> all.withAll(annotations)));
    }
}
