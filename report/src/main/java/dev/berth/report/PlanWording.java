package dev.berth.report;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A plan in words, for every format that people read. */
final class PlanWording {
    static final String WORKLOADS = "Workloads";
    static final String DELETED_VOLUMES = "Volumes that would be deleted";

    private PlanWording() {}

    static String action(Plan.Action action) {
        List<String> counts = new ArrayList<>();
        action.objects().forEach((result, count) -> counts.add(counted(result, count)));
        return action.description() + (counts.isEmpty() ? "" : ": " + String.join(", ", counts));
    }

    private static String counted(String result, int count) {
        return switch (result) {
            case "unmodelled" -> count + " passed through (kinds that berth does not model)";
            case "hooks" -> Words.count(count, "hook") + " run";
            case "skipped" -> count + " skipped (as tests are)";
            case "unreached" -> count + " never reached";
            case "kept" -> count + " dropped but kept";
            default -> count + " " + result;
        };
    }

    static List<Section> sections(Plan plan) {
        List<Plan.WorkloadChange> workloads = new ArrayList<>(plan.workloads());
        workloads.sort(Comparator.comparing(PlanWording::isWhole)
                .thenComparing(change -> pods(change).isEmpty()));
        return List.of(
                Section.of(
                        WORKLOADS,
                        List.of("Name", "Ready", "Lowest ready", "Pods"),
                        workloads,
                        PlanWording::row,
                        change -> change.stuck() > 0),
                NewNodesText.section(NewNodesText.TITLE, plan.newNodes()),
                Section.of("Claims", List.of("Name", "Volume"), plan.claims(), PlanWording::row),
                Section.of(
                        DELETED_VOLUMES,
                        List.of("Name", "Size", "Claim", "Data"),
                        plan.deletedVolumes(),
                        PlanWording::row,
                        Plan.DeletedVolume::losesData),
                Section.of("Quotas", List.of("Name", "Used/limit, before -> after"), plan.quotas(), PlanWording::row));
    }

    private static boolean isWhole(Plan.WorkloadChange change) {
        return change.wanted() != null && change.ready() >= change.wanted();
    }

    private static List<String> row(Plan.WorkloadChange change) {
        String before =
                change.readyBefore() == null ? "new" : change.readyBefore().toString();
        String after = change.wanted() == null ? "deleted" : change.ready() + " of " + change.wanted();
        String pods = pods(change);
        return List.of(
                Words.namedInFull(change.object()),
                before + " -> " + after,
                change.readyBefore() == null ? "-" : String.valueOf(change.lowestReady()),
                pods.isEmpty() ? withoutPodChanges(change) : pods);
    }

    /** Empty if nothing happens to them. */
    static String pods(Plan.WorkloadChange change) {
        List<String> parts = new ArrayList<>();
        Map<String, Integer> placed = new TreeMap<>(change.placed());
        change.moved()
                .forEach(moved ->
                        placed.computeIfPresent(moved.movedTo(), (node, count) -> count > 1 ? count - 1 : null));
        if (!placed.isEmpty()) {
            parts.add((change.placedCount() - change.moved().size()) + " placed on " + nodes(placed.keySet()));
        }
        for (Plan.Departure.Why why : Plan.Departure.Why.values()) {
            List<Plan.Departure> departures = change.departures().stream()
                    .filter(each -> each.why() == why)
                    .toList();
            if (!departures.isEmpty()) {
                parts.add(departures(departures));
            }
        }
        if (change.removed() > 0) {
            parts.add(change.removed() + " removed");
        }
        change.removedIdle().forEach((phase, count) -> parts.add(count + " " + phase + " removed"));
        int gained = change.ready() - change.readiness().get(0).pods();
        if (parts.isEmpty() && gained > 0) {
            parts.add(gained + " more ready");
        }
        if (change.stuck() > 0) {
            parts.add(change.stuck() + " not running");
        }
        return String.join("; ", parts);
    }

    private static String withoutPodChanges(Plan.WorkloadChange change) {
        return change.readyBefore() == null || change.wanted() == null ? "none" : "no change";
    }

    private static String departures(List<Plan.Departure> alike) {
        List<String> targets = alike.stream()
                .map(Plan.Departure::movedTo)
                .filter(Objects::nonNull)
                .toList();
        String left = alike.size() + " " + Words.id(alike.get(0).why()) + " from "
                + nodes(alike.stream().map(Plan.Departure::node).toList());
        return targets.isEmpty()
                ? left
                : left + (targets.size() == alike.size() ? " and" : ", " + targets.size() + " of them") + " moved to "
                        + nodes(targets);
    }

