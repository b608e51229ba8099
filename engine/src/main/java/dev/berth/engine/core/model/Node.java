package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.util.List;
import java.util.function.Function;

public final class Node extends KubeObject {
    private static final Function<JsonArray, List<Taint>> TAINTS = array -> array.map(Taint::from);

    /** An image that the node has already pulled. */
    public record Image(List<String> names, long bytes) {}

    // Several facts are gathered from all nodes whenever one of them changes.
    private final List<Taint> taints;
    private final boolean isCordoned;
    private final boolean isDown;

    Node(JsonObject json) {
        super(Kinds.NODE, json);
        Condition ready = condition("Ready");
        this.taints = specJson().array("taints").derive(TAINTS);
        this.isCordoned = specJson().bool("unschedulable");
        this.isDown = ready != null && !ready.isTrue();
    }

    public List<Taint> taints() {
        return taints;
    }

    public boolean isCordoned() {
        return isCordoned;
    }

    /** Capacity stands in where allocatable is not stated, as the API server defaults it. */
    public Resources allocatable() {
        return Resources.from(statusJson().object(statusJson().has("allocatable") ? "allocatable" : "capacity"));
    }

    public Resources capacity() {
        return Resources.from(statusJson().object(statusJson().has("capacity") ? "capacity" : "allocatable"));
    }

    public boolean isReady() {
        return is("Ready");
    }

    /** Whether its kubelet has stopped reporting or reports that it is not ready. */
    public boolean isDown() {
        return isDown;
    }

    public List<Image> images() {
        return statusJson()
                .array("images")
                .map(image -> new Image(image.strings("names"), image.number("sizeBytes", 0)));
    }

    /** Empty if its kubelet does not report them. */
    public List<String> runtimeHandlers() {
        return statusJson().array("runtimeHandlers").map(handler -> handler.string("name"));
    }

    /** The extended resources of which it has any. */
    public List<String> devices() {
        return allocatable().names().stream()
                .filter(name ->
                        Resources.isExtended(name) && !allocatable().get(name).isZero())
                .toList();
    }
}
