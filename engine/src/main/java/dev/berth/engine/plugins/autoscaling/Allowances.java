package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What is left of each pool's limits while nodes are planned. */
final class Allowances {
    private final Map<String, Resources> left = new HashMap<>();

    /** A pool that is not among these has no limits. */
    Allowances(List<Pool> limited) {
        for (Pool pool : limited) {
            Resources limits = pool.limits();
            left.put(
                    pool.title(),
                    limits.isEmpty() ? limits : limits.minus(pool.used().only(limits::has)));
        }
    }

    Resources left(Pool pool) {
        return left.getOrDefault(pool.title(), Resources.NONE);
    }

    static Resources cost(Offer offer) {
        return offer.capacity().with(Pool.NODES, Quantity.of(1));
    }

    /** The resources whose limits one more such node would pass. */
    List<String> passedBy(Pool pool, Offer offer) {
        return left(pool).names().stream().filter(passes(left(pool), offer)).toList();
    }

    boolean allow(Pool pool, Offer offer) {
        Resources room = left(pool);
        return room.isEmpty() || room.names().stream().noneMatch(passes(room, offer));
    }

    private static Predicate<String> passes(Resources room, Offer offer) {
        return name -> name.equals(Pool.NODES)
                ? room.get(name).value() < 1
                : offer.capacity().get(name).exceeds(room.get(name));
    }

    /** A negative number of nodes gives them back. */
    void charge(Pool pool, Offer offer, int nodes) {
        left.computeIfPresent(
                pool.title(),
                (title, room) -> room.isEmpty()
                        ? room
                        : room.minus(cost(offer).only(room::has).times(nodes)));
    }
}
