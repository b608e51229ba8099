package dev.berth.engine.core.model;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kubernetes' timestamps. */
public final class Times {
    private static final String USUAL = "0000-00-00T00:00:00Z";
    private static final String WITH_MICROS = "0000-00-00T00:00:00.000000Z";

    private record Stamp(String text, Instant time) {}

    // A simulation writes and reads the same second thousands of times. A race only repeats the work.
    private static volatile Stamp latest = new Stamp("1970-01-01T00:00:00Z", Instant.EPOCH);

    private Times() {}

    /** Null for text that is empty or not a timestamp. */
    public static @Nullable Instant parse(String text) {
        Stamp known = latest;
        if (known.text.equals(text)) {
            return known.time;
        }
        if (text.isEmpty()) {
            return null;
        }
        try {
            return isUsual(text) ? usual(text) : Instant.parse(text);
        } catch (DateTimeException notATime) {
            return null;
        }
    }

    private static boolean isUsual(String text) {
        String form = text.length() == USUAL.length() ? USUAL : WITH_MICROS;
        if (text.length() != form.length()) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (form.charAt(i) == '0' ? c < '0' || c > '9' : c != form.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The general parser is far slower, and a dump holds a million of these. */
    private static Instant usual(String text) {
        return LocalDateTime.of(
                        digits(text, 0, 4),
                        digits(text, 5, 7),
                        digits(text, 8, 10),
                        digits(text, 11, 13),
                        digits(text, 14, 16),
                        digits(text, 17, 19),
                        1000 * digits(text, 20, text.length() - 1))
                .toInstant(ZoneOffset.UTC);
    }

    private static int digits(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            number = 10 * number + text.charAt(i) - '0';
        }
        return number;
    }

    public static String format(Instant time) {
        Stamp known = latest;
        if (known.time.getEpochSecond() != time.getEpochSecond()) {
            Instant second = time.truncatedTo(ChronoUnit.SECONDS);
            known = new Stamp(second.toString(), second);
            latest = known;
        }
        return known.text;
    }

    /** Null if none is known. */
    public static @Nullable Instant earliest(Stream<? extends @Nullable Instant> times) {
        return times.filter(Objects::nonNull)
                .map(Instant.class::cast)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    public static @Nullable Instant earliest(@Nullable Instant... times) {
        return earliest(Arrays.stream(times));
    }

    public static @Nullable Instant latest(Stream<? extends @Nullable Instant> times) {
        return times.filter(Objects::nonNull)
                .map(Instant.class::cast)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
