package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.state.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * A container takes a claim's volume in the way that its volumeMode forbids. Nothing checks that before the kubelet.
 *
 * @param list the container's list that names the volume
 */
public record ModeMismatch(PersistentVolumeClaim claim, String volume, Container container, String list) {
    /** Null if there is none. */
    public static @Nullable ModeMismatch in(Cluster cluster, Pod pod) {
        for (PodVolume volume : pod.spec().volumes()) {
            String name = volume.claimName(pod.name());
            PersistentVolumeClaim claim = name == null ? null : cluster.get(Kinds.CLAIM, pod.namespace(), name);
            if (claim != null) {
                String wrong = wrongList(claim.volumeMode());
                for (Container container : pod.spec().allContainers()) {
                    if (container.usesVolume(wrong, volume.name())) {
                        return new ModeMismatch(claim, volume.name(), container, wrong);
                    }
                }
            }
        }
        return null;
    }

    /** Whether the pod would have one if that claim had this mode. */
    public static boolean wouldArise(Pod pod, String claim, String volumeMode) {
        return pod.spec().volumes().stream()
                .filter(volume -> claim.equals(volume.claimName(pod.name())))
                .anyMatch(volume -> pod.spec().allContainers().stream()
                        .anyMatch(container -> container.usesVolume(wrongList(volumeMode), volume.name())));
    }

    private static String wrongList(String volumeMode) {
        return volumeMode.equals(PersistentVolumeClaim.FILESYSTEM) ? "volumeDevices" : "volumeMounts";
    }

    /** As a kubelet words it. */
    public String message() {
        return "volume " + volume + " has volumeMode " + claim.volumeMode() + ", but is specified in " + list;
    }
}
