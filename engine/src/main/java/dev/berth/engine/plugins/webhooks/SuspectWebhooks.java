package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.MissingPodsExaminer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.plugins.hooks.MatchResources;
import dev.berth.engine.plugins.services.Backends;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a webhook that cannot be seen to be down, such as one behind a URL, once a controller's events have expired.
 * A ReplicaSet keeps its failure as a condition, and so speaks for the controllers that do not.
 */
public final class SuspectWebhooks implements MissingPodsExaminer {
    @Override
    public @Nullable Explanation notCreated(Inquiry inquiry, Demand demand) {
        Cluster cluster = inquiry.cluster();
        return Stream.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)
                .flatMap(kind -> WebhookCalls.mandatory(cluster, kind, Write.creation(demand.pod())))
                .flatMap(webhook -> cluster.list(Kinds.REPLICA_SET).stream()
                        .filter(set -> testifies(cluster, set, webhook))
                        .limit(1)
                        .map(set -> explain(cluster, webhook, set)))
                .reduce(Explanation::absorb)
                .orElseGet(() -> inquiry.isOlder(demand.creator().createdAt(), Inquiry.GRACE)
                        ? unserved(cluster, demand)
                        : null);
    }

    /** One that fails closed and has no ready pod, but whose conditions or endpoints leave a doubt. */
    private static @Nullable Explanation unserved(Cluster cluster, Demand demand) {
        List<Write> writes = Stream.concat(
                        demand.prerequisites().stream().map(Prerequisite::object), Stream.of(demand.pod()))
                .map(Write::creation)
                .toList();
        return cluster.webhooks()
                .filter(webhook -> webhook.failsClosed()
                        && writes.stream()
                                .anyMatch(write -> MatchResources.of(webhook).matches(write, cluster)))
                .flatMap(webhook -> Stream.ofNullable(webhook.service())
                        .filter(service -> lacksServers(cluster, service))
                        .map(service -> ObservedRefusal.refused("the admission webhook " + webhook.name()
                                        + " most likely refuses what it creates: it fails closed, and no ready pod is behind its Service "
                                        + service.path())
                                .rootedIn(service)
                                .because(
                                        webhook.configuration(),
                                        "webhooks",
                                        "registers the webhook " + webhook.name()
                                                + ", whose rules match, and which has failurePolicy Fail")
                                .advise("Restore what serves " + Words.subject(service)
                                        + ". To see the API server's answer, run berth why --ask-server.")
                                .warn(WebhookDown.KEEP_CONFIGURATION)))
                .findFirst()
                .orElse(null);
    }

    private static boolean lacksServers(Cluster cluster, Key service) {
        Backends.State state = new Backends(cluster, service).state();
        return state.isDown()
                || (state == Backends.State.UNKNOWN
                        && cluster.get(service) instanceof Service found
                        && found.hasSelector()
                        && cluster.coverage()
                                .assumed(Kinds.POD, service.namespace())
                                .isEmpty());
    }

    private static boolean testifies(Cluster cluster, ReplicaSet set, Webhook webhook) {
        Condition failure = set.condition(Workload.REPLICA_FAILURE);
        Instant since = failure == null || !failure.isTrue() ? null : failure.since();
        if (failure == null || since == null) {
            return false;
        }
        Pod wanted = TemplatePods.sample(cluster, set);
        boolean blamesIt = failure.message().isEmpty()
                ? !isServing(cluster, webhook)
                        && Admission.review(cluster, wanted).admitted()
                : failure.message().contains("failed calling webhook \"" + webhook.name() + "\"")
                        && !WebhookRefusals.isBack(cluster, webhook, failure.message());
        return blamesIt
                && WebhookCalls.isMandatory(cluster, webhook, Write.creation(wanted))
                && cluster.list(Kinds.POD).stream()
                        .noneMatch(pod -> pod.createdAt() != null
                                && pod.createdAt().isAfter(since)
                                && WebhookCalls.isMandatory(cluster, webhook, Write.creation(pod)));
    }

    static boolean isServing(Cluster cluster, Webhook webhook) {
        Key service = webhook.service();
        return service != null && new Backends(cluster, service).state() == Backends.State.SERVING;
    }

    private static Explanation explain(Cluster cluster, Webhook webhook, ReplicaSet witness) {
        return ObservedRefusal.refused(
                        "the admission webhook " + webhook.name()
                                + " most likely refuses its pods: it fails closed, and has let no pod through since creations began to fail")
                .rootedIn(webhook.configuration())
                .because(
                        webhook.configuration(),
                        "webhooks",
                        "registers the webhook " + webhook.name()
                                + ", which matches its pods and has failurePolicy Fail")
                .observed(
                        Owners.topOf(cluster, witness),
                        "status.conditions",
                        "cannot create its pods, which that webhook matches")
                .advise(
                        "Get the webhook's server running and reachable from the API server. To see the API server's answer, create a pod with kubectl run --dry-run=server.")
                .warn(WebhookDown.KEEP_CONFIGURATION);
    }
}
