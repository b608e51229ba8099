package dev.berth.sources.edit;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Location;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.sources.BadInputException;
import dev.berth.sources.FileFailures;
import dev.berth.sources.Manifests;
import dev.berth.sources.Manifests.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a fix's edits change in the user's manifests. It is all or nothing: one refusal leaves every file as it is. */
public final class ManifestChange {
    private final Cluster cluster;
    private final List<Manifests> manifests;
    private final List<Origin> origins;
    private final Map<Path, ManifestFile> opened = new LinkedHashMap<>();
    private final Map<ManifestFile, String> diffs = new LinkedHashMap<>();
    private final List<String> refusals = new ArrayList<>();
    private final List<Edit> elsewhere = new ArrayList<>();

    private ManifestChange(List<Manifests> manifests, Cluster cluster) {
        this.cluster = cluster;
        this.manifests = manifests;
        origins = manifests.stream().flatMap(each -> each.origins().stream()).toList();
    }

    /** Works the change out, and writes nothing. The edits apply in order, and were found for this cluster. */
    public static ManifestChange of(List<Manifests> manifests, List<Edit> edits, Cluster cluster) {
        ManifestChange change = new ManifestChange(manifests, cluster);
        Map<Key, List<Edit>> byObject = Lists.groupBy(edits, Edit::object);
        List<List<Edit>> unwritten = new ArrayList<>();
        byObject.forEach((key, its) -> {
            List<Origin> written = change.origins.stream()
                    .filter(origin -> origin.key().equals(key))
                    .toList();
            if (written.isEmpty()) {
                unwritten.add(its);
            } else {
                change.edit(written, its);
            }
        });
        unwritten.forEach(change::add);
        change.compare();
        return change;
    }

    /** A unified diff, with the files' own characters and line ends. Empty if nothing changes, or anything is refused. */
    public String diff() {
        return String.join("", diffs.values());
    }

    /** The files that change. */
    public List<String> files() {
        return diffs.keySet().stream().map(ManifestFile::name).toList();
    }

    /** Why edits cannot be made safely, each with its file and line. */
    public List<String> refusals() {
        return Collections.unmodifiableList(refusals);
    }

    /** The edits that have no place in these manifests. */
    public List<Edit> elsewhere() {
        return Collections.unmodifiableList(elsewhere);
    }

    /**
     * Replaces each file in one step, after the new text of all is safe on disk.
     *
     * @throws BadInputException if an edit was refused, or a file has changed or cannot be written
     */
    public void write() {
        if (!refusals.isEmpty()) {
            throw new BadInputException(refusals);
        }
        Replacement.of(List.copyOf(diffs.keySet()));
    }

    private void edit(List<Origin> written, List<Edit> edits) {
        Origin built = written.get(0);
        Manifests.Ingredients ingredients = Lists.firstAnswer(manifests, each -> each.ingredientsOf(built.key()));
        if (ingredients == null || written.size() > 1) {
            editFile(written, edits);
            return;
        }
        try {
            Layers.share(ingredients, built.json(), edits).forEach((layer, its) -> editFile(List.of(layer), its));
        } catch (Unsafe unsafe) {
            refuse(built, unsafe);
        }
    }

    private void refuse(Origin origin, Unsafe unsafe) {
        refusals.add(origin.place() + ": cannot edit " + Words.subject(origin.key()) + ": " + unsafe.getMessage());
    }

    private void editFile(List<Origin> written, List<Edit> edits) {
        Origin origin = written.get(0);
        try {
            ManifestFile file = open(origin);
            for (Origin other : written) {
                if (!open(other).equals(file) || other.line() != origin.line()) {
                    throw new Unsafe("it is also written at " + other.place());
                }
            }
            file.text()
                    .edit(
                            origin.json(),
                            object -> keepingNumbers(object, new CheckedEdits(cluster, edits).madeIn(object)));
        } catch (Unsafe unsafe) {
            refuse(origin, unsafe);
        }
    }

    /** A new object goes at the end of a YAML file: one that changes anyway, or else the first of its namespace. */
    private void add(List<Edit> edits) {
        if (edits.get(0) instanceof Edit.Create create) {
            List<Origin> candidates = new ArrayList<>(origins);
            candidates.sort(Comparator.comparing((Origin origin) -> opened.values().stream()
                            .noneMatch(file -> file.name().equals(origin.file())))
                    .thenComparing(origin ->
                            !origin.key().namespace().equals(create.object().namespace())));
            for (Origin origin : candidates) {
                ManifestText text = takingDocuments(origin);
                if (text != null) {
                    text.append(new CheckedEdits(cluster, edits).created());
                    return;
                }
            }
        }
        elsewhere.addAll(edits);
    }

    private @Nullable ManifestText takingDocuments(Origin origin) {
        try {
            ManifestText text = open(origin).text();
            return text.takesDocuments() ? text : null;
        } catch (Unsafe notEditable) {
            return null;
        }
    }

    private void compare() {
        for (ManifestFile file : opened.values()) {
            try {
                String diff = file.diff(manifests.stream()
                        .flatMap(Manifests::everyOrigin)
                        .filter(origin -> origin.file().equals(file.name()))
                        .flatMap(origin -> Redaction.hiddenIn(origin.json()).stream())
                        .toList());
                if (!diff.isEmpty()) {
                    diffs.put(file, diff);
                }
            } catch (Unsafe unsafe) {
                refusals.add(file.name() + ": cannot edit the file: " + unsafe.getMessage());
            }
        }
        if (!refusals.isEmpty()) {
            diffs.clear();
        }
    }

    private ManifestFile open(Origin origin) {
        if (!origin.template().isEmpty()) {
            throw new Unsafe("Helm rendered it; change " + origin.template() + " or the chart's values");
        }
        if (origin.file().equals(Location.STANDARD_INPUT) || !Files.isRegularFile(Path.of(origin.file()))) {
            throw new Unsafe("it came from standard input, a pipe or an archive; give -f the file itself");
        }
        try {
            Path target = Path.of(origin.file()).toRealPath();
            ManifestFile file = opened.get(target);
            if (file == null) {
                file = new ManifestFile(origin.file(), target);
                opened.put(target, file);
            }
            return file;
        } catch (IOException e) {
            throw new Unsafe(FileFailures.describe(e));
        }
    }

    /** A quantity that was written as a number, as in {@code cpu: 4}, stays one where it can. */
    private static JsonObject keepingNumbers(JsonObject old, JsonObject edited) {
        JsonObject kept = edited;
        for (int i = 0; i < edited.size(); i++) {
            String key = edited.keyAt(i);
            Json value = edited.valueAt(i);
            if (old.get(key) instanceof JsonNumber
                    && value instanceof JsonString text
                    && text.value().matches("0|[1-9]\\d{0,17}")) {
                kept = kept.with(key, Long.valueOf(text.value()));
            } else if (value instanceof JsonObject inner) {
                kept = kept.with(key, keepingNumbers(old.object(key), inner));
            } else if (value instanceof JsonArray items
                    && items.size() == old.array(key).size()) {
                JsonArray list = items;
                for (int j = 0; j < items.size(); j++) {
                    if (old.array(key).get(j) instanceof JsonObject before
                            && items.get(j) instanceof JsonObject after) {
                        list = list.with(j, keepingNumbers(before, after));
                    }
                }
                kept = kept.with(key, list);
            }
        }
        return kept;
    }
}
