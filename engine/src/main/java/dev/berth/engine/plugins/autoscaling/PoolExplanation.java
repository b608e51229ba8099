package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.plugins.affinity.SelectorReason;
import dev.berth.engine.plugins.resources.RoomReason;
import dev.berth.engine.plugins.taints.TaintReason;
import dev.berth.engine.plugins.volumes.scheduling.VolumeReason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Why a pool adds no node for a pod, in words. */
final class PoolExplanation {
    private static final int MOST_POOLS = 4;

    private final Cluster cluster;
    private final Pod pod;
    private final Catalogue catalogue;
    private final Pool pool;
    private final List<String> clauses = new ArrayList<>();
    private final List<Cause> causes = new ArrayList<>();
    private final List<String> advice = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private PoolExplanation(Cluster cluster, Pod pod, Catalogue catalogue, PoolRefusal refusal) {
        this.cluster = cluster;
        this.pod = pod;
        this.catalogue = catalogue;
        this.pool = refusal.pool();
        if (refusal instanceof PoolRefusal.Halted halted) {
            clauses.add(halted.halt().clause());
            causes.add(halted.halt().cause());
            advice.add(halted.halt().advice());
        } else if (refusal instanceof PoolRefusal.AtLimit full) {
            limit(full);
        } else if (refusal instanceof PoolRefusal.TooFewValues few) {
            tell(
                    "",
                    "has too few values of " + few.label()
                            + " left for its minValues, among the machines that take the pod");
            advice.add("Lower the minValues of " + pool.title() + ", or widen what it and the pod allow.");
        } else if (refusal instanceof PoolRefusal.Unfit unfit) {
            // The size of a machine that is ruled out anyway tells nothing.
            boolean isOnlySize = unfit.reasons().stream().allMatch(RoomReason.class::isInstance);
            unfit.reasons().stream()
                    .filter(reason -> isOnlySize || !(reason instanceof RoomReason))
                    .filter(reason -> unfit.reasons().stream().noneMatch(reason::repeats))
                    .forEach(reason -> reason(unfit, reason));
        }
    }

    /** Adds the refusals, nearest first, to what is said of the present nodes. */
    static Explanation tell(Cluster cluster, Pod pod, Packing packing, List<PoolRefusal> refusals, Explanation noNode) {
        List<PoolExplanation> told = refusals.stream()
                .limit(MOST_POOLS)
                .map(refusal -> new PoolExplanation(cluster, pod, packing.catalogue(), refusal))
                .toList();
        told.forEach(each -> each.causes.forEach(noNode::because));
        List<PoolRefusal> rest = refusals.subList(told.size(), refusals.size());
        if (!rest.isEmpty()) {
            noNode.because(
                    pod.key(),
                    "gets no node from "
                            + Words.some(rest, refusal -> refusal.pool().title()) + " either");
        }
        PoolExplanation nearest = told.get(0);
        // Where a pool's nodes would suit the pod, its selector is right, and no present node needs a label.
        boolean isMeantForPool = refusals.get(0).distance() < PoolRefusal.UNFIT
                && nearest.pool.isKnown()
                && noNode.code() == Code.NODE_SELECTOR_MISMATCH;
        nearest.advice.stream().limit(1).forEach(isMeantForPool ? noNode::adviseInstead : noNode::adviseFirst);
        nearest.warnings.forEach(noNode::warn);
        String others = refusals.size() == 1 ? "" : ", and no other pool adds a node for it";
        return noNode.why(noNode.headline() + "; " + nearest.pool.title() + " "
                        + Words.all(nearest.clauses.stream().distinct().toList()) + others)
                .sharing(
                        noNode.shared().isEmpty()
                                ? ""
                                : noNode.shared() + " " + nearest.pool.title() + nearest.clauses);
    }

    private void tell(String field, String clause) {
        clauses.add(clause);
        causes.add(new Cause(pool.key(), field, pool.named(clause)));
    }

