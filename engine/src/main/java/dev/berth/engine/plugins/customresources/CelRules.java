package dev.berth.engine.plugins.customresources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.framework.cel.Environment;
import dev.berth.engine.framework.cel.Result;
import dev.berth.engine.framework.finding.ApiException.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds a custom resource to the {@code x-kubernetes-validations} of its schema. */
final class CelRules {
    private static final String RULES = "x-kubernetes-validations";
    private static final Environment CEL =
            Environment.of("self", "oldSelf").with(Environment.Option.LIST_EXTENSIONS, Environment.Option.BINDINGS);
    private static final List<String> REASONS =
            List.of("FieldValueRequired", "FieldValueForbidden", "FieldValueDuplicate");

    final List<Cause> causes = new ArrayList<>();

    /** The rules that berth could not evaluate. */
    final List<String> undecided = new ArrayList<>();

    /** Whether a rule compares some value of the object with the stored one. */
    boolean hasTransitions;

    CelRules(Place root) {
        visit(root, root.field());
    }

    static boolean existIn(JsonObject schema) {
        return DefinitionRules.hasAnywhere(schema, RULES);
    }

    private void visit(Place place, String field) {
        place.schema().objects(RULES).forEach(rule -> check(rule, place, field));
        for (Place part : place.parts()) {
            Object step = part.path().steps().get(part.path().steps().size() - 1);
            visit(
                    part,
                    place.type().form() == Type.Form.MAP || step instanceof Integer
                            ? field + "[" + step + "]"
                            : below(field, "." + step));
        }
    }

    private static String below(String field, String steps) {
        return field.equals("<nil>") && !steps.isEmpty() ? steps.substring(1) : field + steps;
    }

    private void check(JsonObject rule, Place place, String field) {
        String source = rule.string("rule");
        boolean isTransition = source.contains("oldSelf");
        hasTransitions |= isTransition;
        if (isTransition ? place.old() == null && !rule.bool("optionalOldSelf") : place.isUnchanged()) {
            return;
        }
        Map<String, Object> variables = variables(rule, place, false);
        Result result = CEL.compile(source).evaluate(variables);
        // Two sets, or two lists with keys, are equal in any order.
        if (result.isTrue()
                || (isTransition
                        && source.contains("==")
                        && CEL.compile(source)
                                .evaluate(variables(rule, place, true))
                                .isTrue())) {
            return;
        }
        String found = "Invalid value: \"" + place.schema().string("type") + "\": ";
        if (result.isFalse()) {
            String message = message(rule, variables);
            String reason = REASONS.contains(rule.string("reason")) ? rule.string("reason") : SchemaRules.INVALID;
            String text = switch (reason) {
                case "FieldValueRequired" -> "Required value: " + message;
                case "FieldValueForbidden" -> "Forbidden: " + message;
                case "FieldValueDuplicate" ->
                    "Duplicate value: \"" + place.schema().string("type") + "\"";
                default -> found + message;
            };
            causes.add(new Cause(reason, text, below(field, rule.string("fieldPath"))));
        } else if (result.isMissingValue()) {
            causes.add(new Cause(
                    SchemaRules.INVALID,
                    found + result.error() + " evaluating rule: "
                            + rule.string("message", source).strip(),
                    field));
        } else {
            undecided.add(field);
        }
    }

    private static String message(JsonObject rule, Map<String, Object> variables) {
        if (rule.has("messageExpression")
                && CEL.compile(rule.string("messageExpression"))
                                .evaluate(variables)
                                .value()
                        instanceof String text
                && !text.isBlank()
                && !text.contains("\n")) {
            return text.strip();
        }
        return rule.string("message", "failed rule: " + rule.string("rule").strip())
                .strip();
    }

    private static Map<String, Object> variables(JsonObject rule, Place place, boolean sortsSets) {
        Map<String, Object> variables = new HashMap<>();
        variables.put("self", CelValues.of(place.value(), place.type(), sortsSets));
        if (place.old() != null) {
            variables.put("oldSelf", CelValues.of(place.old(), place.type(), sortsSets));
        }
        if (rule.bool("optionalOldSelf")) {
            variables.put(
                    "oldSelf",
                    CEL.compile(place.old() == null ? "optional.none()" : "optional.of(oldSelf)")
                            .evaluate(variables));
        }
        return variables;
    }
}
