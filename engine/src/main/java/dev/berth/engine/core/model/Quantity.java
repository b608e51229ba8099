package dev.berth.engine.core.model;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonString;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** An exact amount such as {@code 500m} or {@code 1Gi}. Equality and order go by value, whatever the notation. */
public final class Quantity implements Comparable<Quantity> {
    public enum Format {
        DECIMAL_SI,
        BINARY_SI,
        DECIMAL_EXPONENT
    }

    public static final Quantity ZERO = of(0);
    public static final int LONGEST_TEXT = 100;
    public static final int LARGEST_EXPONENT = 100;

    private final BigDecimal amount;
    private final Format format;

    // Worked out on first use unless it was given. A race only repeats the work.
    private @Nullable String spelling;

    private final long units;
    private final long millis;

    Quantity(BigDecimal amount, Format format, @Nullable String spelling) {
        this.amount = amount;
        this.format = format;
        this.spelling = spelling;
        this.units = saturated(amount);
        this.millis = saturated(amount.scaleByPowerOfTen(3));
    }

    /** Throws {@link InvalidValueException} where Kubernetes would refuse the text. */
    public static Quantity parse(String text) {
        return QuantityText.parse(text);
    }

    /** A quantity may be written as a string or as a number; null means zero. */
    public static Quantity from(@Nullable Json value) {
        if (value == null || value == JsonNull.NULL) {
            return ZERO;
        }
        return parse(textOf(value));
    }

    /** Throws where {@link #from} would. */
    public static void check(Json value) {
        QuantityText.check(textOf(value));
    }

    private static String textOf(Json value) {
        return value instanceof JsonString text ? text.value().strip() : value.toString();
    }

    public static Quantity of(long units) {
        return of(units, Format.DECIMAL_SI);
    }

    public static Quantity of(long units, Format format) {
        return new Quantity(BigDecimal.valueOf(units), format, null);
    }

    public static Quantity ofMillis(long millis) {
        return new Quantity(BigDecimal.valueOf(millis, 3), Format.DECIMAL_SI, null);
    }

    public BigDecimal amount() {
        return amount;
    }

    public Format format() {
        return format;
    }

    /** Whole units, rounded away from zero. */
    public long value() {
        return units;
    }

    /** Thousandths, rounded away from zero. */
    public long milliValue() {
        return millis;
    }

    public int signum() {
        return amount.signum();
    }

    public boolean isZero() {
        return signum() == 0;
    }

    public boolean exceeds(Quantity other) {
        return compareTo(other) > 0;
    }

    /** The sum keeps this notation, or the other's if this is zero. */
    public Quantity plus(Quantity other) {
        return new Quantity(amount.add(other.amount), isZero() ? other.format : format, null);
    }

    public Quantity minus(Quantity other) {
        return new Quantity(amount.subtract(other.amount), isZero() ? other.format : format, null);
    }

    public Quantity times(long factor) {
        return new Quantity(amount.multiply(BigDecimal.valueOf(factor)), format, null);
    }

    public Quantity max(Quantity other) {
        return other.exceeds(this) ? other : this;
    }

    /** How many whole times a positive {@code part} fits in this amount; never negative. */
    public long fits(Quantity part) {
        return Math.max(0, saturated(amount.divide(part.amount, 0, RoundingMode.FLOOR)));
    }

    /** The API server stores resource lists at this precision. */
    public Quantity roundedUpToMillis() {
        BigDecimal rounded = amount.setScale(3, RoundingMode.UP);
        return rounded.compareTo(amount) == 0 ? this : new Quantity(rounded, format, null);
    }

    @Override
    public int compareTo(Quantity other) {
        return amount.compareTo(other.amount);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Quantity quantity && compareTo(quantity) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(millis);
    }

    /** The text that Kubernetes prints for this quantity. */
    @Override
    public String toString() {
        String known = spelling;
        if (known == null) {
            known = QuantityText.canonical(amount, format);
            spelling = known;
        }
        return known;
    }

    private static long saturated(BigDecimal value) {
        BigDecimal whole = value.setScale(0, RoundingMode.UP);
        if (whole.precision() < 19 || whole.unscaledValue().bitLength() < Long.SIZE) {
            return whole.longValue();
        }
        return whole.signum() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
}
