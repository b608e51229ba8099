package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The machines of one NodePool: those that run, those on their way, and those that failed to launch. */
final class Fleet {
    static final String REGISTERED = "karpenter.sh/registered";
    static final String INITIALIZED = "karpenter.sh/initialized";

    /** Karpenter tries again within minutes, so an older error says nothing of now. */
    private static final Duration RECENT = Duration.ofMinutes(20);

    private static final int LONGEST_GIST = 160;

    private static final Set<String> PASSING_TAINTS = Set.of(
            Taint.NOT_READY,
            Taint.UNREACHABLE,
            "karpenter.sh/unregistered",
            "node.cloudprovider.kubernetes.io/uninitialized");

    /** Karpenter deletes a NodeClaim that fails so, and only the event is left. */
    private static final Function<List<Event>, List<Event>> FAILED_LAUNCHES = events -> events.stream()
            .filter(event -> (event.reason().equals("InsufficientCapacityError")
                            || event.reason().equals("NodeClassNotReady"))
                    && event.subject().kind().equals(NodeClaim.KIND))
            .toList();

    record LaunchError(Key claim, Instant time, String message, boolean lasts) {
        /** From the cloud's code for the error, such as VcpuLimitExceeded, which Karpenter wraps in its own words. */
        String gist() {
            return Words.quote(
                    Words.shortened(message.replaceFirst("(?s)^.*?\\b(?=([A-Z][a-z]+){2,}:)", ""), LONGEST_GIST));
        }
    }

    private final Cluster cluster;
    private final NodePool pool;
    private final List<Node> nodes;
    private final List<NodeClaim> claims;

    Fleet(Cluster cluster, NodePool pool) {
        this.cluster = cluster;
        this.pool = pool;
        this.nodes = cluster.nodes().meeting(Requirement.equalTo(NodePool.LABEL, pool.name())).stream()
                .mapToObj(cluster.nodes()::node)
                .toList();
        this.claims = cluster.list(NodeClaim.KIND).stream()
                .filter(claim -> claim.pool().equals(pool.name()) && !claim.isOutline())
                .toList();
    }

    List<Node> nodes() {
        return nodes;
    }

    /** What counts against the limits. A node that is being deleted does not. */
    Resources capacity() {
        return Stream.concat(
                        nodes.stream().filter(node -> !node.isTerminating()).map(Node::capacity),
                        claims.stream().filter(this::awaitsNode).map(NodeClaim::capacity))
                .map(each -> each.with(Pool.NODES, Quantity.of(1)))
                .reduce(Resources.NONE, Resources::plus);
    }

    /** The simulation names such a node after its claim. */
    private boolean awaitsNode(NodeClaim claim) {
        return claim.nodeName().isEmpty()
                && !claim.isTerminating()
                && claim.launchError() == null
                && cluster.get(Kinds.NODE, claim.name()) == null;
    }

    List<Pool.Coming> coming() {
        List<Pool.Coming> coming = new ArrayList<>();
        for (NodeClaim claim : claims) {
            Node node = cluster.get(Kinds.NODE, claim.nodeName());
            if (awaitsNode(claim)) {
                coming.add(new Pool.Coming(claim.key(), expected(claim), since(claim), claim.state()));
            } else if (node != null && !claim.is("Initialized") && !claim.isTerminating() && isStarting(node)) {
                coming.add(new Pool.Coming(
                        claim.key(), started(node, claim.spec(), claim.allocatable()), since(claim), claim.state()));
            }
        }
        for (Node node : claims.isEmpty() ? nodes : List.<Node>of()) {
            if (node.labels().has(REGISTERED) && isStarting(node)) {
                coming.add(new Pool.Coming(
                        node.key(), started(node, pool.template(), Resources.NONE), since(node), "is not initialized"));
            }
        }
        return coming;
    }

    private static boolean isStarting(Node node) {
        return !node.labels().has(INITIALIZED) && !node.isTerminating() && !node.isCordoned();
    }

    private Instant since(KubeObject object) {
        return Objects.requireNonNullElse(object.createdAt(), cluster.now());
    }

    private static Node expected(NodeClaim claim) {
        JsonObject labels = claim.labels().json().with(REGISTERED, "true").with(INITIALIZED, "true");
        for (JsonObject requirement : claim.spec().written()) {
            ValueSet values = ClaimSpec.valuesOf(requirement);
            labels = values.isFinite()
                    ? labels.withDefault(
                            requirement.string("key"), values.named().first())
                    : labels;
        }
        return new Offer(
                        Offers.withAliases(labels, claim.spec().cloud()),
                        claim.spec().taints(),
                        claim.capacity().orElse(claim.allocatable()),
                        claim.allocatable(),
                        null,
                        "")
                .node(claim.name());
    }

    /** A device that its plugin has not reported yet counts as the claim promises it. */
    private static Node started(Node node, ClaimSpec spec, Resources promised) {
        List<JsonObject> taints = node.taints().stream()
                .filter(taint -> !PASSING_TAINTS.contains(taint.key())
                        && spec.startupTaints().stream()
                                .noneMatch(each -> each.key().equals(taint.key())))
                .map(Taint::toJson)
                .toList();
        Resources allocatable = node.allocatable();
        return Kinds.NODE.view(node.json()
                .editIn("metadata", "labels", labels -> labels.with(INITIALIZED, "true"))
                .withIn("spec", "taints", taints)
                .withIn(
                        "status",
                        "allocatable",
                        allocatable
                                .only(name -> !allocatable.get(name).isZero())
                                .orElse(promised)
                                .toJson()));
    }

    /** Those since its last launch that worked, the latest first. */
    List<LaunchError> launchErrors() {
        List<LaunchError> errors = new ArrayList<>();
        for (NodeClaim claim : claims) {
            Condition error = claim.launchError();
            if (error != null && !claim.isTerminating()) {
                errors.add(new LaunchError(claim.key(), since(claim), error.reason() + ": " + error.message(), true));
            }
        }
        for (Event event : cluster.derive(Kinds.EVENT, FAILED_LAUNCHES)) {
            String name = event.subject().name();
            if (name.substring(0, Math.max(0, name.lastIndexOf('-'))).equals(pool.name())) {
                errors.add(new LaunchError(event.subject(), event.lastSeen(), event.message(), false));
            }
        }
        Instant worked = claims.stream()
                .filter(claim -> claim.is("Launched"))
                .map(this::since)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        errors.removeIf(error -> !error.lasts() && error.time().isBefore(worked));
        errors.sort(Comparator.comparing(LaunchError::time).reversed());
        return errors.stream()
                        .anyMatch(error ->
                                error.lasts() || error.time().plus(RECENT).isAfter(cluster.now()))
                ? errors
                : List.of();
    }
}
