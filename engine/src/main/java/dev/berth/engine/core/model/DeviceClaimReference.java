package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** An entry of a pod's {@code resourceClaims}. It names either a claim or a template, and the other is empty. */
public record DeviceClaimReference(String name, String claimName, String templateName) {
    static DeviceClaimReference from(JsonObject json) {
        return new DeviceClaimReference(
                json.string("name"), json.string("resourceClaimName"), json.string("resourceClaimTemplateName"));
    }

    /** The claim that it stands for in this pod. Null until one is made from the template, and empty if none is needed. */
    public @Nullable String claimIn(Pod pod) {
        if (templateName.isEmpty()) {
            return claimName;
        }
        JsonObject made = Lists.find(
                pod.statusJson().objects("resourceClaimStatuses"),
                each -> each.string("name").equals(name));
        return made == null ? null : made.string("resourceClaimName");
    }
}
