package dev.berth.engine.framework.scheduler;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All the pods that are about to be placed in one cluster. Each is weighed against the rest, on one thread. */
public final class Arrivals {
    private final List<Arrival> all;
    private final long count;
    private final Map<Object, Object> known = new HashMap<>();

    public Arrivals(List<Arrival> all) {
        this.all = List.copyOf(all);
        this.count = all.stream().mapToLong(Arrival::count).sum();
    }

    public List<Arrival> all() {
        return all;
    }

    /** Works something out once for all arrivals that ask the same. The question must be of the asker's own. */
    @SuppressWarnings("unchecked") // A question always comes with the same work.
    public <T> T once(Object question, Supplier<T> work) {
        return (T) known.computeIfAbsent(question, unused -> work.get());
    }

    /** How many nodes all the arrivals but one can fill, given how many of them it takes to fill each. Sorts the array. */
    public int mostFilled(long[] toFill) {
        Arrays.sort(toFill);
        long others = count - 1;
        int full = 0;
        while (full < toFill.length && toFill[full] <= others) {
            others -= toFill[full++];
        }
        return full;
    }
}
