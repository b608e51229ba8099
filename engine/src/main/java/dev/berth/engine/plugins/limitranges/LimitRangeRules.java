package dev.berth.engine.plugins.limitranges;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.ResourceRules;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** LimitRanges. */
public final class LimitRangeRules {
    public static final KindSpec<LimitRange> KIND = KindSpec.of(Kinds.LIMIT_RANGE, Absence.TRACELESS)
            .defaults(LimitRangeRules::defaulted)
            .specValidation(LimitRangeRules::check);

    private static final List<String> LISTS =
            List.of("max", "min", "default", "defaultRequest", "maxLimitRequestRatio");

    private LimitRangeRules() {}

    static void check(Field spec) {
        Set<String> types = new HashSet<>();
        for (Field limit : spec.get("limits").items()) {
            Field type = limit.get("type");
            boolean ofCompute = type.is("Pod") || type.is("Container");
            if (!ofCompute && !type.is(Kinds.CLAIM.name()) && !type.text().contains("/")) {
                type.invalid("must be a standard limit type or fully qualified");
            }
            type.uniqueIn(types);
            SortedSet<String> resources = new TreeSet<>();
            for (String list : limit.setOf(LISTS)) {
                if (type.is("Pod") && list.startsWith("default")) {
                    limit.get(list).forbidden("may not be specified when `type` is 'Pod'");
                    continue;
                }
                for (String name : limit.get(list).object().keys()) {
                    resources.add(name);
                    BiConsumer<Field, String> rule = ofCompute ? ResourceRules::containerName : ResourceRules::name;
                    rule.accept(limit.get(list).entry(name), name);
                }
            }
            if (type.is(Kinds.CLAIM.name())
                    && !limit.get("min").has(Resources.STORAGE)
                    && !limit.get("max").has(Resources.STORAGE)) {
                limit.get("limits")
                        .required("either minimum or maximum storage value is required, but neither was provided");
            }
            resources.forEach(name -> order(limit, name));
        }
    }

    private static void order(Field limit, String name) {
        Field min = limit.get("min").entry(name);
        Field max = limit.get("max").entry(name);
        Field fallback = limit.get("default").entry(name);
        Field request = limit.get("defaultRequest").entry(name);
        ordered(min, "min value", max, "max value", min);
        ordered(min, "min value", request, "default request value", request);
        ordered(request, "default request value", max, "max value", request);
        ordered(request, "default request value", fallback, "default limit value", request);
        ordered(min, "min value", fallback, "default value", fallback.holding(min.value()));
        ordered(fallback, "default value", max, "max value", fallback.holding(max.value()));
        Field ratio = limit.get("maxLimitRequestRatio").entry(name);
        if (ratio.isSet() && Quantity.of(1).exceeds(ratio.quantity())) {
            ratio.invalid("ratio " + ratio.text() + " is less than 1");
        }
        if (ratio.isSet() && min.quantity().signum() > 0 && max.isSet()) {
            BigDecimal widest = max.quantity().amount().divide(min.quantity().amount(), 6, RoundingMode.HALF_EVEN);
            if (ratio.quantity().amount().compareTo(widest) > 0) {
                ratio.invalid("ratio " + ratio.text() + " is greater than max/min = " + widest.toPlainString());
            }
        }
        if (!ResourceRules.mayOvercommit(name)
                && request.isSet()
                && fallback.isSet()
                && !request.quantity().equals(fallback.quantity())) {
            request.invalid("default value " + fallback.text() + " must equal to defaultRequest value " + request.text()
                    + " in " + name);
        }
    }

    private static void ordered(Field low, String lowName, Field high, String highName, Field blamed) {
        if (low.isSet() && high.isSet() && low.quantity().exceeds(high.quantity())) {
            blamed.invalid(lowName + " " + low.text() + " is greater than " + highName + " " + high.text());
        }
    }

    static JsonObject defaulted(JsonObject json) {
        return json.edit("spec", spec -> spec.editEach("limits", LimitRangeRules::defaultedLimit));
    }

    private static JsonObject defaultedLimit(JsonObject item) {
        if (!item.string("type").equals("Container")) {
            return item;
        }
        JsonObject limits = item.object("max").withAll(item.object("default"));
        return item.edit("default", unused -> limits)
                .edit(
                        "defaultRequest",
                        requests -> item.object("min").withAll(limits).withAll(requests));
    }
}
