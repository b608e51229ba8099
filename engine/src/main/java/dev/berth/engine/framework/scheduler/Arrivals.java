package dev.berth.engine.framework.scheduler;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** All the pods that are about to be placed in one cluster. Each is weighed against the rest, on any thread. */
public final class Arrivals {
    private final List<Arrival> all;
    private final long count;
    private final Map<Object, Object> known = new ConcurrentHashMap<>();

    public Arrivals(List<Arrival> all) {
        this.all = List.copyOf(all);
        this.count = all.stream().mapToLong(Arrival::count).sum();
    }

    public List<Arrival> all() {
        return all;
    }

    /** Works something out once for all arrivals that ask the same. The question must be of the asker's own. */
    @SuppressWarnings("unchecked") // A question always comes with the same work. A race only repeats it.
    public <T> T once(Object question, Supplier<T> work) {
        Object answer = known.get(question);
        if (answer == null) {
            answer = work.get();
            known.put(question, answer);
        }
        return (T) answer;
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
