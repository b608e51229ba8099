package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.CycleState;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Bounds how many nodes some arrivals can leave without room for one pod, wherever they go. */
final class Filling {
    /** Keeps rounding from making a bound too low. */
    private static final double MARGIN = 1.000001;

    private Filling() {}

    static int mostNodes(CycleState state, Arrivals arrivals) {
        Map<String, Long> wanted = new TreeMap<>(Map.of(Resources.PODS, 1L));
        for (String resource : state.spec().requests().names()) {
            if (state.footprint().of(resource) > 0) {
                wanted.put(resource, state.footprint().of(resource));
            }
        }
        // Many arrivals have one size.
        Map<Footprint, Long> sizes = arrivals.once(
                Filling.class,
                () -> arrivals.all().stream()
                        .collect(Collectors.toMap(Arrival::footprint, Arrival::count, Long::sum, LinkedHashMap::new)));
        int byCount = byCount(state.nodes(), wanted, sizes.keySet(), arrivals);
        return sizes.size() == 1
                ? byCount
                : Math.min(byCount, byWeight(state.nodes(), wanted, List.copyOf(sizes.entrySet())));
    }

    /** Takes each arrival to be as large as the largest. */
    private static int byCount(NodeTable nodes, Map<String, Long> wanted, Set<Footprint> sizes, Arrivals arrivals) {
        Map<String, Long> largest = new TreeMap<>(wanted);
        largest.replaceAll((resource, own) ->
                sizes.stream().mapToLong(each -> taken(each, resource)).reduce(own, Math::max));
        return arrivals.mostFilled(arrivals.onceInCluster(List.of(Filling.class, wanted, largest), () -> {
            long[] toFill = new long[nodes.size()];
            Arrays.fill(toFill, Long.MAX_VALUE);
            largest.forEach((resource, each) -> {
                long[] left = nodes.left(resource);
                long own = Objects.requireNonNull(wanted.get(resource));
                for (int node = 0; node < toFill.length; node++) {
                    toFill[node] = Math.min(toFill[node], left[node] < own ? 0 : (left[node] - own) / each + 1);
                }
            });
            Arrays.sort(toFill);
            return toFill;
        }));
    }

    /**
     * Weighs each arrival by the largest share that it takes of what a typical node has left. Those that use up one of a
     * node's resources then weigh at least that resource's share together.
     */
    private static int byWeight(NodeTable nodes, Map<String, Long> wanted, List<Map.Entry<Footprint, Long>> sizes) {
        double[] weights = new double[sizes.size()];
        double[] toFill = new double[nodes.size()];
        Arrays.fill(toFill, Double.MAX_VALUE);
        wanted.forEach((resource, own) -> {
            long[] left = nodes.left(resource);
            double typical = Math.max(1, average(left));
            for (int i = 0; i < weights.length; i++) {
                weights[i] = Math.max(weights[i], taken(sizes.get(i).getKey(), resource) / typical);
            }
            for (int node = 0; node < toFill.length; node++) {
                toFill[node] = Math.min(toFill[node], left[node] < own ? 0 : (left[node] - own + 1) / typical);
            }
        });
        double weight = 0;
        for (int i = 0; i < weights.length; i++) {
            weight += MARGIN * weights[i] * sizes.get(i).getValue().doubleValue();
        }
        Arrays.sort(toFill);
        int full = 0;
        while (full < toFill.length && toFill[full] <= weight) {
            weight -= toFill[full++];
        }
        return full;
    }

    private static double average(long[] amounts) {
        double sum = 0;
        for (long amount : amounts) {
            sum += (double) amount;
        }
        return sum / Math.max(1, amounts.length);
    }

    private static long taken(Footprint size, String resource) {
        return resource.equals(Resources.PODS) ? 1 : size.of(resource);
    }
}
