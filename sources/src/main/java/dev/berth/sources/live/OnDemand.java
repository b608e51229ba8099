package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.engine.plugins.quota.QuotaUsage;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.Lister.Listed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds to a live cluster what only a plan needs: definitions, which are large, and kinds that no finding rests on. */
public final class OnDemand {
    private final ApiClient client;
    private final Lister lister;
    private Cluster cluster;

    private interface Work {
        void run(OnDemand reader) throws InterruptedException;
    }

    private OnDemand(Cluster cluster, ApiClient client) {
        this.cluster = cluster;
        this.client = client;
        this.lister = new Lister(client, cluster.controlPlane(), progress -> {});
    }

    /** What these manifests need. The function gives them with the scopes that a cluster's definitions state. */
    public static Cluster forPlan(
            Cluster cluster, Connection connection, Function<Cluster, List<KubeObject>> manifests) {
        List<Kind<?>> kinds = manifests.apply(cluster).stream()
                .<Kind<?>>map(KubeObject::kind)
                .distinct()
                .toList();
        if (kinds.stream()
                .allMatch(kind ->
                        !CustomDefinition.isCustom(kind) && KindSpec.isAlwaysRead(cluster.controlPlane(), kind))) {
            return cluster;
        }
        return read(cluster, connection, reader -> {
            reader.definitionsOf(
                    kinds.stream().filter(CustomDefinition::isCustom).toList());
            for (KubeObject manifest : manifests.apply(reader.cluster)) {
                reader.objectsLike(manifest.kind()
                        .atVersion(manifest.json().string("apiVersion"))
                        .key(manifest.namespace(), manifest.name()));
            }
        });
    }

    /** What any later plan may need: every kind that asks for it, and the objects that quotas count. */
    public static Cluster forSnapshot(Cluster cluster, Connection connection) {
        return read(cluster, connection, reader -> {
            for (KindSpec<?> spec : KindSpec.all(cluster.controlPlane())) {
                if (spec.isOnDemand() && !spec.reads().isEmpty()) {
                    List<String> only =
                            spec.kind().isNamespaced() ? cluster.coverage().namespaces() : List.of();
                    reader.list(
                            spec.kind(),
                            only.isEmpty() ? "" : only.get(0),
                            spec.reads().get(0));
                }
            }
            reader.undefinedKinds();
            reader.counted();
        });
    }

    private static Cluster read(Cluster cluster, Connection connection, Work work) {
        try (ApiClient client = connection.open()) {
            OnDemand reader = new OnDemand(cluster, client);
            work.run(reader);
            return reader.cluster;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnreadableClusterException("interrupted while reading the cluster");
        }
    }

    /** Discovery is open to all, so a kind that is not served shows even where definitions are forbidden. */
    private void definitionsOf(List<Kind<?>> kinds) throws InterruptedException {
        for (String group : kinds.stream().map(Kind::group).distinct().toList()) {
            List<CustomDefinition> served = new ArrayList<>();
            boolean isWhole = discover(group, served);
            for (CustomDefinition outline : served) {
                if (kinds.contains(outline.definedKind())) {
                    cluster = cluster.with(outline);
                    add(lister.get(outline.key()));
                }
            }
            kinds.stream()
                    .filter(kind -> isWhole && kind.group().equals(group))
                    .forEach(kind -> listed(CustomDefinition.KIND, CustomDefinition.partFor(kind)));
        }
    }

    /** The kinds of aggregated API servers, and all custom ones where definitions are forbidden. */
    private void undefinedKinds() throws InterruptedException {
        Set<String> defined = cluster.list(CustomDefinition.KIND).stream()
                .map(definition -> definition.definedKind().group())
                .collect(Collectors.toSet());
        Reply groups = client.get("/apis");
        List<CustomDefinition> served = new ArrayList<>();
        for (JsonObject group : groups.body().objects("groups")) {
            String name = group.string("name");
            if (!defined.contains(name) && Schema.isCustomGroup(name)) {
                discover(name, served);
            }
        }
        served.forEach(outline -> cluster = cluster.with(outline));
        if (groups.isOk()) {
            listed(CustomDefinition.KIND, "");
        }
    }

