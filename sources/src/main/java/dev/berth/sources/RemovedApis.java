package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import org.jspecify.annotations.Nullable;

/** API versions that Kubernetes no longer serves, their successors, and the conversion of a dump that holds them. */
final class RemovedApis {
    private static final String EXTENSIONS = "extensions";
    private static final String EVENTS = "events.k8s.io";

    private RemovedApis() {}

    /** The newest version that serves a built-in kind of this name, or null. */
    static @Nullable String servedVersionOf(String kind) {
        for (Resource resource : Schema.resources()) {
            if (resource.kind().name().equals(kind) && resource.lifespan().isCurrent()) {
                return resource.apiVersion();
            }
        }
        return null;
    }

    /** The version that replaces a removed one; any other is given back. */
    static String current(String apiVersion, String kind) {
        if (!isOld(apiVersion)) {
            return apiVersion;
        }
        String group = apiVersion.split("/")[0];
        for (Resource resource : Schema.resources()) {
            if (resource.kind().name().equals(kind)
                    && resource.lifespan().isCurrent()
                    && (group.equals(EXTENSIONS) || group.equals(resource.kind().group()))) {
                return resource.apiVersion();
            }
        }
        return apiVersion;
    }

    /** An old event may name its subject's group without a version. */
    private static boolean isOld(String apiVersion) {
        return (!apiVersion.endsWith("v1") && (apiVersion.contains("beta") || apiVersion.contains("alpha")))
                || apiVersion.equals(EXTENSIONS)
                || apiVersion.equals("apps")
                || apiVersion.equals("batch");
    }

    /** The object as today's API server would give it, as far as placement goes. */
    static JsonObject converted(JsonObject stored) {
        JsonObject json = withCurrentVersion(stored);
        if (!json.equals(stored)) {
            json = withChangedMeanings(json);
        }
        json = json.edit("metadata", metadata -> metadata.editEach("ownerReferences", RemovedApis::withCurrentVersion));
        if (!json.string("kind").equals("Event")) {
            return json;
        }
        return (json.string("apiVersion").startsWith(EVENTS) ? Event.asCore(json) : json)
                .edit("involvedObject", RemovedApis::withCurrentVersion);
    }

    private static JsonObject withCurrentVersion(JsonObject typed) {
        String written = typed.string("apiVersion");
        return isOld(written) ? typed.with("apiVersion", current(written, typed.string("kind"))) : typed;
    }

    private static JsonObject withChangedMeanings(JsonObject json) {
        JsonObject spec = json.object("spec");
        if (json.string("apiVersion").equals("apps/v1") && spec.has("template")) {
            JsonObject selector = JsonObject.of("matchLabels", spec.at("template", "metadata", "labels"));
            return json.with(
                    "spec",
                    spec.withDefault("selector", selector).without("rollbackTo").without("templateGeneration"));
        }
        // An empty selector used to select no pod, and now selects all.
        if (json.string("kind").equals("PodDisruptionBudget")
                && spec.object("selector").isEmpty()) {
            return json.with("spec", spec.without("selector"));
        }
        return json;
    }
}
