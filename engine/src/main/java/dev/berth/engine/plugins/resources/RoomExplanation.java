package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.Holders;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.Requests;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Lack of room: what the pod asks for, the nearest node, and who holds the rest of it. */
public final class RoomExplanation {
    /** By node and resource. In a full cluster, one node comes nearest for most pods. */
    private static final Function<Cluster, Map<List<String>, List<Holders.Holder>>> HOLDERS =
            cluster -> new HashMap<>();

    private final Cluster cluster;
    private final PodSource source;
    private final Funnel funnel;

    RoomExplanation(Funnel funnel) {
        this.cluster = funnel.cluster();
        this.source = funnel.source();
        this.funnel = funnel;
    }

    public Explanation resources(RoomConstraint constraint) {
        List<NodeGroup> groups = funnel.groupsFor(constraint);
        List<RoomReason.Insufficient> lacks = Funnel.reasons(groups, RoomReason.Insufficient.class).stream()
                .filter(lack -> constraint.covers(cluster, lack))
                .toList();
        List<String> resources = lacks.stream()
                .map(RoomReason.Insufficient::resource)
                .distinct()
                .limit(3)
                .toList();
        String everywhere =
                Lists.find(resources, resource -> groups.stream().allMatch(group -> lacks(group, resource)));
        Resources wanted = source.pod().requests();
        List<String> nodes = funnel.names(groups);
        Explanation explanation;
        if (everywhere == null) {
            explanation = shortOfSeveral(wanted.only(resources::contains));
        } else {
            explanation = constraint == RoomConstraint.SIZE ? tooLarge(everywhere, nodes) : tooFull(everywhere, nodes);
        }
        if (!funnel.root().equals(constraint) && constraint == RoomConstraint.SIZE) {
            explanation.withoutCauses();
        }
        if (everywhere == null && constraint == RoomConstraint.ROOM) {
            explanation.because(
                    holders(groups.get(0).nodes().get(0), lacks.get(0).resource()));
        }
        explanation.beneath(resources.stream()
                .flatMap(resource -> Requests.makeUp(cluster, source, "requests", resource).stream())
                .toList());
        String byDefault = everywhere == null ? "" : Requests.defaultedBy(cluster, source, everywhere);
        if (!byDefault.isEmpty()) {
            explanation
                    .why(explanation.headline() + "; that request is the default of " + byDefault)
                    .adviseFirst("State the " + everywhere + " request that it needs, or have the default of "
                            + byDefault + " lowered." + source.howToChange());
        }
        // A pod that is too large for the nodes has its own size to blame, unless they offer none at all.
        boolean isOwn = constraint == RoomConstraint.SIZE
                && byDefault.isEmpty()
                && lacks.stream().anyMatch(lack -> !lack.allocatable().isZero());
        return explanation
                .sharing(
                        isOwn
                                ? ""
                                : funnel.sharedCause(
                                        constraint == RoomConstraint.SIZE
                                                ? "too little " + Words.all(resources)
                                                : "no free " + Words.all(resources)))
                .warn("remove the pod's requests: it would be placed blindly, and be the first to be evicted.");
    }

    private static boolean lacks(NodeGroup group, String resource) {
        return group.reasons().stream()
                .anyMatch(reason -> reason instanceof RoomReason.Insufficient lack
                        && lack.resource().equals(resource));
    }

    private Explanation shortOfSeveral(Resources wanted) {
        return Explanation.blocked(
                        Code.INSUFFICIENT_RESOURCES,
                        "it needs " + Words.amounts(wanted) + ", and " + funnel.finalistsPhrase()
                                + " is short of one or the other")
                .advise("Lower its requests if it needs less, or add a node." + source.howToChange());
    }

