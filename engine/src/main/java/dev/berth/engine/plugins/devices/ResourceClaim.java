package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Filed;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request for devices. Once it is allocated it holds them, for all the pods for which it is reserved. */
public final class ResourceClaim extends KubeObject implements Filed {
    public static final Kind<ResourceClaim> KIND =
            Kind.namespaced("resource.k8s.io/v1", "ResourceClaim", ResourceClaim.class, ResourceClaim::new);

    static final String FINALIZER = "resource.kubernetes.io/delete-protection";
    static final int MOST_CONSUMERS = 256;

    ResourceClaim(JsonObject json) {
        super(KIND, json);
    }

    ClaimSpec spec() {
        return ClaimSpec.of(specJson());
    }

    boolean isAllocated() {
        return statusJson().has("allocation");
    }

    /** One for each device that it was given. */
    List<JsonObject> results() {
        return statusJson().at("allocation", "devices").objects("results");
    }

    /** Where its devices can be used; null if anywhere. */
    @Nullable
    NodeSelector reach() {
        return NodeSelector.from(statusJson().object("allocation").objectOrNull("nodeSelector"));
    }

    List<JsonObject> consumers() {
        return statusJson().objects("reservedFor");
    }

    boolean isReservedFor(Pod pod) {
        return consumers().stream().anyMatch(consumer -> is(consumer, pod));
    }

    List<JsonObject> consumersBesides(Pod pod) {
        return consumers().stream().filter(consumer -> !is(consumer, pod)).toList();
    }

    /** A file that was written by hand has no uids. */
    static boolean is(JsonObject consumer, Pod pod) {
        return consumer.string("name").equals(pod.name())
                && (pod.uid().isEmpty() || consumer.string("uid").equals(pod.uid()));
    }

    /** Null for a consumer that is no pod. */
    @Nullable
    Key podOf(JsonObject consumer) {
        return consumer.string("resource").equals("pods")
                        && consumer.string("apiGroup").isEmpty()
                ? Kinds.POD.key(namespace(), consumer.string("name"))
                : null;
    }

    /** Its status with the pod among the consumers. */
    static JsonObject reserving(JsonObject status, Pod pod) {
        return status.appending("reservedFor", JsonObject.of("resource", "pods", "name", pod.name(), "uid", pod.uid()));
    }

    /** Its status with only these consumers. With the last of them, the devices go. */
    JsonObject statusFor(List<JsonObject> consumers) {
        return consumers.isEmpty() ? JsonObject.EMPTY : statusJson().with("reservedFor", consumers);
    }

    /** The devices that it keeps from others. */
    @Override
    public List<Object> terms() {
        return results().stream()
                .filter(result -> !result.bool("adminAccess"))
                .<Object>map(Device.Id::of)
                .distinct()
                .toList();
    }

    /** What a quota charges: the worst case of each request. */
    public Map<String, Long> mostDevicesByClass() {
        Map<String, Long> all = new TreeMap<>();
        for (List<Need> request : spec().requests()) {
            Map<String, Long> most = new TreeMap<>();
            request.forEach(need -> most.merge(
                    need.className(), (long) (need.wantsAll() ? Need.MOST_DEVICES : need.count()), Math::max));
            most.forEach((name, count) -> all.merge(name, count, Long::sum));
        }
        return all;
    }
}
