package dev.berth.engine.framework.workload;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One workload in one state of the cluster, as its controller sees it. This is all that the framework and the analyses
 * know of the kinds of workload. One that {@code kubectl rollout} works on is a {@link RollingWorkload}. The defaults are
 * those of a controller that makes all of its pods at once, straight from its template.
 */
public interface WorkloadModel {
    /**
     * An upper bound that is read off the spec, and so costs nothing.
     *
     * @param field the field of the spec that sets {@code atOnce}; null if none does
     * @param inAll how many pods it makes if none fails
     */
    record Size(@Nullable String field, int atOnce, int inAll) {
        public static Size of(ReplicatedWorkload workload) {
            return new Size("replicas", workload.replicas(), workload.replicas());
        }
    }

    /**
     * Where its controller is headed, as opposed to its next step. For a periodic workload, that is its next run.
     *
     * @param fewestReady how many pods a rolling update keeps ready on the way
     * @param keeps whether an active pod of its own is among those that it ends with
     */
    record Target(int pods, int fewestReady, Predicate<Pod> keeps) {}

    /** The most objects of a kind, pods and claims aside, that it owns at rest. One that rolls out has one more meanwhile. */
    record History(Kind<?> kind, long most) {}

    static WorkloadModel of(Cluster cluster, Workload workload) {
        return of(Workloads.kindOf(cluster, workload), cluster, workload);
    }

    private static <W extends Workload> WorkloadModel of(WorkloadKind<W> plugin, Cluster cluster, Workload workload) {
        return plugin.model(cluster, plugin.kind().cast(workload));
    }

    Cluster cluster();

    Workload workload();

    /** A new list, with finished and terminating pods too, and orphans that it is about to adopt. */
    default List<Pod> pods() {
        return Members.selectedPods(cluster(), workload());
    }

    /** How many pods should be running now. */
    int wanted();

    Size size();

    default Target target() {
        return new Target(wanted(), 0, pod -> true);
    }

    /** What its status says; null for a kind whose status does not count its pods against those that it wants. */
    default @Nullable ReplicaCounts reported() {
        return null;
    }

    /** A pod from its current template, before admission. It is the first of its replicas, and tied to no node. */
    default Pod sample() {
        return TemplatePods.from(workload(), workload().template());
    }

    /** The pod that it would add next, whether or not it wants one. */
    default Demand next() {
        return new Demand(workload(), 1, sample(), List.of());
    }

    /** The pod that would take the place of one that it controls; null if none would. */
    @Nullable
    Pod replacement(Pod pod);

    /** What it would ask for now. Callers go through {@link Demand#of}. */
    List<Demand> demand();

    /** The pods that it would delete now: those beyond its count, and those whose turn in a rollout has come. */
    default List<Pod> toDelete() {
        return List.of();
    }

    /** Whether it has pods to create that its own rules keep out of its demand for now. */
    default boolean defersPods() {
        return false;
    }

    /** What it has yet to create, pods aside, to run so many of them. */
    default List<Prerequisite> prerequisites(int pods) {
        return List.of();
    }

    /** Null if it keeps nothing of its earlier templates or runs. */
    default @Nullable History kept() {
        return null;
    }

    /** Tells the pods that are known to be from another template than it has now. */
    default Predicate<Pod> outdated() {
        return pod -> false;
    }

    /** Whether a pod that never started stays as it is when the template changes. */
    default boolean keepsStuckPods() {
        return false;
    }

    /** Whether a rollout gets past an old pod that is not ready. */
    default boolean replacesStuckPods() {
        return !keepsStuckPods();
    }

    /** Whether a pod that is made again has the name that it had. */
    default boolean reusesPodNames() {
        return false;
    }
}
