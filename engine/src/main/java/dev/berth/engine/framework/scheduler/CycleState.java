package dev.berth.engine.framework.scheduler;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Resident;
import dev.berth.engine.core.state.Total;
import dev.berth.engine.framework.finding.PodReason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** One pod before one cluster: what the rules share, and where they note what concerns the pod as a whole. */
public final class CycleState {
    private final Cluster cluster;
    private final Pod pod;
    private final SchedulerProfile profile;
    private final Footprint footprint;
    private final List<PersistentVolumeClaim> newClaims;
    private final Derived<CycleState> derived = new Derived<>(this);
    private final List<PodReason> podReasons = new ArrayList<>(0);
    private final List<Assumption> assumptions = new ArrayList<>(0);

    /** {@code newClaims} are those that will be made along with the pod. */
    public CycleState(Cluster cluster, Pod pod, List<PersistentVolumeClaim> newClaims) {
        this(cluster, pod, newClaims, SchedulerProfile.of(cluster, pod));
    }

    CycleState(Cluster cluster, Pod pod, List<PersistentVolumeClaim> newClaims, SchedulerProfile profile) {
        this.profile = profile;
        this.cluster = cluster;
        this.pod = pod;
        this.footprint = Footprint.askedBy(pod.spec());
        this.newClaims = newClaims;
    }

    public Cluster cluster() {
        return cluster;
    }

    public NodeTable nodes() {
        return cluster.nodes();
    }

    public Pod pod() {
        return pod;
    }

    public SchedulerProfile profile() {
        return profile;
    }

    public PodSpec spec() {
        return pod.spec();
    }

    public Footprint footprint() {
        return footprint;
    }

    public List<PersistentVolumeClaim> newClaims() {
        return newClaims;
    }

    /** For what several plugins need to know of the pod. {@code fact} must be a constant. */
    public <T> T derive(Function<CycleState, T> fact) {
        return derived.get(fact);
    }

    /** The first is the one that stops upstream. */
    public List<PodReason> podReasons() {
        return Collections.unmodifiableList(podReasons);
    }

    public List<Assumption> assumptions() {
        return Collections.unmodifiableList(assumptions);
    }

    public void refuse(PodReason reason) {
        if (!podReasons.contains(reason)) {
            podReasons.add(reason);
        }
    }

    public void assume(Assumption part) {
        if (!assumptions.contains(part)) {
            assumptions.add(part);
        }
    }

    /** Whether all objects of the kind that concern the pod were read. If not, the verdict says so. */
    public boolean knows(Kind<?> kind) {
        boolean known = cluster.coverage().knows(kind, pod.namespace());
        if (!known) {
            cluster.coverage().assumed(kind, pod.namespace()).ifPresent(this::assume);
        }
        return known;
    }

    /** A new array, with {@link #scored(Total, int)} of each of the nodes. */
    public long[] scored(Total total, int[] nodes) {
        return cluster().release().isAtLeast(32)
                ? nodes().totals(total, nodes)
                : Arrays.stream(nodes).mapToLong(node -> scored(total, node)).toArray();
    }

    /** What a node's pods take of its cpu or memory, as scoring sees it. */
    public long scored(Total total, int node) {
        long sum = nodes().total(total, node);
        if (!cluster().release().isAtLeast(32)) {
            for (Resident resident : nodes().load(node).residents()) {
                if (resident.pod().specJson().has("initContainers")) {
                    Footprint held = resident.footprint();
                    sum += total == Total.SCORED_CPU
                            ? Footprint.scoredWithoutSidecars(resident.pod().spec(), Resources.CPU) - held.scoredCpu()
                            : Footprint.scoredWithoutSidecars(resident.pod().spec(), Resources.MEMORY)
                                    - held.scoredMemory();
                }
            }
        }
        return sum;
    }
}
