package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;

/** A real API server, asked what it would make of a write that it does not store. Any thread may ask. */
public interface DryRuns {
    /**
     * The server's answer.
     *
     * @param code the HTTP status; 0 if there was no answer
     * @param body the object as it would be stored, or else a Status
     */
    record Response(int code, JsonObject body) {}

    Response create(KubeObject object);

    Response replace(KubeObject object);

    /** Sends the object's replicas to its {@code scale} subresource. The answer is a Scale. */
    Response scale(KubeObject object);

    Response delete(KubeObject object);
}
