package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.analysis.Oversized;
import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.PodShape;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.Verdict;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that the pools would add for some waiting pods. The largest pod goes first: to a node that exists or is
 * coming, or else to one that is planned, or else to a new one. Each step is the scheduler's verdict on a fork.
 */
final class Packing {
    private static final Comparator<Pod> LARGEST_FIRST = Comparator.comparing(
                    (Pod pod) -> pod.requests().get(Resources.CPU))
            .thenComparing(pod -> pod.requests().get(Resources.MEMORY))
            .reversed();

    private static final Function<List<Node>, BitSet> NOT_PLANNED =
            nodes -> Lists.where(nodes, node -> !PlannedNode.isStandIn(node));

    /** One version of the pods of one shape: as they are, or with preferences that are made requirements. */
    private final class Version {
        final Pod pod;
        final boolean isStricter;
        final BitSet taking;
        /** The numbers of the planned nodes that are too full for it, which they stay. */
        final BitSet closed = new BitSet();
        /** By pool, why the scheduler last refused it a new node among the other pods. */
        final Map<String, List<NodeReason>> refused = new HashMap<>();

        Version(Pod pod, boolean isStricter) {
            this.pod = pod;
            this.isStricter = isStricter;
            this.taking = catalogue.taking(pod);
            for (Pool pool : pools) {
                if ((isStricter && !pool.honoursPreferences())
                        || !pool.halts().isEmpty()
                        || !pool.haltsFor(pod).isEmpty()) {
                    taking.andNot(catalogue.of(pool));
                }
            }
        }

        Pod of(Pod other) {
            return isStricter
                    ? Kinds.POD.view(other.json()
                            .edit(
                                    "spec",
                                    spec -> spec.withAll(
                                            pod.specJson().only(List.of("affinity", "topologySpreadConstraints")))))
                    : other;
        }
    }

    private final Cluster real;
    private final List<Pool> pools;
    private final Catalogue catalogue;
    private final Allowances allowances;
    private final Set<String> topologyKeys;
    private final Map<PodShape, List<Pod>> byShape = new LinkedHashMap<>();
    private final Map<PodShape, List<Version>> versions = new HashMap<>();
    private final Map<String, Pool.Coming> coming = new LinkedHashMap<>();
    private final Map<String, PlannedNode> planned = new LinkedHashMap<>();
    private final Set<PlannedNode> emptiestFirst = new TreeSet<>(
            Comparator.comparingInt((PlannedNode node) -> node.pods().size()).thenComparingInt(node -> node.number));
    private final Map<Key, String> places = new LinkedHashMap<>();
    private final Map<String, Integer> nodesByZone = new HashMap<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Set<Integer> phantoms = new TreeSet<>();
    private Cluster fork;

    /** Of the pools, only the {@code limited} are held to their limits. */
    Packing(Cluster cluster, List<Pool> pools, List<Pool> limited, List<Pod> pods) {
        this.real = cluster;
        this.pools = pools;
        this.fork = cluster;
        this.allowances = new Allowances(limited);
        pods.forEach(pod -> byShape.computeIfAbsent(PodShape.of(cluster, pod), shape -> new ArrayList<>())
                .add(pod));
        boolean hasPreferences = pools.stream().anyMatch(Pool::honoursPreferences);
        Map<PodShape, List<Pod>> stricter = new LinkedHashMap<>();
        byShape.forEach((shape, alike) ->
                stricter.put(shape, hasPreferences ? Preferences.stricterThan(alike.get(0)) : List.of()));
        Wishes wishes = Wishes.of(
                cluster,
                Stream.concat(
                                byShape.values().stream().map(alike -> alike.get(0)),
                                stricter.values().stream().flatMap(List::stream))
                        .toList());
        Daemons daemons = new Daemons(cluster);
        this.topologyKeys = wishes.topologyKeys();
        this.catalogue = new Catalogue(cluster, pools, wishes, daemons);
        byShape.forEach((shape, alike) -> versions.put(
                shape,
                Stream.concat(
                                Objects.requireNonNull(stricter.get(shape)).stream()
                                        .map(pod -> new Version(pod, true))
                                        .filter(version -> !version.taking.isEmpty()),
                                Stream.of(new Version(alike.get(0), false)))
                        .toList()));
        for (Pool pool : pools) {
            for (Pool.Coming due : pool.coming()) {
                coming.put(due.node().name(), due);
                fork = fork.with(daemons.withoutTheirShare(cluster, due.node()));
            }
        }
        fork.list(Kinds.NODE)
                .forEach(node -> nodesByZone.merge(node.labels().getOrEmpty(Labels.ZONE), 1, Integer::sum));
        pack();
    }

