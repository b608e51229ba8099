package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import java.util.List;

/** A node autoscaler whose pools berth can read. */
public interface PoolSource extends NodeProvider.Played {
    /** It is asked in every cluster that has a Pending pod, so it must be quick where there are none. */
    List<Pool> pools(Cluster cluster);

    /**
     * The names in {@code ecosystem/autoscalers.json} of the autoscalers that have no pools but these. For any other
     * that shows in the cluster, a lack of nodes stays an unknown.
     */
    List<String> accountsFor(Cluster cluster);

    /** Whether a write to an object in a namespace can change its pools. One to any other object is taken to. */
    boolean dependsOn(Key object);
}
