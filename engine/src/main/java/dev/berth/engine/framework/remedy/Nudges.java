package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The last steps of a fix, for the controllers that would otherwise notice it only at their next retry. */
public final class Nudges {

    private Nudges() {}

    static List<Step.Kubectl> after(Baseline baseline, Key subject, Set<Key> edited, boolean hasNewTemplate) {
        List<Step.Kubectl> steps = new ArrayList<>();
        if (!hasNewTemplate) {
            steps.addAll(wakingControllers(baseline, subject, edited));
        }
        baseline.start()
                .plugins(Nudger.class)
                .forEach(nudger -> steps.addAll(nudger.after(baseline, subject, edited, hasNewTemplate)));
        return steps;
    }

    static List<Step.Kubectl> afterPatches(
            Baseline baseline, Key subject, Map<Key, KubeObject> patched, List<Key> recreated) {
        return baseline.start().plugins(Nudger.class).stream()
                .flatMap(nudger -> nudger.afterPatches(baseline, subject, patched, recreated).stream())
                .toList();
    }

    static List<Step.Kubectl> wakingControllers(Baseline baseline, Key subject, Set<Key> edited) {
        return Health.workloads(baseline.start(), subject).stream()
                .flatMap(workload -> waking(baseline, workload, edited).stream())
                .toList();
    }

    /** Has the subject's Pending pods that pass the test made again as they are. */
    public static List<Step.Kubectl> remaking(Baseline baseline, Key subject, Predicate<Pod> test) {
        return Health.waiting(baseline.start(), subject).stream()
                .filter(pod -> test.test(pod)
                        && baseline.canName(pod)
                        && (pod.controller() != null || !Redaction.isRedacted(pod)))
                .map(pod -> pod.controller() == null
                        ? Commands.replace(Blueprint.of(pod, List.of()))
                        : Commands.discard(pod.key()))
                .toList();
    }

    private static List<Step.Kubectl> waking(Baseline baseline, Workload workload, Set<Key> edited) {
        Cluster cluster = baseline.start();
        List<Demand> refused = Demand.isKnown(cluster, workload) ? Demand.of(cluster, workload) : List.of();
        if (!refused.isEmpty() && Workloads.delegates(cluster, workload) && edited.contains(workload.key())) {
            // A new strategy frees quota only once an old pod is gone, and no command can wait for that without a
            // race. A new ReplicaSet has no back-off behind it, and keeps trying by itself.
            return List.of(Commands.on("rollout restart", workload.key()));
        }
        if (refused.isEmpty() && workload.isBehind()) {
            // It wants no pod yet, since it was refused something that comes first.
            return List.of(wake(baseline, workload, workload));
        }
        return refused.stream()
                .map(Demand::creator)
                .distinct()
                .map(creator -> wake(baseline, workload, creator))
                .toList();
    }

    static Step.Kubectl wake(Baseline baseline, Workload workload, KubeObject creator) {
        if (Workloads.delegates(baseline.start(), workload) && !baseline.canName(creator)) {
            return Commands.wakeAllOf(workload, creator, baseline.given().now());
        }
        return Commands.wake(creator, baseline.given().now());
    }
}
