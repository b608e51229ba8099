package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.framework.finding.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A pod's spec, in a pod or in a template. */
public final class PodRules {
    private static final int LONGEST_HOSTNAME = 64;

    private PodRules() {}

    public static void checkPod(Field pod) {
        Field spec = pod.get("spec");
        spec(spec, true);
        for (String list : List.of("containers", "initContainers")) {
            for (Field container : spec.get(list).items()) {
                Field image = container.get("image");
                if (!image.is(image.text().strip())) {
                    image.invalid("must not have leading or trailing whitespace");
                }
            }
        }
        if (spec.has("nodeName") && spec.has("schedulingGates")) {
            spec.get("nodeName").forbidden("cannot be set until all schedulingGates have been cleared");
        }
    }

    public static void checkTemplate(Field template) {
        JsonObject metadata = template.get("metadata").object();
        MetadataRules.labels(template.get("labels").holding(metadata.object("labels")));
        MetadataRules.annotations(template.get("annotations").holding(metadata.object("annotations")));
        spec(template.get("spec"), false);
        template.get("spec")
                .get("ephemeralContainers")
                .forbiddenIfSet("ephemeral containers not allowed in pod template");
    }

    private static void spec(Field spec, boolean isPod) {
        Set<String> volumes = PodVolumeRules.check(spec.get("volumes"));
        spec.get("resourceClaims").ifSet(PodRules::resourceClaims);
        ContainerRules.check(spec, volumes);
        spec.get("resources").ifSet(resources -> podLevelResources(resources, spec));
        hostNetwork(spec, isPod);
        spec.get("restartPolicy").oneOf("Always", "OnFailure", "Never");
        spec.get("dnsPolicy").oneOf("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None");
        MetadataRules.labels(spec.get("nodeSelector"));
        SecurityContextRules.ofPod(spec);
        PlacementRules.affinity(spec.get("affinity"));
        dns(spec.get("dnsConfig"), spec.get("dnsPolicy").is("None"));
        spec.get("readinessGates")
                .items()
                .forEach(gate -> gate.get("conditionType").matches(Format.QUALIFIED_NAME));
        gates(spec.get("schedulingGates"));
        PlacementRules.spread(spec.get("topologySpreadConstraints"));
        if (!spec.object().bool("hostUsers", true)) {
            for (String field : spec.setOf(
                    spec.hasGate("UserNamespacesHostNetworkSupport")
                            ? List.of("hostPID", "hostIPC")
                            : List.of("hostNetwork", "hostPID", "hostIPC"))) {
                spec.get(field.equals("hostNetwork") ? field : Words.capitalized(field))
                        .forbidden("when `hostUsers` is false");
            }
        }
        spec.get("serviceAccountName").matchesIfStated(Format.DNS_SUBDOMAIN);
        spec.get("nodeName").matchesIfStated(Format.DNS_SUBDOMAIN);
        spec.get("activeDeadlineSeconds").ifSet(deadline -> deadline.between(1, Integer.MAX_VALUE));
        spec.get("hostname").matchesIfStated(Format.DNS_LABEL);
        spec.get("subdomain").matchesIfStated(Format.DNS_LABEL);
        spec.get("hostnameOverride").ifSet(name -> hostnameOverride(name, spec));
        PlacementRules.tolerations(spec.get("tolerations"));
        for (Field alias : spec.get("hostAliases").items()) {
            alias.get("ip").matches(Format.IP);
            alias.get("hostnames").items().forEach(name -> name.matches(Format.DNS_SUBDOMAIN));
        }
        spec.get("priorityClassName").matchesIfStated(Format.DNS_SUBDOMAIN);
        spec.get("runtimeClassName").ifSet(name -> name.matches(Format.DNS_SUBDOMAIN));
        spec.get("preemptionPolicy").oneOf("PreemptLowerPriority", "Never");
        spec.get("os").ifSet(os -> os.holding(os.get("name").text()).oneOf("linux", "windows"));
        SecurityContextRules.ofSystem(spec);
    }

    private static void gates(Field gates) {
        Set<String> seen = new HashSet<>();
        for (Field gate : gates.items()) {
            Field name = gate.holding(gate.get("name").text());
            name.matches(Format.QUALIFIED_NAME);
            name.uniqueIn(seen);
        }
    }

