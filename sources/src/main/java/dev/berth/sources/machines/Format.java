package dev.berth.sources.machines;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.MachineType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one tool prints machine types. */
public interface Format {
    List<Format> ALL = List.of(new AwsFormat(), new GoogleFormat(), new AzureFormat(), new KwokFormat());

    boolean recognizes(JsonObject entry);

    /**
     * Null for an entry that no node can run on.
     *
     * @throws InvalidValueException if it lacks what a type must have
     */
    @Nullable
    MachineType read(JsonObject entry);
}
