package dev.berth.engine.plugins.customresources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Read;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A CustomResourceDefinition. One without schemas stands for a kind of which berth knows only that it is served. */
public final class CustomDefinition extends KubeObject {
    public static final Kind<CustomDefinition> KIND = Kind.global(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            CustomDefinition.class,
            CustomDefinition::new,
            "crd",
            "crds");

    private static final Function<JsonObject, Type> TYPE = version -> Type.of(version.at("schema", "openAPIV3Schema")
            .with("type", "object")
            .with("x-kubernetes-embedded-resource", true));

    CustomDefinition(JsonObject json) {
        super(KIND, json);
    }

    /** Whether the kind is of none of Kubernetes' own groups. */
    public static boolean isCustom(Kind<?> kind) {
        return Schema.isCustomGroup(kind.group());
    }

    public static @Nullable CustomDefinition of(Cluster cluster, Kind<?> kind) {
        return Lists.find(
                cluster.list(KIND), definition -> definition.definedKind().equals(kind));
    }

    /** What {@code Coverage} calls the part of the definitions that would hold this kind's. */
    public static String partFor(Kind<?> kind) {
        return kind.name() + "." + kind.group();
    }

    /** What discovery shows of a kind. */
    public static CustomDefinition discovered(Kind<?> kind, List<String> versions) {
        List<JsonObject> served = versions.stream()
                .map(name -> JsonObject.of("name", name, "served", true, "storage", name.equals(versions.get(0))))
                .toList();
        JsonObject spec = JsonObject.of("group", kind.group(), "versions", served)
                .with("scope", kind.isNamespaced() ? "Namespaced" : "Cluster")
                .with("names", JsonObject.of("kind", kind.name(), "plural", kind.plural()));
        return new CustomDefinition(KIND.skeleton("", kind.qualifiedPlural()).with("spec", spec));
    }

    public String storageVersion() {
        return specJson().objects("versions").stream()
                .filter(version -> version.bool("storage"))
                .map(version -> version.string("name"))
                .findFirst()
                .orElse("");
    }

    /** The kind of the objects that it defines. */
    public Kind<?> definedKind() {
        JsonObject names = specJson().object("names");
        return Kind.other(
                specJson().string("group") + "/" + storageVersion(),
                names.string("kind"),
                names.string("plural"),
                !specJson().string("scope").equals("Cluster"));
    }

    /** The entry of {@code versions} that serves the object; null if none does. */
    @Nullable
    JsonObject versionOf(KubeObject object) {
        return Lists.find(
                specJson().objects("versions"),
                version -> version.bool("served")
                        && object.json().string("apiVersion").endsWith("/" + version.string("name")));
    }

    /** The schema of one of a definition's versions. */
    public static Type typeOf(JsonObject version) {
        return version.derive(TYPE);
    }

    /** What a snapshot keeps. Descriptions are most of a definition's size. */
    static JsonObject withoutProse(JsonObject json) {
        return Read.outline(json)
                .with(
                        "spec",
                        json.object("spec")
                                .without("conversion")
                                .editEach(
                                        "versions",
                                        version -> version.has("schema")
                                                ? version.without("additionalPrinterColumns")
                                                        .edit(
                                                                "schema",
                                                                schema -> schema.edit(
                                                                        "openAPIV3Schema", CustomDefinition::terse))
                                                : version));
    }

    private static JsonObject terse(JsonObject schema) {
        JsonObject properties = schema.object("properties");
        for (String name : properties.keys()) {
            properties = properties.with(name, terse(properties.object(name)));
        }
        JsonObject result = schema.without("description").without("example").withNonEmpty("properties", properties);
        for (String inner : List.of("items", "additionalProperties")) {
            result = result.get(inner) instanceof JsonObject nested ? result.with(inner, terse(nested)) : result;
        }
        return result;
    }
}
