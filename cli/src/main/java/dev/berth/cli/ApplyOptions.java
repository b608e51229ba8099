package dev.berth.cli;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.sources.BadInputException;
import dev.berth.sources.Manifests;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code berth plan} that say how manifests are applied, where berth should not work it out. */
final class ApplyOptions {
    @Option(names = "--release", paramLabel = "NAME", description = "Apply as Helm installs or upgrades this release.")
    private String release = "";

    @Option(
            names = "--field-manager",
            paramLabel = "NAME",
            description =
                    "Apply as this manager: helm, argocd-controller or kustomize-controller, or any other name for kubectl.")
    private String fieldManager = "";

    @Option(
            names = "--server-side",
            arity = "0..1",
            paramLabel = "BOOL",
            description = "Apply on the server, or with =false on the client.")
    private @Nullable Boolean serverSide;

    @Option(names = "--force-conflicts", description = "Take over the fields that other managers own.")
    private boolean forcesConflicts;

    @Option(names = "--take-ownership", description = "Have Helm take over objects that are not its release's.")
    private boolean takesOwnership;

    @Option(names = "--create-namespace", description = "Have Helm create the release's namespace at a first install.")
    private boolean createsNamespace;

    @Option(
            names = "--prune",
            description = "Delete what the release has and the manifests lack, even if they look like a part of it.")
    private boolean prunes;

    @Option(names = "--no-prune", description = "Delete nothing that the manifests lack.")
    private boolean keeps;

    void check(List<ManifestInput.Source> sources) {
        if (prunes && keeps) {
            throw new BadInputException("give --prune or --no-prune, not both");
        }
        if (sources.isEmpty() && !flags().equals(Delivery.Flags.NONE)) {
            throw new BadInputException(
                    "--release, --field-manager, --prune and the other options that say how to apply need manifests: add -f or -k");
        }
    }

    /** One for each of the sources, of which {@code input} holds the manifests. */
    List<Delivery> deliveries(List<ManifestInput.Source> sources, ManifestInput input, SnapshotKey key) {
        String namespace =
                Objects.requireNonNullElse(input.namespace(), input.loaded().defaultNamespace());
        List<Delivery> deliveries = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Manifests manifests = input.files().get(i);
            Map<Key, String> templates = new HashMap<>();
            manifests.origins().stream()
                    .filter(origin -> !origin.template().isEmpty())
                    .forEach(origin -> templates.put(origin.key(), origin.template()));
            String path = sources.get(i).path();
            deliveries.add(new Delivery(
                    path.equals("-") ? "standard input" : path,
                    formOf(sources.get(i)),
                    manifests.objects(),
                    templates,
                    namespace,
                    otherParts(manifests, input.files()),
                    flags(),
                    key));
        }
        return deliveries;
    }

    /** Manifests that share an object are two versions of a release, and those that share none may be its parts. */
    private static Set<Key> otherParts(Manifests own, List<Manifests> all) {
        Set<Key> keys = keysOf(own);
        return all.stream()
                .map(ApplyOptions::keysOf)
                .filter(other -> Collections.disjoint(keys, other))
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
    }

    private static Set<Key> keysOf(Manifests manifests) {
        return manifests.objects().stream()
                .map(KubeObject::key)
                .filter(key -> !key.kind().equals(Kinds.NAMESPACE))
                .collect(Collectors.toSet());
    }

    private static Delivery.Form formOf(ManifestInput.Source source) {
        if (source.isKustomized()) {
            return Delivery.Form.KUSTOMIZATION;
        }
        return new File(source.path()).isFile() ? Delivery.Form.FILE : Delivery.Form.STREAM;
    }

    private Delivery.Flags flags() {
        return new Delivery.Flags(
                release,
                fieldManager,
                serverSide,
                (prunes || keeps) ? Boolean.valueOf(prunes) : null,
                forcesConflicts,
                takesOwnership,
                createsNamespace);
    }
}
