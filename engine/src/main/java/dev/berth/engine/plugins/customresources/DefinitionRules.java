package dev.berth.engine.plugins.customresources;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The defaults of a CustomResourceDefinition, and the rules without which its objects could not be served. */
public final class DefinitionRules {
    public static final KindSpec<CustomDefinition> KIND = KindSpec.of(CustomDefinition.KIND, Absence.OFTEN_LEFT_OUT)
            .onDemand(Read.only(CustomDefinition::withoutProse))
            .specDefaults(DefinitionRules::defaulted)
            .validation(DefinitionRules::check)
            .updateValidation((root, before) -> {
                root.get("spec").get("scope").immutable(before.specJson().get("scope"));
                root.get("spec")
                        .get("names")
                        .get("kind")
                        .immutable(Json.of(before.definedKind().name()));
            });

    private DefinitionRules() {}

    private static JsonObject defaulted(JsonObject spec) {
        return spec.withDefault("conversion", JsonObject.of("strategy", "None"))
                .with("preserveUnknownFields", spec.bool("preserveUnknownFields") ? true : null)
                .edit(
                        "names",
                        names -> names.withDefault(
                                        "singular", names.string("kind").toLowerCase(Locale.ROOT))
                                .withDefault("listKind", names.string("kind") + "List"));
    }

    private static void check(Field root) {
        Field spec = root.get("spec");
        Field group = spec.get("group");
        Field kind = spec.get("names").get("kind");
        Field plural = spec.get("names").get("plural");
        if (!root.get("metadata").get("name").is(plural.text() + "." + group.text())) {
            root.get("metadata").get("name").invalid("must be spec.names.plural+\".\"+spec.group");
        }
        if (group.requireText() && !group.text().contains(".")) {
            group.invalid("should be a domain with at least one dot");
        }
        if (Schema.resources().stream()
                .anyMatch(builtIn -> group.is(builtIn.kind().group())
                        && kind.is(builtIn.kind().name()))) {
            kind.invalid("is a built-in kind of this group");
        }
        spec.get("scope").requireOneOf("Cluster", "Namespaced");
        plural.require(Format.SERVICE_NAME);
        kind.holding(kind.text().toLowerCase(Locale.ROOT)).require(Format.SERVICE_NAME);
        versions(spec.get("versions"));
    }

    private static void versions(Field versions) {
        List<JsonObject> all = versions.array().objects();
        if (all.stream().filter(version -> version.bool("storage")).count() != 1) {
            versions.holding(all.stream().map(version -> version.string("name")).collect(Collectors.joining(",")))
                    .invalid("must have exactly one version marked as storage version");
        }
        for (Field version : versions.items()) {
            Field schema = version.get("schema").get("openAPIV3Schema");
            version.get("name").require(Format.SERVICE_NAME);
            if (schema.object().isEmpty()) {
                schema.required("");
            } else if (hasAnywhere(schema.object(), "$ref")) {
                schema.forbidden("$ref is not supported");
            }
        }
    }

    static boolean hasAnywhere(JsonObject schema, String keyword) {
        JsonObject properties = schema.object("properties");
        return schema.has(keyword)
                || Stream.concat(
                                properties.keys().stream().map(properties::object),
                                Stream.of(schema.object("items"), schema.object("additionalProperties")))
                        .anyMatch(part -> !part.isEmpty() && hasAnywhere(part, keyword));
    }
}
