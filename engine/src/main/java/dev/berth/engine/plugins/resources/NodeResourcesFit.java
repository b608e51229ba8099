package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Total;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.ConfigSchema;
import dev.berth.engine.framework.scheduler.Configurable;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ResourceSupplier;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node's allocatable must cover the requests of its pods and of this one. Limits and real use play no part. */
public final class NodeResourcesFit implements ScorePlugin, FilterPlugin, Configurable {
    static final List<String> BASIC = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);

    private final @Nullable ScoringStrategy strategy;
    private final List<String> ignored;
    private final List<String> ignoredGroups;

    public NodeResourcesFit() {
        this(null, List.of(), List.of());
    }

    private NodeResourcesFit(@Nullable ScoringStrategy strategy, List<String> ignored, List<String> ignoredGroups) {
        this.strategy = strategy;
        this.ignored = ignored;
        this.ignoredGroups = ignoredGroups;
    }

    @Override
    public JsonObject arguments() {
        JsonObject names = ConfigSchema.list(ConfigSchema.STRING);
        return ConfigSchema.struct(
                "scoringStrategy", ScoringStrategy.SCHEMA, "ignoredResources", names, "ignoredResourceGroups", names);
    }

    @Override
    public NodeResourcesFit configured(Field args) {
        Field scoring = args.get("scoringStrategy");
        Field groups = args.get("ignoredResourceGroups");
        groups.items().stream()
                .filter(group -> group.text().contains("/"))
                .forEach(group -> group.invalid("a group is the part of a resource's name before the /"));
        return new NodeResourcesFit(
                scoring.isSet() ? ScoringStrategy.from(scoring) : null,
                args.object().strings("ignoredResources"),
                groups.array().strings());
    }

    @Override
    public ScorePlugin packing() {
        return new NodeResourcesFit(ScoringStrategy.PACKING, ignored, ignoredGroups);
    }

    @Override
    public boolean isLenient() {
        return !ignored.isEmpty() || !ignoredGroups.isEmpty();
    }

    /** Only an extended resource can be ignored. */
    private boolean ignores(String resource) {
        int slash = resource.indexOf('/');
        return slash > 0
                && !resource.contains("kubernetes.io/")
                && (ignored.contains(resource) || ignoredGroups.contains(resource.substring(0, slash)));
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(Footprint.askedBy(pod.spec()));
    }

    @Override
    public boolean readsOnlyItsSignature() {
        return true;
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of();
    }

    @Override
    public List<Check> prepare(CycleState state) {
        List<Check> checks = new ArrayList<>();
        checks.add(new PodSlot(state.nodes().allocatable(Resources.PODS)));
        for (String resource : BASIC) {
            addRoomFor(resource, state, checks);
        }
        for (String resource : state.footprint().others().names()) {
            if (!ignores(resource)) {
                addRoomFor(resource, state, checks);
            }
        }
        return checks;
    }

    /** Takes each arrival to be as large as the largest, and to go where it fills a node soonest. */
    @Override
    public int mostRefused(CycleState state, Arrivals arrivals) {
        return arrivals.once(List.of(Room.class, state.spec().requests()), () -> Filling.mostNodes(state, arrivals));
    }

    private static void addRoomFor(String resource, CycleState state, List<Check> checks) {
        if (state.footprint().of(resource) > 0) {
            checks.add(new Room(state, resource));
        }
    }

    private static final class PodSlot implements Check {
        private final long[] limits;

        PodSlot(long[] limits) {
            this.limits = limits;
        }

        @Override
        public boolean admits(int node, NodeLoad load) {
            return load.size() < limits[node];
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            nodes.keepWithRoom(candidates, Total.PODS, 1);
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return new RoomReason.TooManyPods(limits[node]);
        }

        @Override
        public String complaint() {
            return "Too many pods";
        }

        @Override
        public Object demand() {
            return Total.PODS;
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }
    }

    private static final class Room implements Check {
        private final CycleState state;
        private final String resource;
        private final @Nullable Total total;
        private final long wanted;
        private final long[] allocatable;
        private final boolean isSupplied;
        private final Object demand;

        Room(CycleState state, String resource) {
            this.state = state;
            this.resource = resource;
            this.total = Total.of(resource);
            this.wanted = state.footprint().of(resource);
            this.allocatable = state.nodes().allocatable(resource);
            this.demand = Map.entry(resource, wanted);
            this.isSupplied = total == null
                    && state.cluster().plugins(ResourceSupplier.class).stream()
                            .anyMatch(supplier -> supplier.supplies(state.cluster(), resource));
        }

        @Override
        public boolean admits(int node, NodeLoad load) {
            return wanted <= allocatable[node] - load.requested().of(resource)
                    || (isSupplied && allocatable[node] == 0);
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            if (total == null) {
                Check.super.narrow(candidates, nodes);
            } else {
                nodes.keepWithRoom(candidates, total, wanted);
            }
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            NodeTable nodes = state.nodes();
            return new RoomReason.Insufficient(
                    resource,
                    state.spec().requests().get(resource),
                    nodes.free(node, load, resource),
                    nodes.node(node).allocatable().get(resource));
        }

        @Override
        public String complaint() {
            return "Insufficient ".concat(resource);
        }

        @Override
        public BitSet beyondEviction(BitSet failing) {
            BitSet hopeless = state.cluster().release().isAtLeast(34) ? tooSmall() : new BitSet();
            hopeless.and(failing);
            return hopeless;
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }

        @Override
        public @Nullable Object demand() {
            return isSupplied ? null : demand;
        }

        @Override
        public String topic() {
            return resource;
        }

        /** A node that would be too small even if empty is not like one that is full. */
        @Override
        public List<BitSet> distinctions() {
            return List.of(tooSmall());
        }

        private BitSet tooSmall() {
            return state.nodes().offeringLessThan(resource, wanted);
        }

        @Override
        public void addShortfalls(double[] byNode) {
            long[] free = state.nodes().left(resource);
            for (int node = 0; node < byNode.length; node++) {
                byNode[node] += free[node] < wanted ? 1 - (double) free[node] / (double) wanted : 0;
            }
        }
    }

    @Override
    public int weight() {
        return 1;
    }

    @Override
    public long[] score(CycleState state, int[] nodes) {
        return strategy == null ? LeastAllocated.of(state, nodes) : strategy.score(state, nodes);
    }
}
