package dev.berth.engine.plugins.podsecurity;

import static dev.berth.engine.plugins.podsecurity.SecurityScan.counted;
import static dev.berth.engine.plugins.podsecurity.SecurityScan.quoted;
import static dev.berth.engine.plugins.podsecurity.SecurityScan.use;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.plugins.podsecurity.SecurityScan.Offenders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The baseline level of the Pod Security Standards, in the order in which upstream reports its checks. */
final class BaselineChecks {
    private static final Set<String> CAPABILITIES = Set.of(
            "AUDIT_WRITE",
            "CHOWN",
            "DAC_OVERRIDE",
            "FOWNER",
            "FSETID",
            "KILL",
            "MKNOD",
            "NET_BIND_SERVICE",
            "SETFCAP",
            "SETGID",
            "SETPCAP",
            "SETUID",
            "SYS_CHROOT");
    /** Each with the minor release that first allowed it. */
    private static final Map<String, Integer> SELINUX_TYPES =
            Map.of("", 0, "container_t", 0, "container_init_t", 0, "container_kvm_t", 0, "container_engine_t", 31);

    private BaselineChecks() {}

    static void run(SecurityScan scan) {
        appArmor(scan);
        if (!scan.isRestrictedSince(22)) {
            Offenders adding = addingCapabilities(scan, CAPABILITIES);
            scan.report(Control.ADDED_CAPABILITIES, adding, mustNotAdd(adding));
        }
        hostNamespaces(scan);
        if (!scan.isRestrictedSince(0)) {
            hostPaths(scan);
        }
        hostPorts(scan);
        if (scan.since(34)) {
            probeHosts(scan);
        }
        scan.report(
                Control.PRIVILEGED,
                scan.containersWhere(context -> context.bool("privileged")),
                "must not set securityContext.privileged=true");
        Offenders unmasked = scan.inContainers(container -> Stream.of(
                        container.object("securityContext").string("procMount", "Default"))
                .filter(type -> !type.equals("Default") && (scan.isRestrictedSince(0) || !scan.trustsUserNamespace())));
        scan.report(
                Control.PROC_MOUNT, unmasked, "must not set securityContext.procMount to " + unmasked.quotedValues());
        seLinux(scan);
        if (!scan.since(19)) {
            seccompAnnotations(scan);
        } else if (!scan.isRestrictedSince(19)) {
            unconfinedSeccomp(scan);
        }
        sysctls(scan);
        scan.report(
                Control.HOST_PROCESS,
                scan.contextsWhere(context -> context.object("windowsOptions").bool("hostProcess")),
                "must not set securityContext.windowsOptions.hostProcess=true");
    }

    static Offenders addingCapabilities(SecurityScan scan, Set<String> allowed) {
        return scan.inContainers(container -> container.at("securityContext", "capabilities").strings("add").stream()
                .filter(added -> !allowed.contains(added)));
    }

    static String mustNotAdd(Offenders adding) {
        return "must not include " + adding.quotedValues() + " in securityContext.capabilities.add";
    }

    /** Whether any was found. */
    static boolean unconfinedSeccomp(SecurityScan scan) {
        Offenders unconfined = withLooseProfile(scan, "seccompProfile");
        scan.report(
                Control.SECCOMP,
                unconfined,
                "must not set securityContext.seccompProfile.type to " + unconfined.quotedValues());
        return unconfined.exist();
    }

    private static Offenders withLooseProfile(SecurityScan scan, String profile) {
        return scan.inContexts(context -> Stream.ofNullable(context.objectOrNull(profile))
                .map(stated -> stated.string("type"))
                .filter(type -> !type.equals("RuntimeDefault") && !type.equals("Localhost")));
    }

    private static void appArmor(SecurityScan scan) {
        Offenders fields = withLooseProfile(scan, "appArmorProfile");
        List<String> annotations = looseAnnotations(
                scan, "container.apparmor.security.beta.kubernetes.io/", List.of("", "runtime/default"));
        List<String> setters = new ArrayList<>();
        if (fields.exist()) {
            setters.add(fields.toString());
        }
        if (!annotations.isEmpty()) {
            setters.add(counted("annotation", annotations));
        }
        List<String> values = Lists.concat(fields.values(), annotations);
        if (!setters.isEmpty()) {
            scan.report(
                    values.size() == 1 ? Control.APP_ARMOR : Control.APP_ARMORS,
                    String.join(" and ", setters) + " must not set AppArmor profile type to " + quoted(values),
                    fields.containers());
        }
    }

