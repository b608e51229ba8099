package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.simulation.AddedNode;
import org.jspecify.annotations.Nullable;

/** Brings a node into the cluster, as its kubelet and its storage drivers would. */
final class Joining {
    private Joining() {}

    static Node start(PlannedNode planned, Api api) {
        Offer offer = planned.offer();
        JsonObject notes = JsonObject.of(AddedNode.POOL, planned.pool.title())
                .with(
                        AddedNode.PRICE,
                        offer.price() == null ? null : offer.price().toPlainString())
                .withNonEmpty(AddedNode.DOUBT, planned.doubt());
        return join(
                planned.pool,
                Kinds.NODE.view(offer.node(planned.name).json().withIn("metadata", "annotations", notes)),
                api);
    }

    /** It is ready at once. If it has registered already, it only finishes its start. */
    static Node join(Pool pool, Node node, Api api) {
        if (api.cluster().get(node.key()) == null) {
            CsiNode drivers = drivers(api.cluster(), pool, node.name());
            api.create(node);
            if (drivers != null && api.cluster().get(drivers.key()) == null) {
                api.create(drivers);
            }
        }
        api.editStatus(
                node.key(),
                status -> Conditions.set(
                        status.with("allocatable", node.allocatable().toJson()),
                        Conditions.of("Ready", true, "KubeletReady", ""),
                        api.cluster().now()));
        api.edit(
                node.key(),
                json -> json.withIn("metadata", "labels", node.labels().json())
                        .edit(
                                "spec",
                                spec -> spec.withNonEmpty(
                                        "taints", node.specJson().objects("taints"))));
        return node;
    }

    /** The drivers of another node, if possible of the same pool. */
    static @Nullable CsiNode drivers(Cluster cluster, Pool pool, String name) {
        CsiNode model = null;
        for (CsiNode other : cluster.list(Kinds.CSI_NODE)) {
            Node node = cluster.get(Kinds.NODE, other.name());
            if (node != null && pool.owns(node) && !other.drivers().isEmpty()) {
                model = other;
                break;
            }
            model = model == null || other.drivers().size() > model.drivers().size() ? other : model;
        }
        return model == null ? null : Kinds.CSI_NODE.create("", name, model.specJson());
    }
}
