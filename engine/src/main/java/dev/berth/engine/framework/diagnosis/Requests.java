package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a pod's request for one resource comes about. */
public final class Requests {
    private static final int MOST_CONTAINERS = 4;

    private Requests() {}

    /** {@code side} is "requests" or "limits". */
    public static List<Cause> makeUp(Cluster cluster, PodSource source, String side, String resource) {
        PodSpec spec = source.spec();
        boolean limits = side.equals("limits");
        Function<Container, Resources> stated = limits ? Container::limits : Container::requests;
        Quantity total = (limits ? spec.limits() : spec.requests()).get(resource);
        String head = (limits ? "has a limit of " : "requests ") + total + " " + resource
                + NearMiss.unit(resource, total) + " a pod";
        List<Cause> causes = new ArrayList<>();
        if ((limits ? spec.podLevelLimits() : spec.podLevelRequests()).has(resource)) {
            causes.add(source.at("resources." + side + "." + resource, head + ", set for the whole pod"));
        } else {
            List<Container> users = spec.allContainers().stream()
                    .filter(each -> !stated.apply(each).get(resource).isZero())
                    .sorted(Comparator.comparing(
                                    (Container each) -> stated.apply(each).get(resource))
                            .reversed())
                    .toList();
            boolean alone = users.size() == 1
                    && stated.apply(users.get(0)).get(resource).equals(total);
            List<String> parts = users.stream()
                    .limit(MOST_CONTAINERS)
                    .map(each -> (alone ? "all" : stated.apply(each).get(resource)) + " for "
                            + part(source, each, stated, resource))
                    .toList();
            causes.add(source.at(
                    users.isEmpty() ? "" : field(source, users.get(0), side, resource),
                    head + (parts.isEmpty() ? "" : ": " + String.join(", ", parts))));
        }
        if (source.written().allContainers().stream()
                        .anyMatch(each -> !stated.apply(each).has(resource)
                                && !each.limits().has(resource))
                || spec.equals(source.written())) {
            causes.addAll(defaults(cluster, source, limits, resource));
        }
        Quantity overhead = spec.overhead().get(resource);
        if (!overhead.isZero()) {
            causes.add(new Cause(
                    Kinds.RUNTIME_CLASS.key("", spec.runtimeClassName()),
                    "overhead.podFixed",
                    "adds " + overhead + " of that as overhead"));
        }
        return causes;
    }

    /** The LimitRange from which all of a template's request comes, in words; empty if it states any of it. */
    public static String defaultedBy(Cluster cluster, PodSource source, String resource) {
        boolean statesNone = !source.written().podLevelRequests().has(resource)
                && source.written().allContainers().stream()
                        .noneMatch(each ->
                                each.requests().has(resource) || each.limits().has(resource));
        return defaults(cluster, source, false, resource).stream()
                .filter(cause -> statesNone)
                .findFirst()
                .map(cause -> Words.named(cause.object()))
                .orElse("");
    }

    private static List<Cause> defaults(Cluster cluster, PodSource source, boolean limits, String resource) {
        List<Cause> causes = new ArrayList<>();
        for (LimitRange range : cluster.list(Kinds.LIMIT_RANGE, source.pod().namespace())) {
            for (LimitRange.Limit limit : range.limits()) {
                Resources given = limits ? limit.defaultLimits() : limit.defaultRequests();
                if (given.has(resource)
                        && source.spec().allContainers().stream()
                                .anyMatch(each -> (limits ? each.limits() : each.requests())
                                        .get(resource)
                                        .equals(given.get(resource)))) {
                    causes.add(new Cause(
                            range.key(),
                            "spec.limits[" + range.limits().indexOf(limit) + "]."
                                    + (limits ? "default." : "defaultRequest.") + resource,
                            "gives a container that states none a " + (limits ? "limit" : "request") + " of "
                                    + given.get(resource) + " " + resource));
                }
            }
        }
        return causes;
    }

    private static String field(PodSource source, Container container, String side, String resource) {
        Container written = source.written().container(container.name());
        if (written == null) {
            return "";
        }
        // Name only a field that is there: a request may follow from the limit, and either from a default.
        String stated = side.equals("requests") && written.requests().has(resource) ? "requests" : "limits";
        boolean isStated = stated.equals("requests") || written.limits().has(resource);
        return written.field() + (isStated ? ".resources." + stated + "." + resource : "");
    }

    private static String part(
            PodSource source, Container container, Function<Container, Resources> stated, String resource) {
        String initRole = container.isSidecar() ? "sidecar " : "init container ";
        String role = container.isInit() ? initRole : "container ";
        Container written = source.written().container(container.name());
        String origin = "";
        if (written == null) {
            origin = " (injected; it is not in the template)";
        } else if (!stated.apply(written).has(resource)) {
            origin = written.limits().has(resource)
                    ? " (it states only a limit, which becomes its request)"
                    : " (a default; it states none)";
        } else if (container.isInit() && !container.isSidecar()) {
            origin = " (it runs before the others, so the larger counts)";
        }
        return role + container.name() + origin;
    }

    /** Whether a workload's template states a limit and no request, so that it reserves more than it seems to. */
    public static boolean comesFromLimit(@Nullable KubeObject owner, String resource) {
        return owner instanceof Workload workload
                && workload.template().spec().allContainers().stream()
                        .anyMatch(container -> container.limits().has(resource)
                                && !container.requests().has(resource));
    }
}
