package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import java.util.List;
import java.util.SortedMap;

/** The typed facts behind a finding, from which remedies are made. */
public interface Obstacle {
    /** The objects, other than the finding's own, whose trouble it tells of. They need no finding besides. */
    default List<Key> explains() {
        return List.of();
    }

    /** No node takes the pod, which may be one that its controller has yet to create. Nearest nodes come first. */
    record Unplaceable(Pod pod, List<NodeGroup> nodes) implements Obstacle {}

    /**
     * Admission refuses what a controller creates: a pod, a claim or a ReplicaSet.
     *
     * @param wanted the object as the controller submits it
     * @param missing how many such objects the controller still has to create
     */
    record Refused(KubeObject controller, KubeObject wanted, long missing, List<Refusal> refusals)
            implements Obstacle {}

    /** A claim that cannot be used. {@code code} says why, and {@code volumes} why each nearby volume fails it. */
    record ClaimStuck(Key claim, Code code, SortedMap<Key, List<VolumeMismatch>> volumes) implements Obstacle {
        @Override
        public List<Key> explains() {
            return Lists.concat(List.of(claim), volumes.keySet());
        }
    }

    /** Nothing is known to be wrong, but the good news rests on these. */
    record Assumed() implements Obstacle {}
}
