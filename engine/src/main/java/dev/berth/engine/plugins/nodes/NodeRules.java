package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.PlacementRules;
import dev.berth.engine.framework.admission.validation.ResourceRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the API server does to a node. */
public final class NodeRules {
    public static final KindSpec<Node> KIND = KindSpec.of(Kinds.NODE, Absence.TRACELESS)
            .defaults(json -> json.edit("status", NodeRules::nodeStatus))
            .onCreate((cluster, node) -> node.json().edit("spec", NodeRules::notReady))
            .validation(NodeRules::node)
            .specUpdateValidation(NodeRules::nodeUpdate);

    private NodeRules() {}

    private static JsonObject nodeStatus(JsonObject status) {
        return status.has("capacity") ? status.withDefault("allocatable", status.object("capacity")) : status;
    }

    /** The TaintNodesByCondition plugin. */
    private static JsonObject notReady(JsonObject spec) {
        boolean tainted = spec.array("taints").map(Taint::from).stream()
                .anyMatch(taint ->
                        taint.key().equals(Taint.NOT_READY) && taint.effect().equals(Taint.NO_SCHEDULE));
        return tainted ? spec : spec.appending("taints", new Taint(Taint.NOT_READY, "", Taint.NO_SCHEDULE).toJson());
    }

    private static void node(Field node) {
        Set<String> seen = new HashSet<>();
        for (Field taint : node.get("metadata")
                .get("taints")
                .holding(node.get("spec").get("taints").value())
                .items()) {
            taint.get("key").matches(Format.QUALIFIED_NAME);
            taint.get("value").matchesIfStated(Format.LABEL_VALUE);
            if (taint.get("effect").requireText()) {
                PlacementRules.taintEffect(taint.get("effect"));
            }
            if (!seen.add(taint.get("key").text() + ":" + taint.get("effect").text())) {
                taint.duplicateAs(GoText.of(taint.value(), "Taint"), "taints must be unique by key and effect pair");
            }
        }
        for (String list : List.of("capacity", "allocatable")) {
            Field amounts = node.get("status").get(list);
            amounts.object().keys().forEach(name -> ResourceRules.amount(amounts.get(name), name));
        }
    }

    private static void nodeUpdate(Field spec, JsonObject old) {
        for (String field : List.of("podCIDRs", "providerID")) {
            if (old.has(field) && spec.get(field).differsFrom(old.get(field))) {
                spec.get(field)
                        .forbidden("node updates may not change " + field.replace("CIDRs", "CIDR")
                                + " except from \"\" to valid");
            }
        }
    }
}
