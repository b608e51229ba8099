package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.simulation.Guarantor;

/** What GKE does to a new pod: it gets its namespace's default ComputeClass, and tolerates the taint of the class that it selects. */
public final class ComputeClassAdmission implements AdmissionPlugin, Guarantor {
    private static final String DEFAULT = "cloud.google.com/default-compute-class";

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.newPod();
        if (pod == null) {
            return;
        }
        String selected = pod.spec().nodeSelector().get(ComputeClass.LABEL);
        Namespace home =
                selected == null ? request.read(cluster -> cluster.get(Kinds.NAMESPACE, pod.namespace())) : null;
        if (home != null) {
            selected = home.labels()
                    .get(home.labels().has(DEFAULT) || pod.isOfDaemonSet() ? DEFAULT : DEFAULT + "-non-daemonset");
        }
        if (selected == null || pod.hasNode()) {
            return;
        }
        JsonObject spec = pod.specJson().withIn("nodeSelector", ComputeClass.LABEL, selected);
        Taint taint = new Taint(ComputeClass.LABEL, selected, Taint.NO_SCHEDULE);
        request.replaceSpec(
                taint.isToleratedBy(pod.spec().tolerations())
                        ? spec
                        : spec.with(
                                "tolerations",
                                spec.array("tolerations").plus(taint.toJson().with("operator", "Equal"))));
    }
}
