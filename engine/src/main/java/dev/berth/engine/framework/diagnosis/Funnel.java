package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Applies one {@link Constraint} after another to the nodes. The one that rules out the last of them is the root
 * cause; those before it say where the pod was allowed to go.
 */
public final class Funnel {
    private final Derived<Cluster> facts;
    private final Cluster cluster;
    private final PodSource source;
    private final Comparator<Constraint> order;
    private final List<NodeGroup> all;
    private final Map<Constraint, List<NodeGroup>> dropped;
    private final Cordons cordons;
    private final Constraint root;

    Funnel(Derived<Cluster> facts, PodSource source, List<NodeGroup> failing) {
        this.facts = facts;
        this.cluster = facts.source();
        this.source = source;
        this.order = Comparator.comparingInt(cluster.plugins(Constraint.class)::indexOf);
        this.all = failing;
        this.dropped =
                Lists.groupBy(failing, group -> constraints(group).iterator().next());
        cordons = new Cordons(cluster, failing);
        root = likelyCause();
    }

    /** Where the last nodes are out of service for good, the question is why those in service refuse. */
    private Constraint likelyCause() {
        Constraint last = Collections.max(dropped.keySet(), order);
        boolean stayOut = last.nature() == Constraint.Nature.CONDITION
                && names(droppedBy(last)).stream()
                        .allMatch(node -> cordons.purpose(node) != Cordons.Purpose.MAINTENANCE);
        return !stayOut
                ? last
                : cordons.inService().stream()
                        .map(group -> constraints(group).iterator().next())
                        .max(order)
                        .orElse(last);
    }

    /** Whether the pod selects no node, and the nearest has no other reason against it. */
    public static boolean isOnlySelection(Cluster cluster, List<NodeGroup> failing) {
        Predicate<NodeReason> ofSelection =
                reason -> Constraint.of(cluster, reason).nature() == Constraint.Nature.SELECTION;
        return !failing.isEmpty()
                && failing.get(0).reasons().stream().allMatch(ofSelection)
                && failing.stream().allMatch(group -> group.reasons().stream().anyMatch(ofSelection));
    }

    public Cordons cordons() {
        return cordons;
    }

    /** Names the root cause for other pods that the same nodes refuse for the same {@code thing}. */
    public String sharedCause(Object thing) {
        String first = finalists().stream()
                .map(group -> group.nodes().get(0))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return thing + " on " + Words.count(finalistCount(), "node") + " from " + first;
    }

    private int finalistCount() {
        return finalists().stream().mapToInt(group -> group.nodes().size()).sum();
    }

    public Cluster cluster() {
        return cluster;
    }

    /** For what the explanations of many pods have in common. */
    public Derived<Cluster> facts() {
        return facts;
    }

    public PodSource source() {
        return source;
    }

    boolean comesAfterRoot(Constraint constraint) {
        return order.compare(constraint, root) > 0;
    }

    public Constraint root() {
        return root;
    }

    public List<NodeGroup> all() {
        return all;
    }

    /** The nodes that came furthest, nearest first. */
    List<NodeGroup> finalists() {
        return droppedBy(root);
    }

    List<NodeGroup> droppedBy(Constraint constraint) {
        return dropped.getOrDefault(constraint, List.of());
    }

    /** The constraints that narrowed the choice, then the root, then those that the nearest finalist fails as well. */
    Set<Constraint> relevant() {
        Set<Constraint> relevant = constraints(finalists().get(0));
        relevant.addAll(dropped.keySet());
        return relevant;
    }

    /** The groups to tell of for a constraint: those that it ruled out, or else the nearest finalist. */
    public List<NodeGroup> groupsFor(Constraint constraint) {
        return dropped.getOrDefault(constraint, finalists().subList(0, 1));
    }

    Set<Constraint> constraints(NodeGroup group) {
        Set<Constraint> constraints = new TreeSet<>(order);
        group.reasons().forEach(reason -> constraints.add(Constraint.of(cluster, reason)));
        return constraints;
    }

    /** The groups that would take the pod but for this one constraint. */
    public List<NodeGroup> failingOnly(Constraint constraint) {
        return all.stream()
                .filter(group -> Set.of(constraint).equals(constraints(group)))
                .toList();
    }

    /** The names of the nodes that none of these reasons rules out. */
    public List<String> passing(Predicate<NodeReason> fault) {
        return names(all.stream()
                .filter(group -> group.reasons().stream().noneMatch(fault))
                .toList());
    }

    public List<String> passing(Constraint.Nature nature) {
        return passing(reason -> Constraint.of(cluster, reason).nature() == nature);
    }

    /** The finalists as the subject of a singular verb. */
    public String finalistsPhrase() {
        int count = finalistCount();
        long earlier = dropped.keySet().stream()
                .filter(constraint -> !comesAfterRoot(constraint))
                .count();
        String narrowed = (earlier < dropped.size() ? " in service" : "") + (earlier > 1 ? " that it may use" : "");
        return count == 1
                ? finalists().get(0).nodes().get(0) + ", the only node" + narrowed + ","
                : "each of the " + count + " nodes" + narrowed;
    }

    /** For advice to add a node, which helps only where the pod's other rules let it go. */
    public String newNode() {
        return dropped.keySet().stream()
                        .map(Constraint::nature)
                        .anyMatch(nature -> nature == Constraint.Nature.SELECTION || nature == Constraint.Nature.DATA)
                ? "a node that its other rules allow"
                : "a node";
    }

    public List<String> names(List<NodeGroup> groups) {
        return NodeGroup.names(cluster.nodes(), groups);
    }

    public static <T extends NodeReason> List<T> reasons(List<NodeGroup> groups, Class<T> type) {
        return groups.stream()
                .flatMap(group -> group.reasons().stream())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Whether the pod names the only node that it may use, so that no new node can help. */
    public boolean isPinned() {

        return source.isDaemon()
                || (NodeLabels.namesNodes(source.spec())
                        && passing(Constraint.Nature.SELECTION).size() == 1);
    }

    /** Whether the pod's volumes can be reached from just one value of this node label. */
    public boolean dataIsInOneDomain(String topologyKey) {
        List<String> reaching = passing(Constraint.Nature.DATA);
        return reaching.size() < cluster.nodes().size()
                && reaching.stream()
                                .map(name -> Objects.requireNonNull(cluster.get(Kinds.NODE, name))
                                        .labels()
                                        .getOrEmpty(topologyKey))
                                .distinct()
                                .count()
                        == 1;
    }
}
