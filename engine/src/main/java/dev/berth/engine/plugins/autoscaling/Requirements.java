package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Requirement;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** For each of some labels, the values that it may have. Requirements intersect. */
public record Requirements(SortedMap<String, ValueSet> byKey) {
    public static final Requirements NONE = new Requirements(new TreeMap<>());

    public static Requirements of(Labels labels) {
        Requirements all = NONE;
        for (String key : labels.keys()) {
            all = all.and(key, ValueSet.of(List.of(labels.getOrEmpty(key))));
        }
        return all;
    }

    public static Requirements of(List<Requirement> requirements) {
        Requirements all = NONE;
        for (Requirement each : requirements) {
            all = all.and(each.key(), ValueSet.of(each.operator().apiName(), each.values()));
        }
        return all;
    }

    /** The label's present name. A storage driver's own label for the zone counts as the zone. */
    public static String normalized(String key) {
        return key.startsWith("topology.") && key.endsWith("/zone")
                ? Labels.ZONE
                : Labels.RENAMED.getOrDefault(key, key);
    }

    public ValueSet get(String key) {
        return byKey.getOrDefault(key, ValueSet.ANY);
    }

    public boolean has(String key) {
        return byKey.containsKey(key);
    }

    public Requirements and(String key, ValueSet values) {
        SortedMap<String, ValueSet> more = new TreeMap<>(byKey);
        more.merge(normalized(key), values, ValueSet::and);
        return new Requirements(more);
    }

    public Requirements and(Requirements other) {
        SortedMap<String, ValueSet> both = new TreeMap<>(byKey);
        other.byKey.forEach((key, values) -> both.merge(key, values, ValueSet::and));
        return new Requirements(both);
    }

    /** The labels that can be neither there nor missing. */
    public List<String> conflicts() {
        return byKey.keySet().stream().filter(key -> get(key).isEmpty()).toList();
    }
}
