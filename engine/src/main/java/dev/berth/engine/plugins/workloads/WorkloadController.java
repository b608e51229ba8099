package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.WorkloadKind;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What the controllers of all workloads share: what wakes them, and how they adopt and release what they select. */
public abstract class WorkloadController<W extends Workload> extends NamedController implements WorkloadKind<W> {
    /** The uids of loaded workloads whose pods or ReplicaSets were not read. To act on one would be to guess. */
    private static final Memo<Set<String>> UNSEEN = new Memo<>(Set.of());

    private final Kind<W> kind;
    private final Kind<?> memberKind;
    private final Lifecycle lifecycle;
    private final BiFunction<Cluster, W, WorkloadModel> model;

    public WorkloadController(
            Kind<W> kind, Kind<?> memberKind, Lifecycle lifecycle, BiFunction<Cluster, W, WorkloadModel> model) {
        super(kind.name().toLowerCase(Locale.ROOT) + "-controller", kind, memberKind);
        this.kind = kind;
        this.memberKind = memberKind;
        this.lifecycle = lifecycle;
        this.model = model;
    }

    /** Whether a loaded workload has nothing to do, and counts its pods as they are. */
    protected abstract boolean isAtRest(Cluster cluster, W workload);

    protected abstract void sync(W workload, Api api);

    /** Its own, and the orphans that it is about to adopt. */
    protected List<? extends KubeObject> members(Cluster cluster, W workload) {
        return model(cluster, workload).pods();
    }

    protected boolean selects(W workload, KubeObject member) {
        return Members.belongs(workload, member);
    }

    @Override
    public final Kind<W> kind() {
        return kind;
    }

    @Override
    public final Kind<?> memberKind() {
        return memberKind;
    }

    @Override
    public final Lifecycle lifecycle() {
        return lifecycle;
    }

    @Override
    public final WorkloadModel model(Cluster cluster, W workload) {
        return model.apply(cluster, workload);
    }

    @Override
    public void start(WorkQueue queue) {
        Cluster cluster = queue.cluster();
        Set<String> unseen = new HashSet<>();
        for (W workload : cluster.list(kind)) {
            if (workload.uid().isEmpty()
                    || (!Demand.isKnown(cluster, workload)
                            && !workload.statusJson().isEmpty())) {
                unseen.add(workload.uid());
            } else if (workload.statusJson().isEmpty()
                    || workload.isBehind()
                    || !((queue.options().isBrief() && reportsComplete(cluster, workload))
                            || isAtRest(cluster, workload))) {
                ForeignRefusals.note(workload, queue);
                queue.enqueue(workload.key());
            }
        }
        queue.remember(UNSEEN, unseen);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Kind<?> changed = change.key().kind();
        if (changed.equals(kind)) {
            queue.enqueue(change.key());
        } else if (changed.equals(memberKind)) {
            wakeOwner(change.before(), queue);
            wakeOwner(change.after(), queue);
            if (mayChangeHands(change, queue.cluster())) {
                queue.enqueue(change.key());
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        KubeObject object = api.cluster().get(key);
        if (object == null || api.recall(UNSEEN).contains(object.uid())) {
            return;
        }
        if (key.kind().equals(memberKind)) {
            changeHands(object, api);
            return;
        }
        W workload = kind.cast(object);
        if (workload.observedGeneration() != workload.generation()) {
            members(api.cluster(), workload).forEach(member -> adopt(workload, member, api));
        }
        sync(workload, api);
    }

    /** The workload as it is stored now, or as it last was. */
    protected final W latest(W workload, Api api) {
        KubeObject stored = api.cluster().get(workload.key());
        return stored == null ? workload : kind.cast(stored);
    }

    static void adopt(Workload workload, KubeObject member, Api api) {
        if (member.controller() == null) {
            api.edit(member.key(), Metadata.withOwner(OwnerReference.controlledBy(workload)));
        }
    }

    /** Has the workload looked at again when the next of its ready pods becomes available. */
    protected static void awaitAvailability(Workload workload, List<Pod> pods, Api api) {
        for (Pod pod : pods) {
            Instant from = Ages.availableAt(pod, workload);
            if (from != null && from.isAfter(api.cluster().now())) {
                api.runAgainAt(from);
            }
        }
    }

    private boolean reportsComplete(Cluster cluster, W workload) {
        ReplicaCounts counts = model(cluster, workload).reported();
        return lifecycle() == Lifecycle.REPLICATED && counts != null && counts.isComplete();
    }

    private void wakeOwner(@Nullable KubeObject member, WorkQueue queue) {
        OwnerReference owner = member == null ? null : member.controller();
        if (member != null && owner != null && owner.kind().equals(kind.name())) {
            queue.enqueue(kind.key(member.namespace(), owner.name()));
        }
    }

    private boolean mayChangeHands(Change change, Cluster cluster) {
        KubeObject before = change.before();
        KubeObject after = change.after();
        if (after == null) {
            return false;
        }
        boolean isLoose = before == null
                ? after.controller() == null
                : !before.labels().equals(after.labels()) || !before.owners().equals(after.owners());
        return isLoose && cluster.kinds().contains(kind);
    }

    private void changeHands(KubeObject member, Api api) {
        KubeObject owner = api.cluster().controllerOf(member);
        if (member.controller() == null) {
            api.cluster().list(kind, member.namespace()).stream()
                    .filter(workload -> selects(workload, member))
                    .findFirst()
                    .ifPresent(workload -> adopt(workload, member, api));
        } else if (owner != null && owner.kind().equals(kind) && !selects(kind.cast(owner), member)) {
            api.edit(member.key(), Metadata.withoutOwner(owner.uid()));
        }
    }
}
