package dev.berth.engine.framework.workload;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import java.util.List;

/** Which workload a HorizontalPodAutoscaler scales. */
public final class PodAutoscalers {
    private PodAutoscalers() {}

    public static Key targetOf(KubeObject autoscaler) {
        JsonObject target = autoscaler.specJson().object("scaleTargetRef");
        return Kinds.of(target.string("apiVersion", "apps/v1"), target.string("kind"), true)
                .key(autoscaler.namespace(), target.string("name"));
    }

    public static List<? extends KubeObject> of(Cluster cluster, Key workload) {
        return cluster.list(Kinds.AUTOSCALER, workload.namespace()).stream()
                .filter(autoscaler -> targetOf(autoscaler).equals(workload))
                .toList();
    }
}
