package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node group of the Cluster Autoscaler's. */
final class GroupPool implements Pool {
    /** The autoscaler's default for {@code --expendable-pods-priority-cutoff}. */
    private static final int LOWEST_PRIORITY = -10;

    private static final int MOST_COMING = 1000;
    private static final int LONGEST_ERROR = 200;
    private static final String FIELD = "data.status";

    private final Cluster cluster;
    private final Status.Group group;
    private final @Nullable MachineGroup declaration;
    private final List<Node> members;
    private final Set<String> names;
    private final List<Offer> shapes;
    private final List<Halt> general;

    /**
     * @param members its nodes, less those that berth has added
     * @param shapes empty if nothing tells
     * @param general what halts every group
     */
    GroupPool(
            Cluster cluster,
            Status.Group group,
            @Nullable MachineGroup declaration,
            List<Node> members,
            List<Offer> shapes,
            List<Halt> general) {
        this.cluster = cluster;
        this.group = group;
        this.declaration = declaration;
        this.members = members;
        this.names = members.stream().map(Node::name).collect(Collectors.toSet());
        this.shapes = shapes;
        this.general = general;
    }

    /** The labels that follow from a group's name. */
    static JsonObject labelsOf(String group) {
        Provider provider = Provider.of(group);
        JsonObject zone = provider == Provider.GKE
                ? JsonObject.of(Labels.ZONE, group.replaceFirst(".*/zones/([^/]+)/.*", "$1"))
                : JsonObject.EMPTY;
        return zone.withNonEmpty(provider.label, provider.poolOf(group));
    }

    @Override
    public Key key() {
        return declaration == null ? Status.KEY : declaration.key();
    }

    @Override
    public String title() {
        return declaration == null
                ? "node group " + Membership.shortName(group.name())
                : Words.named(declaration.key());
    }

    @Override
    public String autoscaler() {
        return ClusterAutoscaler.NAME;
    }

    @Override
    public boolean isKnown() {
        return !shapes.isEmpty();
    }

    private @Nullable ComputeClass computeClass() {
        return shapes.isEmpty()
                ? null
                : cluster.get(ComputeClass.KIND, shapes.get(0).labels().getOrEmpty(ComputeClass.LABEL));
    }

    /** Within one priority of its class, a pool that exists comes before one that would have to be made. */
    @Override
    public int weight() {
        ComputeClass own = computeClass();
        return own == null ? 0 : ClassPool.weightOf(own.rankOf(shapes.get(0).labels())) + 1;
    }

    @Override
    public List<Halt> halts() {
        List<Halt> halts = new ArrayList<>(general);
        if (group.isBackedOff()) {
            String error =
                    group.error().isEmpty() ? "" : ": " + Words.quote(Words.shortened(group.error(), LONGEST_ERROR));
            halts.add(new Halt(
                    "is in back-off after a scale-up that failed" + error,
                    launchErrors().get(0),
                    (error.isEmpty()
                                    ? "Read the autoscaler's log or the cloud's record of the failed launch"
                                    : "Act on the cloud's error")
                            + ", or give the pod a second group with another machine type or zone. The autoscaler tries again within 30m.",
                    true));
        }
        if (!group.isHealthy()) {
            halts.add(halt(
                    "is not scaled up while too many of its nodes are not ready",
                    "Repair or delete the nodes of " + title() + " that are not ready or never registered.",
                    true));
        }
        ComputeClass own = computeClass();
        if (own != null
                && !own.scalesUpAnyway()
                && own.rankOf(shapes.get(0).labels()) == own.priorities().size()
                && !own.priorities().isEmpty()) {
            String clause = "matches no priority of " + Words.named(own.key());
            halts.add(new Halt(
                    clause,
                    new Cause(own.key(), "spec.priorities", "has none that " + title() + " matches"),
                    "Add a priority for " + title() + " to " + Words.named(own.key()) + ".",
                    true));
        }
        if (shapes.isEmpty()) {
            String state = group.registered() == 0 ? "has no node" : "has nodes that berth cannot match to it";
            halts.add(halt(
                    state + ", so berth cannot tell what it would add",
                    "Give the shape of " + title() + " under nodeGroups in an --ecosystem file, and berth can tell.",
                    false));
        }
        return halts;
    }

