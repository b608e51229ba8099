package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that one label may have: those named, or all but those; within bounds; and perhaps none at all.
 *
 * @param least with {@code most}, inclusive bounds. Where either is set, only whole numbers belong.
 */
public record ValueSet(SortedSet<String> named, boolean isComplement, long least, long most, boolean mayBeAbsent) {
    public static final ValueSet ANY = allBut(List.of(), true);
    public static final ValueSet ABSENT = new ValueSet(new TreeSet<>(), false, Long.MIN_VALUE, Long.MAX_VALUE, true);

    public static ValueSet of(Collection<String> values) {
        return new ValueSet(new TreeSet<>(values), false, Long.MIN_VALUE, Long.MAX_VALUE, false);
    }

    /** Takes Kubernetes' operators, and Karpenter's Gte and Lte. Any other accepts nothing. */
    public static ValueSet of(String operator, List<String> values) {
        Long bound = values.size() == 1 ? number(values.get(0)) : null;
        ValueSet nothing = of(List.of());
        return switch (operator) {
            case "In" -> of(values);
            case "NotIn" -> allBut(values, true);
            case "Exists" -> allBut(List.of(), false);
            case "DoesNotExist" -> ABSENT;
            case "Gt" -> bound == null ? nothing : between(bound + 1, Long.MAX_VALUE);
            case "Gte" -> bound == null ? nothing : between(bound, Long.MAX_VALUE);
            case "Lt" -> bound == null ? nothing : between(Long.MIN_VALUE, bound - 1);
            case "Lte" -> bound == null ? nothing : between(Long.MIN_VALUE, bound);
            default -> nothing;
        };
    }

    private static ValueSet allBut(List<String> values, boolean mayBeAbsent) {
        return new ValueSet(new TreeSet<>(values), true, Long.MIN_VALUE, Long.MAX_VALUE, mayBeAbsent);
    }

    private static ValueSet between(long least, long most) {
        return new ValueSet(new TreeSet<>(), true, least, most, false);
    }

    /** Null stands for a missing label. */
    public boolean has(@Nullable String value) {
        return value == null ? mayBeAbsent : named.contains(value) != isComplement && isWithinBounds(value);
    }

    public ValueSet and(ValueSet other) {
        SortedSet<String> both = new TreeSet<>(named);
        both.addAll(other.named);
        boolean absent = mayBeAbsent && other.mayBeAbsent;
        if (isComplement && other.isComplement) {
            return new ValueSet(both, true, Math.max(least, other.least), Math.min(most, other.most), absent);
        }
        both.removeIf(value -> !has(value) || !other.has(value));
        return new ValueSet(both, false, Long.MIN_VALUE, Long.MAX_VALUE, absent);
    }

    public boolean isEmpty() {
        return !mayBeAbsent && example() == null;
    }

    /** One of its values; null if the label cannot be there. */
    public @Nullable String example() {
        long near = Math.max(least, Math.min(1, most));
        // Of one more number than it names, on either side, one is not excluded.
        Stream<String> tried = isComplement
                ? LongStream.rangeClosed(0, named.size())
                        .flatMap(step -> LongStream.of(near + step, near - step))
                        .mapToObj(String::valueOf)
                : named.stream();
        return tried.filter(this::has).findFirst().orElse(null);
    }

    private boolean isBounded() {
        return least != Long.MIN_VALUE || most != Long.MAX_VALUE;
    }

    private boolean isWithinBounds(String value) {
        if (!isBounded()) {
            return true;
        }
        Long number = number(value);
        return number != null && least <= number && number <= most;
    }

    private static @Nullable Long number(String text) {
        return text.matches("-?[0-9]{1,18}") ? Long.valueOf(text) : null;
    }

    /** To follow "is": {@code amd64 or arm64}, {@code not spot}, {@code at least 4}. */
    @Override
    public String toString() {
        if (!isComplement) {
            return named.isEmpty() ? "absent" : Words.shortened(Words.either(named), 200);
        }
        List<String> parts = new ArrayList<>();
        if (least != Long.MIN_VALUE) {
            parts.add("at least " + least);
        }
        if (most != Long.MAX_VALUE) {
            parts.add("at most " + most);
        }
        if (!named.isEmpty()) {
            parts.add("not " + Words.shortened(Words.either(named), 200));
        }
        return parts.isEmpty() ? "anything" : Words.all(parts);
    }

    /** Whether it is a list of values, and not an empty one. */
    public boolean isFinite() {
        return !isComplement && !named.isEmpty();
    }
}
