package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.plugins.workloads.WorkloadController;
import dev.berth.engine.plugins.workloads.deployment.Rollout.Resize;
import dev.berth.engine.plugins.workloads.deployment.Rollout.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

public final class DeploymentController extends WorkloadController<Deployment> implements Guarantor {
    public DeploymentController() {
        super(Kinds.DEPLOYMENT, Kinds.REPLICA_SET, Lifecycle.REPLICATED, DeploymentModel::new);
    }

    @Override
    protected List<ReplicaSet> members(Cluster cluster, Deployment deployment) {
        return Rollout.replicaSets(cluster, deployment);
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return super.watches(kind) || kind.equals(Kinds.POD);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (!(change.latest() instanceof Pod pod)) {
            super.observe(change, queue);
        } else if ((change.isRemoval() || pod.isFinished())
                && queue.cluster().controllerOf(pod) instanceof ReplicaSet set
                && queue.cluster().controllerOf(set) instanceof Deployment deployment
                && deployment.recreates()) {
            queue.enqueue(deployment.key());
        }
    }

    @Override
    protected boolean isAtRest(Cluster cluster, Deployment deployment) {
        Rollout rollout = new Rollout(cluster, deployment);
        return rollout.stage() != Stage.SCALES
                && rollout.stage() != Stage.CREATES_REPLICA_SET
                && new DeploymentStatus(rollout, cluster).isAtRest();
    }

    @Override
    protected void sync(Deployment deployment, Api api) {
        if (!deployment.isTerminating()) {
            advance(new Rollout(api.cluster(), deployment), api);
        }
        Rollout rollout = new Rollout(api.cluster(), latest(deployment, api));
        DeploymentStatus status = new DeploymentStatus(rollout, api.cluster());
        if (api.cluster().get(deployment.key()) != null) {
            api.editStatus(deployment.key(), old -> status.updated());
        }
        Instant deadline = status.deadline();
        if (deadline != null) {
            api.runAgainAt(deadline);
        }
        if (deployment.isPaused() || status.isComplete()) {
            forgetOldRevisions(rollout, api);
        }
    }

    private static void advance(Rollout rollout, Api api) {
        if (rollout.stage() == Stage.CREATES_REPLICA_SET && !rollout.onlyScales()) {
            createReplicaSet(rollout, api);
            return;
        }
        ReplicaSet newest = rollout.newReplicaSet();
        if (newest != null) {
            markAsNewest(rollout, newest, api);
        }
        for (Resize resize : rollout.resizes()) {
            ReplicaSet set = resize.replicaSet();
            api.edit(
                    set.key(),
                    json -> Metadata.annotations(notes -> DeploymentRevisions.sizeNotes(rollout, notes))
                            .apply(json.withIn("spec", "replicas", resize.replicas())));
            announce(rollout.deployment(), set, set.replicas(), resize.replicas(), api);
        }
    }

    private static void createReplicaSet(Rollout rollout, Api api) {
        Deployment deployment = rollout.deployment();
        ReplicaSet target = rollout.target();
        Instant now = api.cluster().now();
        if (api.cluster().get(target.key()) != null) {
            api.editStatus(
                    deployment.key(),
                    status -> status.with("collisionCount", deployment.reported("collisionCount") + 1));
            return;
        }
        try {
            api.create(target);
        } catch (ApiException refusal) {
            String message = "Failed to create new replica set \"" + target.name() + "\": " + refusal.getMessage();
            api.editStatus(
                    deployment.key(),
                    status -> DeploymentStatus.progress(
                            deployment, status, false, "ReplicaSetCreateError", message, now));
            api.warn(deployment, "ReplicaSetCreateError", message);
            throw refusal;
        }
        announce(deployment, target, 0, target.replicas(), api);
        String message = "Created new replica set \"" + target.name() + "\"";
        noteRevision(deployment, target.annotations().json(), api);
        api.editStatus(
                deployment.key(),
                status -> DeploymentStatus.progress(deployment, status, true, "NewReplicaSetCreated", message, now));
    }

    private static void markAsNewest(Rollout rollout, ReplicaSet newest, Api api) {
        Deployment deployment = rollout.deployment();
        JsonObject annotations =
                DeploymentRevisions.asNewest(rollout, newest.annotations().json());
        Integer minReady = deployment.minReadySeconds() == 0 ? null : deployment.minReadySeconds();
        api.edit(
                newest.key(),
                json -> json.withIn("metadata", "annotations", annotations)
                        .withIn("spec", "minReadySeconds", minReady));
        noteRevision(deployment, annotations, api);
    }

    // Only a write to the status may change a Deployment's annotations and leave its generation alone.
    private static void noteRevision(Deployment deployment, JsonObject ofReplicaSet, Api api) {
        String revision = ofReplicaSet.string(Deployment.REVISION_ANNOTATION);
        api.editThroughStatus(
                deployment.key(), Metadata.annotations(notes -> notes.with(Deployment.REVISION_ANNOTATION, revision)));
    }

    private static void announce(Deployment deployment, ReplicaSet set, int from, int to, Api api) {
        if (from != to) {
            String formerly = " to " + to + ((from == 0 && set.generation() <= 1) ? "" : " from " + from);
            String counts = api.cluster().release().isAtLeast(32) ? " from " + from + " to " + to : formerly;
            api.inform(
                    deployment,
                    "ScalingReplicaSet",
                    "Scaled " + (to > from ? "up" : "down") + " replica set " + set.name() + counts);
        }
    }

    private static void forgetOldRevisions(Rollout rollout, Api api) {
        List<ReplicaSet> old = new ArrayList<>(rollout.oldReplicaSets());
        old.removeIf(ReplicaSet::isTerminating);
        old.sort(Comparator.comparingLong(DeploymentRevisions::revision));
        old.stream()
                .limit(Math.max(0, old.size() - rollout.deployment().revisionHistoryLimit()))
                .filter(set -> set.replicas() == 0 && set.reported("replicas") == 0)
                .forEach(set -> api.delete(set.key()));
    }
}
