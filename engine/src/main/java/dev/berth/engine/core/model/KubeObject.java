package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Any Kubernetes object: its whole JSON tree, and a typed view of it. Equality goes by the tree. */
public abstract class KubeObject {
    private static final Function<JsonArray, List<OwnerReference>> OWNERS = array -> array.map(OwnerReference::from);

    private final JsonObject json;
    private final JsonObject metadata;
    private final JsonObject spec;
    private final JsonObject status;
    private final Key key;
    // Every controller asks for these of each pod that it hears of.
    private final String uid;
    private final List<OwnerReference> owners;
    private final @Nullable OwnerReference controller;
    private final boolean isTerminating;

    protected KubeObject(Kind<?> kind, JsonObject json) {
        this.json = json;
        this.metadata = json.object("metadata");
        this.spec = json.object("spec");
        this.status = json.object("status");
        this.key = kind.key(metadata.string("namespace"), metadata.string("name"));
        this.uid = metadata.string("uid");
        this.owners = metadata.array("ownerReferences").derive(OWNERS);
        this.controller = controllerAmong(owners);
        this.isTerminating = metadata.has("deletionTimestamp");
    }

    public final JsonObject json() {
        return json;
    }

    public final JsonObject metadata() {
        return metadata;
    }

    public final JsonObject specJson() {
        return spec;
    }

    public final JsonObject statusJson() {
        return status;
    }

    public final Key key() {
        return key;
    }

    public final Kind<?> kind() {
        return key.kind();
    }

    public final String name() {
        return key.name();
    }

    public final String namespace() {
        return key.namespace();
    }

    public final String uid() {
        return uid;
    }

    public final String resourceVersion() {
        return metadata.string("resourceVersion");
    }

    public final long generation() {
        return metadata.number("generation", 0);
    }

    public final Labels labels() {
        return new Labels(metadata.object("labels"));
    }

    public final Labels annotations() {
        return new Labels(metadata.object("annotations"));
    }

    public final List<String> finalizers() {
        return metadata.strings("finalizers");
    }

    public final List<OwnerReference> owners() {
        return owners;
    }

    public final @Nullable OwnerReference controller() {
        return controller;
    }

    private static @Nullable OwnerReference controllerAmong(List<OwnerReference> owners) {
        for (int i = 0; i < owners.size(); i++) {
            if (owners.get(i).isController()) {
                return owners.get(i);
            }
        }
        return null;
    }

    public final boolean isControlledBy(KubeObject owner) {

        return controller != null && controller.uid().equals(owner.uid());
    }

    public final @Nullable Instant createdAt() {
        return Times.parse(metadata.string("creationTimestamp"));
    }

    /** When its grace period ends, if it has been deleted. */
    public final @Nullable Instant deletionDeadline() {
        return Times.parse(metadata.string("deletionTimestamp"));
    }

    public final boolean isTerminating() {
        return isTerminating;
    }

    public final List<Condition> conditions() {
        return statusJson().array("conditions").map(Condition::new);
    }

    public final @Nullable Condition condition(String type) {
        return Condition.in(statusJson(), type);
    }

    /** Whether the condition is present and True. */
    public final boolean is(String conditionType) {
        Condition condition = condition(conditionType);
        return condition != null && condition.isTrue();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof KubeObject object && key.equals(object.key) && json.equals(object.json);
    }

    @Override
    public final int hashCode() {
        return json.hashCode();
    }

    @Override
    public final String toString() {
        return key.toString();
    }

    public String generateName() {
        return metadata().string("generateName");
    }

    /** Whether it has nothing but its metadata, as when berth did not read the rest. */
    public boolean isOutline() {
        return List.of("apiVersion", "kind", "metadata").containsAll(json().keys());
    }

    /** An ObjectReference to it. */
    public final JsonObject reference() {
        return JsonObject.of("apiVersion", kind().apiVersion(), "kind", kind().name(), "name", name(), "uid", uid())
                .withNonEmpty("namespace", namespace());
    }
}
