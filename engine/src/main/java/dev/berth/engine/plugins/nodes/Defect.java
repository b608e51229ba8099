package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.references.Variables;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mistake in a pod's spec that the API server accepts, and with which no kubelet gets a container ready.
 *
 * @param value what is wrong, as the spec has it
 */
public record Defect(Type type, String container, String value) {
    public enum Type {
        IMAGE_NAME,
        ROOT_USER,
        MEMORY_LIMIT,
        /** A mount's subPathExpr names a variable that is unset or empty. */
        SUB_PATH,
        /** A probe names a port that its container lacks. The container runs, and the probe never passes. */
        PROBE_PORT
    }

    static final String INVALID_IMAGE = "InvalidImageName";

    /** What a kubelet says before the names of the variables that a subPathExpr lacks. */
    public static final String UNSET = "missing value for ";

    /** No runtime starts a process in less. Such a limit has lost its unit, or has m for Mi. */
    private static final Quantity LEAST_MEMORY = Quantity.of(64 << 10);

    private static final String HOST_PART = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
    private static final String PATH_PART = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";
    private static final Pattern IMAGE =
            Pattern.compile("(?:(?:" + HOST_PART + "(?:\\." + HOST_PART + ")*+|\\[[\\p{XDigit}:]++])(?::[0-9]++)?/)?"
                    + PATH_PART + "(?:/" + PATH_PART + ")*+"
                    + "(?::\\w[\\w.-]{0,127})?"
                    + "(?:@(?:sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}))?");

    private static final Function<JsonObject, List<Defect>> OF_CONTAINER = Defect::ofContainer;

    /** Each with its namespace. */
    private static final Function<List<Pod>, Set<List<?>>> HARMLESS = pods -> pods.stream()
            .filter(pod -> pod.isReady() || pod.phase().equals("Succeeded"))
            .<List<?>>flatMap(pod -> Stream.ofNullable(in(pod)).map(defect -> List.of(pod.namespace(), defect)))
            .collect(Collectors.toSet());

    /** The first that a kubelet meets; null if there is none. */
    public static @Nullable Defect in(Pod pod) {
        Defect unready = null;
        JsonObject shared = pod.specJson().object("securityContext");
        for (Container container : pod.spec().allContainers()) {
            JsonObject own = container.json().object("securityContext");
            for (Defect defect : container.json().derive(OF_CONTAINER)) {
                if (defect.type != Type.PROBE_PORT) {
                    return defect;
                }
                unready = unready == null ? defect : unready;
            }
            if (own.bool("runAsNonRoot", shared.bool("runAsNonRoot"))
                    && own.number("runAsUser", shared.number("runAsUser", -1)) == 0) {
                return new Defect(Type.ROOT_USER, container.name(), "0");
            }
        }
        return unready;
    }

    /** The same, unless a pod that was read does well with it. A dump's names may have been masked, and the cluster is right. */
    static @Nullable Defect in(Pod pod, Cluster observed) {
        Defect defect = in(pod);
        return defect == null || observed.derive(Kinds.POD, HARMLESS).contains(List.of(pod.namespace(), defect))
                ? null
                : defect;
    }

    private static List<Defect> ofContainer(JsonObject json) {
        Container container = new Container(json, false, 0);
        String name = container.name();
        if (!container.image().isEmpty() && !IMAGE.matcher(container.image()).matches()) {
            return List.of(new Defect(Type.IMAGE_NAME, name, container.image()));
        }
        String unset = unsetInSubPath(json);
        if (!unset.isEmpty()) {
            return List.of(new Defect(Type.SUB_PATH, name, unset));
        }
        Quantity memory = container.limits().get(Resources.MEMORY);
        if (memory.signum() > 0 && LEAST_MEMORY.exceeds(memory)) {
            return List.of(new Defect(Type.MEMORY_LIMIT, name, memory.toString()));
        }
        for (String probe : List.of("startupProbe", "readinessProbe")) {
            for (String handler : List.of("httpGet", "tcpSocket")) {
                String port = json.at(probe, handler).string("port");
                // A kubelet reads a name that is a number as that number.
                if (!port.chars().allMatch(Character::isDigit)
                        && json.objects("ports").stream()
                                .noneMatch(each -> each.string("name").equals(port))) {
                    return List.of(new Defect(Type.PROBE_PORT, name, port));
                }
            }
        }
        return List.of();
    }

    /** The variables that the first faulty mount lacks; empty if none does. */
    private static String unsetInSubPath(JsonObject container) {
        for (JsonObject mount : container.objects("volumeMounts")) {
            List<String> unset = Lists.filter(
                    List.copyOf(Variables.inSubPathOf(mount)), name -> Variables.isSurelyEmpty(name, container));
            if (!unset.isEmpty()) {
                return String.join(", ", unset);
            }
        }
        return "";
    }

    /** Why its container waits, as a kubelet words it; null if the container runs. */
    ContainerStatus.@Nullable Waiting waiting(Pod pod) {
        return switch (type) {
            case IMAGE_NAME ->
                new ContainerStatus.Waiting(
                        INVALID_IMAGE,
                        "Failed to apply default image tag \"" + value + "\": couldn't parse image name \"" + value
                                + "\": invalid reference format");
            case ROOT_USER ->
                new ContainerStatus.Waiting(
                        ContainerStatus.CONFIG_ERROR,
                        "container's runAsUser breaks non-root policy (pod: \"" + pod.name() + "_" + pod.namespace()
                                + "(" + pod.uid() + ")\", container: " + container + ")");
            case SUB_PATH -> new ContainerStatus.Waiting(ContainerStatus.CONFIG_ERROR, UNSET + value);
            case MEMORY_LIMIT ->
                new ContainerStatus.Waiting(
                        "RunContainerError", "container init was OOM-killed (memory limit too low?)");
            case PROBE_PORT -> null;
        };
    }
}
