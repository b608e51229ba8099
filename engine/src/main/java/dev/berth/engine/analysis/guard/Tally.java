package dev.berth.engine.analysis.guard;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.admission.UsageLimiter;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * A cluster with a running count of each quota's use, so that a verdict need not walk the namespace. A quota's own
 * status will not do: it counts a new pod before the pod is seen, and a deleted one for some time after.
 */
public final class Tally {
    /** @param passing held by pods that run to completion, and so give it back by themselves */
    private record Use(Resources lasting, Resources passing) {
        static final Use NONE = new Use(Resources.NONE, Resources.NONE);

        Use plus(UsageLimiter limiter, KubeObject limit, @Nullable KubeObject object, int times) {
            if (object == null || object.isTerminating() || !limiter.covers(limit, object)) {
                return this;
            }
            // Time bears only on what is terminating.
            Resources charge = limiter.charge(object, Instant.EPOCH).times(times);
            return object instanceof Pod pod && !pod.restartPolicy().equals("Always")
                    ? new Use(lasting, passing.plus(charge))
                    : new Use(lasting.plus(charge), passing);
        }
    }

    /** What controllers create on a workload's behalf. */
    private static final Function<ControlPlane, List<Kind<?>>> COUNTED = plane -> Stream.<Kind<?>>concat(
                    Stream.concat(Stream.of(Kinds.POD, Kinds.CLAIM), Workloads.replicaKeepers(plane).stream()),
                    KindSpec.all(plane).stream().filter(KindSpec::isMadeForPods).map(KindSpec::kind))
            .toList();

    private final Cluster cluster;
    private final PMap<Key, Use> uses;
    private final Shedding shedding;

    private Tally(Cluster cluster, PMap<Key, Use> uses, Shedding shedding) {
        this.cluster = cluster;
        this.uses = uses;
        this.shedding = shedding;
    }

    public static Tally of(Cluster cluster) {
        PMap<Key, Use> uses = HashTreePMap.empty();
        for (UsageLimiter limiter : Room.limiters(cluster)) {
            for (KubeObject limit : cluster.list(limiter.kind())) {
                uses = uses.plus(limit.key(), count(cluster, limiter, limit));
            }
        }
        return new Tally(cluster, uses, Shedding.in(cluster));
    }

    public Cluster cluster() {
        return cluster;
    }

    public Tally at(Instant time) {
        return new Tally(cluster.at(time), uses, shedding);
    }

    public Tally with(KubeObject object) {
        return after(new Change(cluster.get(object.key()), object), cluster.with(object));
    }

    public Tally without(Key key) {
        KubeObject stored = cluster.get(key);
        return stored == null ? this : after(new Change(stored, null), cluster.without(key));
    }

    /** The cluster with the namespace's quotas as they will stand once what is terminating, and these pods, have gone. */
    Cluster settled(String namespace, Collection<Pod> gone) {
        return withQuotas(namespace, gone, use -> use.lasting().plus(use.passing()));
    }

    /** The same, with all the room that may yet come free without anyone's help. What does not fit here never will. */
    Cluster atBest(String namespace, Collection<Pod> gone, Collection<Pod> staying) {
        Map<Key, Pod> mayGo = new HashMap<>();
        shedding.pods(cluster, namespace).forEach(pod -> mayGo.put(pod.key(), pod));
        staying.forEach(pod -> mayGo.remove(pod.key()));
        gone.forEach(pod -> mayGo.put(pod.key(), pod));
        return withQuotas(namespace, mayGo.values(), Use::lasting);
    }

    /** The same, as if nothing else used the quotas. */
    Cluster unused(String namespace) {
        return withQuotas(namespace, List.of(), use -> Resources.NONE);
    }

    private Cluster withQuotas(String namespace, Collection<Pod> gone, Function<Use, Resources> counted) {
        Cluster fork = cluster;
        for (UsageLimiter limiter : Room.limiters(cluster)) {
            for (KubeObject limit : cluster.list(limiter.kind(), namespace)) {
                Use use = uses.getOrDefault(limit.key(), Use.NONE);
                for (Pod pod : gone) {
                    use = use.plus(limiter, limit, pod, -1);
                }
                fork = fork.with(limiter.counted(limit, counted.apply(use)));
            }
        }
        return fork;
    }

    /** {@code next} is this tally's cluster with the change made. */
    public Tally after(Change change, Cluster next) {
        PMap<Key, Use> counted = uses;
        Key key = change.key();
        for (UsageLimiter limiter : Room.limiters(next)) {
            if (key.kind().equals(limiter.kind()) && change.alters(limiter.kind(), KubeObject::specJson)) {
                counted = change.isRemoval()
                        ? counted.minus(key)
                        : counted.plus(key, count(next, limiter, change.latest()));
            } else if (next.controlPlane().derive(COUNTED).contains(key.kind())) {
                for (KubeObject limit : next.list(limiter.kind(), key.namespace())) {
                    Use use = uses.getOrDefault(limit.key(), Use.NONE);
                    counted = counted.plus(
                            limit.key(),
                            use.plus(limiter, limit, change.before(), -1).plus(limiter, limit, change.after(), 1));
                }
            }
        }
        return new Tally(next, counted, shedding.after(change, next));
    }

    private static Use count(Cluster cluster, UsageLimiter limiter, KubeObject limit) {
        Use use = Use.NONE;
        for (Kind<?> kind : cluster.controlPlane().derive(COUNTED)) {
            for (KubeObject object : cluster.list(kind, limit.namespace())) {
                use = use.plus(limiter, limit, object, 1);
            }
        }
        return use;
    }
}