    private void limit(PoolRefusal.AtLimit full) {
        for (String resource : full.resources()) {
            Quantity limit = pool.limits().get(resource);
            Quantity used = pool.used().get(resource);
            Quantity left = full.left().get(resource);
            String most = resource.equals(Pool.NODES) ? Words.count(limit.value(), "node") : limit + " " + resource;
            boolean wouldFill = limit.minus(used).exceeds(left);
            String state = wouldFill ? "would reach its limit of " : "is at its limit of ";
            String clause = left.signum() <= 0 || wouldFill
                    ? state + most
                    : "has only " + Words.amount(left) + " left of its limit of " + most;
            clauses.add(clause);
            causes.add(new Cause(
                    pool.key(),
                    pool.limitField(resource),
                    pool.named(clause + ": " + Words.amount(used) + " in use"
                            + (wouldFill
                                    ? ", " + Words.amount(limit.minus(used).minus(left))
                                            + " for nodes that other waiting pods get"
                                    : "")
                            + (resource.equals(Pool.NODES)
                                    ? ""
                                    : ", and a machine that takes the pod has "
                                            + Words.amount(
                                                    full.least().capacity().get(resource))))));
        }
        String resource = full.resources().stream()
                .filter(pod.requests()::has)
                .findFirst()
                .orElse(Resources.CPU);
        List<Map.Entry<Key, Quantity>> users = users(resource);
        if (!users.isEmpty()) {
            causes.add(new Cause(
                    pool.key(),
                    "",
                    pool.named("has its " + resource + " taken by "
                            + Words.some(
                                    users,
                                    user -> Words.namedInFull(user.getKey()) + " (" + Words.amount(user.getValue())
                                            + ")"))));
        }
        advice.add(
                "Raise the limit of " + pool.title() + ", if its owner agrees to the cost, or make room on its nodes."
                        + (pool.limitCommand().isEmpty() ? "" : " To raise it: " + pool.limitCommand()));
    }

    /** The workloads on its nodes, the largest first. */
    private List<Map.Entry<Key, Quantity>> users(String resource) {
        Map<Key, Quantity> users = new TreeMap<>();
        cluster.list(Kinds.NODE).stream()
                .filter(pool::owns)
                .flatMap(node -> cluster.podsOn(node.name()).stream())
                .filter(other ->
                        !other.isFinished() && !other.requests().get(resource).isZero())
                .forEach(other -> users.merge(
                        Owners.topOf(cluster, other), other.requests().get(resource), Quantity::plus));
        return users.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList();
    }

    private void reason(PoolRefusal.Unfit unfit, NodeReason reason) {
        List<Requirement> unmet = unmet(cluster, unfit.node(), reason);
        if (!unmet.isEmpty()) {
            unmet.forEach(requirement -> label(requirement, unfit.node(), reason instanceof VolumeReason));
        } else if (reason instanceof TaintReason.Untolerated taint) {
            tell(
                    pool.taintsField(),
                    "gives its nodes the taint " + taint.taint() + ", which the pod does not tolerate");
            advice.add("If the pod is meant for " + pool.title() + ", let it tolerate " + taint.taint() + ".");
            warnings.add("take the taint off " + pool.title() + ": it keeps other work off those nodes.");
        } else if (reason instanceof RoomReason.Insufficient lack) {
            size(unfit, lack);
        } else if (clauses.isEmpty()) {
            tell("", "could only start a node that " + reason.describe());
        }
    }

