package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.framework.simulation.NodeOutfitter;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.PlainNodes;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;

/** New nodes like one that exists, as its node group would start them. */
final class NodeCopies {
    private NodeCopies() {}

    /** Gives the new nodes' names. They lack the model's passing state: its cordon, its conditions and their taints. */
    static List<String> add(Simulation simulation, NodeModel wanted, int count) {
        String like = wanted.like();
        Node model = wanted.varied(
                simulation.cluster(), Kinds.NODE.cast(new Operations(simulation).get(Kinds.NODE.key("", like))));
        CsiNode drivers = simulation.cluster().get(Kinds.CSI_NODE, like);
        List<String> names = new ArrayList<>();
        for (int number = 1; names.size() < count; number++) {
            String name = "new-node-" + number;
            if (simulation.cluster().get(Kinds.NODE, name) == null) {
                names.add(name);
                Node copy = Kinds.NODE.cast(simulation.create(copy(model, name)).object());
                for (NodeOutfitter outfitter : simulation.cluster().plugins(NodeOutfitter.class)) {
                    outfitter.outfit(simulation.cluster(), model, copy).forEach(simulation::create);
                }
                if (drivers != null) {
                    simulation.create(Kinds.CSI_NODE.create("", name, drivers.specJson()));
                }
            }
        }
        return names;
    }

    static List<String> addPlain(Simulation simulation, int count) {
        List<String> names = new ArrayList<>();
        while (names.size() < count) {
            names.add(simulation
                    .create(Kinds.NODE.view(PlainNodes.next(simulation.cluster())))
                    .object()
                    .name());
        }
        return names;
    }

    private static Node copy(Node model, String name) {
        // Drivers of local storage name the node in labels of their own.
        JsonObject labels = model.labels().json();
        for (String key : model.labels().keys()) {
            if (key.equals(Labels.HOSTNAME)
                    || model.name().equals(model.labels().get(key))) {
                labels = labels.with(key, name);
            }
        }
        List<JsonObject> taints = model.taints().stream()
                .filter(taint -> !taint.key().startsWith("node.kubernetes.io/"))
                .map(Taint::toJson)
                .toList();
        JsonObject skeleton = Kinds.NODE.skeleton("", name);
        return Kinds.NODE.view(skeleton.with(
                        "metadata", skeleton.object("metadata").with("labels", labels))
                .with("spec", JsonObject.of("taints", taints.isEmpty() ? null : taints))
                .with(
                        "status",
                        JsonObject.of(
                                "allocatable", model.statusJson().get("allocatable"),
                                "capacity", model.statusJson().get("capacity"))));
    }
}
