package dev.berth.report;

import dev.berth.engine.analysis.Placement;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.Verdict;
import dev.berth.report.Terminal.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Verdicts for a person. Pods that share a verdict are shown once. */
public final class PlacementsText {
    private static final int INDENT = 2;
    private static final int BEST_NODES = 10;

    /** Column heads that fit a terminal, in the order shown. */
    private static final List<Map.Entry<String, String>> PLUGINS = List.of(
            Map.entry("NodeResourcesFit", "room"),
            Map.entry("NodeResourcesBalancedAllocation", "balance"),
            Map.entry("TaintToleration", "taints"),
            Map.entry("NodeAffinity", "affinity"),
            Map.entry("InterPodAffinity", "pods"),
            Map.entry("PodTopologySpread", "spread"),
            Map.entry("ImageLocality", "image"));

    private PlacementsText() {}

    public static void print(
            Terminal terminal, List<Placement> placements, List<String> notes, Assumptions assumptions) {
        Lists.groupBy(placements, Placement::verdict)
                .values()
                .forEach(group -> print(terminal.blank(), group.get(0), group.size() - 1));
        if (placements.isEmpty()) {
            terminal.paragraph(
                    0, "Found no pod without a node. To judge the next pod of a workload: berth where deploy/NAME");
        }
        ReportText.remarks(terminal, assumptions, notes);
    }

    private static void print(Terminal terminal, Placement placement, int others) {
        Verdict verdict = placement.verdict();
        List<Verdict.Fit> fitting = verdict.fitting();
        terminal.paragraph(
                0, style(placement.outcome()), subject(placement, others) + " " + headline(placement, fitting.size()));
        List<List<String>> rows = new ArrayList<>();
        placement.refusals().forEach(refusal -> rows.add(List.of("refused", refusal.message())));
        if (!placement.gains().isEmpty()) {
            rows.add(List.of("assumed", "it gains what the live pods did: " + Words.all(placement.gains())));
        }
        if (!verdict.message().isEmpty()) {
            rows.add(List.of("scheduler", verdict.message()));
        }
        verdict.podReasons().forEach(reason -> rows.add(List.of("pod", reason.describe())));
        if (verdict.preemption() instanceof Preemption.Evicts plan) {
            rows.add(List.of("evicts", victims(plan)));
        }
        terminal.blank().table(INDENT, rows).blank();
        printScores(terminal, fitting);
        if (fitting.isEmpty() && !verdict.nodesWithoutReasons().isEmpty()) {
            terminal.paragraph(INDENT, "Otherwise it would fit on " + Words.some(verdict.nodesWithoutReasons()) + ".");
        }
        NodeTableText.print(terminal.blank(), INDENT, verdict.nodeGroups(), Integer.MAX_VALUE);
    }

    private static String subject(Placement placement, int others) {
        String name = Words.subject(placement.subject());
        if (!placement.subject().kind().equals(Kinds.POD)) {
            return "The next pod of " + name;
        }
        if (!placement.currentNode().isEmpty()) {
            return name + " is on " + placement.currentNode() + ". Scheduled anew, it";
        }
        return others == 0 ? name : name + ", like " + others + " more,";
    }

    private static String headline(Placement placement, int fitting) {
        Verdict verdict = placement.verdict();
        if (!placement.refusals().isEmpty()) {
            return "would be refused by admission"
                    + (fitting > 0 ? "; if admitted, it fits on " + Words.count(fitting, "node") : "");
        }
        if (fitting > 0) {
            return (placement.outcome() == Placement.Outcome.FITS ? "fits on " : "may fit on ")
                    + Words.count(fitting, "node");
        }
        if (verdict.preemption() instanceof Preemption.Evicts plan) {
            return "fits on " + plan.node() + " by preempting "
                    + Words.count(plan.victims().size(), "pod");
        }
        if (verdict.preemption() instanceof Preemption.AwaitsVictims waiting) {
            return "waits for the pods that it preempted to leave " + waiting.node();
        }
        if (placement.outcome() == Placement.Outcome.WAITS) {
            return "is not scheduled until its gates are removed";
        }
        return verdict.message().isEmpty() ? "cannot be judged" : "fits on no node";
    }

    private static String victims(Preemption.Evicts plan) {
        String names = Words.all(plan.victims(), pod -> pod.key().path());
        return plan.budgetViolations() == 0
                ? names
                : names + "; a disruption budget protects " + plan.budgetViolations()
                        + " of them, but no node does better";
    }

    private static void printScores(Terminal terminal, List<Verdict.Fit> fitting) {
        if (fitting.isEmpty()) {
            return;
        }
        Set<String> scored = fitting.get(0).scores().keySet();
        if (scored.isEmpty()) {
            terminal.paragraph(
                    INDENT,
                    Words.some(fitting, Verdict.Fit::node) + ". Its scheduler ranks them by scores of its own.");
            return;
        }
        List<Map.Entry<String, String>> columns = PLUGINS.stream()
                .filter(plugin -> scored.contains(plugin.getKey()))
                .toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of("node", "score"), columns.stream().map(Map.Entry::getValue))
                .toList());
        for (Verdict.Fit fit : fitting.subList(0, Math.min(BEST_NODES, fitting.size()))) {
            List<String> row = new ArrayList<>(List.of(fit.node(), String.valueOf(fit.total())));
            columns.forEach(plugin -> row.add(String.valueOf(fit.scores().get(plugin.getKey()))));
            rows.add(row);
        }
        terminal.table(INDENT, rows);
        if (fitting.size() > BEST_NODES) {
            terminal.paragraph(
                    INDENT,
                    Style.FAINT,
                    "and " + Words.count(fitting.size() - BEST_NODES, "more node") + "; -o yaml lists them all");
        }
    }

    private static Style style(Placement.Outcome outcome) {
        return switch (outcome) {
            case FITS -> Style.GREEN;
            case WAITS -> Style.BLUE;
            case BLOCKED -> Style.RED;
            case UNKNOWN -> Style.MAGENTA;
        };
    }
}
