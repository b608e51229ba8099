package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.framework.admission.ServiceDefaults;
import dev.berth.engine.plugins.devices.ResourceClaim;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each kind of object costs, under the names that quotas use, and which kind each of those names counts. */
final class QuotaCharges {
    private static final String COUNT = "count/";
    private static final String REQUESTS = "requests.";
    private static final String PER_CLASS = ".storageclass.storage.k8s.io/";
    private static final String PER_DEVICE_CLASS = ".deviceclass.resource.k8s.io/devices";
    private static final String CLAIMS = "persistentvolumeclaims";
    private static final String SERVICES = "services";
    private static final Quantity ONE = Quantity.of(1);
    private static final List<String> COMPUTE = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);
    /** Core kinds that are also counted under their bare plural. */
    private static final Set<String> BARE_COUNTS = Set.of(
            "configmaps", CLAIMS, Resources.PODS, "replicationcontrollers", "resourcequotas", "secrets", SERVICES);

    private static final Resources FINISHED_POD = Resources.NONE.with(COUNT + Resources.PODS, ONE);

    private QuotaCharges() {}

    /** What an admitted object costs, under every name that a quota may use for it. */
    static Resources of(KubeObject object, Instant now) {
        if (object instanceof Pod pod && !holdsCompute(pod, now)) {
            return FINISHED_POD;
        }
        Map<String, Quantity> charge = new HashMap<>();
        String plural = object.kind().qualifiedPlural();
        charge.put(COUNT + plural, ONE);
        if (BARE_COUNTS.contains(plural)) {
            charge.put(plural, ONE);
        }
        if (object instanceof Pod pod) {
            addCompute(pod.requests(), pod.limits(), charge);
        } else if (object instanceof PersistentVolumeClaim claim) {
            addStorage(claim, charge);
        } else if (object instanceof ResourceClaim claim) {
            claim.mostDevicesByClass().forEach((name, most) -> charge.put(name + PER_DEVICE_CLASS, Quantity.of(most)));
        } else if (object instanceof Service) {
            addPorts(object.specJson(), charge);
        }
        return Resources.of(charge);
    }

    /** The qualified plural of the kind that a quota's resource measures; empty if it measures nothing. */
    static String measuredBy(String resource) {
        if (resource.startsWith(COUNT)) {
            return resource.substring(COUNT.length());
        }
        if (BARE_COUNTS.contains(resource)) {
            return resource;
        }
        if (resource.equals(REQUESTS + Resources.STORAGE) || resource.contains(PER_CLASS)) {
            return CLAIMS;
        }
        if (resource.startsWith(SERVICES + ".") && !resource.contains("/")) {
            return SERVICES;
        }
        if (resource.endsWith(PER_DEVICE_CLASS)) {
            return ResourceClaim.KIND.qualifiedPlural();
        }
        boolean compute = resource.startsWith(REQUESTS)
                || Resources.isHugePages(resource)
                || COMPUTE.contains(resource.startsWith("limits.") ? resource.substring("limits.".length()) : resource);
        return compute ? Resources.PODS : "";
    }

    private static boolean holdsCompute(Pod pod, Instant now) {
        Instant lapses = QuotaUsage.lapsesAt(pod);
        return !pod.isFinished() && (lapses == null || now.isBefore(lapses));
    }

    static void addCompute(Resources requests, Resources limits, Map<String, Quantity> charge) {
        requests.forEach((name, amount) -> {
            if (COMPUTE.contains(name) || Resources.isHugePages(name)) {
                charge.put(name, amount);
                charge.put(REQUESTS + name, amount);
            } else if (Resources.isExtended(name)) {
                charge.put(REQUESTS + name, amount);
            }
        });
        limits.only(COMPUTE::contains).forEach((name, amount) -> charge.put("limits." + name, amount));
    }

    private static void addStorage(PersistentVolumeClaim claim, Map<String, Quantity> charge) {
        Quantity size = claim.request()
                .max(Resources.from(claim.statusJson().object("allocatedResources"))
                        .get(Resources.STORAGE));
        Quantity bytes = Quantity.of(size.value(), size.format());
        charge.put(REQUESTS + Resources.STORAGE, bytes);
        if (!claim.className().isEmpty()) {
            charge.put(claim.className() + PER_CLASS + CLAIMS, ONE);
            charge.put(claim.className() + PER_CLASS + REQUESTS + Resources.STORAGE, bytes);
        }
    }

    private static void addPorts(JsonObject spec, Map<String, Quantity> charge) {
        long nodePorts = spec.objects("ports").stream()
                .filter(port -> ServiceDefaults.allocatesNodePorts(spec) || port.has("nodePort"))
                .count();
        charge.put("services.nodeports", Quantity.of(nodePorts));
        charge.put("services.loadbalancers", Quantity.of(spec.string("type").equals("LoadBalancer") ? 1 : 0));
    }
}
