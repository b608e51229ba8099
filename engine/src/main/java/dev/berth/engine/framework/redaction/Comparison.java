package dev.berth.engine.framework.redaction;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.Cluster;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a stored object's placeholders into its manifest wherever the value is unchanged, so that the two compare as
 * they would in the real cluster. It goes by where the placeholders are, so it needs no snapshot's keep-list.
 */
public final class Comparison {
    private final SnapshotKey key;
    private final KubeObject live;
    private final JsonObject manifest;
    private final boolean assumesOfTemplate;
    private int assumed;

    /** A value that the key cannot compare is taken as unchanged, and is never looked at. */
    public Comparison(Cluster cluster, KubeObject live, JsonObject given, SnapshotKey key) {
        this.key = key;
        this.live = live;
        matched(live.specJson().object("template"), given.at("spec", "template"), true);
        this.assumesOfTemplate = assumed > 0;
        JsonObject matched = matched(live.json(), given, true);
        // A changed value may be that of an earlier revision, whose pods may still be there.
        for (KubeObject dependent : cluster.dependentsOf(live.uid())) {
            if (dependent.kind().equals(Kinds.REPLICA_SET)) {
                matched = matched(JsonObject.of("spec", dependent.specJson()), matched, false);
            } else if (dependent.kind().equals(Kinds.CONTROLLER_REVISION)) {
                matched = matched(dependent.json().object("data"), matched, false);
            }
        }
        this.manifest = matched;
    }

    public JsonObject manifest() {
        return manifest;
    }

    /** Whether a value may have changed unseen. */
    public boolean assumes() {
        return assumed > 0;
    }

    /** Whether that value is in the pod template. */
    public boolean assumesOfTemplate() {
        return assumesOfTemplate;
    }

    private JsonObject matched(JsonObject stored, JsonObject given, boolean mayAssume) {
        JsonObject result = given;
        for (int i = 0; i < given.size(); i++) {
            String field = given.keyAt(i);
            result = result.with(
                    field, matched(stored.get(field), given.valueAt(i), Kept.nameOf(given, field), mayAssume));
        }
        return result;
    }

    private Json matched(@Nullable Json stored, Json given, String name, boolean mayAssume) {
        if (stored instanceof JsonObject before && given instanceof JsonObject after) {
            return matched(before, after, mayAssume);
        }
        if (stored instanceof JsonArray before && given instanceof JsonArray after) {
            List<Json> items = new ArrayList<>();
            for (Json item : after) {
                items.add(matched(counterpart(before, item, items.size()), item, name, mayAssume));
            }
            return JsonArray.of(items);
        }
        return stored instanceof JsonString placeholder
                        && given instanceof JsonString text
                        && Placeholders.isOne(placeholder.value())
                        && standsFor(placeholder.value(), name, text.value(), mayAssume)
                ? stored
                : given;
    }

    private boolean standsFor(String placeholder, String name, String value, boolean mayAssume) {
        if (Placeholders.isSalted(placeholder)) {
            return placeholder.equals(Placeholders.salted(live.annotations().getOrEmpty(Redaction.ANNOTATION), value));
        }
        if (Placeholders.opens(key, placeholder)) {
            return placeholder.equals(
                    Placeholders.keyed(key, Placeholders.saltOf(placeholder), live.namespace(), name, value));
        }
        // An empty value is never hidden, so it is a change that anyone can see.
        boolean assumes = mayAssume && !value.isEmpty();
        assumed += assumes ? 1 : 0;
        return assumes;
    }

    /** The item at the same index, unless the items have names and another has this one's. */
    private static @Nullable Json counterpart(JsonArray stored, Json item, int index) {
        String there = index < stored.size() ? nameOf(stored.get(index)) : null;
        if (there != null && (there.equals(nameOf(item)) || Placeholders.isOne(there))) {
            return stored.get(index);
        }
        return Lists.find(
                stored.items(), each -> !nameOf(item).isEmpty() && nameOf(each).equals(nameOf(item)));
    }

    private static String nameOf(Json item) {
        return item instanceof JsonObject object ? object.string("name") : "";
    }
}
