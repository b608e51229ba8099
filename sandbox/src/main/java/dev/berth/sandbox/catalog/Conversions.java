package dev.berth.sandbox.catalog;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.schema.Canonical;
import dev.berth.engine.framework.finding.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Between the versions of one kind. Only events and autoscalers differ in more than their {@code apiVersion}. */
final class Conversions {

    private static final String CPU_TARGET = "targetCPUUtilizationPercentage";
    /** Carries what autoscaling/v1 cannot say through a client that reads and writes that version. */
    private static final String NEWER_SPEC = "berth/autoscaling-v2";

    private Conversions() {}

    static JsonObject convert(JsonObject json, String apiVersion) {
        JsonObject renamed = json.with("apiVersion", apiVersion);
        return switch (apiVersion + "/" + json.string("kind")) {
            case "v1/Event" -> Canonical.of(Event.asCore(renamed));
            case "events.k8s.io/v1/Event" -> Canonical.of(newerEvent(renamed));
            case "autoscaling/v1/HorizontalPodAutoscaler" -> Canonical.of(olderAutoscaler(renamed));
            case "autoscaling/v2/HorizontalPodAutoscaler" -> Canonical.of(newerAutoscaler(renamed));
            default -> renamed;
        };
    }

    private static JsonObject newerEvent(JsonObject event) {
        JsonObject result = event;
        for (Map.Entry<String, String> names : Event.RENAMED.entrySet()) {
            result = result.with(names.getValue(), event.get(names.getKey()));
        }
        return result;
    }

    private static JsonObject olderAutoscaler(JsonObject json) {
        List<JsonObject> others = new ArrayList<>();
        Json cpuTarget = null;
        for (JsonObject metric : json.object("spec").objects("metrics")) {
            Json utilization = metric.at("resource", "target").get("averageUtilization");
            if (utilization != null && metric.object("resource").string("name").equals(Resources.CPU)) {
                cpuTarget = utilization;
            } else {
                others.add(metric);
            }
        }
        JsonObject rest = JsonObject.of("metrics", others.isEmpty() ? null : others)
                .with("behavior", json.object("spec").get("behavior"));
        return annotated(json, rest.isEmpty() ? null : rest.toString())
                .with("spec", json.object("spec").with(CPU_TARGET, cpuTarget));
    }

    private static JsonObject newerAutoscaler(JsonObject json) {
        JsonObject rest;
        try {
            rest = JsonText.parseObject(json.at("metadata", "annotations").string(NEWER_SPEC, "{}"));
        } catch (IllegalArgumentException malformed) {
            throw ApiException.badRequest("the annotation " + NEWER_SPEC + " is not a JSON object");
        }
        JsonObject spec = json.object("spec").withAll(rest);
        if (spec.has(CPU_TARGET)) {
            JsonObject target = JsonObject.of("type", "Utilization", "averageUtilization", spec.get(CPU_TARGET));
            spec = spec.appending(
                    "metrics",
                    JsonObject.of("type", "Resource")
                            .with("resource", JsonObject.of("name", Resources.CPU, "target", target)));
        }
        return annotated(json, null).with("spec", spec);
    }

    private static JsonObject annotated(JsonObject json, @Nullable String newerSpec) {
        return json.edit("metadata", metadata -> metadata.withIn("annotations", NEWER_SPEC, newerSpec));
    }
}
