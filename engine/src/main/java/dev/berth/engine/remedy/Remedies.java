package dev.berth.engine.remedy;

import dev.berth.engine.finding.Code;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Fix;
import dev.berth.engine.finding.Report;
import dev.berth.engine.finding.Status;
import dev.berth.engine.finding.Words;
import dev.berth.engine.state.Cluster;
import dev.berth.engine.state.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds fixes for findings, and proves them on forks. Nothing is written to the cluster. */
public final class Remedies {
    private static final int ALTERNATIVES = 3;

    private final Report report;
    private final Allowance allowance;
    /** A workload runs only when all that blocks it is gone, so those findings share their fixes. */
    private final Map<List<?>, List<Finding>> groups = new LinkedHashMap<>();

    private final Map<List<?>, List<Fix>> fixes = new HashMap<>();
    private int cutShort;

    private Remedies(Report report, Allowance allowance) {
        this.report = report;
        this.allowance = allowance;
        report.findings().stream()
                .filter(Candidates::mayExistFor)
                .forEach(finding -> groups.computeIfAbsent(groupOf(finding), key -> new ArrayList<>())
                        .add(finding));
    }

    /** The report with each finding's best fix first, and any others that were met on the way. Each stands alone. */
    public static Report addTo(Report report, Cluster cluster) {
        return addTo(report, cluster, cluster);
    }

    /** The same for a report on a predicted cluster. Its fixes name no object whose name only the prediction has. */
    public static Report addTo(Report report, Cluster predicted, Cluster real) {
        return addTo(report, predicted, real, Workers.ONE);
    }

    /** The same report, sooner. */
    public static Report addTo(Report report, Cluster predicted, Cluster real, Workers workers) {
        return addTo(report, predicted, real, workers, new Allowance());
    }

    static Report addTo(Report report, Cluster predicted, Cluster real, Workers workers, Allowance allowance) {
        Remedies remedies = new Remedies(report, allowance);
        Baseline baseline = new Baseline(predicted, real, report.findings());
        List<List<Finding>> groups = List.copyOf(remedies.groups.values());
        for (int next = 0; next < groups.size(); ) {
            // The first search alone warms what all of them share. With nothing left to spend, none is worth a thread.
            int count = next == 0 || remedies.allowance.isSpent() ? 1 : Math.min(workers.count(), groups.size() - next);
            remedies.searchAtOnce(baseline, groups.subList(next, next + count), count == 1 ? Workers.ONE : workers);
            next += count;
        }
        return remedies.result();
    }

    /** Each search may spend all that is left. One that the earlier ones would have cut short is made again, in its turn. */
    private void searchAtOnce(Baseline baseline, List<List<Finding>> batch, Workers workers) {
        List<Allowance> shares =
                batch.stream().map(findings -> allowance.copy()).toList();
        List<Supplier<Search>> searches = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            int own = i;
            searches.add(workers.start(() -> bestFix(baseline, shares.get(own), batch.get(own))));
        }
        for (int i = 0; i < batch.size(); i++) {
            Search search = searches.get(i).get();
            record(
                    groupOf(batch.get(i).get(0)),
                    allowance.absorb(shares.get(i)) ? search : bestFix(baseline, allowance, batch.get(i)));
        }
    }

    private static Search bestFix(Baseline baseline, Allowance allowance, List<Finding> findings) {
        Search search = new Search(baseline, allowance, findings);
        search.runUntil(1);
        return search;
    }

    /**
     * Fixes to be carried out one after the other: those of each finding are proven on the cluster as the best fixes of
     * the findings before it leave it. So two raises of one quota add up, and no two fixes count on the same room.
     */
    public static Report addInTurnTo(Report report, Cluster cluster) {
        Remedies remedies = new Remedies(report, new Allowance());
        Baseline baseline = new Baseline(cluster, cluster, report.findings());
        Map<List<?>, Search> searches = new LinkedHashMap<>();
        for (Map.Entry<List<?>, List<Finding>> group : remedies.groups.entrySet()) {
            boolean isAsFound = baseline.given().equals(cluster) || remedies.allowance.isSpent();
            List<Finding> open = isAsFound ? group.getValue() : stillOpen(baseline.given(), group.getValue());
            if (open.isEmpty()) {
                remedies.fixes.put(group.getKey(), List.of(Proposal.NOTHING_MORE));
                continue;
            }
            Search search = new Search(baseline, remedies.allowance, open);
            search.runUntil(1);
            searches.put(group.getKey(), search);
            baseline = search.settleOnBest();
        }
        // Every finding gets its best fix before any gets a second.
        searches.values().forEach(search -> search.runUntil(ALTERNATIVES));
        searches.forEach(remedies::record);
        return remedies.result();
    }

    /** An earlier fix may have cleared them, changed them, or left only a controller that is backing off. */
    private static List<Finding> stillOpen(Cluster cluster, List<Finding> findings) {
        Finding first = findings.get(0);
        List<Finding> now = Search.findingsOf(cluster, first.object());
        List<Finding> same = now.stream()
                .filter(finding -> groupOf(finding).equals(groupOf(first)) && Candidates.mayExistFor(finding))
                .toList();
        if (!same.isEmpty() || Health.runs(cluster, first.object())) {
            return same;
        }
        List<Finding> asleep = now.stream()
                .filter(finding -> finding.code() == Code.CONTROLLER_PENDING)
                .toList();
        return asleep.isEmpty() ? findings : asleep;
    }

    private static List<?> groupOf(Finding finding) {
        return finding.status() == Status.BLOCKED
                ? List.of(finding.object())
                : List.of(finding.object(), finding.code());
    }

    private void record(List<?> group, Search search) {
        fixes.put(group, search.fixes());
        cutShort += search.wasCutShort() ? 1 : 0;
    }

    private Report result() {
        List<Finding> findings = report.findings().stream()
                .map(finding -> Candidates.mayExistFor(finding)
                        ? finding.withFixes(fixes.getOrDefault(groupOf(finding), List.of()))
                        : finding)
                .toList();
        List<String> notes = new ArrayList<>(report.notes());
        if (cutShort > 0) {
            notes.add("The search for fixes used up its budget of " + Allowance.STEPS + " steps, and left "
                    + Words.count(cutShort, "object")
                    + " without one. berth fix TYPE/NAME spends it all on one object.");
        }
        return new Report(findings, List.copyOf(notes), report.examined(), report.now());
    }
}