    /** Whether an autoscaler starts nodes for it, and berth can tell which. */
    static boolean concerns(Cluster cluster, Pod pod) {
        return pod.isActive()
                && !pod.hasNode()
                && !pod.isOfDaemonSet()
                && pod.nominatedNodeName().isEmpty()
                && pod.spec().schedulingGates().isEmpty()
                && pod.spec().deviceClaims().isEmpty()
                && Scheduler.limits(cluster, pod).isEmpty()
                && !Oversized.isHeld(cluster, pod);
    }

    private void pack() {
        List<PodShape> order = new ArrayList<>(byShape.keySet());
        order.sort(Comparator.comparing(shape -> podsOf(shape).get(0), LARGEST_FIRST));
        Map<String, Integer> present = new HashMap<>(nodesByZone);
        order.forEach(shape -> versionsOf(shape).forEach(this::addPhantoms));
        placeAll(order);
        // The scheduler does not count an empty domain that the pod cannot enter. Whether an autoscaler does is open.
        int certain = planned.size();
        if (!phantoms.isEmpty()) {
            fork = fork.withoutAll(
                    phantoms.stream().map(catalogue.nodes()::node).toList());
            placeAll(order);
        }
        planned.values().stream().skip(certain).forEach(node -> node.skewsSpread = true);
        planned.values().forEach(node -> node.settle(present));
    }

    /** One pod's place may open one for another, by affinity or by spread. */
    private void placeAll(List<PodShape> order) {
        int placed = -1;
        while (placed < places.size()) {
            placed = places.size();
            for (PodShape shape : order) {
                for (Pod pod : podsOf(shape)) {
                    if (!places.containsKey(pod.key())
                            && versionsOf(shape).stream().noneMatch(version -> place(pod, version))) {
                        break;
                    }
                }
            }
        }
    }

    /** A domain in which a node could start counts as empty for a spread. A node without room makes the scheduler see it so. */
    private void addPhantoms(Version version) {
        if (version.pod.spec().spreadConstraints().stream().anyMatch(SpreadConstraint::required)) {
            for (BitSet domain : domains(affordable(version.taking))) {
                int offer = domain.nextSetBit(0);
                if (phantoms.stream().noneMatch(domain::get)
                        && domain.stream()
                                .anyMatch(each -> allowances.allow(catalogue.pool(each), catalogue.offer(each)))) {
                    phantoms.add(offer);
                    fork = fork.with(
                            Kinds.NODE.view(catalogue.nodes().node(offer).json().without("status")));
                }
            }
        }
    }

    private boolean place(Pod pod, Version version) {
        Verdict verdict = Scheduler.explain(fork, version.of(pod));
        NodeTable nodes = fork.nodes();
        BitSet fitting = verdict.fittingAmong(nodes.all());
        if (fitting.intersects(nodes.derive(NOT_PLANNED))) {
            put(
                    pod,
                    verdict.fitting().stream()
                            .map(Verdict.Fit::node)
                            .filter(name -> !planned.containsKey(name))
                            .findFirst()
                            .orElseThrow());
            return true;
        }
        for (Iterator<PlannedNode> rest = emptiestFirst.iterator(); rest.hasNext(); ) {
            PlannedNode node = rest.next();
            if (version.closed.get(node.number)) {
                continue;
            }
            boolean isOpen = fitting.get(nodes.indexOf(node.name));
            // A node that the pod refuses for its labels may yet become another machine.
            if (!isOpen && version.taking.get(node.shown)) {
                continue;
            }
            BitSet left = node.with(pod, version.taking);
            if (left.isEmpty()) {
                version.closed.set(node.number);
            } else if (isOpen || shows(node, left.nextSetBit(0), pod, version)) {
                rest.remove();
                node.add(pod, left);
                emptiestFirst.add(node);
                put(pod, node.name);
                return true;
            }
        }
        return start(pod, version);
    }

    private boolean start(Pod pod, Version version) {
        for (BitSet offers : domains(affordable(version.taking))) {
            PlannedNode node = new PlannedNode(
                    planned.size(), nameFor(catalogue.pool(offers.nextSetBit(0))), catalogue, allowances, offers);
            BitSet left = node.with(pod, offers);
            if (!left.isEmpty() && shows(node, left.nextSetBit(0), pod, version)) {
                planned.put(node.name, node);
                node.add(pod, left);
                emptiestFirst.add(node);
                nodesByZone.merge(node.offer().zone(), 1, Integer::sum);
                put(pod, node.name);
                return true;
            }
        }
        return false;
    }

