package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import java.util.List;

/** GKE's ComputeClass: the sorts of machine that its pods get, in the order in which they are tried. */
final class ComputeClass extends KubeObject {
    static final String LABEL = "cloud.google.com/compute-class";
    static final String FAMILY = "cloud.google.com/machine-family";
    static final String SPOT = "cloud.google.com/gke-spot";
    static final String ACCELERATOR = "cloud.google.com/gke-accelerator";

    static final Kind<ComputeClass> KIND = Kind.global(
                    "cloud.google.com/v1", "ComputeClass", ComputeClass.class, ComputeClass::new)
            .keeping(
                    "spec.whenUnsatisfiable spec.nodePoolAutoCreation.enabled spec.autopilot.enabled spec.priorities.machineFamily spec.priorities.machineType"
                            + " spec.priorities.podFamily spec.priorities.minCores spec.priorities.minMemoryGb spec.priorities.spot spec.priorities.nodepools spec.priorities.gpu.type"
                            + " spec.priorities.gpu.count spec.priorities.location.zones spec.priorities.nodeLabels.* spec.priorities.taints.* spec.priorityDefaults.location.zones"
                            + " spec.nodePoolConfig.nodeLabels.* spec.nodePoolConfig.taints.* status.conditions:Conditions");

    /** One sort of machine. What it does not state is open. */
    record Priority(JsonObject json) {
        String machineType() {
            return json.string("machineType");
        }

        String family() {
            return json.string("machineFamily", machineType().split("-", 2)[0]);
        }

        List<String> nodePools() {
            return json.strings("nodepools");
        }

        List<String> zones() {
            return json.object("location").strings("zones");
        }

        /** The labels that it states. */
        JsonObject labels() {
            return json.object("nodeLabels")
                    .withNonEmpty(MachineType.LABEL, machineType())
                    .withNonEmpty(FAMILY, family())
                    .withNonEmpty(ACCELERATOR, json.object("gpu").string("type"))
                    .with(SPOT, json.bool("spot") ? "true" : null);
        }

        List<Taint> taints() {
            return json.array("taints").map(Taint::from);
        }

        Resources least() {
            return Resources.NONE
                    .with(Resources.CPU, Quantity.of(json.integer("minCores", 0)))
                    .with(Resources.MEMORY, Quantity.of(json.integer("minMemoryGb", 0) * 1_000_000_000L));
        }

        /** Zero if it asks for none. */
        int gpus() {
            return json.has("gpu") ? json.object("gpu").integer("count", 1) : 0;
        }

        boolean matches(Labels node) {
            if (!nodePools().isEmpty()) {
                return nodePools().contains(node.getOrEmpty(Provider.GKE.label));
            }
            JsonObject stated = labels();
            return (!json.has("spot") || json.bool("spot") == node.has(SPOT))
                    && stated.keys().stream()
                            .allMatch(key -> stated.string(key).equals(node.get(key))
                                    || (key.equals(FAMILY)
                                            && node.getOrEmpty(MachineType.LABEL)
                                                    .startsWith(family() + "-")));
        }
    }

    private ComputeClass(JsonObject json) {
        super(KIND, json);
    }

    List<Priority> priorities() {
        return specJson()
                .array("priorities")
                .map(priority ->
                        new Priority(specJson().object("priorityDefaults").withAll(priority)));
    }

    /** The index of the first priority that a node matches; their number if it matches none. */
    int rankOf(Labels node) {
        return (int) priorities().stream()
                .takeWhile(priority -> !priority.matches(node))
                .count();
    }

    boolean createsPools() {
        return specJson().object("nodePoolAutoCreation").bool("enabled")
                || specJson().object("autopilot").bool("enabled");
    }

    boolean scalesUpAnyway() {
        return specJson().string("whenUnsatisfiable").equals("ScaleUpAnyway");
    }

    JsonObject nodeLabels() {
        return specJson().at("nodePoolConfig", "nodeLabels").with(LABEL, name());
    }

    List<Taint> taints() {
        return specJson().object("nodePoolConfig").array("taints").map(Taint::from);
    }
}
