package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.Verdict;
import dev.berth.engine.framework.simulation.AddedNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Every offer of every pool as a node that holds only its DaemonSets' pods, so that the scheduler can judge them all
 * at once. Offers are numbered from the one that an autoscaler likes best.
 */
final class Catalogue {
    private static final int FIRST_NAME = 10_000_000;
    private static final double BYTES_PER_CPU = 8L << 30;
    private static final int CPUS_PER_DEVICE = 50;

    private record Entry(Pool pool, Offer offer, double size) {
        boolean isShunned() {
            return offer.taints().stream().anyMatch(taint -> !taint.forbidsScheduling());
        }
    }

    private static final Comparator<Entry> BEST_FIRST = Comparator.comparing(Entry::isShunned)
            .thenComparingLong(entry -> -(long) entry.pool().weight())
            .thenComparing(entry -> !entry.offer().doubt().isEmpty())
            .thenComparing(entry -> entry.offer().price(), Comparator.nullsLast(BigDecimal::compareTo))
            .thenComparingDouble(Entry::size);

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, BitSet> byPool = new HashMap<>();
    private final BitSet doubted = new BitSet();
    private final Cluster cluster;

    Catalogue(Cluster real, List<Pool> pools, Wishes wishes, Daemons daemons) {
        Set<String> lost = real.nodes().derive(AddedNode.LOST_ZONES);
        for (Pool pool : pools) {
            pool.offers(wishes).stream()
                    .filter(offer -> !lost.contains(offer.zone()))
                    .forEach(offer -> entries.add(new Entry(pool, offer, size(offer.capacity()))));
        }
        entries.sort(BEST_FIRST);
        List<Node> nodes = new ArrayList<>();
        for (Entry entry : entries) {
            byPool.computeIfAbsent(entry.pool().title(), unused -> new BitSet()).set(nodes.size());
            doubted.set(nodes.size(), !entry.offer().doubt().isEmpty());
            nodes.add(entry.offer().node("new-node-" + (FIRST_NAME + nodes.size())));
        }
        NodeTable empty = NodeTable.ofEmpty(nodes);
        cluster = real.imagining(empty.holding(daemons.on(empty)));
    }

    /** Stands in for the price where none is known. */
    private static double size(Resources capacity) {
        long devices = capacity.names().stream()
                .filter(name -> name.endsWith("/gpu") || name.endsWith("/neuron") || name.endsWith("/gaudi"))
                .mapToLong(name -> capacity.get(name).value())
                .sum();
        return (double) (capacity.get(Resources.CPU).value() + CPUS_PER_DEVICE * devices)
                + (double) capacity.get(Resources.MEMORY).value() / BYTES_PER_CPU;
    }

    NodeTable nodes() {
        return cluster.nodes();
    }

    Pool pool(int offer) {
        return entries.get(offer).pool();
    }

    Offer offer(int offer) {
        return entries.get(offer).offer();
    }

    /** The set is the caller's. */
    BitSet of(Pool pool) {
        return (BitSet) byPool.getOrDefault(pool.title(), new BitSet()).clone();
    }

    /** Those of the offer's pool to which a node may grow: one that is known to exist stays so. */
    BitSet alternativesTo(int offer) {
        BitSet alike = of(pool(offer));
        if (!doubted.get(offer)) {
            alike.andNot(doubted);
        }
        return alike;
    }

    /** The scheduler's verdict on the pod alone. Its rules about other pods have to be judged among those. */
    Verdict judge(Pod pod) {
        JsonObject alone = pod.json()
                .edit(
                        "spec",
                        spec -> spec.without("topologySpreadConstraints")
                                .edit("affinity", affinity -> affinity.only(List.of("nodeAffinity"))));
        return Scheduler.explain(cluster, Kinds.POD.view(alone.without("status")));
    }

    BitSet taking(Pod pod) {
        return judge(pod).fittingAmong(nodes().all());
    }

    /** Tests whether an offer has this much left beside its DaemonSets. */
    IntPredicate withRoomFor(Resources requests) {
        List<String> names = List.copyOf(requests.names());
        long[] wanted = names.stream()
                .mapToLong(name -> Footprint.amount(name, requests.get(name)))
                .toArray();
        long[][] left = names.stream().map(nodes()::left).toArray(long[][]::new);
        return offer -> {
            for (int i = 0; i < wanted.length; i++) {
                if (wanted[i] > 0 && wanted[i] > left[i][offer]) {
                    return false;
                }
            }
            return true;
        };
    }
}
