package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.KubeletRejection;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.references.Reference;
import dev.berth.engine.plugins.references.References;
import dev.berth.engine.plugins.references.RootCa;
import dev.berth.engine.plugins.volumes.Attachments;
import dev.berth.engine.plugins.volumes.ModeMismatch;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Plays the kubelet of every node that is up: a pod starts as soon as it has a node, its volumes, and the ConfigMaps
 * and Secrets that it names, and stops as soon as it is deleted. A loaded pod that its real kubelet has seen stays as that kubelet left it, crashing or not ready.
 */
public final class Kubelet extends NamedController implements Guarantor {
    /** Slows the loop in which a controller replaces each pod that is rejected. */
    private static final Duration REJECTION_DELAY = Duration.ofSeconds(1);

    private static final int KILLED = 137;

    public Kubelet() {
        super("kubelet", Kinds.POD, Kinds.NODE, Kinds.CLAIM, Kinds.VOLUME_ATTACHMENT);
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return super.watches(kind) || References.mayFree(kind);
    }

    @Override
    public boolean isSlow() {
        return true;
    }

    @Override
    public void start(WorkQueue queue) {
        Cluster cluster = queue.cluster();
        for (Pod pod : cluster.list(Kinds.POD)) {
            Instant deadline = pod.isTerminating() ? pod.deletionDeadline() : null;
            // A pod that has outstayed its grace period is stuck for a reason that the objects do not show.
            boolean isUnfinished = deadline != null
                    ? deadline.isAfter(cluster.now())
                    : pod.phase().equals("Pending")
                            && !pod.statusJson().has("startTime")
                            && !pod.statusJson().has("containerStatuses")
                            && !NodeFaults.isIgnored(cluster, pod);
            if (pod.hasNode() && (isUnfinished || cluster.coverage().simulated())) {
                queue.enqueue(pod.key());
            }
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Cluster cluster = queue.cluster();
        queue.enqueueAll(Attachments.freedBy(change, cluster));
        queue.enqueueAll(References.freedBy(change, cluster), PodStatuses::mayAwaitReference);
        if (change.latest() instanceof Pod pod) {
            if (pod.hasNode() && (change.alters(Kinds.POD, Kubelet::orders) || mendsImage(change, pod))) {
                queue.enqueue(pod.key());
            }
        } else if (change.after() instanceof PersistentVolumeClaim claim
                && change.alters(Kinds.CLAIM, PersistentVolumeClaim::isBound)) {
            queue.enqueueAll(cluster.podsUsing(claim.key()), pod -> pod.phase().equals("Pending"));
        } else if (change.after() instanceof Node node && change.alters(Kinds.NODE, Node::isDown)) {
            queue.enqueueAll(cluster.podsOn(node.name()));
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (!(api.cluster().get(key) instanceof Pod pod) || !isServed(api.cluster(), pod)) {
            return;
        }
        if (pod.isTerminating()) {
            stop(pod, api);
        } else if (!pod.isFinished() && !(api.options().served() && hasOutrunDeadline(pod, api))) {
            try {
                PodScript written = PodScript.of(api.cluster(), pod);
                Defect defect = Defect.in(pod, api.observed());
                PodScript script =
                        defect == null ? written : new PodScript(written.runTime(), written.exitCode(), false);
                if (pod.phase().equals("Pending")) {
                    launch(pod, script, defect, api);
                } else {
                    run(pod, script, api);
                }
            } catch (InvalidValueException unreadable) {
                api.warn(pod, "Failed", "Error: " + unreadable.getMessage());
            }
        }
    }

    /** What a kubelet acts on. Of the annotations, only berth's own: another must not heal a pod that crashes. */
    private static List<?> orders(Pod pod) {
        JsonObject notes = pod.annotations().json();
        return Arrays.asList(
                pod.nodeName(),
                pod.metadata().get("deletionTimestamp"),
                pod.specJson().get("activeDeadlineSeconds"),
                notes.get(PodScript.RUN_TIME),
                notes.get(PodScript.EXIT_CODE),
                notes.get(PodScript.NEVER_READY));
    }

    /** Of the defects, only an image's name can be edited in a pod. */
    private static boolean mendsImage(Change change, Pod pod) {
        return pod.phase().equals("Pending")
                && Defect.INVALID_IMAGE.equals(PodState.failure(pod))
                && change.alters(Kinds.POD, Pod::specJson);
    }

    private static boolean isServed(Cluster cluster, Pod pod) {
        Node node = cluster.get(Kinds.NODE, pod.nodeName());
        return node == null ? pod.hasNode() && !cluster.coverage().knows(Kinds.NODE) : !node.isDown();
    }

    private static void launch(Pod pod, PodScript script, @Nullable Defect defect, Api api) {
        Instant now = api.cluster().now();
        KubeletRejection rejection = KubeletAdmission.of(api.cluster(), pod);
        if (rejection != null) {
            reject(pod, rejection, api);
        } else if (hasVolumes(pod, api) && hasReferences(pod, api) && !isHeldBy(defect, pod, api)) {
            api.editStatus(pod.key(), old -> PodStatuses.running(pod, script.becomesReady(), now));
            if (script.runTime() != null || pod.spec().hasDeadline()) {
                api.enqueue(pod.key());
            }
        }
    }

    private static void reject(Pod pod, KubeletRejection rejection, Api api) {
        Instant created = pod.createdAt();
        if (pod.controller() != null
                && created != null
                && created.plus(REJECTION_DELAY).isAfter(api.cluster().now())) {
            api.runAgainAt(created.plus(REJECTION_DELAY));
            return;
        }
        api.warn(pod, rejection.reason(), rejection.message());
        api.editStatus(
                pod.key(),
                status -> status.with("phase", "Failed")
                        .with("reason", rejection.reason())
                        .with("message", "Pod was rejected: " + rejection.message())
                        .with("startTime", Times.format(api.cluster().now())));
    }

    private static boolean hasVolumes(Pod pod, Api api) {
        Cluster cluster = api.cluster();
        for (String name : pod.claimNames()) {
            PersistentVolumeClaim claim = cluster.get(Kinds.CLAIM, pod.namespace(), name);
            if (claim == null ? cluster.coverage().knows(Kinds.CLAIM) : !claim.isBound()) {
                return false;
            }
        }
        ModeMismatch mismatch = pod.claimNames().isEmpty() ? null : ModeMismatch.in(cluster, pod);
        if (mismatch != null) {
            api.warn(pod, "FailedMount", "Unable to attach or mount volumes: " + mismatch.message());
            return false;
        }
        Attachments.Hold hold = Attachments.heldElsewhere(cluster, pod);
        if (hold != null) {
            api.reportingAs("attachdetach-controller").warn(pod, "FailedAttachVolume", hold.message());
        }
        return hold == null;
    }

    private static boolean hasReferences(Pod pod, Api api) {
        Reference withheld = RootCa.withheldFrom(pod, api.cluster(), api.observed());
        Reference missing = withheld != null ? withheld : References.holding(api.cluster(), pod);
        if (missing != null) {
            String message = References.message(api.cluster(), missing);
            boolean isVolume = missing.use() == Reference.Use.VOLUME;
            api.warn(pod, isVolume ? "FailedMount" : "Failed", isVolume ? message : "Error: " + message);
            api.editStatus(
                    pod.key(),
                    old -> PodStatuses.held(
                            pod,
                            isVolume ? "" : missing.user(),
                            new ContainerStatus.Waiting(ContainerStatus.CONFIG_ERROR, message),
                            api.cluster().now()));
        }
        return missing == null;
    }

    private static boolean isHeldBy(@Nullable Defect defect, Pod pod, Api api) {
        ContainerStatus.Waiting why = defect == null ? null : defect.waiting(pod);
        if (defect == null || why == null) {
            return false;
        }
        api.warn(pod, "Failed", "Error: " + why.message());
        api.editStatus(
                pod.key(),
                old -> PodStatuses.held(
                        pod, defect.container(), why, api.cluster().now()));
        return true;
    }

    private static void run(Pod pod, PodScript script, Api api) {
        Instant now = api.cluster().now();
        Instant started = Objects.requireNonNullElse(pod.startedAt(), now);
        Instant exits = script.runTime() == null ? null : started.plus(script.runTime());
        String policy = pod.restartPolicy();
        if (exits == null || exits.isAfter(now)) {
            api.editStatus(
                    pod.key(),
                    status -> PodStatuses.isCrashLooping(pod)
                            ? PodStatuses.running(pod, script.becomesReady(), now)
                            : PodStatuses.readiness(pod, status, script.becomesReady(), now));
            if (exits != null) {
                api.runAgainAt(exits);
            }
        } else if (policy.equals("Never") || (policy.equals("OnFailure") && script.exitCode() == 0)) {
            api.editStatus(pod.key(), old -> PodStatuses.finished(pod, script.exitCode(), now));
        } else if (!PodStatuses.isCrashLooping(pod)) {
            // Restarts are not played one by one, or the cluster would never rest. A Job sees them reach its limit.
            int restarts = api.cluster().controllerOf(pod) instanceof Workload owner ? owner.backoffLimit() : 1;
            api.editStatus(
                    pod.key(), old -> PodStatuses.crashLooping(pod, script.exitCode(), Math.max(1, restarts), now));
        }
    }

    private static boolean hasOutrunDeadline(Pod pod, Api api) {
        Instant started = pod.spec().hasDeadline() ? pod.startedAt() : null;
        if (started == null) {
            return false;
        }
        Instant deadline = started.plusSeconds(pod.specJson().integer("activeDeadlineSeconds", 0));
        if (deadline.isAfter(api.cluster().now())) {
            api.runAgainAt(deadline);
            return false;
        }
        String message = "Pod was active on the node longer than the specified deadline";
        api.inform(pod, "DeadlineExceeded", message);
        api.editStatus(
                pod.key(),
                old -> PodStatuses.finished(pod, KILLED, api.cluster().now())
                        .with("reason", "DeadlineExceeded")
                        .with("message", message));
        return true;
    }

    private static void stop(Pod pod, Api api) {
        if (!pod.isFinished() && !pod.finalizers().isEmpty()) {
            api.editStatus(
                    pod.key(),
                    old -> PodStatuses.finished(pod, KILLED, api.cluster().now()));
        }
        List<Refusal> refusals = RequestCheck.refusals(Write.deletion(pod), api.cluster());
        if (!refusals.isEmpty()) {
            throw ApiException.refusing(pod.key(), refusals);
        }
        api.deleteNow(pod.key());
    }

    private static boolean mayMeetOtherSystem(Cluster cluster, Pod pod) {
        return (pod.specJson().has("os") || pod.labels().has(Labels.OS))
                && cluster.nodes().selectedBy(pod.spec()).stream()
                        .anyMatch(node ->
                                KubeletAdmission.bySystem(cluster.nodes().node(node), pod) != null);
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        Pod next = turnover.next();
        try {
            PodScript script = PodScript.of(turnover.cluster(), next);
            return script.becomesReady()
                    && script.runTime() == null
                    && !next.spec().hasDeadline()
                    && Defect.in(next) == null
                    && !mayMeetOtherSystem(turnover.cluster(), next)
                    && References.holding(turnover.cluster(), next) == null;
        } catch (InvalidValueException unreadable) {
            return false;
        }
    }
}
