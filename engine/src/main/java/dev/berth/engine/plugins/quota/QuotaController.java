package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import java.time.Duration;
import java.time.Instant;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Recounts what quotas have in use, and copies their limits into the status, where admission reads them. */
public final class QuotaController implements Controller, Guarantor {
    /** Long enough for a nudge that is sent straight after a raise to be lost, as it often is on a real cluster. */
    private static final Duration LAG = Duration.ofSeconds(1);

    private static final Memo<PMap<Key, Instant>> CATCHES_UP = new Memo<>(HashTreePMap.empty());

    @Override
    public String name() {
        return "resourcequota-controller";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return kind.isNamespaced() && !kind.equals(Kinds.EVENT);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(
                queue.cluster().list(Kinds.QUOTA),
                quota -> queue.cluster().coverage().simulated()
                        || !quota.specHard().equals(quota.statusHard()));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Cluster cluster = queue.cluster();
        Key key = change.key();
        if (key.kind().equals(Kinds.QUOTA) && change.alters(Kinds.QUOTA, ResourceQuota::specJson)) {
            PMap<Key, Instant> due = queue.recall(CATCHES_UP);
            boolean lags = !queue.options().served() && !change.isCreation() && !change.isRemoval();
            queue.remember(CATCHES_UP, lags ? due.plus(key, cluster.now().plus(LAG)) : due.minus(key));
            queue.enqueue(key);
        }
        if (mayFreeQuota(change)) {
            queue.enqueueAll(cluster.list(Kinds.QUOTA, key.namespace()));
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        Instant due = api.recall(CATCHES_UP).get(key);
        if (due != null && due.isAfter(cluster.now())) {
            api.runAgainAt(due);
        } else if (cluster.get(key) instanceof ResourceQuota quota) {
            api.remember(CATCHES_UP, api.recall(CATCHES_UP).minus(key));
            api.editStatus(key, old -> QuotaUsage.recounted(cluster, quota).statusJson());
            // A pod that outstays its grace period, as on a dead node, stops counting.
            for (Pod pod : cluster.list(Kinds.POD, key.namespace())) {
                Instant lapses = QuotaUsage.lapsesAt(pod);
                if (lapses != null && lapses.isAfter(cluster.now())) {
                    api.runAgainAt(lapses);
                }
            }
        }
    }

    /** Admission charges for what is created or grows; it is the rest that needs a recount. */
    private static boolean mayFreeQuota(Change change) {
        KubeObject before = change.before();
        KubeObject after = change.after();
        if (before == null || after == null) {
            return after == null;
        }
        if (before instanceof Pod was && after instanceof Pod is) {
            return was.isActive() != is.isActive()
                    || was.spec().hasDeadline() != is.spec().hasDeadline()
                    || !was.specJson().array("containers").equals(is.specJson().array("containers"));
        }
        return (before instanceof PersistentVolumeClaim || before instanceof Service)
                && !before.specJson().equals(after.specJson());
    }
}
