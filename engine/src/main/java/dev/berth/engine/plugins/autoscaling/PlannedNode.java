package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A node that is being planned. It keeps every offer that suits all its pods so far, and costs as the best of them. */
final class PlannedNode {
    private static final String STAND_IN = "standIn";
    private static final Quantity PLENTY = Quantity.of(1L << 50);

    final int number;
    final String name;
    final Pool pool;
    private final Catalogue catalogue;
    private final Allowances allowances;
    private final List<Pod> pods = new ArrayList<>();
    private BitSet offers;
    private Resources requests = Resources.NONE;
    /** The offer whose labels it shows to the scheduler. */
    int shown;
    /** Whether it is for pods whose spread would first ask for a node that they cannot have. */
    boolean skewsSpread;

    /** The {@code offers} are of one pool. It is charged with its first pod. */
    PlannedNode(int number, String name, Catalogue catalogue, Allowances allowances, BitSet offers) {
        this.number = number;
        this.name = name;
        this.catalogue = catalogue;
        this.allowances = allowances;
        this.offers = offers;
        this.shown = offers.nextSetBit(0);
        this.pool = catalogue.pool(shown);
    }

    List<Pod> pods() {
        return pods;
    }

    Offer offer() {
        return catalogue.offer(offers.nextSetBit(0));
    }

    /** As {@link Offer#doubt}. */
    String doubt() {
        return skewsSpread && offer().doubt().isEmpty()
                ? offer().describe() + ", while a domain of its pods' spread stays empty"
                : offer().doubt();
    }

    /** The offers that would be left with the pod, from the best that has room; none if it cannot take the pod. */
    BitSet with(Pod pod, BitSet taking) {
        BitSet left = (BitSet) offers.clone();
        left.and(taking);
        if (left.isEmpty()) {
            return left;
        }
        IntPredicate hasRoom = catalogue.withRoomFor(requestsWith(pod));
        charge(-1);
        IntPredicate holds = offer -> hasRoom.test(offer) && allowances.allow(pool, catalogue.offer(offer));
        int best = left.nextSetBit(0);
        while (best >= 0 && !holds.test(best)) {
            best = left.nextSetBit(best + 1);
        }
        left.clear(0, best < 0 ? left.length() : best);
        if (best >= 0 && shortOfValues(catalogue, pool, left, holds) != null) {
            left.clear();
        }
        charge(1);
        return left;
    }

    /** A label of which the offers that hold have fewer values than the pool's minValues. */
    static @Nullable String shortOfValues(Catalogue catalogue, Pool pool, BitSet offers, IntPredicate holds) {
        for (Map.Entry<String, Integer> least : pool.minValues().entrySet()) {
            Set<String> values = new HashSet<>();
            for (int offer = offers.nextSetBit(0);
                    offer >= 0 && values.size() < least.getValue();
                    offer = offers.nextSetBit(offer + 1)) {
                String value = catalogue.offer(offer).labels().get(least.getKey());
                if (value != null && holds.test(offer)) {
                    values.add(value);
                }
            }
            if (values.size() < least.getValue()) {
                return least.getKey();
            }
        }
        return null;
    }

    /** {@code left} is what {@link #with} gave. */
    void add(Pod pod, BitSet left) {
        boolean changes = pods.isEmpty() || left.nextSetBit(0) != offers.nextSetBit(0);
        charge(changes ? -1 : 0);
        requests = requestsWith(pod);
        offers = left;
        pods.add(pod);
        charge(changes ? 1 : 0);
    }

    /** Moves it to the zone with the fewest nodes, among those where the same machine costs the same. */
    void settle(Map<String, Integer> nodesByZone) {
        Offer first = offer();
        IntPredicate hasRoom = catalogue.withRoomFor(requests);
        int best = offers.nextSetBit(0);
        for (int offer = best;
                offer >= 0 && catalogue.offer(offer).costsTheSameAs(first);
                offer = offers.nextSetBit(offer + 1)) {
            Offer other = catalogue.offer(offer);
            if (hasRoom.test(offer)
                    && nodesByZone.getOrDefault(other.zone(), 0)
                            < nodesByZone.getOrDefault(catalogue.offer(best).zone(), 0)) {
                best = offer;
            }
        }
        offers.clear(0, best);
        nodesByZone.merge(offer().zone(), 1, Integer::sum);
    }

    /** For the scheduler's checks among pods. Its room is judged offer by offer, so here it has plenty. */
    Node standIn(int offer) {
        Node node = catalogue.offer(offer).node(name);
        JsonObject plenty = JsonObject.EMPTY;
        for (String resource : node.allocatable().names()) {
            plenty = plenty.with(resource, PLENTY.toString());
        }
        return Kinds.NODE.view(
                node.json().withIn("status", "allocatable", plenty).with(STAND_IN, true));
    }

    static boolean isStandIn(Node node) {
        return node.json().has(STAND_IN);
    }

    private Resources requestsWith(Pod pod) {
        return requests.plus(pod.requests()).with(Resources.PODS, Quantity.of(pods.size() + 1L));
    }

    private void charge(int nodes) {
        if (nodes != 0 && !pods.isEmpty()) {
            allowances.charge(pool, offer(), nodes);
        }
    }
}
