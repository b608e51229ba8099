package dev.berth.sandbox.table;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An object that is being printed, and the time against which ages are told. */
record Row(JsonObject json, Instant now) {
    static final String NONE = "<none>";
    static final String UNKNOWN = "<unknown>";
    static final String UNSET = "<unset>";

    JsonObject metadata() {
        return json.object("metadata");
    }

    JsonObject spec() {
        return json.object("spec");
    }

    JsonObject status() {
        return json.object("status");
    }

    /** A counter of the status. */
    long count(String field) {
        return status().number(field, 0);
    }

    boolean isTerminating() {
        return metadata().has("deletionTimestamp");
    }

    boolean is(String conditionType) {
        Condition condition = Condition.in(status(), conditionType);
        return condition != null && condition.isTrue();
    }

    String since(String timestamp) {
        Instant time = Times.parse(timestamp);
        return time == null ? UNKNOWN : ShortDuration.of(Duration.between(time, now));
    }

    static String joined(List<JsonObject> items, Function<JsonObject, String> text) {
        return items.stream().map(text).collect(Collectors.joining(","));
    }

    static String orNone(String text) {
        return text.isEmpty() ? NONE : text;
    }

    static String labels(JsonObject labels) {
        return orNone(new Labels(labels).toString());
    }

    static String selector(JsonObject selector) {
        return orNone(LabelSelector.from(selector).requirements().stream()
                .sorted(Comparator.comparing(Requirement::key))
                .map(Requirement::toString)
                .collect(Collectors.joining(",")));
    }

    /** A number or a string, without quotes. */
    static String plain(@Nullable Json value, String fallback) {
        return value == null || value == JsonNull.NULL ? fallback : value.plain();
    }

    /** Two fields of a reference, as {@code first/second}. */
    static String path(JsonObject reference, String first, String second) {
        return reference.string(first) + "/" + reference.string(second);
    }
}
