package dev.berth.engine.plugins.services;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.admission.ServiceDefaults;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Validation;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.remedy.ManualRefusal;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives a Service its cluster IP and node ports. */
public final class ServiceAddresses implements AdmissionPlugin, Guarantor {
    private static final int FIRST_NODE_PORT = 30_000;
    private static final int NODE_PORTS = 2768;
    /** Far from the round numbers that manifests ask for, which a port that berth gave out must not block. */
    private static final int FIRST_GIVEN = 1557;

    private static final int ADDRESSES = 1 << 16;

    /** A replacement that leaves its addresses out keeps those that it had. */
    @Override
    public void mutate(AdmissionRequest request) {
        if (!request.kind().equals(Kinds.SERVICE) || !request.changesContent()) {
            return;
        }
        JsonObject before = request.oldObject() instanceof Service old ? old.specJson() : JsonObject.EMPTY;
        JsonObject spec = withoutLeftovers(request.object().specJson(), before);
        if (spec.string("type").equals("ExternalName")) {
            request.replaceSpec(withNodePorts(request, spec, before));
            return;
        }

        String address = spec.string("clusterIP", before.string("clusterIP"));
        if (address.isEmpty()) {
            address = freeAddress(request);
        }
        boolean anyFamily = address.equals("None") && !spec.has("selector");
        spec = spec.with("clusterIP", address)
                .withDefault("clusterIPs", List.of(address))
                .withDefault("ipFamilies", anyFamily ? List.of("IPv4", "IPv6") : List.of("IPv4"))
                .withDefault("ipFamilyPolicy", anyFamily ? "RequireDualStack" : "SingleStack");
        request.replaceSpec(withNodePorts(request, spec, before));
    }

    /** The range of node ports is the default one, unless a Service shows that the cluster has another. */
    @Override
    public void validate(AdmissionRequest request) {
        if (!request.kind().equals(Kinds.SERVICE)
                || !request.changesContent()
                || !ServiceDefaults.opensNodePorts(request.object().specJson())) {
            return;
        }
        Set<Long> taken = request.cluster().list(Kinds.SERVICE).stream()
                .flatMap(ServiceAddresses::nodePortsOf)
                .collect(Collectors.toSet());
        boolean hasDefaultRange = taken.stream().allMatch(ServiceAddresses::isInDefaultRange);
        Stream.ofNullable(request.cluster().get(request.object().key()))
                .flatMap(ServiceAddresses::nodePortsOf)
                .forEach(taken::remove);
        Set<String> own = new HashSet<>();
        Validation.ofContent(request.gates(), request.object(), root -> {
                    for (Field port : root.get("spec").get("ports").items()) {
                        port.get("nodePort").ifSet(wanted -> {
                            if (taken.contains(wanted.number())
                                    || !own.add(wanted.number()
                                            + port.get("protocol").text())) {
                                wanted.invalid("provided port is already allocated");
                            } else if (hasDefaultRange && !isInDefaultRange(wanted.number())) {
                                wanted.invalid(
                                        "provided port is not in the valid range. The range of valid ports is 30000-32767");
                            }
                        });
                    }
                })
                .forEach(error -> request.refuse(new Invalid(error)));
    }

    private static Stream<Long> nodePortsOf(KubeObject service) {
        return service.specJson().objects("ports").stream()
                .map(port -> port.number("nodePort", 0))
                .filter(port -> port > 0);
    }

    private static boolean isInDefaultRange(long port) {
        return port >= FIRST_NODE_PORT && port < FIRST_NODE_PORT + NODE_PORTS;
    }

    /** A change of type drops the fields that only the old type could have, unless the change sets them anew. */
    private static JsonObject withoutLeftovers(JsonObject spec, JsonObject before) {
        List<String> unwanted = new ArrayList<>();
        if (!spec.string("type").equals("LoadBalancer")) {
            unwanted.addAll(List.of("allocateLoadBalancerNodePorts", "loadBalancerClass"));
        }
        if (!ServiceDefaults.isExternallyAccessible(spec)) {
            unwanted.add("externalTrafficPolicy");
        }
        if (!ServiceRules.checksHealth(spec)) {
            unwanted.add("healthCheckNodePort");
        }
        if (spec.string("type").equals("ExternalName")) {
            unwanted.addAll(List.of("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"));
        }
        JsonObject kept = spec;
        for (String field : unwanted) {
            kept = Objects.equals(spec.get(field), before.get(field)) ? kept.without(field) : kept;
        }
        return kept;
    }

    private static String freeAddress(AdmissionRequest request) {
        Key key = request.object().key();

        return IntStream.range(0, ADDRESSES)
                .map(step -> Math.floorMod(key.hashCode() + step, ADDRESSES))
                .filter(host -> host > 0xFF && host < ADDRESSES - 1)
                .mapToObj(host -> "10.96." + (host >> 8) + "." + (host & 0xFF))
                .filter(address -> request.cluster()
                        .keys(Index.SERVICES_BY_ADDRESS, address)
                        .isEmpty())
                .findFirst()
                .orElseGet(() -> exhausted(request, "a serviceIP", "None"));
    }

    private static JsonObject withNodePorts(AdmissionRequest request, JsonObject spec, JsonObject before) {
        Map<String, Integer> held = new HashMap<>();
        before.objects("ports").forEach(port -> held.put(port.string("name"), port.integer("nodePort", 0)));
        if (!ServiceDefaults.opensNodePorts(spec)) {
            return spec.editEach(
                    "ports", port -> held.containsValue(port.integer("nodePort", 0)) ? port.without("nodePort") : port);
        }
        Set<Integer> taken = new HashSet<>();
        Stream.concat(
                        Stream.of(spec),
                        request.cluster().list(Kinds.SERVICE).stream().map(KubeObject::specJson))
                .forEach(other -> other.objects("ports").forEach(port -> taken.add(port.integer("nodePort", 0))));
        return spec.editEach("ports", port -> {
            int kept = held.getOrDefault(port.string("name"), 0);
            if (port.has("nodePort") || !ServiceDefaults.allocatesNodePorts(spec)) {
                return port;
            }
            return port.with(
                    "nodePort",
                    kept > 0
                            ? kept
                            : IntStream.range(0, NODE_PORTS)
                                    .map(step -> FIRST_NODE_PORT + (FIRST_GIVEN + step) % NODE_PORTS)
                                    .filter(taken::add)
                                    .findFirst()
                                    .orElseGet(() -> exhausted(request, "a nodePort", FIRST_NODE_PORT)));
        });
    }

    /** The stand-in lets the chain go on. It is never stored. */
    private static <T> T exhausted(AdmissionRequest request, String what, T standIn) {
        String message = "Internal error occurred: failed to allocate " + what + ": range is full";
        request.refuse(new ManualRefusal(
                message,
                denial -> new ApiException(500, "InternalError", message),
                "delete a Service that holds " + what));
        return standIn;
    }
}
