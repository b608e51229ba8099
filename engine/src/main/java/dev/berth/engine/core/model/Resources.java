package dev.berth.engine.core.model;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Quantities by resource name, in name order: requests, limits, a quota's hard limits, a node's size. */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";
    public static final String STORAGE = "storage";
    public static final String PODS = "pods";
    public static final Resources NONE = new Resources(new String[0], new Quantity[0]);

    private static final Function<JsonObject, Resources> PARSER = Resources::parse;
    private static final int LONGEST_SCAN = 8;

    // Every pod may have its own, with only a few names, so plain arrays are smaller and faster than a map.
    private final String[] names;
    private final Quantity[] amounts;

    private Resources(String[] names, Quantity[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    public static Resources from(JsonObject json) {
        return json.isEmpty() ? NONE : json.derive(PARSER);
    }

    public static Resources of(Map<String, Quantity> amounts) {
        SortedMap<String, Quantity> sorted = new TreeMap<>(amounts);
        return new Resources(
                sorted.keySet().toArray(new String[0]), sorted.values().toArray(new Quantity[0]));
    }

    /** As {@link #from}, without keeping the result with the tree. */
    public static Resources parse(JsonObject json) {
        Resources parsed = new Resources(new String[json.size()], new Quantity[json.size()]);
        for (int i = 0; i < json.size(); i++) {
            parsed.names[i] = json.keyAt(i);
            parsed.amounts[i] = Quantity.from(json.valueAt(i));
        }
        return parsed;
    }

    public static boolean isHugePages(String name) {
        return name.startsWith("hugepages-");
    }

    /** A resource outside the kubernetes.io domain, such as a GPU. */
    public static boolean isExtended(String name) {
        return name.contains("/") && !name.contains("kubernetes.io/") && !name.startsWith("requests.");
    }

    public boolean isEmpty() {
        return names.length == 0;
    }

    public boolean has(String name) {
        return indexOf(name) >= 0;
    }

    /** The amount, or zero if none is stated. */
    public Quantity get(String name) {
        int index = indexOf(name);
        return index < 0 ? Quantity.ZERO : amounts[index];
    }

    /** Negative if absent. */
    private int indexOf(String name) {
        if (names.length > LONGEST_SCAN) {
            return Arrays.binarySearch(names, name);
        }
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    public Set<String> names() {
        return new AbstractSet<>() {
            @Override
            public Iterator<String> iterator() {
                return Arrays.asList(names).iterator();
            }

            @Override
            public int size() {
                return names.length;
            }
        };
    }

    public void forEach(BiConsumer<String, Quantity> action) {
        for (int i = 0; i < names.length; i++) {
            action.accept(names[i], amounts[i]);
        }
    }

    public Resources with(String name, Quantity amount) {
        return merged(new Resources(new String[] {name}, new Quantity[] {amount}), (old, given) -> given);
    }

    public Resources only(Predicate<String> wanted) {
        Resources kept = new Resources(new String[names.length], new Quantity[names.length]);
        int size = 0;
        for (int i = 0; i < names.length; i++) {
            if (wanted.test(names[i])) {
                kept.names[size] = names[i];
                kept.amounts[size++] = amounts[i];
            }
        }
        return size == names.length ? this : kept.first(size);
    }

    private Resources first(int size) {
        return size == 0 ? NONE : new Resources(Arrays.copyOf(names, size), Arrays.copyOf(amounts, size));
    }

    public Resources plus(Resources other) {
        return merged(other, Quantity::plus);
    }

    public Resources minus(Resources other) {
        return plus(other.times(-1));
    }

    /** The larger amount of each resource. */
    public Resources max(Resources other) {
        return merged(other, Quantity::max);
    }

    /** These amounts, and those of {@code defaults} for the resources that are not stated. */
    public Resources orElse(Resources defaults) {
        return hasAllOf(defaults) ? this : merged(defaults, (stated, unused) -> stated);
    }

    private boolean hasAllOf(Resources other) {
        for (String name : other.names) {
            if (!has(name)) {
                return false;
            }
        }
        return true;
    }

    public Resources times(long factor) {
        Quantity[] scaled = new Quantity[amounts.length];
        Arrays.setAll(scaled, i -> amounts[i].times(factor));
        return new Resources(names, scaled);
    }

    public JsonObject toJson() {
        Map<String, Json> fields = new HashMap<>();
        forEach((name, amount) -> fields.put(name, new JsonString(amount.toString())));
        return JsonObject.copyOf(fields);
    }

    private Resources merged(Resources other, BinaryOperator<Quantity> combine) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        int size = names.length;
        for (String name : other.names) {
            size += has(name) ? 0 : 1;
        }
        Resources merged = new Resources(new String[size], new Quantity[size]);
        for (int at = 0, own = 0, theirs = 0; at < size; at++) {
            int order = own == names.length
                    ? 1
                    : theirs == other.names.length ? -1 : names[own].compareTo(other.names[theirs]);
            merged.names[at] = order <= 0 ? names[own] : other.names[theirs];
            if (order == 0) {
                merged.amounts[at] = combine.apply(amounts[own++], other.amounts[theirs++]);
            } else {
                merged.amounts[at] = order < 0 ? amounts[own++] : other.amounts[theirs++];
            }
        }
        return merged;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Resources resources
                        && Arrays.equals(names, resources.names)
                        && Arrays.equals(amounts, resources.amounts));
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
    }

    /** As quota messages print a list: {@code cpu=1,memory=1Gi}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        forEach((name, amount) -> text.add(name + "=" + amount));
        return text.toString();
    }
}
