package dev.berth.engine.plugins.volumes.scheduling;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.scheduler.CycleState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A claim that the pod mounts.
 *
 * @param claim null if it is not in the cluster value
 * @param isNew whether it is yet to be made, along with the pod
 */
public record ClaimUse(Key key, @Nullable PersistentVolumeClaim claim, boolean isEphemeral, boolean isNew) {
    private static final Function<CycleState, List<ClaimUse>> ALL =
            state -> allOf(state.cluster(), state.pod(), state.newClaims());

    static List<ClaimUse> allOf(CycleState state) {
        return state.derive(ALL);
    }

    private static List<ClaimUse> allOf(Cluster cluster, Pod pod, List<PersistentVolumeClaim> newClaims) {
        List<ClaimUse> uses = new ArrayList<>(0);
        for (PodVolume volume : pod.spec().volumes()) {
            String name = volume.claimName(pod.name());
            if (name != null && uses.stream().noneMatch(use -> use.key.name().equals(name))) {
                uses.add(of(cluster, pod, volume, Kinds.CLAIM.key(pod.namespace(), name), newClaims));
            }
        }
        return uses;
    }

    private static ClaimUse of(
            Cluster cluster, Pod pod, PodVolume volume, Key key, List<PersistentVolumeClaim> newClaims) {
        if (volume.isEphemeral() && !cluster.holds(pod)) {
            KubeObject admitted =
                    Admission.review(cluster, volume.claimFor(pod)).object();
            return new ClaimUse(key, Kinds.CLAIM.cast(admitted), true, true);
        }
        if (cluster.get(key) instanceof PersistentVolumeClaim claim) {
            return new ClaimUse(key, claim, volume.isEphemeral(), false);
        }
        for (PersistentVolumeClaim claim : newClaims) {
            if (claim.key().equals(key)) {
                return new ClaimUse(key, claim, false, true);
            }
        }
        return new ClaimUse(key, null, volume.isEphemeral(), false);
    }
}
