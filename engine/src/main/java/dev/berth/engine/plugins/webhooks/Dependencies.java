package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the server's answer about an object rests on. It knows nothing of what a plan has done to those. */
final class Dependencies {
    private static final List<Kind<?>> NAMESPACE_RULES = List.of(Kinds.QUOTA, Kinds.LIMIT_RANGE);

    private Dependencies() {}

    /** One such object that differs between the live cluster and the played one; null if none does. */
    static @Nullable Key changed(Cluster live, Cluster played, Write write) {
        KubeObject object = write.object();
        // A deletion and a scale do not carry the object, so the server judges its own.
        KubeObject stored = live.get(object.key());
        if (write.removes()
                ? !declared(stored).equals(declared(write.before()))
                : (stored == null && write.subresource().equals(Write.SCALE))) {
            return object.key();
        }
        Stream<Key> rules = Stream.of(live, played)
                .flatMap(cluster -> cluster.kinds().stream()
                        .filter(kind -> NAMESPACE_RULES.contains(kind) || mayBePolicy(cluster, kind))
                        .flatMap(kind -> cluster.list(kind, kind.isNamespaced() ? object.namespace() : "").stream()
                                .map(KubeObject::key)));
        return Stream.concat(named(object), rules)
                .filter(key ->
                        !key.equals(object.key()) && !declared(live.get(key)).equals(declared(played.get(key))))
                .findFirst()
                .orElse(null);
    }

    private static Stream<Key> named(KubeObject object) {
        Key namespace = Kinds.NAMESPACE.key("", object.namespace());
        return object instanceof Pod pod
                ? Stream.of(
                        namespace,
                        Kinds.SERVICE_ACCOUNT.key(pod.namespace(), pod.spec().serviceAccountName()),
                        Kinds.PRIORITY_CLASS.key("", pod.spec().priorityClassName()),
                        Kinds.RUNTIME_CLASS.key("", pod.spec().runtimeClassName()))
                : Stream.of(namespace);
    }

    /** Kyverno's policies and Gatekeeper's constraints are custom resources, which are global or have Policy in their name. */
    private static boolean mayBePolicy(Cluster cluster, Kind<?> kind) {
        boolean isCustom = Schema.resource(kind.apiVersion(), kind.name()) == null
                && cluster.controlPlane().declarationOf(kind) == null;
        return kind.group().equals(Kinds.MUTATING_WEBHOOKS.group())
                || (isCustom && (!kind.isNamespaced() || kind.name().contains("Policy")));
    }

    private static List<?> declared(@Nullable KubeObject object) {
        return object == null
                ? List.of()
                : List.of(
                        object.labels(),
                        object.annotations().json().without(AskedServer.LAST_APPLIED),
                        object.json().without("metadata").without("status"));
    }
}
