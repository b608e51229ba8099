package dev.berth.engine.plugins.limitranges;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.remedy.Safeguard;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.plugins.limitranges.OutOfRange.Bound;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The LimitRanger plugin: default requests and limits for containers, and bounds on containers, pods and claims. */
public final class LimitRanger implements AdmissionPlugin, AdmissionExplainer, Safeguard, Guarantor {
    private static final String CONTAINER = "Container";

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.newPod();
        if (pod != null) {
            for (LimitRange range : ranges(request)) {
                pod = fillIn(range, pod);
            }
            request.replacePod(pod);
        }
    }

    @Override
    public void validate(AdmissionRequest request) {
        Pod pod = request.subresource().equals(AdmissionRequest.RESIZE) ? request.pod() : request.newPod();
        if (pod != null) {
            check(ranges(request), pod, request);
        } else if (request.object() instanceof PersistentVolumeClaim claim
                && (!(request.oldObject() instanceof PersistentVolumeClaim old)
                        || claim.request().exceeds(old.request()))) {
            check(ranges(request), claim, request);
        }
    }

    @Override
    public @Nullable Explanation explain(Refusals refused, Invalid invalid) {
        return refused.review().object() instanceof Pod
                ? LimitRangeFaults.belowRequest(refused.cluster(), refused.source(), invalid)
                : null;
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        return Stream.of(" usage per ", "limit to request ratio", "must be less than or equal to")
                        .anyMatch(observed.message()::contains)
                && observed.canSee(Kinds.LIMIT_RANGE);
    }

    private static List<LimitRange> ranges(AdmissionRequest request) {
        String namespace = request.namespace();
        return request.read(cluster -> cluster.list(Kinds.LIMIT_RANGE, namespace));
    }

    private static Pod fillIn(LimitRange range, Pod pod) {
        Resources requests = Resources.NONE;
        Resources limits = Resources.NONE;
        for (LimitRange.Limit limit :
                Kinds.LIMIT_RANGE.view(LimitRangeRules.defaulted(range.json())).limits()) {
            if (limit.type().equals(CONTAINER)) {
                requests = limit.defaultRequests().orElse(requests);
                limits = limit.defaultLimits().orElse(limits);
            }
        }
        JsonObject defaults = JsonObject.of("requests", requests.toJson(), "limits", limits.toJson());
        List<String> notes = new ArrayList<>();
        JsonObject spec = pod.specJson()
                .editEach("containers", container -> filled(container, defaults, "container", notes))
                .editEach("initContainers", container -> filled(container, defaults, "init container", notes));
        String note = "LimitRanger plugin set: " + String.join("; ", notes);
        return notes.isEmpty()
                ? pod
                : Kinds.POD.view(pod.json()
                        .with("spec", spec)
                        .edit("metadata", metadata -> metadata.withIn("annotations", LimitRange.POD_ANNOTATION, note)));
    }

    private static JsonObject filled(JsonObject container, JsonObject defaults, String role, List<String> notes) {
        JsonObject resources = container.object("resources");
        for (String noun : List.of("request", "limit")) {
            JsonObject fallback = defaults.object(noun + "s");
            List<String> missing = new ArrayList<>(fallback.keys());
            missing.removeAll(resources.object(noun + "s").keys());
            if (!missing.isEmpty()) {
                notes.add(String.join(", ", missing) + " " + noun + " for " + role + " " + container.string("name"));
                resources = resources.edit(noun + "s", fallback::withAll);
            }
        }
        return container.with("resources", resources);
    }

    private static void check(List<LimitRange> ranges, Pod pod, AdmissionRequest admission) {
        PodSpec spec = pod.spec();
        for (LimitRange range : ranges) {
            for (LimitRange.Limit limit : range.limits()) {
                if (limit.type().equals(CONTAINER)) {
                    spec.allContainers().stream()
                            .sorted(Comparator.comparing(Container::isInit))
                            .forEach(container -> new Subject(
                                            range,
                                            limit,
                                            container.name(),
                                            container.requests(),
                                            container.limits(),
                                            admission)
                                    .check());
                } else if (limit.type().equals("Pod")) {
                    Resources requests = spec.podLevelRequests().orElse(spec.peak(Container::requests));
                    Resources limits = spec.podLevelLimits().orElse(spec.peak(Container::limits));
                    new Subject(range, limit, "", requests, limits, admission).check();
                }
            }
        }
    }

    private static void check(List<LimitRange> ranges, PersistentVolumeClaim claim, AdmissionRequest admission) {
        Resources requests = Resources.from(claim.specJson().at("resources", "requests"));
        for (LimitRange range : ranges) {
            for (LimitRange.Limit limit : range.limits()) {
                if (limit.type().equals(Kinds.CLAIM.name())) {
                    Subject subject = new Subject(range, limit, "", requests, Resources.NONE, admission);
                    limit.min().forEach(subject::atLeast);
                    limit.max().forEach(subject::requestsAtMost);
                }
            }
        }
    }

    /** One container, pod or claim, held against one entry of a range. */
    private record Subject(
            LimitRange range,
            LimitRange.Limit limit,
            String container,
            Resources requests,
            Resources limits,
            AdmissionRequest admission) {
        void check() {
            limit.min().forEach(this::atLeast);
            limit.max().forEach(this::atMost);
            limit.maxRatio().forEach(this::ratioAtMost);
        }

        void atLeast(String resource, Quantity min) {
            if (!requests.has(resource)) {
                refuse(Bound.MIN, resource, min, ".  No request is specified");
            } else if (min.exceeds(requests.get(resource))) {
                refuse(Bound.MIN, resource, min, ", but request is " + requests.get(resource));
            } else if (limits.has(resource) && min.exceeds(limits.get(resource))) {
                refuse(Bound.MIN, resource, min, ", but limit is " + limits.get(resource));
            }
        }

        void atMost(String resource, Quantity max) {
            if (!limits.has(resource)) {
                refuse(Bound.MAX, resource, max, ".  No limit is specified");
            } else if (limits.get(resource).exceeds(max)) {
                refuse(Bound.MAX, resource, max, ", but limit is " + limits.get(resource));
            } else if (requests.has(resource)) {
                requestsAtMost(resource, max);
            }
        }

        void requestsAtMost(String resource, Quantity max) {
            if (!requests.has(resource)) {
                refuse(Bound.MAX, resource, max, ".  No request is specified");
            } else if (requests.get(resource).exceeds(max)) {
                refuse(Bound.MAX, resource, max, ", but request is " + requests.get(resource));
            }
        }

        void ratioAtMost(String resource, Quantity ratio) {
            BigDecimal request = requests.get(resource).amount();
            BigDecimal cap = limits.get(resource).amount();
            if (request.signum() == 0) {
                refuse(Bound.RATIO, resource, ratio, ", but no request is specified or request is 0");
            } else if (cap.signum() == 0) {
                refuse(Bound.RATIO, resource, ratio, ", but no limit is specified or limit is 0");
            } else if (cap.compareTo(request.multiply(ratio.amount())) > 0) {
                refuse(
                        Bound.RATIO,
                        resource,
                        ratio,
                        ", but provided ratio is "
                                + cap.divide(request, 6, RoundingMode.HALF_EVEN).toPlainString());
            }
        }

        private void refuse(Bound bound, String resource, Quantity allowed, String but) {
            String rule = switch (bound) {
                case MIN -> "minimum " + resource + " usage";
                case MAX -> "maximum " + resource + " usage";
                case RATIO -> resource + " max limit to request ratio";
            };
            admission.refuse(new OutOfRange(
                    range.key(),
                    limit.type(),
                    container,
                    resource,
                    bound,
                    allowed,
                    requests.has(resource) ? requests.get(resource) : null,
                    limits.has(resource) ? limits.get(resource) : null,
                    rule + " per " + limit.type() + " is " + allowed + but));
        }
    }

    /** No fix changes or deletes a LimitRange. */
    @Override
    public @Nullable String brokenBy(Change change, Cluster before, Cluster after) {
        return change.before() instanceof LimitRange && change.alters(Kinds.LIMIT_RANGE, LimitRange::specJson)
                ? "lifts a LimitRange"
                : null;
    }
}