    private Halt halt(String clause, String advice, boolean isCertain) {
        return new Halt(clause, new Cause(key(), declaration == null ? FIELD : "", named(clause)), advice, isCertain);
    }

    @Override
    public List<Halt> haltsFor(Pod pod) {
        int priority = pod.specJson().integer("priority", 0);
        String clause = "adds no node for a pod whose priority is below " + LOWEST_PRIORITY;
        return priority >= LOWEST_PRIORITY
                ? List.of()
                : List.of(new Halt(
                        clause,
                        new Cause(
                                pod.key(),
                                "spec.priority",
                                "has the priority " + priority
                                        + ", which the autoscaler takes as expendable by default"),
                        "Give the pod a priority class of " + LOWEST_PRIORITY
                                + " or more, if it should get a node of its own.",
                        false));
    }

    /** A group of unknown shape may have anything but another group's name. */
    @Override
    public List<Offer> offers(Wishes wishes) {
        if (!shapes.isEmpty()) {
            return shapes;
        }
        JsonObject fixed = labelsOf(group.name());
        return wishes.all().stream()
                .map(wish -> Shapes.declared(
                        Shapes.granting(wish, fixed), List.of(), ClassPool.roomFor(wish), ClassPool.roomFor(wish)))
                .map(shape -> Shapes.withZoneAliases(shape, cluster))
                .distinct()
                .toList();
    }

    @Override
    public Resources limits() {
        return Resources.NONE.with(NODES, Quantity.of(group.max()));
    }

    private Stream<Node> added() {
        String title = title();
        return cluster.nodes().derive(AddedNode.ALL).stream()
                .filter(node -> AddedNode.poolOf(node).equals(title));
    }

    @Override
    public Resources used() {
        return Resources.NONE.with(NODES, Quantity.of(Math.max(group.target(), members.size()) + added().count()));
    }

    @Override
    public String limitField(String resource) {
        return declaration == null ? FIELD : "metadata.annotations";
    }

    @Override
    public boolean owns(Node node) {
        return names.contains(node.name()) || AddedNode.poolOf(node).equals(title());
    }

    /** Null unless the node is one of its own, and it has no more than its minimum. */
    @Nullable
    Pin pinOf(Node node, Set<String> gone) {
        return owns(node)
                        && Stream.concat(members.stream(), added())
                                        .filter(each -> !gone.contains(each.name()))
                                        .count()
                                <= group.min()
                ? new Pin(
                        Pin.Reason.MINIMUM, key(), title() + " keeps a minimum of " + Words.count(group.min(), "node"))
                : null;
    }

    @Override
    public List<Coming> coming() {
        if (shapes.isEmpty() || group.isBackedOff()) {
            return List.of();
        }
        // In any other state, the time is that of an earlier scale-up.
        Instant since = group.scaleUp().equals("InProgress")
                ? Objects.requireNonNullElse(group.since(), cluster.now())
                : cluster.now();
        List<Coming> coming = new ArrayList<>();
        members.stream()
                .filter(node ->
                        node.taints().stream().anyMatch(taint -> taint.key().equals(Taint.NOT_READY))
                                && !node.isCordoned())
                .filter(node -> node.createdAt() != null
                        && node.createdAt().plus(Duration.ofMinutes(15)).isAfter(cluster.now()))
                .limit(group.notStarted())
                .forEach(node -> coming.add(new Coming(
                        node.key(), started(node), Objects.requireNonNull(node.createdAt()), "is not ready yet")));
        int missing =
                Math.min(MOST_COMING, group.target() - group.lost() - Math.max(group.registered(), members.size()));
        for (int i = 1; i <= missing; i++) {
            Node node = shapes.get(i % shapes.size()).node(Membership.comingPrefix(group.name()) + i);
            coming.add(new Coming(key(), node, since, "has not registered yet"));
        }
        return coming;
    }

