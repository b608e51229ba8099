package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.finding.Finding;
import org.jspecify.annotations.Nullable;

/** Judges the objects of a kind that can be stuck without making pods, such as claims. Workloads are judged first. */
public interface ObjectExaminer extends Plugin {
    Kind<?> kind();

    /** Whether asking about such an object, as about a node, also asks what it holds up. It is not counted as examined. */
    default boolean holdsOthers() {
        return false;
    }

    /**
     * Null if the object is in order, or if there is nothing to add.
     *
     * @param isBlamed whether an earlier finding already tells of its trouble
     * @param asked whether the user named it
     */
    @Nullable
    Finding examine(Inquiry inquiry, KubeObject object, boolean isBlamed, boolean asked);

    /** Whether it is in the state that a fix aims at. */
    boolean isInOrder(Cluster cluster, KubeObject object);

    static @Nullable ObjectExaminer of(Cluster cluster, Kind<?> kind) {
        return Lists.find(
                cluster.plugins(ObjectExaminer.class),
                examiner -> examiner.kind().equals(kind));
    }
}
