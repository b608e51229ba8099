package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Service that loses all its ready endpoints during a play.
 *
 * @param backend the top-level owner of its last ready pod
 * @param duration all its gaps together, in simulated time, in which a pod starts at once; null if it is left so
 * @param affected what leads to the Service, and so fails with it
 */
public record Interruption(
        Key service,
        Key backend,
        @Nullable Duration duration,
        List<Key> affected,
        String why,
        List<Cause> causes,
        String advice) {
    public static final Comparator<Interruption> BY_LENGTH =
            Comparator.comparing(Interruption::duration, Comparator.nullsLast(Comparator.naturalOrder()));

    /** To follow "no ready endpoint". */
    public String length() {
        if (duration == null) {
            return "from then on";
        }
        return duration.isZero()
                ? "until a new pod has started"
                : "for about " + Words.duration(duration) + " (plus a new pod's start-up)";
    }

    /** The condition, such as {@code " if node a failed"}, may be empty. */
    public Explanation explanation(String condition) {
        String lost =
                duration == null ? "would be left with no ready endpoint" : "would have no ready endpoint " + length();
        String takes = affected.isEmpty() ? "" : ", which cuts off " + Words.some(affected, Words::named);
        Explanation told = Explanation.of(service, Code.SERVICE_DARK, Status.RISK, lost + condition + takes)
                .why(why)
                .advise(advice);
        causes.forEach(told::because);
        // A chart often has several Services for one workload. One that something leads to is told of by itself.
        return affected.isEmpty() ? told.sharing(backend + " " + length() + condition + ": " + why) : told;
    }
}
