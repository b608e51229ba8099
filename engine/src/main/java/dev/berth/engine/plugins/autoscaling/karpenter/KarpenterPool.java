package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A NodePool with its node class and its machines. */
final class KarpenterPool implements Pool {
    private static final Place REQUIREMENTS = Place.ROOT.field("spec", "template", "spec", "requirements");

    /** Karpenter's flags cannot be read, but its policy BestEffort marks the nodes for which it gave way. */
    private static final Function<List<Node>, Boolean> RELAXES_MIN_VALUES = nodes -> nodes.stream()
            .anyMatch(node -> "true".equals(node.annotations().get("karpenter.sh/nodeclaim-min-values-relaxed")));

    private final Cluster cluster;
    private final NodePool pool;
    private final MachineTypes types;
    private final Cloud cloud;
    private final @Nullable NodeClass nodeClass;
    private final Constraints constraints;
    private final Fleet fleet;
    private final Map<String, Integer> minValues;
    private final List<Halt> halts = new ArrayList<>();

    KarpenterPool(Cluster cluster, NodePool pool, MachineTypes types) {
        this.cluster = cluster;
        this.pool = pool;
        this.types = types;
        this.cloud = pool.template().cloud();
        this.nodeClass = cloud == Cloud.OTHER
                ? null
                : cluster.get(cloud.classKind(), pool.template().className());
        this.constraints = new Constraints(cluster, pool, nodeClass);
        this.fleet = new Fleet(cluster, pool);
        this.minValues = cluster.nodes().derive(Node::annotations, RELAXES_MIN_VALUES)
                ? Map.of()
                : pool.template().minValues();
        findHalts();
    }

    private void findHalts() {
        if (pool.isTerminating()) {
            halt(
                    "is being deleted",
                    "metadata.deletionTimestamp",
                    "Use another NodePool, or create this one again once it has gone.");
        }
        if (pool.isStatic()) {
            halt(
                    "keeps a fixed number of nodes, and adds none for a pod",
                    "spec.replicas",
                    "Raise the replicas of " + title() + ".");
        }
        findUnreadiness();
        for (String label : constraints.all().conflicts()) {
            halt(
                    "can start no node: it "
                            + Words.all(constraints.on(label).stream().limit(2).toList(), Restriction::clause),
                    NodePool.TEMPLATE + ".requirements",
                    "Correct the requirement of " + title() + " on " + label + ".");
        }
        for (Key key : cloud == Cloud.AWS ? cluster.keys(Index.DEPLOYMENTS_BY_WORD, "karpenter") : Set.<Key>of()) {
            if (key.name().equals("karpenter")
                    && cluster.get(key) instanceof Workload controller
                    && !controller.statusJson().isEmpty()
                    && controller.reported("readyReplicas") == 0) {
                halts.add(new Halt(
                        "is not acted on, since Karpenter has no ready pod",
                        new Cause(key, "status.readyReplicas", "is Karpenter, and has no ready pod"),
                        "Get " + Words.namedInFull(key) + " running.",
                        true));
            }
        }
        List<Fleet.LaunchError> errors = fleet.launchErrors();
        // After one failure Karpenter just tries another type or zone.
        if (errors.size() > 1 || errors.stream().anyMatch(Fleet.LaunchError::lasts)) {
            halts.add(new Halt(
                    "fails to launch nodes: " + errors.get(0).gist(),
                    launchErrors().get(0),
                    "Act on the launch error. If the cloud is out of machines, let " + title()
                            + " use more instance types, zones or capacity types, or reserve capacity.",
                    false));
        }
    }

