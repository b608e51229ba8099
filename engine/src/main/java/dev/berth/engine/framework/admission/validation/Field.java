package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonBoolean;
import dev.berth.engine.core.json.JsonContainer;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.schema.FieldPath;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.finding.ApiException.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place in an object under validation. It reads as Go does, with zero values for what is absent, and takes errors. */
public final class Field {
    private final @Nullable Field parent;
    private final String step;
    private final @Nullable Json value;
    private final List<Cause> errors;
    private final FeatureGates gates;

    private Field(@Nullable Field parent, String step, @Nullable Json value, List<Cause> errors, FeatureGates gates) {
        this.gates = gates;
        this.parent = parent;
        this.step = step;
        this.value = value == JsonNull.NULL ? null : value;
        this.errors = errors;
    }

    /** The errors that the rules find in a tree. */
    public static List<Cause> errorsOf(FeatureGates gates, JsonObject tree, Consumer<Field> rules) {
        List<Cause> errors = new ArrayList<>(0);
        rules.accept(new Field(null, "", tree, errors, gates));
        return errors;
    }

    public boolean hasGate(String gate) {
        return gates.isEnabled(gate);
    }

    public Release release() {
        return gates.release();
    }

    public Field get(String name) {
        return new Field(this, name, object().get(name), errors, gates);
    }

    /** An entry of a map: {@code requests[cpu]}. */
    public Field entry(String key) {
        return new Field(this, "[" + key + "]", object().get(key), errors, gates);
    }

    /** This place with another value, since upstream often reports one field's value under another's path. */
    public Field holding(@Nullable Object other) {
        return new Field(parent, step, Json.of(other), errors, gates);
    }

    public List<Field> items() {
        List<Field> items = new ArrayList<>(array().size());
        for (Json item : array()) {
            items.add(new Field(this, "[" + items.size() + "]", item, errors, gates));
        }
        return items;
    }

    @Nullable
    public Json value() {
        return value;
    }

    public boolean isSet() {
        return value != null;
    }

    public boolean has(String name) {
        return object().has(name);
    }

    public JsonObject object() {
        return value instanceof JsonObject object ? object : JsonObject.EMPTY;
    }

    public JsonArray array() {
        return value instanceof JsonArray array ? array : JsonArray.EMPTY;
    }

    public String text() {
        return value instanceof JsonString text ? text.value() : "";
    }

    public long number() {
        return value instanceof JsonNumber number ? number.longValue() : 0;
    }

    public Quantity quantity() {
        return Quantity.from(value);
    }

    public boolean is(String text) {
        return text().equals(text);
    }

    public boolean isTrue() {
        return value == JsonBoolean.TRUE;
    }

    public boolean differsFrom(@Nullable Json other) {
        return !Objects.equals(value, other);
    }

    /** The names, of those given, that this object has a value for. */
    public List<String> setOf(List<String> names) {
        return Lists.filter(names, this::has);
    }

    public void ifSet(Consumer<Field> rules) {
        if (isSet()) {
            rules.accept(this);
        }
    }

    public void requireSet(String detail) {
        if (!isSet()) {
            required(detail);
        }
    }

    public void requireItems(String detail) {
        if (array().isEmpty()) {
            required(detail);
        }
    }

    /** Reports a missing or empty string, and tells whether there is one. */
    public boolean requireText() {
        requireText("");
        return !text().isEmpty();
    }

    public void matches(Format format) {
        format.under(gates).faults(text()).forEach(holding(text())::invalid);
    }

    public void matchesIfStated(Format format) {
        if (!text().isEmpty()) {
            matches(format);
        }
    }

    public void require(Format format) {
        if (requireText()) {
            matches(format);
        }
    }

    /** Passes an unset field. */
    public void oneOf(String... supported) {
        if (isSet() && !List.of(supported).contains(text())) {
            unsupported(supported);
        }
    }

    public void requireOneOf(String... supported) {
        if (requireText()) {
            oneOf(supported);
        }
    }

    public void nonNegative() {
        if (number() < 0) {
            invalid("must be greater than or equal to 0");
        }
    }

