package dev.berth.engine.plugins.volumes.scheduling;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.ReservePlugin;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.plugins.volumes.Bindings;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The node must reach each bound volume, and be able to get one for each claim that waits for its consumer. */
public final class VolumeBinding extends VolumeFilter implements ReservePlugin, Guarantor {
    @Override
    public List<Check> prepare(CycleState state) {
        for (ClaimUse use : ClaimUse.allOf(state)) {
            refuseUnusable(use, state);
        }
        List<Check> checks = new ArrayList<>(0);
        for (ClaimUse use : ClaimUse.allOf(state)) {
            PersistentVolumeClaim claim = use.claim();
            if (claim == null || isLost(claim)) {
                continue;
            }
            if (claim.isBound()) {
                addBound(claim, state, checks);
            } else if (!DelayedClaims.isDelayed(state.cluster(), claim)) {
                refuseUnbound(use, claim, state);
            }
        }
        checks.addAll(new DelayedClaims(state).checks());
        return checks;
    }

    private static void refuseUnusable(ClaimUse use, CycleState state) {
        PersistentVolumeClaim claim = use.claim();
        if (claim == null) {
            if (state.knows(Kinds.CLAIM)) {
                state.refuse(new ClaimReason.Missing(use.key(), use.isEphemeral()));
            }
        } else if (isLost(claim)) {
            state.refuse(new ClaimReason.Lost(use.key(), Kinds.VOLUME.key("", claim.volumeName())));
        } else if (claim.isTerminating()) {
            state.refuse(new ClaimReason.Terminating(use.key()));
        } else if (use.isEphemeral() && !use.isNew() && !claim.isControlledBy(state.pod())) {
            state.refuse(new ClaimReason.NotOwned(use.key(), state.pod().key()));
        }
    }

    private static boolean isLost(PersistentVolumeClaim claim) {
        return claim.phase().equals("Lost");
    }

    private static void refuseUnbound(ClaimUse use, PersistentVolumeClaim claim, CycleState state) {
        boolean mayWait = claim.volumeName().isEmpty()
                && !claim.className().isEmpty()
                && state.cluster().get(Kinds.STORAGE_CLASS, claim.className()) == null
                && !state.knows(Kinds.STORAGE_CLASS);
        if (use.isNew()) {
            state.assume(new Assumption(use.key(), Assumption.Why.CLAIM_NOT_BOUND));
        } else if (!mayWait) {
            state.refuse(new ClaimReason.Unbound(use.key()));
        }
    }

    private static void addBound(PersistentVolumeClaim claim, CycleState state, List<Check> checks) {
        PersistentVolume volume = state.cluster().volumeOf(claim);
        Key volumeKey = Kinds.VOLUME.key("", claim.volumeName());
        if (volume == null) {
            if (state.knows(Kinds.VOLUME)) {
                checks.add(new FixedCheck(
                        new BitSet(),
                        "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)",
                        node -> new VolumeReason.VolumeMissing(claim.key(), volumeKey)));
            }
        } else {
            checks.add(new FixedCheck(
                    Migration.nodesReaching(state.cluster(), volume),
                    state.cluster().release().isAtLeast(33)
                            ? "node(s) didn't match PersistentVolume's node affinity"
                            : "node(s) had volume node affinity conflict",
                    node -> new VolumeReason.VolumeUnreachable(claim.key(), volumeKey)));
        }
    }

    @Override
    public boolean reserve(CycleState state, int node, Api api) {
        List<DelayedClaims.Binding> bindings = new DelayedClaims(state).bindingsOn(node);
        for (DelayedClaims.Binding binding : bindings) {
            PersistentVolume volume = binding.volume();
            if (volume == null) {
                Bindings.selectNode(binding.claim(), state.nodes().node(node).name(), api);
            } else {
                Bindings.reserve(volume, binding.claim(), api);
            }
        }
        return !bindings.isEmpty();
    }

    @Override
    public Progress progress(Cluster cluster, Pod pod, Node node) {
        Progress all = Progress.DONE;
        for (String name : pod.claimNames()) {
            PersistentVolumeClaim claim = cluster.get(Kinds.CLAIM, pod.namespace(), name);
            Progress one = claim == null ? Progress.FAILED : progress(cluster, claim, node);
            all = one.compareTo(all) > 0 ? one : all;
        }
        return all;
    }

    private static Progress progress(Cluster cluster, PersistentVolumeClaim claim, Node node) {
        if (claim.isBound()) {
            PersistentVolume volume = cluster.volumeOf(claim);
            return volume == null || VolumeMatcher.reaches(node, volume) ? Progress.DONE : Progress.FAILED;
        }
        boolean isPromised = claim.selectedNode().equals(node.name())
                || !cluster.keys(Index.VOLUMES_BY_CLAIM, claim.key()).isEmpty();
        return isPromised ? Progress.UNDER_WAY : Progress.FAILED;
    }

    @Override
    public String failure(CycleState state) {
        return new DelayedClaims(state)
                .bindingsOn(0).stream()
                        .findFirst()
                        .map(binding -> "binding volumes: provisioning failed for PVC \""
                                + binding.claim().name() + '"')
                        .orElse("");
    }

    @Override
    public boolean mayEndFailures(Change change) {
        return change.latest() instanceof Node
                || change.latest() instanceof CsiNode
                || change.latest() instanceof StorageClass;
    }

    @Override
    public List<Pod> waitingFor(Change change, Cluster cluster) {
        ClaimReference reference = change.latest() instanceof PersistentVolume volume ? volume.claimRef() : null;
        if (reference != null) {
            return cluster.podsUsing(reference.key());
        }
        return change.latest() instanceof PersistentVolumeClaim ? cluster.podsUsing(change.key()) : List.of();
    }
}
