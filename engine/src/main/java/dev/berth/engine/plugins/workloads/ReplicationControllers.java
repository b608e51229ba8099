package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** berth does not play this controller, so it goes by what one reports. OpenShift's DeploymentConfigs still make them. */
public final class ReplicationControllers implements ObjectExaminer, Referrer {
    private static final Kind<?> KIND = Kinds.of("v1", "ReplicationController", true);

    @Override
    public Kind<?> kind() {
        return KIND;
    }

    /** Most clusters have none, and are spared the request. */
    @Override
    public List<Wanted> wanted(Cluster cluster) {
        boolean hasSome = cluster.count(KIND) > 0
                || cluster.list(Kinds.POD).stream()
                        .map(Pod::controller)
                        .anyMatch(owner -> owner != null && owner.kind().equals(KIND.name()));
        return hasSome ? List.of(new Wanted(KIND, "", "", each -> !isInOrder(cluster, each))) : List.of();
    }

    @Override
    public @Nullable Finding examine(Inquiry inquiry, KubeObject object, boolean isBlamed, boolean asked) {
        Condition failure = object.condition(Workload.REPLICA_FAILURE);
        if (failure == null || isInOrder(inquiry.cluster(), object)) {
            return null;
        }
        return ObservedRefusal.refused("the API server says " + Words.quote(failure.message()))
                .observed(object.key(), "status.conditions", "cannot create its pods")
                .advise("Act on what the API server says.")
                .about(object.key(), "lacks " + Words.count(missing(object), "pod"), missing(object), failure.since());
    }

    @Override
    public boolean isInOrder(Cluster cluster, KubeObject object) {
        return missing(object) <= 0 || !object.is(Workload.REPLICA_FAILURE);
    }

    private static int missing(KubeObject object) {
        return object.specJson().integer("replicas", 1) - object.statusJson().integer("replicas", 0);
    }
}
