package dev.berth.cli;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.Elsewhere;
import dev.berth.sources.live.Shortcut;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A namespace, or workloads of it, that have nothing to report need no other namespace. What is missing there can only
 * raise a finding, as a webhook's Service would. Named workloads that select no node need little of the others, and any
 * other finding has the whole cluster read.
 */
final class OneNamespace implements Shortcut {
    private final Selection selection;
    private final BiFunction<Report, Cluster, Report> addFixes;
    private @Nullable Report answer;

    OneNamespace(Selection selection, BiFunction<Report, Cluster, Report> addFixes) {
        this.selection = selection;
        this.addFixes = addFixes;
    }

    /** With its fixes; null unless the shortcut was taken. */
    @Nullable
    Report answer() {
        return answer;
    }

    @Override
    public boolean isWorthTrying(List<Pod> pods) {
        if (!selection.namesObjects()) {
            return pods.stream().allMatch(pod -> pod.isReady() || pod.isFinished());
        }
        List<String> names = selection.words().stream()
                .map(word -> word.substring(word.lastIndexOf('/') + 1))
                .toList();
        return pods.stream()
                .filter(pod -> names.stream().anyMatch(pod.name()::startsWith))
                .allMatch(pod -> pod.isReady() || pod.isFinished() || (!pod.hasNode() && choosesNodes(pod.spec())));
    }

    private static boolean choosesNodes(PodSpec spec) {
        return !spec.nodeSelector().keys().isEmpty() || spec.affinity().requiredNodes() != null;
    }

    @Override
    public boolean suffices(LoadedCluster part, Elsewhere elsewhere) {
        Selected selected;
        try {
            selected = selection.in(part);
        } catch (BadInputException perhapsElsewhere) {
            return false;
        }
        String home = selected.namespace();
        if (home == null || !standAlone(part.cluster(), selected)) {
            return false;
        }
        Report report = WhyCommand.diagnose(part.cluster(), selected);
        if (report.findings().isEmpty()) {
            answer = report;
        } else if (!selected.named().isEmpty()) {
            answer = new WitnessRead(part.cluster(), home, selected, elsewhere).answer(report, addFixes);
        }
        return answer != null;
    }

    static boolean standAlone(Cluster part, Selected selected) {
        if (!part.coverage().unknownKinds().isEmpty()) {
            return false;
        }
        if (selected.named().isEmpty()) {
            return areOthersInOrder(part, selected)
                    && Workloads.all(part).stream()
                            .filter(selected::includes)
                            .noneMatch(workload -> dependsOnItsNamespace(part, workload));
        }
        return selected.named().stream()
                .allMatch(object -> object instanceof Workload workload
                        && workload.namespace().equals(selected.namespace())
                        && !dependsOnItsNamespace(part, workload));
    }

    /** Whether a claim that waits is stuck, for one, shows only in its provisioner's namespace. */
    private static boolean areOthersInOrder(Cluster part, Selected selected) {
        return part.plugins(ObjectExaminer.class).stream()
                .allMatch(examiner -> part.list(examiner.kind()).stream()
                        .filter(object -> WhyCommand.concerns(selected, object))
                        .allMatch(object -> examiner.isInOrder(part, object)));
    }

    /** Whether an annotation of a namespace takes effect may show only in the pods of another. */
    private static boolean dependsOnItsNamespace(Cluster part, Workload workload) {
        AssumptionLog log = new AssumptionLog(LiveGains.of(part));
        log.add(Write.creation(TemplatePods.sample(part, workload)), part, workload.key());
        return log.close(part).all().stream()
                .anyMatch(each -> each.subject().kind().equals(Kinds.NAMESPACE));
    }
}
