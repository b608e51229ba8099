package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.cel.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The devices of each pool's newest generation, by the nodes that can use them. Any thread may read it. */
final class Inventory {
    private static final Function<List<ResourceSlice>, Inventory> OF_SLICES = Inventory::new;

    /** {@code isComplete} is false while its driver has published only some of its slices. */
    record Pool(
            String name, List<Device> devices, Resources counters, boolean isComplete, List<ResourceSlice> slices) {}

    private final Map<List<String>, Pool> pools = new LinkedHashMap<>();
    private final List<Pool> incomplete = new ArrayList<>();
    private final List<Device> all = new ArrayList<>();
    private final Map<String, List<Device>> local = new HashMap<>();
    private final Map<ResourceSlice.Reach, List<Device>> attached = new LinkedHashMap<>();
    private final Map<List<String>, Boolean> failing = new ConcurrentHashMap<>();

    private final Map<List<Object>, Map<String, Result>> resultsOfAlike = new HashMap<>();

    private Inventory(List<ResourceSlice> slices) {
        Lists.groupBy(slices, slice -> List.of(slice.driver(), slice.poolName()))
                .forEach((id, parts) -> pools.put(id, newest(String.join("/", id), parts)));
        for (Pool pool : pools.values()) {
            if (!pool.isComplete()) {
                incomplete.add(pool);
            }
            for (Device device : pool.devices()) {
                all.add(device);
                String node = device.reach().nodeName();
                (node.isEmpty()
                                ? attached.computeIfAbsent(device.reach(), reach -> new ArrayList<>())
                                : local.computeIfAbsent(node, name -> new ArrayList<>()))
                        .add(device);
            }
        }
    }

    static Inventory of(Cluster cluster) {
        return cluster.derive(ResourceSlice.KIND, OF_SLICES);
    }

    private Pool newest(String name, List<ResourceSlice> slices) {
        long generation =
                slices.stream().mapToLong(ResourceSlice::poolGeneration).max().orElseThrow();
        List<ResourceSlice> current = slices.stream()
                .filter(slice -> slice.poolGeneration() == generation)
                .toList();
        List<Device> devices = new ArrayList<>();
        List<JsonObject> counters = new ArrayList<>();
        for (ResourceSlice slice : current) {
            for (JsonObject json : slice.devices()) {
                List<Object> likeness = List.of(slice.driver(), json);
                devices.add(new Device(
                        slice, json, resultsOfAlike.computeIfAbsent(likeness, unused -> new ConcurrentHashMap<>())));
            }
            counters.addAll(slice.specJson().objects("sharedCounters"));
        }
        boolean isComplete = current.size() == current.get(0).slicesInPool();
        return new Pool(name, devices, Device.countersIn(counters, "name"), isComplete, current);
    }

    List<Device> all() {
        return Collections.unmodifiableList(all);
    }

    Pool poolOf(Device device) {
        return Objects.requireNonNull(
                pools.get(List.of(device.id().driver(), device.id().pool())));
    }

    /** The list is shared: only read it. */
    List<Device> on(Node node) {
        List<Device> found = local.getOrDefault(node.name(), List.of());
        for (Map.Entry<ResourceSlice.Reach, List<Device>> entry : attached.entrySet()) {
            if (entry.getKey().includes(node)) {
                found = new ArrayList<>(found);
                found.addAll(entry.getValue());
            }
        }
        return found;
    }

    @Nullable
    Pool incompleteOn(Node node) {
        return Lists.find(
                incomplete,
                pool -> pool.slices().stream()
                        .anyMatch(slice ->
                                ResourceSlice.Reach.from(slice.specJson()).includes(node)));
    }

    /** Whether these selectors, tried in turn, end in an error on any device. */
    boolean failsOnAny(List<String> selectors) {
        return failing.computeIfAbsent(
                selectors,
                unused -> all.stream().anyMatch(device -> {
                    int unmet = device.firstUnmet(selectors);
                    return unmet >= 0 && device.result(selectors.get(unmet)).isError();
                }));
    }
}
