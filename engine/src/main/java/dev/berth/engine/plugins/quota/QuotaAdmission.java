package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The ResourceQuota plugin's verdict. Like upstream's, it goes by each quota's status, which trails the spec. */
final class QuotaAdmission {
    private static final Set<String> MUST_BE_STATED =
            Set.of("cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory");

    private QuotaAdmission() {}

    /** The quotas that admission holds the object against. */
    static List<ResourceQuota> applying(Cluster cluster, KubeObject object) {
        List<ResourceQuota> quotas = cluster.list(Kinds.QUOTA, object.namespace());
        quotas.removeIf(quota -> object instanceof Event
                || QuotaUsage.limitsOn(object.kind(), quota.statusHard()).isEmpty()
                || !QuotaScopes.select(quota.scopes(), object)
                || (object instanceof Pod pod && QuotaScopes.areInDoubt(quota.scopes(), pod, cluster.coverage())));
        return quotas;
    }

    /** An update pays only for what it adds. */
    static void charge(AdmissionRequest request) {
        Cluster cluster = request.cluster();
        KubeObject before = request.oldObject();
        KubeObject object = request.object();
        List<ResourceQuota> quotas = mayAdd(request) ? applying(cluster, object) : List.of();
        if (quotas.isEmpty()) {
            return;
        }
        for (ResourceQuota quota : quotas) {
            checkStated(cluster, quota, object, request);
        }
        Resources whole = QuotaCharges.of(object, cluster.now());

        for (ResourceQuota quota : quotas) {
            Resources added = before != null && QuotaScopes.select(quota.scopes(), before)
                    ? whole.minus(QuotaCharges.of(before, cluster.now()))
                    : whole;
            Resources requested = limitedPart(quota, added);
            if (!requested.isEmpty()) {
                request.charge(take(quota, requested, request));
            }
        }
    }

    private static boolean mayAdd(AdmissionRequest request) {
        KubeObject object = request.object();
        if (request.oldObject() instanceof Pod old) {
            return request.subresource().equals(AdmissionRequest.RESIZE)
                    || old.spec().hasDeadline() != Kinds.POD.cast(object).spec().hasDeadline();
        }
        return request.oldObject() == null
                || (request.changesContent() && (object instanceof PersistentVolumeClaim || object instanceof Service));
    }

    /** What of a charge is above zero and has a limit in the quota. */
    static Resources limitedPart(ResourceQuota quota, Resources charge) {
        Resources hard = quota.statusHard();
        return charge.only(name -> hard.has(name) && charge.get(name).signum() > 0);
    }

    private static ResourceQuota take(ResourceQuota quota, Resources requested, AdmissionRequest request) {
        Resources total = quota.used().plus(requested);
        Resources over = requested.only(
                name -> total.get(name).exceeds(quota.statusHard().get(name)));
        if (!over.isEmpty() && !mayExist(quota, over, request)) {
            Resources used = quota.used().only(over::has);
            Resources hard = quota.statusHard().only(over::has);
            request.refuse(new QuotaFull(
                    quota.key(),
                    over,
                    used,
                    hard,
                    "exceeded quota: " + quota.name() + ", requested: " + over + ", used: " + used + ", limited: "
                            + hard));
        }
        return using(quota, total);
    }

    static ResourceQuota using(ResourceQuota quota, Resources total) {
        return Kinds.QUOTA.view(quota.json().withIn("status", "used", total.toJson()));
    }

    private static void checkStated(Cluster cluster, ResourceQuota quota, KubeObject object, AdmissionRequest request) {
        Resources limits = QuotaUsage.limitsOn(object.kind(), quota.statusHard());
        // A LimitRange that was not read may supply the values.
        if (object instanceof Pod pod && cluster.coverage().knows(Kinds.LIMIT_RANGE, pod.namespace())) {
            SortedMap<String, List<String>> missing =
                    unstated(pod.spec(), limits.only(MUST_BE_STATED::contains).names());
            if (!missing.isEmpty()) {
                request.refuse(new QuotaNeedsValues(quota.key(), missing));
            }
        }
        if (!quota.used().names().containsAll(limits.names())) {
            request.refuse(new QuotaFull(
                    quota.key(),
                    Resources.NONE,
                    Resources.NONE,
                    Resources.NONE,
                    "status unknown for quota: " + quota.name() + ", resources: " + String.join(",", limits.names())));
        }
    }

    private static SortedMap<String, List<String>> unstated(PodSpec spec, Set<String> tracked) {
        SortedMap<String, List<String>> missing = new TreeMap<>();
        if (tracked.isEmpty()
                || !spec.podLevelRequests().isEmpty()
                || !spec.podLevelLimits().isEmpty()) {
            return missing;
        }
        for (Container container : spec.allContainers()) {
            Map<String, Quantity> stated = new HashMap<>();
            QuotaCharges.addCompute(container.requests(), container.limits(), stated);
            for (String resource : tracked) {
                if (!stated.containsKey(resource)) {
                    missing.computeIfAbsent(resource, unused -> new ArrayList<>())
                            .add(container.name());
                }
            }
        }
        missing.values().forEach(Collections::sort);
        return missing;
    }

    /** An object of a kind that was not read may be one of those counted, unless berth sees enough others to fill the quota. */
    private static boolean mayExist(ResourceQuota quota, Resources over, AdmissionRequest request) {
        Cluster cluster = request.cluster();
        Kind<?> kind = request.kind();
        if (cluster.controlPlane().models(kind)
                || QuotaUsage.isCountable(cluster, kind.qualifiedPlural(), quota.namespace())) {
            return false;
        }
        Quantity seen = Quantity.of(cluster.count(kind, quota.namespace()));
        return over.names().stream()
                .allMatch(name -> quota.statusHard().get(name).exceeds(seen));
    }
}
