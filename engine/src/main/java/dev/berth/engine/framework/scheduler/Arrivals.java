package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Requirement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** All the pods that are about to be placed in one cluster. Each is weighed against the rest, on any thread. */
public final class Arrivals {
    private final List<Arrival> all;
    private final long count;
    private final Map<Object, Object> known = new ConcurrentHashMap<>();
    private final Map<Object, Object> knownOfCluster;

    public Arrivals(List<Arrival> all) {
        this(all, new ConcurrentHashMap<>());
    }

    private Arrivals(List<Arrival> all, Map<Object, Object> knownOfCluster) {
        this.all = List.copyOf(all);
        this.count = all.stream().mapToLong(Arrival::count).sum();
        this.knownOfCluster = knownOfCluster;
    }

    /** Other arrivals in the same cluster. */
    public Arrivals replacedBy(List<Arrival> others) {
        return new Arrivals(others, knownOfCluster);
    }

    public List<Arrival> all() {
        return all;
    }

    /** Those whose labels the selector matches, and perhaps some more. */
    public Collection<Arrival> mayMatch(LabelSelector selector) {
        Requirement sought = selector.firstListing();
        if (sought == null) {
            return all;
        }
        Map<String, List<Arrival>> byValue = once(
                List.of(Arrivals.class, sought.key()),
                () -> Lists.groupBy(all, each -> each.pod().labels().getOrEmpty(sought.key())));
        return sought.values().stream()
                .distinct()
                .flatMap(value -> byValue.getOrDefault(value, List.of()).stream())
                .toList();
    }

    /** Works something out once for all arrivals that ask the same. The question must be of the asker's own. */
    public <T> T once(Object question, Supplier<T> work) {
        return remembered(known, question, work);
    }

    /** The same, for work that reads only the cluster and the question. */
    public <T> T onceInCluster(Object question, Supplier<T> work) {
        return remembered(knownOfCluster, question, work);
    }

    @SuppressWarnings("unchecked") // A question always comes with the same work. A race only repeats it.
    private static <T> T remembered(Map<Object, Object> answers, Object question, Supplier<T> work) {
        Object answer = answers.get(question);
        if (answer == null) {
            answer = work.get();
            answers.put(question, answer);
        }
        return (T) answer;
    }

    /** How many nodes all the arrivals but one can fill, given in ascending order how many it takes to fill each. */
    public int mostFilled(long[] toFill) {
        long others = count - 1;
        int full = 0;
        while (full < toFill.length && toFill[full] <= others) {
            others -= toFill[full++];
        }
        return full;
    }
}
