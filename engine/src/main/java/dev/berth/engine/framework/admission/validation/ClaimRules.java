package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import java.util.List;
import java.util.Set;

/** PersistentVolumeClaims, and the templates for them. */
public final class ClaimRules {
    private ClaimRules() {}

    public static void check(Field spec) {
        Field modes = spec.get("accessModes");
        modes.requireSet("at least 1 access mode is required");
        MetadataRules.selector(spec.get("selector"));
        accessModes(modes);
        Field size = spec.get("resources")
                .entry(Resources.STORAGE)
                .holding(spec.object().at("resources", "requests").get(Resources.STORAGE));
        positiveSize(size);
        spec.get("storageClassName").matchesIfStated(Format.DNS_SUBDOMAIN);
        volumeMode(spec.get("volumeMode"));
        for (String field : spec.setOf(List.of("dataSource", "dataSourceRef"))) {
            Field source = spec.get(field);
            source.get("name").requireText();
            source.get("kind").requireText();
            if (source.get("apiGroup").is("") && !source.get("kind").is("PersistentVolumeClaim")) {
                source.holding(source.get("kind").text())
                        .invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup");
            }
        }
    }

    public static void accessModes(Field modes) {
        List<String> stated = modes.array().strings();
        stated.forEach(mode -> modes.holding(mode)
                .oneOf(
                        PersistentVolumeClaim.READ_ONLY_MANY,
                        PersistentVolumeClaim.READ_WRITE_MANY,
                        PersistentVolumeClaim.READ_WRITE_ONCE,
                        PersistentVolumeClaim.READ_WRITE_ONCE_POD));
        if (stated.contains(PersistentVolumeClaim.READ_WRITE_ONCE_POD)
                && Set.copyOf(stated).size() > 1) {
            modes.forbidden("may not use ReadWriteOncePod with other access modes");
        }
    }

    public static void volumeMode(Field mode) {
        mode.oneOf("Block", PersistentVolumeClaim.FILESYSTEM);
    }

    public static void positiveSize(Field size) {
        size.requireSet("");
        size.positive("must be greater than zero");
    }

    public static void checkUpdate(Field spec, PersistentVolumeClaim before) {
        JsonObject now = spec.object();
        JsonObject old = before.specJson();
        if (!old.has("volumeName")) {
            old = old.with("volumeName", now.get("volumeName"));
        }
        String legacyClass = before.statedClassName();
        if (!old.has("storageClassName")
                && (legacyClass == null || spec.get("storageClassName").is(legacyClass))) {
            old = old.with("storageClassName", now.get("storageClassName"));
        }
        Field size = spec.get("resources").get("requests").get(Resources.STORAGE);
        if (before.phase().equals("Bound") || size.quantity().equals(before.request())) {
            Json oldSize = old.at("resources", "requests").get(Resources.STORAGE);
            now = now.edit("resources", resources -> resources.withIn("requests", Resources.STORAGE, oldSize));
        }
        if (before.phase().equals("Bound")) {
            now = now.with("volumeAttributesClassName", old.get("volumeAttributesClassName"));
        }
        if (!now.equals(old)) {
            spec.forbidden(
                    "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims\n"
                            + GoText.diff(old, now, "PersistentVolumeClaimSpec"));
        }
        Quantity held = Resources.from(before.statusJson().object("capacity")).get(Resources.STORAGE);
        if (before.request().exceeds(size.quantity()) && !size.quantity().exceeds(held)) {
            size.forbidden("field can not be less than status.capacity");
        }
        spec.root().get("volumeMode").holding(now.get("volumeMode")).immutable(old.get("volumeMode"));
    }
}
