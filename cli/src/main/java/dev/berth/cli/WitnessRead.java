package dev.berth.cli;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.workload.PodOracle;
import dev.berth.engine.plugins.witnesses.OtherNamespaces;
import dev.berth.engine.plugins.witnesses.Witnesses;
import dev.berth.sources.live.Elsewhere;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers for workloads that select no node. That finding needs one node which would otherwise take the pod, and its
 * fix needs a few: the {@link Witnesses}. Of the other namespaces it reads the pods on those, the pods that do not run,
 * and what shows that nothing else can bear on the answer.
 */
final class WitnessRead {
    /** Each node is a request, so with more than about a hundred one list of all pods costs less. */
    private static final int ROUNDS = 3;

    private static final int MOST_A_ROUND = 32;

    /** With more witnesses than pods, a proof needs no replay for the scheduler's ties. */
    private static final int SPARE = 2;

    private final String home;
    private final Selected selected;
    private final Elsewhere elsewhere;
    private final OtherNamespaces others;
    private final Set<String> witnesses = new HashSet<>();
    private Cluster cluster;

    WitnessRead(Cluster part, String home, Selected selected, Elsewhere elsewhere) {
        this.cluster = part.withCoverage(part.coverage().withNamespaces(List.of(home)));
        this.home = home;
        this.selected = selected;
        this.elsewhere = elsewhere;
        this.others = new OtherNamespaces(cluster, home);
    }

    /**
     * Null if it takes the whole cluster.
     *
     * @param first what the namespace alone shows
     */
    @Nullable
    Report answer(Report first, BiFunction<Report, Cluster, Report> addFixes) {
        // What a server would make of a pod, or an autoscaler of all that wait, no witness shows.
        if (!selectsNoNode(first) || !cluster.plugins(PodOracle.class).isEmpty() || hasAutoscaler(cluster)) {
            return null;
        }
        // The longest list goes first, and another waits for it.
        Supplier<List<ReplicaSet>> sets = elsewhere.list(Kinds.REPLICA_SET, "", "");
        Supplier<List<Pod>> notRunning = elsewhere.list(Kinds.POD, "", "status.phase!=Running");
        List<Supplier<List<Pod>>> pods = new ArrayList<>(List.of(notRunning));
        long missing = first.findings().stream().mapToLong(Finding::missing).sum();
        pods.addAll(podsOn(unreadNearest(first), Math.min(missing + SPARE, MOST_A_ROUND)));
        Supplier<Boolean> isAllElseHarmless = survey(sets, notRunning);
        for (int round = 1; add(pods); round++) {
            List<String> wanted;
            try {
                Report found = Diagnosis.of(
                        cluster, selected.named().stream().map(KubeObject::key).toList());
                if (!selectsNoNode(found)) {
                    return null;
                }
                wanted = unreadNearest(found);
                if (wanted.isEmpty()) {
                    Report proven = proven(found, addFixes);
                    return proven != null && isAllElseHarmless.get() ? proven : null;
                }
            } catch (Witnesses.TooFew tooFew) {
                wanted = tooFew.candidates();
            }
            if (wanted.isEmpty() || round == ROUNDS) {
                return null;
            }
            pods = podsOn(wanted, MOST_A_ROUND);
        }
        return null;
    }

    /** The scheduler's last verdict may differ from berth's only because of the pods that were not read. */
    private boolean selectsNoNode(Report report) {
        return !report.findings().isEmpty()
                && report.findings().stream()
                        .allMatch(finding -> finding.code() == Code.NODE_SELECTOR_MISMATCH
                                && finding.isBlocked()
                                && finding.causes().stream().noneMatch(Cause::observed)
                                && !finding.obstacles().isEmpty()
                                && finding.obstacles().stream()
                                        .allMatch(obstacle -> obstacle instanceof Obstacle.Unplaceable stuck
                                                && Funnel.isOnlySelection(cluster, stuck.nodes())));
    }

