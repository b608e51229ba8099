package dev.berth.report;

import dev.berth.engine.analysis.QuotaNeed;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.Terminal.Style;
import java.util.ArrayList;
import java.util.List;

/** A namespace's sized quotas for a person, or as a {@code berth/v1} report. */
public final class QuotaText {
    private QuotaText() {}

    public static void print(Terminal terminal, QuotaNeed need, Report report, Locations locations) {
        terminal.paragraph(0, Style.BOLD, headline(need));
        members(need).print(terminal);
        need.quotas().forEach(quota -> print(terminal, quota));
        terminal.blank().paragraph(0, Style.PLAIN, proof(need));
        report.withoutRepeats()
                .findings()
                .forEach(finding -> FindingText.print(terminal.blank(), finding, locations, report.now()));
        ReportText.remarks(terminal, report.assumptions(), report.notes());
    }

    static String headline(QuotaNeed need) {
        return "Namespace " + need.namespace() + ": " + verdict(need);
    }

    static String proof(QuotaNeed need) {
        return need.isProven()
                ? "Proven by playing it: under the smallest quota, all workloads reach their maximum and then roll out at once. They take turns for the room; with the full surge, none waits."
                : "This is not proven.";
    }

    static Section members(QuotaNeed need) {
        return Section.of(
                "Workloads", List.of("Name", "Pods", "Rollout", "Each pod requests"), need.workloads(), QuotaText::row);
    }

    private static String verdict(QuotaNeed need) {
        if (need.quotas().get(0).today() == null) {
            return "this is the smallest quota under which every workload can roll out at its maximum.";
        }
        List<String> tooSmall = new ArrayList<>();
        for (QuotaNeed.Sized quota : need.quotas()) {
            Resources today = quota.today();
            List<String> names = today == null
                    ? List.of()
                    : today.names().stream()
                            .filter(name ->
                                    quota.smallest().specHard().get(name).exceeds(today.get(name)))
                            .toList();
            if (!names.isEmpty()) {
                tooSmall.add("quota " + quota.smallest().name() + " has too little " + Words.all(names));
            }
        }
        if (tooSmall.isEmpty() && !need.isProven()) {
            return "today's quota has room for the pods and claims of every workload at its maximum, but no rollout under it is proven.";
        }
        return (tooSmall.isEmpty() ? "today's quota is enough" : String.join(", and ", tooSmall))
                + " for every workload to roll out at its maximum.";
    }

    private static List<String> row(QuotaNeed.Member member) {
        String rollout = member.needsSurge() ? "needs 1 more, uses up to " : "uses up to ";
        return List.of(
                Words.named(member.object()),
                member.pods() + (member.autoscaler() == null ? "" : " (autoscaled)"),
                member.surge() == 0 ? "needs no more" : rollout + member.surge() + (member.needsSurge() ? "" : " more"),
                member.each().isEmpty() ? "nothing" : member.each().toString());
    }

    static Section figures(QuotaNeed.Sized quota) {
        Resources today = quota.today();
        Resources smallest = quota.smallest().specHard();
        return Section.of(
                "Quota " + quota.smallest().name(),
                List.of("Resource", "Limit", "Used", "At maximum", "Smallest", "Full surge"),
                List.copyOf(quota.atMaximum().names()),
                name -> List.of(
                        name,
                        today == null ? "none" : today.get(name).toString(),
                        quota.used().get(name).toString(),
                        quota.atMaximum().get(name).toString(),
                        Words.amount(smallest.get(name)),
                        quota.fullSurge().get(name).toString()),
                name -> today != null && smallest.get(name).exceeds(today.get(name)));
    }

    private static void print(Terminal terminal, QuotaNeed.Sized quota) {
        if (!quota.atMaximum().isEmpty()) {
            figures(quota).print(terminal);
            terminal.blank()
                    .verbatim(0, Style.PLAIN, DataOutput.yaml(quota.smallest().json()));
        }
    }

    public static JsonObject json(QuotaNeed need, Report report, Locations locations) {
        return ReportJson.of(report, locations)
                .with(
                        "quota",
                        JsonObject.of("namespace", need.namespace(), "proven", need.isProven())
                                .with(
                                        "workloads",
                                        need.workloads().stream()
                                                .map(QuotaText::json)
                                                .toList())
                                .with(
                                        "quotas",
                                        need.quotas().stream()
                                                .map(QuotaText::json)
                                                .toList()));
    }

    private static JsonObject json(QuotaNeed.Member member) {
        return JsonObject.of("object", member.object().toString(), "pods", member.pods(), "surge", member.surge())
                .with(
                        "autoscaler",
                        member.autoscaler() == null ? null : member.autoscaler().toString())
                .with("needsSurge", member.needsSurge())
                .with("requests", member.each().toJson());
    }

    private static JsonObject json(QuotaNeed.Sized quota) {
        return JsonObject.of("manifest", quota.smallest().json())
                .with("hard", quota.today() == null ? null : quota.today().toJson())
                .with("used", quota.used().toJson())
                .with("atMaximum", quota.atMaximum().toJson())
                .with("fullSurge", quota.fullSurge().toJson());
    }
}
