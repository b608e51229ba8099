package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One part of a driver, its controller or its node plugin, as it runs in the cluster. Both lists are empty where it
 * is not seen, which is usual for a managed cluster's controllers.
 */
public record DriverPods(List<Workload> workloads, List<Pod> pods) {
    private static final String PROVISIONER_SIDECAR = "csi-provisioner";

    public boolean isSeen() {
        return !workloads.isEmpty() || !pods.isEmpty();
    }

    public boolean anyReady() {
        return pods.stream().anyMatch(pod -> pod.isReady() && !pod.isTerminating());
    }

    public @Nullable Pod on(String nodeName) {
        return Lists.find(pods, pod -> pod.nodeName().equals(nodeName));
    }

    /** Known by its listed labels, or by mounting the kubelet's plugin folder of that name. */
    static DriverPods nodePlugin(Cluster cluster, String provisioner, @Nullable Driver driver) {
        return find(
                cluster,
                driver == null ? List.of() : driver.nodePods(),
                workload -> Lifecycle.PER_NODE.isOf(cluster, workload.kind()) && isNodePlugin(workload, provisioner));
    }

    /**
     * Known by its listed labels, or by naming the provisioner in its settings, or by running the provisioner sidecar
     * beside the node plugin's own image.
     */
    static DriverPods controller(Cluster cluster, String provisioner, @Nullable Driver driver) {
        Set<String> pluginImages = new HashSet<>();
        for (DaemonSet daemons : cluster.list(Kinds.DAEMON_SET)) {
            if (isNodePlugin(daemons, provisioner)) {
                containers(daemons).forEach(container -> pluginImages.add(container.image()));
            }
        }
        pluginImages.removeIf(image -> image.contains("livenessprobe") || image.contains("registrar"));
        return find(cluster, driver == null ? List.of() : driver.controllerPods(), workload -> {
            List<Container> containers = containers(workload);
            boolean hasSidecar =
                    containers.stream().anyMatch(each -> each.image().contains(PROVISIONER_SIDECAR));
            return containers.stream()
                    .anyMatch(each -> hasSidecar
                            ? pluginImages.contains(each.image()) || passes(each, provisioner)
                            : hasVariable(each, "PROVISIONER_NAME", provisioner));
        });
    }

    private static DriverPods find(Cluster cluster, List<LabelSelector> listed, Predicate<Workload> recognised) {
        List<Workload> workloads = new ArrayList<>(cluster.list(Kinds.DEPLOYMENT));
        workloads.addAll(cluster.list(Kinds.STATEFUL_SET));
        workloads.addAll(cluster.list(Kinds.DAEMON_SET));
        workloads.removeIf(workload -> listed.stream()
                        .noneMatch(
                                selector -> selector.matches(workload.template().labels()))
                && !recognised.test(workload));
        Map<Key, Pod> pods = new TreeMap<>();
        for (Workload workload : workloads) {
            cluster.podsMatching(workload.namespace(), workload.selector()).forEach(pod -> pods.put(pod.key(), pod));
        }
        for (LabelSelector selector : listed) {
            for (String namespace : cluster.namespacesWith(Kinds.POD)) {
                cluster.podsMatching(namespace, selector).forEach(pod -> pods.put(pod.key(), pod));
            }
        }
        return new DriverPods(List.copyOf(workloads), List.copyOf(pods.values()));
    }

    private static boolean isNodePlugin(Workload workload, String provisioner) {
        return workload.template().spec().volumes().stream()
                .map(volume -> volume.json().object("hostPath").string("path") + "/")
                .anyMatch(path -> path.contains("/plugins/" + provisioner + "/"));
    }

    private static List<Container> containers(Workload workload) {
        return workload.template().spec().allContainers();
    }

    private static boolean passes(Container container, String provisioner) {
        return container.json().strings("args").stream().anyMatch(argument -> argument.endsWith("=" + provisioner))
                || container.json().objects("env").stream()
                        .anyMatch(variable -> variable.string("value").equals(provisioner));
    }

    private static boolean hasVariable(Container container, String name, String value) {
        return container.json().objects("env").stream()
                .anyMatch(variable -> variable.string("name").equals(name)
                        && variable.string("value").equals(value));
    }
}
