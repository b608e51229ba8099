package dev.berth.engine.core.model;

import dev.berth.engine.core.model.Quantity.Format;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;

/** The grammar of quantities, and their canonical text. */
final class QuantityText {
    private static final String MALFORMED =
            "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
    private static final String BAD_SUFFIX = "unable to parse quantity's suffix";
    private static final String SUFFIX_LETTERS = "eEinumkKMGTP";
    private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?[0-9]+");
    private static final List<String> DECIMAL = List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
    private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final BigDecimal LARGEST_BINARY = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final int NANO = 9;
    private static final int MOST_KEPT_DIGITS = 18;

    /** A cluster spells a few amounts very many times. */
    private static final Recent<String, Quantity> RECENT = new Recent<>(QuantityText::read);

    private QuantityText() {}

    static Quantity parse(String text) {
        return RECENT.of(text);
    }

    /** Throws as {@link #parse} does, and spares the arithmetic. */
    static void check(String text) {
        String suffix = Parts.of(text).suffix();
        if (!BINARY.contains(suffix)) {
            exponentOf(suffix);
        }
    }

    /** @param whole without leading zeros, unless it is zero */
    private record Parts(boolean isNegative, String whole, String fraction, String suffix) {
        static Parts of(String text) {
            if (text.length() > Quantity.LONGEST_TEXT) {
                throw new InvalidValueException(
                        "a quantity may be at most " + Quantity.LONGEST_TEXT + " characters long");
            }
            int whole = afterSign(text, 0);
            int point = afterDigits(text, whole);
            int fraction = point < text.length() && text.charAt(point) == '.' ? point + 1 : point;
            int suffix = afterDigits(text, fraction);
            int end = suffix;
            while (end < text.length() && SUFFIX_LETTERS.indexOf(text.charAt(end)) >= 0) {
                end++;
            }
            if (text.isEmpty() || afterDigits(text, afterSign(text, end)) < text.length()) {
                throw new InvalidValueException(MALFORMED);
            }
            while (whole < point && text.charAt(whole) == '0') {
                whole++;
            }
            return new Parts(
                    text.charAt(0) == '-',
                    whole == point ? "0" : text.substring(whole, point),
                    text.substring(fraction, suffix),
                    text.substring(suffix));
        }

        private static int afterSign(String text, int at) {
            return at < text.length() && (text.charAt(at) == '+' || text.charAt(at) == '-') ? at + 1 : at;
        }

        private static int afterDigits(String text, int from) {
            int at = from;
            while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
                at++;
            }
            return at;
        }
    }

    private static Quantity read(String text) {
        Parts parts = Parts.of(text);
        String fraction = parts.fraction();
        String suffix = parts.suffix();
        String digits = parts.whole().concat(fraction);
        BigDecimal size = new BigDecimal(digits).scaleByPowerOfTen(-fraction.length());
        BigDecimal number = parts.isNegative() ? size.negate() : size;
        int power = BINARY.indexOf(suffix);
        if (power > 0) {
            return binary(number, power);
        }
        int exponent = exponentOf(suffix);
        int scale = exponent - fraction.length();
        // Kubernetes echoes text that looks canonical to it, which includes "+1" and "1.500".
        boolean echoed = scale % 3 == 0
                && scale >= -NANO
                && digits.length() <= MOST_KEPT_DIGITS
                && !digits.endsWith("000")
                && !digits.startsWith("0");
        Format format = DECIMAL.contains(suffix) ? Format.DECIMAL_SI : Format.DECIMAL_EXPONENT;
        return new Quantity(toNanos(number.scaleByPowerOfTen(exponent)), format, echoed ? text : null);
    }

    private static Quantity binary(BigDecimal number, int power) {
        BigDecimal amount = toNanos(number.multiply(BigDecimal.valueOf(1L << (10 * power))));
        boolean belowOne = amount.signum() != 0 && amount.abs().compareTo(BigDecimal.ONE) < 0;
        return new Quantity(
                amount.min(LARGEST_BINARY).max(LARGEST_BINARY.negate()),
                belowOne ? Format.DECIMAL_SI : Format.BINARY_SI,
                null);
    }

    private static int exponentOf(String suffix) {
        if (DECIMAL.contains(suffix)) {
            return DECIMAL.indexOf(suffix) * 3 - NANO;
        }
        if (!EXPONENT.matcher(suffix).matches()) {
            throw new InvalidValueException(BAD_SUFFIX);
        }
        BigInteger exponent = new BigInteger(suffix.substring(1));
        if (exponent.abs().compareTo(BigInteger.valueOf(Quantity.LARGEST_EXPONENT)) > 0) {
            throw new InvalidValueException("a quantity's exponent may be at most " + Quantity.LARGEST_EXPONENT);
        }
        return exponent.intValue();
    }

    private static BigDecimal toNanos(BigDecimal amount) {
        return (amount.scale() > NANO ? amount.setScale(NANO, RoundingMode.UP) : amount).stripTrailingZeros();
    }

    static String canonical(BigDecimal amount, Format format) {
        if (amount.signum() == 0) {
            return "0";
        }
        BigDecimal shortest = amount.stripTrailingZeros();
        if (format == Format.BINARY_SI
                && shortest.scale() <= 0
                && shortest.toBigInteger().abs().bitLength() > 10) {
            BigInteger whole = shortest.toBigInteger();
            int power = Math.min(whole.getLowestSetBit() / 10, BINARY.size() - 1);
            return whole.shiftRight(10 * power) + BINARY.get(power);
        }
        int exponent = Math.floorDiv(-shortest.scale(), 3) * 3;
        String digits = shortest.scaleByPowerOfTen(-exponent).toBigInteger().toString();
        int suffix = (exponent + NANO) / 3;
        if (format == Format.DECIMAL_EXPONENT || suffix >= DECIMAL.size()) {
            return exponent == 0 ? digits : digits + "e" + exponent;
        }
        return digits + DECIMAL.get(suffix);
    }
}