    /** The requirements on labels behind a reason, where it has any. */
    static List<Requirement> unmet(Cluster cluster, Node node, NodeReason reason) {
        NodeSelector selector = null;
        if (reason instanceof SelectorReason.SelectorMismatch mismatch) {
            return List.of(Requirement.equalTo(mismatch.key(), mismatch.wanted()));
        } else if (reason instanceof SelectorReason.AffinityMismatch mismatch) {
            return mismatch.unmet();
        } else if (reason instanceof VolumeReason.VolumeZoneConflict conflict) {
            return List.of(new Requirement(conflict.label(), Requirement.Operator.IN, conflict.allowed()));
        } else if (reason instanceof VolumeReason.VolumeUnreachable far
                && cluster.get(far.volume()) instanceof PersistentVolume volume) {
            selector = volume.nodeAffinity();
        } else if (reason instanceof VolumeReason.NoVolumeToBind none
                && none.why() == VolumeReason.NoVolumeToBind.Provisioning.TOPOLOGY_NOT_ALLOWED
                && cluster.get(none.claim()) instanceof PersistentVolumeClaim claim) {
            selector = Objects.requireNonNull(cluster.get(Kinds.STORAGE_CLASS, claim.className()))
                    .allowedTopologies();
        }
        return selector == null ? List.of() : selector.unmet(node);
    }

    private void label(Requirement wanted, Node nearest, boolean isForVolume) {
        String key = Requirements.normalized(wanted.key());
        String whose = isForVolume ? "the pod's volume needs " : "the pod asks for ";
        if (key.equals(Labels.HOSTNAME) || key.equals(NodeSelector.NAME_FIELD)) {
            tell(
                    "",
                    "cannot start " + Words.some(wanted.values()) + ", the node that "
                            + (isForVolume ? "the pod's volume is on" : "the pod names"));
            return;
        }
        ValueSet values = ValueSet.of(wanted.operator().apiName(), wanted.values());
        String asked = wanted.operator() == Requirement.Operator.IN ? values.toString() : wanted.toString();
        Pool.Restriction conflict = pool.restrictions(key).stream()
                .filter(restriction -> restriction.values().and(values).isEmpty())
                .findFirst()
                .orElse(null);
        List<String> offered = catalogue.of(pool).stream()
                .mapToObj(offer -> catalogue.offer(offer).labels().get(key))
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        if (conflict != null) {
            clauses.add(conflict.clause() + ", and " + whose + asked);
            causes.add(conflict.cause());
        } else if (offered.stream().anyMatch(wanted::accepts)
                || (wanted.accepts(null) && !nearest.labels().has(key))) {
            tell("", "has no machine with " + wanted + " that meets the pod's other needs too");
        } else if (offered.isEmpty()) {
            tell("", "gives its nodes no label " + key);
        } else {
            tell(
                    "",
                    "has no machine with " + wanted
                            + (offered.size() > 3 ? "" : ", only with " + Words.either(offered)));
        }
        if (isForVolume) {
            advice.add("Let " + pool.title() + " start nodes with " + wanted
                    + (conflict == null
                            ? ""
                            : ": change " + Words.named(conflict.cause().object())) + ".");
        }
    }

    private void size(PoolRefusal.Unfit unfit, RoomReason.Insufficient lack) {
        String resource = lack.resource();
        boolean isFoundElsewhere = catalogue.of(pool).stream()
                .anyMatch(offer -> !lack.wanted().exceeds(catalogue.nodes().free(offer, resource)));
        String wanted = Words.amount(lack.wanted()) + " " + resource;
        if (lack.allocatable().isZero()) {
            tell(
                    "",
                    "has no machine with " + resource
                            + (isFoundElsewhere ? " that meets the pod's other needs too" : ""));
        } else if (unfit.offer().doubt().equals(Offer.LARGEST)) {
            tell("", "has no machine with " + wanted + ", since no cloud rents one out for such a pod");
            return;
        } else {
            String type = unfit.offer().labels().getOrEmpty(MachineType.LABEL);
            Quantity share = lack.allocatable().minus(lack.free());
            tell(
                    "",
                    "has no machine with room for " + wanted
                            + (isFoundElsewhere ? " that meets the pod's other needs too" : "")
                            + ": the nearest"
                            + (type.isEmpty() || !unfit.offer().doubt().isEmpty() ? "" : ", " + type + ",") + " leaves "
                            + Words.amount(lack.free().max(Quantity.ZERO))
                            + (share.isZero() ? "" : " after " + Words.amount(share) + " for DaemonSets"));
        }
        advice.add("Ask for less " + resource + ", or let " + pool.title() + " start machines with more.");
    }
}
