package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one {@code -f}, in the order written. */
public final class Manifests {
    /**
     * Where an object was written.
     *
     * @param place {@code FILE:LINE}
     * @param template the chart's file that it was rendered from, or empty
     * @param json as read: without the namespace that it was given
     */
    public record Origin(Key key, String file, int line, String place, String template, JsonObject json) {}

    /** Something in a Kustomize tree that changes an object and is no manifest, such as a JSON patch. */
    public record Transformer(String file, String text) {}

    /**
     * What Kustomize built an object from.
     *
     * @param layers the resource, and then each patch that is a file of its own; empty if it has no local source
     */
    public record Ingredients(List<Origin> layers, List<Transformer> transformers) {}

    private final List<KubeObject> objects = new ArrayList<>();
    private final FileLocations locations = new FileLocations();
    private final List<Origin> origins = new ArrayList<>();
    private final Map<Key, Ingredients> ingredients = new HashMap<>();
    private final List<String> notes;

    private final Function<List<CustomDefinition>, Manifests> rescoped;

    private Manifests(
            Contents contents, String namespace, @Nullable KustomizeTree tree, List<CustomDefinition> definitions) {
        rescoped = others -> new Manifests(contents, namespace, tree, others);
        Scopes scopes = new Scopes(contents, namespace, definitions);
        for (Entry entry : contents.entries) {
            KubeObject object = scopes.view(entry.json());
            String earlier = locations.of(object.key(), "");
            if (earlier != null && !object.name().isEmpty()) {
                contents.remarks.noteOnce(
                        entry.place(entry.lines()),
                        () -> entry.about(List.of(), "also written at " + earlier + "; it is applied twice."));
            }
            objects.add(object);
            locations.add(object.key(), entry);
            origins.add(originOf(object.key(), entry));
            if (tree != null) {
                trace(object.key(), entry, tree.sourceOf(entry.json()));
            }
        }
        notes = contents.remarks.notes();
    }

    private void trace(Key key, Entry built, KustomizeTree.@Nullable Traced source) {
        if (source == null) {
            ingredients.put(key, new Ingredients(List.of(), List.of()));
            return;
        }
        ingredients.put(
                key,
                new Ingredients(
                        source.layers.stream()
                                .map(layer -> originOf(key, layer))
                                .toList(),
                        source.transformers));
        locations.addLayers(key, built.json(), source.layers);
    }

    private static Origin originOf(Key key, Entry entry) {
        return new Origin(
                key, entry.file(), entry.lines().line(), entry.place(entry.lines()), entry.template(), entry.json());
    }

    /** Whether the path is a folder whose files mean something else until Kustomize has built them. */
    public static boolean needsKustomize(String path) {
        return Kustomization.changesFilesIn(path);
    }

    /** As {@link #read}, for what the kubectl or kustomize on that PATH builds from the folder. */
    public static Manifests kustomized(ControlPlane controlPlane, String folder, String searchPath, String namespace) {
        String name = "<kustomize " + folder + ">";
        Contents contents = new Contents(controlPlane, false);
        contents.read("-", new ByteArrayInputStream(Kustomize.build(folder, searchPath)), name);
        return checked(contents, name, namespace, new KustomizeTree(controlPlane, folder));
    }

    /**
     * Reads a file, a folder, or {@code stdin} if the path is {@code -}.
     *
     * @param namespace given to each namespaced object that names none
     * @throws BadInputException with every problem found
     */
    public static Manifests read(ControlPlane controlPlane, String path, InputStream stdin, String namespace) {
        Contents contents = new Contents(controlPlane, false);
        contents.read(path, stdin);
        return checked(contents, InputFiles.nameOf(path), namespace, null);
    }

    private static Manifests checked(Contents contents, String name, String namespace, @Nullable KustomizeTree tree) {
        contents.entries.forEach(new ObjectCheck(contents)::ofManifest);
        if (contents.entries.isEmpty() && contents.remarks.errorCount() == 0) {
            contents.remarks.error(name + ": holds no Kubernetes objects");
        }
        contents.remarks.throwIfBad();
        return new Manifests(contents, namespace, tree, List.of());
    }

    public static <T> List<Manifests> readAll(List<T> paths, Function<T, Manifests> reader) {
        List<Manifests> all = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (T path : paths) {
            try {
                all.add(reader.apply(path));
            } catch (BadInputException bad) {
                problems.addAll(bad.problems());
            }
        }
        if (!problems.isEmpty()) {
            throw new BadInputException(problems);
        }
        return all;
    }

    /** With the scope and the plural that the definitions of the cluster and of all files give each custom resource. */
    public Manifests scopedBy(Cluster cluster, List<Manifests> all) {
        List<CustomDefinition> definitions = new ArrayList<>(cluster.list(CustomDefinition.KIND));
        all.stream()
                .flatMap(file -> file.objects.stream())
                .filter(CustomDefinition.class::isInstance)
                .forEach(each -> definitions.add(CustomDefinition.KIND.cast(each)));
        return definitions.isEmpty() ? this : rescoped.apply(definitions);
    }

    public List<KubeObject> objects() {
        return Collections.unmodifiableList(objects);
    }

    public List<Origin> origins() {
        return Collections.unmodifiableList(origins);
    }

    /** The origins, and what Kustomize built them from. */
    public Stream<Origin> everyOrigin() {
        return Stream.concat(origins.stream(), ingredients.values().stream().flatMap(each -> each.layers().stream()));
    }

    /** Null unless Kustomize built the object. */
    public @Nullable Ingredients ingredientsOf(Key key) {
        return ingredients.get(key);
    }

    public Locations locations() {
        return locations;
    }

    /** What the user should know, such as how many files were skipped. */
    public List<String> notes() {
        return notes;
    }
}
