package dev.berth.cli;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.Elsewhere;
import dev.berth.sources.live.Shortcut;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Named workloads that have nothing to report need no other namespace. What is missing there can only raise a finding,
 * as a webhook's Service would. Those that select no node need little of them, and any other finding has the whole
 * cluster read.
 */
final class NamedWorkloads implements Shortcut {
    private final Selection selection;
    private final BiFunction<Report, Cluster, Report> addFixes;
    private @Nullable Report answer;

    NamedWorkloads(Selection selection, BiFunction<Report, Cluster, Report> addFixes) {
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
        answer = report.findings().isEmpty()
                ? report
                : new WitnessRead(part.cluster(), home, selected, elsewhere).answer(report, addFixes);
        return answer != null;
    }

    static boolean standAlone(Cluster part, Selected selected) {
        return part.coverage().unknownKinds().isEmpty()
                && !selected.named().isEmpty()
                && selected.named().stream()
                        .allMatch(object -> object instanceof Workload workload
                                && workload.namespace().equals(selected.namespace())
                                && !dependsOnItsNamespace(part, workload));
    }

    /** Whether an annotation of a namespace takes effect may show only in the pods of another. */
    private static boolean dependsOnItsNamespace(Cluster part, Workload workload) {
        AssumptionLog log = new AssumptionLog(LiveGains.of(part));
        log.add(Write.creation(TemplatePods.sample(part, workload)), part, workload.key());
        return log.close(part).all().stream()
                .anyMatch(each -> each.subject().kind().equals(Kinds.NAMESPACE));
    }
}
