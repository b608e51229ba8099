package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.FieldPath;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.framework.cel.FalsePart;
import dev.berth.engine.framework.cel.FalsePart.Seen;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The object breaks a rule of a policy that works.
 *
 * @param seen the values that the false parts read; those of the object first
 * @param cures under the object's root
 */
record Denied(
        Rule rule,
        Policy.Clause validation,
        Wording words,
        List<String> parts,
        List<Value> seen,
        List<Seen> cures,
        Key refused,
        @Nullable Key params)
        implements PolicyRefusal {
    private static final int LONGEST_VALUE = 160;
    private static final int MOST_VALUES = 4;

    /** @param state such as {@code is 6} */
    record Value(String variable, String field, String state) {}

    static Denied of(
            Rule rule,
            Policy.Clause validation,
            String computed,
            List<FalsePart> parts,
            Attempt attempt,
            @Nullable KubeObject params) {
        String fixed = validation.message().isEmpty()
                ? "failed expression: " + validation.source().strip()
                : validation.message();
        List<Value> seen = parts.stream()
                .flatMap(part -> part.seen().stream())
                .map(each -> valueOf(each, attempt.write.object(), params, validation))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.comparing(value -> !value.variable.equals("object")))
                .limit(MOST_VALUES)
                .toList();
        List<Seen> cures = parts.isEmpty() ? List.of() : parts.get(0).cures();
        return new Denied(
                rule,
                validation,
                computed.isEmpty() ? Wording.fixed(fixed) : Wording.computed("", computed, attempt),
                parts.stream().map(FalsePart::text).toList(),
                seen,
                cures.stream().allMatch(cure -> cure.path().get(0).equals("object"))
                        ? cures.stream()
                                .map(cure -> new Seen(
                                        cure.path().subList(1, cure.path().size()), cure.value()))
                                .toList()
                        : List.of(),
                attempt.write.object().key(),
                params == null ? null : params.key());
    }

    /** Null for a value that says nothing. */
    private static @Nullable Value valueOf(
            Seen seen, KubeObject object, @Nullable KubeObject params, Policy.Clause validation) {
        String variable = seen.path().get(0).toString();
        List<Object> steps = seen.path().subList(1, seen.path().size());
        Json value = seen.value();
        String state = value == null ? "is not set" : "is " + Words.shortened(value.toString(), LONGEST_VALUE);
        Kept root = switch (variable) {
            case "object", "oldObject" -> Kept.in(object);
            case "namespaceObject" -> Kept.in(Kinds.NAMESPACE.skeleton("", ""));
            case "params" -> params == null ? null : Kept.in(params);
            default -> null;
        };
        if (root == null) {
            // Where it came from is not known, so text is shown only if the policy itself has it.
            boolean isOpen = variable.equals("request")
                    || value instanceof JsonNumber
                    || (value instanceof JsonString text && validation.source().contains(text.value()));
            return isOpen ? new Value("", FieldPath.of(seen.path()).toString(), state) : null;
        }
        if (value != null && Redaction.hidesAny(root.at(steps), value)) {
            state = value instanceof JsonObject map
                    ? "has the keys " + Words.some(map.keys())
                    : "is set (berth does not show such values)";
        }
        return new Value(variable, FieldPath.of(steps).toString(), state);
    }

    @Override
    public Code code() {
        return Code.POLICY_DENIED;
    }

    @Override
    public String reason() {
        return validation.reason();
    }

    @Override
    public List<Cause> causes(Key owner, String specField) {
        List<Cause> causes = new ArrayList<>();
        StringBuilder others = new StringBuilder();
        for (Value value : seen) {
            String told = value.field + " " + value.state;
            if (value.variable.equals("object")) {
                causes.add(new Cause(owner, inOwner(value.field, specField), told));
            } else if (value.variable.equals("params") && params != null) {
                causes.add(new Cause(params, value.field, "gives the parameters: " + told));
            } else {
                others.append(others.isEmpty() ? ", where " : ", and ")
                        .append(value.variable.isEmpty() ? "" : value.variable + ".")
                        .append(told);
            }
        }
        String said =
                words.exact().equals("failed expression: " + validation.source().strip())
                        ? "objects: "
                        : "says " + Words.quote(words.discreet()) + ": ";
        String falsity = parts.isEmpty()
                ? "does not give true"
                : Words.all(parts, part -> "`" + part + "`") + (parts.size() == 1 ? " is false" : " are false");
        causes.add(new Cause(policy(), validation.field(), said + falsity + others));
        causes.add(new Cause(
                binding(), "spec.validationActions", "denies what policy " + policy().name() + " objects to"));
        return causes;
    }

    /** A pod's field as its template has it. */
    private String inOwner(String field, String specField) {
        boolean isDeclared = field.startsWith("spec") || field.matches("metadata.(labels|annotations).*");
        return refused.kind().equals(Kinds.POD) && isDeclared ? specField.replaceFirst("spec$", "") + field : field;
    }

    @Override
    public String advice() {
        return "Make it meet policy " + policy().name() + ", or ask the policy's owner for an exception.";
    }

    @Override
    public Explanation explain(Refusals refusals) {
        PodSource source = refusals.source();
        Explanation found = Explanation.blocked(
                        code(),
                        named() + " refuses its " + refused.kind().noun() + "s: " + Words.quote(words.discreet()))
                .rootedIn(policy())
                .sharing(policy() + " " + validation.field());
        causes(source.object(), source.specField()).forEach(found::because);
        return found.advise(advice() + source.howToChange())
                .warn(
                        "delete or loosen the policy or its binding, or relabel to get out of its reach: it guards more than this workload.");
    }

    @Override
    public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
        Move cure = Cures.of(cures, template, admitted, policy());
        return List.of(
                cure != null
                        ? cure
                        : Move.byHand(
                                "change it to meet policy " + policy().name(),
                                advice() + " It says " + Words.quote(words.discreet()) + "."));
    }
}