    private static void seccompAnnotations(SecurityScan scan) {
        List<String> confined = List.of("runtime/default", "docker/default");
        List<String> loose =
                new ArrayList<>(looseAnnotations(scan, "container.seccomp.security.alpha.kubernetes.io/", confined));
        loose.addAll(looseAnnotations(scan, "seccomp.security.alpha.kubernetes.io/pod", confined));
        if (!loose.isEmpty()) {
            scan.report(
                    Control.SECCOMP,
                    counted("forbidden annotation", loose) + " " + String.join(", ", loose),
                    List.of());
        }
    }

    private static List<String> looseAnnotations(SecurityScan scan, String prefix, List<String> confined) {
        List<String> loose = new ArrayList<>();
        scan.annotations().forEach((key, value) -> {
            if (key.startsWith(prefix) && !confined.contains(value) && !value.startsWith("localhost/")) {
                loose.add(key + "=\"" + value + "\"");
            }
        });
        return loose;
    }

    private static void hostNamespaces(SecurityScan scan) {
        List<String> shared = Stream.of("hostNetwork", "hostPID", "hostIPC")
                .filter(scan.spec()::bool)
                .map(field -> field + "=true")
                .toList();
        if (!shared.isEmpty()) {
            scan.report(Control.HOST_NAMESPACES, String.join(", ", shared), List.of());
        }
    }

    private static void hostPaths(SecurityScan scan) {
        List<String> volumes = scan.spec().objects("volumes").stream()
                .filter(volume -> volume.has("hostPath"))
                .map(volume -> volume.string("name"))
                .toList();
        if (!volumes.isEmpty()) {
            scan.report(Control.HOST_PATH, counted("volume", volumes) + " " + quoted(volumes), List.of());
        }
    }

    private static void hostPorts(SecurityScan scan) {
        Offenders found = scan.inContainers(container -> container.objects("ports").stream()
                .map(port -> Long.toString(port.number("hostPort", 0)))
                .filter(port -> !port.equals("0")));
        scan.report(
                Control.HOST_PORT,
                found,
                use(found.containers()) + " " + counted("hostPort", found.values()) + " "
                        + String.join(", ", found.values()));
    }

    private static void probeHosts(SecurityScan scan) {
        Offenders found = scan.inContainers(container -> Stream.of(
                        container.object("livenessProbe"),
                        container.object("readinessProbe"),
                        container.object("startupProbe"),
                        container.at("lifecycle", "postStart"),
                        container.at("lifecycle", "preStop"))
                .flatMap(handler -> Stream.of(handler.object("httpGet"), handler.object("tcpSocket")))
                .map(call -> call.string("host"))
                .filter(host -> !host.isEmpty()));
        Collections.sort(found.containers());
        Control check = Control.HOST_PROBE;
        scan.report(
                check,
                found,
                use(found.containers()) + " " + counted(check.toString(), found.values()) + " " + found.quotedValues());
    }

    private static void seLinux(SecurityScan scan) {
        Predicate<JsonObject> hasOtherType = options -> !isAllowed(scan, SELINUX_TYPES, options.string("type"));
        Offenders types = scan.inContexts(context -> Stream.of(context.object("seLinuxOptions"))
                .filter(hasOtherType)
                .map(options -> options.string("type")));
        List<String> faults = new ArrayList<>();
        if (types.exist()) {
            faults.add(counted("type", types.values()) + " " + types.quotedValues());
        }
        for (String field : List.of("user", "role")) {
            if (scan.contextsWhere(context -> context.object("seLinuxOptions").has(field))
                    .exist()) {
                faults.add(field + " may not be set");
            }
        }
        Offenders all = scan.contextsWhere(context -> {
            JsonObject options = context.object("seLinuxOptions");
            return hasOtherType.test(options) || options.has("user") || options.has("role");
        });
        scan.report(
                Control.SE_LINUX, all, "set forbidden securityContext.seLinuxOptions: " + String.join("; ", faults));
    }

    private static void sysctls(SecurityScan scan) {
        List<String> unsafe = scan.spec().object("securityContext").objects("sysctls").stream()
                .map(sysctl -> sysctl.string("name"))
                .filter(name -> !Sysctls.isSafe(name, scan::since))
                .toList();
        if (!unsafe.isEmpty()) {
            scan.report(Control.SYSCTLS, String.join(", ", unsafe), List.of());
        }
    }

    private static boolean isAllowed(SecurityScan scan, Map<String, Integer> releases, String value) {
        Integer release = releases.get(value);
        return release != null && scan.since(release);
    }
}
