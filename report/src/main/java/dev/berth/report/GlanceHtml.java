package dev.berth.report;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** A plan's first screen: a box for each question that a reviewer asks before any detail. */
record GlanceHtml(Html html, Plan plan) {
    private static final int MOST_LINES = 3;

    /** @param target the id of what tells more */
    private record Line(String text, String target) {
        static Line of(Finding finding) {
            return new Line(finding.summary(), FindingHtml.id(finding));
        }
    }

    static void write(Html html, Plan plan) {
        GlanceHtml glance = new GlanceHtml(html.open("div.glance"), plan);
        glance.data();
        glance.dark();
        glance.stuck();
        glance.moves();
        html.close();
    }

    private void data() {
        List<Finding> deleted = findings(finding -> finding.code() == Code.DATA_DELETED);
        List<Line> lines = new ArrayList<>(deleted.stream().map(this::loss).toList());
        Set<Key> told = deleted.stream().map(Finding::object).collect(Collectors.toSet());
        for (Finding finding : findings(each -> each.code() == Code.EMPTY_DIR_LOST)) {
            told.add(finding.object());
            lines.add(Line.of(finding));
        }
        // What is meant to go with its pod has no finding.
        for (Plan.WorkloadChange change : plan.workloads()) {
            if (!told.contains(change.object())
                    && change.departures().stream()
                            .anyMatch(pod -> !pod.emptyDirs().isEmpty())) {
                lines.add(new Line(
                        Words.subject(change.object()) + " would lose emptyDir data",
                        ReportHtml.id(PlanWording.WORKLOADS)));
            }
        }
        for (Plan.DeletedVolume each : plan.deletedVolumes()) {
            if (each.losesData() && !told.contains(each.volume().key())) {
                lines.add(new Line(
                        Words.subject(each.volume().key()) + " would go with its pod",
                        ReportHtml.id(PlanWording.DELETED_VOLUMES)));
            }
        }
        long destroyed = deleted.stream().filter(Finding::isBlocked).count();
        if (destroyed > 0) {
            box("destroyed", "Data lost", Words.count(destroyed, "volume") + " destroyed", lines);
        } else if (!deleted.isEmpty()) {
            box("unknown", "Data lost", Words.count(deleted.size(), "volume") + " in doubt", lines);
        } else if (!lines.isEmpty()) {
            box("risk", "Data lost", "Scratch data", lines);
        } else {
            none("Data lost", Kinds.CLAIM);
        }
    }

    /** People know a volume by its claim. */
    private Line loss(Finding finding) {
        List<Key> subjects = finding.subjects();
        String size = plan.deletedVolumes().stream()
                .map(Plan.DeletedVolume::volume)
                .filter(volume -> volume.key().equals(finding.object()))
                .map(volume -> ", " + volume.capacity())
                .findFirst()
                .orElse("");
        return new Line(
                Words.subject(subjects.get(subjects.size() - 1)) + size + (finding.isBlocked() ? "" : " (in doubt)"),
                FindingHtml.id(finding));
    }

    /** Services without a ready endpoint, and the workloads without a ready pod that no such Service stands for. */
    private void dark() {
        List<Interruption> gaps = plan.interruptions().stream()
                .sorted(Interruption.BY_LENGTH.reversed())
                .toList();
        Set<Key> backends = gaps.stream().map(Interruption::backend).collect(Collectors.toSet());
        List<Plan.WorkloadChange> down = plan.workloads().stream()
                .filter(change -> change.goesDown() && !backends.contains(change.object()))
                .toList();
        List<Line> lines = new ArrayList<>();
        gaps.forEach(gap -> lines.add(new Line(
                Words.subject(gap.service()) + " has no endpoint " + gap.length(),
                FindingHtml.id(gap.explanation("").finding()))));
        down.forEach(change -> lines.add(new Line(
                Words.subject(change.object())
                        + (change.ready() == 0 ? " is left with no ready pod" : " has no ready pod for a time"),
                ReportHtml.id(PlanWording.WORKLOADS))));
        if (lines.isEmpty()) {
            none("Goes dark", Kinds.SERVICE);
            return;
        }
        List<String> counts = new ArrayList<>();
        if (!gaps.isEmpty()) {
            counts.add(Words.count(gaps.size(), "Service"));
        }
        if (!down.isEmpty()) {
            counts.add(Words.count(down.size(), "workload"));
        }
        boolean staysDark = gaps.stream().anyMatch(gap -> gap.duration() == null)
                || down.stream().anyMatch(change -> change.ready() == 0);
        box(staysDark ? "blocked" : "risk", "Goes dark", Words.all(counts), lines);
    }

