package dev.berth.sources;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Workload;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kinds that a dump's own objects show to exist in its cluster. */
final class Proofs {
    private static final String PROVISIONER_BETA = "volume.beta.kubernetes.io/storage-provisioner";

    private static final Pattern CLAIM_NOT_FOUND = Pattern.compile("persistentvolumeclaim \"[^\"]+\" not found");

    private final Set<Kind<?>> certain = new HashSet<>();
    private final Set<Kind<?>> likely = new HashSet<>();

    /**
     * @param thorough whether the dump was evidently meant to be whole. If not, a kind also counts when the dump only
     *     shows that it existed once, since it was far more likely left out than deleted.
     */
    Stream<Kind<?>> kinds(boolean thorough) {
        return thorough ? certain.stream() : Stream.concat(certain.stream(), likely.stream());
    }

    void see(KubeObject object) {
        OwnerReference owner = object.controller();
        if (owner != null && !object.isTerminating()) {
            certain.add(owner.key(object.namespace()).kind());
        }
        if (object instanceof Pod pod) {
            seePod(pod);
        } else if (object instanceof Workload workload) {
            seeWorkload(workload);
        } else if (object instanceof PersistentVolumeClaim claim) {
            seeClaim(claim);
        } else if (object instanceof PersistentVolume volume) {
            add(certain, Kinds.CLAIM, volume.phase().equals("Bound"));
            add(likely, Kinds.STORAGE_CLASS, !volume.provisionedBy().isEmpty());
            add(likely, Kinds.CSI_DRIVER, !volume.csiDriver().isEmpty());
            add(likely, Kinds.CSI_NODE, !volume.csiDriver().isEmpty());
        } else if (object instanceof Event event) {
            seeMessage(event.message());
        }
    }

    private void seePod(Pod pod) {
        PodSpec spec = pod.spec();
        boolean running = pod.hasNode() && pod.phase().equals("Running");
        Set<Kind<?>> shown = running ? certain : likely;
        if (!running && pod.uid().isEmpty()) {
            return;
        }
        add(shown, Kinds.NODE, pod.hasNode());
        add(shown, Kinds.SERVICE_ACCOUNT, true);
        add(shown, Kinds.PRIORITY_CLASS, !spec.priorityClassName().isEmpty());
        add(likely, Kinds.RUNTIME_CLASS, !spec.runtimeClassName().isEmpty());
        add(likely, Kinds.LIMIT_RANGE, pod.annotations().has("kubernetes.io/limit-ranger"));
        Condition scheduled = pod.hasNode() ? null : pod.condition("PodScheduled");
        String verdict = scheduled == null ? "" : scheduled.message();
        // The scheduler counts the nodes that it tried, and names a claim that it could not find.
        boolean tried = verdict.contains("nodes are available") && !verdict.startsWith("0/0 ");
        add(likely, Kinds.NODE, tried || (!running && !pod.nominatedNodeName().isEmpty()));
        if (!certain.contains(Kinds.CLAIM) && !pod.claimNames().isEmpty()) {
            add(
                    shown,
                    Kinds.CLAIM,
                    pod.hasNode() || !CLAIM_NOT_FOUND.matcher(verdict).find());
        }
    }

    private void seeWorkload(Workload workload) {
        boolean hasPods = workload.reported("replicas")
                        + workload.reported("currentNumberScheduled")
                        + workload.reported("active")
                > 0;
        add(certain, Kinds.POD, hasPods);
        add(certain, Kinds.NODE, workload.reported("readyReplicas") + workload.reported("desiredNumberScheduled") > 0);
        add(
                certain,
                Kinds.REPLICA_SET,
                workload.annotations().has(Deployment.REVISION_ANNOTATION)
                        || (hasPods && workload.kind().equals(Kinds.DEPLOYMENT)));
        if (hasPods) {
            PodSpec spec = workload.template().spec();
            add(likely, Kinds.SERVICE_ACCOUNT, true);
            add(likely, Kinds.PRIORITY_CLASS, !spec.priorityClassName().isEmpty());
            add(likely, Kinds.RUNTIME_CLASS, !spec.runtimeClassName().isEmpty());
            add(likely, Kinds.CLAIM, workload.reported("readyReplicas") > 0 && usesClaims(workload));
        }
        // Its pods are refused, so no scheduler has said whether their claims exist.
        add(likely, Kinds.CLAIM, workload.is("ReplicaFailure") && usesClaims(workload));
        workload.conditions().forEach(condition -> seeMessage(condition.message()));
    }

    private static boolean usesClaims(Workload workload) {
        return !workload.specJson().array("volumeClaimTemplates").isEmpty()
                || workload.template().spec().volumes().stream().anyMatch(volume -> volume.claimName("") != null);
    }

    private void seeClaim(PersistentVolumeClaim claim) {
        add(certain, Kinds.VOLUME, claim.phase().equals("Bound"));
        add(
                likely,
                Kinds.STORAGE_CLASS,
                claim.annotations().has(PersistentVolumeClaim.PROVISIONER_ANNOTATION)
                        || claim.annotations().has(PROVISIONER_BETA));
        add(likely, Kinds.NODE, !claim.selectedNode().isEmpty());
    }

    private void seeMessage(String message) {
        add(likely, Kinds.QUOTA, message.contains("exceeded quota") || message.contains("failed quota"));
        add(likely, Kinds.LIMIT_RANGE, message.contains(" usage per ") || message.contains(" ratio per "));
        add(likely, Kinds.STORAGE_CLASS, message.contains("waiting for first consumer"));
    }

    private static void add(Set<Kind<?>> kinds, Kind<?> kind, boolean shown) {
        if (shown) {
            kinds.add(kind);
        }
    }
}
