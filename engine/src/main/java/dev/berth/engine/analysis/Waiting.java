package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.Filters;
import dev.berth.engine.framework.scheduler.PodShape;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The pods that are Pending in a cluster at rest, and what could let them in when others move. */
final class Waiting {
    private final Cluster cluster;
    private final List<Arrival> rivals = new ArrayList<>();
    private final List<Filters> lackingRoom = new ArrayList<>();
    private final Set<String> ownersInTheWay = new HashSet<>();
    private final boolean mayGetInAnywhere;

    Waiting(Cluster cluster) {
        this.cluster = cluster;
        List<Pod> pending =
                cluster.podsWithoutNode().stream().filter(Pod::isActive).toList();
        for (List<Pod> alike :
                Lists.groupBy(pending, pod -> PodShape.of(cluster, pod)).values()) {
            weigh(alike);
        }
        // A term that selects a pod without labels would keep out even the one that was judged alone.
        mayGetInAnywhere = !rivals.isEmpty()
                || pending.stream()
                        .anyMatch(pod -> pod.spec().mayPreempt()
                                && cluster.nodes().mayHoldPodsBelow(pod.spec().priority()))
                || (!pending.isEmpty()
                        && !cluster.podGroups().seeking(Labels.NONE).isEmpty());
        for (int node = 0;
                !mayGetInAnywhere
                        && !lackingRoom.isEmpty()
                        && node < cluster.nodes().size();
                node++) {
            noteThoseInTheWay(
                    node,
                    cluster.nodes().load(node).residents().stream()
                            .map(each -> ownerOf(each.pod()))
                            .distinct()
                            .toList());
        }
    }

    /** Judges the pod without the rules that make its place depend on the pods of other nodes. */
    private void weigh(List<Pod> alike) {
        JsonObject json = alike.get(0)
                .json()
                .edit("metadata", metadata -> metadata.without("labels"))
                .edit(
                        "spec",
                        spec -> spec.without("topologySpreadConstraints")
                                .edit("affinity", affinity -> affinity.only(List.of("nodeAffinity"))));
        Pod alone = Kinds.POD.view(json);
        Verdict verdict = Scheduler.explain(cluster, alone);
        if (verdict.fits() || verdict.preemption() instanceof Preemption.Evicts) {
            rivals.add(new Arrival(alike.get(0), alike.size()));
        } else if (verdict.podReasons().isEmpty()) {
            lackingRoom.add(new Filters(new CycleState(cluster, alone, List.of())));
        }
    }

    /** If the room of all these owners' pods would not do, neither would that of any one. */
    private void noteThoseInTheWay(int node, List<String> owners) {
        NodeLoad rest = NodeLoad.of(cluster.nodes().load(node).residents().stream()
                .filter(each -> !owners.contains(ownerOf(each.pod())))
                .toList());
        if (lackingRoom.stream().noneMatch(filters -> filters.admits(node, rest))) {
            return;
        }
        if (owners.size() < 2) {
            ownersInTheWay.addAll(owners);
        } else {
            noteThoseInTheWay(node, owners.subList(0, owners.size() / 2));
            noteThoseInTheWay(node, owners.subList(owners.size() / 2, owners.size()));
        }
    }

    /** The uid of its controller; empty if it has none. */
    static String ownerOf(Pod pod) {
        OwnerReference owner = pod.controller();
        return owner == null ? "" : owner.uid();
    }

    /** Those that only their neighbours keep out, and that may so be let in when those move. */
    List<Arrival> rivals() {
        return rivals;
    }

    /** Whether they all stay Pending, whatever becomes of the pods that this workload controls. */
    boolean stayOutWithout(Workload maker) {
        return !mayGetInAnywhere && !ownersInTheWay.contains(maker.uid());
    }
}
