package dev.berth.cli;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.redaction.DiscreetFixes;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.sources.Cores;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The search for fixes, for the commands that show the best one under each finding. */
final class FixSearch {
    @Option(names = "--no-fixes", description = "Skip the search for fixes.")
    private boolean skips;

    /** {@code real} is the cluster as it was read, of which {@code cluster} may be a prediction. */
    Report addTo(Report report, Cluster cluster, Cluster real, Console console) {
        if (skips || report.findings().isEmpty()) {
            return report;
        }
        console.progress("Trying fixes");
        List<Finding> shown = console.detail().withFixes(report);
        Report withFixes = Remedies.addTo(report.withFindings(shown), cluster, real, Cores.forCluster(cluster));
        if (shown.size() < report.findings().size()) {
            Stream<Finding> others = report.findings().stream().filter(finding -> !shown.contains(finding));
            withFixes = withFixes.withFindings(
                    Stream.concat(withFixes.findings().stream(), others).toList());
        }
        console.clearProgress();
        return DiscreetFixes.of(withFixes, cluster.controlPlane(), !cluster.equals(real));
    }
}
