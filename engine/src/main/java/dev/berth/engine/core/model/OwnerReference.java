package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;

public record OwnerReference(
        String apiVersion, String kind, String name, String uid, boolean isController, boolean blocksDeletion) {
    static OwnerReference from(JsonObject json) {
        return new OwnerReference(
                json.string("apiVersion"),
                json.string("kind"),
                json.string("name"),
                json.string("uid"),
                json.bool("controller"),
                json.bool("blockOwnerDeletion"));
    }

    /** The reference that a controller puts on what it creates. */
    public static OwnerReference controlledBy(KubeObject owner) {
        return new OwnerReference(
                owner.kind().apiVersion(), owner.kind().name(), owner.name(), owner.uid(), true, true);
    }

    /** An owner is in its dependent's namespace, unless its kind has none. */
    public Key key(String namespace) {
        return Kinds.of(apiVersion, kind, !namespace.isEmpty()).key(namespace, name);
    }

    public JsonObject toJson() {
        return JsonObject.of("apiVersion", apiVersion)
                .with("kind", kind)
                .with("name", name)
                .with("uid", uid)
                .with("controller", isController ? true : null)
                .with("blockOwnerDeletion", blocksDeletion ? true : null);
    }
}
