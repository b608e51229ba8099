package dev.berth.report;

import dev.berth.engine.analysis.Audit;
import dev.berth.engine.analysis.Exposure;
import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.json.Shipped;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report as one page that fetches nothing. It reads without scripts; they add the filter and the buttons. */
public final class ReportHtml {
    /** With more findings than this, only the worst starts open, and the others are an overview. */
    private static final int MOST_OPEN = 3;

    private static final int ROWS_AT_FIRST = 40;

    private final String title;
    private final Report report;
    private final Html body = new Html();

    private ReportHtml(String title, Report report, String verdict, String otherwise) {
        this.title = title;
        this.report = report;
        body.open("div.headline." + tone(report).orElse(otherwise))
                .element("p.verdict", verdict)
                .element("p.note", "As of " + Times.format(report.now()))
                .close();
    }

    private ReportHtml(String title, Report report, String verdict) {
        this(title, report, verdict, report.examined() == 0 ? "plain" : "clear");
    }

    /** For an answer that is a figure, and so is no good news by itself. */
    static ReportHtml answering(String title, Report report, String answer) {
        ReportHtml page = new ReportHtml(title, report, answer, "plain");
        page.remarks(report.notes());
        return page;
    }

    Html body() {
        return body;
    }

    /** That of the worst finding or doubt. */
    private static Optional<String> tone(Report report) {
        if (report.findings().stream()
                .anyMatch(finding -> finding.code() == Code.DATA_DELETED && finding.isBlocked())) {
            return Optional.of("destroyed");
        }
        return Stream.concat(
                        report.findings().stream().map(Finding::status),
                        report.assumptions().doubts().all().stream().map(assumption -> Status.UNKNOWN))
                .min(Comparator.naturalOrder())
                .map(Status::id);
    }

    private void remarks(List<String> notes) {
        AssumptionWording.lines(report.assumptions())
                .forEach(line -> body.labelled("p.note", ReportText.ASSUMED, line));
        ReportText.withAdvice(report.assumptions(), notes).forEach(note -> body.labelled("p.note", "Note", note));
    }

    /** The page shows the quotas of the chosen {@code namespaces}, and all nodes. */
    public static String of(Report report, Locations locations, Cluster cluster, Predicate<String> namespaces) {
        ReportHtml page = new ReportHtml("berth why", report, ReportText.verdict(report));
        page.remarks(report.notes());
        page.findings(locations);
        UsageHtml.write(page.body, "", cluster, namespaces);
        return page.toString();
    }

    public static String of(Audit audit, Locations locations, Cluster cluster, Predicate<String> namespaces) {
        ReportHtml page = new ReportHtml("berth audit", audit.report(), AuditText.verdict(audit));
        page.remarks(audit.report().notes());
        page.table(AuditText.checks(audit));
        ExposureHtml.write(page.body, Exposure.of(audit, cluster));
        page.findings(locations);
        UsageHtml.write(page.body, "", cluster, namespaces);
        return page.toString();
    }

    /** The page shows the quotas of the namespaces that the change touches. */
    public static String of(Plan plan, Locations locations) {
        ReportHtml page = new ReportHtml("berth plan", plan.report(), PlanWording.verdict(plan));
        if (!plan.actions().isEmpty()) {
            GlanceHtml.write(page.body, plan);
            page.steps(plan.actions());
        }
        page.remarks(PlanWording.notes(plan));
        ReadinessHtml.write(page.body, plan.workloads());
        page.findings(locations);
        PlanWording.sections(plan).forEach(page::table);
        Set<String> namespaces = Stream.concat(
                        plan.touched().stream(), plan.quotas().stream().map(Plan.QuotaChange::quota))
                .map(Key::namespace)
                .collect(Collectors.toSet());
        UsageHtml.write(page.body, " after the change", plan.cluster(), namespaces::contains);
        return page.toString();
    }

    private void steps(List<Plan.Action> actions) {
        body.open("div").element("h2", "Played on a copy of the cluster").open("ol.steps");
        for (Plan.Action action : actions) {
            body.open("li").text(PlanWording.action(action));
            action.warnings().forEach(warning -> body.labelled("p.note", "Warning", warning));
            body.close();
        }
        body.close().close();
    }

    void findings(Locations locations) {
        findings("Findings", SharedCause.in(report), locations);
    }

    void findings(String heading, List<SharedCause> findings, Locations locations) {
        if (findings.isEmpty()) {
            return;
        }
        body.open("section").element("h2", heading).open("div.cards");
        for (int i = 0; i < findings.size(); i++) {
            FindingHtml.write(body, findings.get(i), i == 0 || findings.size() <= MOST_OPEN, locations, report.now());
        }
        body.close().close();
    }

    void table(Section section) {
        if (section.rows().isEmpty()) {
            return;
        }
        body.open("section", "id", id(section.title())).element("h2", section.title());
        TableHtml.writePaged(
                body, "table", section.title(), section.header(), section.rows(), ROWS_AT_FIRST, (table, row) -> {
                    table.openName().text(row.cells().get(0)).close();
                    row.cells().stream()
                            .skip(1)
                            .forEach(cell -> table.openCell(row.isTrouble() ? "td.trouble" : "td")
                                    .text(cell)
                                    .close());
                });
        body.close();
    }

    /** What a link to the table with this title names. */
    static String id(String title) {
        return title.toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    @Override
    public String toString() {
        String script = resource("page.js");
        return resource("page.html")
                .formatted(sha256(script), new Html().text(title), resource("page.css"), body, script);
    }

    private static String resource(String name) {
        return Shipped.text(ReportHtml.class, name);
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
