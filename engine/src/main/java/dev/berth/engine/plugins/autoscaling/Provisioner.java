package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Turnover;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Plays the node autoscalers: once the scheduler has given up on some pods, the pools add nodes for them. None is removed. */
public final class Provisioner implements Controller, Guarantor {
    private static final Key LOADED = Kinds.NODE.key("", "*loaded");
    private static final Key ROUND = Kinds.NODE.key("", "*round");

    /** A pod whose room was taken by others gets another node, but not without end. */
    private static final int MOST_TRIES = 5;

    /** By a waiting pod's uid, how many nodes were started for it. */
    private static final Memo<PMap<String, Integer>> TRIES = new Memo<>(HashTreePMap.empty());

    /** What could help the pods that the last round left waiting. */
    private enum Hope {
        NONE_WAITS,
        POOLS,
        POOLS_OR_PODS
    }

    private static final Memo<Hope> HOPE = new Memo<>(Hope.NONE_WAITS);

    @Override
    public String name() {
        return "node-autoscaler";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return !kind.equals(Kinds.EVENT);
    }

    @Override
    public boolean isSlow() {
        return true;
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueue(LOADED);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Hope hope = queue.recall(HOPE);
        boolean mayHelp = change.latest() instanceof Pod
                ? (isUnschedulable(change.after()) && !isUnschedulable(change.before())) || hope == Hope.POOLS_OR_PODS
                : hope != Hope.NONE_WAITS && bearsOnPools(change.key(), queue.cluster());
        if (mayHelp) {
            queue.enqueue(ROUND);
        }
    }

    private static boolean isUnschedulable(@Nullable KubeObject object) {
        Condition scheduled = object instanceof Pod pod
                        && !pod.hasNode()
                        && pod.nominatedNodeName().isEmpty()
                ? pod.condition("PodScheduled")
                : null;
        return scheduled != null && scheduled.reason().equals("Unschedulable");
    }

    private static boolean bearsOnPools(Key key, Cluster cluster) {
        return !key.kind().isNamespaced()
                || key.kind().equals(Kinds.CLAIM)
                || key.kind().equals(Kinds.DAEMON_SET)
                || cluster.plugins(PoolSource.class).stream().anyMatch(source -> source.dependsOn(key));
    }

    @Override
    public void reconcile(Key key, Api api) {
        Pools pools = new Pools(api.cluster());
        if (pools.all().isEmpty()) {
            // A pool may yet be made.
            api.remember(HOPE, Hope.POOLS);
        } else if (key.equals(LOADED)) {
            catchUp(pools, api);
            api.enqueue(ROUND);
        } else {
            provision(pools, api);
        }
    }

    /** The nodes that are on their way arrive. A pod for which the real autoscaler is seen to add none gets none here. */
    private static void catchUp(Pools pools, Api api) {
        Cluster cluster = api.cluster();
        Autoscalers autoscalers = Autoscalers.in(cluster);
        if (!api.options().served() && !cluster.coverage().simulated()) {
            for (Pod pod : ScaleUps.neglected(cluster, pools)) {
                api.remember(TRIES, api.recall(TRIES).plus(pod.uid(), MOST_TRIES));
            }
        }
        for (Pool pool : pools.all()) {
            for (Pool.Coming due : pool.coming()) {
                if (api.options().served() || !autoscalers.isOverdue(pool.autoscaler(), due.since())) {
                    Joining.join(pool, due.node(), api);
                }
            }
        }
    }

    private static void provision(Pools pools, Api api) {
        List<Pod> waiting = pools.waiting().stream()
                .filter(pod -> isUnschedulable(pod) && api.recall(TRIES).getOrDefault(pod.uid(), 0) < MOST_TRIES)
                .toList();
        api.remember(HOPE, Hope.NONE_WAITS);
        if (waiting.isEmpty()) {
            return;
        }
        Packing packing = new Packing(api.cluster(), pools.all(), pools.all(), waiting);
        for (Pool pool : pools.all()) {
            List<Node> started = packing.nodes().stream()
                    .filter(node -> node.pool.equals(pool))
                    .map(node -> Joining.start(node, api))
                    .toList();
            if (!started.isEmpty()) {
                pool.launched(started, api);
            }
        }
        packing.places().forEach((key, node) -> {
            if (api.cluster().get(key) instanceof Pod pod && packing.plannedFor(pod) != null && !bind(pod, node, api)) {
                api.remember(
                        TRIES,
                        api.recall(TRIES).plus(pod.uid(), api.recall(TRIES).getOrDefault(pod.uid(), 0) + 1));
            }
        });
        List<Pod> left = pools.waiting().stream()
                .filter(pod -> api.cluster().get(pod.key()) instanceof Pod now && !now.hasNode())
                .toList();
        if (!left.isEmpty()) {
            boolean mayChange =
                    left.stream().anyMatch(pod -> packing.places().containsKey(pod.key()) || packing.waitsForPods(pod));
            api.remember(HOPE, mayChange ? Hope.POOLS_OR_PODS : Hope.POOLS);
            if (!packing.nodes().isEmpty()) {
                api.enqueue(ROUND);
            }
        }
    }

    /**
     * Real nodes arrive one by one, and each is filled with the pods that it was made for. A pod whose volumes have
     * yet to be made is left to the scheduler's queue.
     */
    private static boolean bind(Pod pod, String node, Api api) {
        Cluster cluster = api.cluster();
        if (!cluster.claimsOf(pod).stream().allMatch(PersistentVolumeClaim::isBound)
                || Scheduler.fitting(cluster, pod, cluster.nodes().named(node)).isEmpty()) {
            return false;
        }
        Scheduler.bind(pod, node, api.reportingAs(pod.spec().schedulerName()));
        return true;
    }

    /** A pool may do more for a Pending pod once others have moved. */
    @Override
    public boolean vouchesFor(Turnover turnover) {
        Cluster cluster = turnover.cluster();
        return !cluster.hasPodsWithoutNode() || new Pools(cluster).all().isEmpty();
    }
}
