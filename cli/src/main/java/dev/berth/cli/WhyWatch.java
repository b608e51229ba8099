package dev.berth.cli;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.report.ReportJson;
import dev.berth.report.ReportText;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.WatchedCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code berth why --watch}: prints each finding when it comes, and a line when it goes. */
final class WhyWatch {
    /** Every healthy pod waits for a moment, and a watch may be a moment behind another. */
    private static final Duration SETTLED = Duration.ofSeconds(1);

    private final Console console;
    private final boolean asJson;
    private final FixSearch fixes;
    private final Map<List<?>, Instant> firstSeen = new HashMap<>();
    private @Nullable Map<List<?>, Finding> told;

    WhyWatch(Console console, boolean asJson, FixSearch fixes) {
        this.console = console;
        this.asJson = asJson;
        this.fixes = fixes;
    }

    /** Returns only when its output is closed. */
    void follow(WatchedCluster watched, Function<Cluster, Report> diagnose) throws InterruptedException {
        Looks looks = new Looks(watched, console);
        while (!console.out().checkError()) {
            LoadedCluster loaded = looks.now();
            if (loaded != null) {
                tell(diagnose.apply(loaded.cluster()), loaded.cluster());
                console.out().flush();
            }
            looks.awaitChange();
        }
    }

    void tell(Report report, Cluster cluster) {
        Map<List<?>, Finding> current = new LinkedHashMap<>();
        for (Finding finding : report.findings()) {
            List<?> id = List.of(finding.object(), finding.code(), finding.status(), finding.sharedCause());
            current.putIfAbsent(id, finding);
            firstSeen.putIfAbsent(id, told == null ? Instant.MIN : cluster.now());
        }
        firstSeen.keySet().retainAll(current.keySet());
        Map<List<?>, Finding> before = told == null ? Map.of() : told;
        Set<Key> unsettled = new HashSet<>();
        firstSeen.forEach((id, time) -> {
            if (time.plus(SETTLED).isAfter(cluster.now())) {
                unsettled.add(Objects.requireNonNull(current.remove(id)).object());
            }
        });
        // Until its successor is told, a finding that went would read as good news.
        before.forEach((id, finding) -> {
            if (unsettled.contains(finding.object())) {
                current.putIfAbsent(id, finding);
            }
        });
        if (told == null || !current.keySet().equals(before.keySet())) {
            print(report, cluster, except(current, before), except(before, current));
        }
        told = current;
    }

    private void print(Report report, Cluster cluster, List<Finding> come, List<Finding> gone) {
        if (asJson) {
            console.out().println(ReportJson.of(fixes.addTo(report, cluster, cluster, console), Locations.NONE));
            return;
        }
        Report news = fixes.addTo(report.withFindings(come), cluster, cluster, console);
        console.out()
                .print(console.laidOut(terminal -> ReportText.printChange(terminal, report, news, gone, told == null)));
        console.out().println();
    }

    private static List<Finding> except(Map<List<?>, Finding> all, Map<List<?>, Finding> others) {
        return all.entrySet().stream()
                .filter(entry -> !others.containsKey(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
