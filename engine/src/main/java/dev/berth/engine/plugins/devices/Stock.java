package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The devices as one pod finds them: which are tainted, and what is left of each. */
final class Stock {
    private final Cluster cluster;
    private final Inventory inventory;
    private final List<DeviceTaintRule> rules;
    private final boolean isUnused;
    private final Map<String, Resources> countersLeft = new HashMap<>();

    /** @param isUnused whether to take it that no claim holds anything */
    Stock(Cluster cluster, boolean isUnused) {
        this.cluster = cluster;
        this.inventory = Inventory.of(cluster);
        this.rules = cluster.list(DeviceTaintRule.KIND);
        this.isUnused = isUnused;
    }

    Inventory inventory() {
        return inventory;
    }

    boolean isHeld(Device device) {
        return !isUnused && !cluster.keys(Index.FILED, device.id()).isEmpty();
    }

    /** The first taint that keeps the request from the device, or null. */
    @Nullable
    Taint barring(Need need, Device device) {
        if (device.taints().isEmpty() && rules.isEmpty()) {
            return null;
        }
        return Stream.concat(
                        device.taints().stream(),
                        rules.stream()
                                .filter(rule -> rule.selects(cluster, device))
                                .map(DeviceTaintRule::taint))
                .filter(taint -> taint.forbidsScheduling() && !need.tolerates(taint))
                .findFirst()
                .orElse(null);
    }

    /** What claims have taken of a device that several may have; null if one has it whole. */
    @Nullable
    Resources taken(Device device) {
        Resources taken = Resources.NONE;
        for (ResourceClaim claim :
                isUnused ? List.<ResourceClaim>of() : cluster.find(ResourceClaim.KIND, Index.FILED, device.id())) {
            for (JsonObject result : claim.results()) {
                if (Device.Id.of(result).equals(device.id()) && !result.bool("adminAccess")) {
                    if (!result.has("shareID")) {
                        return null;
                    }
                    taken = taken.plus(Resources.from(result.object("consumedCapacity")));
                }
            }
        }
        return taken;
    }

    /** What the partitions that are held leave of the counters in this one's pool. */
    Resources countersLeft(Device partition) {
        Inventory.Pool pool = inventory.poolOf(partition);
        return countersLeft.computeIfAbsent(
                pool.name(),
                name -> pool.devices().stream()
                        .filter(this::isHeld)
                        .map(Device::counters)
                        .reduce(pool.counters(), Resources::minus));
    }
}
