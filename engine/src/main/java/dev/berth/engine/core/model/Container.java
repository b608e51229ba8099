package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;

/** A container, with its place in the pod's spec. */
public record Container(JsonObject json, boolean isInit, int index) {
    public String name() {
        return json.string("name");
    }

    public String image() {
        return json.string("image");
    }

    /** An init container that keeps running beside the others. */
    public boolean isSidecar() {
        return isInit && json.string("restartPolicy").equals("Always");
    }

    public Resources requests() {
        return Resources.from(json.object("resources").object("requests"));
    }

    public Resources limits() {
        return Resources.from(json.object("resources").object("limits"));
    }

    /** Its path under the pod's spec, such as {@code initContainers[0]}. */
    public String field() {
        return (isInit ? "initContainers[" : "containers[") + index + "]";
    }

    /** Whether it names the volume in that list, which is {@code volumeMounts} or {@code volumeDevices}. */
    public boolean usesVolume(String list, String volume) {
        for (JsonObject use : json.objects(list)) {
            if (use.string("name").equals(volume)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasPorts() {
        return !json.array("ports").isEmpty();
    }
}