    private Explanation tooLarge(String resource, List<String> names) {
        Quantity wanted = source.pod().requests().get(resource);
        NodeTable nodes = cluster.nodes();
        long[] sizes = nodes.allocatable(resource);
        Node largest = nodes.node(nodes.numbers(names).stream()
                .reduce((one, other) -> sizes[other] > sizes[one] ? other : one)
                .orElseThrow());
        Quantity size = largest.allocatable().get(resource);
        if (size.isZero()) {
            return notOffered(resource, wanted, names);
        }
        String headline = "it needs " + Words.amount(wanted) + " " + resource + NearMiss.unit(resource, wanted)
                + ", and " + funnel.finalistsPhrase() + (names.size() == 1 ? " has only " : " has at most ")
                + Words.amount(size) + " in all";
        return Explanation.blocked(Code.INSUFFICIENT_RESOURCES, headline)
                .because(
                        largest.key(),
                        "status.allocatable." + resource,
                        (names.size() == 1 ? "has " : "is the largest, with ") + Words.amount(size) + " " + resource
                                + " for all of its pods" + NearMiss.decimalAgainstBinary(wanted, size)
                                + "; freeing room cannot help")
                .advise("Request less " + resource + " than a node has, or "
                        + (source.isDaemon() ? "keep the DaemonSet off such small nodes." : "add a larger node.")
                        + source.howToChange());
    }

    private Explanation notOffered(String resource, Quantity wanted, List<String> names) {
        Set<String> offered = new TreeSet<>();
        cluster.list(Kinds.NODE)
                .forEach(node -> offered.addAll(node.allocatable()
                        .only(name -> !node.allocatable().get(name).isZero())
                        .names()));
        String who = offered.contains(resource)
                ? funnel.finalistsPhrase() + " offers none"
                : "no node offers any" + NearMiss.hint(resource, offered);
        Explanation explanation = Explanation.blocked(
                Code.INSUFFICIENT_RESOURCES, "it needs " + wanted + " " + resource + ", and " + who);
        if (Resources.isHugePages(resource)) {
            return explanation
                    .because(
                            Kinds.NODE.key("", names.get(0)),
                            "status.allocatable." + resource,
                            "has no huge pages of that size reserved")
                    .advise("Reserve " + resource + " on " + Words.some(names)
                            + ", and restart the kubelet there: it counts huge pages only when it starts.");
        }
        JsonObject device = cluster.coverage().ecosystem().entry("devices", resource);
        if (device == null) {
            return explanation.advise("Add a node that offers " + resource
                    + (Resources.isExtended(resource) ? ", and check that its device plugin runs there." : "."));
        }
        List<Workload> plugins = PodState.workloadsNamed(cluster, device.strings("pods"));
        for (Workload plugin : plugins) {
            explanation.because(
                    plugin.key(),
                    "advertises " + resource + " from the nodes that it runs on, and "
                            + PodState.of(PodState.podsOf(cluster, plugin)));
        }
        if (plugins.isEmpty() && cluster.coverage().knows(Kinds.DAEMON_SET)) {
            explanation.because(source.at(
                    "",
                    "nodes offer " + resource + " only through a device plugin (" + device.string("plugin")
                            + "), and none is to be seen"));
        }
        return explanation.advise("Check that a node has the device, and that the device plugin ("
                + device.string("plugin") + ") runs on it.");
    }

