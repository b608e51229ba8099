package dev.berth.cli;

import dev.berth.engine.analysis.Audit;
import dev.berth.engine.analysis.Auditor;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.report.AuditText;
import dev.berth.report.DataOutput;
import dev.berth.report.JunitXml;
import dev.berth.report.Markdown;
import dev.berth.report.ReportHtml;
import dev.berth.report.Sarif;
import dev.berth.sources.Cores;
import dev.berth.sources.LoadedCluster;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "audit",
        description =
                "Find what runs now and would not come back: after a restart, a drain, or the loss of a node or zone.",
        footer = {
            "%nExamples:",
            "  berth audit -A",
            "  berth audit deploy/web -n shop",
            "  berth audit --from cluster.json --strict -o junit"
        })
final class AuditCommand implements Subcommand {
    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private CiOutput output = new CiOutput();

    @Mixin
    private FailureOptions failures = new FailureOptions();

    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Override
    public int run(Console console) {

        LoadedCluster loaded = source.loadToAsk(console, selection.namespace(), null);
        Selected selected = selection.in(loaded);
        FailureRule rule = failures.rule(loaded.cluster(), selected.namespace());
        Set<Key> owners = selected.named().stream()
                .map(object -> Owners.topOf(loaded.cluster(), object))
                .collect(Collectors.toSet());
        Audit audit = Auditor.audit(
                        loaded.cluster(),
                        object -> selected.includes(object) || owners.contains(object.key()),
                        Cores.ALL,
                        console::progress)
                .judgedBy(rule);
        console.clearProgress();
        Locations locations = WhyCommand.inManifests(loaded);
        console.out()
                .print(
                        switch (output.format()) {
                            case TEXT -> console.laidOut(terminal -> AuditText.print(terminal, audit, locations));
                            case JSON -> DataOutput.json(AuditText.json(audit, locations));
                            case YAML -> DataOutput.yaml(AuditText.json(audit, locations));
                            case HTML -> ReportHtml.of(audit, locations, loaded.cluster(), selected::covers);
                            case MARKDOWN -> Markdown.of(audit, locations);
                            case SARIF -> Sarif.of("audit", Main.version(), audit.report(), locations);
                            case JUNIT -> JunitXml.of("berth audit", audit.report(), audit.examined(), locations);
                        });
        return ExitCode.of(audit.report());
    }
}
