package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.workload.LiveGains;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What an {@link Assumer} may look at, and where it records what it lacks.
 *
 * @param facts of the cluster as it is at that moment of the simulation
 * @param gains what the live pods show, in the cluster as it was read
 */
public record Premises(Derived<Cluster> facts, LiveGains gains, Consumer<Assumption> log, Map<Object, Object> learnt) {
    public Cluster cluster() {
        return facts.source();
    }

    /** A costly fact about the cluster as it was read, which is worked out once for each type and name. */
    public <T> T learn(Class<T> type, String name, Function<Cluster, T> from) {
        return type.cast(learnt.computeIfAbsent(List.of(type, name), unused -> from.apply(gains.observed())));
    }

    public void assume(Assumption assumption) {
        log.accept(assumption);
    }

    /** Says that the answer depends on the objects of these kinds in a namespace, or in all if that is empty. */
    public void need(String namespace, Kind<?>... kinds) {
        for (Kind<?> kind : kinds) {
            cluster().coverage().assumed(kind, namespace).ifPresent(log);
        }
    }
}
