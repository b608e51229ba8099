package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.JsonObject;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a new pod needs of its kubelet or of an add-on, and no object shows. A ready pod that needs the same settles it. */
public final class NodeSideAssumptions implements Assumer {
    private static final Function<List<Node>, Boolean> ALL_HAVE_STRICT_GROUPS = nodes ->
            nodes.stream().allMatch(node -> node.statusJson().object("features").bool("supplementalGroupsPolicy"));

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
        pod.spec().allContainers().forEach(each -> addProfiles(each.json().object("securityContext"), needs));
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
        }
        return needs;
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
