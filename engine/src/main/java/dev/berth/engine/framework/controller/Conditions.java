package dev.berth.engine.framework.controller;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import java.time.Instant;

/** Edits of the {@code conditions} of a status. */
public final class Conditions {
    private Conditions() {}

    /** An empty reason or message is left out. */
    public static JsonObject of(String type, boolean holds, String reason, String message) {
        return JsonObject.of("type", type, "status", holds ? "True" : "False")
                .withNonEmpty("reason", reason)
                .withNonEmpty("message", message);
    }

    /** Puts the condition in the place of the one of its type. The transition time moves only when its status does. */
    public static JsonObject set(JsonObject status, JsonObject condition, Instant now) {
        JsonArray all = status.array("conditions");
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i) instanceof JsonObject old && old.string("type").equals(condition.string("type"))) {
                boolean flips = !old.string("status").equals(condition.string("status"));
                JsonObject merged = old.without("reason").without("message").withAll(condition);
                return status.with("conditions", all.with(i, flips ? stamped(merged, now) : merged));
            }
        }
        return status.with("conditions", all.plus(stamped(condition, now)));
    }

    /** The same for a pod, whose conditions have a probe time that is null. */
    public static JsonObject setOfPod(JsonObject status, JsonObject condition, Instant now) {
        return set(status, condition.with("lastProbeTime", JsonNull.NULL), now);
    }

    public static JsonObject remove(JsonObject status, String type) {
        return Condition.in(status, type) == null
                ? status
                : status.removing(
                        "conditions", condition -> condition.string("type").equals(type));
    }

    private static JsonObject stamped(JsonObject condition, Instant now) {
        return condition.with("lastTransitionTime", Times.format(now));
    }

    /** Tells a pod's owner why it is about to go. */
    public static void markDisrupted(Pod pod, String reason, String message, Api api) {
        api.editStatus(
                pod.key(),
                status -> setOfPod(
                        status,
                        of("DisruptionTarget", true, reason, message),
                        api.cluster().now()));
    }
}
