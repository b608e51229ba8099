package dev.berth.engine.plugins.services;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.IpAddress;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.ServiceDefaults;
import dev.berth.engine.framework.admission.validation.ContainerRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Services. */
public final class ServiceRules {
    /** Services bear only on scores, so guard needs none. */
    public static final KindSpec<Service> KIND = KindSpec.of(Kinds.SERVICE, Absence.TRACED)
            .notMirrored()
            .specDefaults(ServiceDefaults::spec)
            .firstStatus(JsonObject.of("loadBalancer", JsonObject.EMPTY))
            .specValidation(ServiceRules::check)
            .specUpdateValidation(ServiceRules::checkUpdate);

    private static final int LONGEST_AFFINITY = 86_400;

    private ServiceRules() {}

    static void check(Field spec) {
        Field type = spec.get("type");
        Field ports = spec.get("ports");
        boolean headless = spec.get("clusterIP").is("None");
        if (!ports.isSet() && !headless && !type.is("ExternalName")) {
            ports.required("");
        }
        if (type.is("ExternalName")) {
            if (spec.get("externalName").requireText()) {
                spec.get("externalName")
                        .holding(spec.get("externalName").text().replaceFirst("\\.$", ""))
                        .matches(Format.DNS_SUBDOMAIN);
            }
        } else if (headless && !type.is("ClusterIP")) {
            spec.get("clusterIPs")
                    .entry("0")
                    .holding("None")
                    .invalid("may not be set to 'None' for " + type.text() + " services");
        }
        Set<String> names = new HashSet<>();
        for (Field port : ports.items()) {
            if (port.has("name") || ports.array().size() > 1) {
                port.get("name").require(Format.DNS_LABEL);
                port.get("name").ifSet(name -> name.uniqueIn(names));
            }
            ContainerRules.portNumber(port.get("port"));
            port.get("protocol").oneOf("SCTP", "TCP", "UDP");
            ContainerRules.portReference(port.get("targetPort"));
            port.get("appProtocol").ifSet(protocol -> protocol.matches(Format.QUALIFIED_NAME));
        }
        MetadataRules.labels(spec.get("selector"));
        spec.get("sessionAffinity").oneOf("ClientIP", "None");
        Field timeout = spec.get("sessionAffinityConfig").get("clientIP").get("timeoutSeconds");
        if (timeout.isSet() && (timeout.number() < 1 || timeout.number() > LONGEST_AFFINITY)) {
            timeout.invalid("must be greater than 0 and less than " + LONGEST_AFFINITY);
        }
        addresses(spec);
        type.oneOf("ClusterIP", "ExternalName", "LoadBalancer", "NodePort");
        for (Field port : type.is("ClusterIP") ? ports.items() : List.<Field>of()) {
            port.get("nodePort").forbiddenIfSet("may not be used when `type` is 'ClusterIP'");
        }
        Set<String> served = new HashSet<>();
        for (Field port : ports.items()) {
            String identity =
                    "{\"Name\":\"\",\"Protocol\":%s,\"AppProtocol\":null,\"Port\":%d,\"TargetPort\":0,\"NodePort\":0}"
                            .formatted(
                                    port.get("protocol").value(),
                                    port.get("port").number());
            if (!served.add(identity)) {
                port.duplicateAs(identity, "");
            }
        }
        balancing(spec);
        traffic(spec);
    }

    private static void addresses(Field spec) {
        if (!spec.get("clusterIP").is("None")) {
            spec.get("clusterIPs").items().forEach(address -> address.matches(Format.IP));
        }
        spec.get("ipFamilies").items().forEach(family -> family.oneOf("IPv4", "IPv6"));
        spec.get("ipFamilyPolicy").oneOf("PreferDualStack", "RequireDualStack", "SingleStack");
        for (Field external : spec.get("externalIPs").items()) {
            IpAddress address = IpAddress.parse(external.text());
            external.matches(Format.IP);
            if (address == null) {
                continue;
            }
            if (address.value().signum() == 0) {
                external.invalid("may not be unspecified (" + external.text() + ")");
            } else if (address.isIn("127.0.0.0/8", "::1/128")) {
                external.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
            }
        }
    }

    private static void balancing(Field spec) {
        // Upstream spells this one field as its struct does.
        Field ranges = spec.get("LoadBalancerSourceRanges")
                .holding(spec.get("loadBalancerSourceRanges").value());
        if (spec.get("type").is("LoadBalancer")) {
            ranges.items().forEach(range -> range.holding(range.text().strip()).matches(Format.CIDR));
            spec.get("loadBalancerClass").ifSet(name -> name.matches(Format.QUALIFIED_NAME));
        } else {
            Stream.of(ranges, spec.get("allocateLoadBalancerNodePorts"), spec.get("loadBalancerClass"))
                    .forEach(field -> field.forbiddenIfSet("may only be used when `type` is 'LoadBalancer'"));
        }
    }

    private static void traffic(Field spec) {
        Field external = spec.get("externalTrafficPolicy");
        if (ServiceDefaults.isExternallyAccessible(spec.object())) {
            external.oneOf("Cluster", "Local");
        } else {
            external.ifSet(policy -> policy.invalid("may only be set for externally-accessible services"));
        }
        if (!checksHealth(spec.object())) {
            spec.get("healthCheckNodePort")
                    .ifSet(port -> port.invalid(
                            "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"));
        }
        spec.get("internalTrafficPolicy").oneOf("Cluster", "Local");
        if (spec.hasGate("PreferSameTrafficDistribution")) {
            spec.get("trafficDistribution").oneOf("PreferClose", "PreferSameZone", "PreferSameNode");
        } else {
            spec.get("trafficDistribution").oneOf("PreferClose");
        }
    }

    static boolean checksHealth(JsonObject spec) {
        return spec.string("type").equals("LoadBalancer")
                && spec.string("externalTrafficPolicy").equals("Local");
    }

    static void checkUpdate(Field spec, JsonObject old) {
        Field address = spec.get("clusterIP");
        if (old.has("clusterIP") && address.isSet() && address.differsFrom(old.get("clusterIP"))) {
            spec.get("clusterIPs").entry("0").holding(List.of(address.text())).invalid("may not change once set");
        }
        Field balancer = spec.get("loadBalancerClass");
        if (old.string("type").equals("LoadBalancer")
                && spec.get("type").is("LoadBalancer")
                && balancer.differsFrom(old.get("loadBalancerClass"))) {
            balancer.invalid("may not change once set");
        }
    }
}
