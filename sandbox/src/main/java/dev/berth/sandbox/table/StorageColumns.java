package dev.berth.sandbox.table;

import static dev.berth.sandbox.table.Column.AGE;
import static dev.berth.sandbox.table.Column.NAME;
import static dev.berth.sandbox.table.Column.flag;
import static dev.berth.sandbox.table.Column.integer;
import static dev.berth.sandbox.table.Column.text;
import static dev.berth.sandbox.table.Column.wide;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Resources;
import java.util.List;
import java.util.stream.Collectors;

final class StorageColumns {
    private static final List<String> MODES = List.of(
            PersistentVolumeClaim.READ_WRITE_ONCE,
            PersistentVolumeClaim.READ_ONLY_MANY,
            PersistentVolumeClaim.READ_WRITE_MANY,
            PersistentVolumeClaim.READ_WRITE_ONCE_POD);
    private static final Column STATUS = text(
            "Status", row -> row.isTerminating() ? "Terminating" : row.status().string("phase"));
    private static final Column ATTRIBUTES =
            text("VolumeAttributesClass", row -> row.spec().string("volumeAttributesClassName", Row.UNSET));
    private static final Column VOLUME_MODE =
            wide("VolumeMode", row -> row.spec().string("volumeMode", Row.UNSET));

    private StorageColumns() {}

    static List<Column> of(String kind) {
        return switch (kind) {
            case "PersistentVolume" -> volume();
            case "PersistentVolumeClaim" -> claim();
            case "StorageClass" ->
                List.of(
                        text(
                                "Name",
                                row -> row.metadata().string("name")
                                        + (Kinds.STORAGE_CLASS.view(row.json()).isDefault() ? " (default)" : "")),
                        text("Provisioner", row -> row.json().string("provisioner")),
                        text("ReclaimPolicy", row -> row.json().string("reclaimPolicy")),
                        text("VolumeBindingMode", row -> row.json().string("volumeBindingMode")),
                        text("AllowVolumeExpansion", row -> row.json().bool("allowVolumeExpansion")),
                        AGE);
            case "CSIDriver" ->
                List.of(
                        NAME,
                        flag("AttachRequired", row -> row.spec().bool("attachRequired", true)),
                        flag("PodInfoOnMount", row -> row.spec().bool("podInfoOnMount")),
                        flag("StorageCapacity", row -> row.spec().bool("storageCapacity")),
                        text(
                                "TokenRequests",
                                row -> row.spec().has("tokenRequests")
                                        ? Row.joined(
                                                row.spec().objects("tokenRequests"),
                                                request -> request.string("audience"))
                                        : Row.UNSET),
                        flag("RequiresRepublish", row -> row.spec().bool("requiresRepublish")),
                        text(
                                "Modes",
                                row -> Row.orNone(String.join(",", row.spec().strings("volumeLifecycleModes")))),
                        AGE);
            case "CSINode" ->
                List.of(
                        NAME,
                        integer("Drivers", row -> row.spec().array("drivers").size()),
                        AGE);
            case "VolumeAttachment" ->
                List.of(
                        NAME,
                        text("Attacher", row -> row.spec().string("attacher")),
                        text("PV", row -> row.spec().object("source").string("persistentVolumeName")),
                        text("Node", row -> row.spec().string("nodeName")),
                        flag("Attached", row -> row.status().bool("attached")),
                        AGE);
            case "VolumeAttributesClass" ->
                List.of(NAME, text("DriverName", row -> row.json().string("driverName")), AGE);
            default -> List.of();
        };
    }

    private static List<Column> volume() {
        return List.of(
                NAME,
                text("Capacity", row -> capacity(row.spec())),
                text("Access Modes", row -> modes(row.spec())),
                text("Reclaim Policy", row -> row.spec().string("persistentVolumeReclaimPolicy")),
                STATUS,
                text(
                        "Claim",
                        row -> row.spec().has("claimRef")
                                ? Row.path(row.spec().object("claimRef"), "namespace", "name")
                                : ""),
                text("StorageClass", row -> Kinds.VOLUME.view(row.json()).className()),
                ATTRIBUTES,
                text("Reason", row -> row.status().string("reason")),
                AGE,
                VOLUME_MODE);
    }

    private static List<Column> claim() {
        return List.of(
                NAME,
                STATUS,
                text("Volume", row -> row.spec().string("volumeName")),
                text("Capacity", row -> row.spec().has("volumeName") ? capacity(row.status()) : ""),
                text("Access Modes", row -> row.spec().has("volumeName") ? modes(row.status()) : ""),
                text("StorageClass", row -> Kinds.CLAIM.view(row.json()).className()),
                ATTRIBUTES,
                AGE,
                VOLUME_MODE);
    }

    private static String capacity(JsonObject holder) {
        return holder.object("capacity").string(Resources.STORAGE, "0");
    }

    /** Each by its initials. */
    private static String modes(JsonObject holder) {
        return MODES.stream()
                .filter(holder.strings("accessModes")::contains)
                .map(mode -> mode.replace("Many", "X").replaceAll("[a-z]", ""))
                .collect(Collectors.joining(","));
    }
}