    private Explanation tooFull(String resource, List<String> names) {
        Quantity wanted = source.pod().requests().get(resource);
        NodeTable nodes = cluster.nodes();
        BitSet full = nodes.numbers(names);
        int roomiest = full.nextSetBit(0);
        long largest = 0;
        long sum = 0;
        long[] lefts = nodes.left(resource);
        long[] words = full.toLongArray();
        for (int node = roomiest, end = full.length(); node < end; node++) {
            long left = lefts[node];
            if (left > 0 && (words[node >> 6] & 1L << node) != 0) {
                sum += Math.min(left, Long.MAX_VALUE - sum);
                roomiest = left > largest ? node : roomiest;
                largest = Math.max(largest, left);
            }
        }
        String nearest = nodes.name(roomiest);

        Quantity most = nodes.quantity(roomiest, resource, largest);
        Quantity total = nodes.quantity(roomiest, resource, sum);
        String bound = names.size() == 1 ? "only " : "at most ";
        String free = most.isZero() ? "none" : bound + Words.amount(most);
        Explanation explanation = Explanation.blocked(
                        Code.INSUFFICIENT_RESOURCES,
                        "it needs " + Words.amount(wanted) + " " + resource + ", and " + funnel.finalistsPhrase()
                                + " has " + free + " free")
                .because(holders(nearest, resource));
        if (!wanted.exceeds(total)) {
            explanation.because(
                    Kinds.NODE.key("", nearest),
                    "those nodes have " + Words.amount(total) + " " + resource
                            + " free between them, but a pod must fit on one");
        }
        Quantity room = most.minus(source.spec().overhead().get(resource));
        PendingResizes.blame(explanation, cluster, names, resource, wanted);
        List<String> ways = new ArrayList<>();
        String holder = largestHolders(nearest, resource).stream()
                .filter(each -> !each.owner().equals(source.object()))
                .findFirst()
                .map(each -> " (" + Words.named(each.owner()) + " holds " + Words.amount(each.amount()) + ")")
                .orElse("");
        ways.add("free " + Words.amount(wanted.minus(most)) + " " + resource + " on " + nearest + holder);
        if (room.signum() > 0) {
            ways.add("request at most " + Words.amount(room) + " if that is enough");
        }
        if (!funnel.isPinned()) {
            ways.add("add " + funnel.newNode());
        }
        return explanation.advise(Words.capitalized(String.join(", or ", ways)) + ". Requests count, not actual use.");
    }

    private List<Holders.Holder> largestHolders(String node, String resource) {
        return funnel.facts()
                .get(HOLDERS)
                .computeIfAbsent(
                        List.of(node, resource),
                        unused -> Holders.of(
                                cluster,
                                cluster.nodes()
                                        .load(cluster.nodes().indexOf(node))
                                        .pods(),
                                pod -> ((Pod) pod).requests().get(resource)));
    }

    private Cause holders(String nodeName, String resource) {
        int index = cluster.nodes().indexOf(nodeName);
        Node node = cluster.nodes().node(index);
        List<Holders.Holder> holders = largestHolders(nodeName, resource);

        String held = holders.isEmpty()
                ? "the rest is reserved for pods that preemption has sent there"
                : "the rest is requested by "
                        + Holders.describe(
                                holders,
                                holder -> Requests.comesFromLimit(cluster.get(holder.owner()), resource)
                                        ? ": it states only a limit, which becomes its request"
                                        : "");
        return new Cause(
                node.key(),
                "status.allocatable." + resource,
                "comes nearest, with "
                        + Words.amount(cluster.nodes().free(index, resource).max(Quantity.ZERO)) + " of "
                        + Words.amount(node.allocatable().get(resource)) + " " + resource + " free; " + held);
    }

    public Explanation podCount() {
        List<NodeGroup> groups = funnel.groupsFor(RoomConstraint.POD_COUNT);
        String nodeName = groups.get(0).nodes().get(0);
        long limit = Funnel.reasons(groups, RoomReason.TooManyPods.class).get(0).limit();
        List<Holders.Holder> holders = Holders.of(
                cluster, cluster.nodes().load(cluster.nodes().indexOf(nodeName)).pods(), pod -> Quantity.of(1));
        return Explanation.blocked(Code.TOO_MANY_PODS, funnel.finalistsPhrase() + " is at its limit of pods")
                .sharing(funnel.sharedCause("pods"))
                .because(
                        Kinds.NODE.key("", nodeName),
                        "status.allocatable.pods",
                        "takes at most " + Words.count(limit, "pod") + ", however small"
                                + (holders.isEmpty()
                                        ? ""
                                        : ", and runs those of " + Holders.describe(holders, holder -> "")))
                .advise(
                        source.isDaemon()
                                ? "Move one pod off " + nodeName
                                        + ", or give the DaemonSet a higher priority class so that it makes its own room."
                                : "Add a node, or raise the kubelet's maxPods.")
                .warn("lower the pod's requests: the limit counts pods, not their size.");
    }
}
