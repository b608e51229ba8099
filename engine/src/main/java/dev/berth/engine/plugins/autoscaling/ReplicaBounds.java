package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.diagnosis.PlanNotes;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.PodAutoscalers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The part of a HorizontalPodAutoscaler that needs no metrics: it brings a count that is out of its bounds back within them. */
public final class ReplicaBounds extends NamedController implements Guarantor, PlanNotes {
    /** The controller does not watch its targets, and looks at each this often. */
    private static final Duration SYNC_PERIOD = Duration.ofSeconds(15);

    private static final Memo<PMap<Key, Instant>> DUE = new Memo<>(HashTreePMap.empty());

    public ReplicaBounds() {
        super("horizontal-pod-autoscaler", Kinds.AUTOSCALER, Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.REPLICA_SET);
    }

    /** On a real cluster, a count that is out of bounds shows that the autoscaler does not work. */
    @Override
    public void start(WorkQueue queue) {
        if (queue.cluster().coverage().simulated()) {
            queue.enqueueAll(queue.cluster().list(Kinds.AUTOSCALER));
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.key().kind().equals(Kinds.AUTOSCALER)) {
            queue.enqueue(change.key());
        } else if (queue.cluster().count(Kinds.AUTOSCALER) > 0
                && change.after() instanceof ReplicatedWorkload now
                && isRescaled(change.before(), now)) {
            queue.enqueueAll(PodAutoscalers.of(queue.cluster(), now.key()));
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        PMap<Key, Instant> pending = api.recall(DUE);
        api.remember(DUE, pending.minus(key));
        KubeObject autoscaler = cluster.get(key);
        if (autoscaler == null
                || !(cluster.get(PodAutoscalers.targetOf(autoscaler)) instanceof ReplicatedWorkload target)) {
            return;
        }
        int wanted = bounded(autoscaler, target.replicas());
        // Two with different bounds would undo each other for ever.
        if (wanted == target.replicas()
                || PodAutoscalers.of(cluster, target.key()).size() > 1) {
            return;
        }
        Instant due = pending.getOrDefault(key, cluster.now().plus(SYNC_PERIOD));
        api.remember(DUE, pending.plus(key, due));
        if (due.isAfter(cluster.now())) {
            api.runAgainAt(due);
            return;
        }
        api.scale(target.key(), wanted);
        api.inform(
                autoscaler,
                "SuccessfulRescale",
                "New size: " + wanted + "; reason: Current number of replicas "
                        + (wanted > target.replicas() ? "below Spec.MinReplicas" : "above Spec.MaxReplicas"));
    }

    /** No replicas turn it off. */
    private static int bounded(KubeObject autoscaler, int replicas) {
        JsonObject spec = autoscaler.specJson();
        return replicas == 0
                ? 0
                : Math.min(
                        spec.integer("maxReplicas", Integer.MAX_VALUE),
                        Math.max(spec.integer("minReplicas", 1), replicas));
    }

    @Override
    public List<String> notes(Cluster before, Cluster after) {
        List<String> notes = new ArrayList<>();
        for (KubeObject autoscaler : after.list(Kinds.AUTOSCALER)) {
            Key key = PodAutoscalers.targetOf(autoscaler);
            int fewest = bounded(autoscaler, 1);
            if (after.get(key) instanceof ReplicatedWorkload now
                    && isRescaled(before.get(key), now)
                    && now.replicas() > 1
                    && (now.replicas() == fewest || now.replicas() == bounded(autoscaler, Integer.MAX_VALUE))) {
                notes.add(Words.subject(key) + " ends with " + now.replicas() + " replicas, the "
                        + (now.replicas() == fewest ? "fewest" : "most") + " that "
                        + Words.named(autoscaler.key()) + " allows.");
            }
        }
        return notes;
    }

    /** One that is new counts too. */
    private static boolean isRescaled(@Nullable KubeObject before, ReplicatedWorkload now) {
        return !(before instanceof ReplicatedWorkload was && was.replicas() == now.replicas());
    }
}
