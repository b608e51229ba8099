package dev.berth.engine.analysis;

import dev.berth.engine.analysis.apply.Stage;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.simulation.Simulation;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** A fork, as a tool that applies manifests sees it. */
record ForkStage(Simulation simulation, Consumer<Key> naming) implements Stage {
    @Override
    public void name(Key key) {
        naming.accept(key);
    }

    @Override
    public void react() {
        Oversized.hold(simulation);
        simulation.react();
    }

    @Override
    public boolean rest() {
        Oversized.hold(simulation);
        return simulation.settle().rested();
    }

    @Override
    public List<Finding> diagnose(Collection<Key> objects) {
        Cluster cluster = simulation.cluster();
        Consequences consequences = new Consequences(simulation.gains().observed());
        return Consequences.diagnosed(cluster, objects).stream()
                .map(finding -> consequences.weighed(cluster, finding))
                .toList();
    }
}
