package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.serviceaccounts.ServiceAccounts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What exists whether or not a dump shows it: the usual namespaces, those that hold objects, and their default accounts. */
public final class Implied {
    private Implied() {}

    public static Cluster addTo(Cluster cluster, List<KubeObject> objects) {
        Set<String> names = new HashSet<>(Namespace.BUILT_IN);
        for (KubeObject object : objects) {
            names.add(object instanceof Namespace ? object.name() : object.namespace());
        }
        names.remove("");
        Cluster completed = cluster;
        for (String name : new TreeSet<>(names)) {
            JsonObject namespace = Kinds.NAMESPACE
                    .skeleton("", name)
                    .withIn("metadata", "labels", JsonObject.of(Namespace.NAME_LABEL, name))
                    .with("spec", JsonObject.of("finalizers", List.of("kubernetes")))
                    .with("status", JsonObject.of("phase", "Active"));
            completed = withMissing(completed, namespace);
            completed = withMissing(completed, ServiceAccounts.defaultIn(name).json());
        }
        return completed;
    }

    private static Cluster withMissing(Cluster cluster, JsonObject json) {
        KubeObject object = Kinds.view(json);
        return cluster.get(object.key()) == null ? cluster.with(HandWritten.withUid(object)) : cluster;
    }
}
