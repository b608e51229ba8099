package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Webhook;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The API server's refusal of a dry run.
 *
 * @param message without hidden values
 * @param webhook empty if something else refused, such as Pod Security of an injected container
 * @param configuration null if the webhook's was not read
 */
record ServerRefusal(
        int status,
        String message,
        String webhook,
        @Nullable Key configuration) implements Remediable {
    private static final Pattern BY_WEBHOOK = Pattern.compile(
            "(?:admission webhook \"([^\"]+)\" denied the request|failed calling webhook \"([^\"]+)\")");

    /** These say who may ask, or how full the namespace is before the plan, and nothing of the pod. */
    private static final Pattern BESIDE_THE_POINT =
            Pattern.compile("cannot (create|delete|set|impersonate)  |quota|dry.?run");

    /** Null for an error that says nothing of what a real request would meet. */
    static @Nullable ServerRefusal of(Cluster live, int status, String message, KubeObject object) {
        Matcher named = BY_WEBHOOK.matcher(message);
        if (named.find()) {
            String name = Objects.requireNonNullElse(named.group(1), named.group(2));
            return new ServerRefusal(
                    status,
                    message,
                    name,
                    Stream.of(Kinds.VALIDATING_WEBHOOKS, Kinds.MUTATING_WEBHOOKS)
                            .flatMap(kind -> live.list(kind).stream())
                            .flatMap(each -> each.webhooks().stream())
                            .filter(each -> each.name().equals(name))
                            .map(Webhook::configuration)
                            .findFirst()
                            .orElse(null));
        }
        boolean isOfPod = object instanceof Pod
                && message.startsWith("pods \"")
                && message.contains("\" is forbidden: ")
                && !BESIDE_THE_POINT.matcher(message).find();
        return isOfPod ? new ServerRefusal(status, message.substring(message.indexOf(": ") + 2), "", null) : null;
    }

    boolean isDenial() {
        return message.contains("admission webhook \"" + webhook + "\" denied");
    }

    @Override
    public Code code() {
        return webhook.isEmpty() || isDenial() ? Code.REFUSAL_OBSERVED : Code.WEBHOOK_UNAVAILABLE;
    }

    @Override
    public ApiException answer(Denial denial) {
        return webhook.isEmpty()
                ? ApiException.forbidden(denial.object(), message)
                : ApiException.about(denial.object(), status, "", message);
    }

    @Override
    public List<Cause> causes(Key refused, String specField) {
        Cause answer = new Cause(refused, specField, "was refused in a dry run: " + Words.quote(message), true);
        return configuration == null
                ? List.of(answer)
                : List.of(answer, new Cause(configuration, "webhooks", "registers the webhook " + webhook));
    }

    @Override
    public Explanation explain(Refusals refused) {
        String who = webhook.isEmpty() ? "the API server" : "the admission webhook " + webhook;
        String verb = code() == Code.WEBHOOK_UNAVAILABLE ? " does not answer, and so refuses its " : " denies its ";
        return Explanation.blocked(
                        code(),
                        who + verb + refused.review().object().kind().noun() + "s: "
                                + Words.quote(
                                        message.replaceFirst("^admission webhook \"[^\"]+\" denied the request: ", "")))
                .rootedIn(webhook)
                .beneath(causes(refused.source().object(), refused.source().specField()))
                .advise(advice());
    }

    @Override
    public String advice() {
        return code() == Code.WEBHOOK_UNAVAILABLE
                ? "Get the webhook's pods running and reachable."
                : "Change the manifest as the message asks, or ask the owner of that rule.";
    }

    @Override
    public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
        return List.of(Move.byHand(
                webhook.isEmpty() ? "meet the rule that refuses it" : "satisfy the webhook " + webhook, advice()));
    }
}
