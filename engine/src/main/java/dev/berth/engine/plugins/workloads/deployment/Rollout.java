package dev.berth.engine.plugins.workloads.deployment;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Ages;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Templates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Where a Deployment stands with its ReplicaSets, and the next step that its controller would take. */
public final class Rollout {
    static final String DESIRED_REPLICAS = "deployment.kubernetes.io/desired-replicas";
    static final String MAX_REPLICAS = "deployment.kubernetes.io/max-replicas";

    public enum Stage {
        /** No ReplicaSet has its template yet. */
        CREATES_REPLICA_SET,
        /** It is about to change the size of a ReplicaSet. */
        SCALES,
        PAUSED,
        /** Under Recreate: the old pods are not yet gone. */
        AWAITS_OLD_PODS,
        /** Old replicas remain, and it may neither add nor remove one until more pods are available. */
        AWAITS_NEW_PODS,
        /** The new ReplicaSet has all replicas and the old ones none. Its pods may still be missing or Pending. */
        ROLLED_OUT
    }

    public record Resize(ReplicaSet replicaSet, int replicas) {}

    private final Cluster cluster;
    private final Deployment deployment;
    private final List<ReplicaSet> all;
    private final @Nullable ReplicaSet current;
    private final List<ReplicaSet> old;

    public Rollout(Cluster cluster, Deployment deployment) {
        this.cluster = cluster;
        this.deployment = deployment;
        this.all = replicaSets(cluster, deployment);
        this.current = Lists.find(all, set -> Templates.same(set.template(), deployment.template()));
        this.old = Lists.filter(all, set -> !set.equals(current));
    }

    public Deployment deployment() {
        return deployment;
    }

    /** The ReplicaSet that has the Deployment's template. */
    public @Nullable ReplicaSet newReplicaSet() {
        return current;
    }

    /** Oldest first, the empty ones too. */
    public List<ReplicaSet> oldReplicaSets() {
        return old;
    }

    /** The new ReplicaSet, or the one that would be created. */
    public ReplicaSet target() {
        return current != null ? current : DeploymentRevisions.newReplicaSet(this, grown(0));
    }

    public int maxSurge() {
        return deployment.recreates() ? 0 : deployment.maxSurge().roundedUp(deployment.replicas());
    }

    public int maxUnavailable() {
        if (deployment.recreates()) {
            return 0;
        }
        int stated = deployment.maxUnavailable().roundedDown(deployment.replicas());
        return Math.min(deployment.replicas(), stated == 0 && maxSurge() == 0 ? 1 : stated);
    }

    public Stage stage() {
        if (!resizes().isEmpty()) {
            return Stage.SCALES;
        }
        if (deployment.isPaused()) {
            return Stage.PAUSED;
        }
        if (awaitsOldPods()) {
            return Stage.AWAITS_OLD_PODS;
        }
        if (current == null) {
            return Stage.CREATES_REPLICA_SET;
        }
        return total(old) > 0 ? Stage.AWAITS_NEW_PODS : Stage.ROLLED_OUT;
    }

    /** The changes of size that it would make now. */
    public List<Resize> resizes() {
        if (onlyScales()) {
            return ProportionalScaling.of(this);
        }
        if (deployment.recreates() && total(old) > 0) {
            return active(old).stream().map(set -> new Resize(set, 0)).toList();
        }
        if (current == null || awaitsOldPods()) {
            return List.of();
        }
        int size = current.replicas() >= deployment.replicas() ? deployment.replicas() : grown(current.replicas());
        return size != current.replicas() ? List.of(new Resize(current, size)) : shrunkOld(current);
    }

    /** While it is paused, or has not yet spread a changed replica count, the rollout itself stands still. */
    boolean onlyScales() {
        String wanted = Integer.toString(deployment.replicas());
        for (ReplicaSet set : all) {
            String desired = set.annotations().get(DESIRED_REPLICAS);
            if (set.replicas() > 0 && desired != null && !desired.equals(wanted)) {
                return true;
            }
        }
        return deployment.isPaused();
    }

    List<ReplicaSet> oldestFirst() {
        return all;
    }

    List<ReplicaSet> newestFirst() {
        List<ReplicaSet> sets = new ArrayList<>(old);
        if (current != null) {
            sets.add(current);
        }
        Collections.reverse(sets);
        return sets;
    }

    long maxTotal() {
        return (long) deployment.replicas() + maxSurge();
    }

    /** A status counter summed over all of its ReplicaSets. */
    long reported(String counter) {
        return sum(all, set -> set.reported(counter));
    }

    static long total(List<ReplicaSet> sets) {
        return sum(sets, ReplicaSet::replicas);
    }

    private static long sum(List<ReplicaSet> sets, ToLongFunction<ReplicaSet> count) {
        long sum = 0;
        for (ReplicaSet set : sets) {
            sum += count.applyAsLong(set);
        }
        return sum;
    }

    static List<ReplicaSet> active(List<ReplicaSet> sets) {
        return sets.stream().filter(set -> set.replicas() > 0).toList();
    }

    private boolean awaitsOldPods() {
        return deployment.recreates()
                && old.stream()
                        .anyMatch(set -> set.reported("replicas") > 0
                                || cluster.controlledBy(set, Kinds.POD).stream().anyMatch(pod -> !pod.isFinished()));
    }

    /** The size that the new ReplicaSet may grow to from this one. */
    private int grown(int size) {
        if (deployment.recreates()) {
            return deployment.replicas();
        }
        return (int) Math.min(deployment.replicas(), size + Math.max(0, maxTotal() - total(all)));
    }

    /** Old replicas that are not available go first, then available ones for as long as enough others remain. */
    private List<Resize> shrunkOld(ReplicaSet newest) {
        long needed = (long) deployment.replicas() - maxUnavailable();
        long unhealthyAllowance = total(old) + newest.reported("availableReplicas") - needed;
        if (unhealthyAllowance <= 0) {
            return List.of();
        }
        long healthyAllowance = Math.max(0, reported("availableReplicas") - needed);
        List<Resize> resizes = new ArrayList<>();
        for (ReplicaSet set : active(old)) {
            if (set.reported("availableReplicas") > set.replicas()) {
                // Its last shrinking is still under way, and those pods must not be counted twice.
                return List.of();
            }
            long unhealthy = Math.min(unhealthyAllowance, set.replicas() - set.reported("availableReplicas"));
            long healthy = Math.min(healthyAllowance, set.replicas() - unhealthy);
            unhealthyAllowance -= unhealthy;
            healthyAllowance -= healthy;
            if (unhealthy + healthy > 0) {
                resizes.add(new Resize(set, (int) (set.replicas() - unhealthy - healthy)));
            }
        }
        return resizes;
    }

    /** Oldest first. */
    static List<ReplicaSet> replicaSets(Cluster cluster, Deployment deployment) {
        List<ReplicaSet> sets = cluster.controlledBy(deployment, Kinds.REPLICA_SET);
        // Only a Deployment that is new or changed has orphans left to adopt.
        if (sets.isEmpty() || deployment.observedGeneration() != deployment.generation()) {
            sets.addAll(cluster.orphanReplicaSets(deployment.namespace()));
        }
        sets.removeIf(set -> !set.namespace().equals(deployment.namespace()) || !Members.belongs(deployment, set));
        sets.sort(Ages.OLDEST_FIRST);
        return sets;
    }

    boolean isNew(Pod pod) {
        return current != null && pod.isControlledBy(current);
    }
}
