package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.ResourceRules;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** ResourceQuotas. */
public final class QuotaRules {
    public static final KindSpec<ResourceQuota> KIND = KindSpec.of(Kinds.QUOTA, Absence.TRACELESS)
            .firstStatus(JsonObject.EMPTY)
            .specValidation(QuotaRules::check)
            .specUpdateValidation(QuotaRules::checkUpdate);

    private static final Set<String> SCOPES = Set.of(
            "Terminating",
            "NotTerminating",
            "BestEffort",
            "NotBestEffort",
            "PriorityClass",
            "CrossNamespacePodAffinity",
            "VolumeAttributesClass");
    private static final Set<String> OF_PODS =
            Set.of("pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory");

    private QuotaRules() {}

    static void check(Field spec) {
        Field hard = spec.get("hard");
        for (String name : hard.object().keys()) {
            ResourceRules.quotaName(hard.entry(name), name);
            ResourceRules.amount(hard.entry(name), name);
        }
        Field scopes = spec.get("scopes");
        scopes.array().strings().forEach(scope -> scope(scope, hard, scopes::invalid, scopes::invalid));
        refuseOpposites(scopes.array().strings(), scopes::invalid);

        Field expressions = spec.get("scopeSelector").get("matchExpressions");
        Consumer<String> refuse = fault -> expressions.invalidAs("null", fault);
        for (JsonObject expression : expressions.array().objects()) {
            String scope = expression.string("scopeName");
            Field place = expressions.holding(expression);
            scope(
                    scope,
                    hard,
                    place.get("scopeName")::invalid,
                    fault -> expressions.invalidAs(selectorText(expressions), fault));
            operator(place, scope);
        }
        refuseOpposites(expressions.array().map(expression -> expression.string("scopeName")), refuse);
    }

    static void checkUpdate(Field spec, JsonObject old) {
        if (!Set.copyOf(spec.object().strings("scopes")).equals(Set.copyOf(old.strings("scopes")))) {
            spec.get("scopes").invalid("field is immutable");
        }
    }

    private static String selectorText(Field expressions) {
        return "{\"MatchExpressions\":" + GoText.ofList(expressions.array(), "ScopedResourceSelectorRequirement") + "}";
    }

    private static void scope(String scope, Field hard, Consumer<String> refuseName, Consumer<String> refusePairing) {
        if (!SCOPES.contains(scope)) {
            refuseName.accept("unsupported scope");
            return;
        }
        Set<String> measurable = switch (scope) {
            case "BestEffort" -> Set.of(Resources.PODS);
            case "VolumeAttributesClass" -> Set.of("persistentvolumeclaims", "requests.storage");
            default -> OF_PODS;
        };
        if (hard.object().keys().stream()
                .anyMatch(name -> ResourceRules.isStandardInQuota(name) && !measurable.contains(name))) {
            refusePairing.accept("unsupported scope applied to resource");
        }
    }

    private static void operator(Field expression, String scope) {
        Field operator = expression.get("operator");
        Field values = expression.get("values");
        if (SCOPES.contains(scope) && !scope.endsWith("Class") && !operator.is("Exists")) {
            operator.invalid(
                    "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, ResourceQuotaScopeNotTerminating, "
                            + "ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity");
        }
        if (operator.is("In") || operator.is("NotIn")) {
            values.requireSet("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
        } else if (operator.is("Exists") || operator.is("DoesNotExist")) {
            values.ifSet(stated ->
                    stated.invalid("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector"));
        } else {
            operator.invalid("not a valid selector operator");
        }
    }

    private static void refuseOpposites(List<String> scopes, Consumer<String> refuse) {
        if (scopes.stream().anyMatch(scope -> scopes.contains("Not" + scope))) {
            refuse.accept("conflicting scopes");
        }
    }
}
