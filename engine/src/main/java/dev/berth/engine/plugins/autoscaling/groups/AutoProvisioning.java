package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.util.List;

/** GKE's creation of node pools on demand. Its limits and defaults are not in the cluster, so all that berth can say is that it may. */
record AutoProvisioning(Key key) implements Pool {
    @Override
    public String title() {
        return "node auto-provisioning";
    }

    @Override
    public String autoscaler() {
        return ClusterAutoscaler.NAME;
    }

    @Override
    public boolean isKnown() {
        return false;
    }

    @Override
    public List<Halt> halts() {
        String clause = "may create a node pool, which berth cannot foresee";
        return List.of(new Halt(
                clause,
                new Cause(key, "", "shows that GKE creates node pools on demand"),
                "Read GKE's autoscaler events in Cloud Logging: they say why it creates no node pool for the pod.",
                false));
    }

    @Override
    public List<Offer> offers(Wishes wishes) {
        return List.of();
    }

    @Override
    public boolean owns(Node node) {
        return false;
    }
}
