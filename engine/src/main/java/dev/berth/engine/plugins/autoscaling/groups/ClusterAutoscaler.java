package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.PoolSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Cluster Autoscaler's node groups as pools: those of its status, and those that Cluster API or a ComputeClass declares. */
public final class ClusterAutoscaler implements PoolSource {
    static final String NAME = "Cluster Autoscaler";

    public static final KindSpec<?> MACHINE_DEPLOYMENTS =
            KindSpec.ofAddOn(MachineGroup.DEPLOYMENT).reading(Read.SHARED);
    public static final KindSpec<?> MACHINE_SETS =
            KindSpec.ofAddOn(MachineGroup.SET).reading(Read.SHARED);
    public static final KindSpec<?> COMPUTE_CLASSES = KindSpec.ofAddOn(ComputeClass.KIND);

    /** It writes its status every few seconds, and a kubelet every five minutes. */
    private static final Duration SILENCE = Duration.ofMinutes(15);

    @Override
    public List<Pool> pools(Cluster cluster) {
        List<Pool> pools = new ArrayList<>(groups(cluster));
        // GKE ships classes of its own, which are of no concern until a pod asks for one.
        for (ComputeClass each : cluster.list(ComputeClass.KIND)) {
            if (each.createsPools() && isAskedFor(cluster, each)) {
                pools.addAll(ClassPool.of(cluster, each, MachineTypes.of(cluster)));
            }
        }
        Key sign = pools.isEmpty() ? null : signOfAutoProvisioning(cluster);
        if (sign != null) {
            pools.add(new AutoProvisioning(sign));
        }
        return pools;
    }

    private static boolean isAskedFor(Cluster cluster, ComputeClass wanted) {
        return !cluster.nodes()
                        .meeting(Requirement.equalTo(ComputeClass.LABEL, wanted.name()))
                        .isEmpty()
                || cluster.podsWithoutNode().stream()
                        .anyMatch(pod ->
                                wanted.name().equals(pod.spec().nodeSelector().get(ComputeClass.LABEL)));
    }

    /** A pool that was created for no class, a node of Autopilot's, or a class for all pods. */
    private static @Nullable Key signOfAutoProvisioning(Cluster cluster) {
        ComputeClass usual = cluster.get(ComputeClass.KIND, "default");
        if (usual != null && usual.createsPools()) {
            return usual.key();
        }
        Status status = Status.in(cluster);
        boolean isListed = status != null
                && cluster.count(ComputeClass.KIND) == 0
                && status.groups().stream()
                        .anyMatch(group -> Provider.of(group.name()) == Provider.GKE
                                && Membership.shortName(group.name()).contains("-nap-"));
        return cluster.list(Kinds.NODE).stream()
                .filter(node -> node.name().startsWith("gk3-")
                        || (node.labels().getOrEmpty(Provider.GKE.label).startsWith("nap-")
                                && cluster.get(ComputeClass.KIND, node.labels().getOrEmpty(ComputeClass.LABEL))
                                        == null))
                .map(Node::key)
                .findFirst()
                .orElse(isListed ? Status.KEY : null);
    }

    static List<GroupPool> groups(Cluster cluster) {
        Status status = Status.in(cluster);
        if (status == null && cluster.count(MachineGroup.DEPLOYMENT) + cluster.count(MachineGroup.SET) == 0) {
            return List.of();
        }
        List<Node> nodes = cluster.nodes().derive(Membership.REAL);
        Map<String, MachineGroup> declared = new LinkedHashMap<>();
        Stream.of(MachineGroup.DEPLOYMENT, MachineGroup.SET)
                .flatMap(kind -> cluster.list(kind).stream())
                .forEach(each -> declared.put(each.id(), each));
        List<Status.Group> groups = status == null
                ? marked(declared, nodes)
                : status.groups().stream()
                        .map(group -> bounded(group, declared.get(group.name())))
                        .toList();
        Membership members = new Membership(groups, cluster);
        MachineTypes types = MachineTypes.of(cluster);
        List<Pool.Halt> halts = status == null ? List.of() : halts(cluster, status);
        Map<String, GroupPool> byTitle = new LinkedHashMap<>();
        for (Status.Group group : groups) {
            MachineGroup declaration = declared.get(group.name());
            List<Offer> shapes = Shapes.ofNodes(members.of(group), types);
            shapes = shapes.isEmpty() ? fromZero(cluster, group, declaration, types) : shapes;
            shapes = shapes.isEmpty() ? ofOtherZone(group, groups, members, types) : shapes;
            GroupPool pool = new GroupPool(cluster, group, declaration, members.of(group), shapes, halts);
            byTitle.putIfAbsent(pool.title(), pool);
        }
        return List.copyOf(byTitle.values());
    }

