package dev.berth.engine.plugins.managed;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;

/** The ExtendedResourceToleration plugin: a pod that asks for a device tolerates the taint of that name. */
public final class ExtendedResourceToleration implements AdmissionPlugin, Guarantor {
    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = AdmissionSwitch.turnsOn(request.controlPlane(), AdmissionSwitch.EXTENDED_RESOURCES)
                ? request.writtenPod()
                : null;
        if (pod == null) {
            return;
        }
        JsonArray tolerations = pod.specJson().array("tolerations");
        for (JsonObject earned : earnedBy(pod.spec())) {
            if (!pod.spec().tolerations().contains(Toleration.from(earned))) {
                tolerations = tolerations.plus(earned);
                request.replaceSpec(pod.specJson().with("tolerations", tolerations));
            }
        }
    }

    static boolean shows(PodSpec written, PodSpec live) {
        return earnedBy(live).stream()
                .map(Toleration::from)
                .anyMatch(earned -> live.tolerations().contains(earned)
                        && !written.tolerations().contains(earned));
    }

    private static List<JsonObject> earnedBy(PodSpec spec) {
        return spec.allContainers().stream()
                .flatMap(container -> container.requests().names().stream())
                .filter(Resources::isExtended)
                .distinct()
                .sorted()
                .map(name -> JsonObject.of("key", name, "operator", "Exists", "effect", Taint.NO_SCHEDULE))
                .toList();
    }
}
