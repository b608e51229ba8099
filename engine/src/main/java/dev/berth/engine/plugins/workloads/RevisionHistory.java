package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.ControllerRevision;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Keeps the ControllerRevisions of StatefulSets and DaemonSets. */
public final class RevisionHistory {
    /** Each workload as it was before a change that its controller has yet to see. */
    private static final Memo<PMap<Key, Workload>> BEFORE = new Memo<>(HashTreePMap.empty());

    private RevisionHistory() {}

    public static void observe(Change change, WorkQueue queue) {
        if (change.before() instanceof Workload before) {
            if (change.isRemoval()) {
                queue.remember(BEFORE, queue.recall(BEFORE).minus(before.key()));
            } else if (!before.statusJson().isEmpty()
                    && before.observedGeneration() >= before.generation()
                    && change.latest().generation() > before.generation()) {
                queue.remember(BEFORE, queue.recall(BEFORE).plus(before.key(), before));
            }
        }
    }

    /** Makes the workload's template its newest revision. Nothing is written until its spec changes. */
    public static void record(Workload workload, Api api) {
        Workload before = api.recall(BEFORE).get(workload.key());
        if (before != null) {
            // A dump may lack the revision that its pods have, and then a mere scaling would look like an update.
            store(before, api);
            api.remember(BEFORE, api.recall(BEFORE).minus(workload.key()));
        }
        if (workload.observedGeneration() < workload.generation() && !workload.isTerminating()) {
            Revisions.history(api.cluster(), workload)
                    .forEach(revision -> WorkloadController.adopt(workload, revision, api));
            store(workload, api);
        }
    }

    /** The revision that it has to create before it does anything else; null if there is none. */
    static @Nullable ControllerRevision due(Cluster cluster, Workload workload) {
        return workload.observedGeneration() < workload.generation() && Revisions.matching(cluster, workload) == null
                ? Revisions.stored(workload, label(cluster, workload), newest(cluster, workload) + 1)
                : null;
    }

    /** Deletes the oldest revisions beyond the limit, of those that are not in use. */
    public static void trim(Workload workload, List<Pod> pods, Api api) {
        int limit = workload.revisionHistoryLimit();
        List<ControllerRevision> history = Revisions.history(api.cluster(), workload);
        if (history.size() > limit) {
            Set<String> inUse = new HashSet<>();
            inUse.add(workload.statusJson().string("currentRevision"));
            inUse.add(Revisions.nameOf(workload, label(api.cluster(), workload)));
            pods.forEach(pod -> inUse.add(Revisions.nameOf(workload, Revisions.labelOf(pod))));
            history.removeIf(revision -> inUse.contains(revision.name()));
            history.stream().limit(Math.max(0, history.size() - limit)).forEach(revision -> api.delete(revision.key()));
        }
    }

    private static void store(Workload workload, Api api) {
        long newest = newest(api.cluster(), workload);
        ControllerRevision stored = Revisions.matching(api.cluster(), workload);
        if (stored == null) {
            ControllerRevision revision = Revisions.stored(workload, label(api.cluster(), workload), newest + 1);
            // One of that name whose template differs has been redacted.
            api.delete(revision.key());
            api.create(revision);
        } else if (stored.number() < newest) {
            api.edit(stored.key(), json -> json.with("revision", newest + 1));
        }
    }

    private static long newest(Cluster cluster, Workload workload) {
        return Revisions.history(cluster, workload).stream()
                .mapToLong(ControllerRevision::number)
                .max()
                .orElse(0);
    }

    private static String label(Cluster cluster, Workload workload) {
        return Revisions.labelOf(TemplatePods.sample(cluster, workload));
    }
}
