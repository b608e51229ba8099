package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds fixes for findings, and proves them on forks. Nothing is written to the cluster.
 *
 * <p>A report's first fixes are to be carried out from top to bottom: each is proven on the cluster as those before it
 * leave it. So two raises of one quota add up, and no two fixes count on the same room or volume.
 */
public final class Remedies {
    private static final int ALTERNATIVES = 3;

    private Remedies() {}

    /**
     * The report with each finding's best fix first, and any others that were met on the way.
     *
     * @param real the cluster as it was read. Where {@code cluster} is a prediction, no fix names an object whose name only that has
     */
    public static Report addTo(Report report, Cluster cluster, Cluster real, Workers workers) {
        return addTo(report, cluster, real, 1, new Allowance(Allowance.STEPS, workers));
    }

    /** The same first fixes, after which the search goes on for others. */
    public static Report addWithAlternativesTo(Report report, Cluster cluster, Workers workers) {
        return addTo(report, cluster, cluster, ALTERNATIVES, new Allowance(Allowance.STEPS, workers));
    }

    static Report addTo(Report report, Cluster cluster, Cluster real, int wanted, Allowance allowance) {
        // A person reads the findings of one cause together, so that is the order in which their fixes must hold.
        List<Finding> inTurn = Finding.byCause(report.findings()).stream()
                .flatMap(List::stream)
                .toList();
        Baseline first = new Baseline(cluster, real, inTurn);
        Baseline baseline = first;
        Map<List<?>, Search> searches = new LinkedHashMap<>();
        List<Finding> fixable = inTurn.stream().filter(Candidates::mayExistFor).toList();
        for (List<Finding> group : sharingFixes(fixable)) {
            List<Finding> open = baseline.equals(first) || allowance.isSpent() ? group : stillOpen(baseline, group);
            if (!open.isEmpty()) {
                Search search = new Search(baseline, allowance, open);
                search.runUntil(1);
                searches.put(groupOf(group.get(0)), search);
                baseline = search.settleOnBest();
            } else if (alike(first.start(), group.get(0)).isEmpty()) {
                // No fix cleared it: the model does by itself what the cluster has not done.
                Search search = new Search(first, allowance, group);
                search.runUntil(1);
                searches.put(groupOf(group.get(0)), search);
            }
        }
        Map<List<?>, Fix> joint = joined(fixable, searches, allowance);
        // Every finding gets its best fix before any gets a second.
        searches.values().forEach(search -> search.runUntil(wanted));

        Set<Object> served = new HashSet<>();
        List<Finding> findings = new ArrayList<>();
        List<Fix> played = new ArrayList<>();
        for (Finding finding : inTurn) {
            Search search = searches.get(groupOf(finding));
            if (!Candidates.mayExistFor(finding)) {
                findings.add(finding);
            } else if (search == null) {
                findings.add(finding.withFixes(List.of(Proposal.nothingMore(played))));
            } else {
                List<Fix> fixes = new ArrayList<>(search.fixes());
                Fix shared = joint.get(groupOf(finding));
                if (shared != null) {
                    fixes.set(0, shared);
                }
                if (!fixes.isEmpty() && fixes.get(0).steps().stream().anyMatch(Step.Kubectl.class::isInstance)) {
                    played.add(fixes.get(0));
                }
                boolean isFirst = served.add(shared == null ? groupOf(finding) : shared);
                findings.add(finding.withFixes(
                        isFirst
                                ? List.copyOf(fixes)
                                : fixes.stream().limit(1).map(Proposal::asAbove).toList()));
            }
        }
        return report.withFindings(findings)
                .assuming(Assumptions.sum(
                        findings.stream().flatMap(Remedies::assumptionsOf).toList()));
    }

    /** By {@link #groupOf}, the fix that several objects have in common. */
    private static Map<List<?>, Fix> joined(List<Finding> fixable, Map<List<?>, Search> searches, Allowance allowance) {
        Map<List<?>, Fix> joint = new HashMap<>();
        for (List<Finding> alike : Finding.byCause(
                sharingFixes(fixable).stream().map(group -> group.get(0)).toList())) {
            List<Search> own = alike.stream()
                    .map(finding -> searches.get(groupOf(finding)))
                    .filter(Objects::nonNull)
                    .toList();
            Fix fix = JointFix.of(alike.stream().map(Finding::object).toList(), own, allowance);
            if (fix != null) {
                alike.forEach(finding -> joint.put(groupOf(finding), fix));
            }
        }
        return joint;
    }

    /** A workload runs only when all that blocks it is gone, so those findings share their fixes, which the first of them holds. */
    public static Collection<List<Finding>> sharingFixes(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Remedies::groupOf, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** An earlier fix may have cleared them, changed them, or left only a controller that is backing off. */
    private static List<Finding> stillOpen(Baseline baseline, List<Finding> findings) {
        Finding first = findings.get(0);
        List<Finding> same = alike(baseline.given(), first);
        if (!same.isEmpty()) {
            return same;
        }
        if (alike(baseline.found(), first).isEmpty()) {
            // Only a plan shows it, as with a refused write, so its absence from a diagnosis says nothing.
            return findings;
        }
        if (Health.runs(baseline.given(), first.object())) {
            return List.of();
        }
        List<Finding> asleep = Search.findingsOf(baseline.given(), first.object()).stream()
                .filter(finding -> finding.code() == Code.CONTROLLER_PENDING)
                .toList();
        return asleep.isEmpty() ? findings : asleep;
    }

    private static List<Finding> alike(Cluster cluster, Finding finding) {
        return Search.findingsOf(cluster, finding.object()).stream()
                .filter(other -> groupOf(other).equals(groupOf(finding)))
                .toList();
    }

    private static List<?> groupOf(Finding finding) {
        return finding.isBlocked() && Candidates.mayExistFor(finding)
                ? List.of(finding.object())
                : List.of(finding.object(), finding.code());
    }

    /** What leaves no doubt is worth a line only for the fix that comes first. */
    private static Stream<Assumptions> assumptionsOf(Finding finding) {
        return Stream.concat(
                finding.fixes().stream().limit(1).map(Fix::assumptions),
                finding.fixes().stream().skip(1).map(fix -> fix.assumptions().doubts()));
    }
}