    private void stuck() {
        List<Finding> blocked = findings(finding -> finding.isBlocked() && finding.code() != Code.DATA_DELETED);
        List<Finding> unknown =
                findings(finding -> finding.status() == Status.UNKNOWN && finding.code() != Code.DATA_DELETED);
        if (!blocked.isEmpty()) {
            box(
                    "blocked",
                    "Gets stuck",
                    objects(blocked),
                    blocked.stream().map(Line::of).toList());
        } else if (!unknown.isEmpty()) {
            box(
                    "unknown",
                    "Gets stuck",
                    objects(unknown) + " in doubt",
                    unknown.stream().map(Line::of).toList());
        } else {
            none("Gets stuck", Kinds.POD);
        }
    }

    private static String objects(List<Finding> findings) {
        return Words.count(findings.stream().map(Finding::object).distinct().count(), "object");
    }

    private void moves() {
        int moved = sum(change -> change.moved().size());
        Map<String, Integer> counts = new LinkedHashMap<>();
        counts.put("moved", moved);
        counts.put("placed", sum(Plan.WorkloadChange::placedCount) - moved);
        counts.put("not replaced", sum(change -> change.departures().size()) - moved);
        counts.put("removed", sum(Plan.WorkloadChange::removedInAll));
        List<String> parts = new ArrayList<>();
        counts.forEach((verb, count) -> {
            if (count > 0) {
                parts.add((parts.isEmpty() ? Words.count(count, "pod") : count) + " " + verb);
            }
        });
        List<Line> lines = new ArrayList<>();
        if (!plan.newNodes().isEmpty()) {
            lines.add(new Line(
                    NewNodesText.total(plan.newNodes()) + ": " + Words.some(plan.newNodes(), NewNodesText::brief),
                    ReportHtml.id(NewNodesText.TITLE)));
        }
        plan.workloads().stream()
                .filter(change -> change.placedCount() + change.departures().size() + change.removedInAll() > 0)
                .sorted(Comparator.comparingInt(change -> -change.departures().size()))
                .map(change -> new Line(
                        change.object().path() + ": " + PlanWording.pods(change), ReportHtml.id(PlanWording.WORKLOADS)))
                .forEach(lines::add);
        box(
                parts.isEmpty() ? "plain" : "waiting",
                "Moves",
                parts.isEmpty() ? "No pod" : String.join(", ", parts),
                lines);
    }

    private int sum(ToIntFunction<Plan.WorkloadChange> count) {
        return plan.workloads().stream().mapToInt(count).sum();
    }

    private List<Finding> findings(Predicate<Finding> wanted) {
        return plan.report().withoutRepeats().findings().stream().filter(wanted).toList();
    }

    /** Only what is in no doubt gets the colour of good news. */
    private void none(String question, Kind<?> needed) {
        if (!plan.cluster().coverage().knows(needed)) {
            box("unknown", question, "Unknown: " + needed.plural() + " were not read", List.of());
        } else if (plan.report().assumptions().doubts().isEmpty()) {
            box("clear", question, "Nothing", List.of());
        } else {
            box("plain", question, "Nothing in what was read", List.of());
        }
    }

    private void box(String tone, String question, String answer, List<Line> lines) {
        html.open("div." + tone).element("h2", question).element("p", answer);
        if (!lines.isEmpty()) {
            html.open("ul");
            lines.stream()
                    .limit(MOST_LINES)
                    .forEach(line -> html.open("li")
                            .element("a", line.text(), "href", "#" + line.target(), "title", line.text())
                            .close());
            if (lines.size() > MOST_LINES) {
                html.element("li", "and " + (lines.size() - MOST_LINES) + " more");
            }
            html.close();
        }
        html.close();
    }
}
