package dev.berth.cli;

import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.framework.finding.Words;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which objects a command is about, as in kubectl. */
final class Selection {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Only this namespace (default: the kubeconfig's; all, for a dump).")
    private @Nullable String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Every namespace.")
    private boolean allNamespaces;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only objects with these labels.")
    private String selector = "";

    @Parameters(paramLabel = "TYPE/NAME", arity = "0..*", description = "Only these objects, such as deploy/web.")
    private List<String> arguments = new ArrayList<>();

    /** The user's {@code -n}, for {@link ClusterOptions#load}. */
    @Nullable
    String namespace() {
        return namespace;
    }

    /** The types and names as they were typed. */
    List<String> words() {
        return arguments;
    }

    boolean isOfOneNamespace() {
        return !allNamespaces;
    }

    boolean namesObjects() {
        return !arguments.isEmpty();
    }

    /** Whether an object that is not in the cluster has the labels asked for. */
    boolean selects(KubeObject manifest) {
        return labels().matches(manifest.labels());
    }

    /** Throws {@link BadInputException}, with a suggestion, for a kind, name or namespace that the cluster lacks. */
    Selected in(LoadedCluster loaded) {
        String stated = namespace != null ? namespace : loaded.contextNamespace();
        String scope = allNamespaces ? null : stated;
        ObjectNames names = new ObjectNames(loaded.cluster(), scope);
        names.checkNamespace();
        LabelSelector labels = labels();
        if (arguments.isEmpty()) {
            return new Selected(scope, labels, List.of(), List.of());
        }
        if (arguments.get(0).contains("/")) {
            return named(scope, arguments.stream().map(names::object).toList());
        }
        List<Kind<?>> kinds = Arrays.stream(arguments.get(0).split(",", -1))
                .<Kind<?>>map(names::kind)
                .toList();
        List<KubeObject> objects = new ArrayList<>();
        for (String name : arguments.subList(1, arguments.size())) {
            kinds.forEach(kind -> objects.add(names.object(kind, name)));
        }
        return objects.isEmpty() ? new Selected(scope, labels, kinds, List.of()) : named(scope, objects);
    }

    private Selected named(@Nullable String scope, List<KubeObject> objects) {
        if (!selector.isEmpty()) {
            throw new BadInputException("give names or -l, not both");
        }
        return new Selected(scope, LabelSelector.EVERYTHING, List.of(), objects);
    }

    private LabelSelector labels() {
        try {
            return LabelSelector.parse(selector);
        } catch (InvalidValueException invalid) {
            throw new BadInputException("-l " + Words.quote(selector) + ": " + invalid.getMessage());
        }
    }
}
