package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A PersistentVolume. */
public final class PersistentVolume extends KubeObject {
    public static final String RETAIN = "Retain";
    public static final String DELETE = "Delete";
    public static final String RECYCLE = "Recycle";
    public static final String PROTECTION_FINALIZER = "kubernetes.io/pv-protection";
    public static final String PROVISIONED_BY_ANNOTATION = "pv.kubernetes.io/provisioned-by";

    private static final Set<String> NOT_SOURCES = Set.of("capacity", "claimRef", "nodeAffinity");

    PersistentVolume(JsonObject json) {
        super(Kinds.VOLUME, json);
    }

    public String phase() {
        return statusJson().string("phase", "Pending");
    }

    /** Empty for a volume without a class. */
    public String className() {
        String legacy = annotations().get(PersistentVolumeClaim.LEGACY_CLASS_ANNOTATION);
        return legacy != null ? legacy : specJson().string("storageClassName");
    }

    public String attributesClassName() {
        return specJson().string("volumeAttributesClassName");
    }

    public Quantity capacity() {
        return Resources.from(specJson().object("capacity")).get(Resources.STORAGE);
    }

    public List<String> accessModes() {
        return specJson().strings("accessModes");
    }

    public String volumeMode() {
        return specJson().string("volumeMode", PersistentVolumeClaim.FILESYSTEM);
    }

    public String reclaimPolicy() {
        return specJson().string("persistentVolumeReclaimPolicy", RETAIN);
    }

    public @Nullable ClaimReference claimRef() {
        JsonObject reference = specJson().objectOrNull("claimRef");
        return reference == null
                ? null
                : new ClaimReference(reference.string("namespace"), reference.string("name"), reference.string("uid"));
    }

    /** The nodes that can reach it; null if all can. */
    public @Nullable NodeSelector nodeAffinity() {
        return NodeSelector.from(specJson().object("nodeAffinity").objectOrNull("required"));
    }

    /** The field of its spec that says where the data is, such as {@code csi} or {@code hostPath}. */
    public String sourceType() {
        String source = Lists.find(
                specJson().keys(),
                field -> specJson().get(field) instanceof JsonObject && !NOT_SOURCES.contains(field));
        return source == null ? "" : source;
    }

    public JsonObject source() {
        return specJson().object(sourceType());
    }

    public String csiDriver() {
        return specJson().object("csi").string("driver");
    }

    /** Empty for a volume that was made by hand. */
    public String provisionedBy() {
        return annotations().getOrEmpty(PROVISIONED_BY_ANNOTATION);
    }

    /** Whether its affinity names something narrower than a zone. */
    public boolean isOnOneHost() {
        NodeSelector affinity = nodeAffinity();
        return affinity != null
                && affinity.terms().stream()
                        .flatMap(term -> term.onLabels().stream())
                        .anyMatch(requirement -> !requirement.key().endsWith("zone")
                                && !requirement.key().endsWith("region"));
    }
}