    private static void hostNetwork(Field spec, boolean isPod) {
        for (Field container :
                spec.get("hostNetwork").isTrue() ? spec.get("containers").items() : List.<Field>of()) {
            for (Field port : container.get("ports").items()) {
                Field host = port.get("hostPort");
                if ((isPod || host.isSet())
                        && host.number() != port.get("containerPort").number()) {
                    host.invalid("must match `containerPort` when `hostNetwork` is true");
                }
            }
        }
    }

    private static void podLevelResources(Field resources, Field spec) {
        if (spec.get("os").get("name").is("windows")) {
            resources.forbidden("may not be set for a windows pod");
            return;
        }
        ResourceRules.requirements(resources, ResourceRules::podLevelName);
        PodSpec pod = new PodSpec(spec.object());
        pod.peak(Container::requests).forEach((name, total) -> {
            Field request = resources.get("requests").entry(name);
            if (request.isSet() && total.exceeds(request.quantity())) {
                request.invalid("must be greater than or equal to aggregate container requests of " + total);
            }
        });
        for (Container container : pod.allContainers()) {
            pod.podLevelLimits().forEach((name, limit) -> {
                if (!container.isInit() && container.limits().get(name).exceeds(limit)) {
                    resources
                            .get(container.field())
                            .entry(name)
                            .get("limits")
                            .holding(container.limits().get(name).toString())
                            .invalid("must be less than or equal to pod limits of " + limit);
                }
            });
        }
    }

    private static void resourceClaims(Field claims) {
        Set<String> names = new HashSet<>();
        for (Field claim : claims.items()) {
            claim.get("name").require(Format.DNS_LABEL);
            claim.get("name").uniqueIn(names);
            List<String> sources = claim.setOf(List.of("resourceClaimName", "resourceClaimTemplateName"));
            if (sources.size() != 1) {
                claim.invalidAs(
                        GoText.of(claim.value(), "PodResourceClaim"),
                        sources.isEmpty()
                                ? "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`"
                                : "at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified");
            }
            sources.forEach(source -> claim.get(source).matches(Format.DNS_SUBDOMAIN));
        }
    }

    private static void dns(Field config, boolean isAllThereIs) {
        Field servers = config.get("nameservers");
        if (isAllThereIs && !config.isSet()) {
            config.required("must provide `dnsConfig` when `dnsPolicy` is None");
        } else if (isAllThereIs && !servers.isSet()) {
            servers.required("must provide at least one DNS nameserver when `dnsPolicy` is None");
        }
        if (servers.array().size() > 3) {
            servers.invalid("must not have more than 3 nameservers");
        }
        servers.items().forEach(server -> server.matches(Format.IP));
        if (config.get("searches").array().size() > 32) {
            config.get("searches").invalid("must not have more than 32 search paths");
        }
        for (Field search : config.get("searches").items()) {
            // A search path may be the root, end in a dot and hold underscores.
            if (!search.hasGate("RelaxedDNSSearchValidation")) {
                search.holding(search.text().replaceFirst("\\.$", "")).matches(Format.DNS_SUBDOMAIN);
            } else if (!search.is(".")
                    && !Format.DNS_SUBDOMAIN
                            .faults(search.text().replace('_', 'a').replaceFirst("\\.$", ""))
                            .isEmpty()) {
                search.invalid(Format.explained(
                        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must start and end with an alphanumeric character",
                        "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*",
                        "example.com"));
            }
        }
        config.get("options")
                .items()
                .forEach(option -> option.holding(option.get("name").text()).requireText("must not be empty"));
    }

    private static void hostnameOverride(Field name, Field spec) {
        for (String other : List.of("setHostnameAsFQDN", "hostNetwork")) {
            if (spec.get(other).isTrue()) {
                name.forbidden("may not be specified when " + other + " is true");
            }
        }
        if (name.text().length() > LONGEST_HOSTNAME) {
            name.tooLong(LONGEST_HOSTNAME);
        }
        name.matches(Format.DNS_SUBDOMAIN);
    }
}
