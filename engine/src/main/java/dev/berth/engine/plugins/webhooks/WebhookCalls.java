package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.model.WebhookConfiguration;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.hooks.Hook;
import dev.berth.engine.plugins.hooks.MatchResources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Refuses what the API server would have to send to a webhook that fails closed and has nothing to answer it. */
public final class WebhookCalls implements AdmissionPlugin, RequestCheck, Guarantor {
    @Override
    public void mutate(AdmissionRequest request) {
        call(Kinds.MUTATING_WEBHOOKS, request);
    }

    @Override
    public void validate(AdmissionRequest request) {
        call(Kinds.VALIDATING_WEBHOOKS, request);
    }

    @Override
    public List<String> check(Write write, Cluster cluster) {
        List<Refusal> refusals = refusals(cluster, write);
        if (!refusals.isEmpty()) {
            throw ApiException.refusing(write.object().key(), refusals);
        }
        return List.of();
    }

    private static void call(Kind<WebhookConfiguration> configurations, AdmissionRequest request) {
        if (!request.read(cluster -> cluster.count(configurations) > 0)) {
            return;
        }
        Pod pod = request.pod();
        KubeObject before = request.oldObject();
        Write write = new Write(
                before == null ? Write.Operation.CREATE : Write.Operation.UPDATE,
                request.subresource(),
                before,
                pod == null ? request.object() : pod,
                false);
        request.read(cluster -> refusals(cluster, configurations, write)).forEach(request::refuse);
    }

    private static List<Refusal> refusals(Cluster cluster, Write write) {
        List<Refusal> refusals = new ArrayList<>(0);
        for (Kind<WebhookConfiguration> kind : List.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)) {
            if (cluster.count(kind) > 0) {
                refusals.addAll(refusals(cluster, kind, write));
            }
        }
        return refusals;
    }

    private static List<Refusal> refusals(Cluster cluster, Kind<WebhookConfiguration> configurations, Write write) {
        return mandatory(cluster, configurations, write)
                .<Refusal>flatMap(webhook -> Stream.ofNullable(
                        webhook.service() == null
                                ? WebhookUnanswered.of(cluster, webhook)
                                : WebhookDown.of(cluster, webhook)))
                .toList();
    }

    /** The webhooks that are certain to be called for the write, and without whose answer it is refused. */
    static Stream<Webhook> mandatory(Cluster cluster, Kind<WebhookConfiguration> configurations, Write write) {
        return cluster.list(configurations).stream()
                .flatMap(each -> each.webhooks().stream())
                .filter(webhook -> isMandatory(cluster, webhook, write));
    }

    static boolean isMandatory(Cluster cluster, Webhook webhook, Write write) {
        MatchResources match = MatchResources.of(webhook);
        return webhook.failsClosed()
                && !webhook.hasMatchConditions()
                && Hook.concerns(cluster, write, false)
                && match.matches(write, cluster)
                && match.isCertainIn(cluster, write.object().namespace());
    }

    /** A webhook that answers now goes on doing so, as long as no Service goes dark. */
    @Override
    public boolean vouchesFor(Turnover turnover) {
        return turnover.requests().stream()
                .allMatch(write -> refusals(turnover.cluster(), write).isEmpty());
    }
}
