package dev.berth.engine.plugins.services;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the slices of each Service with a selector. Only clients read them, so a forecast spares itself the work. */
public final class EndpointSlices extends NamedController {
    private static final String MANAGED_BY = "endpointslice.kubernetes.io/managed-by";
    private static final String MANAGER = "endpointslice-controller.k8s.io";
    private static final String HEADLESS = "service.kubernetes.io/headless";
    private static final int MOST_ENDPOINTS = 100;

    public EndpointSlices() {
        super("endpoint-slice-controller", Kinds.POD, Kinds.SERVICE, EndpointSlice.KIND);
    }

    @Override
    public boolean runsWith(Options options) {
        return options.served();
    }

    /** So a rollout's many changes are taken together. */
    @Override
    public boolean isSlow() {
        return true;
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(Kinds.SERVICE));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        KubeObject object = change.latest();
        if (object instanceof Service) {
            queue.enqueue(object.key());
        } else if (object instanceof EndpointSlice slice && isManaged(slice)) {
            queue.enqueue(Kinds.SERVICE.key(slice.namespace(), slice.labels().getOrEmpty(EndpointSlice.SERVICE_LABEL)));
        } else if (object instanceof Pod pod && (!pod.address().isEmpty() || lacksAddress(pod))) {
            Labels before = change.before() instanceof Pod was ? was.labels() : pod.labels();
            Stream.of(pod.labels(), before)
                    .distinct()
                    .flatMap(labels -> queue.cluster().selecting(Kinds.SERVICE, pod.namespace(), labels).stream())
                    .forEach(service -> queue.enqueue(service.key()));
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Cluster cluster = api.cluster();
        if (!(cluster.get(key) instanceof Service service)
                || service.isTerminating()
                || !service.hasSelector()
                || !cluster.coverage().knows(Kinds.POD, key.namespace())) {
            return;
        }
        new Backends(cluster, key)
                .pods().stream().filter(EndpointSlices::lacksAddress).forEach(pod -> giveAddress(pod, api));
        Map<List<JsonObject>, Map<String, JsonObject>> unplaced = wanted(api.cluster(), service);
        Map<EndpointSlice, List<JsonObject>> kept = new LinkedHashMap<>();
        for (EndpointSlice slice : EndpointSlice.of(cluster, key)) {
            if (isManaged(slice)) {
                Map<String, JsonObject> alike =
                        unplaced.getOrDefault(slice.json().objects("ports"), new HashMap<>());
                kept.put(
                        slice,
                        slice.json().objects("endpoints").stream()
                                .flatMap(each -> Stream.ofNullable(
                                        alike.remove(each.object("targetRef").string("name"))))
                                .collect(Collectors.toCollection(ArrayList::new)));
            }
        }
        // A Service without endpoints has one slice that says so.
        boolean needsBlank = unplaced.isEmpty();
        for (Map.Entry<EndpointSlice, List<JsonObject>> each : kept.entrySet()) {
            EndpointSlice slice = each.getKey();
            List<JsonObject> ports = slice.json().objects("ports");
            List<JsonObject> endpoints = filled(each.getValue(), unplaced.getOrDefault(ports, new HashMap<>()));
            if (endpoints.isEmpty() && !needsBlank) {
                api.delete(slice.key());
            } else {
                api.edit(
                        slice.key(),
                        json -> content(json, service, endpoints.isEmpty() ? List.of() : ports, endpoints));
                needsBlank = false;
            }
        }
        if (needsBlank) {
            create(service, List.of(), List.of(), api);
        }
        unplaced.forEach((ports, left) -> {
            while (!left.isEmpty()) {
                create(service, ports, filled(new ArrayList<>(), left), api);
            }
        });
    }

    private static boolean lacksAddress(Pod pod) {
        return pod.address().isEmpty() && pod.phase().equals("Running");
    }

    /** No network is played, so a pod needs an address only as an endpoint. The revision makes it unique in 10.128.0.0/9. */
    private static void giveAddress(Pod pod, Api api) {
        long host = api.cluster().revision();
        String address = "10." + (128 + ((host >> 16) & 0x7F)) + "." + ((host >> 8) & 0xFF) + "." + (host & 0xFF);
        api.editStatus(
                pod.key(),
                status -> status.with("podIP", address).with("podIPs", List.of(JsonObject.of("ip", address))));
    }

    private static boolean isManaged(EndpointSlice slice) {
        return MANAGER.equals(slice.labels().get(MANAGED_BY));
    }

    private static List<JsonObject> filled(List<JsonObject> endpoints, Map<String, JsonObject> from) {
        for (Iterator<JsonObject> next = from.values().iterator();
                next.hasNext() && endpoints.size() < MOST_ENDPOINTS;
                next.remove()) {
            endpoints.add(next.next());
        }
        return endpoints;
    }

    /** By their ports, which a slice's endpoints share, and then by the pod's name. */
    private static Map<List<JsonObject>, Map<String, JsonObject>> wanted(Cluster cluster, Service service) {
        Map<List<JsonObject>, Map<String, JsonObject>> wanted = new LinkedHashMap<>();
        for (Pod pod : new Backends(cluster, service.key()).pods()) {
            if (!pod.address().isEmpty()) {
                List<JsonObject> ports = service.specJson().objects("ports").stream()
                        .filter(port -> Service.targetOn(port, pod) > 0)
                        .map(port -> JsonObject.of("name", port.string("name"))
                                .with("port", Service.targetOn(port, pod))
                                .with("protocol", port.string("protocol", "TCP"))
                                .with("appProtocol", port.get("appProtocol")))
                        .toList();
                wanted.computeIfAbsent(ports, unused -> new LinkedHashMap<>())
                        .put(pod.name(), endpoint(cluster, service, pod));
            }
        }
        return wanted;
    }

    private static JsonObject endpoint(Cluster cluster, Service service, Pod pod) {
        Node node = cluster.get(Kinds.NODE, pod.nodeName());
        JsonObject conditions = JsonObject.of("ready", service.publishesUnreadyPods() || service.countsAsReady(pod))
                .with("serving", pod.isReady())
                .with("terminating", pod.isTerminating());
        boolean hasDnsName = pod.specJson().string("subdomain").equals(service.name());
        return JsonObject.of("addresses", List.of(pod.address()), "conditions", conditions)
                .with("hostname", hasDnsName ? pod.specJson().get("hostname") : null)
                .withNonEmpty("nodeName", pod.nodeName())
                .with("targetRef", pod.reference().without("apiVersion"))
                .with("zone", node == null ? null : node.labels().get(Labels.ZONE));
    }

    private static void create(Service service, List<JsonObject> ports, List<JsonObject> endpoints, Api api) {
        JsonObject blank = EndpointSlice.KIND
                .controlledBy(service, "", JsonObject.of("generateName", service.name() + "-"))
                .with("addressType", "IPv4");
        api.create(EndpointSlice.KIND.view(content(blank, service, ports, endpoints)));
    }

    private static JsonObject content(
            JsonObject slice, Service service, List<JsonObject> ports, List<JsonObject> endpoints) {
        JsonObject labels = service.labels()
                .json()
                .with(EndpointSlice.SERVICE_LABEL, service.name())
                .with(MANAGED_BY, MANAGER)
                .with(HEADLESS, service.specJson().string("clusterIP").equals("None") ? "" : null);
        return slice.withIn("metadata", "labels", labels)
                .withNonEmpty("ports", ports)
                .withNonEmpty("endpoints", endpoints);
    }
}