    /** Without a status, the groups of this cluster that are marked for autoscaling. */
    private static List<Status.Group> marked(Map<String, MachineGroup> declared, List<Node> nodes) {
        List<String> ids = nodes.stream().map(MachineGroup::idOf).toList();
        return declared.values().stream()
                .filter(each -> nodes.stream().anyMatch(each::isOfTheClusterOf))
                .map(each ->
                        each.bounds((int) ids.stream().filter(each.id()::equals).count()))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The annotations are what a plan or a fix changes, and the status only follows them. */
    private static Status.Group bounded(Status.Group group, @Nullable MachineGroup declaration) {
        Status.Group bounds = declaration == null ? null : declaration.bounds(0);
        return bounds == null
                ? group
                : new Status.Group(
                        group.name(),
                        bounds.min(),
                        bounds.max(),
                        group.target(),
                        group.registered(),
                        group.notStarted(),
                        group.lost(),
                        group.isHealthy(),
                        group.scaleUp(),
                        group.since(),
                        group.error());
    }

    private static List<Offer> fromZero(
            Cluster cluster, Status.Group group, @Nullable MachineGroup declaration, MachineTypes types) {
        Ecosystem known = cluster.coverage().ecosystem();
        for (String name : List.of(
                Membership.shortName(group.name()), Provider.of(group.name()).poolOf(group.name()))) {
            JsonObject entry = name.isEmpty() ? null : known.entry(Shapes.SECTION, name);
            if (entry != null) {
                return Shapes.ofEntry(name, entry, GroupPool.labelsOf(group.name()), types).stream()
                        .map(shape -> Shapes.withZoneAliases(shape, cluster))
                        .toList();
            }
        }
        return Stream.ofNullable(declaration == null ? null : declaration.shape())
                .map(shape -> Shapes.withZoneAliases(shape, cluster))
                .toList();
    }

    /** A pool of GKE's has a group in each zone, and their names differ only in a hash. */
    private static List<Offer> ofOtherZone(
            Status.Group group, List<Status.Group> groups, Membership members, MachineTypes types) {
        String zone = GroupPool.labelsOf(group.name()).string(Labels.ZONE);
        Function<Status.Group, String> stem =
                each -> Membership.shortName(each.name()).replaceFirst("-[0-9a-f]{8}-grp$", "");
        List<Status.Group> alike = groups.stream()
                .filter(other -> stem.apply(other).equals(stem.apply(group)))
                .toList();
        // Long names are cut short, so two groups in one zone mean that the name is that of several pools.
        boolean isOnePool = alike.stream()
                        .map(other -> GroupPool.labelsOf(other.name()))
                        .distinct()
                        .count()
                == alike.size();
        return zone.isEmpty() || !isOnePool
                ? List.of()
                : alike.stream()
                        .flatMap(other -> Shapes.ofNodes(members.of(other), types).stream())
                        .limit(1)
                        .map(shape -> Shapes.moved(shape, zone))
                        .toList();
    }

    private static List<Pool.Halt> halts(Cluster cluster, Status status) {
        List<Pool.Halt> halts = new ArrayList<>();
        // The nodes' heartbeats stand for the time of the dump, since a simulation's clock moves on.
        Instant heard = cluster.nodes().derive(Membership.REAL).stream()
                .filter(Node::isReady)
                .flatMap(node -> node.statusJson().objects("conditions").stream())
                .filter(condition -> condition.string("type").equals("Ready"))
                .map(condition -> Times.parse(condition.string("lastHeartbeatTime")))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        Instant probed = status.probed();
        if (probed != null && heard != null && probed.plus(SILENCE).isBefore(heard)) {
            String silence = "has not written its status for " + Words.duration(Duration.between(probed, heard));
            halts.add(halt(
                    "may not be scaled, since the autoscaler " + silence,
                    "shows that the autoscaler " + silence,
                    "Check that the Cluster Autoscaler runs, and read its log.",
                    false));
        } else if (!status.isRunning()) {
            halts.add(halt(
                    "is not scaled until the autoscaler has started",
                    "says that the autoscaler is initializing",
                    "If that lasts, read the Cluster Autoscaler's log.",
                    false));
        } else if (!status.isHealthy()) {
            halts.add(halt(
                    "is not scaled while too many of the cluster's nodes are not ready",
                    "says that the cluster is unhealthy, which stops all scaling",
                    "Repair or delete the nodes that are not ready.",
                    true));
        }
        return halts;
    }

    private static Pool.Halt halt(String clause, String said, String advice, boolean isCertain) {
        return new Pool.Halt(clause, new Cause(Status.KEY, "data.status", said, true), advice, isCertain);
    }

    @Override
    public List<String> accountsFor(Cluster cluster) {
        return Status.in(cluster) == null ? List.of() : List.of(NAME);
    }

    @Override
    public boolean dependsOn(Key object) {
        return object.equals(Status.KEY)
                || object.kind().equals(MachineGroup.DEPLOYMENT)
                || object.kind().equals(MachineGroup.SET);
    }
}