    private void findUnreadiness() {
        Condition ready = pool.failing("Ready");
        Condition ofClass = pool.failing("NodeClassReady");
        Condition fault = nodeClass == null ? null : nodeClass.fault();
        if (nodeClass != null && fault != null) {
            String named = Words.named(nodeClass.key());
            halts.add(new Halt(
                    "uses " + named + ", which is not ready: " + words(fault),
                    new Cause(nodeClass.key(), "status.conditions", "is not ready: " + words(fault), true),
                    "Mend " + named + ", as its conditions say.",
                    true));
        } else if (nodeClass == null
                && cloud != Cloud.OTHER
                && cluster.count(cloud.classKind()) > 0
                && !pool.is("NodeClassReady")) {
            Key missing = cloud.classKind().key("", pool.template().className());
            halt(
                    "names " + Words.named(missing) + ", which does not exist" + NearMiss.hint(cluster, missing),
                    NodePool.TEMPLATE + ".nodeClassRef",
                    "Create " + Words.named(missing) + ", or name another in " + title() + ".");
        } else if (ready != null
                && !(nodeClass != null && ofClass != null && ofClass.reason().equals("NodeClassNotFound"))) {
            Condition cause = Stream.of(pool.failing("ValidationSucceeded"), ofClass)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(ready);
            String clause = "is not ready: " + words(cause);
            halts.add(new Halt(
                    clause,
                    new Cause(key(), "status.conditions", clause, true),
                    "Mend " + title() + " or its node class " + pool.template().className()
                            + ", as its conditions say.",
                    true));
        }
    }

    private static String words(Condition condition) {
        return Words.abridged(
                Words.quote(condition.reason() + (condition.message().isEmpty() ? "" : ": " + condition.message())),
                220);
    }

    private void halt(String clause, String field, String advice) {
        halts.add(new Halt(clause, new Cause(key(), field, clause), advice, true));
    }

    @Override
    public Key key() {
        return pool.key();
    }

    @Override
    public String title() {
        return "NodePool " + pool.name();
    }

    @Override
    public String autoscaler() {
        return cloud.autoscaler;
    }

    @Override
    public int weight() {
        return pool.weight();
    }

    @Override
    public List<Halt> halts() {
        return halts;
    }

    /** A pod that names fewer values than minValues gets no node, whichever machines there are. */
    @Override
    public List<Halt> haltsFor(Pod pod) {
        List<Halt> found = new ArrayList<>();
        minValues.forEach((label, least) -> {
            List<ValueSet> left = Wishes.labelsFor(cluster, pod).stream()
                    .map(way -> cloud.implied(constraints.all().and(way)).get(label))
                    .toList();
            if (!left.isEmpty()
                    && left.stream()
                            .allMatch(values ->
                                    values.isFinite() && values.named().size() < least)) {
                String clause = "must have a choice of " + least + " values of " + label
                        + " (minValues), and the pod leaves it " + left.get(0);
                found.add(new Halt(
                        clause,
                        new Cause(key(), NodePool.TEMPLATE + ".requirements", clause),
                        "Let the pod accept more values of " + label + ", or lower the minValues of " + title() + ".",
                        true));
            }
        });
        return found;
    }

    @Override
    public List<Offer> offers(Wishes wishes) {
        Set<String> own = fleet.nodes().stream()
                .map(node -> node.labels().getOrEmpty(MachineType.LABEL))
                .collect(Collectors.toSet());
        return new Offers(
                        cluster,
                        pool,
                        nodeClass,
                        constraints.all(),
                        wishes,
                        new Sizes(cluster, cloud, nodeClass, fleet.nodes()))
                .of(types, own);
    }

    @Override
    public Resources limits() {
        return pool.limits();
    }

    @Override
    public Resources used() {
        return fleet.capacity().max(pool.reportedUse());
    }

    @Override
    public String limitField(String resource) {
        return "spec.limits." + resource;
    }

    @Override
    public String taintsField() {
        return NodePool.TEMPLATE + ".taints";
    }

    @Override
    public boolean owns(Node node) {
        return pool.name().equals(node.labels().get(NodePool.LABEL));
    }

    @Override
    public List<Coming> coming() {
        return fleet.coming();
    }

    @Override
    public List<Restriction> restrictions(String label) {
        return constraints.on(label);
    }

    @Override
    public Map<String, Integer> minValues() {
        return types.isComplete() ? minValues : Map.of();
    }

    @Override
    public boolean honoursPreferences() {
        return true;
    }

