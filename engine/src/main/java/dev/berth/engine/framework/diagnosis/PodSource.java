package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import java.util.List;

/**
 * A pod, and where its owner wrote its spec: causes point there, since that is where a change belongs.
 *
 * @param written the spec as the user wrote it, before admission filled it in
 */
public record PodSource(Pod pod, Key object, String specField, PodSpec written) {
    public static PodSource of(Cluster cluster, Subject subject, Pod pod) {
        if (subject.object() instanceof Workload workload) {
            // A pod of an earlier revision was made from its ReplicaSet's template, not the Deployment's.
            Workload maker = cluster.controllerOf(pod) instanceof Workload controller ? controller : workload;
            return of(workload, maker, pod);
        }
        return new PodSource(pod, pod.key(), "spec", pod.spec());
    }

    public PodSpec spec() {
        return pod.spec();
    }

    public Cause at(String field, String detail) {
        return new Cause(object, field.isEmpty() ? specField : specField + "." + field, detail);
    }

    /** For advice: a pod's placement fields are immutable, while a workload rolls a changed template out. */
    public String howToChange() {
        if (object.kind().equals(Kinds.POD) || object.kind().equals(Kinds.JOB)) {
            return " (A change to its spec means re-creating the "
                    + object.kind().noun() + ".)";
        }
        return "";
    }

    public boolean isDaemon() {
        return pod.isOfDaemonSet();
    }

    public Cause mounts(String claimName) {
        List<PodVolume> volumes = written.volumes();
        for (int i = 0; i < volumes.size(); i++) {
            if (claimName.equals(volumes.get(i).claimName(pod.name()))) {
                return at("volumes[" + i + "]", "mounts claim " + claimName);
            }
        }
        return object.kind().equals(Kinds.STATEFUL_SET)
                ? new Cause(
                        object,
                        "spec.volumeClaimTemplates",
                        "pod " + pod.name() + " mounts claim " + claimName + ", made from its claim template")
                : at("volumes", "mounts claim " + claimName);
    }

    /** For a pod that the workload has yet to make from its template. */
    public static PodSource of(Workload workload, Pod pod) {
        return of(workload, workload, pod);
    }

    /** For a pod of the template of {@code maker}, which is {@code top} or one of its members. */
    public static PodSource of(Workload top, Workload maker, Pod pod) {
        return new PodSource(
                pod, top.key(), top.templateField() + ".spec", maker.template().spec());
    }

    /** The same source, for the pod as admission has left it. */
    PodSource with(Pod changed) {
        return new PodSource(changed, object, specField, written);
    }
}
