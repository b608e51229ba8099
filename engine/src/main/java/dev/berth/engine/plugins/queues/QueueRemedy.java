package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Safeguard;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Mends names and sizes, and leaves the admission to Kueue. No fix starts what a queue holds. */
public final class QueueRemedy implements Remedy, Safeguard {
    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        List<List<Move>> all =
                new ArrayList<>(Remedy.forObstacles(finding, Held.class, held -> Remedy.each(moves(situation, held))));
        for (QueuedWork.EmptyFlavor empty : finding.obstacles(QueuedWork.EmptyFlavor.class)) {
            String flavor = Words.named(empty.flavor().key());
            all.add(List.of(Move.byHand(
                    "add nodes with " + empty.flavor().nodeLabels() + ", or correct " + flavor,
                    "Add nodes with " + empty.flavor().nodeLabels()
                            + ". If the flavor is wrong, correct the nodeLabels of " + flavor
                            + " and submit the workload again.")));
        }
        return all;
    }

    private static List<Move> moves(Situation situation, Held held) {
        Cluster cluster = situation.cluster();
        Decision decision = held.decision();
        if (decision instanceof Decision.Missing missing) {
            return renamings(situation, missing);
        } else if (decision instanceof Decision.Inactive off && off.field().equals("spec.stopPolicy")) {
            return List.of(Move.of(
                            Cost.INTRUSION,
                            "let " + Words.named(off.object()) + " admit again",
                            new Edit.Put(off.object(), Place.ROOT.field("spec", "stopPolicy"), Json.of("None")))
                    .ifAgreedBy(off.object(), "it was stopped on purpose, and all that waits in it may start"));
        } else if (decision instanceof Decision.NoFlavor none
                && none.isFinal()
                && cluster.get(held.workload().owner()) instanceof Workload job
                && Queueable.of(job) != null) {
            int fewer = Line.OF.apply(cluster).mostPods(held.workload(), none.queue(), each -> !each.isFinal());
            List<Edit> edits = new ArrayList<>(
                    List.of(new Edit.Put(job.key(), Place.ROOT.field("spec", "parallelism"), Json.of(fewer))));
            if (cluster.controllerOf(job) instanceof Workload cronJob
                    && Lifecycle.PERIODIC.isOf(cluster, cronJob.kind())) {
                edits.add(new Edit.Put(
                        cronJob.key(), Place.ROOT.field("spec", "jobTemplate", "spec", "parallelism"), Json.of(fewer)));
            }
            return fewer == 0
                    ? List.of()
                    : List.of(Move.of(Cost.CONCESSION, "lower the parallelism to " + fewer, edits)
                            .ifAgreedBy(job.key(), "its pods then no longer all run at once"));
        }
        return List.of();
    }

    /** To the name that is nearest, or else to the only one there is. */
    private static List<Move> renamings(Situation situation, Decision.Missing missing) {
        Cluster cluster = situation.cluster();
        Key wrong = missing.missing();
        KubeObject referrer = cluster.get(missing.referrer());
        List<String> present = cluster.list(wrong.kind(), wrong.namespace()).stream()
                .map(KubeObject::name)
                .filter(name -> !(referrer instanceof ClusterQueue queue
                        && queue.flavors().contains(name)))
                .toList();
        String meant = present.size() == 1 ? present.get(0) : NearMiss.among(wrong.name(), present);
        // A LocalQueue's clusterQueue is immutable.
        if (meant == null || referrer == null || referrer instanceof LocalQueue) {
            return List.of(Move.byHand(
                    wrong.name().isEmpty()
                            ? "name a queue"
                            : "have " + Words.named(wrong) + " created, or name another",
                    "Ask whoever runs Kueue which " + wrong.kind().noun() + " is meant."));
        }
        List<Edit> edits = new ArrayList<>();
        if (referrer instanceof ClusterQueue queue) {
            List<QuotaOwner.Group> groups = queue.groups();
            for (int i = 0; i < groups.size(); i++) {
                int at = groups.get(i).flavors().indexOf(wrong.name());
                if (at >= 0) {
                    Place group = Place.ROOT.field("spec", "resourceGroups").item(i, JsonObject.EMPTY);
                    Place name =
                            group.field("flavors").item(at, JsonObject.EMPTY).field("name");
                    edits.add(new Edit.Put(queue.key(), name, Json.of(meant)));
                }
            }
        } else {
            String label = wrong.kind().equals(LocalQueue.KIND) ? Kueue.QUEUE_LABEL : Kueue.PRIORITY_LABEL;
            KubeObject top = Objects.requireNonNullElse(cluster.get(situation.subject()), referrer);
            if (Lifecycle.FINITE.isOf(cluster, referrer.kind()) || referrer.equals(top)) {
                edits.add(labelling(referrer, Place.ROOT, label, meant));
            }
            if (Lifecycle.PERIODIC.isOf(cluster, top.kind())) {
                edits.add(labelling(top, Place.ROOT.field("spec", "jobTemplate"), label, meant));
            } else if (Kueue.HAND_ON.contains(top.kind())) {
                edits.add(labelling(
                        top,
                        top.labels().has(label) ? Place.ROOT : Place.ROOT.field("spec", "template"),
                        label,
                        meant));
            }
        }
        return edits.isEmpty()
                ? List.of()
                : List.of(Move.of(
                                referrer instanceof ClusterQueue ? Cost.GRANT : Cost.CORRECTION,
                                "name " + Words.named(wrong.kind().key(wrong.namespace(), meant))
                                        + (referrer instanceof ClusterQueue
                                                ? " in " + Words.named(referrer.key())
                                                : ""),
                                edits)
                        .ifAgreedBy(
                                referrer instanceof ClusterQueue ? referrer.key() : situation.subject(),
                                "berth takes " + meant + " to be what was meant"));
    }

    private static Edit labelling(KubeObject object, Place holder, String label, String value) {
        return new Edit.Put(object.key(), holder.field("metadata", "labels", label), Json.of(value));
    }

    @Override
    public @Nullable String brokenBy(Change change, Cluster before, Cluster after) {
        KubeObject was = change.before();
        KubeObject now = change.after();
        if (was == null || now == null) {
            return null;
        }
        boolean leavesQueue =
                !Kueue.queueName(was).isEmpty() && Kueue.queueName(now).isEmpty();
        QueuedWorkload workload = Kueue.workloadOf(after, now);
        boolean jumps = Kueue.holds(before, was)
                && !Kueue.isStopped(now)
                && (workload == null || !(workload.isAdmitted() || workload.isFinished()));
        return leavesQueue || jumps ? "starts what a queue holds" : null;
    }
}
