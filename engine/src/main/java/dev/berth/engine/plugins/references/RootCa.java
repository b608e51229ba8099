package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ConfigMap that Kubernetes makes in each namespace, and that a pod mounts along with its token. */
public final class RootCa {
    private static final String KEY = "ca.crt";

    private RootCa() {}

    /** It holds no certificate. It is made because it counts against a quota, and admission may refuse it. */
    public static ConfigMap in(String namespace) {
        return ConfigMap.KIND.view(
                ConfigMap.KIND.skeleton(namespace, ConfigMap.ROOT_CA).with("data", JsonObject.of(KEY, "")));
    }

    static Key keyIn(String namespace) {
        return ConfigMap.KIND.key(namespace, ConfigMap.ROOT_CA);
    }

    /** Whether a source in a pod's spec names this ConfigMap, and no key that it lacks. */
    static boolean meets(Kind<?> kind, JsonObject source) {
        return kind.equals(ConfigMap.KIND)
                && source.string("name").equals(ConfigMap.ROOT_CA)
                && source.string("key", KEY).equals(KEY)
                && !Lists.any(
                        source.objects("items"), item -> !item.string("key").equals(KEY));
    }

    /**
     * The pod's need of the ConfigMap if admission refuses that, and else null. A namespace that was read has it,
     * whether or not the input shows that.
     */
    public static @Nullable Reference withheldFrom(Pod pod, Cluster cluster, Cluster observed) {
        if ((observed.get(Kinds.NAMESPACE, pod.namespace()) != null
                        && !observed.coverage().simulated())
                || cluster.get(keyIn(pod.namespace())) != null) {
            return null;
        }
        JsonObject volume = Lists.find(
                pod.specJson().objects("volumes"),
                each -> pod.spec().mounts(each.string("name"))
                        && Lists.any(
                                Lists.plus(each.object("projected").objects("sources"), each), RootCa::isNeededBy));
        return volume == null || refusals(cluster, pod.namespace()).isEmpty()
                ? null
                : new Reference(
                        keyIn(pod.namespace()),
                        "",
                        Reference.Use.VOLUME,
                        volume.string("name"),
                        Place.ROOT,
                        Place.ROOT);
    }

    private static boolean isNeededBy(JsonObject holder) {
        JsonObject source = holder.object("configMap");
        return source.string("name").equals(ConfigMap.ROOT_CA) && !source.bool("optional");
    }

    private static List<Refusal> refusals(Cluster cluster, String namespace) {
        return Admission.review(cluster, in(namespace)).refusals();
    }

    /** For what {@link #withheldFrom} gave. */
    static Explanation explain(Cluster cluster, Pod pod, Reference withheld) {
        Key key = withheld.object();
        List<Refusal> refusals = refusals(cluster, pod.namespace());
        Explanation found = Explanation.blocked(
                        Code.CONFIG_MISSING,
                        "Kubernetes cannot make " + Words.named(key) + " in its namespace: "
                                + refusals.get(0).message())
                .rootedIn(key)
                .because(pod.key(), "spec.volumes", "volume " + withheld.user() + " needs " + Words.named(key))
                .advise(
                        "Have the rule that refuses it exempt ConfigMaps of that name. Kubernetes keeps trying by itself.");
        refusals.forEach(refusal -> refusal.causes(key, "").forEach(found::because));
        return found;
    }
}
