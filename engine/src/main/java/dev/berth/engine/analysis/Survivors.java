package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The workloads that are sure to get over the loss of a zone, so that its trial need move only the pods of the others.
 * Those others must not depend on them, which shows only once the trial has been played.
 */
final class Survivors {
    private static final Taint SHUNNED = new Taint(Taint.UNREACHABLE, "", Taint.NO_SCHEDULE);
    private static final Taint EVICTING = new Taint(Taint.UNREACHABLE, "", Taint.NO_EXECUTE);

    private final List<String> nodes;

    /** As the scheduler would see the cluster after the failure. */
    private final Cluster failed;

    private final List<Survivor> sure = new ArrayList<>();

    /** What the plays so far have placed. */
    private final List<Arrival> placed = new ArrayList<>();

    /** The new pods that they have left Pending, which might get a node where others lie differently. */
    private final Map<List<?>, Arrival> unplaced = new LinkedHashMap<>();

    private record Survivor(Guarantees.Steady workload, List<Pod> lost, Arrival arrival) {}

    Survivors(Guarantees guarantees, List<String> nodes) {
        this.nodes = nodes;
        Cluster cluster = guarantees.cluster();
        failed = cluster.withAll(nodes.stream()
                .map(name -> Objects.requireNonNull(cluster.get(Kinds.NODE, name)))
                .map(node -> Kinds.NODE.view(node.json()
                        .edit(
                                "spec",
                                spec -> spec.appending("taints", SHUNNED.toJson())
                                        .appending("taints", EVICTING.toJson()))))
                .toList());
        List<Pod> lost =
                nodes.stream().flatMap(node -> cluster.podsOn(node).stream()).toList();
        for (List<Pod> pods : Lists.groupBy(lost, Waiting::ownerOf).values()) {
            Guarantees.Steady steady = guarantees.steady(Owners.topOf(cluster, pods.get(0)));

            if (steady != null
                    && pods.size() < steady.pods().size()
                    && pods.get(0).isControlledBy(steady.maker())
                    && steady.losses().contains(Turnover.Cause.FAILURE)) {
                sure.add(new Survivor(steady, pods, new Arrival(steady.next(), pods.size())));
            }
        }
        Arrivals arrivals = new Arrivals(arrivals());
        sure.removeIf(each -> !Scheduler.surelyStarts(failed, each.arrival().pod(), arrivals));
    }

    /** Their pods in the zone. */
    List<Pod> pods() {
        return sure.stream().flatMap(each -> each.lost().stream()).toList();
    }

    /**
     * Whether the next of the plays that overlook their pods would have left the same pods stuck with them. Each pod that was
     * placed must be as sure of a node as they are, and each that waits must do so whatever they do.
     */
    boolean madeNoDifferenceTo(Play play) {
        if (sure.isEmpty()) {
            return true;
        }
        Cluster after = play.cluster();
        List<Arrival> known = Lists.concat(placed, unplaced.values());
        placed.addAll(play.journal().arrivals());
        List<Pod> waiting = new ArrayList<>();
        for (List<Pod> alike :
                Lists.groupBy(after.podsWithoutNode(), Survivors::likenessOf).values()) {
            waiting.add(alike.get(0));
            if (!alike.stream().allMatch(failed::holds)) {
                unplaced.merge(
                        likenessOf(alike.get(0)),
                        new Arrival(alike.get(0), alike.size()),
                        (one, other) -> one.count() < other.count() ? other : one);
            }
        }
        return play.findings().isEmpty()
                && (known.equals(Lists.concat(placed, unplaced.values())) || haveRoom())
                && holdsIn(after, waiting);
    }

    private boolean haveRoom() {
        List<Arrival> starting = Lists.concat(placed, arrivals());
        Arrivals all = new Arrivals(Lists.concat(starting, unplaced.values()));
        return starting.stream().allMatch(each -> Scheduler.surelyStarts(failed, each.pod(), all));
    }

    private static List<?> likenessOf(Pod pod) {
        return List.of(pod.namespace(), pod.owners(), pod.labels(), pod.specJson());
    }

    private boolean holdsIn(Cluster after, List<Pod> waiting) {
        Arrivals own = new Arrivals(arrivals());
        return after.nodes().size() == failed.nodes().size()
                && nodes.stream()
                        .allMatch(name -> after.get(Kinds.NODE.key("", name)) instanceof Node node
                                && node.taints().contains(EVICTING))
                // A webhook may have gone down with the zone.
                && sure.stream()
                        .allMatch(
                                each -> Admission.review(after, each.workload().submitted())
                                        .admitted())
                && waiting.stream().noneMatch(pod -> Scheduler.dependsOn(after, pod, own));
    }

    private List<Arrival> arrivals() {
        return sure.stream().map(Survivor::arrival).toList();
    }
}
