package dev.berth.engine.core.state;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Recent;
import dev.berth.engine.core.model.Resources;
import org.jspecify.annotations.Nullable;

/**
 * What pods take of a node, in the whole numbers that the scheduler counts in: millicores and bytes.
 *
 * @param scoredCpu as scoring sees it, where a container that requests none counts as a small one
 * @param others huge pages and extended resources
 */
public record Footprint(
        long cpu, long memory, long ephemeralStorage, long scoredCpu, long scoredMemory, Resources others) {
    public static final Footprint NONE = new Footprint(0, 0, 0, 0, 0, Resources.NONE);

    private static final Resources SMALL_CONTAINER = Resources.NONE
            .with(Resources.CPU, Quantity.ofMillis(100))
            .with(Resources.MEMORY, Quantity.of(200L << 20, Quantity.Format.BINARY_SI));

    /** By the requests of a pod's only container. Replicas share those, and so one footprint. */
    private static final Recent<JsonObject, Footprint> OF_SOLE_CONTAINER = new Recent<>(json -> {
        Resources requests = Resources.parse(json);
        return of(requests, requests.orElse(SMALL_CONTAINER));
    });

    /** What a pod holds on its node, which differs from its spec during a resize. */
    public static Footprint heldBy(Pod pod) {
        PodSpec spec = pod.spec();
        Container sole = soleContainer(spec);
        if (sole != null && pod.holdsAsAsked(sole)) {
            return sharedBy(sole);
        }
        Resources requests = pod.requests();
        Resources assumed =
                spec.podLevelRequests().isEmpty() ? SMALL_CONTAINER : SMALL_CONTAINER.only(name -> !requests.has(name));
        return of(requests, spec.requests(container -> pod.heldBy(container).orElse(assumed)));
    }

    /** Scoring overlooks the pod-level requests of the pod that is being placed, and counts its containers. */
    public static Footprint askedBy(PodSpec spec) {
        Container sole = soleContainer(spec);
        return sole != null
                ? sharedBy(sole)
                : of(
                        spec.requests(),
                        spec.peak(container -> container.requests().orElse(SMALL_CONTAINER))
                                .plus(spec.overhead()));
    }

    /** As 1.31 scores a pod on its node: sidecars count while it starts, and not beside its containers. */
    public static long scoredWithoutSidecars(PodSpec spec, String resource) {
        Resources sidecars = Resources.NONE;
        long starting = 0;
        long running = 0;
        for (Container container : spec.allContainers()) {
            if (container.isInit()) {
                Resources together = sidecars.plus(container.requests());
                sidecars = container.isSidecar() ? together : sidecars;
                starting = Math.max(
                        starting,
                        amount(resource, together.orElse(SMALL_CONTAINER).get(resource)));
            } else {
                running += amount(
                        resource, container.requests().orElse(SMALL_CONTAINER).get(resource));
            }
        }
        return Math.max(starting, running) + amount(resource, spec.overhead().get(resource));
    }

    /** The container of a pod that has nothing else that takes room, as most have. */
    private static @Nullable Container soleContainer(PodSpec spec) {
        JsonObject json = spec.json();
        JsonArray all = json.array("containers");
        boolean hasMore = json.has("overhead")
                || json.has("resources")
                || !json.array("initContainers").isEmpty();
        return !hasMore && all.size() == 1 && all.get(0) instanceof JsonObject sole
                ? new Container(sole, false, 0)
                : null;
    }

    private static Footprint sharedBy(Container sole) {
        return OF_SOLE_CONTAINER.of(sole.json().object("resources").object("requests"));
    }

    private static Footprint of(Resources requests, Resources scored) {
        return new Footprint(
                requests.get(Resources.CPU).milliValue(),
                requests.get(Resources.MEMORY).value(),
                requests.get(Resources.EPHEMERAL_STORAGE).value(),
                scored.get(Resources.CPU).milliValue(),
                scored.get(Resources.MEMORY).value(),
                othersOf(requests));
    }

    private static Resources othersOf(Resources requests) {
        for (String name : requests.names()) {
            if (isOther(name)) {
                return requests.only(Footprint::isOther);
            }
        }
        return Resources.NONE;
    }

    private static boolean isOther(String name) {
        return Resources.isHugePages(name) || name.contains("/");
    }

    /** Millicores for cpu, and whole units for anything else. */
    public static long amount(String resource, Quantity quantity) {
        return resource.equals(Resources.CPU) ? quantity.milliValue() : quantity.value();
    }

    public long of(String resource) {
        return switch (resource) {
            case Resources.CPU -> cpu;
            case Resources.MEMORY -> memory;
            case Resources.EPHEMERAL_STORAGE -> ephemeralStorage;
            default -> others.get(resource).value();
        };
    }

    Footprint plus(Footprint other) {
        return new Footprint(
                cpu + other.cpu,
                memory + other.memory,
                ephemeralStorage + other.ephemeralStorage,
                scoredCpu + other.scoredCpu,
                scoredMemory + other.scoredMemory,
                others.plus(other.others));
    }

    Footprint minus(Footprint other) {
        return new Footprint(
                cpu - other.cpu,
                memory - other.memory,
                ephemeralStorage - other.ephemeralStorage,
                scoredCpu - other.scoredCpu,
                scoredMemory - other.scoredMemory,
                other.others.isEmpty() ? others : others.minus(other.others));
    }
}
