package dev.berth.sources.edit;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Edited;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.plugins.Standard;
import dev.berth.sources.Manifests;
import dev.berth.sources.text.TextReader;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the editor on texts. Edits are written as {@code put spec.a[0].b VALUE}, {@code add ...} or {@code remove ...}. */
final class Editing {
    static final Key DB = Kinds.POD.key("default", "db");

    private Editing() {}

    static List<Edit> edits(Key object, String script) {
        return Stream.of(script.split("; "))
                .map(line -> edit(object, line.split(" ", 3)))
                .toList();
    }

    private static Edit edit(Key object, String[] words) {
        Place place = Place.ROOT;
        for (String part : words[1].split("\\.|(?=\\[)", -1)) {
            place = part.startsWith("[")
                    ? place.item(Integer.parseInt(part.replaceAll("\\D", "")), JsonObject.EMPTY)
                    : place.field(part);
        }
        if (words[0].equals("remove")) {
            return new Edit.Remove(object, place);
        }
        Json value = ((JsonArray) TextReader.valueOf(("[" + words[2] + "]").getBytes(StandardCharsets.UTF_8))).get(0);
        return words[0].equals("put") ? new Edit.Put(object, place, value) : new Edit.Append(object, place, value);
    }

    static List<Manifests> read(Path... paths) {
        return Manifests.readAll(
                List.of(paths),
                path -> Manifests.read(
                        Standard.CONTROL_PLANE, path.toString(), InputStream.nullInputStream(), "default"));
    }

    /** Edits the one object of a text, which need not be a valid manifest. */
    static String apply(String text, String script) {
        JsonObject old = (JsonObject) TextReader.valueOf(text.getBytes(StandardCharsets.UTF_8));
        JsonObject wanted = old;
        for (Edit edit : edits(DB, script)) {
            wanted = Edited.apply(wanted, edit);
        }
        JsonObject result = wanted;
        ManifestText manifest = new ManifestText(text);
        manifest.edit(old.withDefault("apiVersion", "").withDefault("kind", ""), object -> result);
        return manifest.verified();
    }
}
