package dev.berth.engine.framework.controller;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.OwnerReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Edits of an object's metadata, for {@link Api#edit}. */
public final class Metadata {
    private Metadata() {}

    public static UnaryOperator<JsonObject> withFinalizer(String finalizer) {
        return object -> object.edit("metadata", meta -> meta.including("finalizers", finalizer));
    }

    public static UnaryOperator<JsonObject> withoutFinalizer(String finalizer) {
        return withoutFinalizers(finalizer::equals);
    }

    public static UnaryOperator<JsonObject> withoutFinalizers(Predicate<String> dropped) {
        return object -> object.edit("metadata", meta -> {
            List<String> rest = new ArrayList<>(meta.strings("finalizers"));
            rest.removeIf(dropped);
            return meta.withNonEmpty("finalizers", rest);
        });
    }

    public static UnaryOperator<JsonObject> withOwner(OwnerReference owner) {
        return object -> withoutOwner(owner.uid())
                .apply(object)
                .edit("metadata", meta -> meta.appending("ownerReferences", owner.toJson()));
    }

    public static UnaryOperator<JsonObject> withoutOwner(String uid) {
        return object -> object.edit(
                "metadata",
                meta -> meta.removing(
                        "ownerReferences", reference -> reference.string("uid").equals(uid)));
    }

    public static UnaryOperator<JsonObject> annotations(UnaryOperator<JsonObject> edit) {
        return object -> object.editIn("metadata", "annotations", edit);
    }
}
