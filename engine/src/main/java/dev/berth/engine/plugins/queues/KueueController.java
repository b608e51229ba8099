package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Turnover;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a Workload for each queued Job and pod, admits what {@link Line} lets in, and starts and stops their owners. */
public final class KueueController implements Controller, Guarantor {
    private static final Key ALL = ClusterQueue.KIND.key("", "*");

    @Override
    public String name() {
        return "kueue";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return kind.group().equals(ALL.kind().group())
                || List.of(Kinds.JOB, Kinds.POD, Kinds.NAMESPACE, Kinds.LIMIT_RANGE)
                        .contains(kind);
    }

    @Override
    public void start(WorkQueue queue) {
        if (Kueue.isPlayed(queue.cluster())) {
            queue.enqueue(ALL);
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        boolean matters = !(change.latest() instanceof Pod pod)
                || (!Kueue.queueName(pod).isEmpty()
                        && (Kueue.isStopped(pod) || change.alters(Kinds.POD, Pod::isFinished)));
        if (matters) {
            start(queue);
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (!Kueue.isPlayed(api.cluster())) {
            return;
        }
        // One write that is refused must not hold up the other workloads.
        List<Runnable> stages = List.of(
                () -> ApiException.tryEach(api.cluster().list(QueuedWorkload.KIND), workload -> follow(workload, api)),
                () -> ApiException.tryEach(Kueue.unlisted(api.cluster()), owner -> enlist(owner, api)),
                () -> admit(api),
                () -> ApiException.tryEach(api.cluster().list(QueuedWorkload.KIND), workload -> steer(workload, api)));
        ApiException.tryEach(stages, Runnable::run);
    }

    private static void enlist(KubeObject owner, Api api) {
        if (Kueue.missingPriorityClass(api.cluster(), owner) == null) {
            api.create(Kueue.workloadFor(api.cluster(), owner));
        }
    }

    /** Brings a Workload up to date with its owner and its queues. */
    private static void follow(QueuedWorkload workload, Api api) {
        Queueable owner = ownerOf(workload, api.cluster());
        if (workload.isFinished()) {
            return;
        }
        if (owner != null && owner.isFinished()) {
            api.editStatus(workload.key(), status -> with(status, QueuedWorkload.FINISHED, true, "Finished", api));
        } else if (owner != null && isOutdated(workload, owner)) {
            stop(workload, owner, api);
            api.delete(workload.key());
        } else if (workload.holdsQuota() && isDrained(workload, api.cluster())) {
            api.editStatus(
                    workload.key(),
                    status -> admitted(status.without("admission"), false, "Pending", "NoReservation", api));
        } else if (owner != null && workload.holdsQuota()) {
            QueuedWorkload.PodSet set = workload.podSets().get(0);
            int spare = set.count() - owner.podsToGo();
            if (spare > workload.reclaimable(set.name())) {
                JsonObject reclaimable = JsonObject.of("name", set.name(), "count", spare);
                api.editStatus(workload.key(), status -> status.with("reclaimablePods", List.of(reclaimable)));
            }
        }
    }

    /** The Job or the pod whose own Workload it is; null for one that berth does not start or stop. */
    private static @Nullable Queueable ownerOf(QueuedWorkload workload, Cluster cluster) {
        KubeObject owner = cluster.controllerOf(workload);
        return owner != null
                        && Kueue.standsAlone(owner)
                        && !owner.isTerminating()
                        && workload.podSets().size() == 1
                ? Queueable.of(owner)
                : null;
    }

    private static boolean isOutdated(QueuedWorkload workload, Queueable owner) {
        String queue = Kueue.queueName(owner.object());
        return owner.hasOutgrown(workload)
                || (!workload.holdsQuota()
                        && owner.isStopped()
                        && !queue.isEmpty()
                        && !queue.equals(workload.localQueue().name()));
    }

    private static boolean isDrained(QueuedWorkload workload, Cluster cluster) {
        return !workload.isActive()
                || Stream.of(workload.localQueue(), workload.reservedIn())
                        .anyMatch(queue -> Kueue.stopPolicy(cluster.get(queue)).equals("HoldAndDrain"));
    }

    private static void admit(Api api) {
        Line line = Line.OF.apply(api.cluster());
        for (QueuedWorkload workload : line.waiting()) {
            Decision decision = line.on(workload);
            if (decision instanceof Decision.BackOff backOff) {
                api.runAgainAt(backOff.until());
            } else if (decision instanceof Decision.Admit admit && api.cluster().get(workload.key()) != null) {
                List<JsonObject> assignments = admit.assignments().stream()
                        .map(QueuedWorkload.Assignment::toJson)
                        .toList();
                JsonObject admission =
                        JsonObject.of("clusterQueue", admit.queue().name(), "podSetAssignments", assignments);
                api.editStatus(
                        workload.key(),
                        status -> admitted(
                                status.with("admission", admission),
                                true,
                                QueuedWorkload.RESERVED,
                                QueuedWorkload.ADMITTED,
                                api));
            }
        }
    }

    /** Has the owner run if, and only if, its Workload is admitted. */
    private static void steer(QueuedWorkload workload, Api api) {
        Queueable owner = ownerOf(workload, api.cluster());
        if (owner == null || workload.isFinished()) {
            return;
        }
        if (!workload.isAdmitted()) {
            stop(workload, owner, api);
        } else if (owner.isStopped() && !workload.is("Evicted")) {
            JsonObject spec = owner.podSpec().json();
            for (String name : workload.flavors()) {
                ResourceFlavor flavor = api.cluster().get(ResourceFlavor.KIND, name);
                spec = flavor == null ? spec : flavor.addTo(spec);
            }
            owner.start(workload, spec, api);
        }
    }

    private static void stop(QueuedWorkload workload, Queueable owner, Api api) {
        if (!owner.isStopped()) {
            owner.stop(workload, api);
        }
    }

    private static JsonObject admitted(JsonObject status, boolean holds, String ofQuota, String ofAdmission, Api api) {
        JsonObject reserved = with(status, QueuedWorkload.RESERVED, holds, ofQuota, api);
        return with(reserved, QueuedWorkload.ADMITTED, holds, ofAdmission, api);
    }

    private static JsonObject with(JsonObject status, String condition, boolean holds, String reason, Api api) {
        return Conditions.set(
                status,
                Conditions.of(condition, holds, reason, ""),
                api.cluster().now());
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        return Kueue.queueName(turnover.next()).isEmpty()
                && turnover.pods().stream().allMatch(pod -> Kueue.queueName(pod).isEmpty());
    }
}
