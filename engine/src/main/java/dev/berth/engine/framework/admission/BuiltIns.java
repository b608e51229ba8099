package dev.berth.engine.framework.admission;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.PriorityClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects that the API server makes for itself. */
public final class BuiltIns {
    private static final List<PriorityClass> PRIORITY_CLASSES = List.of(
            systemClass(
                    "system-cluster-critical",
                    2_000_000_000,
                    "must run in the cluster, but can be moved to another node if necessary"),
            systemClass("system-node-critical", 2_000_001_000, "must not be moved from their current node"));

    private BuiltIns() {}

    /** The usual namespaces and the two system priority classes, ready to be created. */
    public static List<KubeObject> objects() {
        List<KubeObject> objects = new ArrayList<>();
        for (String name : Namespace.BUILT_IN) {
            objects.add(Kinds.NAMESPACE.view(Kinds.NAMESPACE.skeleton("", name)));
        }
        objects.addAll(PRIORITY_CLASSES);
        return objects;
    }

    /** The system priority class of that name, which exists whether or not a dump holds it. */
    public static @Nullable PriorityClass priorityClass(String name) {
        return Lists.find(PRIORITY_CLASSES, system -> system.name().equals(name));
    }

    private static PriorityClass systemClass(String name, int value, String purpose) {
        return Kinds.PRIORITY_CLASS.view(Kinds.PRIORITY_CLASS
                .skeleton("", name)
                .with("value", value)
                .with("description", "Used for system critical pods that " + purpose + "."));
    }
}
