package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A pod's preferences as requirements, for an autoscaler that starts nodes to meet them. */
final class Preferences {
    private static final String TERMS = "nodeSelectorTerms";
    private static final String EXPRESSIONS = "matchExpressions";

    private Preferences() {}

    /** Ever laxer versions of the pod, without the pod itself. The first terms and the heaviest preferences come first. */
    static List<Pod> stricterThan(Pod pod) {
        JsonObject own = pod.specJson();
        JsonObject nodes = own.at("affinity", "nodeAffinity");
        List<JsonObject> required = nodes.object(Affinity.REQUIRED).objects(TERMS);
        List<JsonObject> preferred = nodes.objects(Affinity.PREFERRED).stream()
                .sorted(Comparator.comparingInt(each -> -each.integer("weight", 0)))
                .toList();
        JsonObject apart = keptApart(own);
        List<JsonObject> specs = new ArrayList<>();
        for (JsonObject term : required.isEmpty() ? List.of(JsonObject.EMPTY) : required) {
            for (JsonObject preference : preferred) {
                specs.add(requiring(
                        apart,
                        term.with(
                                EXPRESSIONS,
                                Lists.concat(
                                        term.objects(EXPRESSIONS),
                                        preference.object("preference").objects(EXPRESSIONS)))));
            }
            specs.add(required.size() > 1 ? requiring(apart, term) : apart);
        }
        return specs.stream()
                .distinct()
                .filter(spec -> !spec.equals(own))
                .map(spec -> Kinds.POD.view(pod.json().with("spec", spec)))
                .toList();
    }

    private static JsonObject requiring(JsonObject spec, JsonObject term) {
        return spec.editIn(
                "affinity",
                "nodeAffinity",
                nodes -> nodes.with(Affinity.REQUIRED, JsonObject.of(TERMS, List.of(term))));
    }

    private static JsonObject keptApart(JsonObject spec) {
        JsonObject spread =
                spec.editEach("topologySpreadConstraints", each -> each.with("whenUnsatisfiable", "DoNotSchedule"));
        List<JsonObject> avoided = spec.at("affinity", "podAntiAffinity")
                .array(Affinity.PREFERRED)
                .map(each -> each.object("podAffinityTerm"));
        return avoided.isEmpty()
                ? spread
                : spread.editIn(
                        "affinity",
                        "podAntiAffinity",
                        away -> away.with(Affinity.REQUIRED, Lists.concat(away.objects(Affinity.REQUIRED), avoided)));
    }
}
