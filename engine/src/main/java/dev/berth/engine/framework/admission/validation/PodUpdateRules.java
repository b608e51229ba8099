package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** What may change in a pod that exists. */
public final class PodUpdateRules {
    private static final String FROZEN = "pod updates may not change fields other than `spec.containers[*].image`,"
            + "`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),"
            + "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)\n";
    private static final List<String> CONTAINER_LISTS = List.of("containers", "initContainers");

    private PodUpdateRules() {}

    public static void check(Field spec, JsonObject old) {
        JsonObject rest = spec.object();
        for (String list : CONTAINER_LISTS) {
            JsonArray containers = rest.array(list);
            if (containers.size() != old.array(list).size()) {
                spec.get(list).forbidden("pod updates may not add or remove containers");
                return;
            }
            for (int i = 0; i < containers.size(); i++) {
                Json image = old.objects(list).get(i).get("image");
                rest = rest.with(
                        list,
                        rest.array(list).with(i, containers.objects().get(i).with("image", image)));
            }
        }
        deadline(spec.get("activeDeadlineSeconds"), old);
        tolerations(spec.get("tolerations"), old);
        gates(spec.get("schedulingGates"), old);
        List<String> mutable = new ArrayList<>(List.of("activeDeadlineSeconds", "tolerations", "schedulingGates"));
        if (old.has("schedulingGates")) {
            narrowsNodes(spec, old);
            mutable.add("nodeSelector");
            JsonObject affinity = rest.object("affinity")
                    .with("nodeAffinity", old.object("affinity").get("nodeAffinity"));
            rest = rest.with("affinity", affinity.isEmpty() && !old.has("affinity") ? null : affinity);
        }
        rest = rest.withoutAll(mutable).withAll(old.only(mutable));
        if (!rest.equals(old)) {
            spec.forbidden(FROZEN + GoText.diff(old, rest, "PodSpec"));
            spec.discreetly("pod updates may not change most fields", old, rest);
        }
    }

    static void checkResize(Field spec, Pod before, boolean changesQos) {
        if (before.specJson().has("resources")) {
            spec.forbidden("pods with pod-level resources cannot be resized");
            return;
        }
        if (changesQos) {
            spec.holding(before.statusJson().string("qosClass"))
                    .invalid("Pod QOS Class may not change as a result of resizing");
        }
        List<Container> now = new PodSpec(spec.object()).allContainers();
        boolean touchesOthers = false;
        for (Container old : before.spec().allContainers()) {
            Container resized = now.get((old.isInit()
                            ? 0
                            : before.specJson().array("initContainers").size())
                    + old.index());
            Field resources = spec.get(old.field()).get("resources");
            if (!resized.requests().names().containsAll(old.requests().names())) {
                resources.get("requests").forbidden("resource requests cannot be removed");
            }
            if (!resized.limits().names().containsAll(old.limits().names())) {
                resources.get("limits").forbidden("resource limits cannot be removed");
            }
            if (old.isInit() && !old.isSidecar() && !old.json().equals(resized.json())) {
                spec.forbidden("resources for non-sidecar init containers are immutable");
            }
            touchesOthers |= !fixedPart(old.requests()).equals(fixedPart(resized.requests()))
                    || !fixedPart(old.limits()).equals(fixedPart(resized.limits()));
        }
        if (touchesOthers) {
            spec.forbidden("only cpu and memory resources are mutable");
        }
    }

    private static Resources fixedPart(Resources resources) {
        return resources.only(name -> !name.equals(Resources.CPU) && !name.equals(Resources.MEMORY));
    }

    private static void deadline(Field deadline, JsonObject old) {
        if (old.has("activeDeadlineSeconds") && !deadline.isSet()) {
            deadline.invalid("must not update from a positive integer to nil value");
        } else if (deadline.number() > old.number("activeDeadlineSeconds", Long.MAX_VALUE)) {
            deadline.invalid("must be less than or equal to previous value");
        }
    }

    private static void tolerations(Field tolerations, JsonObject old) {
        Function<JsonObject, JsonObject> timeless = toleration -> toleration.without("tolerationSeconds");
        if (!tolerations
                .array()
                .map(timeless)
                .containsAll(old.array("tolerations").map(timeless))) {
            tolerations.forbidden("existing toleration can not be modified except its tolerationSeconds");
        }
    }

    private static void gates(Field gates, JsonObject old) {
        for (Field gate : gates.items()) {
            if (!old.objects("schedulingGates").contains(gate.object())) {
                gate.get("name")
                        .forbidden("only deletion is allowed, but found new scheduling gate '"
                                + gate.get("name").text() + "'");
            }
        }
    }

    /** While a pod is gated, its choice of nodes may be narrowed. */
    private static void narrowsNodes(Field spec, JsonObject old) {
        Field selector = spec.get("nodeSelector");
        if (!selector.object().withAll(old.object("nodeSelector")).equals(selector.object())) {
            selector.invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)");
        }
        List<JsonObject> oldTerms =
                old.at("affinity", "nodeAffinity", Affinity.REQUIRED).objects("nodeSelectorTerms");
        Field terms =
                spec.get("affinity").get("nodeAffinity").get(Affinity.REQUIRED).get("nodeSelectorTerms");
        if (!oldTerms.isEmpty() && terms.array().size() != oldTerms.size()) {
            terms.invalidAs(
                    GoText.ofList(terms.array(), "NodeSelectorTerm"),
                    "no additions/deletions to non-empty NodeSelectorTerms list are allowed");
            return;
        }
        for (int i = 0; i < oldTerms.size(); i++) {
            Field term = terms.items().get(i);
            if (!extendsList(term.object(), oldTerms.get(i), "matchExpressions")
                    || !extendsList(term.object(), oldTerms.get(i), "matchFields")) {
                term.invalidAs(
                        GoText.of(term.value(), "NodeSelectorTerm"),
                        "only additions are allowed (no mutations or deletions)");
            }
        }
    }

    private static boolean extendsList(JsonObject term, JsonObject old, String list) {
        return Collections.indexOfSubList(term.objects(list), old.objects(list)) == 0;
    }
}
