package dev.berth.engine.plugins.managed;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The PodNodeSelector plugin: a namespace's annotation adds to the node selector of its pods. */
public final class PodNodeSelector implements AdmissionPlugin, AdmissionExplainer, Guarantor {
    public static final String ANNOTATION = "scheduler.alpha.kubernetes.io/node-selector";

    /** @param fault the server's words if the annotation cannot be parsed, and else empty */
    private record Selector(Labels labels, String fault) {
        static Selector of(@Nullable Namespace namespace) {
            String text = namespace == null ? "" : namespace.annotations().getOrEmpty(ANNOTATION);
            JsonObject labels = JsonObject.EMPTY;
            for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
                String[] sides = entry.split("=", -1);
                if (sides.length != 2) {
                    return new Selector(Labels.NONE, "invalid selector: [" + String.join(" ", sides) + "]");
                }
                String key = sides[0].strip();
                String value = sides[1].strip();
                List<String> ofKey = Format.QUALIFIED_NAME.faults(key);
                List<String> ofValue = Format.LABEL_VALUE.faults(value);
                if (!ofKey.isEmpty() || !ofValue.isEmpty()) {
                    return new Selector(
                            Labels.NONE,
                            ofKey.isEmpty()
                                    ? "[" + key + "]: Invalid value: " + Json.of(value) + ": "
                                            + String.join("; ", ofValue)
                                    : "<nil>: Invalid value: " + Json.of(key) + ": " + String.join("; ", ofKey));
                }
                labels = labels.with(key, value);
            }
            return new Selector(new Labels(labels), "");
        }
    }

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = AdmissionSwitch.turnsOn(request.controlPlane(), AdmissionSwitch.NODE_SELECTOR)
                ? request.newPod()
                : null;
        if (pod == null) {
            return;
        }
        Key namespace = Kinds.NAMESPACE.key("", pod.namespace());
        Selector selector = Selector.of(request.read(cluster -> cluster.get(Kinds.NAMESPACE, namespace.name())));
        if (!selector.fault().isEmpty()) {
            request.refuse(new BrokenAnnotation(namespace, ANNOTATION, "KEY=VALUE,KEY=VALUE", selector.fault()));
        }
        selector.labels().forEach((key, wanted) -> {
            String stated = pod.spec().nodeSelector().get(key);
            if (stated != null && !stated.equals(wanted)) {
                request.refuse(new Conflict(namespace, key, stated, wanted));
            }
        });
        if (!selector.labels().isEmpty()) {
            request.replaceSpec(
                    pod.specJson().edit("nodeSelector", selector.labels().json()::withAll));
        }
    }

    /** What the pods of a namespace are given. Empty if the plugin is off. */
    public static Labels addedIn(Cluster cluster, String namespace) {
        return AdmissionSwitch.turnsOn(cluster.controlPlane(), AdmissionSwitch.NODE_SELECTOR)
                ? Selector.of(cluster.get(Kinds.NAMESPACE, namespace)).labels()
                : Labels.NONE;
    }

    static BiPredicate<PodSpec, PodSpec> effectIn(Namespace namespace) {
        Labels added = Selector.of(namespace).labels();
        return (written, live) -> added.keys().stream()
                        .allMatch(key ->
                                added.getOrEmpty(key).equals(live.nodeSelector().get(key)))
                && !written.nodeSelector().keys().containsAll(added.keys());
    }

    @Override
    public @Nullable Cause selecting(Cluster cluster, Pod pod, String key, String detail) {
        String added = addedIn(cluster, pod.namespace()).get(key);
        return added != null && added.equals(pod.spec().nodeSelector().get(key))
                ? new Cause(
                        Kinds.NAMESPACE.key("", pod.namespace()),
                        BrokenAnnotation.place(ANNOTATION).toString(),
                        detail)
                : null;
    }

    @Override
    public List<Cause> leftovers(Cluster cluster, Pod pod) {
        List<Cause> causes = new ArrayList<>(0);
        addedIn(cluster, pod.namespace()).forEach((key, now) -> {
            String kept = pod.spec().nodeSelector().get(key);
            if (kept != null && !kept.equals(now)) {
                causes.add(new Cause(
                        pod.key(),
                        "spec.nodeSelector." + key,
                        "keeps the nodeSelector " + key + "=" + kept + ", where its namespace now gives " + key + "="
                                + now));
            }
        });
        return causes;
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        return observed.message().contains(Conflict.MESSAGE)
                && AdmissionSwitch.turnsOn(observed.inquiry().cluster().controlPlane(), AdmissionSwitch.NODE_SELECTOR)
                && observed.inquiry().cluster().get(Kinds.NAMESPACE, observed.namespace()) != null;
    }

    /** Has the namespace select what the node has for the key, or drop the key if the node lacks it. Pending pods keep the old one, and so go. */
    public static Move accepting(Situation situation, String namespace, String key, Node node) {
        Labels added = addedIn(situation.cluster(), namespace);
        Labels changed = new Labels(added.json().with(key, node.labels().get(key)));
        String text = changed.keys().stream()
                .map(each -> each + "=" + changed.getOrEmpty(each))
                .collect(Collectors.joining(","));
        Key owner = Kinds.NAMESPACE.key("", namespace);
        String entry = key + "=" + added.getOrEmpty(key);
        String change =
                changed.has(key) ? "change " + entry + " to " + key + "=" + changed.getOrEmpty(key) : "remove " + entry;
        return Move.of(
                        changed.has(key) ? Cost.GRANT : Cost.INTRUSION,
                        change + " in the node selector of " + Words.named(owner),
                        new Edit.Put(owner, BrokenAnnotation.place(ANNOTATION), Json.of(text)))
                .discarding(Health.waiting(situation.cluster(), situation.subject()).stream()
                        .filter(pod -> pod.controller() != null && !pod.hasNode())
                        .map(Pod::key)
                        .toList())
                .ifAgreedBy(owner, "it decides where all new pods of the namespace may run");
    }

    private record Conflict(Key namespace, String key, String stated, String wanted) implements Remediable {
        static final String MESSAGE = "pod node label selector conflicts with its namespace node label selector";

        @Override
        public Code code() {
            return Code.POD_INVALID;
        }

        @Override
        public String message() {
            return MESSAGE;
        }

        @Override
        public ApiException answer(Denial denial) {
            // Unlike other plugins, this one does not fall back on generateName.
            Key pod = denial.requested();
            return ApiException.forbidden(pod.name().endsWith("-") ? Kinds.POD.key(pod.namespace(), "") : pod, MESSAGE);
        }

        @Override
        public Explanation explain(Refusals refused) {
            return Explanation.blocked(
                            code(),
                            "its nodeSelector " + key + "=" + stated + " conflicts with " + key + "=" + wanted
                                    + ", which " + Words.named(namespace) + " requires")
                    .because(refused.source().at("nodeSelector." + key, "is refused: " + Words.quote(MESSAGE)))
                    .because(
                            namespace,
                            BrokenAnnotation.place(ANNOTATION).toString(),
                            "gives every pod " + key + "=" + wanted)
                    .advise(advice() + refused.source().howToChange());
        }

        @Override
        public String advice() {
            return "Remove " + key + " from the nodeSelector, or use a namespace whose annotation " + ANNOTATION
                    + " allows those nodes.";
        }

        @Override
        public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
            return List.of(Move.of(
                            Cost.CONCESSION,
                            "leave the nodeSelector " + key + " to " + Words.named(namespace),
                            template.remove(template.at("nodeSelector", key)))
                    .ifAgreedBy(template.key(), "it then runs on nodes with " + key + "=" + wanted));
        }
    }
}
