package dev.berth.engine.plugins.managed;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Recognizer;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Finds out which optional admission plugins a cluster runs: by its provider, as {@code ecosystem/providers.json}
 * describes it, and by what its pods have gained over their templates. What stays open is an assumption.
 */
public final class ManagedClusters implements Recognizer, Assumer {
    /** OpenShift adds it to the node selector of pods, which berth sees only in those that run. */
    private static final String PROJECT_SELECTOR = "openshift.io/node-selector";

    @Override
    public ControlPlane recognize(Cluster observed) {
        ControlPlane plane = observed.controlPlane();
        JsonObject provider = providerOf(observed);
        for (String plugin : AdmissionSwitch.MODELLED) {
            boolean isOn = provider.strings("admissionPlugins").contains(plugin) || podsShow(observed, plugin);
            AdmissionSwitch found = new AdmissionSwitch(plugin, isOn, false);
            if ((isOn || provider.bool("listsAll")) && !found.equals(AdmissionSwitch.of(plane, plugin))) {
                plane = plane.plus(found);
            }
        }
        return plane;
    }

    private static JsonObject providerOf(Cluster cluster) {
        if (cluster.nodes().size() == 0 && cluster.coverage().version().isEmpty()) {
            return JsonObject.EMPTY;
        }
        JsonObject providers = cluster.coverage().ecosystem().section("providers");
        List<Node> nodes = cluster.list(Kinds.NODE);
        String version = cluster.coverage().version().isEmpty()
                ? nodes.get(0).statusJson().object("nodeInfo").string("kubeletVersion")
                : cluster.coverage().version();
        for (int i = 0; i < providers.size(); i++) {
            JsonObject provider = providers.object(providers.keyAt(i));
            if (provider.has("versionContains") && version.contains(provider.string("versionContains"))) {
                return provider;
            }
            for (String label : provider.strings("nodeLabels")) {
                for (Node node : nodes) {
                    if (node.labels().has(label)) {
                        return provider;
                    }
                }
            }
        }
        return JsonObject.EMPTY;
    }

    /** It looks only where the plugin would matter: on nodes with a device's taint, and in annotated namespaces. */
    private static boolean podsShow(Cluster cluster, String plugin) {
        if (plugin.equals(AdmissionSwitch.EXTENDED_RESOURCES)) {
            for (Node node : cluster.list(Kinds.NODE)) {
                for (Taint taint : node.taints()) {
                    if (Resources.isExtended(taint.key())
                            && node.allocatable().has(taint.key())
                            && anyGained(cluster, cluster.podsOn(node.name()), ExtendedResourceToleration::shows)) {
                        return true;
                    }
                }
            }
            return false;
        }
        for (Namespace namespace : cluster.list(Kinds.NAMESPACE)) {
            if (!annotationsFor(namespace, plugin).isEmpty()
                    && anyGained(
                            cluster,
                            cluster.list(Kinds.POD, namespace.name()),
                            plugin.equals(AdmissionSwitch.NODE_SELECTOR)
                                    ? PodNodeSelector.effectIn(namespace)
                                    : PodTolerationRestriction.effectIn(namespace))) {
                return true;
            }
        }
        return false;
    }

    /** {@code effect} takes a template's spec and its pod's. A RuntimeClass or an edit could have had the same. */
    private static boolean anyGained(Cluster cluster, List<Pod> pods, BiPredicate<PodSpec, PodSpec> effect) {
        return pods.stream()
                .anyMatch(pod -> cluster.controllerOf(pod) instanceof Workload maker
                        && !pod.isOfDaemonSet()
                        && pod.generation() <= 1
                        && pod.spec().runtimeClassName().isEmpty()
                        && effect.test(maker.template().spec(), pod.spec())
                        && !WorkloadModel.of(cluster, maker).outdated().test(pod));
    }

    private static List<String> annotationsFor(Namespace namespace, String plugin) {
        List<String> found = new ArrayList<>(0);
        for (String key : plugin.equals(AdmissionSwitch.NODE_SELECTOR)
                ? List.of(PodNodeSelector.ANNOTATION)
                : List.of(PodTolerationRestriction.DEFAULTS, PodTolerationRestriction.ALLOWED)) {
            if (!namespace.annotations().getOrEmpty(key).isEmpty()) {
                found.add(key);
            }
        }
        return found;
    }

    @Override
    public void ofWrite(Write write, Premises premises) {
        Cluster cluster = premises.cluster();
        ControlPlane plane = cluster.controlPlane();
        boolean createsPod = write.object() instanceof Pod && write.creates();
        for (AdmissionSwitch each : plane.plugins(AdmissionSwitch.class)) {
            if ((createsPod || write.byUser()) && !each.isPlayed()) {
                premises.assume(new Assumption(
                        Kind.other("berth/v1", "AdmissionPlugin", "admissionplugins", false)
                                .key("", each.plugin()),
                        Assumption.Why.NOT_EVALUATED,
                        each.isOn() ? "refuses and changes nothing" : "makes no difference by being off"));
            }
        }
        Namespace namespace =
                createsPod ? cluster.get(Kinds.NAMESPACE, write.object().namespace()) : null;
        if (namespace != null
                && !namespace.annotations().getOrEmpty(PROJECT_SELECTOR).isEmpty()
                && write.object() instanceof Pod pod
                && premises.gains().sibling(pod) == null) {
            premises.assume(new Assumption(
                    namespace.key(),
                    Assumption.Why.NOT_EVALUATED,
                    "keeps no pod from a node by its annotation " + PROJECT_SELECTOR));
        }
        for (String plugin : List.of(AdmissionSwitch.NODE_SELECTOR, AdmissionSwitch.TOLERATIONS)) {

            if (namespace != null && AdmissionSwitch.of(plane, plugin) == null) {
                for (String key : annotationsFor(namespace, plugin)) {
                    premises.assume(new Assumption(
                            namespace.key(),
                            Assumption.Why.NOT_EVALUATED,
                            "has its annotation " + key + " to no effect: nothing shows whether " + plugin
                                    + " is on, which --admission-plugins can state"));
                }
            }
        }
    }
}
