package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.redaction.SnapshotKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The manifests of one {@code -f} or {@code -k}, with what shows how they are meant.
 *
 * @param source names them for people
 * @param templates for each object that Helm rendered, its file in the chart
 * @param namespace that of objects which name none
 * @param others the objects of the plan's other manifests, which may be further parts of the same release
 * @param key compares them with a snapshot's hidden values
 */
public record Delivery(
        String source,
        Form form,
        List<KubeObject> objects,
        Map<Key, String> templates,
        String namespace,
        Set<Key> others,
        Flags flags,
        SnapshotKey key) {
    public enum Form {
        FILE,
        /** A folder, or what a program printed. */
        STREAM,
        KUSTOMIZATION
    }

    /** What the user has stated. What is empty or null is worked out. */
    public record Flags(
            String release,
            String fieldManager,
            @Nullable Boolean serverSide,
            @Nullable Boolean prune,
            boolean forcesConflicts,
            boolean takesOwnership,
            boolean createsNamespace) {
        public static final Flags NONE = new Flags("", "", null, null, false, false, false);
    }

    public static Delivery of(String source, List<KubeObject> objects) {
        return new Delivery(source, Form.STREAM, objects, Map.of(), "default", Set.of(), Flags.NONE, SnapshotKey.NONE);
    }

    boolean isRendered() {
        return !templates.isEmpty();
    }

    Set<String> charts() {
        return templates.values().stream()
                .map(template -> template.split("/", 2)[0])
                .collect(Collectors.toSet());
    }

    /** Where its release lives: the stated namespace, unless the objects are all elsewhere. */
    String home() {
        List<String> used = objects.stream()
                .map(KubeObject::namespace)
                .filter(each -> !each.isEmpty())
                .toList();
        return used.contains(namespace)
                ? namespace
                : Votes.winner(used.stream()).orElse(namespace);
    }

    /** The name of the release, if the chart puts it in labels; or else empty. */
    String instance() {
        return Votes.winner(objects.stream().map(Owner::instanceOf).filter(name -> !name.isEmpty()))
                .orElse("");
    }

    Set<Key> keys() {
        Set<Key> keys = new TreeSet<>(others);
        objects.forEach(object -> keys.add(object.key()));
        return keys;
    }
}
