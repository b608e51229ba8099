package dev.berth.engine.plugins.disruption;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PodDisruptionBudget;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.CountRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import java.util.List;

/** What the API server does to a disruption budget. */
public final class BudgetRules {
    /** Budgets bear on no pod's place, so people forget to dump them. */
    public static final KindSpec<PodDisruptionBudget> KIND = KindSpec.of(
                    Kinds.DISRUPTION_BUDGET, Absence.OFTEN_LEFT_OUT)
            .firstStatus(KindSpec.zeros("currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"))
            .specValidation(BudgetRules::check);

    private BudgetRules() {}

    private static void check(Field spec) {
        List<String> bounds = spec.setOf(List.of("minAvailable", "maxUnavailable"));
        if (bounds.size() > 1) {
            spec.invalidAs(
                    GoText.of(spec.value(), "io.k8s.api.policy.v1.PodDisruptionBudgetSpec"),
                    "minAvailable and maxUnavailable cannot be both set");
        }
        for (String bound : bounds) {
            CountRules.countOrPercent(spec.get(bound));
            CountRules.atMostAll(spec.get(bound));
        }
        MetadataRules.selector(spec.get("selector"));
        spec.get("unhealthyPodEvictionPolicy").oneOf("AlwaysAllow", "IfHealthyBudget");
    }
}