    /** Adds the kinds that the group serves, and tells whether those are all. */
    private boolean discover(String group, List<CustomDefinition> served) throws InterruptedException {
        Reply reply = client.get("/apis/" + Lister.encoded(group));
        boolean isWhole = reply.isOk() || reply.code() == Reply.NOT_FOUND;
        Map<Kind<?>, List<String>> versions = new LinkedHashMap<>();
        for (JsonObject version : reply.body().objects("versions")) {
            String apiVersion = version.string("groupVersion");
            Reply resources = client.get("/apis/" + apiVersion);
            isWhole &= resources.isOk();
            resources.body().objects("resources").stream()
                    .filter(each -> !each.string("name").contains("/"))
                    .map(each ->
                            Kind.other(apiVersion, each.string("kind"), each.string("name"), each.bool("namespaced")))
                    .forEach(kind -> versions.computeIfAbsent(kind, unused -> new ArrayList<>())
                            .add(version.string("version")));
        }
        versions.forEach((kind, names) -> served.add(CustomDefinition.discovered(kind, names)));
        return isWhole;
    }

    private void counted() throws InterruptedException {
        List<Kind<?>> kinds = Stream.concat(
                        Schema.resources().stream().map(Resource::kind),
                        cluster.list(CustomDefinition.KIND).stream().map(CustomDefinition::definedKind))
                .toList();
        for (ResourceQuota quota : cluster.list(Kinds.QUOTA)) {
            for (Kind<?> kind : kinds) {
                if (kind.isNamespaced()
                        && QuotaUsage.counts(quota, kind)
                        && isUnread(kind.key(quota.namespace(), ""))) {
                    list(kind, quota.namespace(), Read.only(Read::outline));
                }
            }
        }
    }

    /** All of its kind in its namespace, since a quota may count them; or else the object alone. */
    private void objectsLike(Key key) throws InterruptedException {
        Kind<?> kind = key.kind();
        if (!isUnread(key) || (CustomDefinition.isCustom(kind) && CustomDefinition.of(cluster, kind) == null)) {
            return;
        }
        if (kind.isNamespaced()) {
            list(kind, key.namespace(), Read.ALL);
        } else if (!key.name().isEmpty() && add(lister.get(key))) {
            listed(kind, key.name());
        }
    }

    private boolean isUnread(Key key) {
        return !KindSpec.isAlwaysRead(cluster.controlPlane(), key.kind()) && !KindSpec.isListed(cluster, key);
    }

    private void list(Kind<?> kind, String namespace, Read read) throws InterruptedException {
        if (add(lister.list(kind, namespace, "", read))) {
            listed(kind, namespace);
        }
    }

    /** Tells whether the read was allowed. As for any other, no answer rests on one that failed. */
    private boolean add(Listed listed) {
        if (listed.end().isFailure()) {
            throw new UnreadableClusterException(
                    "cannot read " + listed.kind().qualifiedPlural() + " of the cluster at " + client.server() + ": "
                            + listed.end().describe());
        }
        listed.objects().forEach(object -> cluster = cluster.with(object));
        boolean isForbidden = listed.end().code() == Reply.FORBIDDEN;
        if (isForbidden && KindSpec.in(cluster.controlPlane(), listed.kind()).isOnDemand()) {
            cluster = cluster.withCoverage(cluster.coverage().withUnknown(listed.kind(), Coverage.Gap.FORBIDDEN));
        }
        return !isForbidden;
    }

    private void listed(Kind<?> kind, String part) {
        cluster = cluster.withCoverage(cluster.coverage().withListed(List.of(Coverage.part(kind, part))));
    }
}
