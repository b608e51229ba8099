package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.SchedulerConfiguration;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Outcome;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.PeriodicWorkload;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Plays a namespace under its sized quotas: every workload at its maximum, and then all rolling out at once. */
final class QuotaProof {
    /** Rolling out one pod at a time takes long, so larger namespaces get the figures without the proof. */
    private static final int MOST_PODS = 5000;

    private static final long ROOMIER = 100_000;

    /** A scheduler that minds neither a pod's neighbours nor how many disks a node can attach. */
    private static final JsonObject EASYGOING = JsonText.parseObject("""
            {"apiVersion": "kubescheduler.config.k8s.io/v1", "profiles": [{"plugins": {"multiPoint": {"disabled": [
              {"name": "InterPodAffinity"}, {"name": "PodTopologySpread"}, {"name": "NodeVolumeLimits"}]}}}]}""");

    private QuotaProof() {}

    /** The cluster at rest on nodes with room for anything, since their number is another question than the quota. */
    static Simulation roomy(Cluster cluster) {
        Cluster roomy = NodeProvider.idle(cluster);
        for (Node node : cluster.list(Kinds.NODE)) {
            roomy = roomy.with(Kinds.NODE.view(node.json()
                    .withIn(
                            "status",
                            "allocatable",
                            node.allocatable().times(ROOMIER).toJson())));
        }
        roomy = roomy.withControlPlane(roomy.controlPlane().plus(new SchedulerConfiguration(EASYGOING)));
        if (cluster.nodes().size() == 0 && cluster.coverage().simulated()) {
            Simulation empty = Simulation.of(cluster);
            NodeCopies.addPlain(empty, 1);
            return roomy(empty.cluster());
        }
        return Planner.rested(roomy, Options.DEFAULT.quiet());
    }

    static QuotaNeed of(
            Simulation start,
            String namespace,
            List<QuotaNeed.Member> members,
            List<QuotaNeed.Sized> quotas,
            List<String> remarks) {
        Cluster before = start.cluster();
        List<String> notes = new ArrayList<>(remarks);
        members.stream()
                .filter(member ->
                        Lifecycle.PER_NODE.isOf(before, member.object().kind()))
                .forEach(member -> notes.add(Words.subject(member.object()) + " is counted on "
                        + Words.count(member.pods(), "node") + ". Each further node needs quota for one more pod."));
        Simulation fork = start.fork();
        quotas.forEach(quota -> fork.create(quota.smallest()));
        fork.settle();
        AssumptionLog assumed = new AssumptionLog(start.gains()).watch(fork);
        boolean isPlayed = members.stream().mapToLong(QuotaNeed.Member::pods).sum() <= MOST_PODS;
        List<Finding> stalls = isPlayed ? play(fork, members) : List.of();
        // A pod that is stuck for another reason holds the room for which the other rollouts wait.
        List<Finding> anyway = stalls.isEmpty() ? stalls : play(start.fork(), members);
        stalls = anyway.isEmpty() ? stalls : anyway;
        if (!isPlayed) {
            notes.add(
                    "The figures are sums, and were not played: the workloads have more than " + MOST_PODS + " pods.");
        }
        notes.addAll(before.coverage().notes());
        List<Assumption> unread = new ArrayList<>(before.gaps());
        Stream.of(Kinds.AUTOSCALER, Kinds.QUOTA, Kinds.LIMIT_RANGE)
                .forEach(kind -> before.coverage().assumed(kind, namespace).ifPresent(unread::add));
        Report report = Report.of(stalls, notes, members.size(), before.now())
                .restingOn(assumed.close(fork.cluster()).plus(Assumptions.of(unread)));
        return new QuotaNeed(namespace, members, quotas, isPlayed && stalls.isEmpty(), report);
    }

    private static List<Finding> play(Simulation fork, List<QuotaNeed.Member> members) {
        Operations operations = new Operations(fork);
        List<Key> played = new ArrayList<>();
        for (QuotaNeed.Member member : members) {
            Key key = member.object();
            played.add(Owners.topOf(fork.cluster(), operations.get(key)));
            if (member.autoscaler() != null) {
                operations.scale(key, member.pods());
            } else if (model(fork, key) instanceof PeriodicWorkload periodic
                    && periodic.pods().stream().noneMatch(Pod::isActive)) {
                fork.create(periodic.nextRun());
            }
        }
        fork.settle();
        members.stream()
                .map(QuotaNeed.Member::object)
                .filter(key -> model(fork, key) instanceof RollingWorkload rolling && !rolling.isPaused())
                .forEach(operations::restart);
        Outcome outcome = fork.settle();
        if (outcome instanceof Outcome.Exhausted exhausted) {
            return List.of(Play.neverRests(fork.cluster(), exhausted));
        }
        return Consequences.diagnosed(fork.cluster(), played).stream()
                .filter(finding -> finding.isBlocked() || finding.status() == Status.UNKNOWN)
                .map(finding -> Consequences.imagined(
                                finding,
                                Code.RESTART_STALLS,
                                "not get through",
                                "rollout at its maximum",
                                Outages::isPlayed)
                        .finding())
                .toList();
    }

    private static WorkloadModel model(Simulation fork, Key key) {
        return WorkloadModel.of(fork.cluster(), (Workload) new Operations(fork).get(key));
    }
}
