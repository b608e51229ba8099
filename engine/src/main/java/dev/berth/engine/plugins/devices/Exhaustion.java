package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.admission.UsageLimiter;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.CycleState;
import java.util.Arrays;
import java.util.List;

/** Bounds how many nodes other pods can leave without devices for one pod, where its claims are simple enough to tell. */
final class Exhaustion {
    private Exhaustion() {}

    /** Takes each arrival to want as many as the greediest, of the very devices that this pod wants. */
    static int mostNodes(CycleState state, Arrivals arrivals) {
        Cluster cluster = state.cluster();
        List<PodClaim> claims = PodClaim.allOf(cluster, state.pod());
        List<Ask> asks = claims.stream().allMatch(claim -> isPlain(cluster, state.pod(), claim))
                ? Ask.allOf(cluster, claims).stream().flatMap(List::stream).toList()
                : List.of();
        Stock stock = new Stock(cluster, false);
        if (asks.size() != 1 || claims.size() != 1 || Search.mayFail(stock.inventory(), List.of(asks))) {
            return state.nodes().size();
        }
        Ask ask = asks.get(0);
        return arrivals.once(
                List.of(Exhaustion.class, ask.need().json(), ask.selectors()),
                () -> mostNodes(cluster, stock, ask, arrivals));
    }

    private static int mostNodes(Cluster cluster, Stock stock, Ask ask, Arrivals arrivals) {
        NodeTable nodes = cluster.nodes();
        long greediest = Math.max(
                ask.need().count(),
                arrivals.once(
                        Exhaustion.class,
                        () -> arrivals.all().stream()
                                .mapToLong(arrival -> mostDevices(cluster, arrival))
                                .max()
                                .orElse(0)));
        long[] toExhaust = new long[nodes.size()];
        for (int node = 0; node < toExhaust.length; node++) {
            List<Device> suited = stock.inventory().on(nodes.node(node)).stream()
                    .filter(ask::selects)
                    .toList();
            if (!suited.stream().allMatch(Exhaustion::isPlain)) {
                return nodes.size();
            }
            long spare = suited.stream()
                            .filter(device -> !stock.isHeld(device)
                                    && stock.barring(ask.need(), device) == null
                                    && device.share(ask.need().capacity()) != null)
                            .count()
                    - ask.need().count();
            toExhaust[node] = spare < 0 ? 0 : spare / greediest + 1;
        }
        Arrays.sort(toExhaust);
        return arrivals.mostFilled(toExhaust);
    }

    /** A claim of the pod's own that has one request, and that nothing refuses or counts. A pod that has been placed stands for its replicas. */
    private static boolean isPlain(Cluster cluster, Pod pod, PodClaim each) {
        ResourceClaim claim = each.claim();
        return claim != null
                && each.isFromTemplate()
                && !claim.isTerminating()
                && (!claim.isAllocated() || (cluster.get(pod.key()) instanceof Pod stored && stored.hasNode()))
                && claim.spec().needs().size() == 1
                && claim.spec().constraints().isEmpty()
                && each.refusals(cluster).isEmpty()
                && cluster.plugins(UsageLimiter.class).stream()
                        .allMatch(limiter ->
                                limiter.accounts(cluster, List.of(claim)).isEmpty());
    }

    /** Only a pod on its own node can take it, and only by taking it whole. */
    private static boolean isPlain(Device device) {
        return !device.reach().nodeName().isEmpty()
                && !device.isShareable()
                && device.counters().isEmpty()
                && !device.json().has("bindingConditions");
    }

    private static long mostDevices(Cluster cluster, Arrival arrival) {
        long most = ExtendedResources.of(cluster, arrival.footprint()).stream()
                .mapToLong(resource ->
                        Math.min(Need.MOST_DEVICES, arrival.footprint().of(resource)))
                .sum();
        for (PodClaim each : PodClaim.allOf(cluster, arrival.pod())) {
            most += each.claim() == null
                    ? Need.MOST_DEVICES
                    : each.get().mostDevicesByClass().values().stream()
                            .mapToLong(Long::longValue)
                            .sum();
        }
        return most;
    }
}
