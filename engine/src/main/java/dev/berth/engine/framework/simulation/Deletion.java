package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.framework.finding.ApiException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a delete request.
 *
 * @param graceSeconds null for the object's own
 * @param uid if not empty, what the object's must be; {@code resourceVersion} likewise
 */
public record Deletion(@Nullable Long graceSeconds, Propagation propagation, String uid, String resourceVersion) {
    /** As {@code kubectl delete} asks. */
    public static final Deletion DEFAULT = new Deletion(null, Propagation.BACKGROUND, "", "");

    public static final Deletion NOW = new Deletion(0L, Propagation.BACKGROUND, "", "");
    public static final Deletion FOREGROUND = new Deletion(null, Propagation.FOREGROUND, "", "");

    public static final String FOREGROUND_FINALIZER = "foregroundDeletion";
    public static final String ORPHAN_FINALIZER = "orphan";

    /** What becomes of the object's dependents. */
    public enum Propagation {
        /** The object's finalizers decide, or else its kind. */
        UNSTATED,
        BACKGROUND,
        FOREGROUND,
        ORPHAN
    }

    /** Reads DeleteOptions. */
    public static Deletion from(JsonObject options) {
        String legacy = options.bool("orphanDependents") ? "Orphan" : "Background";
        String policy = options.string("propagationPolicy", options.has("orphanDependents") ? legacy : "");
        Propagation propagation = switch (policy) {
            case "" -> Propagation.UNSTATED;
            case "Background" -> Propagation.BACKGROUND;
            case "Foreground" -> Propagation.FOREGROUND;
            case "Orphan" -> Propagation.ORPHAN;
            default ->
                throw ApiException.invalid(
                        Kind.other("meta.k8s.io/v1", "DeleteOptions", "deleteoptions", false)
                                .key("", ""),
                        List.of(ApiException.Cause.unsupported(
                                "propagationPolicy", Json.of(policy), "Foreground", "Background", "Orphan", "nil")));
        };
        JsonObject preconditions = options.object("preconditions");
        return new Deletion(
                options.has("gracePeriodSeconds") ? Long.valueOf(options.integer("gracePeriodSeconds", 0)) : null,
                propagation,
                preconditions.string("uid"),
                preconditions.string("resourceVersion"));
    }
}
