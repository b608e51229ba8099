package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import dev.berth.engine.framework.admission.validation.ResourceRules;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The kinds of the group storage.k8s.io. */
public final class StorageRules {
    private StorageRules() {}

    static void storageClass(Field root) {
        Field provisioner = root.get("provisioner");
        if (provisioner.requireText()) {
            Format.QUALIFIED_NAME
                    .faults(provisioner.text().toLowerCase(Locale.ROOT))
                    .forEach(provisioner::invalid);
        }
        root.get("reclaimPolicy").oneOf(PersistentVolume.DELETE, PersistentVolume.RETAIN);
        root.get("volumeBindingMode").oneOf("Immediate", "WaitForFirstConsumer");
        for (Field term : root.get("allowedTopologies").items()) {
            for (Field expression : term.get("matchLabelExpressions").items()) {
                expression.get("values").requireItems("");
                expression.get("key").matches(Format.QUALIFIED_NAME);
            }
        }
    }

    static void storageClassUpdate(Field root, JsonObject old) {
        for (String field : List.of("parameters", "provisioner", "reclaimPolicy")) {
            if (root.get(field).differsFrom(old.get(field))) {
                root.get(field).forbidden("updates to " + field + " are forbidden.");
            }
        }
        root.get("volumeBindingMode").immutable(old.get("volumeBindingMode"));
    }

    static void driver(Field spec) {
        spec.get("fsGroupPolicy").oneOf("File", "None", "ReadWriteOnceWithFSType");
        Field modes = spec.get("volumeLifecycleModes");
        modes.array().strings().forEach(mode -> modes.holding(mode).oneOf("Persistent", "Ephemeral"));
    }

    static void driverUpdate(Field spec, JsonObject old) {
        spec.get("attachedRequired").holding(spec.get("attachRequired").value()).immutable(old.get("attachRequired"));
        spec.get("volumeLifecycleModes").immutable(old.get("volumeLifecycleModes"));
    }

    static void csiNode(Field spec) {
        Set<String> names = new HashSet<>();
        for (Field driver : spec.get("drivers").items()) {
            driver.get("name").requireText();
            driver.get("nodeID").requireText();
            driver.get("allocatable").get("count").nonNegative();
            driver.get("name").uniqueIn(names);
        }
    }

    static void capacity(Field root) {
        MetadataRules.selector(root.get("nodeTopology"));
        root.get("storageClassName").matches(Format.DNS_SUBDOMAIN);
        ResourceRules.amount(root.get("capacity"), Resources.STORAGE);
    }

    static void capacityUpdate(Field root, JsonObject old) {
        Field topology = root.get("nodeTopology");
        if (topology.differsFrom(old.get("nodeTopology"))) {
            topology.invalidAs(GoText.ofSelector(topology.value()), "field is immutable");
        }
        root.get("storageClassName").immutable(old.get("storageClassName"));
    }

    static void attachment(Field spec) {
        spec.get("attacher").requireText();
        if (spec.get("source").object().isEmpty()) {
            spec.get("source").required("must specify exactly one of inlineVolumeSpec and persistentVolumeName");
        }
        spec.get("nodeName").matches(Format.DNS_SUBDOMAIN);
        spec.get("attacher")
                .holding(spec.get("attacher").text().toLowerCase(Locale.ROOT))
                .matches(Format.DNS_SUBDOMAIN);
    }
}
