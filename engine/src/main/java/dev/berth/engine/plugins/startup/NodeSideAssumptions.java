package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.plugins.podsecurity.Sysctls;
import dev.berth.engine.plugins.references.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a new pod needs of its kubelet or of an add-on, and no object shows. A ready pod that needs the same settles it. */
public final class NodeSideAssumptions implements Assumer {
    private static final Function<List<Node>, Boolean> ALL_HAVE_STRICT_GROUPS = nodes ->
            nodes.stream().allMatch(node -> node.statusJson().object("features").bool("supplementalGroupsPolicy"));

    private static final Function<JsonObject, List<String>> IN_SUB_PATHS =
            container -> container.objects("volumeMounts").stream()
                    .flatMap(mount -> Variables.inSubPathOf(mount).stream())
                    .distinct()
                    .toList();

    /** What Linux has, and what a kubelet makes in its usual place. The empty path is the root. */
    private static final Set<String> ON_EVERY_NODE = Set.of(
            "",
            "/dev",
            "/etc",
            "/proc",
            "/run",
            "/sys",
            "/sys/fs",
            "/sys/fs/cgroup",
            "/tmp",
            "/usr",
            "/var",
            "/var/lib",
            "/var/lib/kubelet",
            "/var/lib/kubelet/device-plugins",
            "/var/lib/kubelet/plugins",
            "/var/lib/kubelet/plugins_registry",
            "/var/lib/kubelet/pod-resources",
            "/var/lib/kubelet/pods",
            "/var/log",
            "/var/log/containers",
            "/var/log/pods",
            "/var/run");

    /** The needs of the ready pods. */
    private record Met(Set<String> needs) {}

    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates() && write.object() instanceof Pod pod) {
            for (String need : needs(premises.cluster(), pod)) {
                if (!premises.learn(Met.class, "", NodeSideAssumptions::met)
                        .needs()
                        .contains(need)) {
                    premises.assume(
                            new Assumption(Owners.topOf(premises.cluster(), pod), Assumption.Why.NOT_EVALUATED, need));
                }
            }
        }
    }

    private static Met met(Cluster observed) {
        return new Met(observed.list(Kinds.POD).stream()
                .filter(Pod::isReady)
                .flatMap(pod -> needs(observed, pod).stream())
                .collect(Collectors.toSet()));
    }

    private static List<String> needs(Cluster cluster, Pod pod) {
        List<String> needs = new ArrayList<>(0);
        for (JsonObject sysctl : pod.specJson().object("securityContext").objects("sysctls")) {
            if (!Sysctls.isSafe(sysctl.string("name").replace('/', '.'), cluster.release()::isAtLeast)) {
                needs.add("gets kubelets that allow the unsafe sysctl " + sysctl.string("name"));
            }
        }
        JsonObject security = pod.specJson().object("securityContext");
        if (security.string("supplementalGroupsPolicy").equals("Strict")
                && !cluster.derive(Kinds.NODE, ALL_HAVE_STRICT_GROUPS)) {
            needs.add("gets a node whose runtime supports supplementalGroupsPolicy Strict");
        }
        addProfiles(security, needs);
        for (Container container : pod.spec().allContainers()) {
            addProfiles(container.json().object("securityContext"), needs);
            for (String name : container.json().derive(IN_SUB_PATHS)) {
                if (Variables.isUnseen(name, container.json(), cluster, pod.namespace())) {
                    needs.add("gets a value for " + name + ", which a subPathExpr uses, from a ConfigMap or a Secret");
                }
            }
        }
        for (String gate : pod.spec().readinessGates()) {
            needs.add("has a controller that opens its readiness gate " + gate);
        }
        for (JsonObject volume : pod.specJson().objects("volumes")) {
            String driver = volume.object("csi").string("driver");
            if (!driver.isEmpty()
                    && pod.spec().mounts(volume.string("name"))
                    && cluster.get(Kinds.CSI_DRIVER, driver) == null) {
                needs.add("finds the CSI driver " + driver + " on its nodes");
            }
            JsonObject host = volume.object("hostPath");
            if (mayBeMissing(host) && pod.spec().mounts(volume.string("name"))) {
                needs.add("finds its hostPath " + host.string("path") + " (" + host.string("type") + ") on its nodes");
            }
        }
        return needs;
    }

    /** A kubelet checks nothing for a hostPath without a type, and makes one whose type allows that. */
    private static boolean mayBeMissing(JsonObject hostPath) {
        String type = hostPath.string("type");
        return !type.isEmpty()
                && !type.endsWith("OrCreate")
                && !(type.equals("Directory")
                        && ON_EVERY_NODE.contains(hostPath.string("path").replaceFirst("/+$", "")));
    }

    private static void addProfiles(JsonObject securityContext, List<String> needs) {
        for (String field : List.of("seccompProfile", "appArmorProfile")) {
            JsonObject profile = securityContext.object(field);
            if (profile.string("type").equals("Localhost")) {
                needs.add("finds its " + field + " " + profile.string("localhostProfile") + " on its nodes");
            }
        }
    }
}
