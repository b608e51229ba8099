package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Durations;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.diagnosis.Pin.Reason;
import dev.berth.engine.framework.diagnosis.RemovalExaminer;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The annotations by which people keep an autoscaler off a node, and the data that only a pod's node holds. */
public final class ScaleDownRules implements RemovalExaminer {
    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    private static final String SAFE_VOLUMES = SAFE_TO_EVICT + "-local-volumes";
    private static final String DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

    @Override
    public Pins in(Cluster cluster) {
        return (node, gone) -> pins(cluster, node);
    }

    private static List<Pin> pins(Cluster cluster, Node node) {
        List<Pin> pins = new ArrayList<>();
        if (says(node, DO_NOT_DISRUPT, "true")) {
            pins.add(new Pin(Reason.DO_NOT_DISRUPT, node.key(), "it has " + DO_NOT_DISRUPT));
        }
        if (says(node, DISABLED, "true")) {
            pins.add(new Pin(Reason.SCALE_DOWN_DISABLED, node.key(), "it has " + DISABLED));
        }
        for (Pod pod : cluster.podsOn(node.name())) {
            if (!pod.isActive() || pod.isMirror()) {
                continue;
            }
            String name = Words.namedInFull(pod.key());
            // Karpenter heeds it on the pods of DaemonSets too.
            if (isProtected(cluster, pod)) {
                pins.add(new Pin(Reason.DO_NOT_DISRUPT, pod.key(), name + " has " + DO_NOT_DISRUPT));
            }
            if (pod.isOfDaemonSet() || says(pod, SAFE_TO_EVICT, "true")) {
                continue;
            }
            if (says(pod, SAFE_TO_EVICT, "false")) {
                pins.add(new Pin(Reason.SAFE_TO_EVICT, pod.key(), name + " has " + SAFE_TO_EVICT + "=false"));
            }
            pins.addAll(ofVolumes(pod, node));
        }
        return pins;
    }

    /** The value is {@code true}, or for how long after its start the pod is to be left alone. */
    private static boolean isProtected(Cluster cluster, Pod pod) {
        String value = pod.annotations().getOrEmpty(DO_NOT_DISRUPT);
        Duration grace = value.isEmpty() ? null : Durations.parse(value);
        return value.equals("true")
                || (grace != null
                        && (pod.startedAt() == null
                                || pod.startedAt().plus(grace).isAfter(cluster.now())));
    }

    private static List<Pin> ofVolumes(Pod pod, Node node) {
        List<String> safe = pod.annotations().items(SAFE_VOLUMES);
        // Whoever runs Karpenter has accepted that it discards scratch data.
        boolean keepsScratch = !node.labels().has("karpenter.sh/nodepool");
        String name = Words.namedInFull(pod.key());
        List<Pin> pins = new ArrayList<>();
        for (PodVolume volume : pod.spec().volumes()) {
            if (safe.contains(volume.name())) {
                continue;
            }
            if (volume.isHostPath() && isWritten(pod, volume)) {
                pins.add(new Pin(Reason.LOCAL_DATA, pod.key(), name + " may write to the hostPath " + volume.name()));
            } else if (keepsScratch && volume.isEmptyDir() && !volume.isInMemory()) {
                pins.add(new Pin(Reason.EMPTY_DIR, pod.key(), name + " has the emptyDir " + volume.name()));
            }
        }
        return pins;
    }

    private static boolean isWritten(Pod pod, PodVolume volume) {
        return pod.spec().allContainers().stream()
                .flatMap(container -> container.json().objects("volumeMounts").stream())
                .anyMatch(mount -> mount.string("name").equals(volume.name()) && !mount.bool("readOnly"));
    }

    private static boolean says(KubeObject object, String annotation, String value) {
        return value.equals(object.annotations().get(annotation));
    }
}
