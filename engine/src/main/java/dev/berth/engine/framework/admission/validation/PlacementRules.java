package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Taint;
import java.util.List;

/** Node selectors, affinity, spread constraints and tolerations. */
public final class PlacementRules {
    private static final String WEIGHT_RANGE = "must be in the range 1-100";
    private static final String POSITIVE = "must be greater than zero";

    private PlacementRules() {}

    public static void nodeAffinity(Field nodes) {
        nodes.get(Affinity.REQUIRED).ifSet(PlacementRules::nodeSelector);
        for (Field preferred : nodes.get(Affinity.PREFERRED).items()) {
            weight(preferred);
            nodeTerm(preferred.get("preference"), false);
        }
    }

    static void affinity(Field affinity) {
        nodeAffinity(affinity.get("nodeAffinity"));
        for (Field rules : List.of(affinity.get("podAffinity"), affinity.get("podAntiAffinity"))) {
            rules.get(Affinity.REQUIRED).items().forEach(PlacementRules::podTerm);
            for (Field preferred : rules.get(Affinity.PREFERRED).items()) {
                weight(preferred);
                podTerm(preferred.get("podAffinityTerm"));
            }
        }
    }

    public static void nodeSelector(Field selector) {
        Field terms = selector.get("nodeSelectorTerms");
        terms.requireItems("must have at least one node selector term");
        terms.items().forEach(term -> nodeTerm(term, true));
    }

    public static void spread(Field constraints) {
        List<Field> all = constraints.items();
        for (int i = 0; i < all.size(); i++) {
            Field constraint = all.get(i);
            if (constraint.get("maxSkew").number() <= 0) {
                constraint.get("maxSkew").invalid(POSITIVE);
            }
            constraint.get("topologyKey").requireText("can not be empty");
            Field action = constraint.get("whenUnsatisfiable");
            action.oneOf("DoNotSchedule", "ScheduleAnyway");
            if (all.stream().skip(i + 1L).anyMatch(later -> pairOf(later).equals(pairOf(constraint)))) {
                constraint
                        .get("{topologyKey, whenUnsatisfiable}")
                        .holding(pairOf(constraint))
                        .duplicate();
            }
            constraint.get("minDomains").ifSet(domains -> {
                domains.positive(POSITIVE);
                if (!action.is("DoNotSchedule")) {
                    domains.invalid("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not " + action.text());
                }
            });
            constraint.get("nodeAffinityPolicy").oneOf("Honor", "Ignore");
            constraint.get("nodeTaintsPolicy").oneOf("Honor", "Ignore");
            labelKeys(constraint, "matchLabelKeys");
            MetadataRules.selector(constraint.get("labelSelector"));
        }
    }

    public static void tolerations(Field tolerations) {
        for (Field toleration : tolerations.items()) {
            Field operator = toleration.get("operator");
            Field effect = toleration.get("effect");
            toleration.get("key").matchesIfStated(Format.QUALIFIED_NAME);
            if (!toleration.has("key") && !operator.is("Exists")) {
                operator.holding(operator.text())
                        .invalid(
                                "operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
            }
            if (toleration.has("tolerationSeconds") && !effect.is(Taint.NO_EXECUTE)) {
                effect.holding(effect.text()).invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
            }
            if ((operator.is("Gt") || operator.is("Lt")) && toleration.hasGate("TaintTolerationComparisonOperators")) {
                if (!toleration.get("value").text().matches("0|-?[1-9][0-9]{0,18}")) {
                    toleration.get("value").invalid("must be a valid decimal integer in canonical form");
                }
                taintEffect(effect);
                continue;
            }
            operator.oneOf("Equal", "Exists");
            String value = toleration.get("value").text();
            List<String> faults = Format.LABEL_VALUE.faults(value);
            if (operator.is("Exists") && !value.isEmpty()) {
                operator.holding(value).invalid("value must be empty when `operator` is 'Exists'");
            } else if (!faults.isEmpty()) {
                operator.holding(value).invalid(String.join(";", faults));
            }
            taintEffect(effect);
        }
    }

    public static void taintEffect(Field effect) {
        effect.oneOf(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE);
    }

    private static String pairOf(Field constraint) {
        return "{" + constraint.get("topologyKey").text() + ", "
                + constraint.get("whenUnsatisfiable").text() + "}";
    }

    private static void weight(Field preferred) {
        Field weight = preferred.get("weight");
        if (weight.number() < 1 || weight.number() > 100) {
            weight.invalid(WEIGHT_RANGE);
        }
    }

    private static void nodeTerm(Field term, boolean checksValues) {
        for (Field expression : term.get("matchExpressions").items()) {
            Field operator = expression.get("operator");
            Field values = expression.get("values");
            if (operator.is("Gt") || operator.is("Lt")) {
                if (values.array().size() != 1) {
                    values.required("must be specified single value when `operator` is 'Lt' or 'Gt'");
                }
            } else if (!MetadataRules.operands(expression)) {
                operator.invalid("not a valid selector operator");
            }
            expression.get("key").matches(Format.QUALIFIED_NAME);
            if (checksValues) {
                values.items().forEach(value -> value.matches(Format.LABEL_VALUE));
            }
        }
        term.get("matchFields").items().forEach(PlacementRules::nodeField);
    }

    private static void nodeField(Field expression) {
        Field operator = expression.get("operator");
        if (!operator.is("In") && !operator.is("NotIn")) {
            operator.invalid("not a valid selector operator");
        } else if (expression.get("values").array().size() != 1) {
            expression
                    .get("values")
                    .required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
        }
        if (expression.get("key").is("metadata.name")) {
            expression.get("values").items().forEach(name -> name.matches(Format.DNS_SUBDOMAIN));
        } else {
            expression.get("key").invalid("not a valid field selector key");
        }
    }

    private static void podTerm(Field term) {
        MetadataRules.selector(term.get("labelSelector"));
        MetadataRules.selector(term.get("namespaceSelector"));
        term.get("namespaces")
                .array()
                .strings()
                .forEach(name -> term.get("namespace").holding(name).matches(Format.DNS_LABEL));
        labelKeys(term, "matchLabelKeys");
        labelKeys(term, "mismatchLabelKeys");
        term.get("topologyKey").requireText("can not be empty");
        term.get("topologyKey").matches(Format.QUALIFIED_NAME);
    }

    private static void labelKeys(Field term, String name) {
        Field keys = term.get(name);
        if (keys.isSet() && !term.has("labelSelector")) {
            keys.forbidden("must not be specified when labelSelector is not set");
        }
        keys.items().forEach(key -> key.matches(Format.QUALIFIED_NAME));
    }
}
