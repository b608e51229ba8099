package dev.berth.engine.plugins.taints;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;

/** The DefaultTolerationSeconds plugin: a pod stays five minutes on a node that is not ready or not reachable. */
public final class DefaultTolerationSeconds implements AdmissionPlugin, Guarantor {
    private static final List<JsonObject> DEFAULTS =
            List.of(toleration(Taint.NOT_READY), toleration(Taint.UNREACHABLE));

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.writtenPod();
        if (pod == null) {
            return;
        }
        JsonArray tolerations = pod.specJson().array("tolerations");
        for (JsonObject fallback : DEFAULTS) {
            if (pod.spec().tolerations().stream().noneMatch(stated -> speaksOf(stated, fallback.string("key")))) {
                tolerations = tolerations.plus(fallback);
            }
        }
        request.replaceSpec(pod.specJson().with("tolerations", tolerations));
    }

    private static boolean speaksOf(Toleration toleration, String key) {
        return (toleration.key().isEmpty() || toleration.key().equals(key))
                && (toleration.effect().isEmpty() || toleration.effect().equals(Taint.NO_EXECUTE));
    }

    private static JsonObject toleration(String key) {
        return JsonObject.of("key", key, "operator", "Exists", "effect", Taint.NO_EXECUTE, "tolerationSeconds", 300);
    }
}
