package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

public final class Event extends KubeObject {

    /** The fields that events.k8s.io calls by another name, with that name. */
    public static final Map<String, String> RENAMED = Map.of(
            "involvedObject",
            "regarding",
            "message",
            "note",
            "source",
            "deprecatedSource",
            "firstTimestamp",
            "deprecatedFirstTimestamp",
            "lastTimestamp",
            "deprecatedLastTimestamp",
            "count",
            "deprecatedCount",
            "reportingComponent",
            "reportingController");

    Event(JsonObject json) {
        super(Kinds.EVENT, json);
    }

    public Key subject() {
        JsonObject subject = json().object("involvedObject");
        String namespace = subject.string("namespace");
        return Kinds.of(subject.string("apiVersion", "v1"), subject.string("kind"), !namespace.isEmpty())
                .key(namespace, subject.string("name"));
    }

    public String subjectUid() {
        return json().object("involvedObject").string("uid");
    }

    /** One that names no container may be about any. */
    public boolean mayBeAbout(Container container) {
        String field = json().object("involvedObject").string("fieldPath");
        return field.isEmpty() || field.endsWith("{" + container.name() + "}");
    }

    public String reason() {
        return json().string("reason");
    }

    public String message() {
        return json().string("message");
    }

    public boolean isWarning() {
        return json().string("type").equals("Warning");
    }

    public String reporter() {
        return json().object("source").string("component", json().string("reportingComponent"));
    }

    public Instant firstSeen() {
        return Objects.requireNonNullElseGet(Times.parse(json().string("firstTimestamp")), this::lastSeen);
    }

    /** When it last happened. Each generation of the events API keeps that in another field. */
    public Instant lastSeen() {
        String first = json().string("eventTime", metadata().string("creationTimestamp"));
        String time = json().object("series").string("lastObservedTime", json().string("lastTimestamp", first));
        return Objects.requireNonNullElse(Times.parse(time), Instant.EPOCH);
    }

    /** An event of events.k8s.io, as the core group has it. */
    public static JsonObject asCore(JsonObject newer) {
        JsonObject core = newer.with("apiVersion", "v1").withoutAll(RENAMED.values());
        for (Map.Entry<String, String> names : RENAMED.entrySet()) {
            core = core.with(names.getKey(), newer.get(names.getValue()));
        }
        return core;
    }
}
