package dev.berth.engine.plugins.managed;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Qos;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The PodTolerationRestriction plugin: a namespace's annotations add tolerations to its pods, and limit which they may
 * have. Any pod that is not BestEffort also tolerates memory pressure.
 */
public final class PodTolerationRestriction implements AdmissionPlugin, Guarantor {
    static final String DEFAULTS = "scheduler.alpha.kubernetes.io/defaultTolerations";
    static final String ALLOWED = "scheduler.alpha.kubernetes.io/tolerationsWhitelist";

    private static final JsonObject MEMORY_PRESSURE = JsonObject.of(
            "key", "node.kubernetes.io/memory-pressure", "operator", "Exists", "effect", Taint.NO_SCHEDULE);
    private static final List<String> FIELDS = List.of("key", "operator", "value", "effect", "tolerationSeconds");

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = podOf(request);
        if (pod == null) {
            return;
        }
        List<JsonObject> added = new ArrayList<>(request.oldObject() == null ? read(request, DEFAULTS) : List.of());
        if (!Qos.of(pod.spec()).equals(Qos.BEST_EFFORT)) {
            added.add(MEMORY_PRESSURE);
        }
        List<JsonObject> all = pod.specJson().objects("tolerations");
        if (!added.isEmpty()) {
            all = Toleration.merged(all, added);
            request.replaceSpec(pod.specJson().with("tolerations", all));
        }
        List<JsonObject> allowed = all.isEmpty() ? List.of() : read(request, ALLOWED);
        if (!outside(allowed, all).isEmpty()) {
            request.refuse(new NotAllowed(Kinds.NAMESPACE.key("", pod.namespace()), allowed));
        }
    }

    /** For what later plugins have added. */
    @Override
    public void validate(AdmissionRequest request) {
        Pod pod = podOf(request);
        List<JsonObject> allowed = pod == null ? null : parse(namespaceOf(request), ALLOWED);
        if (pod != null
                && allowed != null
                && !outside(allowed, pod.specJson().objects("tolerations")).isEmpty()
                && !request.isRefused()) {
            request.refuse(new NotAllowed(Kinds.NAMESPACE.key("", pod.namespace()), allowed));
        }
    }

    static BiPredicate<PodSpec, PodSpec> effectIn(Namespace namespace) {
        List<Toleration> added = Stream.concat(
                        Stream.ofNullable(parse(namespace, DEFAULTS)).flatMap(List::stream), Stream.of(MEMORY_PRESSURE))
                .map(Toleration::from)
                .toList();
        return (written, live) -> added.stream()
                .anyMatch(each -> live.tolerations().contains(each)
                        && !written.tolerations().contains(each)
                        // DefaultTolerationSeconds gives these on any cluster.
                        && !List.of(Taint.NOT_READY, Taint.UNREACHABLE).contains(each.key()));
    }

    private static @Nullable Pod podOf(AdmissionRequest request) {
        return AdmissionSwitch.turnsOn(request.controlPlane(), AdmissionSwitch.TOLERATIONS)
                ? request.writtenPod()
                : null;
    }

    private static @Nullable Namespace namespaceOf(AdmissionRequest request) {
        String name = request.namespace();
        return request.read(cluster -> cluster.get(Kinds.NAMESPACE, name));
    }

    private static List<JsonObject> read(AdmissionRequest request, String annotation) {
        List<JsonObject> listed = parse(namespaceOf(request), annotation);
        if (listed == null) {
            request.refuse(new BrokenAnnotation(
                    Kinds.NAMESPACE.key("", request.namespace()),
                    annotation,
                    "a JSON list of tolerations",
                    "the annotation " + annotation + " is not a JSON list of tolerations"));
        }
        return listed == null ? List.of() : listed;
    }

    /** Null if it is not a list of objects. */
    private static @Nullable List<JsonObject> parse(@Nullable Namespace namespace, String annotation) {
        String text = namespace == null ? "" : namespace.annotations().getOrEmpty(annotation);
        if (text.isEmpty() || text.equals("null")) {
            return List.of();
        }
        try {
            return JsonText.parse(text) instanceof JsonArray list
                            && IntStream.range(0, list.size()).allMatch(i -> list.get(i) instanceof JsonObject)
                    ? list.map(PodTolerationRestriction::respelled)
                    : null;
        } catch (IllegalArgumentException notJson) {
            return null;
        }
    }

    /** The server reads these fields in any letter case. */
    private static JsonObject respelled(JsonObject given) {
        JsonObject toleration = JsonObject.EMPTY;
        for (int i = 0; i < given.size(); i++) {
            for (String field : FIELDS) {
                if (field.equalsIgnoreCase(given.keyAt(i))) {
                    toleration = toleration.with(field, given.get(given.keyAt(i)));
                }
            }
        }
        return toleration;
    }

    /** An empty whitelist allows all. */
    private static List<JsonObject> outside(List<JsonObject> allowed, List<JsonObject> tolerations) {
        return tolerations.stream()
                .filter(each -> !allowed.isEmpty()
                        && allowed.stream()
                                .noneMatch(wide -> Toleration.from(wide).includes(Toleration.from(each))))
                .toList();
    }

    private record NotAllowed(Key namespace, List<JsonObject> allowed) implements Remediable {
        @Override
        public Code code() {
            return Code.POD_INVALID;
        }

        @Override
        public String message() {
            return "pod tolerations (possibly merged with namespace default tolerations) conflict with its namespace whitelist";
        }

        @Override
        public ApiException answer(Denial denial) {
            return new ApiException(500, "", message());
        }

        @Override
        public Explanation explain(Refusals refused) {
            List<JsonObject> unlisted = unlisted(refused.review().object());
            List<Toleration> written = refused.source().written().tolerations();
            Explanation found = Explanation.blocked(
                            code(), Words.named(namespace) + " does not allow its pods to tolerate " + keys(unlisted))
                    .because(
                            namespace,
                            BrokenAnnotation.place(ALLOWED).toString(),
                            "allows only tolerations for " + keys(allowed) + ", so the API server says "
                                    + Words.quote(message()));
            for (JsonObject each : unlisted) {
                found.because(
                        written.contains(Toleration.from(each))
                                ? refused.source().at("tolerations", "has the toleration " + JsonText.compact(each))
                                : refused.source()
                                        .at("", "gets from admission the toleration " + JsonText.compact(each)));
            }
            return found.advise(advice());
        }

        @Override
        public String advice() {
            return "Remove the tolerations that the pods do not need, and add the others to the annotation " + ALLOWED
                    + " of " + Words.named(namespace) + ". It must also list those that admission adds.";
        }

        @Override
        public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
            List<JsonObject> unlisted = unlisted(admitted);
            Json wider = Json.of(Lists.concat(allowed, unlisted));
            // A whitelist that allows every taint is none.
            return unlisted.stream().anyMatch(each -> each.string("key").isEmpty())
                    ? List.of(Move.byHand("name the taints that it tolerates", advice()))
                    : List.of(Move.of(
                                    Cost.INTRUSION,
                                    "let the pods of " + Words.named(namespace) + " tolerate " + keys(unlisted),
                                    new Edit.Put(
                                            namespace,
                                            BrokenAnnotation.place(ALLOWED),
                                            Json.of(JsonText.compact(wider))))
                            .ifAgreedBy(namespace, "any of its pods may then use nodes with those taints"));
        }

        private List<JsonObject> unlisted(KubeObject pod) {
            return outside(allowed, pod.specJson().objects("tolerations"));
        }

        private static String keys(List<JsonObject> tolerations) {
            return Words.some(tolerations.stream()
                    .map(each -> each.string("key").isEmpty() ? "every taint" : each.string("key"))
                    .distinct()
                    .toList());
        }
    }
}
