package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.schema.FieldPath;
import dev.berth.engine.core.schema.Lifespan;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.FeatureGates;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An object as one release takes it. A field has three ages: unknown, which a strict client such as kubectl has refused;
 * known with its gate off, and dropped in silence; and honoured.
 */
public final class ReleaseFields {
    private static final String RESTART_RULES = "ContainerRestartRules";
    private static final int RESTART_RULES_SINCE = 34;

    /** A field that the release does not store. */
    public record Loss(FieldPath path, Lifespan lifespan) {}

    private final FeatureGates gates;
    private final Set<String> inUse;
    private final List<Loss> losses = new ArrayList<>(0);
    private final JsonObject kept;

    private ReleaseFields(FeatureGates gates, JsonObject object, Set<String> inUse) {
        this.gates = gates;
        this.inUse = inUse;
        this.kept = struct(object, Schema.typeOf(object), FieldPath.ROOT);
    }

    /** A feature that the stored object uses stays open to its replacement, whatever the gate says. */
    public static ReleaseFields of(ControlPlane controlPlane, @Nullable KubeObject stored, JsonObject object) {
        FeatureGates gates = controlPlane.gates();
        ReleaseFields asNew = new ReleaseFields(gates, object, Set.of());
        if (stored == null || asNew.losses.isEmpty()) {
            return asNew;
        }
        List<Loss> inUse = new ReleaseFields(gates, stored.json(), Set.of()).losses;
        return new ReleaseFields(
                gates, object, inUse.stream().map(ReleaseFields::feature).collect(Collectors.toSet()));
    }

    /** What a controller makes is left alone: that its template was stored shows that the gates are on. */
    public static KubeObject stripped(Cluster cluster, KubeObject given) {
        if (given.controller() != null) {
            return given;
        }
        ReleaseFields fields = of(cluster.controlPlane(), null, given.json());
        return fields.losses.isEmpty() ? given : given.kind().view(fields.kept);
    }

    public JsonObject kept() {
        return kept;
    }

    public List<Loss> unknown() {
        return losses.stream()
                .filter(loss -> !loss.lifespan.covers(gates.release()))
                .toList();
    }

    /** A sentence for each field that is known and dropped. */
    public List<String> warnings() {
        return losses.stream()
                .filter(loss -> loss.lifespan.covers(gates.release()))
                .map(loss -> "Kubernetes " + gates.release() + " drops " + loss.path + " without a word: "
                        + gates.lack(loss.lifespan))
                .toList();
    }

    /** What kubectl is told of a kind that the release does not serve, or of fields that it does not know; else null. */
    public @Nullable String refusal(Cluster cluster) {
        String apiVersion = kept.string("apiVersion");
        String kind = kept.string("kind");
        Resource resource = Schema.resource(apiVersion, kind);
        // A cluster that has such objects was set up to serve them.
        if (resource != null
                && !gates.honours(resource.lifespan())
                && !(resource.lifespan().covers(gates.release())
                        && cluster.kinds().contains(resource.kind()))) {
            return "no matches for kind \"%s\" in version \"%s\" %s"
                    .formatted(kind, apiVersion, hint(resource.lifespan()));
        }
        return unknown().isEmpty()
                ? null
                : unknown().stream()
                        .map(loss -> "unknown field \"" + loss.path + "\" " + hint(loss.lifespan))
                        .collect(Collectors.joining(", ", "strict decoding error: ", ""));
    }

    public List<Loss> losses() {
        return List.copyOf(losses);
    }

    private String hint(Lifespan lifespan) {
        return "(on Kubernetes " + gates.release() + ": " + gates.lack(lifespan) + ")";
    }

    private static String feature(Loss loss) {
        return loss.lifespan.gate().isEmpty() ? loss.path.toString() : loss.lifespan.gate();
    }

    private boolean loses(FieldPath path, Lifespan lifespan) {
        if (gates.honours(lifespan)) {
            return false;
        }
        Loss loss = new Loss(path, lifespan);
        return !inUse.contains(feature(loss)) && losses.add(loss);
    }

    private JsonObject struct(JsonObject object, Type type, FieldPath path) {
        JsonObject result = object;
        for (int i = 0; i < object.size() && type.form() == Type.Form.STRUCT; i++) {
            String name = object.keyAt(i);
            Json value = object.valueAt(i);
            Type field = type.fieldOrAny(name);
            FieldPath at = path.field(name);
            if (name.equals("status") || value == JsonNull.NULL) {
                continue;
            }
            if (!isDefault(name, value) && loses(at, field.lifespan())) {
                result = result.without(name);
            } else if (value instanceof JsonObject nested) {
                result = result.with(name, struct(nested, field, at));
            } else if (value instanceof JsonArray items && field.element().form() == Type.Form.STRUCT) {
                result = result.with(name, list(items, field.element(), at));
            }
        }
        return type.name().endsWith(".core.v1.PodSpec") ? podSpec(object, result, path) : result;
    }

    private JsonArray list(JsonArray items, Type type, FieldPath path) {
        List<Json> result = new ArrayList<>(items.size());
        for (Json item : items) {
            result.add(item instanceof JsonObject object ? struct(object, type, path.item(result.size())) : item);
        }
        return result.equals(items.items()) ? items : JsonArray.of(result);
    }

    private static boolean isDefault(String name, Json value) {
        return name.equals("procMount") && value.equals(Json.of("Default"));
    }

    /** What is dropped by its value, or takes more with it. */
    private JsonObject podSpec(JsonObject given, JsonObject stripped, FieldPath path) {
        Set<String> images = new HashSet<>();
        for (int i = 0; i < given.objects("volumes").size(); i++) {
            JsonObject volume = given.objects("volumes").get(i);
            if (volume.has("image") && !stripped.objects("volumes").get(i).has("image")) {
                images.add(volume.string("name"));
            }
        }
        JsonObject spec = without(stripped, "volumes", images);
        for (String list : List.of("initContainers", "containers")) {
            List<JsonObject> containers = new ArrayList<>();
            for (JsonObject container : spec.objects(list)) {
                boolean isSidecar = list.equals("initContainers")
                        && container.string("restartPolicy").equals("Always");
                // Before the gate existed, validation refused the field.
                boolean drops = container.has("restartPolicy")
                        && !isSidecar
                        && gates.release().isAtLeast(RESTART_RULES_SINCE)
                        && loses(
                                path.field(list).item(containers.size()).field("restartPolicy"),
                                new Lifespan(RESTART_RULES_SINCE, Release.NEWEST, RESTART_RULES, false));
                containers.add(without(drops ? container.without("restartPolicy") : container, "volumeMounts", images));
            }
            spec = containers.equals(spec.objects(list)) ? spec : spec.with(list, containers);
        }
        return spec;
    }

    private static JsonObject without(JsonObject holder, String list, Set<String> names) {
        return names.isEmpty() ? holder : holder.removing(list, item -> names.contains(item.string("name")));
    }
}
