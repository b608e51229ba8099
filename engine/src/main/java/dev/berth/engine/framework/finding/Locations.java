package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import org.jspecify.annotations.Nullable;

/** Where in the user's files an object's field was written. */
public interface Locations {
    Locations NONE = (object, field) -> null;

    /** The line of the field, or of its nearest parent that was written. Null if unknown. */
    @Nullable
    Location at(Key object, String field);

    /** The same as text, such as {@code manifests/db.yaml:7}. */
    default @Nullable String of(Key object, String field) {
        Location location = at(object, field);
        return location == null ? null : location.toString();
    }
}
