package dev.berth.cli;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import java.time.Instant;

/** Has another core load and link the engine, while the main thread parses arguments and reads its input. */
final class HeadStart {
    private static final String NODE = """
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"},
             "status": {"allocatable": {"cpu": "1", "memory": "1Gi", "pods": "1"}}}""";
    private static final String POD = """
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "namespace": "default"},
             "spec": {"containers": [{"name": "a", "image": "a"}]}}""";

    private HeadStart() {}

    static void begin() {
        Thread thread = new Thread(HeadStart::playOnePod, "berth-head-start");
        thread.setDaemon(true);
        thread.start();
    }

    /** In the order in which a command needs them: the plugins, the tables, and then admission and the controllers. */
    static Cluster playOnePod() {
        ControlPlane plugins = Standard.CONTROL_PLANE;
        JsonObject pod = JsonText.parseObject(POD);
        var unused = Kept.in(pod);
        Simulation simulation = Simulation.of(Cluster.empty(plugins).at(Instant.EPOCH));
        simulation.create(Kinds.NODE.view(JsonText.parseObject(NODE)));
        simulation.create(Kinds.POD.view(pod));
        simulation.settle();
        return simulation.cluster();
    }
}
