package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.PodReason;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The node must have devices for all of the pod's claims that have none yet. */
final class AllocationCheck implements Check {
    private final CycleState state;
    private final Stock stock;
    private final List<List<Ask>> requests;
    private final List<String> extended;
    private final Map<List<String>, List<List<Ask>>> withExtended = new HashMap<>();
    private final @Nullable Outcome[] outcomes;
    private final boolean mayFail;

    AllocationCheck(CycleState state, List<PodClaim> unallocated, List<String> extended) {
        this.state = state;
        this.stock = new Stock(state.cluster(), false);
        this.requests = Ask.allOf(state.cluster(), unallocated);
        this.extended = extended;
        this.outcomes = new Outcome[state.nodes().size()];
        this.mayFail = Search.mayFail(stock.inventory(), requestsWith(extended));
    }

    /** The pod's extended resources that no device plugin offers on the node. */
    List<String> extendedOn(int node) {
        return extended.isEmpty()
                ? extended
                : extended.stream()
                        .filter(resource -> state.nodes().allocatable(resource)[node] == 0)
                        .toList();
    }

    private List<List<Ask>> requestsWith(List<String> resources) {
        if (resources.isEmpty()) {
            return requests;
        }
        return withExtended.computeIfAbsent(resources, unused -> {
            PodClaim own = ExtendedResources.claim(state.cluster(), state.pod(), resources);
            return Lists.concat(requests, Ask.allOf(state.cluster(), List.of(own)));
        });
    }

    /** For a node that it admits. */
    List<Outcome.Pick> picksOn(int node) {
        Outcome first =
                Search.run(stock, requestsWith(extendedOn(node)), state.nodes().node(node));
        return ((Outcome.Found) (first instanceof Outcome.Found ? first : on(node))).picks();
    }

    private Outcome on(int node) {
        Outcome known = outcomes[node];
        if (known == null) {
            List<List<Ask>> all = requestsWith(extendedOn(node));
            // Whether a search fails depends on which device it tries first.
            known = mayFail
                    ? Search.run(stock, all, state.nodes().node(node))
                    : Search.runBackwards(stock, all, state.nodes().node(node));
            outcomes[node] = known;
        }
        return known;
    }

    @Override
    public boolean admits(int node, NodeLoad load) {
        return on(node) instanceof Outcome.Found;
    }

    @Override
    public boolean mayErr() {
        return mayFail;
    }

    @Override
    public PodReason.@Nullable Abort error(int node) {
        return on(node) instanceof Outcome.Failed failed ? failed.reason() : null;
    }

    @Override
    public String complaint() {
        return "cannot allocate all claims";
    }

    @Override
    public BitSet beyondEviction(BitSet failing) {
        return failing;
    }

    @Override
    public List<BitSet> distinctions() {
        Map<String, BitSet> alike = new LinkedHashMap<>();
        for (int node = 0; node < outcomes.length; node++) {
            if (!(on(node) instanceof Outcome.Found)) {
                alike.computeIfAbsent(describe(node, state.nodes().load(node)).describe(), unused -> new BitSet())
                        .set(node);
            }
        }
        return List.copyOf(alike.values());
    }

    @Override
    public NodeReason describe(int number, NodeLoad load) {
        if (on(number) instanceof Outcome.Failed failed) {
            return new DeviceShortage.Failing(failed.reason());
        }
        if (on(number) instanceof Outcome.Undecided open) {
            return new DeviceShortage.Undecided(open.ask(), open.why());
        }
        Node node = state.nodes().node(number);
        List<List<Ask>> all = requestsWith(extendedOn(number));
        List<Device> devices = stock.inventory().on(node);
        for (List<Ask> ways : all) {
            if (ways.stream().allMatch(ask -> isShort(count(List.of(ask), devices)))) {
                return count(ways, devices);
            }
        }
        if (Search.run(new Stock(state.cluster(), true), all, node) instanceof Outcome.None) {
            return new DeviceShortage.NotTogether(all);
        }
        List<List<Ask>> starved = all.stream()
                .filter(ways -> Search.run(stock, List.of(ways), node) instanceof Outcome.None)
                .limit(1)
                .toList();
        List<Ask> asks = (starved.isEmpty() ? all : starved)
                .stream().flatMap(List::stream).toList();
        return new DeviceShortage.InUse(asks.get(0), holders(state.cluster(), asks, node));
    }

    /** The claims that hold a device which would suit, or a partition of the same hardware. */
    static List<Key> holders(Cluster cluster, List<Ask> asks, Node node) {
        List<Device> devices = Inventory.of(cluster).on(node);
        List<Device> suited = devices.stream()
                .filter(device -> asks.stream().anyMatch(ask -> ask.selects(device)))
                .toList();
        Set<String> counters = suited.stream()
                .flatMap(device -> device.counters().names().stream())
                .collect(Collectors.toSet());
        return devices.stream()
                .filter(device -> suited.contains(device)
                        || !Collections.disjoint(counters, device.counters().names()))
                .flatMap(device -> cluster.keys(Index.FILED, device.id()).stream())
                .distinct()
                .toList();
    }

    private DeviceShortage.TooFew count(List<Ask> ways, List<Device> devices) {
        Ask ask = ways.get(0);
        List<Device> selected = devices.stream().filter(ask::selects).toList();
        long usable = selected.stream()
                .filter(device -> stock.barring(ask.need(), device) == null
                        && device.share(ask.need().capacity()) != null)
                .count();
        return new DeviceShortage.TooFew(
                ways, (int) devices.stream().filter(ask::isOfClass).count(), selected.size(), (int) usable);
    }

    private static boolean isShort(DeviceShortage.TooFew found) {
        Need need = found.ask().need();
        return found.usable() < need.count()
                || (need.wantsAll() && need.capacity().isEmpty() && found.usable() < found.selected());
    }
}
