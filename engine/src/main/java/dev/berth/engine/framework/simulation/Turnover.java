package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.util.List;

/**
 * The replacement of a healthy workload's pods, which an audit need not play if every {@link Guarantor} vouches for it.
 * Whoever asks has made sure of this much: the pods are ready on nodes that are up, with no claim and no finalizer;
 * admission lets in any number like {@code next}, which has no claim either; the filters guarantee a node to each; one
 * pod or more stays ready throughout; and no Pending pod gets a place because of it.
 *
 * @param workload a top-level one
 * @param maker the controller of all its pods, such as a ReplicaSet
 * @param next a replacement, as admission would store it
 *
 */
public record Turnover(Cluster cluster, Cause cause, Workload workload, Workload maker, List<Pod> pods, Pod next) {
    /** A restart replaces all the pods. A drain or a failure replaces those of some nodes. */
    public enum Cause {
        RESTART,
        DRAIN,
        FAILURE
    }

    /** One of each sort of request that it may take, besides those that were put to admission already. */
    public List<Write> requests() {
        return List.of(
                Write.creation(maker),
                new Write(Write.Operation.UPDATE, "", maker, maker, false),
                Write.deletion(pods.get(0)),
                Write.eviction(pods.get(0)));
    }
}
