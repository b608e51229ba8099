package dev.berth.engine.plugins.references;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A reference whose object, or whose key in it, does not exist. */
public record Unmet(Reference reference, boolean lacksKey) implements Obstacle {
    /** What kustomize adds to a generated name. */
    private static final String HASH = "-[2-9b-df-hkmt]{10}";

    private static final int LONGEST_SLIP = 2;

    /** Null unless what was read shows it to be missing. */
    static @Nullable Unmet derived(Cluster cluster, Reference reference) {
        return switch (References.stateOf(cluster, reference)) {
            case OBJECT_MISSING -> new Unmet(reference, false);
            case KEY_MISSING -> new Unmet(reference, true);
            case MET, OBJECT_UNKNOWN, KEY_UNKNOWN -> null;
        };
    }

    /** Null unless the kubelet's message shows it to be missing, and nothing that was read shows it to have come since. */
    static @Nullable Unmet reported(Cluster cluster, Reference reference, String message) {
        References.State state = References.stateOf(cluster, reference);
        String absent = "(?is).*\\b" + reference.object().kind().name() + "s? \""
                + Pattern.quote(reference.object().name()) + "\" not found.*";
        if (state == References.State.OBJECT_UNKNOWN && message.matches(absent)) {
            return new Unmet(reference, false);
        }
        boolean isOwn = reference.use() != Reference.Use.VOLUME || message.contains('"' + reference.user() + '"');
        return state != References.State.MET && isOwn && message.strip().endsWith(References.missingKeyText(reference))
                ? new Unmet(reference, true)
                : null;
    }

    /** The name or the key that was probably meant. */
    public @Nullable String meant(Cluster cluster) {
        Key object = reference.object();
        String given = lacksKey ? reference.key() : object.name();
        List<String> known = lacksKey
                ? References.keysFor(reference.use(), cluster.get(object))
                : cluster.list(object.kind(), object.namespace()).stream()
                        .map(KubeObject::name)
                        .toList();
        List<String> respelt = known.stream()
                .filter(each -> letters(each).equals(letters(given)))
                .toList();
        if (!respelt.isEmpty()) {
            return respelt.get(0);
        }
        String slip = NearMiss.among(
                given,
                known.stream().filter(each -> differsInOnePlace(given, each)).toList());
        if (slip != null || lacksKey) {
            return slip;
        }
        List<String> generated = known.stream()
                .filter(each -> each.replaceFirst(HASH + "$", "").equals(given.replaceFirst(HASH + "$", ""))
                        || each.endsWith("-" + given))
                .toList();
        return generated.size() == 1 ? generated.get(0) : null;
    }

    /** What follows the object's name in a cause, with near misses. */
    public String describe(Cluster cluster) {
        Key object = reference.object();
        String meant = meant(cluster);
        String hint = meant == null ? "" : "; did you mean " + meant + "?";
        if (lacksKey) {
            List<String> keys = References.keysOf(cluster.get(object));
            if (keys.contains(reference.key())) {
                return "has the key " + reference.key() + " under binaryData, which only a volume can read";
            }
            return "has no key " + reference.key()
                    + (keys.isEmpty() || meant != null ? hint : "; it has " + Words.some(keys));
        }
        List<String> elsewhere = cluster.namespacesWith(object.kind()).stream()
                .filter(namespace -> cluster.get(object.kind().key(namespace, object.name())) != null)
                .toList();
        Kind<?> other = object.kind().equals(Secret.KIND) ? ConfigMap.KIND : Secret.KIND;
        return "does not exist in namespace " + object.namespace()
                + (elsewhere.isEmpty()
                        ? ""
                        : "; one of that name is in namespace " + Words.some(elsewhere)
                                + ", but a pod can use only those of its own")
                + (cluster.get(other.key(object.namespace(), object.name())) == null
                        ? ""
                        : "; there is a " + other.name() + " of that name")
                + hint;
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    /** Names such as orders-db and users-db are close, and hold other credentials. */
    private static boolean differsInOnePlace(String one, String other) {
        int shorter = Math.min(one.length(), other.length());
        int head = 0;
        while (head < shorter && one.charAt(head) == other.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && one.charAt(one.length() - 1 - tail) == other.charAt(other.length() - 1 - tail)) {
            tail++;
        }
        return Math.max(one.length(), other.length()) - head - tail <= LONGEST_SLIP;
    }
}
