package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.JsonString;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The containers of a pod. */
public final class ContainerRules {
    private static final int DEFAULT_GRACE_SECONDS = 30;
    private static final int LAST_PORT = 65_535;
    private static final List<String> PROBES = List.of("livenessProbe", "readinessProbe", "startupProbe");
    private static final List<String> HANDLERS = List.of("exec", "httpGet", "tcpSocket", "grpc", "sleep");
    private static final List<String> VALUE_SOURCES =
            List.of("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef");

    private ContainerRules() {}

    static void check(Field spec, Set<String> volumes) {
        Field containers = spec.get("containers");
        containers.requireItems("");
        Set<String> names = new HashSet<>();
        for (Field container : containers.items()) {
            common(container, spec, volumes);
            container.get("name").uniqueIn(names);
            hooksAndProbes(container, spec);
            restarts(container, false);
        }
        hostPorts(containers.items());
        for (Field container : spec.get("initContainers").items()) {
            common(container, spec, volumes);
            container.get("name").uniqueIn(names);
            hostPorts(List.of(container));
            restarts(container, true);
            if (container.get("restartPolicy").is("Always")) {
                hooksAndProbes(container, spec);
            } else {

                Stream.concat(Stream.of("lifecycle"), PROBES.stream())
                        .forEach(name -> container
                                .get(name)
                                .forbiddenIfSet("may not be set for init containers without restartPolicy=Always"));
            }
        }
    }

    /** A port given by number or by name. */
    public static void portReference(Field port) {
        if (port.value() instanceof JsonString) {
            port.matches(Format.PORT_NAME);
        } else {
            portNumber(port);
        }
    }

    public static void portNumber(Field port) {
        port.between(1, LAST_PORT);
    }

    private static void common(Field container, Field spec, Set<String> volumes) {
        container.get("name").require(Format.DNS_LABEL);
        container.get("image").requireText();
        container.get("terminationMessagePolicy").oneOf("File", "FallbackToLogsOnError");
        ports(container.get("ports"));
        container.get("env").items().forEach(ContainerRules::variable);
        container
                .get("env")
                .items()
                .forEach(variable -> variable.get("valueFrom").get("fileKeyRef").ifSet(file -> fileKey(file, spec)));
        variableSources(container.get("envFrom"));
        PodVolumeRules.checkUses(container, spec, volumes);
        container.get("imagePullPolicy").oneOf("Always", "IfNotPresent", "Never");
        ResourceRules.requirements(container.get("resources"), ResourceRules::containerName);
        claims(container.get("resources").get("claims"), spec);
        resizePolicies(container.get("resizePolicy"), spec);
        SecurityContextRules.ofContainer(container.get("securityContext"), spec);
    }

    private static void ports(Field ports) {
        Set<String> names = new HashSet<>();
        for (Field port : ports.items()) {
            port.get("name").ifSet(name -> {
                name.matches(Format.PORT_NAME);
                name.uniqueIn(names);
            });
            if (port.get("containerPort").number() == 0) {
                port.get("containerPort").required("");
            } else {
                portNumber(port.get("containerPort"));
            }
            port.get("hostPort").ifSet(ContainerRules::portNumber);
            port.get("protocol").oneOf("SCTP", "TCP", "UDP");
        }
    }

    private static void hostPorts(List<Field> containers) {
        Set<String> taken = new HashSet<>();
        for (Field container : containers) {
            for (Field port : container.get("ports").items()) {
                port.get("hostPort")
                        .ifSet(host -> host.holding(port.get("protocol").text() + "/"
                                        + port.get("hostIP").text() + "/" + host.number())
                                .uniqueIn(taken));
            }
        }
    }

    private static void variable(Field variable) {
        variable.get("name").require(Format.ENVIRONMENT_NAME);
        Field from = variable.get("valueFrom");
        if (!from.isSet()) {
            return;
        }
        DownwardRules.ofVariable(from);
        for (String type : from.setOf(List.of("configMapKeyRef", "secretKeyRef"))) {
            from.get(type).get("name").matches(Format.DNS_SUBDOMAIN);
            from.get(type).get("key").require(Format.CONFIG_KEY);
        }
        int sources = from.setOf(VALUE_SOURCES).size();
        if (sources == 0) {
            from.holding("")
                    .invalid("must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef`"
                            + (from.hasGate("EnvFiles") ? ", `secretKeyRef` or `fileKeyRef`" : " or `secretKeyRef`"));
        } else if (variable.has("value")) {
            from.holding("").invalid("may not be specified when `value` is not empty");
        } else if (sources > 1) {
            from.holding("").invalid("may not have more than one field specified at a time");
        }
    }

