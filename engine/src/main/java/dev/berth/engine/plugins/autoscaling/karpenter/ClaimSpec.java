package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The spec of a NodeClaim, or of a NodePool's template. */
record ClaimSpec(JsonObject json) {
    List<JsonObject> written() {
        return json.objects("requirements");
    }

    static ValueSet valuesOf(JsonObject requirement) {
        return ValueSet.of(requirement.string("operator"), requirement.strings("values"));
    }

    Map<String, Integer> minValues() {
        Map<String, Integer> least = new TreeMap<>();
        written().stream()
                .filter(each -> each.integer("minValues", 0) > 1)
                .forEach(each -> least.merge(
                        Requirements.normalized(each.string("key")), each.integer("minValues", 0), Math::max));
        return least;
    }

    List<Taint> taints() {
        return json.array("taints").map(Taint::from);
    }

    List<Taint> startupTaints() {
        return json.array("startupTaints").map(Taint::from);
    }

    /** In v1beta1 the reference has an apiVersion, or nothing but a name. */
    Cloud cloud() {
        JsonObject reference = json.object("nodeClassRef");
        return Cloud.of(reference.string("group", Kind.groupOf(reference.string("apiVersion", "karpenter.k8s.aws/"))));
    }

    String className() {
        return json.object("nodeClassRef").string("name");
    }
}
