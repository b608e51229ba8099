package dev.berth.engine.framework.admission;

import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** How many more objects like a given one admission has room for. The answer takes the same time for any number. */
public record Room(List<Account> accounts) {
    /** What one limit has left for such objects. */
    public interface Account {
        /** {@link Long#MAX_VALUE} if they cost it nothing. */
        long fits();

        /** The limit with that many more charged to it. */
        KubeObject taken(long more);

        Optional<Shortfall> shortfall(long more);
    }

    /**
     * A limit that is too small. The lists hold only the resources that run out.
     *
     * @param name as a sentence has it, such as "quota team"
     * @param each what one object takes
     * @param needed the limits that would be enough
     * @param fits how many objects it has room for
     */
    public record Shortfall(
            UsageLimiter limiter,
            KubeObject limit,
            String name,
            Resources each,
            Resources used,
            Resources hard,
            Resources needed,
            long fits) {}

    /** The object is one that {@link Admission} has filled in. */
    public static Room of(Cluster cluster, KubeObject admitted) {
        return of(cluster, List.of(admitted));
    }

    /** For objects that come as a set, such as the claims of one replica. */
    public static Room of(Cluster cluster, List<? extends KubeObject> together) {
        return new Room(limiters(cluster).stream()
                .flatMap(limiter -> limiter.accounts(cluster, together).stream())
                .toList());
    }

    public static List<UsageLimiter> limiters(Cluster cluster) {
        return cluster.plugins(UsageLimiter.class);
    }

    /** The cluster with the usage of the namespace's limits counted anew. */
    public static Cluster recounted(Cluster cluster, String namespace) {
        return recounted(cluster, limiter -> cluster.list(limiter.kind(), namespace).stream());
    }

    /** The cluster once admission goes by the present spec of every limit. */
    public static Cluster caughtUp(Cluster cluster) {
        return recounted(
                cluster, limiter -> cluster.list(limiter.kind()).stream().filter(limiter::isBehind));
    }

    private static Cluster recounted(Cluster cluster, Function<UsageLimiter, Stream<? extends KubeObject>> limits) {
        Cluster counted = cluster;
        for (UsageLimiter limiter : limiters(cluster)) {
            for (KubeObject limit : limits.apply(limiter).toList()) {
                counted = counted.with(limiter.counted(limit, limiter.recount(cluster, limit)));
            }
        }
        return counted;
    }

    /** {@link Long#MAX_VALUE} if nothing limits them. */
    public long fits() {
        return accounts.stream().mapToLong(Account::fits).min().orElse(Long.MAX_VALUE);
    }

    /** The cluster with that many more charged to its limits. */
    public Cluster taken(Cluster cluster, long more) {
        return cluster.withAll(
                accounts.stream().map(account -> account.taken(more)).toList());
    }

    /** The limits without room for that many more, tightest first. */
    public List<Shortfall> shortfalls(long more) {
        return accounts.stream()
                .flatMap(account -> account.shortfall(more).stream())
                .sorted(Comparator.comparingLong(Shortfall::fits))
                .toList();
    }
}
