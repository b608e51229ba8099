package dev.berth.engine.core.model;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map of strings in key order: labels, annotations, a nodeSelector. */
public record Labels(JsonObject json) {
    public static final Labels NONE = new Labels(JsonObject.EMPTY);
    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String OS = "kubernetes.io/os";
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final String REGION = "topology.kubernetes.io/region";

    /** Older names of a node's labels, each with the present one. */
    public static final Map<String, String> RENAMED = Map.of(
            "failure-domain.beta.kubernetes.io/zone", ZONE,
            "failure-domain.beta.kubernetes.io/region", REGION,
            "beta.kubernetes.io/os", OS,
            "beta.kubernetes.io/arch", "kubernetes.io/arch",
            "beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type");

    public @Nullable String get(String key) {
        Json value = json.get(key);
        return value == null ? null : text(value);
    }

    public String getOrEmpty(String key) {
        return json.string(key);
    }

    public boolean has(String key) {
        return json.get(key) != null;
    }

    public boolean isEmpty() {
        return json.isEmpty();
    }

    public List<String> keys() {
        return json.keys();
    }

    public void forEach(BiConsumer<String, String> action) {
        json.forEach((key, value) -> action.accept(key, text(value)));
    }

    // A null value decodes to the empty string in Kubernetes.
    private static String text(Json value) {
        return value instanceof JsonString text ? text.value() : "";
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        forEach((key, value) -> text.add(key + "=" + value));
        return text.toString();
    }

    /** The items of a value that has commas between them. */
    public List<String> items(String key) {
        return Stream.of(getOrEmpty(key).split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
