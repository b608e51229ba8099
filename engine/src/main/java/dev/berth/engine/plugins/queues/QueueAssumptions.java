package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.PlanNotes;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The parts of Kueue that berth does not model, wherever they could change what became of a workload; and what did. */
public final class QueueAssumptions implements Assumer, PlanNotes {
    @Override
    public void ofWrite(Write write, Premises premises) {
        KubeObject object = write.object();
        Cluster cluster = premises.cluster();
        if (write.removes() || !write.subresource().isEmpty()) {
            return;
        }
        if (object instanceof QueuedWorkload workload) {
            ofNew(workload, premises);
        } else if (write.before() != null
                && Kueue.isStopped(write.before())
                && !Kueue.isStopped(object)
                && !write.byUser()) {
            QueuedWorkload workload = Kueue.workloadOf(cluster, object);
            if (workload != null && cluster.get(workload.reservedIn()) instanceof ClusterQueue queue) {
                ofAdmitted(workload, queue, premises);
            }
        } else if (write.creates()
                && !Kueue.queueName(object).isEmpty()
                && !object.kind().equals(Kinds.REPLICA_SET)) {
            ofQueued(object, premises);
        } else if (write.creates()
                && object instanceof Pod
                && Kueue.standsAlone(object)
                && cluster.get(LocalQueue.KIND.key(object.namespace(), Kueue.DEFAULT_QUEUE))
                        instanceof LocalQueue queue) {
            rule(queue.key(), "its claim on pods that name no queue", premises);
        }
    }

    private static void ofQueued(KubeObject object, Premises premises) {
        Cluster cluster = premises.cluster();
        Key queue = LocalQueue.KIND.key(object.namespace(), Kueue.queueName(object));
        OwnerReference owner = object.controller();
        boolean isPlayed =
                Kueue.isPlayed(cluster) && (Kueue.standsAlone(object) || Kueue.HAND_ON.contains(object.kind()));
        if (!isPlayed
                && !(object instanceof Pod && owner != null && owner.kind().equals(Kinds.JOB.name()))
                && (Kueue.isPlayed(cluster) || !cluster.coverage().simulated())) {
            premises.assume(new Assumption(
                    queue,
                    Assumption.Why.QUEUE_ADMITS,
                    Kueue.isPlayed(cluster)
                            ? "berth plays Kueue only for Jobs and single pods"
                            : "berth did not see Kueue's queues"));
        }
        if (isPlayed
                && object instanceof Pod
                && !premises.learn(
                        Boolean.class,
                        "Kueue manages pods",
                        read -> read.list(QueuedWorkload.KIND).stream()
                                .anyMatch(each -> each.owner().kind().equals(Kinds.POD)))) {
            rule(queue, "the setting by which Kueue can leave plain pods alone", premises);
        }
        if (isPlayed && object.labels().has(Kueue.PRIORITY_LABEL) && cluster.count(WorkloadPriorityClass.KIND) == 0) {
            rule(
                    queue,
                    "the WorkloadPriorityClass " + object.labels().getOrEmpty(Kueue.PRIORITY_LABEL)
                            + ", which berth did not see,",
                    premises);
        }
    }

    private static void ofNew(QueuedWorkload workload, Premises premises) {
        Cluster cluster = premises.cluster();
        if (cluster.get(workload.localQueue()) instanceof LocalQueue local
                && cluster.get(local.clusterQueue()) instanceof ClusterQueue queue
                && !(queue.preemptsWithin().equals(Kueue.NEVER)
                        && queue.reclaims().equals(Kueue.NEVER))
                && Line.OF.apply(cluster).mayPreempt(workload)) {
            rule(queue.key(), "preemption", premises);
        }
    }

    private static void ofAdmitted(QueuedWorkload workload, ClusterQueue queue, Premises premises) {
        Cluster cluster = premises.cluster();
        premises.need("", QueuedWorkload.KIND);
        if (!queue.cohort().isEmpty()) {
            premises.need("", Cohort.KIND);
        }
        if (!queue.namespaceSelector().selectsEverything()) {
            premises.need("", Kinds.NAMESPACE);
        }
        queue.checksOn(workload.flavors())
                .forEach(check -> rule(queue.key(), "the admission check " + check, premises));
        for (String name : workload.flavors()) {
            ResourceFlavor flavor = cluster.get(ResourceFlavor.KIND, name);
            if (flavor != null && !flavor.topology().isEmpty()) {
                rule(flavor.key(), "the topology " + flavor.topology(), premises);
            }
        }
        if (!workload.podSets().get(0).template().spec().deviceClaims().isEmpty()) {
            rule(queue.key(), "quota for claimed devices", premises);
        }
        if (queue.ordersByUsage() || (queue.sharesFairly() && !queue.cohort().isEmpty())) {
            Line line = Line.OF.apply(cluster);
            Key root = line.quotas().rootOf(queue.key());
            if (cluster.list(ClusterQueue.KIND).stream()
                    .anyMatch(other -> !line.leftIn(other).isEmpty()
                            && line.quotas().rootOf(other.key()).equals(root))) {
                rule(queue.key(), "fair sharing", premises);
            }
        }
        Line observed = premises.learn(Line.class, "as read", Line.OF);
        if (observed.waiting().stream()
                .anyMatch(each -> each.refusal() != null
                        && observed.on(each) instanceof Decision.Admit admit
                        && admit.queue().key().equals(queue.key()))) {
            rule(queue.key(), "whatever makes Kueue hold a workload for which berth finds quota", premises);
        }
    }

    private static void rule(Key subject, String what, Premises premises) {
        premises.assume(new Assumption(subject, Assumption.Why.QUEUE_RULE, what));
    }

    @Override
    public List<String> notes(Cluster before, Cluster after) {
        Map<String, Set<String>> admitted = new TreeMap<>();
        for (QueuedWorkload workload : after.list(QueuedWorkload.KIND)) {
            if (workload.isAdmitted()
                    && !(before.get(workload.key()) instanceof QueuedWorkload was
                            && was.isAdmitted()
                            && was.uid().equals(workload.uid()))) {
                admitted.computeIfAbsent(
                                Words.named(workload.reservedIn())
                                        + (workload.flavors().isEmpty()
                                                ? ""
                                                : ", with the flavor " + Words.all(workload.flavors())),
                                where -> new TreeSet<>())
                        .add(Words.namedInFull(Owners.topOf(after, workload.owner())));
            }
        }
        return admitted.entrySet().stream()
                .map(each -> "Kueue would admit " + Words.some(each.getValue()) + " now, to " + each.getKey() + ".")
                .toList();
    }
}
