package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.KindSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who counts against a quota, and by how much. */
public final class QuotaUsage {
    private QuotaUsage() {}

    /** Whether the quota's scopes select the object, and its spec or status limits something of the object's kind. */
    public static boolean covers(ResourceQuota quota, KubeObject object) {
        return quota.namespace().equals(object.namespace())
                && !limitsOn(object.kind(), quota.specHard().orElse(quota.statusHard()))
                        .isEmpty()
                && QuotaScopes.select(quota.scopes(), object);
    }

    /** The usage that the quota controller would find. For a kind that was not read, the quota's own figure stands. */
    public static Resources recount(Cluster cluster, ResourceQuota quota) {
        Map<String, Quantity> used = new TreeMap<>();
        Map<String, List<String>> resourcesByKind =
                Lists.groupBy(quota.specHard().names(), QuotaCharges::measuredBy);
        resourcesByKind.remove("");
        resourcesByKind.forEach((plural, resources) -> {
            boolean countable = isCountable(cluster, plural, quota.namespace());
            resources.forEach(resource ->
                    used.put(resource, countable ? Quantity.ZERO : quota.used().get(resource)));
            for (KubeObject object : countable ? selected(cluster, quota, plural) : List.<KubeObject>of()) {
                Resources charge = QuotaCharges.of(object, cluster.now());
                resources.forEach(resource -> used.merge(resource, charge.get(resource), Quantity::plus));
            }
        });
        return Resources.of(used);
    }

    /** The quota once its controller has caught up with its spec and with the cluster. */
    public static ResourceQuota recounted(Cluster cluster, ResourceQuota quota) {
        return counted(quota, recount(cluster, quota));
    }

    static ResourceQuota counted(ResourceQuota quota, Resources used) {
        return Kinds.QUOTA.view(quota.json()
                .with(
                        "status",
                        JsonObject.of(
                                "hard", quota.specJson().get("hard"), "used", used.isEmpty() ? null : used.toJson())));
    }

    /** When a pod that outstays its deletion, as on a lost node, stops counting: after one more grace period. */
    public static @Nullable Instant lapsesAt(Pod pod) {
        Instant deadline = pod.deletionDeadline();
        return deadline == null
                ? null
                : deadline.plusSeconds(pod.metadata().integer("deletionGracePeriodSeconds", 0) + 1L);
    }

    /** The objects that hold some of one resource of the quota. */
    public static List<KubeObject> users(Cluster cluster, ResourceQuota quota, String resource) {
        List<KubeObject> users = selected(cluster, quota, QuotaCharges.measuredBy(resource));
        users.removeIf(
                object -> QuotaCharges.of(object, cluster.now()).get(resource).isZero());
        return users;
    }

    /** The part of a quota's limits that measures the kind. */
    static Resources limitsOn(Kind<?> kind, Resources hard) {
        String plural = kind.qualifiedPlural();
        return hard.only(resource -> QuotaCharges.measuredBy(resource).equals(plural));
    }

    private static List<KubeObject> selected(Cluster cluster, ResourceQuota quota, String plural) {
        List<KubeObject> objects = new ArrayList<>();
        for (Kind<?> kind : cluster.kinds()) {
            if (kind.isNamespaced() && kind.qualifiedPlural().equals(plural)) {
                objects.addAll(cluster.list(kind, quota.namespace()));
            }
        }
        List<Requirement> scopes = quota.scopes();
        objects.removeIf(object -> !QuotaScopes.select(scopes, object));
        return objects;
    }

    /** Whether the cluster value holds all that a quota counts under this plural. */
    static boolean isCountable(Cluster cluster, String plural, String namespace) {
        Kind<?> kind = Stream.concat(cluster.controlPlane().kinds().stream(), cluster.kinds().stream())
                .filter(each -> each.qualifiedPlural().equals(plural))
                .findFirst()
                .orElse(null);
        if (kind == null) {
            return cluster.coverage().simulated();
        }
        return cluster.controlPlane().models(kind)
                ? cluster.coverage().knows(kind, namespace)
                : KindSpec.isListed(cluster, kind.key(namespace, ""));
    }

    public static boolean counts(ResourceQuota quota, Kind<?> kind) {
        return !limitsOn(kind, quota.specHard()).isEmpty();
    }
}
