package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Workloads;
import java.util.List;

/** Makes a cluster that came from files fit for writing to. */
final class Loading {
    private Loading() {}

    /** A workload without a uid is a manifest that no API server has seen, and can own nothing until one has. */
    static Cluster prepare(Cluster loaded) {
        Cluster cluster = loaded.revision() > 0 ? loaded : loaded.withRevision(newestVersion(loaded));
        for (Workload workload : Workloads.all(loaded)) {
            if (workload.uid().isEmpty()
                    && workload.statusJson().isEmpty()
                    && !Lifecycle.PERIODIC.isOf(loaded, workload.kind())) {
                cluster = created(cluster, workload);
            }
        }
        return cluster;
    }

    /** The Service by which pods reach the API server. It counts against quotas of the default namespace. */
    static KubeObject apiService() {
        JsonObject port = JsonObject.of("name", "https", "port", 443, "protocol", "TCP", "targetPort", 6443);
        return Kinds.SERVICE.view(Kinds.SERVICE
                .skeleton("default", "kubernetes")
                .withIn("metadata", "labels", JsonObject.of("component", "apiserver", "provider", "kubernetes"))
                .with("spec", JsonObject.of("clusterIP", "10.96.0.1", "ports", List.of(port))));
    }

    private static Cluster created(Cluster cluster, KubeObject workload) {
        try {
            return WritePath.create(cluster.without(workload.key()), workload).cluster();
        } catch (ApiException refused) {
            // Without a uid its controller leaves it alone, and the diagnosis can still say what is wrong with it.
            return cluster;
        }
    }

    private static long newestVersion(Cluster cluster) {
        long newest = 0;
        for (KubeObject object : cluster.objects()) {
            String version = object.resourceVersion();
            boolean isNumber = !version.isEmpty() && version.length() < 19;
            for (int i = 0; isNumber && i < version.length(); i++) {
                isNumber = Character.isDigit(version.charAt(i));
            }
            newest = isNumber ? Math.max(newest, Long.parseLong(version)) : newest;
        }
        return newest;
    }
}