    private static String nodes(Collection<String> names) {
        Set<String> distinct = new TreeSet<>(names);
        return distinct.size() > 3 ? Words.count(distinct.size(), "node") : Words.all(distinct);
    }

    private static List<String> row(Plan.ClaimChange change) {
        PersistentVolume volume = change.volume();
        String state;
        if (change.isDeleted()) {
            state = "the claim is deleted" + (volume == null ? "" : "; " + volume.name() + " is " + volume.phase());
        } else if (volume == null || !change.claim().phase().equals("Bound")) {
            state = "none: " + change.claim().phase();
        } else {
            state = (change.isProvisioned() ? "a new one from " + volume.provisionedBy() : volume.name()) + ", "
                    + volume.capacity() + (volume.nodeAffinity() == null ? "" : ", on " + volume.nodeAffinity())
                    + (change.claim().isTerminating() ? "; the claim goes with its last pod" : "");
        }
        return List.of(change.claim().key().path(), state);
    }

    private static List<String> row(Plan.DeletedVolume deleted) {
        PersistentVolume volume = deleted.volume();
        ClaimReference claim = volume.claimRef();
        return List.of(
                volume.name(),
                volume.capacity().toString(),
                claim == null ? "none" : claim.key().path(),
                deleted.losesData() ? "DESTROYED" : "stays on the disk, with no object that names it");
    }

    private static List<String> row(Plan.QuotaChange change) {
        List<String> parts = new ArrayList<>();
        for (String resource : change.resources()) {
            String before = usage(change.before(), resource);
            String after = usage(change.after(), resource);
            parts.add(resource + " " + (before.equals(after) ? after : before + " -> " + after));
        }
        return List.of(change.quota().path(), String.join(", ", parts));
    }

    private static String usage(@Nullable ResourceQuota quota, String resource) {
        return quota == null || !quota.specHard().has(resource)
                ? "none"
                : quota.used().get(resource) + "/" + quota.specHard().get(resource);
    }

    /** The lines between the findings and the verdict. */
    static List<String> notes(Plan plan) {
        List<String> notes = new ArrayList<>();
        if (!plan.unblocked().isEmpty()) {
            notes.add("The change unblocks " + names(plan.unblocked()) + ".");
        }
        if (!plan.olderTrouble().isEmpty()) {
            notes.add("Blocked already, and not by this change: " + names(plan.olderTrouble()) + ". See berth why.");
        }
        notes.addAll(plan.report().notes());
        return notes;
    }

    private static String names(List<Key> keys) {
        return Words.some(keys, key -> Words.namedInFull(key));
    }

    static String verdict(Plan plan) {
        if (plan.actions().isEmpty()) {
            return "No change was given. Name one with -f, --scale, --drain or the like; see berth plan --help.";
        }
        List<String> parts = new ArrayList<>();
        Set<Key> blocked = plan.report().findings().stream()
                .filter(Finding::isBlocked)
                .map(Finding::object)
                .collect(Collectors.toSet());
        List<Plan.WorkloadChange> lacking = plan.workloads().stream()
                .filter(change -> change.stuck() > 0 && blocked.contains(change.object()))
                .toList();
        if (lacking.size() == 1) {
            Plan.WorkloadChange change = lacking.get(0);
            parts.add(
                    Words.subject(change.object()) + ": " + change.ready() + " of " + change.wanted() + " would run.");
        } else if (!lacking.isEmpty()) {
            parts.add(lacking.size() + " workloads would lack "
                    + lacking.stream().mapToLong(Plan.WorkloadChange::stuck).sum() + " pods.");
        }
        if (!plan.newNodes().isEmpty()) {
            parts.add("It takes " + NewNodesText.total(plan.newNodes()) + ".");
        }
        long destroyed = plan.report().findings().stream()
                .filter(finding -> finding.code() == Code.DATA_DELETED && finding.isBlocked())
                .count();
        if (destroyed > 0) {
            parts.add("The data of " + Words.count(destroyed, "volume") + " would be destroyed.");
        }
        String counts = ReportText.counts(plan.report());
        if (!counts.isEmpty()) {
            parts.add("After this change: " + counts + ".");
        } else if (plan.report().assumptions().doubts().isEmpty()) {
            parts.add("Nothing that this change touches would be stuck.");
        } else {
            parts.add(ReportText.notCleared("this change", plan.report()));
        }
        return String.join(" ", parts);
    }
}
