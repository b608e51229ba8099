package dev.berth.engine.plugins.workloads.daemonset;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.DaemonSet;
import dev.berth.engine.core.model.IntOrPercent;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.workloads.daemonset.DaemonPods.Eligibility;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A DaemonSet node by node, and the pods that its controller would create and delete now. */
public final class DaemonSetPlan {
    /** {@code pods} are the DaemonSet's on that node or meant for it, the one to keep first. */
    public record Slot(Node node, Eligibility eligibility, List<Pod> pods) {
        public boolean isWanted() {
            return eligibility == Eligibility.WANTED;
        }
    }

    private static final Comparator<Pod> BEST_FIRST =
            Comparator.<Pod, Boolean>comparing(pod -> !pod.hasNode()).thenComparing(Ages.OLDEST_FIRST);

    private final DaemonSet set;
    private final Instant now;
    private final DaemonPods pods;
    private final List<Slot> slots = new ArrayList<>();
    private final List<String> toFill = new ArrayList<>();
    private final List<Pod> toDelete = new ArrayList<>();
    private final int maxSurge;
    private final int maxUnavailable;

    public DaemonSetPlan(Cluster cluster, DaemonSet set) {
        this.set = set;
        this.now = cluster.now();
        this.pods = new DaemonPods(cluster, set);
        assign(cluster);
        JsonObject rolling = set.rollingUpdate();
        int desired = desired();
        this.maxSurge = set.updatesOnDelete()
                ? 0
                : IntOrPercent.from(rolling, "maxSurge", IntOrPercent.count(0)).roundedUp(desired);
        this.maxUnavailable = Math.max(
                1,
                IntOrPercent.from(rolling, "maxUnavailable", IntOrPercent.count(1))
                        .roundedUp(desired));
        slots.forEach(this::keepOnePod);
        if (toFill.isEmpty() && toDelete.isEmpty() && !set.updatesOnDelete()) {
            if (maxSurge > 0) {
                updateBySurge();
            } else {
                updateInPlace();
            }
        }
    }

    public DaemonPods pods() {
        return pods;
    }

    /** One for each node of the cluster, in name order. */
    public List<Slot> slots() {
        return Collections.unmodifiableList(slots);
    }

    public int maxSurge() {
        return maxSurge;
    }

    /** Whether an old pod stays until the new one on its node is ready. */
    public boolean surges() {
        return maxSurge > 0;
    }

    public int desired() {
        return (int) slots.stream().filter(Slot::isWanted).count();
    }

    /** The nodes for which it would create a pod now. */
    public List<String> nodesToFill() {
        return Collections.unmodifiableList(toFill);
    }

    List<Pod> toDelete() {
        return toDelete;
    }

    private void assign(Cluster cluster) {
        Map<String, List<Pod>> byNode = new LinkedHashMap<>();
        for (Pod pod : Members.pods(cluster, set)) {
            if (!(pod.isFinished() && pod.isTerminating())) {
                byNode.computeIfAbsent(pod.intendedNode(), node -> new ArrayList<>(1))
                        .add(pod);
            }
        }
        for (Node node : cluster.list(Kinds.NODE)) {
            List<Pod> here = Objects.requireNonNullElseGet(byNode.remove(node.name()), ArrayList::new);
            here.sort(BEST_FIRST);
            slots.add(new Slot(node, pods.eligibility(node), here));
        }
        if (cluster.coverage().knows(Kinds.NODE)) {
            // A pod that had reached a node which is now gone is left to pod collection.
            byNode.remove("");
            byNode.values()
                    .forEach(strays -> strays.stream()
                            .filter(pod -> !pod.hasNode() && !pod.isTerminating())
                            .forEach(toDelete::add));
        }
    }

    private void keepOnePod(Slot slot) {
        Pod fresh = null;
        Pod outdated = null;
        for (Pod pod : slot.pods()) {
            if (pod.isTerminating()) {
                continue;
            }
            boolean isOld = maxSurge > 0 && pods.isOutdated(pod);
            if (!slot.eligibility().letsStay() || pod.isFinished() || (isOld ? outdated : fresh) != null) {
                toDelete.add(pod);
            } else if (isOld) {
                outdated = pod;
            } else {
                fresh = pod;
            }
        }
        if (fresh != null && outdated != null && (!outdated.isReady() || isAvailable(fresh))) {
            toDelete.add(outdated);
        }
        // Without a surge, a pod that is still terminating holds its node's place.
        if (slot.isWanted()
                && (maxSurge > 0
                        ? fresh == null && outdated == null
                        : slot.pods().isEmpty())) {
            toFill.add(slot.node().name());
        }
    }

    private void updateInPlace() {
        List<Pod> candidates = new ArrayList<>();
        int allowance = maxUnavailable;
        for (Slot slot : slots) {
            List<Pod> live = live(slot);
            boolean serves = live.size() == 1 && isAvailable(live.get(0));
            if (!serves && (slot.isWanted() || !slot.pods().isEmpty())) {
                allowance--;
            }
            if (live.size() == 1 && pods.isOutdated(live.get(0))) {
                (serves ? candidates : toDelete).add(live.get(0));
            }
        }
        candidates.stream().limit(Math.max(0, allowance)).forEach(toDelete::add);
    }

    private void updateBySurge() {
        List<String> candidates = new ArrayList<>();
        int allowance = maxSurge;
        for (Slot slot : slots) {
            List<Pod> live = live(slot);
            if (live.size() > 1) {
                allowance--;
            } else if (live.size() == 1 && pods.isOutdated(live.get(0))) {
                if (slot.isWanted()) {
                    (isAvailable(live.get(0)) ? candidates : toFill)
                            .add(slot.node().name());
                } else if (isAvailable(live.get(0))) {
                    toDelete.add(live.get(0));
                }
            }
        }
        candidates.stream().limit(Math.max(0, allowance)).forEach(toFill::add);
    }

    private static List<Pod> live(Slot slot) {
        return slot.pods().stream().filter(pod -> !pod.isTerminating()).toList();
    }

    private boolean isAvailable(Pod pod) {
        return Ages.isAvailable(pod, set, now);
    }
}
