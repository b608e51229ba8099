package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The CSI drivers that are registered on the node of the same name. */
public final class CsiNode extends KubeObject {
    private static final Function<JsonArray, List<Driver>> DRIVERS = array -> array.map(Driver::from);

    public record Driver(
            String name,
            List<String> topologyKeys,
            @Nullable Integer attachLimit) {
        private static Driver from(JsonObject json) {
            JsonObject allocatable = json.object("allocatable");
            return new Driver(
                    json.string("name"),
                    json.strings("topologyKeys"),
                    allocatable.has("count") ? allocatable.integer("count", 0) : null);
        }
    }

    CsiNode(JsonObject json) {
        super(Kinds.CSI_NODE, json);
    }

    public List<Driver> drivers() {
        return specJson().array("drivers").derive(DRIVERS);
    }

    public @Nullable Driver driver(String name) {
        return Lists.find(drivers(), driver -> driver.name().equals(name));
    }
}
