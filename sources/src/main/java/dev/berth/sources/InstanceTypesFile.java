package dev.berth.sources;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.MachineType.Offering;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.Standard;
import dev.berth.sources.machines.Format;
import dev.berth.sources.text.Document;
import dev.berth.sources.text.TextReader;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads lists of machine types, in any {@link Format}. */
public final class InstanceTypesFile {
    private static final String EXPECTED =
            "give the JSON of aws ec2 describe-instance-types, gcloud compute machine-types list,"
                    + " az vm list-skus or Karpenter's kwok provider";

    private final Remarks remarks = new Remarks();
    private final Map<String, MachineType> types = new TreeMap<>();
    private final Map<String, Set<Offering>> offerings = new TreeMap<>();
    private int usable;

    private InstanceTypesFile() {}

    /** The control plane with the types in these files. Of two with one name, the first gives the size, and both their offerings. */
    public static ControlPlane addTo(ControlPlane plane, List<String> paths) {
        InstanceTypesFile reader = new InstanceTypesFile();
        paths.forEach(reader::read);
        reader.remarks.throwIfBad();
        return paths.isEmpty()
                ? plane
                : Standard.renting(
                        plane,
                        reader.types.values().stream()
                                .map(type -> type.offeredAs(
                                        List.copyOf(reader.offerings.getOrDefault(type.name(), Set.of()))))
                                .toList());
    }

    private void read(String path) {
        if (path.equals("-")) {
            remarks.error("machine types must be in a file, and not on standard input");
            return;
        }
        int before = usable + remarks.errorCount();
        InputFiles found = new InputFiles(new TextReader(), remarks);
        found.read(path, InputStream.nullInputStream());
        for (InputFile file : found.files()) {
            file.parsed().problems().forEach(problem -> remarks.error(problem.in(file.name())));
            try {
                for (Document document : file.parsed().documents()) {
                    add(document.value());
                }
            } catch (InvalidValueException invalid) {
                remarks.error(file.name() + ": " + invalid.getMessage());
            }
        }
        if (usable + remarks.errorCount() == before) {
            remarks.error(path + ": holds no machine type; " + EXPECTED);
        }
    }

    private void add(Json value) {
        if (value instanceof JsonArray entries) {
            entries.objects().forEach(this::add);
        } else if (!(value instanceof JsonObject object)) {
            throw new InvalidValueException("this is no list of machine types; " + EXPECTED);
        } else if (!object.string("NextToken", object.string("nextLink")).isEmpty()) {
            // A type that is missing would be taken not to exist.
            throw new InvalidValueException(
                    "this is one page of a longer list; ask for it without --max-items and --no-paginate");
        } else if (object.has("InstanceTypes") || object.has("value")) {
            add(object.array(object.has("value") ? "value" : "InstanceTypes"));
        } else {
            addEntry(object);
        }
    }

    private void addEntry(JsonObject entry) {
        MachineType type = Format.ALL.stream()
                .filter(format -> format.recognizes(entry))
                .findFirst()
                .orElseThrow(() -> new InvalidValueException("an entry with the fields "
                        + Words.quote(Words.some(entry.keys())) + " is no machine type; " + EXPECTED))
                .read(entry);
        if (type != null) {
            usable++;
            types.putIfAbsent(type.name(), type);
            offerings
                    .computeIfAbsent(type.name(), name -> new LinkedHashSet<>())
                    .addAll(type.offerings());
        }
    }
}
