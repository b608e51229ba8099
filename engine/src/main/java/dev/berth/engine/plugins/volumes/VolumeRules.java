package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.admission.validation.ClaimRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.PlacementRules;
import dev.berth.engine.framework.admission.validation.PodVolumeRules;
import java.util.List;

/** PersistentVolumes. */
public final class VolumeRules {
    private static final List<String> SOURCES = List.of(
            "hostPath",
            "gcePersistentDisk",
            "awsElasticBlockStore",
            "glusterfs",
            "flocker",
            "nfs",
            "rbd",
            "quobyte",
            "cephfs",
            "iscsi",
            "cinder",
            "fc",
            "flexVolume",
            "azureFile",
            "vsphereVolume",
            "photonPersistentDisk",
            "portworxVolume",
            "azureDisk",
            "scaleIO",
            "local",
            "storageos",
            "csi");

    private VolumeRules() {}

    static void check(Field spec) {
        spec.get("accessModes").requireSet("");
        ClaimRules.accessModes(spec.get("accessModes"));
        Field capacity = spec.get("capacity");
        capacity.requireSet("");
        if (!capacity.object().keys().equals(List.of(Resources.STORAGE))) {
            capacity.unsupportedAs(String.valueOf(capacity.value()), Resources.STORAGE);
        }
        capacity.object().keys().forEach(name -> ClaimRules.positiveSize(capacity.entry(name)));
        spec.get("persistentVolumeReclaimPolicy")
                .oneOf(PersistentVolume.DELETE, PersistentVolume.RECYCLE, PersistentVolume.RETAIN);
        Field affinity = spec.get("nodeAffinity");
        affinity.ifSet(stated -> stated.get("required").requireSet("must specify required node constraints"));
        affinity.get("required").ifSet(PlacementRules::nodeSelector);
        source(spec);
        spec.get("storageClassName").matchesIfStated(Format.DNS_SUBDOMAIN);
        ClaimRules.volumeMode(spec.get("volumeMode"));
    }

    static void checkUpdate(Field spec, JsonObject old) {
        if (SOURCES.stream().anyMatch(source -> spec.get(source).differsFrom(old.get(source)))) {
            spec.get("persistentvolumesource")
                    .forbidden("spec.persistentvolumesource is immutable after creation\n"
                            + GoText.diff(old, spec.object(), "PersistentVolumeSpec"));
            spec.discreetly("spec.persistentvolumesource is immutable after creation", old, spec.value());
        }
        spec.root().get("volumeMode").holding(spec.get("volumeMode").value()).immutable(old.get("volumeMode"));
        Field affinity = spec.get("nodeAffinity");
        if (old.has("nodeAffinity") && affinity.differsFrom(old.get("nodeAffinity"))) {
            spec.root()
                    .get("nodeAffinity")
                    .invalidAs(
                            GoText.of(affinity.value(), "VolumeNodeAffinity"),
                            "field is immutable, except for updating from beta label to GA");
        }
    }

    private static void source(Field spec) {
        List<String> types = spec.setOf(SOURCES);
        if (types.isEmpty()) {
            spec.required("must specify a volume type");
            return;
        }
        String type = types.get(0);
        PodVolumeRules.sourceFields(spec, type);
        if (type.equals("csi")) {
            spec.get(type).get("volumeHandle").requireText();
        } else if (type.equals("local")) {
            spec.get(type).get("path").requireText();
            PodVolumeRules.noBacksteps(spec.get(type).get("path"));
            spec.get("nodeAffinity").requireSet("Local volume requires node affinity");
        }
        types.stream().skip(1).forEach(extra -> spec.get(extra).forbidden("may not specify more than 1 volume type"));
        if (spec.get("hostPath").get("path").is("/")
                && spec.get("persistentVolumeReclaimPolicy").is(PersistentVolume.RECYCLE)) {
            spec.get("persistentVolumeReclaimPolicy").forbidden("may not be 'recycle' for a hostPath mount of '/'");
        }
    }
}
