package dev.berth.engine.plugins.spread;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.ClusterEvent;
import dev.berth.engine.framework.scheduler.ConfigSchema;
import dev.berth.engine.framework.scheduler.Configurable;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.DomainCounts;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** With the pod, a domain may hold at most maxSkew more matching pods than the emptiest one that is counted. */
public final class PodTopologySpread implements ScorePlugin, FilterPlugin, Configurable {
    private static final String COMPLAINT = "node(s) didn't match pod topology spread constraints";

    /** Services say which pods a default constraint counts. */
    private static final ClusterEvent SERVICES =
            new ClusterEvent("services", false, change -> change.latest() instanceof Service);

    private final DefaultSpread defaults;

    public PodTopologySpread() {
        this(DefaultSpread.SYSTEM);
    }

    private PodTopologySpread(DefaultSpread defaults) {
        this.defaults = defaults;
    }

    @Override
    public JsonObject arguments() {
        return ConfigSchema.struct(
                "defaultingType",
                ConfigSchema.STRING,
                "defaultConstraints",
                ConfigSchema.list(ConfigSchema.core("TopologySpreadConstraint")));
    }

    @Override
    public PodTopologySpread configured(Field args) {
        return new PodTopologySpread(DefaultSpread.from(args));
    }

    /** The pod's own, or else the profile's if any of those can rule a node out. */
    private List<SpreadConstraint> constraints(CycleState state) {
        List<SpreadConstraint> stated = state.spec().spreadConstraints();
        if (!stated.isEmpty() || !defaults.hasRequired()) {
            return stated;
        }
        // Without the Services, the pods that count could be too many.
        return state.knows(Kinds.SERVICE) ? defaults.of(state.cluster(), state.pod()) : List.of();
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("topologySpreadConstraints"));
        signature.add(pod.specJson().get("nodeSelector"));
        signature.add(pod.specJson().get("affinity"));
        signature.add(pod.specJson().get("tolerations"));
    }

    @Override
    public List<QueueingHint> hints() {
        if (defaults.hasRequired()) {
            return List.of(
                    new QueueingHint(ClusterEvent.NEIGHBOURS, pod -> true), new QueueingHint(SERVICES, pod -> true));
        }
        return List.of(new QueueingHint(
                ClusterEvent.NEIGHBOURS,
                pod -> pod.spec().spreadConstraints().stream().anyMatch(SpreadConstraint::required)));
    }

    @Override
    public List<Check> prepare(CycleState state) {
        List<SpreadConstraint> all = constraints(state);
        if (all.isEmpty()) {
            return List.of();
        }
        NodeTable nodes = state.nodes();
        BitSet labelled = Spreading.labelledForAll(Lists.filter(all, SpreadConstraint::required), nodes);
        List<Check> checks = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            SpreadConstraint constraint = all.get(i);
            if (constraint.required()) {
                NodeReason missing = new SpreadReason.SpreadLabelMissing(i, constraint.topologyKey());
                checks.add(new FixedCheck(
                        nodes.topology(constraint.topologyKey()).labelled(),
                        COMPLAINT + " (missing required label)",
                        node -> missing));
                if (state.knows(Kinds.POD)) {
                    checks.add(new Skew(i, constraint, Spreading.counted(constraint, labelled, state), state));
                }
            }
        }
        return checks;
    }

    /** A lone constraint always lets a pod into the emptiest domain, which at worst is the smallest. */
    @Override
    public int mostRefused(CycleState state, Arrivals arrivals) {
        NodeTable nodes = state.nodes();
        List<SpreadConstraint> required =
                constraints(state).stream().filter(SpreadConstraint::required).toList();
        if (required.size() != 1) {
            return required.isEmpty() ? 0 : nodes.size();
        }
        SpreadConstraint constraint = required.get(0);
        Topology topology = nodes.topology(constraint.topologyKey());
        BitSet among = Spreading.counted(constraint, topology.labelled(), state);
        int[] counted =
                arrivals.onceInCluster(List.of(PodTopologySpread.class, constraint.topologyKey(), among), () -> {
                    int[] sizes = new int[topology.size()];
                    among.stream().forEach(node -> sizes[topology.domainOf(node)]++);
                    return IntStream.of(sizes).filter(size -> size > 0).sorted().toArray();
                });
        return nodes.size() - (counted.length < Math.max(1, constraint.minDomains()) ? 0 : counted[0]);
    }

    @Override
    public boolean dependsOn(CycleState state, Arrivals arrivals) {
        return constraints(state).stream()
                .filter(SpreadConstraint::required)
                .map(SpreadConstraint::selector)
                .anyMatch(selector -> arrivals.mayMatch(selector).stream()
                        .anyMatch(other ->
                                other.pod().namespace().equals(state.pod().namespace())
                                        && selector.matches(other.pod().labels())));
    }

    private static final class Skew implements Check {
        private final int index;
        private final SpreadConstraint constraint;
        private final BitSet countedNodes;
        private final BitSet countedDomains = new BitSet();
        private final DomainCounts counts;
        private final int self;
        private final boolean hasTooFewDomains;
        private int emptiest = Topology.NO_DOMAIN;
        private int least = Integer.MAX_VALUE;
        private int nextLeast = Integer.MAX_VALUE;

        Skew(int index, SpreadConstraint constraint, BitSet countedNodes, CycleState state) {
            this.index = index;
            this.constraint = constraint;
            this.countedNodes = countedNodes;
            Pod pod = state.pod();
            LabelSelector selector = Spreading.selectorOf(constraint, pod);
            self = selector.matches(pod.labels()) ? 1 : 0;
            // Upstream's what-ifs, unlike its first count, include terminating pods.
            DomainCounts found = new DomainCounts(
                    state.nodes(),
                    constraint.topologyKey(),
                    other -> other.namespace().equals(pod.namespace()) && selector.matches(other.labels()));
            Spreading.tally(selector, state, (node, pods) -> {
                if (countedNodes.get(node)) {
                    found.add(node, pods);
                }
            });
            counts = found;
            int domains = findEmptiest();
            hasTooFewDomains = domains < constraint.minDomains();
        }

        /** Gives the number of domains that are counted. */
        private int findEmptiest() {
            Topology topology = counts.topology();
            int domains = 0;
            for (int node = countedNodes.nextSetBit(0);
                    node >= 0 && domains < topology.size();
                    node = countedNodes.nextSetBit(node + 1)) {
                int domain = topology.domainOf(node);
                if (!countedDomains.get(domain)) {
                    countedDomains.set(domain);
                    domains++;
                    int count = counts.in(domain);
                    nextLeast = Math.min(nextLeast, Math.max(least, count));
                    emptiest = count < least ? domain : emptiest;
                    least = Math.min(least, count);
                }
            }
            return domains;
        }

        @Override
        public boolean admits(int node, NodeLoad load) {
            if (!counts.hasDomain(node)) {
                return true;
            }
            return allows(counts.topology().domainOf(node), count(node, load));
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            counts.topology().keepDomains(candidates, domain -> allows(domain, counts.in(domain)));
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }

        private boolean allows(int domain, int count) {
            return count + self - floor(domain, count) <= constraint.maxSkew();
        }

        private int count(int node, NodeLoad load) {
            return countedNodes.get(node)
                    ? counts.around(node, load)
                    : counts.in(counts.topology().domainOf(node));
        }

        private int floor(int domain, int count) {
            if (hasTooFewDomains) {
                return 0;
            }
            int ofOthers = domain == emptiest ? nextLeast : least;
            return countedDomains.get(domain) ? Math.min(count, ofOthers) : ofOthers;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            Topology topology = counts.topology();
            int count = count(node, load);
            int floor = floor(topology.domainOf(node), count);
            List<String> atFloor = hasTooFewDomains
                    ? List.of()
                    : countedDomains.stream()
                            .filter(domain -> domain != topology.domainOf(node) && counts.in(domain) == floor)
                            .mapToObj(topology::value)
                            .sorted()
                            .toList();
            return new SpreadReason.SpreadSkew(
                    index, constraint, topology.value(topology.domainOf(node)), count, floor, atFloor);
        }

        @Override
        public String complaint() {
            return COMPLAINT;
        }
    }

    @Override
    public int weight() {
        return 2;
    }

    @Override
    public long @Nullable [] score(CycleState state, int[] nodes) {
        return PodTopologySpreadScore.of(state, nodes, defaults);
    }
}
