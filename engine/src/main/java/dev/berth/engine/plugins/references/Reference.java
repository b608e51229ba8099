package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.framework.finding.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One place in a pod's spec that names a ConfigMap or a Secret which the pod needs.
 *
 * @param key the key that it needs; empty if any content will do
 * @param user the name of the container or the volume; empty for a pull secret
 * @param namePlace where the object's name stands, from the pod's spec down; {@code keyPlace} likewise
 */
public record Reference(Key object, String key, Use use, String user, Place namePlace, Place keyPlace) {
    public enum Use {
        /** Without it, no container starts. */
        VOLUME,
        /** Without it, one container is not created. */
        ENVIRONMENT,
        /** Without it, the kubelet pulls all the same. */
        PULL
    }

    /** In the order in which a kubelet meets them. It leaves out the optional, the unmounted, and what {@link RootCa} meets. */
    public static List<Reference> allIn(String namespace, PodSpec spec) {
        Finder finder = new Finder(namespace, new ArrayList<>(0));
        each(spec.json(), Place.ROOT, "volumes", "name", (volume, at) -> {
            if (spec.mounts(volume.string("name"))) {
                finder.volume(volume, at);
            }
        });
        for (String list : List.of("initContainers", "containers")) {
            each(spec.json(), Place.ROOT, list, "name", finder::container);
        }
        each(
                spec.json(),
                Place.ROOT,
                "imagePullSecrets",
                "name",
                (source, at) -> finder.add(Secret.KIND, source, at, "name", Use.PULL, ""));
        return finder.found;
    }

    /** Those without which the pod does not start. */
    public static List<Reference> requiredBy(Pod pod) {
        return allIn(pod.namespace(), pod.spec()).stream()
                .filter(each -> each.use != Use.PULL)
                .toList();
    }

    private static void each(
            JsonObject holder, Place at, String list, String identity, BiConsumer<JsonObject, Place> action) {
        List<JsonObject> items = holder.objects(list);
        for (int i = 0; i < items.size(); i++) {
            action.accept(
                    items.get(i),
                    at.field(list).item(i, JsonObject.of(identity, items.get(i).get(identity))));
        }
    }

    private record Finder(String namespace, List<Reference> found) {
        void volume(JsonObject volume, Place at) {
            String name = volume.string("name");
            source(ConfigMap.KIND, volume, at, "configMap", "name", Use.VOLUME, name);
            source(Secret.KIND, volume, at, "secret", "secretName", Use.VOLUME, name);
            each(volume.object("projected"), at.field("projected"), "sources", "name", (source, place) -> {
                source(ConfigMap.KIND, source, place, "configMap", "name", Use.VOLUME, name);
                source(Secret.KIND, source, place, "secret", "name", Use.VOLUME, name);
            });
        }

        void container(JsonObject container, Place at) {
            String name = container.string("name");
            each(container, at, "envFrom", "prefix", (source, place) -> {
                source(ConfigMap.KIND, source, place, "configMapRef", "name", Use.ENVIRONMENT, name);
                source(Secret.KIND, source, place, "secretRef", "name", Use.ENVIRONMENT, name);
            });
            each(container, at, "env", "name", (variable, place) -> {
                if (variable.has("valueFrom")) {
                    JsonObject from = variable.object("valueFrom");
                    source(
                            ConfigMap.KIND,
                            from,
                            place.field("valueFrom"),
                            "configMapKeyRef",
                            "name",
                            Use.ENVIRONMENT,
                            name);
                    source(Secret.KIND, from, place.field("valueFrom"), "secretKeyRef", "name", Use.ENVIRONMENT, name);
                }
            });
        }

        void source(Kind<?> kind, JsonObject holder, Place at, String field, String nameField, Use use, String user) {
            if (holder.has(field)) {
                add(kind, holder.object(field), at.field(field), nameField, use, user);
            }
        }

        void add(Kind<?> kind, JsonObject source, Place at, String nameField, Use use, String user) {
            String name = source.string(nameField);
            if (name.isEmpty() || source.bool("optional") || RootCa.meets(kind, source)) {
                return;
            }
            BiConsumer<JsonObject, Place> needs = (keyed, place) -> found.add(new Reference(
                    kind.key(namespace, name),
                    keyed.string("key"),
                    use,
                    user,
                    at.field(nameField),
                    place.field("key")));
            if (source.array("items").isEmpty()) {
                needs.accept(source, at);
            }
            each(source, at, "items", "key", needs);
        }
    }
}
