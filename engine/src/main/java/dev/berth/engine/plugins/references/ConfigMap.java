package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public final class ConfigMap extends KubeObject {
    public static final Kind<ConfigMap> KIND =
            Kind.namespaced("v1", "ConfigMap", ConfigMap.class, ConfigMap::new, "cm");

    /** Kubernetes keeps one of this name in every namespace. */
    public static final String ROOT_CA = "kube-root-ca.crt";

    /** The one whose text berth reads. It holds the bounds and the health of node groups. */
    public static final Key AUTOSCALER_STATUS = KIND.key("kube-system", "cluster-autoscaler-status");

    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final List<String> CONTENT = List.of("data", "binaryData");

    ConfigMap(JsonObject json) {
        super(KIND, json);
    }

    public List<String> keys() {
        return CONTENT.stream()
                .flatMap(field -> json().object(field).keys().stream())
                .toList();
    }

    /** The only ones that a variable can read. */
    List<String> textKeys() {
        return json().object("data").keys();
    }

    /** What berth keeps of one. A later apply removes the keys that were last applied, so those stay too. */
    public static JsonObject withoutValues(JsonObject json) {
        JsonObject given = json.at("metadata", "annotations");
        JsonObject kept = Read.marksOf(json);
        JsonObject applied = Kept.parsed(given.string(LAST_APPLIED));
        if (applied != null) {
            kept = kept.with(LAST_APPLIED, keysOf(applied, JsonObject.EMPTY) + "\n");
        }
        JsonObject metadata = json.object("metadata");
        boolean isStatus =
                KIND.key(metadata.string("namespace"), metadata.string("name")).equals(AUTOSCALER_STATUS);
        return keysOf(json, kept)
                .edit(
                        "data",
                        data -> isStatus ? data.withAll(json.object("data").only(List.of("status"))) : data);
    }

    /** An immutable one keeps its values, since an apply that changes one is refused. */
    private static JsonObject keysOf(JsonObject json, JsonObject annotations) {
        JsonObject bare = KIND.skeleton("", "")
                .with("metadata", json.object("metadata").withNonEmpty("annotations", annotations));
        if (json.bool("immutable")) {
            return json.with("metadata", bare.get("metadata"));
        }
        for (String field : CONTENT) {
            Map<String, Json> blanks = new TreeMap<>();
            json.object(field).keys().forEach(key -> blanks.put(key, Json.of(Redaction.BLANK)));
            bare = bare.with(field, blanks.isEmpty() ? null : JsonObject.copyOf(blanks));
        }
        return bare;
    }
}
