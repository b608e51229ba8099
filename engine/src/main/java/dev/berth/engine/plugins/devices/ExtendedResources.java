package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Extended resources that a DeviceClass serves, on the nodes where no device plugin does. */
final class ExtendedResources {
    private static final String OF_ANY_CLASS = "deviceclass.resource.kubernetes.io/";
    private static final String MARK = "resource.kubernetes.io/extended-resource-claim";

    /** Of two classes that name one resource, the newer serves it. */
    private static final Function<List<DeviceClass>, Map<String, String>> NAMED = classes -> classes.stream()
            .filter(each -> !each.extendedResourceName().isEmpty())
            .sorted(Comparator.comparing((DeviceClass each) -> each.metadata().string("creationTimestamp"))
                    .reversed())
            .collect(Collectors.toMap(DeviceClass::extendedResourceName, DeviceClass::name, (newer, older) -> newer));

    private ExtendedResources() {}

    static @Nullable String classOf(Cluster cluster, String resource) {
        if (!resource.startsWith(OF_ANY_CLASS)) {
            return cluster.derive(DeviceClass.KIND, NAMED).get(resource);
        }
        String name = resource.substring(OF_ANY_CLASS.length());
        return cluster.hasGate(DeviceKinds.EXTENDED_RESOURCE) && cluster.get(DeviceClass.KIND, name) != null
                ? name
                : null;
    }

    /** Those that the pod asks for. */
    static List<String> of(Cluster cluster, Footprint footprint) {
        return footprint.others().isEmpty()
                ? List.of()
                : footprint.others().names().stream()
                        .filter(resource -> footprint.of(resource) > 0 && classOf(cluster, resource) != null)
                        .toList();
    }

    /** The claim that the scheduler makes for them. Init containers use the devices of the others again. */
    static PodClaim claim(Cluster cluster, Pod pod, List<String> resources) {
        Footprint footprint = Footprint.askedBy(pod.spec());
        List<JsonObject> requests = new ArrayList<>();
        for (String resource : resources) {
            JsonObject need = JsonObject.of(
                            "deviceClassName", classOf(cluster, resource), "allocationMode", "ExactCount")
                    .with("count", footprint.of(resource));
            requests.add(JsonObject.of("name", requestName(requests.size()), "exactly", need));
        }
        JsonObject metadata = JsonObject.of("annotations", JsonObject.of(MARK, "true"));
        JsonObject spec = JsonObject.of("devices", JsonObject.of("requests", requests));
        ResourceClaim claim = ResourceClaimTemplate.ownedBy(pod, "extended-resources", metadata, spec);
        return new PodClaim("containers", "", pod.key(), claim, resources);
    }

    /** The pod's {@code extendedResourceClaimStatus}. */
    static JsonObject status(Pod pod, List<String> resources, String claim) {
        List<JsonObject> mappings = pod.spec().allContainers().stream()
                .flatMap(container -> resources.stream()
                        .filter(container.requests()::has)
                        .map(resource -> JsonObject.of("containerName", container.name(), "resourceName", resource)
                                .with("requestName", requestName(resources.indexOf(resource)))))
                .toList();
        return JsonObject.of("resourceClaimName", claim, "requestMappings", mappings);
    }

    private static String requestName(int index) {
        return "container-0-request-" + index;
    }
}
