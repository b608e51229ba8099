package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.DryRuns;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Quotations;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One question to the server, and what came of it. With neither an answer nor a refusal, the question stays open.
 *
 * @param answer the object as the server would store it
 */
record DryRun(
        KubeObject asked,
        @Nullable JsonObject answer,
        @Nullable ServerRefusal refusal) {
    private static final List<String> SENT_METADATA =
            List.of("name", "generateName", "namespace", "labels", "annotations", "ownerReferences", "finalizers");
    private static final List<String> PER_REPLICA = List.of(
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index",
            "batch.kubernetes.io/job-completion-index",
            "batch.kubernetes.io/job-index-failure-count");

    /** The server merges these fields' label keys into their selectors, which berth does too, and must do only once. */
    private static final List<String> WITH_LABEL_KEYS = List.of("affinity", "topologySpreadConstraints");

    static DryRun of(DryRuns server, Cluster live, Write write, Consumer<String> unanswered) {
        KubeObject object = write.object();
        if (write.removes() || write.subresource().equals(Write.SCALE)) {
            DryRuns.Response response = write.removes() ? server.delete(object) : server.scale(object);
            // A webhook may change the count in a Scale, which leaves out a zero.
            JsonObject made = write.removes()
                    ? object.json()
                    : object.json()
                            .withIn(
                                    "spec",
                                    "replicas",
                                    Json.of(response.body().object("spec").integer("replicas", 0)));
            return response.code() / 100 == 2
                    ? new DryRun(object, made, null)
                    : refused(live, object, response, unanswered);
        }
        KubeObject stored = live.get(object.key());
        boolean replaces = !write.creates() && stored != null;
        JsonObject metadata = object.metadata().only(SENT_METADATA);
        if (replaces && stored != null) {
            metadata = metadata.withNonEmpty("resourceVersion", stored.resourceVersion());
        } else if (stored != null || !object.generateName().isEmpty()) {
            // What is made again would meet its old self, which the server still has.
            metadata = metadata.without("name").withDefault("generateName", object.name() + "-");
        }
        KubeObject request = object.kind().view(object.json().without("status").with("metadata", metadata));
        DryRuns.Response response = replaces ? server.replace(request) : server.create(request);
        if (response.code() / 100 == 2
                && response.body().string("kind").equals(object.kind().name())) {
            return new DryRun(object, response.body(), null);
        }
        return refused(live, object, response, unanswered);
    }

    private static DryRun refused(
            Cluster live, KubeObject object, DryRuns.Response response, Consumer<String> unanswered) {
        // A message may quote what a webhook injected, which the live pods have too.
        List<KubeObject> quotable = new ArrayList<>(live.list(Kinds.POD, object.namespace()));
        quotable.add(object);
        Stream.ofNullable(live.get(object.key())).forEach(quotable::add);
        String message = new Quotations(quotable).removeFrom(response.body().string("message"));
        ServerRefusal refusal = ServerRefusal.of(live, response.code(), message, object);
        if (refusal == null) {
            boolean mayEcho = response.body().string("reason").equals("Invalid") || message.isEmpty();
            unanswered.accept(subject(object) + ": " + (mayEcho ? "HTTP " + response.code() : Words.quote(message)));
        }
        return new DryRun(object, null, refusal);
    }

    static String subject(KubeObject object) {
        OwnerReference owner = object.controller();
        return object instanceof Pod && owner != null
                ? "the pods of " + Words.namedInFull(owner.key(object.namespace()))
                : Words.namedInFull(object.key());
    }

    /** What objects have in common that get the same answer. Of one that {@code isAdmitted}, less can be compared. */
    static List<?> essence(KubeObject object, boolean isAdmitted) {
        OwnerReference owner = object.controller();
        JsonObject content = object.json().without("metadata").without("status");
        if (!(object instanceof Pod pod)) {
            return owner == null
                    ? List.of(object.key(), object.labels(), object.annotations(), content)
                    : List.of(object.key(), object.labels(), content.edit("spec", spec -> spec.without("replicas")));
        }
        JsonObject spec = isAdmitted ? pod.specJson().withoutAll(WITH_LABEL_KEYS) : pod.specJson();
        if (owner != null
                && owner.kind().equals(Kinds.DAEMON_SET.name())
                && !pod.intendedNode().isEmpty()) {
            spec = spec.edit("affinity", affinity -> affinity.without("nodeAffinity"));
        } else if (PER_REPLICA.stream().anyMatch(pod.labels()::has)) {
            spec = spec.without("hostname").editEach("volumes", volume -> volume.without("persistentVolumeClaim"));
        }
        return List.of(
                pod.namespace(),
                owner == null ? pod.name() : owner.kind() + "/" + owner.name(),
                pod.labels().json().withoutAll(PER_REPLICA),
                pod.annotations().json().withoutAll(PER_REPLICA),
                spec);
    }

    boolean isAdmitted() {
        return answer != null;
    }

    /** Gives {@code sofar} the labels, annotations and spec that the server would make of {@code sent}. */
    KubeObject applyTo(KubeObject sent, KubeObject sofar) {
        JsonObject made = Objects.requireNonNull(answer);
        if (sent instanceof Workload workload && workload.generatesSelector()) {
            // Its selector and labels hold the uid and the name that the server made up.
            made = JsonText.parseObject(
                    renamed(renamed(made.toString(), made, "uid", sofar.uid()), made, "name", sofar.name()));
        }
        JsonObject merged = (JsonObject) Objects.requireNonNull(merge(asked.json(), made, sent.json()));
        JsonObject spec = merged.object("spec");
        for (String field : sent instanceof Pod ? WITH_LABEL_KEYS : List.<String>of()) {
            if (String.valueOf(sent.specJson().get(field)).contains("atchLabelKeys")) {
                spec = spec.with(field, sent.specJson().get(field));
            }
        }
        JsonObject metadata = sofar.metadata()
                .with("labels", merged.object("metadata").get("labels"))
                .with("annotations", merged.object("metadata").get("annotations"));
        return sent.kind().view(sofar.json().with("metadata", metadata).withNonEmpty("spec", spec));
    }

    private static String renamed(String text, JsonObject made, String field, String own) {
        String theirs = made.object("metadata").string(field);
        return theirs.isEmpty() ? text : text.replace('"' + theirs + '"', new JsonString(own).toString());
    }

    /** Makes to one replica's value the change that the server made to another's. */
    private static @Nullable Json merge(@Nullable Json asked, @Nullable Json made, @Nullable Json own) {
        if (Objects.equals(own, asked)) {
            return made;
        }
        if (asked instanceof JsonObject before && made instanceof JsonObject after && own instanceof JsonObject mine) {
            JsonObject merged = mine;
            for (String key : before.withAll(after).keys()) {
                merged = merged.with(key, merge(before.get(key), after.get(key), mine.get(key)));
            }
            return merged;
        }
        if (asked instanceof JsonArray before
                && made instanceof JsonArray after
                && own instanceof JsonArray mine
                && mine.size() == before.size()) {
            List<String> names = before.map(item -> item.string("name"));
            List<Json> merged = new ArrayList<>();
            for (int i = 0; i < after.size(); i++) {
                int at = after.get(i) instanceof JsonObject item && item.has("name")
                        ? names.indexOf(item.string("name"))
                        : i;
                merged.add(
                        at < 0 || at >= before.size()
                                ? after.get(i)
                                : Objects.requireNonNull(merge(before.get(at), after.get(i), mine.get(at))));
            }
            return JsonArray.of(merged);
        }
        return own;
    }
}
