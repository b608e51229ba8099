package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.FeatureGates;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Defaults of a pod's spec. Results are kept with the spec, so the replicas of one template share the work. */
public final class PodDefaults {
    private static final Function<JsonObject, JsonObject> POD = spec -> podOnly(common(Decoding.ofPodSpec(spec)));
    private static final Function<JsonObject, JsonObject> WITH_POD_LEVEL =
            spec -> withPodLevel(spec.derive(POD), false);
    private static final String LATE_POD_LEVEL = "PodLevelResourcesFixDefaulting";
    private static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers", "ephemeralContainers");
    private static final List<String> PROBES = List.of("livenessProbe", "readinessProbe", "startupProbe");

    private PodDefaults() {}

    static JsonObject ofPod(JsonObject spec, FeatureGates gates) {
        return spec.derive(gates.isEnabled(LATE_POD_LEVEL) ? POD : WITH_POD_LEVEL);
    }

    /** Later releases fill in pod-level resources after admission, so that injected containers and a LimitRange count. */
    static JsonObject afterMutation(JsonObject spec, FeatureGates gates) {
        return gates.isEnabled(LATE_POD_LEVEL) ? withPodLevel(spec, true) : spec;
    }

    /** A template gets less than a pod: its limits do not become requests. */
    public static JsonObject ofTemplate(JsonObject template) {
        return template.edit("spec", PodDefaults::common);
    }

    /** Rewrites the init containers and the ordinary ones. */
    public static JsonObject editContainers(JsonObject spec, UnaryOperator<JsonObject> edit) {
        return spec.editEach("containers", edit).editEach("initContainers", edit);
    }

    /** Rewrites all that selects other pods: each term of pod affinity or anti-affinity, and each spread constraint. */
    public static JsonObject editTerms(JsonObject spec, UnaryOperator<JsonObject> edit) {
        UnaryOperator<JsonObject> rules = each -> each.editEach(Affinity.REQUIRED, edit)
                .editEach(Affinity.PREFERRED, weighted -> weighted.edit("podAffinityTerm", edit));
        return spec.editIn("affinity", "podAffinity", rules)
                .editIn("affinity", "podAntiAffinity", rules)
                .editEach("topologySpreadConstraints", edit);
    }

    private static JsonObject common(JsonObject given) {
        JsonObject spec = given.withDefault("dnsPolicy", "ClusterFirst")
                .withDefault("restartPolicy", "Always")
                .withDefault("schedulerName", PodSpec.DEFAULT_SCHEDULER)
                .withDefault("securityContext", JsonObject.EMPTY)
                .withDefault("terminationGracePeriodSeconds", 30)
                .editEach("volumes", StorageDefaults::podVolume);
        String account = spec.string("serviceAccountName", spec.string("serviceAccount"));
        if (!account.isEmpty()) {
            spec = spec.with("serviceAccountName", account).with("serviceAccount", account);
        }
        for (String list : CONTAINER_LISTS) {
            spec = spec.editEach(list, PodDefaults::container);
        }
        return spec;
    }

    private static JsonObject container(JsonObject given) {
        JsonObject container = given.withDefault("imagePullPolicy", pullPolicy(given.string("image")))
                .withDefault("terminationMessagePath", "/dev/termination-log")
                .withDefault("terminationMessagePolicy", "File")
                .editEach("env", variable -> variable.edit("valueFrom", PodDefaults::fieldSource))
                .edit(
                        "lifecycle",
                        hooks -> hooks.edit("postStart", PodDefaults::handler).edit("preStop", PodDefaults::handler));
        for (String probe : PROBES) {
            container = editIfSet(container, probe, PodDefaults::probe);
        }
        return container;
    }

    /** Always for the tag {@code latest}, which an image with neither tag nor digest has too. */
    static String pullPolicy(String image) {
        int digest = image.indexOf('@');
        String named = digest < 0 ? image : image.substring(0, digest);
        boolean hasTag = named.lastIndexOf(':') > named.lastIndexOf('/');
        boolean isLatest = hasTag ? named.endsWith(":latest") : digest < 0 && !image.isEmpty();
        return isLatest ? "Always" : "IfNotPresent";
    }

    /** For an environment variable's source and for a downward API file. */
    static JsonObject fieldSource(JsonObject source) {
        JsonObject filled = editIfSet(source, "fieldRef", reference -> reference.withDefault("apiVersion", "v1"));
        return editIfSet(filled, "resourceFieldRef", reference -> reference.withDefault("divisor", "0"));
    }

    public static JsonObject editIfSet(JsonObject parent, String field, UnaryOperator<JsonObject> edit) {
        return parent.has(field) ? parent.edit(field, edit) : parent;
    }

    private static JsonObject probe(JsonObject probe) {
        return handler(probe)
                .withDefault("timeoutSeconds", 1)
                .withDefault("periodSeconds", 10)
                .withDefault("successThreshold", 1)
                .withDefault("failureThreshold", 3);
    }

    private static JsonObject handler(JsonObject handler) {
        return editIfSet(handler, "httpGet", get -> get.withDefault("path", "/").withDefault("scheme", "HTTP"));
    }

    private static JsonObject podOnly(JsonObject template) {
        JsonObject spec = editContainers(
                        template, container -> container.edit("resources", PodDefaults::limitsAsRequests))
                .withDefault("enableServiceLinks", true);
        if (spec.number("terminationGracePeriodSeconds", 0) < 0) {
            spec = spec.with("terminationGracePeriodSeconds", 1);
        }
        if (spec.bool("hostNetwork")) {
            spec = editContainers(
                    spec,
                    container -> container.editEach(
                            "ports", port -> port.withDefault("hostPort", port.number("containerPort", 0))));
        }
        return spec;
    }

    private static JsonObject withPodLevel(JsonObject spec, boolean isLate) {
        if (spec.object("resources").isEmpty()) {
            return spec;
        }
        JsonObject filled = spec.with("resources", podLevel(new PodSpec(spec), isLate));
        return isLate ? withCommonLimits(new PodSpec(filled)) : filled;
    }

    /** What the pod requests and every container limits, the pod limits too. */
    private static JsonObject withCommonLimits(PodSpec spec) {
        JsonObject json = spec.json();
        for (String name : spec.podLevelRequests().names()) {
            if (spec.allContainers().stream().allMatch(each -> each.limits().has(name))) {
                Quantity limit = Collections.max(List.of(
                        spec.peak(Container::limits).get(name),
                        spec.podLevelRequests().get(name)));
                json = json.editIn("resources", "limits", limits -> limits.withDefault(name, limit.toString()));
            }
        }
        return json;
    }

    private static JsonObject limitsAsRequests(JsonObject resources) {
        return resources.edit("requests", requests -> resources.object("limits").withAll(requests));
    }

    /** With pod-level limits, a missing request is what the containers ask for, or else the limit. */
    private static JsonObject podLevel(PodSpec spec, boolean isLate) {
        JsonObject stated = spec.json().object("resources");
        Resources hugePages = spec.peak(Container::limits)
                .only(name ->
                        Resources.isHugePages(name) && !spec.podLevelRequests().has(name));
        Resources limits = spec.podLevelLimits().orElse(hugePages);
        if (limits.isEmpty() && (!isLate || spec.podLevelRequests().isEmpty())) {
            return stated;
        }
        Resources requests = spec.peak(Container::requests)
                .only(name -> name.equals(Resources.CPU) || name.equals(Resources.MEMORY))
                .orElse(limits);
        return stated.edit("limits", given -> limits.toJson().withAll(given))
                .edit("requests", given -> requests.toJson().withAll(given));
    }
}
