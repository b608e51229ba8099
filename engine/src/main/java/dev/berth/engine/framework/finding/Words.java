package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The turns of phrase that findings share. They keep text short at any cluster size. */
public final class Words {
    private static final int MOST_NAMES = 3;
    private static final int LONGEST_QUOTE = 3000;
    private static final String GAP = " [...] ";
    private static final long MEBI = 1 << 20;

    /** The API server refuses a change to a pod template by printing all of it, or a diff. */
    private static final Pattern ECHOED_SPEC = Pattern.compile("Invalid value: [\\w.]*\\{.*\\bEnv\\b.*}: ");

    private static final Pattern ECHOED_VALUE =
            Pattern.compile("((?:\\bValue\"?|\"value\"): ?)\"(?:[^\"\\\\]++|\\\\.)*+\"?");

    private Words() {}

    /** {@code 1 node}, {@code 3 nodes}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@code a, b and c}. */
    public static String all(Collection<?> items) {
        return joined(items, " and ");
    }

    /** {@code a, b or c}. */
    public static String either(Collection<?> items) {
        return joined(items, " or ");
    }

    /** {@code a, b, c and 97 more}. */
    public static String some(Collection<?> items) {
        if (items.size() <= MOST_NAMES + 1) {
            return all(items);
        }
        List<Object> first = new ArrayList<>(items.stream().limit(MOST_NAMES).toList());
        first.add(items.size() - MOST_NAMES + " more");
        return all(first);
    }

    /** The same, of what each item is called. */
    public static <T> String some(Collection<T> items, Function<T, ?> name) {
        return some(items.stream().map(name).toList());
    }

    public static <T> String all(Collection<T> items, Function<T, ?> name) {
        return all(items.stream().map(name).toList());
    }

    private static String joined(Collection<?> items, String last) {
        List<String> texts = items.stream().map(String::valueOf).toList();
        int end = texts.size() - 1;
        return end < 1 ? String.join("", texts) : String.join(", ", texts.subList(0, end)) + last + texts.get(end);
    }

    /** The cluster's own words, on one line, in quotes, without environment values, and whole unless they would fill a finding. */
    public static String quote(String message) {
        return '"' + abridged(withoutEchoes(message.strip().replaceAll("\\s+", " ")), LONGEST_QUOTE) + '"';
    }

    /** A colon and the quoted message, or nothing where there is none. */
    public static String saying(String message) {
        return message.isEmpty() ? "" : ": " + quote(message);
    }

    /** Without the template that the API server echoes when it refuses one, whose values no object may hold any more. */
    public static String withoutEchoes(String message) {
        String brief = ECHOED_SPEC.matcher(message).replaceFirst("Invalid value: {...}: ");
        return ECHOED_VALUE.matcher(brief).replaceAll("$1\"...\"");
    }

    public static String shortened(String text, int longest) {
        return text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest - 3)) + "...";
    }

    /** Without its middle, if it is too long. A wrapped error says first what failed, and last why. */
    public static String abridged(String text, int longest) {
        if (text.codePointCount(0, text.length()) <= longest) {
            return text;
        }
        int head = longest * 2 / 5;
        int tail = longest - head - GAP.length();
        return text.substring(0, text.offsetByCodePoints(0, head))
                + GAP
                + text.substring(text.offsetByCodePoints(text.length(), -tail));
    }

    public static String capitalized(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    public static String uncapitalized(String text) {
        return text.isEmpty() ? text : Character.toLowerCase(text.charAt(0)) + text.substring(1);
    }

    /** An amount for people. Bytes that no suffix divides are rounded down, and marked as such. */
    public static String amount(Quantity quantity) {
        String exact = quantity.toString();
        boolean unwieldy =
                quantity.value() > 10 * MEBI && exact.replaceAll("\\D", "").length() > 6;
        return unwieldy ? "about " + quantity.value() / MEBI + "Mi" : exact;
    }

    /** {@code cpu=10 and memory=10Gi}. */
    public static String amounts(Resources resources) {
        return all(resources.names(), name -> name + "=" + resources.get(name));
    }

    /** In its largest unit, as kubectl prints an age. */
    public static String duration(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        if (seconds < 7200) {
            return seconds / 60 + "m";
        }
        return seconds < 172_800 ? seconds / 3600 + "h" : seconds / 86_400 + "d";
    }

    /** {@code claim orders}. */
    public static String named(Key key) {
        return key.kind().noun() + " " + key.name();
    }

    /** {@code Deployment shop/web}, to open a sentence. */
    public static String subject(Key key) {
        return capitalized(key.kind().noun()) + " " + key.path();
    }

    /** {@code Deployment shop/web}, within a sentence. */
    public static String namedInFull(Key key) {
        return key.kind().noun() + " " + key.path();
    }

    /** A constant as output spells it: {@code node-loss}. */
    public static String id(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
