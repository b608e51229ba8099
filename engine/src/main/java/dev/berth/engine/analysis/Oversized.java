package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * Keeps a replica count that no room could hold from filling the heap with Pending pods. Such a workload is played
 * with a few more replicas than the nodes have pod slots, which places the same pods. An annotation holds both numbers,
 * so that they travel with a fork.
 */
public final class Oversized {
    private static final String PLAYED = "berth/played";
    private static final String ASKED = "berth/asked";

    /** Up to this many replicas beyond the slots are played one by one. */
    private static final int MOST_BEYOND = 5000;

    private static final int PLAYED_BEYOND = 10;
    /** So many more are played where nodes may be added. Past that, none is added for the workload. */
    private static final int MOST_ON_NEW_NODES = 20_000;

    private static final int MOST_IN_A_CLUSTER = 150_000;

    private Oversized() {}

    /** To be called before each rest, since a step may add nodes or replicas. */
    public static void hold(Simulation simulation) {
        Cluster cluster = simulation.cluster();
        for (Workload workload : Workloads.all(cluster)) {
            int asked = asked(cluster, workload);
            if (asked <= MOST_BEYOND
                    || workload.controller() != null
                    || size(cluster, workload).field() == null) {
                continue;
            }
            long room = Math.max(
                    Math.max(slots(cluster), quotaReach(cluster, workload, asked)),
                    Members.pods(cluster, workload).size() - PLAYED_BEYOND);
            int beyond = NodeProvider.NAMES.apply(cluster).isEmpty() ? MOST_BEYOND : MOST_ON_NEW_NODES;
            int played = asked > room + beyond ? (int) room + PLAYED_BEYOND : asked;
            if (played != count(cluster, workload)) {
                new Operations(simulation).edit(workload.key(), json -> rewritten(cluster, workload, played, asked));
            }
        }
    }

    /** The cluster with the counts that were asked for. */
    public static Cluster released(Cluster held) {
        return released(held, Workloads.all(held).stream().map(Workload::key).toList());
    }

    public static Cluster released(Cluster held, Collection<Key> objects) {
        Cluster cluster = held;
        for (Key key : objects) {
            if (held.get(key) instanceof Workload workload
                    && workload.annotations().has(ASKED)
                    && size(held, workload).field() != null) {
                cluster = cluster.with(
                        workload.kind().view(rewritten(held, workload, asked(held, workload), asked(held, workload))));
            }
        }
        return cluster;
    }

    /** Whether the pod stands for many that are not played. */
    public static boolean isHeld(Cluster cluster, Pod pod) {
        KubeObject top = cluster.get(Owners.topOf(cluster, pod));
        return top != null && top.annotations().has(ASKED);
    }

    /** The pods that were not played are not on their way. */
    static boolean isArtefact(Cluster held, Finding finding) {
        return finding.code() == Code.CONTROLLER_PENDING
                && held.get(finding.object()) instanceof Workload workload
                && asked(held, workload) != count(held, workload);
    }

    static List<String> notes(Cluster held) {
        return Workloads.all(held).stream()
                .filter(workload -> workload.controller() == null && asked(held, workload) != count(held, workload))
                .map(workload -> Words.subject(workload.key()) + " asks for " + asked(held, workload)
                        + " pods, and the nodes have " + Words.count(slots(held), "pod slot")
                        + " in all, so only the first " + count(held, workload) + " were played.")
                .toList();
    }

    private static long slots(Cluster cluster) {
        return cluster.list(Kinds.NODE).stream()
                .mapToLong(node -> Math.min(
                        Integer.MAX_VALUE, node.allocatable().get("pods").value()))
                .sum();
    }

    /** With a node autoscaler, a quota beyond today's slots is what blocks the workload, so the play must reach it. */
    private static long quotaReach(Cluster cluster, Workload workload, int asked) {
        long reach = Members.pods(cluster, workload).size()
                + Math.min(asked, new Growth(cluster, cluster).podsInQuota(workload));
        return reach < Math.min(asked, MOST_IN_A_CLUSTER) ? reach : 0;
    }

    private static WorkloadModel.Size size(Cluster cluster, Workload workload) {
        return WorkloadModel.of(cluster, workload).size();
    }

    private static int count(Cluster cluster, Workload workload) {
        return size(cluster, workload).atOnce();
    }

    /** A count that has changed since it was held is what the user now asks for. */
    private static int asked(Cluster cluster, Workload workload) {
        String asked = workload.annotations().getOrEmpty(ASKED);
        boolean isHeld = workload.annotations().getOrEmpty(PLAYED).equals(String.valueOf(count(cluster, workload)))
                && asked.matches("[0-9]{1,10}");
        return isHeld ? (int) Math.min(Integer.MAX_VALUE, Long.parseLong(asked)) : count(cluster, workload);
    }

    private static JsonObject rewritten(Cluster cluster, Workload workload, int played, int asked) {
        boolean isHeld = played != asked;
        return Metadata.annotations(notes -> notes.with(PLAYED, isHeld ? String.valueOf(played) : null)
                        .with(ASKED, isHeld ? String.valueOf(asked) : null))
                .apply(workload.json()
                        .withIn(
                                "spec",
                                Objects.requireNonNull(size(cluster, workload).field()),
                                played));
    }
}
