package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.framework.cel.Environment;
import dev.berth.engine.framework.cel.Expression;
import dev.berth.engine.framework.cel.Failure;
import dev.berth.engine.framework.cel.Fields;
import dev.berth.engine.framework.cel.Result;
import dev.berth.engine.framework.cel.Semver;
import dev.berth.engine.framework.cel.Unknown;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The CEL expressions that pick devices. Nothing else in this package loads CEL. */
final class Selectors {
    private static final Environment ENVIRONMENT =
            Environment.of("device").with(Environment.Option.BINDINGS, Environment.Option.LIST_EXTENSIONS);

    private Selectors() {}

    /** Empty if it compiles. */
    static String fault(String selector) {
        Expression expression = ENVIRONMENT.compile(selector);
        return expression.fault().isEmpty() && !List.of("bool", "dyn").contains(expression.type())
                ? "must evaluate to bool or the unknown type, not " + expression.type()
                : expression.fault();
    }

    /** True, false, unknown, or an error in the scheduler's words. */
    static Result evaluate(String selector, Device device) {
        if (Redaction.isPlaceholder(selector)) {
            return new Result(Unknown.HIDDEN, "");
        }
        String fault = fault(selector);
        if (!fault.isEmpty()) {
            return new Result(null, "CEL compile error: " + fault);
        }
        Map<String, Object> seen = Map.of(
                "driver",
                device.id().driver(),
                "allowMultipleAllocations",
                device.isShareable(),
                "attributes",
                domains(device, "attributes", Selectors::attribute),
                "capacity",
                domains(device, "capacity", capacity -> Quantity.from(capacity.get("value"))));
        Result result = ENVIRONMENT.compile(selector).evaluate(Map.of("device", seen));
        if (result.isTrue() || result.isFalse() || result.unknown() != null) {
            return result;
        }
        return new Result(
                null,
                "CEL runtime error: "
                        + (result.isError() ? result.error() : "the result could not be converted to bool"));
    }

    private static Object attribute(JsonObject typed) {
        if (!typed.has("version")) {
            return typed.size() == 1 ? typed.valueAt(0) : new Unknown("an attribute without one value");
        }
        try {
            return Semver.parse(typed.string("version"));
        } catch (Failure invalid) {
            return new Unknown("a version that berth cannot read");
        }
    }

    private static Domains domains(Device device, String section, Function<JsonObject, Object> value) {
        Map<String, Map<String, Object>> byDomain = new TreeMap<>();
        JsonObject all = device.json().object(section);
        for (String name : all.keys()) {
            String[] parts = device.qualified(name).split("/", 2);
            byDomain.computeIfAbsent(parts[0], domain -> new TreeMap<>()).put(parts[1], value.apply(all.object(name)));
        }
        return new Domains(byDomain);
    }

    /** A domain that the device lacks reads as an empty one. */
    private record Domains(Map<String, Map<String, Object>> byDomain) implements Fields {
        @Override
        public List<String> names() {
            return List.copyOf(byDomain.keySet());
        }

        @Override
        public Object field(String name) {
            return byDomain.getOrDefault(name, Map.of());
        }
    }
}
