package dev.berth.sandbox.catalog;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.schema.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The documents under {@code /api} and {@code /apis}, in the aggregated form and in the legacy one. */
public record Discovery(Catalog catalog) {
    private static final JsonObject VERSION = JsonObject.of("major", "1")
            .with("gitCommit", "")
            .with("gitTreeState", "")
            .with("buildDate", "")
            .with("goVersion", "")
            .with("compiler", "")
            .with("platform", "linux/amd64");

    public static JsonObject version(Release release) {
        return VERSION.with("minor", Integer.toString(release.minor())).with("gitVersion", "v" + release + ".3+berth");
    }

    /** Everything in the core group, or in all the others. */
    public JsonObject aggregated(boolean core) {
        List<JsonObject> items = new ArrayList<>();
        groups().forEach((group, apiVersions) -> {
            if (group.isEmpty() == core) {
                items.add(JsonObject.of("metadata", JsonObject.of("name", core ? null : group))
                        .with(
                                "versions",
                                apiVersions.stream()
                                        .map(this::aggregatedVersion)
                                        .toList()));
            }
        });
        return JsonObject.of("apiVersion", "apidiscovery.k8s.io/v2")
                .with("kind", "APIGroupDiscoveryList")
                .with("metadata", JsonObject.EMPTY)
                .with("items", items);
    }

    public JsonObject coreVersions() {
        return JsonObject.of("kind", "APIVersions", "versions", List.of("v1"), "serverAddressByClientCIDRs", List.of());
    }

    private JsonObject groupList() {
        return JsonObject.of("apiVersion", "v1")
                .with("kind", "APIGroupList")
                .with(
                        "groups",
                        groups().entrySet().stream()
                                .filter(group -> !group.getKey().isEmpty())
                                .map(group -> group(group.getKey(), group.getValue()))
                                .toList());
    }

    /** The list of all groups, if the name is empty. */
    public @Nullable JsonObject group(String name) {
        if (name.isEmpty()) {
            return groupList();
        }
        List<String> apiVersions = groups().get(name);
        return apiVersions == null
                ? null
                : group(name, apiVersions).with("apiVersion", "v1").with("kind", "APIGroup");
    }

    public @Nullable JsonObject resourceList(String apiVersion) {
        List<JsonObject> resources = new ArrayList<>();
        for (Served served : catalog.in(apiVersion)) {
            Kind<?> kind = served.kind();
            resources.add(names(served)
                    .with("name", kind.plural())
                    .with("singularName", served.resource().singular())
                    .with("namespaced", kind.isNamespaced())
                    .with("kind", kind.name()));
            for (JsonObject subresource : served.resource().subresources()) {
                resources.add(subresource
                        .with("name", kind.plural() + "/" + subresource.string("name"))
                        .with("singularName", "")
                        .with("namespaced", kind.isNamespaced()));
            }
        }
        return resources.isEmpty()
                ? null
                : JsonObject.of("apiVersion", "v1")
                        .with("kind", "APIResourceList")
                        .with("groupVersion", apiVersion)
                        .with("resources", resources);
    }

    private Map<String, List<String>> groups() {
        return Lists.groupBy(catalog.apiVersions(), Kind::groupOf);
    }

    private static JsonObject group(String name, List<String> apiVersions) {
        List<JsonObject> versions = apiVersions.stream()
                .map(apiVersion -> JsonObject.of("groupVersion", apiVersion, "version", versionOf(apiVersion)))
                .toList();
        return JsonObject.of("name", name, "versions", versions, "preferredVersion", versions.get(0));
    }

    private JsonObject aggregatedVersion(String apiVersion) {
        return JsonObject.of("version", versionOf(apiVersion))
                .with("freshness", "Current")
                .with(
                        "resources",
                        catalog.in(apiVersion).stream()
                                .map(Discovery::aggregatedResource)
                                .toList());
    }

    private static JsonObject aggregatedResource(Served served) {
        JsonObject kind = groupVersionKind(served);
        List<JsonObject> subresources = served.resource().subresources().stream()
                .map(subresource -> JsonObject.of(
                        "subresource", subresource.string("name"),
                        "verbs", subresource.array("verbs"),
                        "responseKind", kind.withAll(subresource.without("name").without("verbs"))))
                .toList();
        return names(served)
                .with("resource", served.kind().plural())
                .with("singularResource", served.resource().singular())
                .with("scope", served.kind().isNamespaced() ? "Namespaced" : "Cluster")
                .with("responseKind", kind)
                .withNonEmpty("subresources", subresources);
    }

    static JsonObject groupVersionKind(Served served) {
        return JsonObject.of("group", served.kind().group())
                .with("version", served.resource().version())
                .with("kind", served.kind().name());
    }

    private static JsonObject names(Served served) {
        Resource resource = served.resource();
        return JsonObject.of("verbs", resource.verbs())
                .withNonEmpty("shortNames", resource.shortNames())
                .withNonEmpty("categories", resource.categories());
    }

    private static String versionOf(String apiVersion) {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }
}
