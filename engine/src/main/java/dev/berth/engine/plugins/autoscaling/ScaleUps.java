package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.diagnosis.PredictionExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a node will come for a pod: by the pools where berth has read them, and by what their autoscaler says. */
public final class ScaleUps implements NodeProvider, PredictionExaminer {
    static final Function<Cluster, Pools> POOLS = Pools::new;
    private static final Function<Cluster, Autoscalers> SEEN = Autoscalers::in;

    @Override
    public List<String> seenIn(Cluster cluster) {
        return Autoscalers.in(cluster).names();
    }

    @Override
    public List<String> mayAddFor(Derived<Cluster> facts, Pod pod) {
        Pools pools = facts.get(POOLS);
        if (!pools.arePlayedFor(pod)) {
            return facts.get(SEEN).names();
        }
        Set<String> names = new LinkedHashSet<>(pools.unplayed());
        boolean isAnyInDoubt = pools.all().stream()
                .flatMap(pool -> Stream.concat(pool.halts().stream(), pool.haltsFor(pod).stream()))
                .anyMatch(halt -> !halt.isCertain());
        Packing packing = isAnyInDoubt ? pools.with(pod) : null;
        Pod left = packing == null ? null : unplaced(packing, pod);
        if (packing != null && left != null) {
            PoolRefusal.all(packing, left).stream()
                    .filter(ScaleUps::isUncertain)
                    .forEach(refusal -> names.add(refusal.pool().autoscaler()));
        }
        return List.copyOf(names);
    }

    private static boolean isUncertain(PoolRefusal refusal) {
        return refusal instanceof PoolRefusal.Halted halted && !halted.halt().isCertain();
    }

    /** A pod of its shape that gets no place, if there is one. */
    static @Nullable Pod unplaced(Packing packing, Pod pod) {
        return packing.alike(pod).stream()
                .filter(other -> !packing.places().containsKey(other.key()))
                .findFirst()
                .orElse(null);
    }

    @Override
    public Explanation weigh(Inquiry inquiry, Pod pod, Explanation noNode) {
        Autoscalers autoscalers = inquiry.facts().get(SEEN);
        Pools pools = inquiry.facts().get(POOLS);
        Packing packing = pools.with(pod);
        if (packing == null) {
            return autoscalers.weigh(pod, noNode, autoscalers.names());
        }
        List<Pod> alike = packing.alike(pod);
        Pod left = unplaced(packing, pod);
        if (left == null) {
            return served(inquiry, packing, alike.contains(pod) ? pod : alike.get(0), noNode);
        }
        List<PoolRefusal> refusals = PoolRefusal.all(packing, left);
        if (refusals.isEmpty()) {
            return noNode;
        }
        Explanation found = PoolExplanation.tell(inquiry.cluster(), pod, packing, refusals, noNode);
        long served = alike.stream()
                .filter(other -> packing.places().containsKey(other.key()))
                .count();
        if (served > 0) {
            return found.because(pod.key(), "new nodes will take " + served + " of these " + alike.size() + " pods");
        }
        if (refusals.get(0).distance() < PoolRefusal.UNFIT) {
            refusals.get(0).pool().launchErrors().stream().limit(1).forEach(found::because);
        }
        Autoscalers.Word word = autoscalers.lastWord(pod);
        if (word != null && !autoscalers.promises(pod, word)) {
            return found.because(autoscalers.said(pod, word));
        }
        return autoscalers.weigh(pod, found, word != null ? List.of() : pools.unplayed());
    }

    private static Explanation served(Inquiry inquiry, Packing packing, Pod pod, Explanation noNode) {
        Autoscalers autoscalers = inquiry.facts().get(SEEN);
        Autoscalers.Word word = autoscalers.lastWord(pod);
        Pool.Coming coming = packing.comingFor(pod);
        PlannedNode planned = packing.plannedFor(pod);
        if (coming != null) {
            Pool pool = packing.pools().stream()
                    .filter(each -> each.coming().contains(coming))
                    .findFirst()
                    .orElseThrow();
            // A machine that a cloud is starting may have no object of its own.
            boolean isUnnamed = coming.source().equals(pool.key());
            String ago = inquiry.ago(coming.since());
            Cause state = new Cause(
                    coming.source(),
                    "",
                    isUnnamed
                            ? pool.named("asked for a node " + ago + ", which " + coming.state())
                            : "was asked for " + ago + ", and " + coming.state());
            noNode.because(state);
            boolean isLate = autoscalers.isOverdue(pool.autoscaler(), coming.since());
            if (!isLate && !autoscalers.isOverdue(pool.autoscaler(), autoscalers.waitsSince(pod))) {
                return autoscalers.awaited(pool.autoscaler(), pool.title() + " has a node on its way for it", noNode);
            }
            pool.launchErrors().stream().limit(1).forEach(noNode::because);
            return autoscalers
                    .overdue(pool.autoscaler(), pod, noNode)
                    .why(noNode.headline() + ": "
                            + (isUnnamed ? "the new node of " + pool.title() : Words.named(coming.source())) + " "
                            + coming.state());
        }
        if (planned == null) {
            // It fits a present node once other pods have their new ones.
            planned = packing.nodes().stream().findFirst().orElse(null);
        }
        if (planned == null) {
            return autoscalers.weigh(pod, noNode, autoscalers.names());
        }
        Pool pool = planned.pool;
        String doubt = planned.doubt();
        noNode.because(
                pool.key(),
                pool.named(
                        doubt.isEmpty()
                                ? "can start a node for it, such as "
                                        + planned.offer().describe()
                                : "allows a node for it, if it can start " + doubt));
        pool.launchErrors().stream().limit(1).forEach(noNode::because);
        if (word != null) {
            return autoscalers.weigh(pod, noNode, List.of());
        } else if (autoscalers.neglects(pod)) {
            return noNode.why(noNode.headline() + "; " + pool.title()
                            + " allows a node for it, yet none is on its way after " + autoscalers.waited(pod))
                    .adviseFirst("Check that " + pool.autoscaler() + " runs, and read its log"
                            + (doubt.isEmpty() ? "." : ": it may have no machine that fits."));
        }
        return doubt.isEmpty()
                ? autoscalers.awaited(pool.autoscaler(), pool.title() + " is about to add a node for it", noNode)
                : noNode.restated(
                                noNode.code(),
                                Status.UNKNOWN,
                                noNode.headline() + "; " + pool.title() + " adds a node if it can start " + doubt)
                        .adviseFirst("Give berth the cloud's machine types with --instance-types, and it can tell.");
    }

    /** The waiting pods for which the pools allow a node, and the real autoscaler is seen to bring none. */
    static List<Pod> neglected(Cluster cluster, Pools pools) {
        Autoscalers autoscalers = Autoscalers.in(cluster);
        return pools.waiting().stream()
                .filter(autoscalers::neglects)
                .filter(pod -> {
                    Packing packing = Objects.requireNonNull(pools.with(pod));
                    return packing.plannedFor(pod) != null && unplaced(packing, pod) == null;
                })
                .toList();
    }

    /** A simulation that rests has added all the nodes that it will. */
    @Override
    public Finding weigh(Cluster before, Cluster played, Finding finding) {
        return finding.code() == Code.SCALE_UP_PENDING
                ? finding.doubted(
                        "berth cannot tell that this node comes",
                        "Check that the autoscaler adds a node that takes this pod.")
                : finding;
    }
}
