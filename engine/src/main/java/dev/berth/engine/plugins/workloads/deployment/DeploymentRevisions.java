package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.workload.Templates;
import dev.berth.engine.plugins.workloads.Numerals;
import java.util.List;

/** A Deployment's ReplicaSets as its history: how a new one is made, and what is noted on it. */
final class DeploymentRevisions {
    private static final String HISTORY = "deployment.kubernetes.io/revision-history";
    private static final int LONGEST_HISTORY = 2000;
    private static final int LONGEST_NAME = 253;
    private static final List<String> NOT_INHERITED = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "deprecated.deployment.rollback.to",
            Deployment.REVISION_ANNOTATION,
            HISTORY,
            Rollout.DESIRED_REPLICAS,
            Rollout.MAX_REPLICAS);

    private DeploymentRevisions() {}

    static ReplicaSet newReplicaSet(Rollout rollout, int replicas) {
        Deployment deployment = rollout.deployment();
        String hash = Templates.hash(deployment.template(), deployment.reported("collisionCount"));
        JsonObject hashLabel = JsonObject.of(Deployment.HASH_LABEL, hash);
        PodTemplate template = Templates.labelled(deployment.template(), hashLabel);
        String stem = Names.cut(deployment.name(), LONGEST_NAME - 1 - hash.length());
        JsonObject spec = JsonObject.of("replicas", replicas)
                .with("minReadySeconds", deployment.minReadySeconds() == 0 ? null : deployment.minReadySeconds())
                .with(
                        "selector",
                        deployment.specJson().object("selector").edit("matchLabels", old -> old.withAll(hashLabel)))
                .with("template", template.json());
        JsonObject notes = sizeNotes(rollout, asNewest(rollout, JsonObject.EMPTY));
        JsonObject metadata = JsonObject.of("labels", template.labels().json(), "annotations", notes);
        return Kinds.REPLICA_SET.view(Kinds.REPLICA_SET
                .controlledBy(deployment, stem + "-" + hash, metadata)
                .with("spec", spec));
    }

    /** The annotations of the newest ReplicaSet: the Deployment's own, and a revision above all others. */
    static JsonObject asNewest(Rollout rollout, JsonObject annotations) {
        JsonObject merged =
                annotations.withAll(rollout.deployment().annotations().json().withoutAll(NOT_INHERITED));
        long next = 1
                + rollout.oldReplicaSets().stream()
                        .mapToLong(DeploymentRevisions::revision)
                        .max()
                        .orElse(0);
        String earlier = annotations.string(Deployment.REVISION_ANNOTATION);
        if (Numerals.parse(earlier, 0) >= next) {
            return merged;
        }
        if (!earlier.isEmpty()) {
            String history = annotations.has(HISTORY) ? annotations.string(HISTORY) + "," + earlier : earlier;
            int excess = history.length() - LONGEST_HISTORY;
            merged = merged.with(HISTORY, excess > 0 ? history.substring(history.indexOf(',', excess) + 1) : history);
        }
        return merged.with(Deployment.REVISION_ANNOTATION, Long.toString(next));
    }

    /** Notes the Deployment's size, from which a later change of it is noticed and shared out. */
    static JsonObject sizeNotes(Rollout rollout, JsonObject annotations) {
        return annotations
                .with(
                        Rollout.DESIRED_REPLICAS,
                        Integer.toString(rollout.deployment().replicas()))
                .with(Rollout.MAX_REPLICAS, Long.toString(rollout.maxTotal()));
    }

    static long revision(KubeObject object) {
        return Numerals.annotated(object, Deployment.REVISION_ANNOTATION, 0);
    }
}
