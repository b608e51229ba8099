package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The kinds of {@code resource.k8s.io}, with their defaults and validation. The server drops the fields of a feature that
 * is off, so whatever a stored object has is evaluated.
 */
public final class DeviceKinds {
    static final String EXTENDED_RESOURCE = "DRAExtendedResource";
    static final String TAINT_RULES = "DRADeviceTaintRules";
    static final String BINDING_CONDITIONS = "DRADeviceBindingConditions";

    public static final KindSpec<?> CLASS = spec(DeviceClass.KIND).specValidation(DeviceKinds::selectors);

    public static final KindSpec<?> SLICE = spec(ResourceSlice.KIND).specValidation(DeviceKinds::slice);

    public static final KindSpec<?> TAINT_RULE = spec(DeviceTaintRule.KIND).ifServed();

    public static final KindSpec<?> TEMPLATE = spec(ResourceClaimTemplate.KIND)
            .specDefaults(
                    outer -> outer.withDefault("metadata", JsonObject.EMPTY).edit("spec", DeviceKinds::defaulted))
            .validation(root -> claim(root.get("spec").get("spec")))
            .specUpdateValidation(Field::immutable);

    public static final KindSpec<?> CLAIM = spec(ResourceClaim.KIND)
            .madeForPods()
            .firstStatus(JsonObject.EMPTY)
            .specDefaults(DeviceKinds::defaulted)
            .specValidation(DeviceKinds::claim)
            .specUpdateValidation(Field::immutable);

    private DeviceKinds() {}

    private static <T extends KubeObject> KindSpec<T> spec(Kind<T> kind) {
        return KindSpec.of(kind, Absence.OFTEN_LEFT_OUT).inAnyVersion().oftenForbidden();
    }

    private static JsonObject eachNeed(JsonObject spec, UnaryOperator<JsonObject> edit) {
        return spec.edit(
                "devices",
                devices -> devices.editEach(
                        "requests", request -> request.edit("exactly", edit).editEach("firstAvailable", edit)));
    }

    static JsonObject defaulted(JsonObject spec) {
        return eachNeed(spec, given -> {
            JsonObject need = given.editEach("tolerations", toleration -> toleration.withDefault("operator", "Equal"));
            return need.isEmpty() || need.string("allocationMode").equals("All")
                    ? need
                    : need.withDefault("allocationMode", "ExactCount").withDefault("count", 1);
        });
    }

    private static void claim(Field spec) {
        Set<String> names = new HashSet<>();
        for (Field request : spec.get("devices").get("requests").items()) {
            request.get("name").require(Format.DNS_LABEL);
            request.get("name").uniqueIn(names);
            List<Field> ways = request.get("firstAvailable").items();
            if (request.has("exactly") && !ways.isEmpty()) {
                request.holding(null)
                        .invalid(
                                "exactly one of `exactly` or `firstAvailable` is required, but multiple fields are set");
            } else if (!request.has("exactly") && ways.isEmpty() && !request.has("deviceClassName")) {
                request.required("exactly one of `exactly` or `firstAvailable` is required");
            }
            request.get("exactly").ifSet(DeviceKinds::need);
            for (Field way : ways) {
                way.get("name").require(Format.DNS_LABEL);
                names.add(request.get("name").text() + "/" + way.get("name").text());
                need(way);
            }
        }
        for (Field rule : spec.get("devices").get("constraints").items()) {
            for (Field name : rule.get("requests").items()) {
                if (!names.contains(name.text())) {
                    name.invalid(
                            "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'");
                }
            }
            Field attribute = rule.get(rule.has("distinctAttribute") ? "distinctAttribute" : "matchAttribute");
            if (attribute.requireText() && !attribute.text().contains("/")) {
                attribute.invalid("must include a domain");
            }
        }
    }

    private static void need(Field need) {
        need.get("deviceClassName").require(Format.DNS_SUBDOMAIN);
        selectors(need);
        need.get("allocationMode").oneOf("All", "ExactCount");
        Field count = need.get("count");
        if (need.get("allocationMode").is("All") && count.number() != 0) {
            count.invalid("must not be specified when allocationMode is 'All'");
        } else if (count.number() < 0) {
            count.invalid("must be greater than zero");
        }
    }

    private static void selectors(Field holder) {
        for (Field selector : holder.get("selectors").items()) {
            Field expression = selector.get("cel").get("expression");
            if (expression.requireText() && !Redaction.isPlaceholder(expression.text())) {
                String fault = Selectors.fault(expression.text());
                if (!fault.isEmpty()) {
                    expression.invalid(fault);
                }
            }
        }
    }

    private static void slice(Field spec) {
        spec.get("driver").requireText();
        spec.get("pool").get("name").requireText();
        if (spec.get("pool").get("resourceSliceCount").number() <= 0) {
            spec.get("pool").get("resourceSliceCount").holding(0).invalid("must be greater than zero");
        }
        if (spec.setOf(List.of("nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"))
                .isEmpty()) {
            spec.required(
                    "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required");
        }
        Set<String> names = new HashSet<>();
        spec.get("devices").items().forEach(device -> device.get("name").uniqueIn(names));
    }
}
