package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One root cause. It stands alone: its causes are the whole chain.
 *
 * @param object what the user owns: the top-level workload, a bare pod, a claim or a volume
 * @param headline the clause of the summary that gives the cause
 * @param nodes why each node fails, nearest nodes first; empty unless placement is at fault
 * @param advice what to do, in words
 * @param avoid the tempting wrong fixes, with what each would cost, worded to follow "Do not"
 * @param missing how many replicas do not run because of it
 * @param since null where the objects do not show it
 * @param sharedCause the same in the findings of all objects that one thing holds up; empty if it is this one's own
 */
public record Finding(
        Key object,
        Code code,
        Status status,
        String summary,
        String headline,
        List<Cause> causes,
        List<NodeGroup> nodes,
        List<String> advice,
        List<String> avoid,
        long missing,
        @Nullable Instant since,
        List<Obstacle> obstacles,
        List<Fix> fixes,
        String sharedCause) {

    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::status)
            .thenComparing(Comparator.comparingLong(Finding::missing).reversed())
            .thenComparing(Finding::object);

    /** Those of one cause and status together, each group where its first finding stands. */
    public static List<List<Finding>> byCause(List<Finding> findings) {
        Map<Object, List<Finding>> groups = new LinkedHashMap<>();
        for (Finding finding : findings) {
            Object cause = finding.sharedCause.isEmpty() ? groups.size() : List.of(finding.sharedCause, finding.status);
            groups.computeIfAbsent(cause, first -> new ArrayList<>()).add(finding);
        }
        return List.copyOf(groups.values());
    }

    /** The objects by which a user may name it. People know a volume by its claim. */
    public List<Key> subjects() {
        Stream<Key> claims = causes.stream()
                .map(Cause::object)
                .filter(key -> object.kind().equals(Kinds.VOLUME) && key.kind().equals(Kinds.CLAIM));
        return Stream.concat(Stream.of(object), claims).toList();
    }

    public Finding withFixes(List<Fix> found) {
        return new Finding(
                object,
                code,
                status,
                summary,
                headline,
                causes,
                nodes,
                advice,
                avoid,
                missing,
                since,
                obstacles,
                found,
                sharedCause);
    }

    /** As an unknown, with the doubt added to its summary and what would settle it as its first advice. */
    public Finding doubted(String doubt, String check) {
        List<String> all = Lists.concat(List.of(check), advice);
        return new Finding(
                object,
                code,
                Status.UNKNOWN,
                summary + "; " + doubt,
                headline + "; " + doubt,
                causes,
                nodes,
                all,
                avoid,
                missing,
                since,
                obstacles,
                fixes,
                sharedCause);
    }

    /** For a finding about a simulated state, whose times are virtual. */
    public Finding undated() {
        return new Finding(
                object,
                code,
                status,
                summary,
                headline,
                causes,
                nodes,
                advice,
                avoid,
                missing,
                null,
                obstacles,
                fixes,
                sharedCause);
    }

    public boolean isBlocked() {
        return status == Status.BLOCKED;
    }

    public <T extends Obstacle> List<T> obstacles(Class<T> sort) {
        return Lists.ofType(obstacles, sort);
    }

    /** Whether an obstacle of that sort is in its way. */
    public boolean faces(Class<? extends Obstacle> sort) {
        return obstacles.stream().anyMatch(sort::isInstance);
    }
}
