package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ControllerRevision;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Commands;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.plugins.workloads.Numerals;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** Changes for pods that fail on their node. {@link StartUpAssumptions} keeps a guess from being called proven. */
public final class StartUpRemedy implements Remedy {
    private static final Set<Code> CODES = EnumSet.of(
            Code.CONFIG_MISSING,
            Code.IMAGE_PULL_FAILED,
            Code.CONTAINER_CANNOT_START,
            Code.OUT_OF_MEMORY,
            Code.CRASH_LOOP,
            Code.INIT_UNFINISHED,
            Code.PROBE_FAILING,
            Code.READINESS_GATE_UNMET,
            Code.EVICTED,
            Code.NOT_READY);

    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        Cluster cluster = situation.cluster();
        Template template = finding.isBlocked() && CODES.contains(finding.code())
                ? Template.of(cluster, situation.subject())
                : null;
        if (template == null) {
            return List.of();
        }
        List<Move> moves = new ArrayList<>();
        List<Key> renewed = List.of();
        if (template.owner() instanceof Workload workload) {
            WorkloadModel model = WorkloadModel.of(cluster, workload);
            Predicate<Pod> outdated = model.outdated();
            List<Pod> failing = model.pods().stream()
                    .filter(pod -> pod.isActive() && pod.hasNode() && !pod.isReady())
                    .toList();
            renewed = model.keepsStuckPods() ? failing.stream().map(Pod::key).toList() : List.of();
            if (model.keepsStuckPods() && !failing.isEmpty() && failing.stream().allMatch(outdated)) {
                return failing.stream().noneMatch(pod -> pod.phase().equals("Running"))
                        ? List.of()
                        : Remedy.each(List.of(renewal(renewed)));
            }
            if (model instanceof RollingWorkload && failing.stream().noneMatch(outdated)) {
                rollback(
                                cluster,
                                workload,
                                model.pods().stream()
                                        .filter(pod -> pod.isActive() && pod.isReady() && outdated.test(pod))
                                        .toList(),
                                renewed)
                        .ifPresent(moves::add);
            }
        }
        for (Obstacle obstacle : finding.obstacles().stream().distinct().toList()) {
            Container container =
                    obstacle instanceof Correction correction ? template.container(correction.container()) : null;
            if (container != null && obstacle instanceof Correction correction) {
                moves.add(Move.of(
                                correction.cost(),
                                correction.summary(),
                                template.put(
                                        template.at(container)
                                                .field(correction.path().toArray(String[]::new)),
                                        correction.value()))
                        .discarding(renewed));
            }
        }
        return Remedy.each(moves);
    }

    /** The framework does the same for pods that never started. One that has may hold work, so its owner decides. */
    private static Move renewal(List<Key> pods) {
        return Move.of(
                        Cost.NUDGE,
                        "delete " + Words.some(pods, Words::named) + ", to be made again from the current template")
                .discarding(pods);
    }

    /** To a revision of which a pod is ready now, which is all that shows that it works. */
    private static Optional<Move> rollback(Cluster cluster, Workload workload, List<Pod> serving, List<Key> renewed) {
        OptionalLong revision = serving.stream()
                .mapToLong(pod -> revisionOf(cluster, workload, pod))
                .filter(number -> number > 0)
                .max();
        if (revision.isEmpty()) {
            return Optional.empty();
        }
        List<Step> steps = new ArrayList<>(
                List.of(Commands.on("rollout undo", workload.key(), "--to-revision=" + revision.getAsLong())));
        if (!renewed.isEmpty()) {
            steps.add(Commands.await(workload.key(), "status", "observedGeneration", workload.generation() + 1));
        }
        return Optional.of(Move.of(
                        Cost.INTRUSION, "roll back to revision " + revision.getAsLong() + ", whose pods are ready")
                .first(steps)
                .discarding(renewed)
                .ifAgreedBy(workload.key(), "this gives up the new version, and its manifest must be reverted too"));
    }

    private static long revisionOf(Cluster cluster, Workload workload, Pod pod) {
        if (cluster.controllerOf(pod) instanceof Workload set && Workloads.delegates(cluster, workload)) {
            return Numerals.annotated(set, Deployment.REVISION_ANNOTATION, 0);
        }
        String label = pod.labels().getOrEmpty(StatefulSet.REVISION_LABEL);
        return cluster.controlledBy(workload, Kinds.CONTROLLER_REVISION).stream()
                .filter(stored -> !label.isEmpty() && stored.name().endsWith(label))
                .mapToLong(ControllerRevision::number)
                .findFirst()
                .orElse(0);
    }
}
