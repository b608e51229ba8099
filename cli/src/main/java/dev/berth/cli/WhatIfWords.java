package dev.berth.cli;

import dev.berth.engine.analysis.NodeModel;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import dev.berth.sources.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of what-ifs. They name what the cluster holds when the step is played. */
final class WhatIfWords {
    private static final int MOST_NODES = 5000;
    private static final List<String> SIZED =
            List.of(Resources.CPU, Resources.MEMORY, Resources.PODS, Resources.EPHEMERAL_STORAGE);

    private final Cluster cluster;
    private final ObjectNames names;

    WhatIfWords(Cluster cluster, @Nullable String namespace) {
        this.cluster = cluster;
        this.names = new ObjectNames(cluster, namespace);
    }

    Key object(String argument) {
        return names.object(argument).key();
    }

    WhatIf scale(String argument) {
        int equals = argument.lastIndexOf('=');
        if (equals < 0) {
            throw new BadInputException(
                    "--scale needs TYPE/NAME=N, such as deployment/web=20, not " + Words.quote(argument));
        }
        return new WhatIf.Scale(
                object(argument.substring(0, equals)),
                number("--scale", argument.substring(equals + 1), 0, Integer.MAX_VALUE));
    }

    WhatIf addNodes(String count, @Nullable String like) {
        if (like == null && !cluster.coverage().simulated()) {
            throw new BadInputException("--add-nodes needs a node to copy: --add-nodes 2 --like NODE");
        }
        return new WhatIf.AddNodes(number("--add-nodes", count, 1, MOST_NODES), like == null ? null : model(like));
    }

    /** {@code NODE}, or with what differs: {@code NODE,zone=ZONE,type=TYPE,cpu=8}. */
    NodeModel model(String argument) {
        List<String> parts =
                Stream.of(argument.split(",", -1)).map(String::strip).toList();
        Map<String, String> stated = new TreeMap<>();
        for (String part : parts.subList(1, parts.size())) {
            String[] pair = part.split("=", 2);
            if (pair.length < 2 || pair[1].isEmpty() || stated.put(pair[0], pair[1]) != null) {
                throw new BadInputException(
                        "--like needs a node and then each setting once, such as node-a,zone=us-east-1b,cpu=8, not "
                                + Words.quote(argument));
            }
        }
        String zone = Objects.requireNonNullElse(stated.remove("zone"), "");
        String type = Objects.requireNonNullElse(stated.remove("type"), "");
        Map<String, Quantity> size = new TreeMap<>();
        stated.forEach((resource, amount) -> size.put(resource, capacity(resource, amount)));
        return new NodeModel(node(parts.get(0)), zone, type, Resources.of(size));
    }

    private static Quantity capacity(String resource, String text) {
        if (!SIZED.contains(resource) && !Resources.isExtended(resource) && !Resources.isHugePages(resource)) {
            throw new BadInputException("--like has no setting " + Words.quote(resource) + "; it takes zone, type, "
                    + String.join(", ", SIZED) + " and resources such as nvidia.com/gpu");
        }
        try {
            Quantity amount = Quantity.parse(text);
            if (amount.signum() < 0 || (resource.equals(Resources.MEMORY) && amount.value() < 1 << 20)) {
                throw new InvalidValueException(
                        amount.signum() < 0 ? "it cannot be negative" : "it lacks a unit, as in 32Gi");
            }
            return amount;
        } catch (InvalidValueException invalid) {
            throw new BadInputException("--like " + resource + "=" + Words.quote(text) + ": " + invalid.getMessage());
        }
    }

    /** Names with commas between, or a label selector. */
    List<String> nodes(String argument) {
        if (!isSelector(argument)) {
            return Stream.of(argument.split(",", -1))
                    .map(String::strip)
                    .map(this::node)
                    .distinct()
                    .toList();
        }
        LabelSelector selector = LabelSelector.parse(argument);
        List<String> nodes = cluster.list(Kinds.NODE).stream()
                .filter(node -> selector.matches(node.labels()))
                .map(KubeObject::name)
                .toList();
        if (nodes.isEmpty()) {
            throw new BadInputException("no node has the labels " + Words.quote(argument));
        }
        return nodes;
    }

    String node(String name) {
        return names.object(Kinds.NODE, name.replaceFirst("^(no|nodes?)/", "")).name();
    }

    WhatIf label(String target, String change) {
        List<Key> objects = target.contains("/") && !isSelector(target)
                ? List.of(object(target))
                : nodes(target).stream().map(name -> Kinds.NODE.key("", name)).toList();
        String[] parts = change.split("=", 2);
        if (parts.length == 2) {
            return new WhatIf.Label(objects, parts[0], parts[1]);
        }
        if (!change.endsWith("-")) {
            throw new BadInputException(
                    "--label needs KEY=VALUE, or KEY- to remove a label, not " + Words.quote(change));
        }
        String key = change.substring(0, change.length() - 1);
        if (objects.stream()
                .map(cluster::get)
                .noneMatch(object -> object != null && object.labels().has(key))) {
            throw new BadInputException("--label: " + target + " has no label " + key);
        }
        return new WhatIf.Label(objects, key, null);
    }

    WhatIf taint(String target, String change) {
        boolean removes = change.endsWith("-");
        String[] effect =
                change.substring(0, change.length() - (removes ? 1 : 0)).split(":", 2);
        String[] pair = effect[0].split("=", 2);
        if (effect.length == 1 && !removes) {
            throw new BadInputException(
                    "--taint needs KEY[=VALUE]:EFFECT, such as dedicated=db:NoSchedule, not " + Words.quote(change));
        }
        return new WhatIf.SetTaint(
                nodes(target),
                new Taint(pair[0], pair.length == 2 ? pair[1] : "", effect.length == 2 ? effect[1] : ""),
                removes);
    }

    private static boolean isSelector(String argument) {
        return argument.chars().anyMatch(character -> "=!(".indexOf(character) >= 0);
    }

    private static int number(String option, String text, int least, int most) {
        if (!text.matches("[0-9]{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw new BadInputException(
                    option + " needs a whole number from " + least + " to " + most + ", not " + Words.quote(text));
        }
        return Integer.parseInt(text);
    }

    /** A selector of nothing but zones takes those down, and not just their present nodes. */
    WhatIf fail(String argument) {
        return new WhatIf.Fail(
                nodes(argument),
                isSelector(argument)
                        && LabelSelector.parse(argument).requirements().stream()
                                .allMatch(each -> each.key().endsWith("/zone")
                                        || each.key().endsWith("/zone-id")));
    }
}
