package dev.berth.sources.machines;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** The file of Karpenter's kwok provider, which is the one format with prices. */
final class KwokFormat implements Format {
    private static final String LABELS = "karpenter.kwok.sh/instance-";
    private static final Resources RESERVED =
            Resources.NONE.with(Resources.CPU, Quantity.ofMillis(100)).with(Resources.MEMORY, Draft.mebibytes(10));

    @Override
    public boolean recognizes(JsonObject entry) {
        return entry.has("name") && (entry.has("resources") || entry.has("offerings"));
    }

    @Override
    public MachineType read(JsonObject entry) {
        String name = entry.string("name");
        Draft type = new Draft(name);
        Resources size = size(type, entry.object("resources"));
        size.forEach((resource, amount) -> type.has(resource, amount, RESERVED.get(resource)));
        String[] parts = name.split("[.-]", 2);
        List<String> systems = entry.strings("operatingSystems");
        type.count(Resources.PODS, size.has(Resources.PODS) ? 0 : 110)
                .label("kubernetes.io/arch", entry.string("architecture", "amd64"))
                .label(Labels.OS, (systems.isEmpty() ? List.of("linux") : systems).toArray())
                .label(LABELS + "family", parts.length == 2 ? parts[0] : name.substring(0, 1))
                .label(LABELS + "size", name.contains(".") ? parts[1] : size.get(Resources.CPU))
                .label(LABELS + "cpu", size.get(Resources.CPU))
                .label(LABELS + "memory", size.get(Resources.MEMORY));
        entry.objects("offerings").forEach(offering -> offer(type, lowerCase(offering)));
        return type.type();
    }

    private static Resources size(Draft type, JsonObject stated) {
        Resources size;
        try {
            size = Resources.from(stated);
        } catch (InvalidValueException invalid) {
            throw type.invalid("has resources that are no quantities: " + invalid.getMessage());
        }
        for (String resource : List.of(Resources.CPU, Resources.MEMORY)) {
            if (size.get(resource).signum() <= 0) {
                throw type.invalid("has no resources." + resource);
            }
        }
        return size;
    }

    /** The provider reads its fields in any case, and its own files differ in that. */
    private static JsonObject lowerCase(JsonObject offering) {
        JsonObject lower = JsonObject.EMPTY;
        for (String key : offering.keys()) {
            lower = lower.with(key.toLowerCase(Locale.ROOT), offering.get(key));
        }
        return lower;
    }

    private static void offer(Draft type, JsonObject offering) {
        Json stated = offering.get("price");
        boolean isPriced = offering.has("price") && !JsonNumber.of(0).equals(stated);
        BigDecimal price = isPriced ? type.positive("the price", stated) : null;
        for (String zone : values(offering, "zone", Labels.ZONE)) {
            values(offering, "capacitytype", "karpenter.sh/capacity-type")
                    .forEach(usage -> type.offer(zone, usage, price));
        }
    }

    /** Earlier releases had a field where later ones have a requirement. */
    private static List<String> values(JsonObject offering, String field, String label) {
        return offering.objects("requirements").stream()
                .filter(requirement -> requirement.string("key").equals(label))
                .map(requirement -> requirement.strings("values"))
                .findFirst()
                .orElse(List.of(offering.string(field)));
    }
}