    private static void hooksAndProbes(Field container, Field spec) {
        long grace = spec.object().number("terminationGracePeriodSeconds", DEFAULT_GRACE_SECONDS);
        for (String name : container.get("lifecycle").setOf(List.of("postStart", "preStop"))) {
            Field hook = container.get("lifecycle").get(name);
            handler(hook);
            long seconds = hook.get("sleep").get("seconds").number();
            boolean allowsZero = hook.hasGate("PodLifecycleSleepActionAllowZero");
            if (hook.has("sleep") && (seconds < (allowsZero ? 0 : 1) || seconds > grace)) {
                hook.get("sleep")
                        .holding(seconds)
                        .invalid("must be " + (allowsZero ? "non-negative" : "greater than 0")
                                + " and less than terminationGracePeriodSeconds (" + grace + ")");
            }
        }
        for (String name : container.setOf(PROBES)) {
            Field probe = container.get(name);
            handler(probe);
            probe.nonNegative(
                    "initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold");
            probe.get("terminationGracePeriodSeconds").positive("must be greater than 0");
            if (name.equals("readinessProbe")) {
                probe.get("terminationGracePeriodSeconds")
                        .ifSet(seconds -> seconds.invalid("must not be set for readinessProbes"));
            } else if (probe.get("successThreshold").number() != 1) {
                probe.get("successThreshold").invalid("must be 1");
            }
        }
    }

    private static void handler(Field handler) {
        List<String> types = handler.setOf(HANDLERS);
        if (types.isEmpty()) {
            handler.required("must specify a handler type");
            return;
        }
        Field action = handler.get(types.get(0));
        if (types.get(0).equals("exec") && !action.has("command")) {
            action.get("command").required("");
        } else if (!types.get(0).equals("exec") && !types.get(0).equals("sleep")) {
            portReference(action.get("port"));
            action.get("scheme").oneOf("HTTP", "HTTPS");
            action.get("httpHeaders")
                    .array()
                    .objects()
                    .forEach(header -> action.get("httpHeaders")
                            .holding(header.string("name"))
                            .matches(Format.HEADER_NAME));
        }
        types.stream()
                .skip(1)
                .forEach(extra -> handler.get(extra).forbidden("may not specify more than 1 handler type"));
    }

    private static void variableSources(Field sources) {
        for (Field source : sources.items()) {
            source.get("prefix").matchesIfStated(Format.ENVIRONMENT_NAME);
            List<String> types = source.setOf(List.of("configMapRef", "secretRef"));
            types.forEach(type -> source.get(type).get("name").require(Format.DNS_SUBDOMAIN));
            if (types.isEmpty()) {
                sources.holding("").invalid("must specify one of: `configMapRef` or `secretRef`");
            } else if (types.size() > 1) {
                sources.holding("").invalid("may not have more than one field specified at a time");
            }
        }
    }

    private static void claims(Field claims, Field spec) {
        for (Field claim : claims.items()) {
            List<String> declared = spec.get("resourceClaims").items().stream()
                    .map(each -> each.get("name").text())
                    .sorted()
                    .toList();
            String name = claim.get("name").text();
            if (!declared.contains(name)) {
                claim.holding(name)
                        .notFound("must be one of the names in pod.spec.resourceClaims"
                                + (declared.isEmpty() ? " which is empty" : ": " + String.join(", ", declared)));
            }
        }
    }

    private static void resizePolicies(Field policies, Field spec) {
        Set<String> seen = new HashSet<>();
        for (Field policy : policies.items()) {
            String resource = policy.get("resourceName").text();
            Field restart = policies.holding(policy.get("restartPolicy").text());
            policy.holding(resource).uniqueIn(seen);
            policies.holding(resource).requireOneOf("cpu", "memory");
            restart.requireOneOf("NotRequired", "RestartContainer");
            if (spec.get("restartPolicy").is("Never") && !restart.is("NotRequired")) {
                restart.invalid("must be 'NotRequired' when `restartPolicy` is 'Never'");
            }
        }
    }

    private static void fileKey(Field file, Field spec) {
        file.get("key").require(Format.ENVIRONMENT_NAME);
        file.get("path").requireText();
        Field name = file.get("volumeName");
        List<Field> named = spec.get("volumes").items().stream()
                .filter(volume -> volume.get("name").is(name.text()))
                .toList();
        if (name.requireText() && named.isEmpty()) {
            name.notFound("");
        } else if (!named.isEmpty() && !named.get(0).has("emptyDir")) {
            name.invalid("referenced volume must be of type emptyDir");
        }
    }

    /** From 1.34 on, what the gate does not allow has been dropped by now. */
    private static void restarts(Field container, boolean isInit) {
        Field policy = container.get("restartPolicy");
        if (container.release().isAtLeast(34)) {
            policy.oneOf("Always", "Never", "OnFailure");
        } else if (isInit) {
            policy.oneOf("Always");
        } else {
            policy.forbiddenIfSet("may not be set for non-init containers");
        }
        if (container.has("restartPolicyRules") && !policy.isSet()) {
            policy.required("must specify restartPolicy when restart rules are used");
        }
        for (Field rule : container.get("restartPolicyRules").items()) {
            if (rule.hasGate("RestartAllContainersOnContainerExits")) {
                rule.get("action").oneOf("Restart", "RestartAllContainers");
            } else {
                rule.get("action").oneOf("Restart");
            }
            rule.get("exitCodes").requireSet("must be specified");
            rule.get("exitCodes").get("operator").oneOf("In", "NotIn");
        }
    }
}
