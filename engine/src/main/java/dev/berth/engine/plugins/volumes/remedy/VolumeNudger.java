package dev.berth.engine.plugins.volumes.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.remedy.Baseline;
import dev.berth.engine.framework.remedy.Commands;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.remedy.Nudger;
import dev.berth.engine.framework.remedy.Nudges;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Has the binder and the scheduler notice a fix to claims, volumes or classes. */
public final class VolumeNudger implements Nudger {
    @Override
    public List<Step.Kubectl> after(Baseline baseline, Key subject, Set<Key> edited, boolean hasNewTemplate) {
        List<Step.Kubectl> steps = new ArrayList<>();
        if (!hasNewTemplate && !edited.contains(subject)) {
            // Only a new pod wakes the controller that makes the claims of ephemeral volumes.
            steps.addAll(Nudges.remaking(baseline, subject, pod -> lacksEphemeralClaim(baseline.start(), pod)));
        }
        if (edited.stream()
                .anyMatch(key -> key.kind().equals(Kinds.VOLUME) || key.kind().equals(Kinds.STORAGE_CLASS))) {
            steps.addAll(awaitingBinder(baseline.start(), subject));
        }
        return steps;
    }

    /**
     * A write to a claim or a volume wakes the pods that wait for it, but the scheduler may judge them before its own
     * cache has that write, and then leaves them for five minutes. A further write to the claim wakes them again.
     *
     * @param patched the objects that the fix changes in place, as it leaves them
     */
    @Override
    public List<Step.Kubectl> afterPatches(
            Baseline baseline, Key subject, Map<Key, KubeObject> patched, List<Key> recreated) {
        Cluster cluster = baseline.start();
        boolean patchesVolume = patched.values().stream().anyMatch(PersistentVolume.class::isInstance);
        return awaitedClaims(cluster, subject)
                .filter(key -> patched.containsKey(key) || (patchesVolume && !recreated.contains(key)))
                .map(key -> patched.getOrDefault(key, cluster.get(key)))
                .filter(object -> object instanceof PersistentVolumeClaim claim
                        && baseline.canName(claim)
                        && isBoundByScheduler(cluster, claim))
                .map(claim -> Commands.wake(claim, baseline.given().now()))
                .toList();
    }

    private static boolean lacksEphemeralClaim(Cluster cluster, Pod pod) {
        return pod.spec().volumes().stream()
                .anyMatch(volume ->
                        volume.isEphemeral() && cluster.get(volume.claimFor(pod).key()) == null);
    }

    /** The binder hears of no change to a volume or a class on a claim's behalf, and looks again every 15 seconds. */
    private static List<Step.Kubectl> awaitingBinder(Cluster cluster, Key subject) {
        return Stream.concat(Stream.of(subject), awaitedClaims(cluster, subject))
                .distinct()
                .filter(key -> cluster.get(key) instanceof PersistentVolumeClaim claim
                        && !claim.isBound()
                        && claim.controller() == null
                        && !isBoundByScheduler(cluster, claim))
                .map(key -> Commands.await(key, "status", "phase", "Bound"))
                .toList();
    }

    private static Stream<Key> awaitedClaims(Cluster cluster, Key subject) {
        return Health.waiting(cluster, subject).stream()
                .flatMap(pod -> pod.claimKeys().stream())
                .distinct();
    }

    private static boolean isBoundByScheduler(Cluster cluster, PersistentVolumeClaim claim) {
        return VolumeMatcher.waitsForConsumer(cluster, claim)
                && claim.volumeName().isEmpty();
    }
}
