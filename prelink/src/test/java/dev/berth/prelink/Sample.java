package dev.berth.prelink;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Uses each form of lambda and of record component, and gives what came of them. */
public class Sample implements Supplier<List<Object>> {
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    record Nothing() {}

    /** Its initialiser reaches the same lambda whose first use sets it off. */
    interface Named {
        Named FIRST = named();

        String name();

        default Supplier<String> twice() {
            return () -> name() + name();
        }
    }

    private static final class Inner {
        private Inner(long unused) {}

        private String secret() {
            return "secret";
        }
    }

    private final List<Object> results = new ArrayList<>();

    @Override
    public List<Object> get() {
        captures(1L << 40, 0.5, 'x');
        conversions();
        references();
        records();
        return results;
    }

    private void captures(long wide, double fraction, char letter) {
        BiFunction<String, Integer, String> all = (text, count) -> text + wide + count + fraction + letter + results;
        results.add(all.apply("a", 2));
        results.add(named().twice().get() + Named.FIRST.name());
        results.add(named().equals(named()));
    }

    private void conversions() {
        results.add(((Function<String, Integer>) String::length).apply("abc"));
        results.add(((ToLongFunction<String>) String::length).applyAsLong("abc"));
        results.add(((Function<Integer, String>) Long::toBinaryString).apply(-1));
        results.add(((ToIntFunction<Character>) Math::abs).applyAsInt('a'));
        results.add(((ToDoubleFunction<Byte>) Math::sqrt).applyAsDouble((byte) 9));
        results.add(((IntToLongFunction) Long::reverse).applyAsLong(1));
        results.add(((IntFunction<String>) Sample::described).apply(7));
        results.add(((LongSupplier) List.of(4).iterator()::next).getAsLong());
        results.add(((DoubleSupplier) List.of(4.5f).iterator()::next).getAsDouble());
        results.add(((Predicate<List<Boolean>>) Sample::first).test(List.of(true)));
        ((Consumer<String>) Long::parseLong).accept("1");
        try {
            results.add(untyped(Sample::described).apply(1));
        } catch (ClassCastException wrongType) {
            results.add("refused");
        }
    }

    private void references() {
        Inner inner = ((Function<Integer, Inner>) Inner::new).apply(1);
        results.add(((Supplier<String>) inner::secret).get());
        results.add(((Function<List<String>, Integer>) List::size).apply(List.of("a")));
        results.add(((Function<List<String>, String>) Object::toString).apply(List.of("a")));
        results.add(((Function<String, List<String>>) List::of).apply("a"));
        results.add(((IntFunction<String[]>) String[]::new).apply(3).length);
        results.add(((Predicate<Object>) super::equals).test(this));
        Supplier<String> stored = (Supplier<String> & Serializable) () -> "a";
        results.add(stored instanceof Serializable);
    }

    private void records() {
        List<Object> records = Arrays.asList(
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "ba".substring(1)),
                new All(false, (byte) 1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'd', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) -2, 3, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 4, 1L << 40, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 41, Float.NaN, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 40, 1f, 0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, "a"),
                new All(true, (byte) 1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null),
                new Nothing(),
                new Nothing());
        for (Object one : records) {
            results.add(one + " " + one.hashCode() + " " + Objects.equals(one, null));
            results.add(records.stream().map(one::equals).toList());
        }
    }

    private static Named named() {
        return () -> "name";
    }

    private static String described(Object value) {
        return value.getClass() + " " + value;
    }

    private static <T> T first(List<T> items) {
        return items.get(0);
    }

    @SuppressWarnings("unchecked") // To break the types is the point.
    private static Function<Object, String> untyped(Function<String, String> function) {
        return (Function<Object, String>) (Function<?, String>) function;
    }
}
