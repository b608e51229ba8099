package dev.berth.sources.machines;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.MachineType.Offering;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine type while it is being read. */
final class Draft {
    static final String NVIDIA_GPU = "nvidia.com/gpu";
    static final String AMD_GPU = "amd.com/gpu";
    static final List<String> SPOT_OR_NOT = List.of("on-demand", "spot");

    private static final Pattern LABEL_VALUE = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Integer.MAX_VALUE);

    private final String name;
    private final Map<String, List<String>> labels = new HashMap<>();
    private final List<Offering> offerings = new ArrayList<>();
    private Resources capacity = Resources.NONE;
    private Resources reserved = Resources.NONE;

    Draft(String name) {
        if (!LABEL_VALUE.matcher(name).matches()) {
            throw new InvalidValueException(
                    "a machine type needs a name that is a label value, not " + Words.quote(name));
        }
        this.name = name;
        label(MachineType.LABEL, name);
    }

    /** Numbers come as text too. */
    BigDecimal positive(String field, @Nullable Json value) {
        String text = value == null ? "" : value.plain().strip();
        if (!text.matches("[0-9]{1,10}(\\.[0-9]{1,30})?")
                || new BigDecimal(text).signum() == 0
                || new BigDecimal(text).compareTo(LARGEST) > 0) {
            throw invalid(
                    value == null
                            ? "has no " + field
                            : "needs a positive number for " + field + ", not " + Words.quote(text));
        }
        return new BigDecimal(text);
    }

    long whole(String field, @Nullable Json value) {
        return positive(field, value).setScale(0, RoundingMode.UP).longValue();
    }

    InvalidValueException invalid(String fault) {
        return new InvalidValueException("the machine type " + name + " " + fault);
    }

    /** Without values, or with an empty one, its nodes lack the label. */
    Draft label(String key, Object... values) {
        labels.put(
                key,
                Stream.of(values)
                        .map(value -> labelValue(value.toString()))
                        .filter(value -> !value.isEmpty())
                        .toList());
        return this;
    }

    /** A value that no node can have would match no pool, and so raise a false alarm. */
    private String labelValue(String text) {
        String value = text.strip();
        if (!value.isEmpty() && !LABEL_VALUE.matcher(value).matches()) {
            throw invalid("has " + Words.quote(text) + ", which cannot be the value of a label");
        }
        return value;
    }

    /** Windows nodes are offered on amd64 only. */
    Draft architecture(boolean isArm) {
        label("kubernetes.io/arch", isArm ? "arm64" : "amd64");
        return isArm ? label(Labels.OS, "linux") : label(Labels.OS, "linux", "windows");
    }

    Draft has(String resource, Quantity amount, Quantity keptBack) {
        capacity = capacity.with(resource, amount);
        reserved = reserved.with(resource, keptBack);
        return this;
    }

    Draft count(String resource, long count) {
        return count <= 0 ? this : has(resource, capacity.get(resource).plus(Quantity.of(count)), Quantity.ZERO);
    }

    Draft cpus(long cpus, long reservedMillis) {
        return has(Resources.CPU, Quantity.of(cpus), Quantity.ofMillis(reservedMillis));
    }

    Draft memory(long mebibytes, long reservedMebibytes) {
        return has(Resources.MEMORY, mebibytes(mebibytes), mebibytes(reservedMebibytes));
    }

    static Quantity mebibytes(long count) {
        return Quantity.of(count << 20, Quantity.Format.BINARY_SI);
    }

    Draft offer(String zone, String capacityType, @Nullable BigDecimal price) {
        offerings.add(new Offering(labelValue(zone), labelValue(capacityType), price));
        return this;
    }

    MachineType type() {
        Resources left = capacity.minus(reserved);
        return new MachineType(name, capacity, left.max(left.times(0)), labels, offerings);
    }
}
