package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Explanation;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Explains a real cluster's word that an admission webhook refuses a controller's pods. */
public final class WebhookRefusals implements AdmissionExplainer {
    private static final Pattern WEBHOOK = Pattern.compile("(admission webhook|failed calling webhook) \"([^\"]+)\"");

    @Override
    public @Nullable Explanation explain(ObservedRefusal observed) {
        Matcher webhook = WEBHOOK.matcher(observed.message());
        return webhook.find()
                ? explain(observed, webhook.group(2), webhook.group(1).startsWith("failed"))
                : null;
    }

    private static Explanation explain(ObservedRefusal observed, String name, boolean unreachable) {
        Cluster cluster = observed.inquiry().cluster();
        Explanation found = ObservedRefusal.refused("the admission webhook " + name
                + (unreachable ? " does not answer, and so refuses its pods" : " denies its pods"));
        List<Webhook> hooks = cluster.webhooks().toList();
        for (Webhook hook : hooks) {
            if (hook.name().equals(name)) {
                found.because(
                        hook.configuration(),
                        "webhooks",
                        "registers the webhook " + name
                                + (unreachable ? ", and its failurePolicy turns silence into a refusal" : ""));
                Key service = hook.service();
                if (service != null
                        && cluster.get(service) instanceof Service backend
                        && cluster.coverage().knows(Kinds.POD, service.namespace())) {
                    found.because(
                            service,
                            "serves the webhook, and "
                                    + PodState.of(cluster.podsMatching(service.namespace(), backend.selector())));
                } else if (service != null && observed.inquiry().lacks(service) && observed.canSee(Kinds.SERVICE)) {
                    found.because(service, "should serve the webhook, and does not exist");
                }
            }
        }
        return unreachable
                ? found.advise("Get the webhook's pods running and reachable.").warn(WebhookDown.KEEP_CONFIGURATION)
                : found.advise("Change the template as the webhook asks, or ask its owner.");
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        Cluster cluster = observed.inquiry().cluster();
        return cluster.webhooks()
                .anyMatch(webhook -> observed.message().contains("failed calling webhook \"" + webhook.name() + "\"")
                        && isBack(cluster, webhook, observed.message()));
    }

    /** Whether the call failed for want of an endpoint, and there is one now. A timeout or a bad certificate may outlast that. */
    static boolean isBack(Cluster cluster, Webhook webhook, String failure) {
        return (failure.contains("no endpoints available for service") || failure.endsWith("\" not found"))
                && SuspectWebhooks.isServing(cluster, webhook);
    }
}
