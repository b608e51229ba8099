package dev.berth.sources;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Locations;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, and where it came from.
 *
 * @param contextNamespace the kubeconfig's namespace; null for a dump or an empty cluster
 */
public record LoadedCluster(
        Cluster cluster, Locations locations, @Nullable String contextNamespace) {
    /** Where an object without a namespace goes when the user names none. */
    public String defaultNamespace() {
        return contextNamespace == null ? "default" : contextNamespace;
    }

    public LoadedCluster map(UnaryOperator<Cluster> change) {
        return new LoadedCluster(change.apply(cluster), locations, contextNamespace);
    }
}
