package dev.berth.cli;

import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Location;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.Manifests;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The manifests of every {@code -f}, read beside the cluster that they are for. */
record ManifestInput(
        LoadedCluster loaded,
        List<Manifests> files,
        @Nullable String namespace) {
    /** One {@code -f} or {@code -k}. */
    record Source(String path, boolean isKustomized) {}

    static ManifestInput read(Console console, ClusterOptions source, List<String> paths, @Nullable String given) {
        return readSources(console, source, sourcesOf(paths), given);
    }

    static List<Source> sourcesOf(List<String> paths) {
        return paths.stream()
                .map(path -> new Source(path, Manifests.needsKustomize(path)))
                .toList();
    }

    static ManifestInput readSources(
            Console console, ClusterOptions source, List<Source> paths, @Nullable String given) {
        if (Collections.frequency(paths, new Source("-", false)) + (source.readsStandardInput() ? 1 : 0) > 1) {
            throw new BadInputException("standard input can be read only once: give - for one path at most");
        }
        LoadedCluster loaded = source.load(console, given);
        List<Manifests> files = files(
                console, paths, loaded.cluster().controlPlane(), given != null ? given : loaded.defaultNamespace());
        Function<Cluster, List<Manifests>> scoped =
                known -> files.stream().map(file -> file.scopedBy(known, files)).toList();
        Cluster cluster = source.forPlan(
                console,
                loaded.cluster(),
                known -> scoped.apply(known).stream()
                        .flatMap(file -> file.objects().stream())
                        .toList());
        return new ManifestInput(
                new LoadedCluster(cluster, loaded.locations(), loaded.contextNamespace()),
                scoped.apply(cluster),
                given != null ? given : loaded.contextNamespace());
    }

    /** @param fallback the namespace of a manifest that names none */
    static List<Manifests> files(Console console, List<Source> paths, ControlPlane controlPlane, String fallback) {
        return Manifests.readAll(
                paths,
                each -> each.isKustomized()
                        ? Manifests.kustomized(
                                controlPlane, each.path(), console.environment().getOrDefault("PATH", ""), fallback)
                        : Manifests.read(controlPlane, each.path(), console.in(), fallback));
    }

    List<KubeObject> objects() {
        return files.stream().flatMap(file -> file.objects().stream()).toList();
    }

    List<String> notes() {
        return files.stream().flatMap(file -> file.notes().stream()).toList();
    }

    /** The last manifest that has the object is the one to edit. */
    Locations locations() {
        return (object, field) -> {
            for (int i = files.size() - 1; i >= 0; i--) {
                Location location = files.get(i).locations().at(object, field);
                if (location != null) {
                    return location;
                }
            }
            return WhyCommand.inManifests(loaded).at(object, field);
        };
    }
}
