package dev.berth.engine.plugins.references;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Whether what a pod names exists. Every command asks here. */
public final class References {
    public enum State {
        MET,
        OBJECT_MISSING,
        KEY_MISSING,
        /** The list that would tell was not read. */
        OBJECT_UNKNOWN,
        /** It is a Secret whose content was not read. */
        KEY_UNKNOWN
    }

    private References() {}

    public static State stateOf(Cluster cluster, Reference reference) {
        KubeObject object = cluster.get(reference.object());
        if (object == null) {
            return isListed(cluster, reference.object()) ? State.OBJECT_MISSING : State.OBJECT_UNKNOWN;
        }
        if (reference.key().isEmpty() || keysFor(reference.use(), object).contains(reference.key())) {
            return State.MET;
        }
        return object instanceof Secret && keysOf(object).isEmpty() ? State.KEY_UNKNOWN : State.KEY_MISSING;
    }

    /** Whether it is known to be missing, and nothing that berth does not play may yet make it. */
    public static boolean isBroken(Cluster cluster, Reference reference) {
        State state = stateOf(cluster, reference);
        return (state == State.OBJECT_MISSING || state == State.KEY_MISSING)
                && makerOf(cluster, reference.object()) == null;
    }

    /** The first reference for which a kubelet would hold the pod. */
    public static @Nullable Reference holding(Cluster cluster, Pod pod) {
        return cluster.count(ConfigMap.KIND, pod.namespace()) + cluster.count(Secret.KIND, pod.namespace()) == 0
                ? null
                : Lists.find(Reference.requiredBy(pod), each -> isBroken(cluster, each));
    }

    /** Whether an object of the kind can be what a pod waits for, or the maker of that. */
    public static boolean mayFree(Kind<?> kind) {
        return kind.equals(ConfigMap.KIND)
                || kind.equals(Secret.KIND)
                || kind.equals(Kinds.SERVICE)
                || Schema.resource(kind.apiVersion(), kind.name()) == null;
    }

    /** The pods with a node that may have waited for this object, which has been made or changed. */
    public static List<Pod> freedBy(Change change, Cluster cluster) {
        KubeObject now = change.after();
        KubeObject before = change.before();
        Predicate<Reference> frees;
        if (now instanceof ConfigMap || now instanceof Secret) {
            frees = each -> each.object().equals(now.key())
                    && (before == null
                            || (keysFor(each.use(), now).contains(each.key())
                                    && !keysFor(each.use(), before).contains(each.key())));
        } else if (now != null && before == null && !(now instanceof Pod) && mayFree(now.kind())) {
            frees = each -> cluster.get(each.object()) == null && now.equals(makerOf(cluster, each.object()));
        } else {
            return List.of();
        }
        boolean isRootCa = before == null && now.key().equals(RootCa.keyIn(now.namespace()));
        return cluster.list(Kinds.POD, now.namespace()).stream()
                .filter(pod -> pod.hasNode()
                        && pod.phase().equals("Pending")
                        && (isRootCa || Reference.requiredBy(pod).stream().anyMatch(frees)))
                .toList();
    }

    /**
     * An object whose operator or whose run may make the named one: a custom resource such as a Certificate, a Job that
     * is given the name, or a Service that asks for a serving certificate. berth plays none of these.
     */
    public static @Nullable KubeObject makerOf(Cluster cluster, Key wanted) {
        return Makers.of(cluster, wanted);
    }

    /** As the kubelet words it. */
    public static String message(Cluster cluster, Reference reference) {
        Key object = reference.object();
        boolean lacksKey = cluster.get(object) != null;
        String absent = object.kind().name().toLowerCase(Locale.ROOT) + " \"" + object.name() + "\" not found";
        if (reference.use() != Reference.Use.VOLUME) {
            return lacksKey ? missingKeyText(reference) : absent;
        }
        return "MountVolume.SetUp failed for volume \"" + reference.user() + "\" : "
                + (lacksKey ? missingKeyText(reference) : absent);
    }

    static String missingKeyText(Reference reference) {
        Key object = reference.object();
        if (reference.use() != Reference.Use.VOLUME) {
            return "couldn't find key " + reference.key() + " in "
                    + object.kind().name() + " " + object.path();
        }
        return (object.kind().equals(Secret.KIND)
                        ? "references non-existent secret key: "
                        : "configmap references non-existent config key: ")
                + reference.key();
    }

    /** Those of the object's keys that such a reference can read. */
    static List<String> keysFor(Reference.Use use, @Nullable KubeObject object) {
        return object instanceof ConfigMap map && use == Reference.Use.ENVIRONMENT ? map.textKeys() : keysOf(object);
    }

    static List<String> keysOf(@Nullable KubeObject object) {
        if (object instanceof ConfigMap map) {
            return map.keys();
        }
        return object instanceof Secret secret ? secret.keys() : List.of();
    }

    /**
     * Whether the namespace's objects of that kind were all read. Input without its {@link ConfigMap#ROOT_CA} was
     * written by hand, or holds a few picked objects, or is a snapshot from before berth read these kinds.
     */
    private static boolean isListed(Cluster cluster, Key key) {
        return cluster.coverage().assumed(key.kind(), key.namespace()).isEmpty()
                && cluster.get(RootCa.keyIn(key.namespace())) != null;
    }
}
