package dev.berth.engine.framework.admission.validation;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The security contexts of a pod and of its containers. */
final class SecurityContextRules {
    private static final String SYSCTL = "^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$";
    private static final Pattern IPC_SYSCTL =
            Pattern.compile("kernel.(sem|(shm|msg)(all|max|mni|mnb|_rmid_forced)?)|fs.mqueue.+");
    private static final List<String> LINUX_OF_PODS = List.of(
            "appArmorProfile",
            "seLinuxOptions",
            "seccompProfile",
            "fsGroup",
            "fsGroupChangePolicy",
            "sysctls",
            "runAsUser",
            "runAsGroup",
            "supplementalGroups",
            "supplementalGroupsPolicy",
            "seLinuxChangePolicy");
    private static final List<String> LINUX_OF_CONTAINERS = List.of(
            "appArmorProfile",
            "seLinuxOptions",
            "seccompProfile",
            "capabilities",
            "readOnlyRootFilesystem",
            "privileged",
            "allowPrivilegeEscalation",
            "procMount",
            "runAsUser",
            "runAsGroup");

    private SecurityContextRules() {}

    static void ofPod(Field spec) {
        Field context = spec.get("securityContext");
        context.setOf(List.of("fsGroup", "runAsUser", "runAsGroup")).forEach(name -> identity(context.get(name)));
        context.get("supplementalGroups").items().forEach(SecurityContextRules::identity);
        if (spec.get("shareProcessNamespace").isTrue() && spec.get("hostPID").isTrue()) {
            context.get("shareProcessNamespace")
                    .holding(true)
                    .invalid("ShareProcessNamespace and HostPID cannot both be enabled");
        }
        sysctls(context.get("sysctls"), spec);
        context.get("fsGroupChangePolicy").oneOf("Always", "OnRootMismatch");
        context.get("seccompProfile").ifSet(SecurityContextRules::seccomp);
        context.get("appArmorProfile").ifSet(SecurityContextRules::appArmor);
        context.get("supplementalGroupsPolicy").oneOf("Merge", "Strict");
        // MountOption is valid behind a feature gate.
        if (!context.get("seLinuxChangePolicy").is("MountOption")) {
            context.get("seLinuxChangePolicy").oneOf("Recursive");
        }
    }

    static void ofContainer(Field context, Field spec) {
        context.setOf(List.of("runAsUser", "runAsGroup")).forEach(name -> identity(context.get(name)));
        context.get("procMount").oneOf("Default", "Unmasked");
        if (context.get("procMount").is("Unmasked") && spec.object().bool("hostUsers", true)) {
            context.get("procMount").invalid("`hostUsers` must be false to use `Unmasked`");
        }
        context.get("seccompProfile").ifSet(SecurityContextRules::seccomp);
        context.get("appArmorProfile").ifSet(SecurityContextRules::appArmor);
        if (context.object().bool("allowPrivilegeEscalation", true)) {
            return;
        }
        if (context.get("privileged").isTrue()) {
            contradicts(context, "`privileged` to true");
        }
        if (context.get("capabilities").object().strings("add").contains("CAP_SYS_ADMIN")) {
            contradicts(context, "`capabilities.Add` CAP_SYS_ADMIN");
        }
    }

    private static void contradicts(Field context, String setting) {
        context.invalidAs(
                GoText.of(context.value(), "SecurityContext"),
                "cannot set `allowPrivilegeEscalation` to false and " + setting);
    }

    private static void identity(Field id) {
        id.between(0, Integer.MAX_VALUE);
    }

    private static void seccomp(Field profile) {
        Field type = profileType(profile, "seccompProfile");
        if (type.is("Localhost") && !profile.has("localhostProfile")) {
            profile.get("localhostProfile").required("must be set when seccomp type is Localhost");
        } else if (!type.is("Localhost") && profile.has("localhostProfile")) {
            profile.get("localhostProfile")
                    .invalidAs(
                            GoText.of(profile.value(), "SeccompProfile"),
                            "can only be set when seccomp type is Localhost");
        }
    }

    private static Field profileType(Field profile, String name) {
        Field type = profile.get("type");
        if (type.is("")) {
            type.required("type is required when " + name + " is set");
        } else {
            type.oneOf("Localhost", "RuntimeDefault", "Unconfined");
        }
        return type;
    }

    /** A pod that names its operating system may not have the other's settings. */
    static void ofSystem(Field spec) {
        Field system = spec.get("os").get("name");
        if (system.is("windows")) {
            String why = "cannot be set for a windows pod";
            Stream.of("hostUsers", "hostPID", "hostIPC", "shareProcessNamespace")
                    .forEach(name -> spec.get(name).forbiddenIfSet(why));
            forbid(spec, LINUX_OF_PODS, LINUX_OF_CONTAINERS, why);
        } else if (system.is("linux")) {
            forbid(
                    spec,
                    List.of("windowsOptions"),
                    List.of("windowsOptions"),
                    "windows options cannot be set for a linux pod");
        }
    }

    private static void forbid(Field spec, List<String> ofPod, List<String> ofContainers, String why) {
        ofPod.forEach(name -> spec.get("securityContext").get(name).forbiddenIfSet(why));
        for (String list : List.of("initContainers", "containers")) {
            for (Field container : spec.get(list).items()) {
                ofContainers.forEach(
                        name -> container.get("securityContext").get(name).forbiddenIfSet(why));
            }
        }
    }

    private static void sysctls(Field sysctls, Field spec) {
        Set<String> seen = new HashSet<>();
        for (Field sysctl : sysctls.items()) {
            Field name = sysctl.get("name");
            if (!name.requireText()) {
                continue;
            }
            if (name.text().length() > 253 || !name.text().matches(SYSCTL)) {
                name.invalid("must have at most 253 characters and match regex " + SYSCTL);
            } else {
                name.uniqueIn(seen);
            }
            if (spec.get("hostNetwork").isTrue() && name.text().matches("net[./].*")) {
                name.invalid("may not be specified when 'hostNetwork' is true");
            } else if (spec.get("hostIPC").isTrue()
                    && IPC_SYSCTL.matcher(name.text()).matches()) {
                name.invalid("may not be specified when 'hostIPC' is true");
            }
        }
    }

    private static void appArmor(Field profile) {
        Field type = profileType(profile, "appArmorProfile");
        if (type.is("Localhost")) {
            profile.get("localhostProfile").requireText("must be set when AppArmor type is Localhost");
        } else {
            profile.get("localhostProfile")
                    .ifSet(name -> name.invalid("can only be set when AppArmor type is Localhost"));
        }
    }
}
