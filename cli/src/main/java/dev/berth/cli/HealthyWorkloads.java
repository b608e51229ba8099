package dev.berth.cli;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.Shortcut;
import java.util.List;

/**
 * Named workloads that have nothing to report need no other namespace. What is missing there can only raise a finding,
 * as a webhook's Service would, and any finding has the whole cluster read: a pod of any namespace may hold room, repel a
 * pod, or be an autoscaler.
 */
record HealthyWorkloads(Selection selection) implements Shortcut {
    @Override
    public boolean isWorthTrying(List<Pod> pods) {
        List<String> names = selection.words().stream()
                .map(word -> word.substring(word.lastIndexOf('/') + 1))
                .toList();
        return pods.stream()
                .filter(pod -> names.stream().anyMatch(pod.name()::startsWith))
                .allMatch(pod -> pod.isReady() || pod.isFinished());
    }

    @Override
    public boolean suffices(LoadedCluster part) {
        try {
            Selected selected = selection.in(part);
            return selected.namespace() != null && areClear(part.cluster(), selected);
        } catch (BadInputException perhapsElsewhere) {
            return false;
        }
    }

    static boolean areClear(Cluster part, Selected selected) {
        return part.coverage().unknownKinds().isEmpty()
                && !selected.named().isEmpty()
                && selected.named().stream()
                        .allMatch(object -> object instanceof Workload workload
                                && workload.namespace().equals(selected.namespace())
                                && !dependsOnItsNamespace(part, workload))
                && WhyCommand.diagnose(part, selected).findings().isEmpty();
    }

    /** Whether an annotation of a namespace takes effect may show only in the pods of another. */
    private static boolean dependsOnItsNamespace(Cluster part, Workload workload) {
        AssumptionLog log = new AssumptionLog(LiveGains.of(part));
        log.add(Write.creation(TemplatePods.sample(part, workload)), part, workload.key());
        return log.close(part).all().stream()
                .anyMatch(each -> each.subject().kind().equals(Kinds.NAMESPACE));
    }
}
