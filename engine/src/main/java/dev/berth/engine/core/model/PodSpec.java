package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The spec of a pod or of a pod template. */
public record PodSpec(JsonObject json) {
    public static final String DEFAULT_SCHEDULER = "default-scheduler";

    private static final Function<JsonArray, List<Toleration>> TOLERATIONS = array -> array.map(Toleration::from);

    private static final Function<JsonArray, List<Container>> INIT_CONTAINERS = array -> containers(array, true);
    private static final Function<JsonArray, List<Container>> CONTAINERS = array -> containers(array, false);
    private static final Function<JsonArray, List<SpreadConstraint>> SPREAD =
            array -> array.map(SpreadConstraint::from);

    public String nodeName() {
        return json.string("nodeName");
    }

    public String schedulerName() {
        return json.string("schedulerName", DEFAULT_SCHEDULER);
    }

    public String serviceAccountName() {
        return json.string("serviceAccountName", json.string("serviceAccount", "default"));
    }

    public String priorityClassName() {
        return json.string("priorityClassName");
    }

    public int priority() {
        return json.integer("priority", 0);
    }

    public boolean mayPreempt() {
        return !json.string("preemptionPolicy").equals("Never");
    }

    public String runtimeClassName() {
        return json.string("runtimeClassName");
    }

    public boolean hostNetwork() {
        return json.bool("hostNetwork");
    }

    public boolean hasDeadline() {
        return json.has("activeDeadlineSeconds");
    }

    public List<String> schedulingGates() {
        return json.array("schedulingGates").map(gate -> gate.string("name"));
    }

    public List<DeviceClaimReference> deviceClaims() {
        return json.array("resourceClaims").map(DeviceClaimReference::from);
    }

    public List<String> readinessGates() {
        return json.array("readinessGates").map(gate -> gate.string("conditionType"));
    }

    public @Nullable Container container(String name) {
        return Lists.find(allContainers(), container -> container.name().equals(name));
    }

    public Labels nodeSelector() {
        return new Labels(json.object("nodeSelector"));
    }

    public Affinity affinity() {
        return Affinity.from(json.object("affinity"));
    }

    /** Whether the node meets both the nodeSelector and the required node affinity. */
    public boolean selects(Node node) {
        NodeSelector required = affinity().requiredNodes();
        return (nodeSelector().isEmpty()
                        || LabelSelector.matching(nodeSelector()).matches(node.labels()))
                && (required == null || required.matches(node));
    }

    public List<Toleration> tolerations() {
        return json.array("tolerations").derive(TOLERATIONS);
    }

    public List<SpreadConstraint> spreadConstraints() {
        return json.array("topologySpreadConstraints").derive(SPREAD);
    }

    public List<PodVolume> volumes() {
        return json.array("volumes").map(PodVolume::new);
    }

    /** Init containers first, then the others. */
    public List<Container> allContainers() {
        List<Container> main = json.array("containers").derive(CONTAINERS);
        JsonArray init = json.array("initContainers");
        if (init.isEmpty()) {
            return main;
        }
        List<Container> all = new ArrayList<>(init.derive(INIT_CONTAINERS));
        all.addAll(main);
        return all;
    }

    private static List<Container> containers(JsonArray array, boolean isInit) {
        List<Container> all = new ArrayList<>(array.size());
        for (JsonObject container : array.objects()) {
            all.add(new Container(container, isInit, all.size()));
        }
        return List.copyOf(all);
    }

    public Resources overhead() {
        return Resources.from(json.object("overhead"));
    }

    public Resources podLevelRequests() {
        return podLevel("requests");
    }

    public Resources podLevelLimits() {
        return podLevel("limits");
    }

    private Resources podLevel(String field) {
        Resources stated = Resources.from(json.object("resources").object(field));
        return stated.isEmpty()
                ? stated
                : stated.only(name ->
                        name.equals(Resources.CPU) || name.equals(Resources.MEMORY) || Resources.isHugePages(name));
    }

    /** What the whole pod requests, given what each container does: pod-level amounts win, and overhead is added. */
    public Resources requests(Function<Container, Resources> ofContainer) {
        return podLevelRequests().orElse(peak(ofContainer)).plus(overhead());
    }

    public Resources requests() {
        return requests(Container::requests);
    }

    /** Overhead counts only towards the limits that are set. */
    public Resources limits() {
        return limits(Container::limits);
    }

    Resources limits(Function<Container, Resources> ofContainer) {
        Resources limits = podLevelLimits().orElse(peak(ofContainer));
        return limits.plus(overhead().only(name -> !limits.get(name).isZero()));
    }

    /** The most that its containers use at one time: an init container runs beside the sidecars started before it. */
    public Resources peak(Function<Container, Resources> ofContainer) {
        Resources running = Resources.NONE;
        Resources startUp = Resources.NONE;
        for (Container container : allContainers()) {
            Resources together = running.plus(ofContainer.apply(container));
            if (container.isInit() && !container.isSidecar()) {
                startUp = startUp.max(together);
            } else {
                running = together;
            }
        }
        return running.max(startUp);
    }

    /** A kubelet sets up only the volumes that some container mounts. */
    public boolean mounts(String volume) {
        return Lists.any(allContainers(), container -> container.usesVolume("volumeMounts", volume));
    }
}
