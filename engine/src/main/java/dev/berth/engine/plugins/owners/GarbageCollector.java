package dev.berth.engine.plugins.owners;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Deletion;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what has lost its owners, in the background, in the foreground or not at all. An owner that is merely
 * absent from a dump is not lost: it has to be seen to go.
 */
public final class GarbageCollector implements Controller, Guarantor {
    /** Keys of this made-up kind are named by the uid of an owner that was removed. */
    private static final Kind<?> REMOVED = Kind.other("berth/v1", "RemovedOwner", "removedowners", false);

    @Override
    public String name() {
        return "garbage-collector-controller";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return !kind.equals(Kinds.EVENT);
    }

    @Override
    public void start(WorkQueue queue) {
        Cluster cluster = queue.cluster();
        if (cluster.coverage().simulated()) {
            for (Kind<?> kind : cluster.kinds()) {
                queue.enqueueAll(
                        cluster.list(kind), object -> object.isTerminating() || hasLostAnOwner(cluster, object));
            }
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Cluster cluster = queue.cluster();
        KubeObject object = change.latest();
        KubeObject before = change.before();
        boolean ownersChanged = before == null || !before.owners().equals(object.owners());
        if (change.isRemoval()) {
            if (!cluster.dependentsOf(object.uid()).isEmpty()) {
                queue.enqueue(REMOVED.key("", object.uid()));
            }
        } else if (isHeldFor(object, Deletion.FOREGROUND_FINALIZER)
                || isHeldFor(object, Deletion.ORPHAN_FINALIZER)
                || (ownersChanged && hasLostAnOwner(cluster, object))) {
            queue.enqueue(object.key());
        }
        if (change.isRemoval() || ownersChanged) {
            for (OwnerReference reference : (before == null ? object : before).owners()) {
                KubeObject owner = find(cluster, reference, object);
                if (owner != null && isHeldFor(owner, Deletion.FOREGROUND_FINALIZER)) {
                    queue.enqueue(owner.key());
                }
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        KubeObject object = api.cluster().get(key);
        if (key.kind().equals(REMOVED)) {
            api.cluster().dependentsOf(key.name()).forEach(dependent -> collect(dependent, key.name(), api));
        } else if (object != null && isHeldFor(object, Deletion.ORPHAN_FINALIZER)) {
            api.cluster()
                    .dependentsOf(object.uid())
                    .forEach(dependent -> api.edit(dependent.key(), Metadata.withoutOwner(object.uid())));
            api.edit(key, Metadata.withoutFinalizer(Deletion.ORPHAN_FINALIZER));
        } else if (object != null && isHeldFor(object, Deletion.FOREGROUND_FINALIZER)) {
            api.cluster().dependentsOf(object.uid()).forEach(dependent -> collect(dependent, "", api));
            if (api.cluster().dependentsOf(object.uid()).stream().noneMatch(dependent -> blocks(dependent, object))) {
                api.edit(key, Metadata.withoutFinalizer(Deletion.FOREGROUND_FINALIZER));
            }
        } else if (object != null) {
            collect(object, "", api);
        }
    }

    /** Deletes the object if no owner is left to it; otherwise it only forgets those that are gone or going. */
    private static void collect(KubeObject object, String removedUid, Api api) {
        Cluster cluster = api.cluster();
        List<OwnerReference> lost = new ArrayList<>();
        boolean isAwaited = false;
        for (OwnerReference reference : object.owners()) {
            KubeObject owner = find(cluster, reference, object);
            boolean waits = owner != null && isHeldFor(owner, Deletion.FOREGROUND_FINALIZER);
            if (waits
                    || reference.uid().equals(removedUid)
                    || (owner == null && cluster.coverage().simulated())) {
                lost.add(reference);
            }
            isAwaited |= waits;
        }
        if (lost.isEmpty() || object.isTerminating()) {
            return;
        }
        if (lost.size() < object.owners().size()) {
            lost.forEach(reference -> api.edit(object.key(), Metadata.withoutOwner(reference.uid())));
        } else if (isAwaited && !cluster.dependentsOf(object.uid()).isEmpty()) {
            api.deleteInForeground(object.key());
        } else {
            api.delete(object.key());
        }
    }

    private static boolean hasLostAnOwner(Cluster cluster, KubeObject object) {
        return cluster.coverage().simulated()
                && object.owners().stream().anyMatch(reference -> find(cluster, reference, object) == null);
    }

    private static @Nullable KubeObject find(Cluster cluster, OwnerReference reference, KubeObject dependent) {
        Key key = reference.key(dependent.namespace());
        KubeObject owner = cluster.get(key);
        // A reference does not say whether a custom kind has namespaces.
        owner = owner != null ? owner : cluster.get(new Key(key.kind(), "", key.name()));
        return owner != null && owner.uid().equals(reference.uid()) ? owner : null;
    }

    static boolean blocks(KubeObject dependent, KubeObject owner) {
        return dependent.owners().stream()
                .anyMatch(reference ->
                        reference.blocksDeletion() && reference.uid().equals(owner.uid()));
    }

    private static boolean isHeldFor(KubeObject object, String finalizer) {
        return object.isTerminating() && object.finalizers().contains(finalizer);
    }
}