    /** The same of each of these fields. */
    public void nonNegative(String... names) {
        Stream.of(names).forEach(name -> get(name).nonNegative());
    }

    public void between(long least, long most) {
        if (number() < least || number() > most) {
            holding(number()).invalid("must be between " + least + " and " + most + ", inclusive");
        }
    }

    public void uniqueIn(Set<String> seen) {
        if (!seen.add(text())) {
            duplicate();
        }
    }

    public void immutable(@Nullable Json before) {
        if (differsFrom(before)) {
            invalid("field is immutable");
            if (value instanceof JsonContainer) {
                discreetly("field is immutable", before, value);
            }
        }
    }

    /** Words the last error for reports too. Upstream prints a whole spec or a diff; a report names what differs. */
    public void discreetly(String detail, @Nullable Json before, @Nullable Json after) {
        List<String> changed = new ArrayList<>();
        differences(FieldPath.ROOT, before, after, changed);
        Cause last = errors.remove(errors.size() - 1);
        String discreet = changed.contains("") ? detail : detail + ", and the manifest changes " + Words.some(changed);
        errors.add(new Cause(last.reason(), last.message(), last.field(), discreet));
    }

    private static void differences(FieldPath path, @Nullable Json before, @Nullable Json after, List<String> found) {
        if (before instanceof JsonObject old && after instanceof JsonObject now) {
            old.withAll(now).keys().forEach(key -> differences(path.field(key), old.get(key), now.get(key), found));
        } else if (before instanceof JsonArray old && after instanceof JsonArray now && old.size() == now.size()) {
            for (int i = 0; i < old.size(); i++) {
                differences(path.item(i), old.get(i), now.get(i), found);
            }
        } else if (!Objects.equals(before, after)) {
            found.add(path.toString());
        }
    }

    public void required(String detail) {
        report(Cause.required(path(), detail));
    }

    public void forbidden(String detail) {
        report(Cause.forbidden(path(), detail));
    }

    public void forbiddenIfSet(String detail) {
        ifSet(field -> field.forbidden(detail));
    }

    public void requireText(String detail) {
        if (text().isEmpty()) {
            required(detail);
        }
    }

    /** Passes an unset field. */
    public void positive(String detail) {
        if (isSet() && quantity().signum() <= 0) {
            invalid(detail);
        }
    }

    public void invalid(String detail) {
        invalidAs(shown(), detail);
    }

    /** {@code printed} is the value as upstream prints it. */
    public void invalidAs(String printed, String detail) {
        report(Cause.invalid(path(), printed, detail));
    }

    public void duplicate() {
        duplicateAs(shown(), "");
    }

    public void duplicateAs(String printed, String detail) {
        report(Cause.of(path(), "Duplicate", "Duplicate value: " + printed, detail));
    }

    public void notFound(String detail) {
        report(Cause.of(path(), "NotFound", "Not found: " + shown(), detail));
    }

    public void tooLong(int mostBytes) {
        report(Cause.tooLong(path(), mostBytes));
    }

    public void unsupported(String... supported) {
        unsupportedAs(shown(), supported);
    }

    public void unsupportedAs(String printed, String... supported) {
        report(Cause.unsupported(path(), printed, supported));
    }

    /** Keeps this place's text, which may be a credential, out of reports of the errors that the rules find. */
    public void secretly(Runnable rules) {
        int known = errors.size();
        rules.run();
        errors.subList(known, errors.size())
                .replaceAll(error -> new Cause(
                        error.reason(),
                        error.message(),
                        error.field(),
                        value instanceof JsonString ? error.discreet().replace(": " + shown(), "") : error.discreet()));
    }

    public Field root() {
        return parent == null ? this : parent.root();
    }

    /** Of the whole object, so far. */
    public int errorCount() {
        return errors.size();
    }

    public String path() {
        String above = parent == null ? "" : parent.path();
        return above.isEmpty() || step.startsWith("[") ? above + step : above + "." + step;
    }

    private String shown() {
        return String.valueOf(value);
    }

    /** A value that a snapshot hides was once accepted, and its placeholder is not judged in its stead. */
    public void report(Cause error) {
        if (!Redaction.isPlaceholder(text())) {
            errors.add(error);
        }
    }
}
