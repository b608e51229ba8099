package dev.berth.engine.framework.admission;

import static dev.berth.engine.framework.admission.AdmissionRequest.sameContent;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.validation.Validation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The API server's chain for a change to an object that exists. */
public final class Updates {
    private static final List<String> SYSTEM_METADATA = List.of(
            "uid",
            "creationTimestamp",
            "generation",
            "resourceVersion",
            "deletionTimestamp",
            "deletionGracePeriodSeconds");

    private Updates() {}

    /** Judges a replacement. The stored object's status and the metadata that the server owns carry over. */
    public static Review review(Cluster cluster, KubeObject stored, KubeObject given) {
        return review(cluster, stored, given, "");
    }

    /** The same for a change that comes through a subresource. */
    public static Review review(Cluster cluster, KubeObject stored, KubeObject given, String subresource) {
        KindSpec<?> spec = KindSpec.in(cluster.controlPlane(), stored.kind());
        JsonObject json = withServerFields(cluster, stored, given.json());
        // Most writes of controllers touch only metadata, and need no defaults.
        boolean needsDefaults = stored instanceof Namespace || !sameContent(stored.json(), json);
        KubeObject before = needsDefaults ? Defaults.apply(cluster.controlPlane(), stored) : stored;
        JsonObject filled = needsDefaults
                ? Defaults.filled(
                        cluster.controlPlane(),
                        stored.kind(),
                        ReleaseFields.of(cluster.controlPlane(), stored, json).kept())
                : json.edit("metadata", Decoding::ofMetadata);
        AdmissionRequest request =
                new AdmissionRequest(cluster, before, stored.kind().view(filled), subresource);
        Admission.mutate(cluster, request);
        KubeObject after = request.object;
        boolean changed = !sameContent(before.json(), after.json());
        request.invalid(Validation.ofUpdate(
                cluster.controlPlane().gates(),
                before,
                after,
                changed || after instanceof Namespace,
                spec::validate,
                stored.isOutline() && !spec.isModelled() ? (root, old) -> {} : spec::validateUpdate));
        if (changed && after instanceof Workload) {
            Validation.warnings(cluster.controlPlane().gates(), after).forEach(request::warn);
        }
        return validated(cluster, request, asStored(stored, before, after));
    }

    /** Judges a write to a pod's {@code resize} subresource, which takes only the containers' resources. */
    public static Review reviewResize(Cluster cluster, Pod stored, Pod given) {
        Pod before = Defaults.apply(cluster.controlPlane(), stored);
        Map<String, JsonObject> wanted = new HashMap<>();
        Defaults.apply(cluster.controlPlane(), given)
                .spec()
                .allContainers()
                .forEach(container -> wanted.put(container.name(), container.json()));
        JsonObject spec = PodDefaults.editContainers(before.specJson(), container -> {
            JsonObject resized = wanted.getOrDefault(container.string("name"), container);
            return container
                    .with("resources", resized.get("resources"))
                    .with("resizePolicy", resized.get("resizePolicy"));
        });
        AdmissionRequest request = new AdmissionRequest(
                cluster, before, Kinds.POD.view(before.json().with("spec", spec)), AdmissionRequest.RESIZE);
        Admission.mutate(cluster, request);
        Pod after = Kinds.POD.cast(request.object);
        request.invalid(Validation.ofResize(
                cluster.controlPlane().gates(),
                before,
                after,
                !Qos.of(before.spec()).equals(Qos.of(after.spec()))));
        return validated(cluster, request, asStored(stored, before, after));
    }

    /** A change that is refused already goes no further, since it may not be one that the plugins can make sense of. */
    private static Review validated(Cluster cluster, AdmissionRequest request, KubeObject result) {
        if (request.refusals.isEmpty()) {
            Admission.validate(cluster, request, step -> step.accept(request));
        }
        return request.review(result, false);
    }

    private static JsonObject withServerFields(Cluster cluster, KubeObject stored, JsonObject given) {
        JsonObject own = given.object("metadata").withoutAll(SYSTEM_METADATA);
        JsonObject json = given.with("metadata", own.withAll(stored.metadata().only(SYSTEM_METADATA)));
        if (stored instanceof Namespace) {
            json = json.with("spec", stored.json().get("spec"));
        }
        return NewObjects.keepsStatusApart(cluster, stored.kind())
                ? json.with("status", stored.json().get("status"))
                : json;
    }

    /**
     * Counts the generation. Each field of the spec that does not change keeps its stored form: a dump from another
     * release may spell a template differently, and filling in defaults must not start a rollout.
     */
    private static KubeObject asStored(KubeObject stored, KubeObject before, KubeObject after) {
        JsonObject spec = after.specJson();
        for (String field : before.specJson().keys()) {
            if (stored.specJson().has(field) && Objects.equals(before.specJson().get(field), spec.get(field))) {
                spec = spec.with(field, stored.specJson().get(field));
            }
        }
        boolean changed = !sameContent(before.json(), after.json());
        JsonObject metadata = after.metadata();
        if (before instanceof Workload was
                && after instanceof Workload now
                && !now.templateGenerationKey().isEmpty()) {
            metadata = withTemplateGeneration(metadata, was, !now.template().equals(was.template()));
        }
        boolean counts = after instanceof CsiDriver
                || (NewObjects.countsGenerations(after.kind()) && !(after instanceof PriorityClass));
        boolean annotated = after instanceof Workload workload
                && workload.countsAnnotations()
                && !before.annotations().equals(after.annotations());
        if ((changed || annotated) && counts) {
            metadata = metadata.with("generation", stored.generation() + 1);
        }
        JsonObject content = after.json().has("spec") ? after.json().with("spec", spec) : after.json();
        JsonObject json =
                changed ? content : stored.json().with("status", after.json().get("status"));
        return after.kind().view(json.with("metadata", metadata));
    }

    private static JsonObject withTemplateGeneration(JsonObject metadata, Workload before, boolean isNewTemplate) {
        String stated = before.annotations().getOrEmpty(before.templateGenerationKey());
        if (!stated.matches("[0-9]{1,18}")) {
            return metadata;
        }
        String counted = Long.toString(Long.parseLong(stated) + (isNewTemplate ? 1 : 0));
        return metadata.withIn("annotations", before.templateGenerationKey(), counted);
    }
}
