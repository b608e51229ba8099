package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Verdict;
import dev.berth.engine.plugins.affinity.SelectorReason;
import dev.berth.engine.plugins.resources.RoomReason;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Why one pool adds no node for one pod. */
sealed interface PoolRefusal {
    /** The least distance of a pool whose nodes would not suit the pod. */
    int UNFIT = 4;

    Pool pool();

    /** Lower for a pool that is more likely the one meant for the pod. */
    int distance();

    record Halted(Pool pool, Pool.Halt halt) implements PoolRefusal {
        @Override
        public int distance() {
            if (!pool.isKnown()) {
                return 3;
            }
            return halt.isCertain() ? 2 : 0;
        }
    }

    /** Each offer that takes the pod would pass a limit. {@code left} is what the planned nodes leave. */
    record AtLimit(Pool pool, Offer least, List<String> resources, Resources left) implements PoolRefusal {
        @Override
        public int distance() {
            return 1;
        }
    }

    record TooFewValues(Pool pool, String label) implements PoolRefusal {
        @Override
        public int distance() {
            return 3;
        }
    }

    /** The scheduler's reasons against the nearest offer, which is {@code node}. */
    record Unfit(Pool pool, Offer offer, Node node, List<NodeReason> reasons) implements PoolRefusal {
        @Override
        public int distance() {
            return UNFIT + weight(reasons);
        }
    }

    /** What the pod selects says most about where it is meant to go, and its size least. */
    private static int weight(List<NodeReason> reasons) {
        return reasons.stream()
                .mapToInt(reason -> {
                    if (reason instanceof SelectorReason) {
                        return 100;
                    }
                    if (reason instanceof RoomReason.Insufficient lack) {
                        return lack.allocatable().isZero() ? 20 : 1;
                    }
                    return 10;
                })
                .sum();
    }

    /** For a pod that the packing left without a place, nearest first. None if it could run on no node of any kind. */
    static List<PoolRefusal> all(Packing packing, Pod pod) {
        Verdict verdict = packing.catalogue().judge(pod);
        if (packing.catalogue().nodes().size() > 0 && !verdict.podReasons().isEmpty()) {
            return List.of();
        }
        return packing.pools().stream()
                .map(pool -> of(packing, pod, pool, verdict))
                .sorted(Comparator.comparingInt(PoolRefusal::distance))
                .toList();
    }

    private static PoolRefusal of(Packing packing, Pod pod, Pool pool, Verdict verdict) {
        Catalogue catalogue = packing.catalogue();
        BitSet own = catalogue.of(pool);
        BitSet taking = verdict.fittingAmong(own);
        if (taking.isEmpty() && !own.isEmpty()) {
            return nearest(catalogue, pool, verdict);
        }
        Pool.Halt halt = Stream.concat(pool.halts().stream(), pool.haltsFor(pod).stream())
                .min(Comparator.comparing(each -> !each.isCertain()))
                .orElse(null);
        if (halt != null && (halt.isCertain() || own.isEmpty())) {
            return new Halted(pool, halt);
        } else if (own.isEmpty()) {
            String clause = "has no machine type that meets its own requirements";
            return new Halted(
                    pool,
                    new Pool.Halt(
                            clause,
                            new Cause(pool.key(), "", clause),
                            "Widen the requirements of " + pool.title() + ", or check the list of machine types.",
                            true));
        }
        Allowances allowances = packing.allowances();
        Offer best = catalogue.offer(taking.nextSetBit(0));
        if (taking.stream().noneMatch(offer -> allowances.allow(pool, catalogue.offer(offer)))) {
            Offer least = taking.stream()
                    .mapToObj(catalogue::offer)
                    .min(Comparator.comparingInt(
                            offer -> allowances.passedBy(pool, offer).size()))
                    .orElse(best);
            return new AtLimit(pool, least, allowances.passedBy(pool, least), allowances.left(pool));
        } else if (halt != null) {
            return new Halted(pool, halt);
        }
        List<NodeReason> amongPods = packing.refusedAmongPods(pod, pool);
        if (!amongPods.isEmpty()) {
            return new Unfit(pool, best, catalogue.nodes().node(taking.nextSetBit(0)), amongPods);
        }
        String label = PlannedNode.shortOfValues(
                catalogue, pool, taking, offer -> allowances.allow(pool, catalogue.offer(offer)));
        return new TooFewValues(
                pool,
                Objects.requireNonNullElseGet(
                        label, () -> Words.all(pool.minValues().keySet())));
    }

    private static Unfit nearest(Catalogue catalogue, Pool pool, Verdict verdict) {
        NodeTable nodes = catalogue.nodes();
        BitSet own = catalogue.of(pool);
        // Within a group the nearest node comes first.
        return verdict.nodeGroups().stream()
                .flatMap(group -> group.nodes().stream()
                        .filter(name -> own.get(nodes.indexOf(name)))
                        .limit(1))
                .map(name -> new Unfit(
                        pool,
                        catalogue.offer(nodes.indexOf(name)),
                        nodes.node(nodes.indexOf(name)),
                        verdict.reasons(name)))
                .min(Comparator.comparingInt(Unfit::distance))
                .orElseThrow();
    }
}
