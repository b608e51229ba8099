package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.PodAutoscalers;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Moves that follow from a finding's code and the workload itself. */
public final class WorkloadMoves {
    private WorkloadMoves() {}

    static List<Move> of(Situation situation, Template template, Finding finding) {
        List<Move> moves = new ArrayList<>(finding.isBlocked() ? outdatedPods(situation, template) : List.of());
        moves.addAll(
                switch (finding.code()) {
                    case SCHEDULING_GATED -> ungate(template);
                    case OTHER_SCHEDULER -> defaultScheduler(template);

                    case CONTROLLER_PENDING -> wake(situation, finding);
                    case NODE_NAME_SKIPS_BINDING, KUBELET_REFUSED, NODE_GONE -> unpin(situation, template);

                    default -> List.of();
                });
        return moves;
    }

    static List<Move> fewerReplicas(Situation situation) {
        Key key = situation.subject();
        long started = Health.started(situation.cluster(), key);
        if (!(situation.cluster().get(key) instanceof ReplicatedWorkload workload)
                || started == 0
                || started >= workload.replicas()
                || isAutoscaled(situation.cluster(), key)) {
            return List.of();
        }
        return List.of(Move.of(
                        Cost.GIVING_UP,
                        "run " + Words.count(started, "replica") + " and not " + workload.replicas(),
                        new Edit.Put(key, Place.ROOT.field("spec", "replicas"), Json.of(started)))
                .ifAgreedBy(key, "this gives up the replicas that are stuck"));
    }

    /** Clears the field of the spec by which a workload is held back. */
    public static List<List<Move>> resume(
            Situation situation, Finding finding, String field, Predicate<KubeObject> isHeld) {
        Template template =
                finding.code() == Code.SUSPENDED ? Template.of(situation.cluster(), situation.subject()) : null;
        if (template == null || !isHeld.test(template.owner())) {
            return List.of();
        }
        return List.of(List.of(Move.of(
                        Cost.COMPLETION,
                        "set spec." + field + " to false",
                        template.put(Place.ROOT.field("spec", field), false))
                .ifAgreedBy(template.key(), "a person or a queue held it back on purpose")));
    }

    /** A HorizontalPodAutoscaler would put the count back. */
    public static boolean isAutoscaled(Cluster cluster, Key workload) {
        return !PodAutoscalers.of(cluster, workload).isEmpty();
    }

    /** A template that has been corrected does nothing for a stuck pod that its controller keeps. */
    private static List<Move> outdatedPods(Situation situation, Template template) {
        Cluster cluster = situation.cluster();
        if (!(template.owner() instanceof Workload workload) || Workloads.delegates(cluster, workload)) {
            return List.of();
        }
        List<Key> stuck = Health.waiting(cluster, template.key()).stream()
                .filter(WorkloadModel.of(cluster, workload).outdated())
                .map(Pod::key)
                .toList();
        return stuck.isEmpty()
                ? List.of()
                : List.of(Move.of(
                                Cost.NUDGE,
                                "delete "
                                        + Words.some(stuck, Words::named)
                                        + ", to be made again from the current template")
                        .discarding(stuck)
                        .evident());
    }

    private static List<Move> ungate(Template template) {
        List<String> gates = template.spec().schedulingGates();
        return gates.isEmpty()
                ? List.of()
                : List.of(Move.of(
                                Cost.INTRUSION,
                                "remove the scheduling gate " + Words.all(gates),
                                template.remove(template.at("schedulingGates")))
                        .ifAgreedBy("The gate's owner", "it holds the pod back on purpose"));
    }

    private static List<Move> defaultScheduler(Template template) {
        String name = template.spec().schedulerName();
        if (name.equals(PodSpec.DEFAULT_SCHEDULER)) {
            return List.of();
        }
        Move move = Move.of(
                Cost.CONCESSION, "leave it to the default scheduler", template.remove(template.at("schedulerName")));
        return List.of(move.ifAgreedBy(template.key(), "the rules of " + name + " then no longer apply"));
    }

    /** The controller is only backing off. In berth's model it has tried again already, so no script would wake it. */
    private static List<Move> wake(Situation situation, Finding finding) {
        Cluster cluster = situation.cluster();
        boolean wasRefused =
                finding.status() == Status.WAITING && finding.causes().stream().anyMatch(Cause::observed);
        List<Step.Kubectl> steps = Health.workloads(cluster, situation.subject()).stream()
                .flatMap(workload -> Demand.of(cluster, workload).stream()
                        .map(Demand::creator)
                        .filter(creator -> wasRefused
                                && cluster.get(creator.key()) != null
                                && (Workloads.delegates(cluster, workload)
                                        || situation.baseline().canName(creator)))
                        .map(creator -> Nudges.wake(situation.baseline(), workload, creator)))
                .toList();
        return steps.isEmpty()
                ? List.of()
                : List.of(
                        Move.of(Cost.NUDGE, "wake its controller").first(steps).evident());
    }

    /** A pod with a nodeName never meets the scheduler, which would bind its claims and wait for room. */
    private static List<Move> unpin(Situation situation, Template template) {
        String name = template.spec().nodeName();
        if (name.isEmpty()) {
            return List.of();
        }
        Edit unpinned = template.remove(template.at("nodeName"));
        Move anywhere = Move.of(
                        Cost.CONCESSION, "remove nodeName " + name + ", so that the scheduler chooses a node", unpinned)
                .ifAgreedBy(situation.subject(), "it may then run on any node");
        Node node = situation.cluster().get(Kinds.NODE, name);
        String host = node == null ? null : node.labels().get(Labels.HOSTNAME);
        return host == null
                ? List.of(anywhere)
                : List.of(
                        Move.of(
                                        Cost.CORRECTION,
                                        "replace nodeName by a nodeSelector for " + name,
                                        template.put(template.at("nodeSelector", Labels.HOSTNAME), host),
                                        unpinned)
                                .evident(),
                        anywhere);
    }
}
