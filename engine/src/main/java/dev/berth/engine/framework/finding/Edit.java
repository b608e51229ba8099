package dev.berth.engine.framework.finding;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;

/** One change to what a user declares. A fix's kubectl steps and its changes to manifests are both made from these. */
public sealed interface Edit {
    Key object();

    Place place();

    /** A clause that tells a person what to do in a manifest. */
    default String describe() {
        if (this instanceof Put put) {
            return "set " + place() + " to " + put.value();
        }
        if (this instanceof Append append) {
            return "add " + append.item() + " to " + place();
        }
        return this instanceof Remove ? "remove " + place() : "create it";
    }

    /** Gives a field its value. Objects that are missing on the way are made. */
    record Put(Key object, Place place, Json value) implements Edit {}

    /** Adds an item at the end of a list, which is made if it is missing. */
    record Append(Key object, Place place, Json item) implements Edit {}

    /** Takes out a field or a list's item, if it is there. An object or list that this empties goes with it. */
    record Remove(Key object, Place place) implements Edit {}

    /** Adds a whole object. */
    record Create(Key object, JsonObject manifest) implements Edit {
        @Override
        public Place place() {
            return Place.ROOT;
        }
    }
}