    /** Gives the node this offer's labels, if the scheduler then lets the pod onto it. */
    private boolean shows(PlannedNode node, int offer, Pod pod, Version version) {
        Cluster trial = fork.with(node.standIn(offer));
        CsiNode drivers = Joining.drivers(real, node.pool, node.name);
        trial = drivers == null ? trial : trial.with(drivers);
        Verdict verdict = Scheduler.explain(trial, version.of(pod));
        if (verdict.fittingAmong(trial.nodes().named(node.name)).isEmpty()) {
            version.refused.put(node.pool.title(), verdict.reasons(node.name));
            return false;
        }
        fork = trial;
        node.shown = offer;
        return true;
    }

    private void put(Pod pod, String node) {
        places.put(pod.key(), node);
        fork = fork.with(Kinds.POD.view(pod.json().withIn("spec", "nodeName", node)));
    }

    /** Without the best of each pool, as far as they would pass its limits. */
    private BitSet affordable(BitSet offers) {
        BitSet left = (BitSet) offers.clone();
        for (Pool pool : pools) {
            if (!allowances.left(pool).isEmpty()) {
                BitSet own = catalogue.of(pool);
                own.and(offers);
                own.stream()
                        .takeWhile(offer -> !allowances.allow(pool, catalogue.offer(offer)))
                        .forEach(left::clear);
            }
        }
        return left;
    }

    /**
     * The offers in sets within which a node may change without harm to any spread or affinity. The best comes first,
     * and of equals that whose zone has the fewest nodes.
     */
    private List<BitSet> domains(BitSet offers) {
        List<BitSet> domains = new ArrayList<>();
        BitSet left = (BitSet) offers.clone();
        for (int first = left.nextSetBit(0); first >= 0; first = left.nextSetBit(first)) {
            BitSet domain = catalogue.alternativesTo(first);
            domain.and(left);
            for (String key : topologyKeys) {
                Topology topology = catalogue.nodes().topology(key);
                if (topology.domainOf(first) == Topology.NO_DOMAIN) {
                    domain.andNot(topology.labelled());
                } else {
                    domain.and(topology.nodesIn(topology.domainOf(first)));
                }
            }
            left.andNot(domain);
            domains.add(domain);
        }
        int equals = (int) domains.stream()
                .takeWhile(domain -> best(domain).costsTheSameAs(best(domains.get(0)))
                        && catalogue.pool(domain.nextSetBit(0)).weight()
                                == catalogue.pool(offers.nextSetBit(0)).weight())
                .count();
        domains.subList(0, equals)
                .sort(Comparator.comparingInt(
                        domain -> nodesByZone.getOrDefault(best(domain).zone(), 0)));
        return domains;
    }

    private Offer best(BitSet offers) {
        return catalogue.offer(offers.nextSetBit(0));
    }

    private String nameFor(Pool pool) {
        String last =
                pool.title().toLowerCase(Locale.ROOT).replaceAll(".*[ /]", "").replaceAll("[^a-z0-9]+", "-");
        String prefix = last.substring(0, Math.min(last.length(), 50)).replaceAll("^-|-$", "") + "-new-";
        while (fork.get(Kinds.NODE, prefix + numbers.computeIfAbsent(prefix, unused -> 1)) != null) {
            numbers.merge(prefix, 1, Integer::sum);
        }
        return prefix + numbers.get(prefix);
    }

    private List<Pod> podsOf(PodShape shape) {
        return Objects.requireNonNull(byShape.get(shape));
    }

    private List<Version> versionsOf(PodShape shape) {
        return Objects.requireNonNull(versions.get(shape));
    }

    List<Pool> pools() {
        return pools;
    }

    Catalogue catalogue() {
        return catalogue;
    }

    /** As the planned nodes leave them. */
    Allowances allowances() {
        return allowances;
    }

    List<PlannedNode> nodes() {
        return List.copyOf(planned.values());
    }

    /** The node of each pod that has a place, in the order in which they got it. */
    Map<Key, String> places() {
        return places;
    }

    @Nullable
    PlannedNode plannedFor(Pod pod) {
        return planned.get(places.get(pod.key()));
    }

    Pool.@Nullable Coming comingFor(Pod pod) {
        return coming.get(places.get(pod.key()));
    }

    /** Those of its shape; none if it was not among the pods. */
    List<Pod> alike(Pod pod) {
        return byShape.getOrDefault(PodShape.of(real, pod), List.of());
    }

    /** What kept the pod from a node of the pool that would take it alone. */
    List<NodeReason> refusedAmongPods(Pod pod, Pool pool) {
        List<Version> all = versionsOf(PodShape.of(real, pod));
        return all.get(all.size() - 1).refused.getOrDefault(pool.title(), List.of());
    }

    /** Whether other pods' coming or going could get it a node. */
    boolean waitsForPods(Pod pod) {
        return !alike(pod).isEmpty()
                && pools.stream().anyMatch(pool -> !refusedAmongPods(pod, pool).isEmpty());
    }
}
