package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which variables a kubelet sets in a container. It refuses a mount whose subPathExpr uses one without a value. */
public final class Variables {
    /** Two dollar signs stand for one. */
    private static final Pattern USE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");
    /** A kubelet sets these for each Service of the namespace. */
    private static final Pattern OF_A_SERVICE = Pattern.compile("\\w+_(SERVICE_HOST|PORT(_\\w+)?)");

    private Variables() {}

    public static SortedSet<String> inSubPathOf(JsonObject mount) {
        SortedSet<String> names = new TreeSet<>();
        if (mount.has("subPathExpr")) {
            for (Matcher used = USE.matcher(mount.string("subPathExpr")); used.find(); ) {
                if (used.group(1) != null) {
                    names.add(used.group(1));
                }
            }
        }
        return names;
    }

    /** Whether the container alone shows that it has no value. */
    public static boolean isSurelyEmpty(String name, JsonObject container) {
        JsonObject stated = stated(name, container);
        return stated == null
                ? container.array("envFrom").isEmpty()
                        && !OF_A_SERVICE.matcher(name).matches()
                : stated.string("value").isEmpty() && !stated.has("valueFrom");
    }

    /** Whether it depends on a key that the pod does not require, and that no ConfigMap or Secret is seen to have. */
    public static boolean isUnseen(String name, JsonObject container, Cluster cluster, String namespace) {
        JsonObject stated = stated(name, container);
        if (stated == null) {
            return !container.array("envFrom").isEmpty()
                    && !OF_A_SERVICE.matcher(name).matches()
                    && container.objects("envFrom").stream()
                            .noneMatch(source -> gives(source, name, cluster, namespace));
        }
        JsonObject from = stated.object("valueFrom");
        Kind<?> kind = from.has("secretKeyRef") ? Secret.KIND : ConfigMap.KIND;
        JsonObject ref = from.object(from.has("secretKeyRef") ? "secretKeyRef" : "configMapKeyRef");
        return ref.bool("optional") && !has(cluster.get(kind.key(namespace, ref.string("name"))), ref.string("key"));
    }

    private static boolean gives(JsonObject source, String name, Cluster cluster, String namespace) {
        Kind<?> kind = source.has("secretRef") ? Secret.KIND : ConfigMap.KIND;
        JsonObject ref = source.object(source.has("secretRef") ? "secretRef" : "configMapRef");
        String prefix = source.string("prefix");
        return name.startsWith(prefix)
                && has(cluster.get(kind.key(namespace, ref.string("name"))), name.substring(prefix.length()));
    }

    private static boolean has(@Nullable KubeObject source, String key) {
        return References.keysFor(Reference.Use.ENVIRONMENT, source).contains(key);
    }

    /** Of two entries with one name, the later counts. */
    private static @Nullable JsonObject stated(String name, JsonObject container) {
        return container.objects("env").stream()
                .filter(each -> each.string("name").equals(name))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }
}
