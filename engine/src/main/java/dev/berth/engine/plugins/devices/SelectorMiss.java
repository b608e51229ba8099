package dev.berth.engine.plugins.devices;

import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A selector that turns down the devices which get as far as it.
 *
 * @param index among the selectors of the class and then of the request
 */
record SelectorMiss(Ask ask, int index, List<Device> devices) {
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern LITERAL = Pattern.compile("'([^'\\\\]*)'|\"([^\"\\\\]*)\"");

    /** A literal of the selector, and the value that devices have which it nearly is. */
    record Slip(String written, String meant, String corrected) {}

    /** The one that the nearest of the devices fail; null if there are none, or if one meets all. */
    static @Nullable SelectorMiss among(Ask ask, List<Device> devices) {
        TreeMap<Integer, List<Device>> byUnmet = devices.stream()
                .collect(Collectors.groupingBy(
                        device -> device.firstUnmet(ask.selectors()), TreeMap::new, Collectors.toList()));
        return byUnmet.isEmpty() || byUnmet.containsKey(-1)
                ? null
                : new SelectorMiss(ask, byUnmet.lastKey(), byUnmet.lastEntry().getValue());
    }

    String expression() {
        return ask.selectors().get(index);
    }

    /** Its place among the request's own selectors; negative if it is the class's. */
    int ownIndex() {
        return index - ask.deviceClass().selectors().size();
    }

    /** The values that the devices have for what the selector names. */
    SortedMap<String, SortedSet<String>> seen() {
        Set<String> words =
                WORD.matcher(expression()).results().map(MatchResult::group).collect(Collectors.toSet());
        SortedMap<String, SortedSet<String>> seen = new TreeMap<>();
        for (Device device : devices) {
            Map<String, String> properties = device.properties();
            properties.put("driver", device.id().driver());
            properties.forEach((name, value) -> {
                if (words.contains(name)) {
                    seen.computeIfAbsent(name, unused -> new TreeSet<>()).add(value);
                }
            });
        }
        return seen;
    }

    /** {@code the devices have model "a100" or "t4"}. */
    String found() {
        List<String> values = new ArrayList<>();
        seen().forEach((name, all) -> values.add(name + " " + Words.some(all, Words::quote)));
        Set<String> names = devices.stream()
                .flatMap(device -> device.properties().keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        String subject = devices.size() == 1
                ? "the only device to choose from has "
                : "the " + devices.size() + " devices to choose from have ";
        String others = names.isEmpty() ? "none at all" : Words.some(names);
        return subject
                + (values.isEmpty()
                        ? "none of the attributes that it names, but " + others
                        : String.join("; ", values));
    }

    @Nullable
    Slip slip() {
        List<String> values = seen().values().stream()
                .flatMap(Set::stream)
                .filter(value -> value.matches("[^'\"\\\\]*"))
                .toList();
        Matcher literal = LITERAL.matcher(expression());
        while (literal.find()) {
            String written = expression().substring(literal.start() + 1, literal.end() - 1);
            String meant = values.contains(written) ? null : NearMiss.among(written, values);
            if (meant != null) {
                String corrected = expression().substring(0, literal.start() + 1)
                        + meant
                        + expression().substring(literal.end() - 1);
                if (devices.stream().anyMatch(device -> device.result(corrected).isTrue())) {
                    return new Slip(written, meant, corrected);
                }
            }
        }
        return null;
    }
}
