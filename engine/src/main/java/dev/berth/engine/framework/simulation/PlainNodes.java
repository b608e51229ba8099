package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.state.Cluster;
import java.util.List;

/** The nodes that a user gets who only says how many: Linux, 4 CPUs and 16Gi, in three zones by turns. */
public final class PlainNodes {
    private static final JsonObject SIZE =
            JsonObject.of("cpu", "4", "memory", "16Gi", "ephemeral-storage", "100Gi", "pods", "110");
    private static final List<String> ZONES = List.of("zone-a", "zone-b", "zone-c");

    private PlainNodes() {}

    public static JsonObject next(Cluster cluster) {
        int number = cluster.count(Kinds.NODE, "") + 1;
        while (cluster.get(Kinds.NODE, "node-" + number) != null) {
            number++;
        }
        String name = "node-" + number;
        JsonObject labels = JsonObject.of(Labels.HOSTNAME, name)
                .with(Labels.ZONE, ZONES.get((number - 1) % ZONES.size()))
                .with(Labels.OS, "linux")
                .with("kubernetes.io/arch", "amd64");
        return Kinds.NODE
                .skeleton("", name)
                .withIn("metadata", "labels", labels)
                .with("status", JsonObject.of("capacity", SIZE));
    }
}
