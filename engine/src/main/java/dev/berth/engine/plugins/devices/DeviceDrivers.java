package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.NodeOutfitter;
import java.util.ArrayList;
import java.util.List;

/** On a new node, the drivers publish devices like those of its model. */
public final class DeviceDrivers implements NodeOutfitter {
    @Override
    public List<KubeObject> outfit(Cluster cluster, Node model, Node copy) {
        List<KubeObject> slices = new ArrayList<>();
        for (ResourceSlice slice : cluster.list(ResourceSlice.KIND)) {
            if (slice.nodeName().equals(model.name())) {
                JsonObject spec = slice.specJson()
                        .with("nodeName", copy.name())
                        .withIn("pool", "name", copy.name() + "/" + slice.poolName());
                slices.add(ResourceSlice.KIND.create("", copy.name() + "-devices-" + slices.size(), spec));
            }
        }
        return slices;
    }
}
