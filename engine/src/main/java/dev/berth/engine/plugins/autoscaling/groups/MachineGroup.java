package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.plugins.autoscaling.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A MachineDeployment of Cluster API, or a MachineSet of OpenShift. Its annotations give the autoscaler its bounds and its shape. */
final class MachineGroup extends KubeObject {
    private static final String CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/";
    private static final String OPENSHIFT = "machine.openshift.io/";
    private static final String BOUND = "/cluster-api-autoscaler-node-group-";

    static final Kind<MachineGroup> DEPLOYMENT = Kind.namespaced(
                    "cluster.x-k8s.io/v1beta1",
                    "MachineDeployment",
                    MachineGroup.class,
                    json -> new MachineGroup(MachineGroup.DEPLOYMENT, json))
            .keeping("spec.clusterName");
    static final Kind<MachineGroup> SET = Kind.namespaced(
                    OPENSHIFT + "v1beta1",
                    "MachineSet",
                    MachineGroup.class,
                    json -> new MachineGroup(MachineGroup.SET, json))
            .keeping("spec.template.spec.metadata.labels.* spec.template.spec.taints.*");

    private MachineGroup(Kind<MachineGroup> kind, JsonObject json) {
        super(kind, json);
    }

    /** As the autoscaler's status names it. */
    String id() {
        return kind().name() + "/" + namespace() + "/" + name();
    }

    String maxAnnotation() {
        return kind().group() + BOUND + "max-size";
    }

    /** Null unless it is marked for autoscaling. */
    Status.@Nullable Group bounds(int nodes) {
        int max = count(maxAnnotation());
        int min = count(kind().group() + BOUND + "min-size");
        return max < 0 || min < 0 ? null : new Status.Group(id(), min, max, nodes, nodes, 0, 0, true, "", null, "");
    }

    private int count(String annotation) {
        String text = annotations().getOrEmpty(annotation);
        return text.matches("[0-9]{1,8}") ? Integer.parseInt(text) : -1;
    }

    /** A management cluster holds the groups of other clusters too. */
    boolean isOfTheClusterOf(Node node) {
        return kind().equals(SET)
                || (specJson().string("clusterName").equals(node.annotations().get("cluster.x-k8s.io/cluster-name"))
                        && namespace().equals(node.annotations().get("cluster.x-k8s.io/cluster-namespace")));
    }

    /** The id of the group that a node's machine comes from, or empty. Each name is that of its owner and one more part. */
    static String idOf(Node node) {
        Labels notes = node.annotations();
        String set = notes.getOrEmpty("cluster.x-k8s.io/owner-name");
        if (!set.isEmpty()) {
            return DEPLOYMENT.name() + "/" + notes.getOrEmpty("cluster.x-k8s.io/cluster-namespace") + "/"
                    + set.replaceFirst("-[^-]+$", "");
        }
        String machine = notes.getOrEmpty(OPENSHIFT + "machine");
        return machine.isEmpty() ? "" : SET.name() + "/" + machine.replaceFirst("-[^-]+$", "");
    }

    /** Null unless the annotations state its CPU and memory. */
    @Nullable
    Offer shape() {
        Labels notes = annotations();
        String mebibytes = notes.getOrEmpty(OPENSHIFT + "memoryMb");
        Map<String, String> stated = Map.of(
                Resources.CPU, notes.json().string(CAPACITY + "cpu", notes.getOrEmpty(OPENSHIFT + "vCPU")),
                Resources.MEMORY, notes.json().string(CAPACITY + "memory", mebibytes.isEmpty() ? "" : mebibytes + "Mi"),
                Resources.EPHEMERAL_STORAGE, notes.getOrEmpty(CAPACITY + "ephemeral-disk"),
                Resources.PODS, notes.json().string(CAPACITY + "maxPods", "110"));
        JsonObject size = JsonObject.EMPTY;
        for (Map.Entry<String, String> entry : stated.entrySet()) {
            size = size.withNonEmpty(entry.getKey(), entry.getValue());
        }
        size = size.withNonEmpty(
                notes.json().string(CAPACITY + "gpu-type", "nvidia.com/gpu"),
                notes.json().string(CAPACITY + "gpu-count", notes.getOrEmpty(OPENSHIFT + "GPU")));
        JsonObject node = specJson().at("template", "spec");
        JsonObject labels = node.at("metadata", "labels");
        for (String label : annotations().items(CAPACITY + "labels")) {
            String[] pair = label.split("=", 2);
            labels = labels.with(pair[0], pair.length == 2 ? pair[1] : "");
        }
        List<Taint> taints = new ArrayList<>(node.array("taints").map(Taint::from));
        annotations().items(CAPACITY + "taints").forEach(taint -> taints.add(Shapes.taint(taint)));
        try {
            Resources capacity = Resources.from(size);
            return capacity.has(Resources.CPU) && capacity.has(Resources.MEMORY)
                    ? Shapes.declared(labels, taints, capacity, capacity)
                    : null;
        } catch (InvalidValueException unreadable) {
            // The autoscaler cannot use such a shape either.
            return null;
        }
    }
}
