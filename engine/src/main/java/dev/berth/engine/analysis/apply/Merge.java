package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.patch.FieldManager;
import dev.berth.engine.core.patch.KubectlApply;
import dev.berth.engine.core.patch.ManagedFields;
import dev.berth.engine.core.schema.Canonical;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.SchemaSource;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How a manifest becomes the object that is stored. */
interface Merge {
    /** Client-side {@code kubectl apply}. */
    Merge KUBECTL = (live, manifest, cluster) -> KubectlApply.apply(live == null ? null : live.json(), manifest);

    /** Throws {@link ApplyConflict} or {@link PatchException}. {@code live} is null for a new object. */
    JsonObject of(@Nullable KubeObject live, JsonObject manifest, Cluster cluster);

    /** {@code kubectl replace}. */
    static Merge replacing(String manager) {
        return (live, manifest, cluster) ->
                fieldManager(manager, manifest, cluster).update(live == null ? null : live.json(), manifest);
    }

    /** Helm's merge on the client, which takes no notice of other managers. */
    static Merge threeWay(String manager, Predicate<String> isOwn) {
        return (live, manifest, cluster) -> {
            if (live != null && !ManagedFields.areShown(live.json())) {
                return Canonical.of(withoutManagedFields(live, manifest), SchemaSource.typeOf(cluster, manifest));
            }
            JsonObject merged = live == null ? manifest : ManagedFields.merged(live.json(), isOwn, manifest);
            return replacing(manager).of(live, Canonical.of(merged, SchemaSource.typeOf(cluster, merged)), cluster);
        };
    }

    /** It first makes the fields of the managers that it takes over its own, and so removes those that it does not state. */
    static Merge serverSide(String manager, boolean forces, Predicate<String> takesOver) {
        return (live, manifest, cluster) -> {
            if (live != null && !ManagedFields.areShown(live.json())) {
                return withoutManagedFields(live, withoutNulls(manifest));
            }
            JsonObject before =
                    live == null ? null : ManagedFields.handedOver(live.json(), takesOver, manager, cluster.now());
            return fieldManager(manager, manifest, cluster).apply(before, withoutNulls(manifest), forces);
        };
    }

    /** The tool is taken to own what it nearly always does: the selector, and the pod template but for its annotations. */
    private static JsonObject withoutManagedFields(KubeObject live, JsonObject manifest) {
        JsonObject part = JsonObject.EMPTY;
        if (live instanceof Workload workload) {
            part = part.editAt(
                    workload.templatePath(),
                    template -> JsonObject.of("spec", workload.template().spec().json()));
        }
        if (manifest.object("spec").has("selector")) {
            part = part.withIn("spec", "selector", live.specJson().get("selector"));
        }
        return ManagedFields.merged(live.json(), part, manifest);
    }

    /** Charts leave many keys without a value, and to the server those remove nothing of another manager's. */
    private static JsonObject withoutNulls(JsonObject object) {
        JsonObject kept = object;
        for (int i = 0; i < object.size(); i++) {
            String key = object.keyAt(i);
            Json value = object.valueAt(i);
            if (value instanceof JsonObject inner) {
                kept = kept.with(key, withoutNulls(inner));
            } else {
                kept = value == JsonNull.NULL ? kept.without(key) : kept.editEach(key, Merge::withoutNulls);
            }
        }
        return kept;
    }

    private static FieldManager fieldManager(String name, JsonObject manifest, Cluster cluster) {
        Resource resource = Schema.resource(manifest.string("apiVersion"), manifest.string("kind"));
        Type type = SchemaSource.typeOf(cluster, manifest);
        // A custom resource that does not fit its schema is for admission to refuse.
        boolean isTyped = resource != null || SchemaCheck.of(manifest, type).isEmpty();
        return new FieldManager(
                name,
                "",
                isTyped ? type : Type.ANY,
                resource != null && resource.hasSubresource("status"),
                cluster.now());
    }
}
