package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.framework.cel.Result;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One device of a slice. Any thread may read it. */
final class Device {
    /** Every look at a device looks this up, so it carries its hash. */
    record Id(int hash, String driver, String pool, String name) {
        Id(String driver, String pool, String name) {
            this(Objects.hash(driver, pool, name), driver, pool, name);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Id id && name.equals(id.name) && pool.equals(id.pool) && driver.equals(id.driver);
        }

        static Id of(JsonObject result) {
            return new Id(result.string("driver"), result.string("pool"), result.string("device"));
        }

        @Override
        public String toString() {
            return driver + "/" + pool + "/" + name;
        }
    }

    private final Id id;
    private final Key slice;
    private final JsonObject json;
    private final ResourceSlice.Reach reach;
    private final List<Taint> taints;
    private final Resources counters;
    private final boolean isShareable;
    private final Map<String, Result> results;

    /** @param results what selectors gave, which equal devices of one driver share */
    Device(ResourceSlice slice, JsonObject json, Map<String, Result> results) {
        this.results = results;
        this.id = new Id(slice.driver(), slice.poolName(), json.string("name"));
        this.slice = slice.key();
        this.json = json;
        this.reach = slice.reachOf(json);
        this.taints = json.array("taints").map(Taint::from);
        this.counters = countersIn(json.objects("consumesCounters"), "counterSet");
        this.isShareable = json.bool("allowMultipleAllocations");
    }

    /** Amounts by {@code set/counter}. */
    static Resources countersIn(List<JsonObject> sets, String nameField) {
        Map<String, Quantity> all = new HashMap<>();
        for (JsonObject set : sets) {
            JsonObject counters = set.object("counters");
            counters.keys()
                    .forEach(name -> all.put(
                            set.string(nameField) + "/" + name,
                            Quantity.from(counters.object(name).get("value"))));
        }
        return Resources.of(all);
    }

    Id id() {
        return id;
    }

    Key slice() {
        return slice;
    }

    JsonObject json() {
        return json;
    }

    ResourceSlice.Reach reach() {
        return reach;
    }

    List<Taint> taints() {
        return taints;
    }

    /** What a partition takes of the hardware that it shares with others. */
    Resources counters() {
        return counters;
    }

    /** Whether several requests may each have a part of its capacity. */
    boolean isShareable() {
        return isShareable;
    }

    /** An attribute's or a capacity's name with its domain, which is the driver unless it is given. */
    String qualified(String name) {
        return name.contains("/") ? name : id.driver() + "/" + name;
    }

    /** With its type, as {@code {"int": 1}}; null if it has none of that name. */
    @Nullable
    Json attribute(String qualifiedName) {
        JsonObject attributes = json.object("attributes");
        return attributes.keys().stream()
                .filter(name -> qualified(name).equals(qualifiedName))
                .findFirst()
                .map(attributes::get)
                .orElse(null);
    }

    /** Its attributes and capacities, by their names without a domain. */
    Map<String, String> properties() {
        Map<String, String> all = new TreeMap<>();
        for (String section : List.of("attributes", "capacity")) {
            json.object(section).forEach((name, typed) -> {
                if (typed instanceof JsonObject holder && !holder.isEmpty()) {
                    Json value = holder.valueAt(holder.size() - 1);
                    all.put(name.substring(name.indexOf('/') + 1), value.plain());
                }
            });
        }
        return all;
    }

    Result result(String selector) {
        Result known = results.get(selector);
        return known != null ? known : results.computeIfAbsent(selector, text -> Selectors.evaluate(text, this));
    }

    /** The place of the first selector that is not true of it, or -1. */
    int firstUnmet(List<String> selectors) {
        for (int i = 0; i < selectors.size(); i++) {
            if (!result(selectors.get(i)).isTrue()) {
                return i;
            }
        }
        return -1;
    }

    Quantity capacity(String name) {
        return Quantity.from(json.at("capacity", name).get("value"));
    }

    /** What a request would take of each capacity, or null if even the unused device has too little. */
    @Nullable
    Resources share(Resources asked) {
        if (asked.isEmpty() && !isShareable) {
            return Resources.NONE;
        }
        Map<String, Quantity> left = new HashMap<>();
        asked.forEach((name, amount) -> left.put(qualified(name), amount));
        Resources share = Resources.NONE;
        for (String name : json.object("capacity").keys()) {
            Quantity amount = rounded(left.remove(qualified(name)), name);
            if (amount == null || amount.exceeds(capacity(name))) {
                return null;
            }
            share = share.with(name, amount);
        }
        return left.isEmpty() ? share : null;
    }

    /** Up to the next amount that the capacity's policy allows; null if it allows none. */
    private @Nullable Quantity rounded(@Nullable Quantity asked, String name) {
        JsonObject policy = json.at("capacity", name, "requestPolicy");
        if (asked == null) {
            return policy.has("default") ? Quantity.from(policy.get("default")) : capacity(name);
        }
        if (policy.has("validValues")) {
            return policy.array("validValues").items().stream()
                    .map(Quantity::from)
                    .filter(valid -> !asked.exceeds(valid))
                    .min(Comparator.naturalOrder())
                    .orElse(null);
        }
        JsonObject range = policy.object("validRange");
        Quantity least = Quantity.from(range.get("min"));
        Quantity step = Quantity.from(range.get("step"));
        Quantity amount = asked.max(least);
        if (step.signum() > 0) {
            Quantity below = least.plus(step.times(amount.minus(least).fits(step)));
            amount = below.equals(amount) ? amount : below.plus(step);
        }
        return range.has("max") && amount.exceeds(Quantity.from(range.get("max"))) ? null : amount;
    }
}