    private Node started(Node node) {
        List<JsonObject> taints =
                shapes.get(0).taints().stream().map(Taint::toJson).toList();
        return Kinds.NODE.view(node.json()
                .withIn("spec", "taints", taints)
                .withIn(
                        "status",
                        "allocatable",
                        shapes.get(0).allocatable().max(node.allocatable()).toJson()));
    }

    @Override
    public List<Cause> launchErrors() {
        List<Cause> errors = new ArrayList<>();
        if (group.isBackedOff()) {
            String age = group.since() == null
                    ? ""
                    : " for " + Words.duration(Duration.between(group.since(), cluster.now()));
            errors.add(new Cause(
                    Status.KEY, FIELD, title() + " has been in back-off" + age + Words.saying(group.error()), true));
        }
        if (group.lost() > 0) {
            errors.add(new Cause(
                    Status.KEY,
                    FIELD,
                    title() + " has started " + Words.count(group.lost(), "machine") + " that never joined the cluster",
                    true));
        }
        return errors;
    }

    /** Within a group, the cloud picks the zone and the machine type. */
    @Override
    public List<String> unevaluated() {
        List<String> open = new ArrayList<>();
        String lead = declaration == null ? "lists " + title() + ", which " : "";
        if (shapes.stream()
                                .map(shape -> shape.labels().getOrEmpty(Labels.ZONE))
                                .distinct()
                                .count()
                        > 1
                && added().flatMap(node -> cluster.podsOn(node.name()).stream()).anyMatch(this::needsAZone)) {
            open.add(lead + "spans several zones, and starts its nodes in those that the pods need");
        }
        if (shapes.stream()
                        .map(shape -> shape.capacity().get(Resources.CPU))
                        .distinct()
                        .count()
                > 1) {
            open.add(lead + "has machines of several sizes, and starts those that the pods need");
        }
        if (group.lost() > 0) {
            open.add(lead + "starts machines that join the cluster, though its last ones did not");
        }
        return open;
    }

    private boolean needsAZone(Pod pod) {
        return !pod.isOfDaemonSet()
                && (Wishes.labelsFor(cluster, pod).stream()
                                .anyMatch(way -> way.has(Labels.ZONE)
                                        && (pod.claimNames().isEmpty() || hasOlderVolume(pod)))
                        || pod.spec().spreadConstraints().stream()
                                .anyMatch(spread -> spread.required()
                                        && spread.topologyKey().equals(Labels.ZONE)));
    }

    /** A volume that was made for the pod on its new node asks for no zone in particular. */
    private boolean hasOlderVolume(Pod pod) {
        return cluster.claimsOf(pod).stream()
                .anyMatch(
                        claim -> !pod.nodeName().equals(claim.annotations().get("volume.kubernetes.io/selected-node")));
    }

    @Override
    public List<Move> raising(String resource, Quantity amount) {
        String summary = "raise the maximum size of " + title() + " to " + amount;
        if (declaration != null) {
            Edit edit = new Edit.Put(
                    key(),
                    Place.ROOT.field("metadata", "annotations", declaration.maxAnnotation()),
                    Json.of(String.valueOf(amount.value())));
            return List.of(
                    Move.of(Cost.GRANT, summary, edit).ifAgreedBy(key(), "the maximum caps what its nodes cost"));
        }
        String command = command(amount.toString());
        return List.of(Move.outside(
                Cost.GRANT,
                summary,
                Words.capitalized(summary) + " where the group is defined, if its owner agrees to the cost"
                        + (command.isEmpty() ? "." : ": " + command)));
    }

    @Override
    public String limitCommand() {
        return command("SIZE");
    }

    private String command(String size) {
        Provider provider = Provider.of(group.name());
        String pool = shapes.isEmpty() ? "" : shapes.get(0).labels().getOrEmpty(provider.label);
        return provider.command(pool.isEmpty() ? provider.poolOf(group.name()) : pool, group.min(), size);
    }
}
