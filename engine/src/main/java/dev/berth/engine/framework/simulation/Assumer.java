package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Plugin;

/** One subject's account of what it lacks. It is asked once for each shape of pod, and from any thread. */
public interface Assumer extends Plugin {
    /** What could refuse the write, change it, or make more of it than was played. */
    default void ofWrite(Write write, Premises premises) {}

    /** What could refuse a {@linkplain Write#isReport report}, of which {@link #ofWrite} is not told. */
    default void ofReport(Write report, Premises premises) {}

    /** What could change where the pod may run. It is asked when the cluster rests, and the pod may have a node by then. */
    default void ofPlacement(Pod pod, Premises premises) {}

    /** What could keep a claim from its volume. It is asked when the cluster rests, of claims that were not bound before. */
    default void ofBinding(PersistentVolumeClaim claim, Premises premises) {}
}
