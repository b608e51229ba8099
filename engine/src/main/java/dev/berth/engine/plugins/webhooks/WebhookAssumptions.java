package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.model.WebhookConfiguration;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.hooks.Hook;
import dev.berth.engine.plugins.hooks.MatchResources;
import java.time.Instant;
import java.util.List;

/** berth calls no admission webhook, and knows what one does only if it may ask the server. */
public final class WebhookAssumptions implements Assumer {
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (premises.cluster().plugins(AskedServer.class).stream()
                .anyMatch(server -> server.settles(write, premises.cluster()))) {
            return;
        }
        weigh(Kinds.MUTATING_WEBHOOKS, Assumption.Why.MAY_CHANGE, write, premises);
        weigh(Kinds.VALIDATING_WEBHOOKS, Assumption.Why.MAY_REFUSE, write, premises);
    }

    @Override
    public void ofReport(Write report, Premises premises) {
        weigh(Kinds.MUTATING_WEBHOOKS, Assumption.Why.MAY_CHANGE, report, premises);
        weigh(Kinds.VALIDATING_WEBHOOKS, Assumption.Why.MAY_REFUSE, report, premises);
    }

    private static void weigh(Kind<WebhookConfiguration> kind, Assumption.Why why, Write write, Premises premises) {
        if (!Hook.concerns(premises.cluster(), write, why == Assumption.Why.MAY_CHANGE)) {
            return;
        }
        if (!write.isReport()) {
            premises.need("", kind);
        }
        for (WebhookConfiguration configuration : premises.cluster().list(kind)) {
            for (Webhook webhook : configuration.webhooks()) {
                new Hook(
                                new Assumption(configuration.key(), why, webhook.name()),
                                List.of(MatchResources.of(webhook)),
                                pod -> wasInForce(webhook, pod, premises.gains().observed()))
                        .weigh(write, premises);
            }
        }
    }

    /** It goes by the configuration's creation, since every renewal of a certificate updates it. */
    private static boolean wasInForce(Webhook webhook, Pod pod, Cluster observed) {
        if (!(observed.get(webhook.configuration()) instanceof WebhookConfiguration configuration)
                || configuration.webhooks().stream()
                        .noneMatch(read -> read.name().equals(webhook.name()))) {
            return false;
        }
        Instant since = configuration.createdAt();
        Instant created = pod.createdAt();
        return since == null || (created != null && !created.isBefore(since));
    }
}
