package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.AddedNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which nodes are of which group. The status does not say, so this goes by names. */
final class Membership {
    /** Labels whose value a provider makes part of its group's name. */
    private static final List<String> POOL_LABELS = List.of(
            Provider.EKS.label,
            Provider.EKSCTL.label,
            Provider.AKS.label,
            "kops.k8s.io/instancegroup",
            "worker.gardener.cloud/pool",
            "hcloud/node-group",
            "doks.digitalocean.com/node-pool-id",
            "k8s.scaleway.com/pool",
            "lke.linode.com/pool-id",
            "nodepool",
            "nodegroup",
            "node-group");

    /** The nodes that neither berth nor Karpenter has added. */
    static final Function<List<Node>, List<Node>> REAL = nodes -> nodes.stream()
            .filter(node -> AddedNode.poolOf(node).isEmpty() && !node.labels().has("karpenter.sh/nodepool"))
            .toList();

    /** GKE and AKS name a machine after its group, and so does berth one that it lets arrive. */
    private static final Pattern NAME_STEM = Pattern.compile("(.*-vmss)[0-9a-z]{6}|(.*-)[0-9a-z]+");

    /** The nodes under each thing that may name their group. */
    private static final Function<List<Node>, Map<String, List<Node>>> BY_CLUE = nodes -> {
        Map<String, List<Node>> byClue = new HashMap<>();
        for (Node node : REAL.apply(nodes)) {
            List<String> clues = new ArrayList<>(
                    List.of(NAME_STEM.matcher(node.name()).replaceFirst("$1$2"), MachineGroup.idOf(node)));
            Stream.of(Provider.values())
                    .filter(each -> node.labels().has(each.label))
                    .forEach(each -> clues.add(each.label + "=" + node.labels().get(each.label)));
            clues.forEach(clue ->
                    byClue.computeIfAbsent(clue, unused -> new ArrayList<>()).add(node));
        }
        return byClue;
    };

    private final Map<String, List<Node>> byGroup = new HashMap<>();

    Membership(List<Status.Group> groups, Cluster cluster) {
        Map<String, List<Node>> byClue = cluster.nodes().derive(BY_CLUE);
        Set<String> taken = new HashSet<>();
        for (Status.Group group : groups) {
            byGroup.put(
                    group.name(),
                    cluesOf(group.name()).stream()
                            .flatMap(clue -> byClue.getOrDefault(clue, List.of()).stream())
                            .filter(node -> taken.add(node.name()))
                            .collect(Collectors.toCollection(ArrayList::new)));
        }
        List<Status.Group> unmatched = groups.stream()
                .filter(group -> group.registered() > 0
                        && of(group).stream().allMatch(node -> node.name().startsWith(comingPrefix(group.name()))))
                .toList();
        if (!unmatched.isEmpty()) {
            guess(
                    unmatched,
                    cluster.nodes().derive(REAL).stream()
                            .filter(node -> !taken.contains(node.name()))
                            .toList());
        }
    }

    /** By a pool's label; and if that leaves one group, and as many workers as it counts, those are its own. */
    private void guess(List<Status.Group> unmatched, List<Node> nodes) {
        List<Node> left = new ArrayList<>(nodes);
        left.removeIf(node -> guess(node, unmatched));
        left.removeIf(node -> node.labels().has("node-role.kubernetes.io/control-plane")
                || node.labels().has("node-role.kubernetes.io/master"));
        List<Status.Group> still =
                unmatched.stream().filter(group -> of(group).isEmpty()).toList();
        if (still.size() == 1 && still.get(0).registered() == left.size()) {
            byGroup.put(still.get(0).name(), left);
        }
    }

    List<Node> of(Status.Group group) {
        return byGroup.getOrDefault(group.name(), List.of());
    }

    /** The last part of its name: for GKE that is a URL, and for Cluster API a path. */
    static String shortName(String group) {
        return group.substring(group.lastIndexOf('/') + 1);
    }

    /** What the name of a node starts with that berth lets arrive. */
    static String comingPrefix(String group) {
        String name = shortName(group).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return (name.length() <= 48 ? name : name.substring(0, 39) + "-" + Integer.toHexString(group.hashCode()))
                        .replaceAll("^-|-$", "")
                + "-coming-";
    }

    private static List<String> cluesOf(String group) {
        Provider provider = Provider.of(group);
        return List.of(
                comingPrefix(group),
                group,
                shortName(group).replaceFirst("-grp$", "-"),
                provider.label + "=" + provider.poolOf(group));
    }

    /** Gives the node to the groups whose names hold its pool's; of several, to those that name its zone, or else to the shortest. */
    private boolean guess(Node node, List<Status.Group> groups) {
        List<Status.Group> named = groups.stream()
                .filter(group -> Stream.concat(POOL_LABELS.stream(), Stream.of(Provider.GKE.label))
                        .anyMatch(label -> holds(group.name(), node.labels().getOrEmpty(label))))
                .filter(group -> Provider.of(group.name()) != Provider.GKE
                        || holds(group.name(), node.labels().getOrEmpty(Labels.ZONE))
                        || !node.labels().has(Labels.ZONE))
                .sorted(Comparator.comparing((Status.Group group) ->
                                !holds(group.name(), node.labels().getOrEmpty(Labels.ZONE)))
                        .thenComparingInt(group -> group.name().length()))
                .toList();
        named.stream()
                .limit(1)
                .forEach(group -> byGroup.computeIfAbsent(group.name(), name -> new ArrayList<>())
                        .add(node));
        return !named.isEmpty();
    }

    private static boolean holds(String name, String word) {
        return !word.isEmpty()
                && name.contains(word)
                && Pattern.compile("(?<![A-Za-z0-9])" + Pattern.quote(word) + "(?![A-Za-z0-9])")
                        .matcher(name)
                        .find();
    }
}
