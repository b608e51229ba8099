package dev.berth.engine.plugins.taints;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Turnover;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Deletes the pods that do not tolerate a NoExecute taint of their node, or no longer do. Budgets play no part. */
public final class TaintEviction extends NamedController implements Guarantor {
    /** Since when a node has had such taints, which {@code kubectl taint} does not say, and the latest of them. */
    private record Spell(Instant since, List<Taint> taints) {}

    private static final Memo<PMap<Key, Spell>> SPELLS = new Memo<>(HashTreePMap.empty());

    private static final List<Taint> OF_FAILURE = List.of(new Taint(Taint.UNREACHABLE, "", Taint.NO_EXECUTE));

    public TaintEviction() {
        super("taint-eviction-controller", Kinds.NODE, Kinds.POD);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(Kinds.NODE), TaintEviction::evicts);
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.after() instanceof Pod pod && pod.hasNode()) {
            Node node = queue.cluster().get(Kinds.NODE, pod.nodeName());
            if (node != null && evicts(node)) {
                queue.enqueue(node.key());
            }
        } else if (change.latest() instanceof Node && change.alters(Kinds.NODE, TaintEviction::evicting)) {
            queue.enqueue(change.key());
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        Instant now = api.cluster().now();
        PMap<Key, Spell> spells = api.recall(SPELLS);
        Spell earlier = spells.get(key);
        if (!(api.cluster().get(key) instanceof Node node) || !evicts(node)) {
            api.remember(SPELLS, spells.minus(key));
            if (earlier != null) {
                announceReprieves(api.cluster().podsOn(key.name()), earlier.taints(), api);
            }
            return;
        }
        Instant since = earlier != null ? earlier.since() : addedAt(node, now);
        List<Taint> taints = evicting(node);
        api.remember(SPELLS, spells.plus(key, new Spell(since, taints)));
        for (Pod pod : api.cluster().podsOn(node.name())) {
            Duration stay = toleratedFor(pod, taints);
            if (stay != null) {
                Instant arrived = arrival(pod, since);
                Instant due = (arrived.isAfter(since) ? arrived : since).plus(stay);
                if (due.isAfter(now) && !stay.isZero()) {
                    api.runAgainAt(due);
                } else {
                    api.inform(
                            pod,
                            "TaintManagerEviction",
                            "Marking for deletion Pod " + pod.key().path());
                    Conditions.markDisrupted(
                            pod, "DeletionByTaintManager", "Taint manager: deleting due to NoExecute taint", api);
                    api.delete(pod.key());
                }
            }
        }
    }

    private static void announceReprieves(List<Pod> pods, List<Taint> lifted, Api api) {
        for (Pod pod : pods) {
            if (toleratedFor(pod, lifted) != null) {
                api.inform(
                        pod,
                        "TaintManagerEviction",
                        "Cancelling deletion of Pod " + pod.key().path());
            }
        }
    }

    private static Instant arrival(Pod pod, Instant otherwise) {
        Instant started = pod.startedAt();
        return started != null ? started : Objects.requireNonNullElse(pod.createdAt(), otherwise);
    }

    private static boolean evicts(Node node) {
        for (Taint taint : node.taints()) {
            if (taint.effect().equals(Taint.NO_EXECUTE)) {
                return true;
            }
        }
        return false;
    }

    private static List<Taint> evicting(Node node) {
        return node.taints().stream()
                .filter(taint -> taint.effect().equals(Taint.NO_EXECUTE))
                .toList();
    }

    private static Instant addedAt(Node node, Instant now) {
        return node.specJson().objects("taints").stream()
                .filter(taint -> taint.string("effect").equals(Taint.NO_EXECUTE))
                .map(taint -> Objects.requireNonNullElse(Times.parse(taint.string("timeAdded")), now))
                .reduce(now, (one, other) -> one.isBefore(other) ? one : other);
    }

    /** Null for ever. For each taint, only the first toleration that matches counts. */
    private static @Nullable Duration toleratedFor(Pod pod, List<Taint> taints) {
        // A kubelet would put a mirror pod straight back.
        if (pod.isTerminating() || pod.isMirror()) {
            return null;
        }
        long shortest = Long.MAX_VALUE;
        for (Taint taint : taints) {
            Toleration first = Lists.find(pod.spec().tolerations(), toleration -> toleration.tolerates(taint));
            shortest =
                    Math.min(shortest, first == null ? 0 : Objects.requireNonNullElse(first.seconds(), Long.MAX_VALUE));
        }
        return shortest > Integer.MAX_VALUE ? null : Duration.ofSeconds(Math.max(0, shortest));
    }

    /** A pod must leave a dead node before a simulation stops waiting for that. */
    @Override
    public boolean vouchesFor(Turnover turnover) {
        Instant now = turnover.cluster().now();
        return turnover.cause() != Turnover.Cause.FAILURE
                || turnover.pods().stream().allMatch(pod -> {
                    Duration stay = toleratedFor(pod, OF_FAILURE);
                    return stay != null
                            && arrival(pod, now).plus(stay).isBefore(now.plus(Simulation.HORIZON))
                            && stay.compareTo(Simulation.HORIZON) < 0;
                });
    }
}
