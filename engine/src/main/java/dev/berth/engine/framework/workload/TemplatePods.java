package dev.berth.engine.framework.workload;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods that controllers send to the API server, before admission has seen them. */
public final class TemplatePods {
    private TemplatePods() {}

    public static Pod sample(Cluster cluster, Workload workload) {
        return WorkloadModel.of(cluster, workload).sample();
    }

    /** The pod that would take this one's place if it were deleted; null if no controller that berth knows would. */
    public static @Nullable Pod replacement(Cluster cluster, Pod pod) {
        return cluster.controllerOf(pod) instanceof Workload owner && !owner.isTerminating()
                ? WorkloadModel.of(cluster, owner).replacement(pod)
                : null;
    }

    /** What every controller starts from. */
    public static Pod from(KubeObject owner, PodTemplate template) {
        // A ReplicaSet that is yet to be created has no uid, and admission refuses a reference without one.
        JsonObject reference = OwnerReference.controlledBy(owner)
                .toJson()
                .with("uid", owner.uid().isEmpty() ? "new" : owner.uid());
        JsonObject stated = template.json().object("metadata");
        JsonObject metadata = JsonObject.of("generateName", owner.name() + "-", "namespace", owner.namespace())
                .with("labels", stated.objectOrNull("labels"))
                .with("annotations", stated.objectOrNull("annotations"))
                .with("finalizers", stated.get("finalizers"))
                .with("ownerReferences", List.of(reference));
        return Kinds.POD.view(JsonObject.of(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "metadata",
                metadata,
                "spec",
                template.spec().json()));
    }
}