    @Override
    public List<Cause> launchErrors() {
        List<Fleet.LaunchError> errors = fleet.launchErrors();
        List<Cause> causes = new ArrayList<>();
        errors.stream()
                .limit(1)
                .forEach(error -> causes.add(new Cause(
                        key(),
                        "",
                        "has had " + errors.size() + (errors.size() == 1 ? " launch" : " launches") + " fail in "
                                + Words.duration(Duration.between(
                                        errors.get(errors.size() - 1).time(), cluster.now())) + "; of NodeClaim "
                                + error.claim().name()
                                + ", " + autoscaler() + " says " + Words.quote(error.message()),
                        true)));
        Condition unhealthy = pool.failing("NodeRegistrationHealthy");
        if (unhealthy != null) {
            causes.add(new Cause(
                    key(), "status.conditions", "starts machines that fail to join: " + words(unhealthy), true));
        }
        return causes;
    }

    @Override
    public List<String> unevaluated() {
        List<String> open = new ArrayList<>();
        if (!types.isComplete() && !minValues.isEmpty()) {
            open.add("has enough machine types for its minValues");
        }
        if (cluster.count(Karpenter.OVERLAY) > 0) {
            open.add("starts the same machines whatever the NodeOverlays say");
        }
        if (nodeClass == null && cloud != Cloud.OTHER) {
            open.add("is held to no zone or image by its node class "
                    + pool.template().className() + ", which was not read");
        }
        if (nodeClass != null
                && nodeClass.hasReservations()
                && constraints.all().get(Offer.CAPACITY_TYPE).has("reserved")) {
            open.add("has no less room for using its capacity reservations");
        }
        if (pool.failing("NodeRegistrationHealthy") != null) {
            open.add("starts machines that join the cluster, though its last ones did not");
        }
        boolean isShown = fleet.nodes().stream()
                .anyMatch(node -> node.labels().has(Fleet.INITIALIZED)
                        && AddedNode.poolOf(node).isEmpty());
        for (Taint taint : isShown ? List.<Taint>of() : pool.template().startupTaints()) {
            open.add("has its start-up taint " + taint.key() + " removed from each new node");
        }
        return open;
    }

    @Override
    public List<Move> raising(String resource, Quantity amount) {
        return List.of(Move.of(
                        Cost.GRANT,
                        "raise the " + resource + " limit of " + title() + " to " + amount,
                        new Edit.Put(key(), Place.ROOT.field("spec", "limits", resource), Json.of(amount.toString())))
                .ifAgreedBy(key(), "the limit caps what its nodes cost"));
    }

    @Override
    public List<Move> allowing(String label, String value) {
        List<Restriction> against = constraints.on(label).stream()
                .filter(each -> !each.values().has(value))
                .toList();
        if (nodeClass != null
                && label.equals(Labels.ZONE)
                && against.stream().anyMatch(each -> each.cause().object().equals(nodeClass.key()))) {
            String named = Words.named(nodeClass.key());
            return List.of(Move.byHand(
                    "give " + named + " a subnet in " + value,
                    "Have the subnetSelectorTerms of " + named + " select a subnet in " + value + ", and let " + title()
                            + " allow that zone."));
        }
        List<JsonObject> written = pool.template().written();
        for (int i = 0; i < written.size() && against.size() == 1; i++) {
            JsonObject each = written.get(i);
            if (Requirements.normalized(each.string("key")).equals(label)
                    && each.string("operator").equals("In")
                    && !each.strings("values").contains(value)) {
                return List.of(Move.of(
                                Cost.INTRUSION,
                                "let " + title() + " start nodes with " + label + "=" + value,
                                new Edit.Append(
                                        key(),
                                        Template.item(REQUIREMENTS, i, each, "key")
                                                .field("values"),
                                        Json.of(value)))
                        .ifAgreedBy(key(), "other pods may then get such nodes too"));
            }
        }
        return List.of();
    }

    @Override
    public void launched(List<Node> nodes, Api api) {
        Resources total = nodes.stream()
                .map(node -> node.capacity().with(NODES, Quantity.of(1)))
                .reduce(used(), Resources::plus);
        api.editStatus(key(), status -> NodePool.using(status, total));
    }
}
