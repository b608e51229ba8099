package dev.berth.engine.framework.admission;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import java.util.List;
import java.util.function.Predicate;

/** A plugin that needs objects which the cluster's own objects name, of any kind. Live reads and snapshots follow them. */
public interface Referrer extends Plugin {
    /** As a kind's version, it stands for the one that the server prefers. */
    String ANY_VERSION = "*";

    /** The namespace and the name are empty for any. */
    record Wanted(Kind<?> kind, String namespace, String name, Predicate<KubeObject> picks) {
        /** Whether the cluster need not have the kind at all, since no object names it. */
        public boolean isOptional() {
            return kind.version().equals(ANY_VERSION);
        }
    }

    List<Wanted> wanted(Cluster cluster);

    static List<Wanted> allIn(Cluster cluster) {
        return cluster.plugins(Referrer.class).stream()
                .flatMap(plugin -> plugin.wanted(cluster).stream())
                .toList();
    }
}
