package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.scheduler.SchedulerProfile;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.framework.workload.Owners;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Collects what one answer assumes, by asking each {@link Assumer} about the writes, pods and claims that it involves. */
public final class AssumptionLog {
    private final List<Assumer> assumers;
    private final LiveGains gains;
    private final Map<Object, Object> learnt;
    private final SortedMap<Assumption, SortedSet<Key>> found = new TreeMap<>();

    /** For whom each sort of write of a pod was made. The pods of one controller are alike until the user writes something. */
    private final Map<List<?>, Key> podWrites = new HashMap<>();

    private final Set<List<?>> podReports = new HashSet<>();

    private final Map<List<?>, Placed> placements = new HashMap<>();
    private final Set<Key> claims = new HashSet<>();

    private record Placed(Pod pod, Key madeFor) {}

    /** {@code gains} are those of the cluster as it was read: a pod that was only simulated shows nothing. */
    public AssumptionLog(LiveGains gains) {
        this(gains, new ConcurrentHashMap<>());
    }

    private AssumptionLog(LiveGains gains, Map<Object, Object> learnt) {
        this.assumers = gains.observed().plugins(Assumer.class);
        this.learnt = learnt;
        this.gains = gains;
    }

    /** An empty log for another answer about the same cluster. Any thread may call this. */
    public AssumptionLog another() {
        return new AssumptionLog(gains, learnt);
    }

    public LiveGains gains() {
        return gains;
    }

    /** Hears of every write that the fork makes from now on. */
    public AssumptionLog watch(Simulation fork) {
        fork.onWrite(write -> add(write, fork.cluster()));
        return this;
    }

    /** The report with what the input is known to lack, and what bears on the pods that its findings are about. */
    public static Report addTo(Report report, Cluster cluster) {
        AssumptionLog log = new AssumptionLog(LiveGains.of(cluster));
        for (Finding finding : report.findings()) {
            KubeObject object = cluster.get(finding.object());
            for (Obstacle obstacle : finding.obstacles()) {
                if (obstacle instanceof Obstacle.Refused refused) {
                    log.add(Write.creation(refused.wanted()), cluster, finding.object());
                } else if (obstacle instanceof Obstacle.Unplaceable stuck) {
                    log.addPlacement(stuck.pod(), finding.object());
                }
            }
            if (object != null && finding.status() == Status.UNKNOWN) {
                log.addMissingPods(object, cluster);
            }
        }
        return report.assuming(log.close(cluster)).assuming(Assumptions.of(cluster.gaps()));
    }

    /** For a pod or a workload that is stuck, and so made no write that tells of its pods. */
    public void addMissingPods(KubeObject object, Cluster cluster) {
        if (object instanceof Pod pod && !pod.hasNode()) {
            addPlacement(pod, pod.key());
        } else if (object instanceof Workload workload) {
            Members.pods(cluster, workload).stream()
                    .filter(pod -> pod.isActive() && !pod.hasNode())
                    .forEach(pod -> addPlacement(pod, workload.key()));
            if (Demand.isKnown(cluster, workload)) {
                Demand.of(cluster, workload)
                        .forEach(demand -> add(Write.creation(demand.pod()), cluster, workload.key()));
            }
        }
    }

    /** For a write that was played, or one that is only imagined. */
    public void add(Write write, Cluster cluster) {
        KubeObject object = write.object();
        if (write.isReport()) {
            addReport(write, cluster);
            return;
        }
        if (write.byUser() && !(object instanceof Pod && write.removes())) {
            podWrites.clear();
            podReports.clear();
        }
        List<?> sort = object instanceof Pod pod
                ? List.of(makerOf(pod), write.operation(), write.subresource(), write.byUser())
                : null;
        Key asked = sort == null ? null : podWrites.get(sort);
        if (asked != null) {
            addPlacementOf(write, asked);
            return;
        }
        Key madeFor = Owners.topOf(cluster, object);
        add(write, cluster, madeFor);
        if (sort != null) {
            podWrites.put(sort, madeFor);
        }
    }

    /** The same, where the object that the write is made for may not be in the cluster. */
    public void add(Write write, Cluster cluster, Key madeFor) {
        Premises premises = premises(new Derived<>(cluster), madeFor);
        assumers.forEach(assumer -> assumer.ofWrite(write, premises));
        addPlacementOf(write, madeFor);
        if (write.object() instanceof PersistentVolumeClaim
                && !(write.before() instanceof PersistentVolumeClaim was && was.isBound())) {
            claims.add(write.object().key());
        }
    }

    private void addReport(Write report, Cluster cluster) {
        if (!(report.object() instanceof Pod pod)
                || podReports.add(List.of(makerOf(pod), pod.phase(), pod.isReady()))) {
            Premises premises = premises(new Derived<>(cluster), Owners.topOf(cluster, report.object()));
            assumers.forEach(assumer -> assumer.ofReport(report, premises));
        }
    }

    private void addPlacementOf(Write write, Key madeFor) {
        if (write.object() instanceof Pod pod
                && !write.removes()
                && (write.creates() || write.subresource().equals(Write.BINDING) || !pod.hasNode())) {
            addPlacement(pod, madeFor);
        }
    }

    /** For a pod that is given a node, or judged as if it needed one. */
    public void addPlacement(Pod pod, Key madeFor) {
        placements.put(List.of(makerOf(pod), pod.claimNames()), new Placed(pod, madeFor));
    }

    /** All that was assumed, given the cluster at rest. */
    public Assumptions close(Cluster cluster) {
        Derived<Cluster> facts = new Derived<>(cluster);
        for (Placed placed : placements.values()) {
            Pod pod = placed.pod();
            Premises premises = premises(facts, placed.madeFor());
            Scheduler.limits(cluster, pod).forEach(premises::assume);
            SchedulerProfile.of(cluster, pod).assumptions().forEach(premises::assume);
            assumers.forEach(assumer -> assumer.ofPlacement(pod, premises));
            pod.claimKeys().stream()
                    .filter(key -> gains.observed().get(key) instanceof PersistentVolumeClaim read && !read.isBound())
                    .forEach(claims::add);
        }
        for (Key key : claims) {
            if (cluster.get(key) instanceof PersistentVolumeClaim claim) {
                Premises premises = premises(facts, key);
                assumers.forEach(assumer -> assumer.ofBinding(claim, premises));
            }
        }
        return Assumptions.NONE.plus(new Assumptions(found));
    }

    private static List<String> makerOf(Pod pod) {
        OwnerReference owner = pod.controller();
        return owner == null
                ? List.of(pod.namespace(), pod.name())
                : List.of(pod.namespace(), owner.kind(), owner.name());
    }

    private Premises premises(Derived<Cluster> facts, Key affected) {
        return new Premises(
                facts,
                gains,
                assumption -> found.computeIfAbsent(assumption, unused -> new TreeSet<>())
                        .add(affected),
                learnt);
    }
}
