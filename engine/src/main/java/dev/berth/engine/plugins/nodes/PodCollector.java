package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Ages;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Removes the pods that no kubelet will: those of a node that is gone or out of service, and a glut of finished ones. */
public final class PodCollector extends NamedController implements Guarantor {
    /** How long a node must be missing, in case it is only registering anew. */
    private static final Duration QUARANTINE = Duration.ofSeconds(40);

    private static final int MOST_FINISHED = 12_500;
    private static final int FINISHED_BETWEEN_SWEEPS = 500;
    private static final Key SWEEP = Kinds.POD.key("", "");
    private static final Memo<PMap<Key, Instant>> MISSING_SINCE = new Memo<>(HashTreePMap.empty());
    private static final Memo<Integer> FINISHED_SINCE_SWEEP = new Memo<>(0);

    public PodCollector() {
        super("pod-garbage-collector", Kinds.NODE, Kinds.POD);
    }

    /** In a dump, a pod's node may be missing only from the dump. */
    @Override
    public void start(WorkQueue queue) {
        if (queue.cluster().coverage().simulated()) {
            queue.cluster().list(Kinds.POD).forEach(pod -> checkNodeOf(pod, queue));
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof Node) {
            queue.enqueue(change.key());
        } else if (change.after() instanceof Pod pod) {
            if (pod.isTerminating() || change.alters(Kinds.POD, Pod::nodeName)) {
                checkNodeOf(pod, queue);
            }
            if (pod.isTerminating() && !pod.hasNode() && !pod.isFinished()) {
                queue.enqueue(pod.key());
            }
            if (pod.isFinished() && change.alters(Kinds.POD, Pod::isFinished)) {
                int finished = queue.recall(FINISHED_SINCE_SWEEP) + 1;
                queue.remember(FINISHED_SINCE_SWEEP, finished % FINISHED_BETWEEN_SWEEPS);
                if (finished == FINISHED_BETWEEN_SWEEPS && queue.cluster().count(Kinds.POD) > MOST_FINISHED) {
                    queue.enqueue(SWEEP);
                }
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        if (key.equals(SWEEP)) {
            List<Pod> finished = cluster.list(Kinds.POD).stream()
                    .filter(Pod::isFinished)
                    .sorted(Ages.OLDEST_FIRST)
                    .toList();
            finished.stream()
                    .limit(Math.max(0, finished.size() - MOST_FINISHED))
                    .forEach(pod -> remove(pod, api));
        } else if (cluster.get(key) instanceof Pod pod) {
            if (pod.isTerminating() && !pod.hasNode()) {
                remove(pod, api);
            }
        } else if (key.kind().equals(Kinds.NODE)) {
            collectOn(key, api);
        }
    }

    private static void checkNodeOf(Pod pod, WorkQueue queue) {
        if (pod.hasNode() && queue.cluster().coverage().knows(Kinds.NODE)) {
            Node node = queue.cluster().get(Kinds.NODE, pod.nodeName());
            if (node == null || node.isDown()) {
                queue.enqueue(Kinds.NODE.key("", pod.nodeName()));
            }
        }
    }

    private static void collectOn(Key key, Api api) {
        Cluster cluster = api.cluster();
        PMap<Key, Instant> missing = api.recall(MISSING_SINCE);
        Instant since = missing.getOrDefault(key, cluster.now());
        api.remember(MISSING_SINCE, missing.minus(key));
        if (cluster.get(key) instanceof Node node) {
            if (node.isDown()
                    && node.taints().stream().anyMatch(taint -> taint.key().equals(Taint.OUT_OF_SERVICE))) {
                cluster.podsOn(key.name()).stream().filter(Pod::isTerminating).forEach(pod -> remove(pod, api));
            }
        } else if (since.plus(QUARANTINE).isAfter(cluster.now())) {
            api.remember(MISSING_SINCE, missing.plus(key, since));
            api.runAgainAt(since.plus(QUARANTINE));
        } else {
            for (Pod pod : cluster.podsOn(key.name())) {
                if (!pod.isFinished()) {
                    Conditions.markDisrupted(pod, "DeletionByPodGC", "PodGC: node no longer exists", api);
                }
                remove(pod, api);
            }
        }
    }

    private static void remove(Pod pod, Api api) {
        if (!pod.isFinished()) {
            api.editStatus(pod.key(), status -> status.with("phase", "Failed"));
        }
        api.deleteNow(pod.key());
    }
}
