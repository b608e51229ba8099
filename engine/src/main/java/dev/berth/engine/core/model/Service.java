package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import java.util.List;
import java.util.function.Function;

public final class Service extends KubeObject implements PodSelector {

    private static final Function<JsonObject, LabelSelector> SELECTOR =
            json -> LabelSelector.matching(new Labels(json));

    Service(JsonObject json) {
        super(Kinds.SERVICE, json);
    }

    @Override
    public LabelSelector selector() {
        return hasSelector() ? specJson().object("selector").derive(SELECTOR) : LabelSelector.NOTHING;
    }

    public boolean isExternalName() {
        return specJson().string("type").equals("ExternalName");
    }

    public boolean isLoadBalancer() {
        return specJson().string("type").equals("LoadBalancer");
    }

    public boolean hasLoadBalancerAddress() {
        return !statusJson().object("loadBalancer").objects("ingress").isEmpty()
                || !specJson().strings("externalIPs").isEmpty();
    }

    public boolean publishesUnreadyPods() {
        return specJson().bool("publishNotReadyAddresses");
    }

    /** Without one, somebody else keeps its endpoints. */
    public boolean hasSelector() {
        return !specJson().object("selector").isEmpty() && !isExternalName();
    }

    /** Whether the pod is a ready endpoint of at least one of its ports. */
    public boolean isServedBy(Pod pod) {
        return countsAsReady(pod) && selector().matches(pod.labels()) && findsPortOn(pod);
    }

    public boolean countsAsReady(Pod pod) {
        return pod.isActive() && (pod.isReady() || (publishesUnreadyPods() && pod.startedAt() != null));
    }

    public boolean findsPortOn(Pod pod) {
        List<JsonObject> ports = specJson().objects("ports");
        return ports.isEmpty() || ports.stream().anyMatch(port -> targetOn(port, pod) > 0);
    }

    /** The pod's port to which one of a Service's ports leads; 0 if the pod has none of that name. */
    public static int targetOn(JsonObject port, Pod pod) {
        if (!(port.get("targetPort") instanceof JsonString name)) {
            return port.integer("targetPort", port.integer("port", 0));
        }
        return pod.spec().allContainers().stream()
                .filter(container -> !container.isInit() || container.isSidecar())
                .flatMap(container -> container.json().objects("ports").stream())
                .filter(each -> each.string("name").equals(name.value())
                        && each.string("protocol", "TCP").equals(port.string("protocol", "TCP")))
                .mapToInt(each -> each.integer("containerPort", 0))
                .findFirst()
                .orElse(0);
    }
}
