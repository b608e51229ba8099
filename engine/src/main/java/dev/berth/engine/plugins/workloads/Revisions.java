package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ControllerRevision;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Templates;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a StatefulSet's or DaemonSet's template. Most dumps hold no ControllerRevisions, and a redacted
 * one cannot be compared, so what the status and the pods say is believed first.
 */
public final class Revisions {
    /** {@code label} is the {@code controller-revision-hash} of the pods made from it. */
    public record Revision(String label, PodTemplate template) {}

    private static final String HASH_LABEL = "controller.kubernetes.io/hash";
    private static final List<String> ADDED_TO_A_POD =
            List.of("nodeName", "priority", "preemptionPolicy", "overhead", "ephemeralContainers");

    private Revisions() {}

    /** The version that the spec asks for. */
    public static Revision update(Cluster cluster, StatefulSet set) {
        if (set.observedGeneration() >= set.generation()
                && !set.updateRevision().isEmpty()) {
            return new Revision(set.updateRevision(), set.template());
        }
        ControllerRevision stored = matching(cluster, set);
        return new Revision(stored != null ? stored.name() : set.name() + "-" + freshHash(set), set.template());
    }

    /** The version that an update started from. */
    public static Revision current(Cluster cluster, StatefulSet set) {
        Revision update = update(cluster, set);
        String name = set.currentRevision();
        if (name.isEmpty() || name.equals(update.label())) {
            return update;
        }
        ControllerRevision stored = cluster.get(Kinds.CONTROLLER_REVISION, set.namespace(), name);
        if (stored != null && !templateOf(stored).spec().json().isEmpty()) {
            return new Revision(name, templateOf(stored));
        }
        Pod made = Lists.find(
                cluster.controlledBy(set, Kinds.POD), pod -> labelOf(pod).equals(name));
        return new Revision(name, made == null ? set.template() : templateBehind(made));
    }

    public static String labelOf(KubeObject object) {
        return object.labels().getOrEmpty(StatefulSet.REVISION_LABEL);
    }

    public static String freshHash(Workload workload) {
        return Templates.hash(workload.template(), workload.reported("collisionCount"));
    }

    /** Oldest first. */
    static List<ControllerRevision> history(Cluster cluster, Workload workload) {
        List<ControllerRevision> history = cluster.controlledBy(workload, Kinds.CONTROLLER_REVISION);
        if (history.isEmpty()) {
            history = cluster.list(Kinds.CONTROLLER_REVISION, workload.namespace());
            history.removeIf(revision -> !Members.belongs(workload, revision));
        }
        history.sort(Comparator.comparingLong(ControllerRevision::number));
        return history;
    }

    /** The newest stored revision that has the workload's template. */
    public static @Nullable ControllerRevision matching(Cluster cluster, Workload workload) {
        ControllerRevision found = null;
        for (ControllerRevision revision : history(cluster, workload)) {
            found = Templates.same(templateOf(revision), workload.template()) ? revision : found;
        }
        return found;
    }

    static String nameOf(Workload workload, String label) {
        return workload instanceof StatefulSet ? label : workload.name() + "-" + label;
    }

    /** The ControllerRevision for the workload's template. Its data is the patch that {@code rollout undo} sends. */
    static ControllerRevision stored(Workload workload, String label, long number) {
        JsonObject labels = workload.template().labels().json();
        JsonObject hashed = workload instanceof StatefulSet
                ? labels.with(HASH_LABEL, label.substring(label.lastIndexOf('-') + 1))
                : labels.with(StatefulSet.REVISION_LABEL, label);
        JsonObject patch = JsonObject.of("template", workload.template().json().with("$patch", "replace"));
        JsonObject metadata = JsonObject.of(
                "labels", hashed, "annotations", workload.metadata().objectOrNull("annotations"));
        return Kinds.CONTROLLER_REVISION.view(Kinds.CONTROLLER_REVISION
                .controlledBy(workload, nameOf(workload, label), metadata)
                .with("data", JsonObject.of("spec", patch))
                .with("revision", number));
    }

    static PodTemplate templateOf(ControllerRevision revision) {
        return new PodTemplate(revision.json().at("data", "spec", "template").without("$patch"));
    }

    private static PodTemplate templateBehind(Pod pod) {
        JsonObject spec = pod.specJson().withoutAll(ADDED_TO_A_POD);
        JsonObject metadata = JsonObject.of(
                "labels", pod.labels().json(), "annotations", pod.metadata().objectOrNull("annotations"));
        return new PodTemplate(JsonObject.of("metadata", metadata, "spec", spec));
    }

    public static NavigableMap<Long, PodTemplate> templates(Cluster cluster, Workload workload) {
        NavigableMap<Long, PodTemplate> templates = new TreeMap<>();
        history(cluster, workload).forEach(stored -> templates.put(stored.number(), templateOf(stored)));
        return templates;
    }

    /** kubectl follows no rollout that waits for pods to be deleted by hand. */
    public static void checkRolling(boolean updatesOnDelete) {
        if (updatesOnDelete) {
            throw ApiException.badRequest("rollout status is only available for RollingUpdate strategy type");
        }
    }
}
