package dev.berth.cli;

import dev.berth.engine.analysis.Progress;
import dev.berth.engine.analysis.RolloutWait;
import dev.berth.engine.core.model.Durations;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Words;
import dev.berth.report.WaitText;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.WatchedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "wait",
        description = "Follow a rollout until it is ready, or say at once why it cannot finish.",
        footer = {
            "%nExamples:",
            "  berth wait deploy/web -n shop                  one workload",
            "  berth wait -f manifests/ --timeout 10m         all that was just applied",
            "  berth wait -l app.kubernetes.io/instance=shop  a Helm release"
        })
final class WaitCommand implements Subcommand {
    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            description = "Wait for the objects that these manifests name: a file, a folder or - (repeatable).")
    private List<String> paths = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Exit 1 if all is not ready after this long, such as 90s or 10m (default: no limit).")
    private String timeout = "0";

    @Mixin
    private FixSearch fixes = new FixSearch();

    private final Map<Key, String> shown = new HashMap<>();
    private final long start = System.nanoTime();

    @Override
    public int run(Console console) throws InterruptedException {
        Duration limit = Durations.parse(timeout);
        if (limit == null) {
            throw new BadInputException("--timeout takes a time such as 90s or 10m, not " + Words.quote(timeout));
        }
        if (!paths.isEmpty() && selection.namesObjects()) {
            throw new BadInputException("give names or -f, not both");
        }
        try (WatchedCluster watched = source.readToWatch(console, selection.namespace())) {
            LoadedCluster first = watched.now();
            WaitTargets targets = paths.isEmpty()
                    ? WaitTargets.selected(selection.in(first), first.cluster())
                    : WaitTargets.written(console, paths, selection, first);
            return follow(new Looks(watched, console), targets, limit, console);
        }
    }

    private int follow(Looks looks, WaitTargets targets, Duration limit, Console console) throws InterruptedException {
        RolloutWait wait = new RolloutWait();
        while (true) {
            boolean isLate = !limit.isZero() && elapsed().compareTo(limit) >= 0;
            LoadedCluster loaded = looks.now();
            RolloutWait.Look look = loaded == null ? null : wait.at(loaded.cluster(), targets.in(loaded.cluster()));
            if (look != null && look.isLost()) {
                loaded = looks.anew();
                look = loaded == null ? null : wait.at(loaded.cluster(), targets.in(loaded.cluster()));
            }
            if (loaded != null && look != null) {
                show(look, console);
                if (look.isReady() || look.isLost() || isLate) {
                    return conclude(look, loaded.cluster(), targets, console);
                }
            } else if (isLate) {
                console.warn("timed out after " + Words.duration(limit) + ", and the cluster cannot be read");
                return ExitCode.FAILED;
            }
            looks.awaitChange();
        }
    }

    private void show(RolloutWait.Look look, Console console) {
        for (Progress each : look.progress()) {
            List<Finding> findings = look.findingsOf(each.object());
            // A headline may hold a time, and so differ at every look.
            String gist = each.state()
                    + findings.stream()
                            .map(finding -> finding.code().id() + finding.status())
                            .toList();
            if (!gist.equals(shown.put(each.object(), gist))) {
                console.err().println(WaitText.line(elapsed(), each, findings));
            }
        }
    }

    private int conclude(RolloutWait.Look look, Cluster cluster, WaitTargets targets, Console console) {
        Report report = look.isReady()
                ? look.report()
                : fixes.addTo(AssumptionLog.addTo(look.report(), cluster), cluster, cluster, console);
        Report noted = report.withNotes(Lists.concat(report.notes(), targets.notes()));
        console.out()
                .print(console.laidOut(
                        terminal -> WaitText.print(terminal, look, noted, targets.locations(), elapsed())));
        return look.isReady() ? ExitCode.OK : ExitCode.BLOCKED;
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