    /** Reading a node's pods can only put it further away, so a nearest node that is a witness is the nearest of all. */
    private List<String> unreadNearest(Report report) {
        return report.findings().stream()
                .flatMap(finding -> finding.obstacles(Obstacle.Unplaceable.class).stream())
                .map(stuck -> stuck.nodes().get(0).nodes())
                .filter(nearest -> !witnesses.contains(nearest.get(0)))
                .flatMap(List::stream)
                .toList();
    }

    private List<Supplier<List<Pod>>> podsOn(List<String> nodes, long most) {
        List<String> chosen = nodes.stream()
                .filter(node -> !witnesses.contains(node))
                .distinct()
                .limit(most)
                .toList();
        witnesses.addAll(chosen);
        return chosen.stream()
                .map(node -> elsewhere.list(Kinds.POD, "", "spec.nodeName=" + node))
                .toList();
    }

    /** Tells whether the witnesses can still speak for the cluster. */
    private boolean add(List<Supplier<List<Pod>>> lists) {
        cluster = cluster.withAll(others.toPlay(
                lists.stream().flatMap(list -> list.get().stream()).toList()));
        return !OtherNamespaces.mayPreemptIn(cluster);
    }

    /** A change to anything but the workload, such as a node's label, may draw the pods of any namespace. */
    private @Nullable Report proven(Report found, BiFunction<Report, Cluster, Report> addFixes) {
        Cluster held = cluster.withCoverage(cluster.coverage().withWitnesses(witnesses));
        Report assuming = AssumptionLog.addTo(found, held);
        if (restsOnUnread(assuming)) {
            return null;
        }
        Report fixed = addFixes.apply(assuming, held);
        boolean isSettled = fixed.findings().stream()
                .allMatch(finding -> finding.fixes().stream()
                        .limit(1)
                        .allMatch(fix -> fix.proven()
                                && !fix.edits().isEmpty()
                                && fix.edits().stream()
                                        .allMatch(edit -> edit.object().equals(finding.object()))));
        return isSettled && !restsOnUnread(fixed) ? fixed : null;
    }

    private static boolean restsOnUnread(Report report) {
        return report.assumptions().all().stream().anyMatch(each -> each.why() == Assumption.Why.OTHER_NAMESPACES);
    }

    /**
     * Whether no pod may repel the workload's from afar, and no autoscaler shows. The API cannot list the pods with such
     * a rule. So this lists all but those that a harmless template stands for, and checks by their number that those are
     * what they seem.
     */
    private Supplier<Boolean> survey(Supplier<List<ReplicaSet>> listedSets, Supplier<List<Pod>> notRunning) {
        Cluster part = cluster;

        Supplier<Long> podCount = elsewhere.count(Kinds.POD);
        Supplier<Long> deploymentCount = elsewhere.count(Kinds.DEPLOYMENT);
        Supplier<List<Event>> events = elsewhere.list(Kinds.EVENT, "", "");
        return elsewhere.started(() -> {
            List<ReplicaSet> sets = listedSets.get();
            if (sets.stream().anyMatch(OtherNamespaces::isGrowing)) {
                return false;
            }
            Set<String> hashes = others.harmlessHashes(sets);
            String labels = hashes.isEmpty() ? "" : Deployment.HASH_LABEL + " notin (" + String.join(",", hashes) + ")";
            Supplier<List<Pod>> unexplained = elsewhere.list(Kinds.POD, labels, "");
            List<KubeObject> deployments = OtherNamespaces.deploymentsOf(sets);
            Cluster signs = Cluster.of(part.controlPlane(), Lists.<KubeObject>concat(deployments, events.get()));
            List<Pod> pods = Lists.concat(unexplained.get(), notRunning.get());
            return !hasAutoscaler(signs.withCoverage(part.coverage()))
                    && pods.stream().noneMatch(pod -> !pod.isFinished() && others.mayRepel(pod.spec()))
                    && deploymentCount.get() == part.count(Kinds.DEPLOYMENT, home) + deployments.size()
                    && podCount.get() == part.count(Kinds.POD, home) + OtherNamespaces.accountedFor(sets, hashes, pods);
        });
    }

    private static boolean hasAutoscaler(Cluster cluster) {
        return !NodeProvider.NAMES.apply(cluster).isEmpty();
    }
}
