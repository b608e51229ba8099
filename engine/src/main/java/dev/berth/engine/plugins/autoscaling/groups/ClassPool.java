package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The node pools that GKE would create for one priority of a ComputeClass. */
record ClassPool(Cluster cluster, ComputeClass owner, int rank, ComputeClass.Priority priority, MachineTypes types)
        implements Pool {
    private static final String GPU = "nvidia.com/gpu";
    private static final Pattern CPUS_IN_NAME =
            Pattern.compile("[a-z0-9]+-(?:standard|highmem|highcpu|megamem|ultramem)-([0-9]{1,4})(?:-.*)?");

    /** No machine that a cloud rents out is larger. */
    private static final Resources LARGEST = Resources.from(JsonObject.of("cpu", "1920", "memory", "32Ti", GPU, "16"));

    private static final Resources SMALLEST_GUESS =
            Resources.from(JsonObject.of("cpu", "4", "memory", "16Gi", "ephemeral-storage", "45Gi"));
    private static final Resources FOR_THE_SYSTEM = Resources.from(JsonObject.of("cpu", "1", "memory", "2Gi"));

    /** A class that scales up anyway has a last priority that states nothing. */
    static List<ClassPool> of(Cluster cluster, ComputeClass owner, MachineTypes types) {
        List<ComputeClass.Priority> priorities = new ArrayList<>(owner.priorities());
        if (owner.scalesUpAnyway() || priorities.isEmpty()) {
            priorities.add(new ComputeClass.Priority(JsonObject.EMPTY));
        }
        return IntStream.range(0, priorities.size())
                .filter(rank -> priorities.get(rank).nodePools().isEmpty())
                .mapToObj(rank -> new ClassPool(cluster, owner, rank, priorities.get(rank), types))
                .toList();
    }

    static int weightOf(int rank) {
        return -2 * (rank + 1);
    }

    /** The size of a machine that nothing has shown, and that would take the pod. */
    static Resources roomFor(Wishes.Wish wish) {
        return atMost(wish.requests().plus(FOR_THE_SYSTEM).max(SMALLEST_GUESS), LARGEST);
    }

    private static Resources atMost(Resources size, Resources most) {
        return most.only(name -> size.get(name).exceeds(most.get(name))).orElse(size);
    }

    @Override
    public Key key() {
        return owner.key();
    }

    @Override
    public String title() {
        return (rank < owner.priorities().size() ? "priority " + (rank + 1) : "the fallback") + " of "
                + Words.named(key());
    }

    @Override
    public String autoscaler() {
        return ClusterAutoscaler.NAME;
    }

    @Override
    public int weight() {
        return weightOf(rank);
    }

    @Override
    public List<Halt> halts() {
        return launchErrors().stream()
                .map(cause -> new Halt(
                        "may add no node, since GKE reports the class as unhealthy",
                        cause,
                        "Mend " + Words.named(key()) + ", as its conditions say.",
                        false))
                .toList();
    }

    @Override
    public List<Cause> launchErrors() {
        Condition health = owner.condition("Health");
        if (health == null || health.isTrue()) {
            return List.of();
        }
        Condition cause = Stream.of("CrdMisconfigured", "RuleMisconfigured", "NodepoolMisconfigured")
                .filter(owner::is)
                .map(owner::condition)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(health);
        return List.of(new Cause(
                key(),
                "status.conditions",
                "is unhealthy: " + Words.quote(cause.reason() + ": " + cause.message()),
                true));
    }

    @Override
    public List<Offer> offers(Wishes wishes) {
        Set<Offer> offers = new LinkedHashSet<>();
        List<MachineType> known = types.all().stream().filter(this::allows).toList();
        for (Wishes.Wish wish : wishes.all()) {
            if (!wish.labels().get(ComputeClass.LABEL).has(null)) {
                known.forEach(type -> offers.addAll(offers(wish, type)));
            }
            boolean isSettled = types.isComplete() || (!priority.machineType().isEmpty() && !known.isEmpty());
            if (!isSettled) {
                offers.addAll(guesses(wish));
            }
        }
        if (offers.isEmpty() && !known.isEmpty()) {
            // It shows a pod of another class why it does not belong here.
            offers.addAll(offers(new Wishes.Wish(Requirements.NONE, Resources.NONE), known.get(0)));
        }
        return List.copyOf(offers);
    }

    private boolean allows(MachineType type) {
        Resources least = priority.least();
        return (priority.machineType().isEmpty()
                        ? priority.family().isEmpty() || type.name().startsWith(priority.family() + "-")
                        : type.name().equals(priority.machineType()))
                && least.names().stream()
                        .noneMatch(
                                name -> least.get(name).exceeds(type.capacity().get(name)))
                && (priority.gpus() == 0
                        || type.name().startsWith("n1-")
                        || type.capacity().get(GPU).value() == priority.gpus());
    }

    private List<Offer> offers(Wishes.Wish wish, MachineType type) {
        List<String> zones = zones().stream()
                .filter(zone -> type.offerings().stream()
                        .anyMatch(offering ->
                                offering.zone().isEmpty() || offering.zone().equals(zone) || zone.isEmpty()))
                .toList();
        return offers(wish, Shapes.labelsOf(type), type.capacity(), type.allocatable(), zones, "");
    }

    /** A type's name mostly tells its CPUs. */
    private List<Offer> guesses(Wishes.Wish wish) {
        Matcher named = CPUS_IN_NAME.matcher(priority.machineType());
        Resources wanted = roomFor(wish).max(priority.least());
        Resources size = named.matches() ? wanted.with(Resources.CPU, Quantity.parse(named.group(1))) : wanted;
        boolean isTooLarge = LARGEST.names().stream()
                .anyMatch(name -> wish.requests().get(name).exceeds(LARGEST.get(name)));
        String sort = priority.machineType().isEmpty() ? priority.family() : priority.machineType();
        String doubt = "a machine " + (sort.isEmpty() ? "" : "of the kind " + sort + " ") + "with "
                + size.get(Resources.CPU) + " cpu and " + Words.amount(size.get(Resources.MEMORY)) + " memory";
        boolean isArm = priority.family().matches("[a-z][0-9]a|a4x");
        JsonObject labels =
                sort.isEmpty() ? JsonObject.EMPTY : JsonObject.of("kubernetes.io/arch", isArm ? "arm64" : "amd64");
        return offers(wish, labels, size, size, zones(), isTooLarge ? Offer.LARGEST : doubt);
    }

    /** GKE gives a pool that it creates the labels that the pod selects. */
    private List<Offer> offers(
            Wishes.Wish wish,
            JsonObject ofType,
            Resources capacity,
            Resources allocatable,
            List<String> zones,
            String doubt) {
        JsonObject labels = Shapes.granting(
                        wish, ofType.withAll(owner.nodeLabels()).withAll(priority.labels()))
                .without(Provider.GKE.label)
                .without(Labels.ZONE);
        List<Taint> taints = Stream.of(
                        owner.taints(),
                        priority.taints(),
                        List.of(new Taint(ComputeClass.LABEL, owner.name(), Taint.NO_SCHEDULE)))
                .flatMap(List::stream)
                .toList();
        Resources devices =
                (priority.gpus() == 0 ? Resources.NONE : Resources.NONE.with(GPU, Quantity.of(priority.gpus())));
        Resources disk = roomFor(wish).only(Resources.EPHEMERAL_STORAGE::equals);
        Offer shape = Shapes.declared(
                labels,
                taints,
                devices.orElse(capacity).orElse(disk),
                devices.orElse(allocatable).orElse(disk));
        return zones.stream()
                .map(zone -> zone.isEmpty() ? shape : Shapes.withZoneAliases(Shapes.moved(shape, zone), cluster))
                .map(each -> Shapes.priced(each, types, doubt))
                .toList();
    }

    /** Those of the cluster's nodes, unless it names its own. */
    private List<String> zones() {
        Topology present = cluster.nodes().topology(Labels.ZONE);
        List<String> zones = priority.zones().isEmpty()
                ? IntStream.range(0, present.size())
                        .mapToObj(present::value)
                        .sorted()
                        .toList()
                : priority.zones();
        return zones.isEmpty() ? List.of("") : zones;
    }

    @Override
    public boolean owns(Node node) {
        return owner.name().equals(node.labels().get(ComputeClass.LABEL));
    }
}
