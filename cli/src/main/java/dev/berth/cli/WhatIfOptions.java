package dev.berth.cli;

import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.sources.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The steps of {@code berth plan}, which keep the order in which they were typed. */
final class WhatIfOptions {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            description = "Apply these manifests: a file, a folder, or - (repeatable).")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-k", "--kustomize"},
            paramLabel = "DIR",
            description = "Apply what your kubectl or kustomize builds from this folder (repeatable).")
    private List<String> kustomizations = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "TYPE/NAME=N", description = "Scale a workload, such as deployment/web=20.")
    private List<String> scales = new ArrayList<>();

    @Option(
            names = "--restart",
            paramLabel = "TYPE/NAME",
            description = "Restart a Deployment, StatefulSet or DaemonSet.")
    private List<String> restarts = new ArrayList<>();

    @Option(names = "--delete", paramLabel = "TYPE/NAME", description = "Delete an object, with all that it owns.")
    private List<String> deletes = new ArrayList<>();

    @Option(
            names = "--drain",
            paramLabel = "NODES",
            description = "Drain nodes: names with commas between, or a selector such as pool=old.")
    private List<String> drains = new ArrayList<>();

    @Option(names = "--cordon", paramLabel = "NODES", description = "Cordon nodes.")
    private List<String> cordons = new ArrayList<>();

    @Option(names = "--fail", paramLabel = "NODES", description = "Have nodes stop answering.")
    private List<String> failures = new ArrayList<>();

    @Option(
            names = "--label",
            arity = "2",
            hideParamSyntax = true,
            paramLabel = "NODES KEY=VALUE",
            description = "Label nodes, or a TYPE/NAME. KEY- removes the label.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--taint",
            arity = "2",
            hideParamSyntax = true,
            paramLabel = "NODES KEY[=VALUE]:EFFECT",
            description = "Taint nodes. KEY- removes the taint.")
    private List<String> taints = new ArrayList<>();

    @Option(
            names = "--add-nodes",
            paramLabel = "N",
            description =
                    "Add N nodes, each a copy of the one that --like names. With --empty and no --like, each has 4 CPUs and 16Gi.")
    private List<String> additions = new ArrayList<>();

    @Option(names = "--upgrade-to", paramLabel = "1.N", description = "Upgrade the control plane to this release.")
    private List<String> upgrades = new ArrayList<>();

    @Option(
            names = "--like",
            paramLabel = "NODE",
            description = "The node to copy; one for each --add-nodes. NODE,zone=Z,type=T,cpu=N varies it.")
    private List<String> models = new ArrayList<>();

    @picocli.CommandLine.Spec(picocli.CommandLine.Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** Each {@code -f} and {@code -k}, in the order typed. */
    List<ManifestInput.Source> sources() {
        Iterator<String> plain = files.iterator();
        Iterator<String> built = kustomizations.iterator();
        return typed().stream()
                .map(OptionSpec::longestName)
                .filter(name -> name.equals("--filename") || name.equals("--kustomize"))
                .map(name -> name.equals("--filename")
                        ? new ManifestInput.Source(plain.next(), false)
                        : new ManifestInput.Source(built.next(), true))
                .toList();
    }

    private List<OptionSpec> typed() {
        return Objects.requireNonNull(command).commandLine().getParseResult().matchedOptions();
    }

    /** @param deliveries one for each of {@link #sources} */
    List<WhatIf.Request> steps(List<Delivery> deliveries, @Nullable String namespace) {
        if (!models.isEmpty() && additions.size() != models.size()) {
            throw new BadInputException("--add-nodes and --like go together: --add-nodes 2 --like NODE");
        }
        Map<String, Integer> seen = new HashMap<>();
        List<WhatIf.Request> steps = new ArrayList<>();
        for (OptionSpec option : typed()) {
            String name = option.longestName().replace("--kustomize", "--filename");
            int i = seen.merge(name, 1, Integer::sum) - 1;
            Function<WhatIfWords, WhatIf> step = switch (name) {
                case "--filename" -> words -> new WhatIf.Apply(deliveries.get(i));
                case "--upgrade-to" -> words -> new WhatIf.Upgrade(ControlPlaneOptions.release(name, upgrades.get(i)));
                case "--scale" -> words -> words.scale(scales.get(i));
                case "--restart" -> words -> new WhatIf.Restart(words.object(restarts.get(i)));
                case "--delete" -> words -> new WhatIf.Delete(words.object(deletes.get(i)));
                case "--drain" -> words -> new WhatIf.Drain(words.nodes(drains.get(i)));
                case "--cordon" -> words -> new WhatIf.Cordon(words.nodes(cordons.get(i)));
                case "--fail" -> words -> words.fail(failures.get(i));
                case "--label" -> words -> words.label(labels.get(2 * i), labels.get(2 * i + 1));
                case "--taint" -> words -> words.taint(taints.get(2 * i), taints.get(2 * i + 1));
                case "--add-nodes" ->
                    words -> words.addNodes(additions.get(i), models.isEmpty() ? null : models.get(i));
                default -> null;
            };
            if (step != null) {
                steps.add(cluster -> step.apply(new WhatIfWords(cluster, namespace)));
            }
        }
        return steps;
    }
}
