package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.controller.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** What the API server itself sets on a new pod: its first status, and selectors completed from its own labels. */
final class NewPods {
    private static final JsonObject GATED = Conditions.of(
                    "PodScheduled", false, "SchedulingGated", "Scheduling is blocked due to non-empty scheduling gates")
            .with("lastProbeTime", JsonNull.NULL);

    private static final Function<JsonObject, JsonObject> FIRST_STATUS = spec -> firstStatus(new PodSpec(spec));

    private NewPods() {}

    static Pod prepare(Pod pod, FeatureGates gates) {
        JsonObject spec = PodDefaults.editTerms(
                PodDefaults.afterMutation(pod.specJson(), gates), term -> withLabelKeys(term, pod.labels()));
        return Kinds.POD.view(pod.json().with("spec", spec));
    }

    static Pod stamped(Pod pod, Instant now) {
        JsonObject status = pod.specJson()
                .derive(FIRST_STATUS)
                .editEach("conditions", condition -> condition.with("lastTransitionTime", Times.format(now)));
        return Kinds.POD.view(pod.json()
                .with("metadata", Decoding.ofMetadata(pod.metadata()).with("generation", 1))
                .with("status", status));
    }

    private static JsonObject firstStatus(PodSpec spec) {
        return JsonObject.of("phase", "Pending")
                .with("qosClass", Qos.of(spec))
                .with("conditions", spec.schedulingGates().isEmpty() ? null : List.of(GATED));
    }

    private static JsonObject withLabelKeys(JsonObject term, Labels labels) {
        JsonObject matched = required(term, "matchLabelKeys", Requirement.Operator.IN, labels);
        return required(matched, "mismatchLabelKeys", Requirement.Operator.NOT_IN, labels);
    }

    private static JsonObject required(JsonObject term, String keys, Requirement.Operator operator, Labels labels) {
        JsonObject selector = term.object("labelSelector");
        for (String key : term.strings(keys)) {
            String value = labels.get(key);
            if (value != null) {
                selector =
                        selector.appending("matchExpressions", new Requirement(key, operator, List.of(value)).toJson());
            }
        }
        return term.has("labelSelector") ? term.with("labelSelector", selector) : term;
    }
}
