package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Job's {@code podFailurePolicy}: what one failed pod means for it. */
final class FailurePolicy {
    /** {@code action} is Count, Ignore, FailIndex or FailJob. */
    record Ruling(String action, String message) {}

    private FailurePolicy() {}

    static Ruling on(Job job, Pod pod) {
        List<JsonObject> rules = job.specJson().object("podFailurePolicy").objects("rules");
        for (int i = 0; i < rules.size(); i++) {
            String match = match(rules.get(i), pod);
            if (match != null) {
                String action = rules.get(i).string("action");
                return new Ruling(action, match + " matching " + action + " rule at index " + i);
            }
        }
        return new Ruling("Count", "");
    }

    private static @Nullable String match(JsonObject rule, Pod pod) {
        for (JsonObject wanted : rule.objects("onPodConditions")) {
            Condition condition = pod.condition(wanted.string("type"));
            if (condition != null && condition.status().equals(wanted.string("status", "True"))) {
                return "Pod " + pod.key().path() + " has condition " + condition.type();
            }
        }
        JsonObject codes = rule.object("onExitCodes");
        for (ContainerStatus container : Lists.concat(pod.containerStatuses(), pod.initContainerStatuses())) {
            String name = container.name();
            ContainerStatus.Terminated end = container.terminated();
            int code = end == null ? 0 : end.exitCode();
            boolean listed = codes.array("values").items().contains(Json.of(code));
            if (code != 0
                    && codes.string("containerName", name).equals(name)
                    && codes.string("operator").equals(listed ? "In" : "NotIn")) {
                return "Container " + name + " for pod " + pod.key().path() + " failed with exit code " + code;
            }
        }
        return null;
    }
}
