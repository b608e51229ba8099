package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Defaults;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through all that waits in a cluster's queues, in Kueue's order, and decides on each. It changes nothing. */
final class Line {
    static final Function<Cluster, Line> OF = Line::new;

    /** The reasons for which berth works out by itself whether a ClusterQueue is inactive. */
    private static final List<String> DERIVED = List.of("FlavorNotFound", "Stopped", "Terminating");

    private final Cluster cluster;
    private final Quotas quotas;
    private final Map<Key, Decision> decisions = new HashMap<>();
    private final List<QueuedWorkload> waiting = new ArrayList<>();
    private final Map<Key, List<QueuedWorkload>> byQueue = new HashMap<>();
    private final Map<List<?>, Resources> requestsBySpec = new HashMap<>();

    /** The resources that Kueue is set to leave out, as the workloads show that it has counted. */
    private final Set<String> ignored = new HashSet<>();

    private final Map<List<?>, InTheWay> inTheWay = new HashMap<>();

    /** Who holds the quota that is short, the largest first, and the names of their top-level owners. */
    record InTheWay(List<Quotas.Holding> holdings, List<String> owners) {}

    private Line(Cluster cluster) {
        this.cluster = cluster;
        this.quotas = new Quotas(cluster);
        for (QueuedWorkload workload : cluster.list(QueuedWorkload.KIND)) {
            learnIgnored(workload);
            if (!workload.holdsQuota() && !workload.isFinished() && !workload.isTerminating()) {
                waiting.add(workload);
            }
        }
        Kueue.unlisted(cluster).forEach(owner -> waiting.add(Kueue.workloadFor(cluster, owner)));
        waiting.sort(QueuedWorkload.FIRST_IN_LINE);
        // What fits in its own queue's quota goes before what has to borrow.
        decide(false);
        decide(true);
    }

    Quotas quotas() {
        return quotas;
    }

    List<QueuedWorkload> waiting() {
        return waiting;
    }

    /** Null for one that does not wait for quota. */
    @Nullable
    Decision on(QueuedWorkload workload) {
        return decisions.get(workload.key());
    }

    /** Those that are left waiting for the queue's quota, in order. */
    List<QueuedWorkload> leftIn(ClusterQueue queue) {
        return byQueue.getOrDefault(queue.key(), List.of());
    }

    /** All who wait in one queue share the answer. */
    InTheWay inTheWay(ClusterQueue queue, Decision.Shortage shortage) {
        boolean isOwnFault =
                quotas.used(queue.key(), shortage.pool()).plus(shortage.free()).equals(shortage.most());
        return inTheWay.computeIfAbsent(List.of(queue.key(), shortage.pool(), isOwnFault), unused -> {
            List<Quotas.Holding> holdings = quotas.holders(queue.key(), shortage.pool()).stream()
                    .filter(each -> !each.amount().isZero()
                            && (!isOwnFault || each.queue().equals(queue.key())))
                    .sorted(Comparator.comparing(Quotas.Holding::amount).reversed())
                    .toList();
            return new InTheWay(
                    holdings,
                    holdings.stream()
                            .map(each -> Owners.topOf(cluster, each.workload().owner()))
                            .distinct()
                            .map(Words::namedInFull)
                            .toList());
        });
    }

    private void decide(boolean mayBorrow) {
        Map<Key, Decision> closed = new HashMap<>();
        for (QueuedWorkload workload : waiting) {
            if (on(workload) instanceof Decision.Admit) {
                continue;
            }
            Decision decision = outOfLine(workload);
            if (decision == null) {
                ClusterQueue queue = queueOf(workload);
                decision = fit(workload, queue);
                Decision behind = decision.isFinal() ? null : closed.get(queue.key());
                if (behind != null) {
                    decision = behind;
                } else if (decision instanceof Decision.Admit admit && (mayBorrow || !admit.borrows())) {
                    quotas.take(workload, queue.key(), admit.assignments(), false);
                    decisions.put(workload.key(), admit);
                } else if (queue.isStrict() || decision instanceof Decision.Admit) {
                    closed.putIfAbsent(queue.key(), new Decision.Behind(queue, workload, decision));
                }
                if (mayBorrow && !(decision instanceof Decision.Admit) && !decision.isFinal()) {
                    byQueue.computeIfAbsent(queue.key(), key -> new ArrayList<>())
                            .add(workload);
                }
            }
            if (mayBorrow) {
                decisions.put(workload.key(), decision);
            }
        }
    }

    private ClusterQueue queueOf(QueuedWorkload workload) {
        LocalQueue local = (LocalQueue) Objects.requireNonNull(cluster.get(workload.localQueue()));
        return (ClusterQueue) Objects.requireNonNull(cluster.get(local.clusterQueue()));
    }

    /** What keeps it from being considered at all; null if nothing does. */
    private @Nullable Decision outOfLine(QueuedWorkload workload) {
        KubeObject owner = cluster.get(workload.owner());
        Key priorityClass = owner == null || cluster.get(workload.key()) != null
                ? null
                : Kueue.missingPriorityClass(cluster, owner);
        if (priorityClass != null) {
            return new Decision.Missing(workload.owner(), priorityClass);
        }
        if (!workload.isActive()) {
            return new Decision.Inactive(workload.key(), "spec.active", "is deactivated");
        }
        if (!(cluster.get(workload.localQueue()) instanceof LocalQueue local)) {
            return new Decision.Missing(workload.owner(), workload.localQueue());
        }
        if (!(cluster.get(local.clusterQueue()) instanceof ClusterQueue queue)) {
            return new Decision.Missing(local.key(), local.clusterQueue());
        }
        Decision inactive = inactivity(local, queue);
        if (inactive != null) {
            return inactive;
        }
        Namespace namespace = cluster.get(Kinds.NAMESPACE, workload.namespace());
        LabelSelector selector = queue.namespaceSelector();
        if (selector.selectsNothing()
                || (namespace != null
                        && cluster.coverage().assumed(Kinds.NAMESPACE, "").isEmpty()
                        && !selector.matches(
                                new Labels(namespace.labels().json().with(Namespace.NAME_LABEL, namespace.name()))))) {
            return new Decision.NotSelected(queue);
        }
        Instant until = workload.requeueAt();
        return until != null && until.isAfter(cluster.now()) ? new Decision.BackOff(until) : null;
    }

    private @Nullable Decision inactivity(LocalQueue local, ClusterQueue queue) {
        for (KubeObject each : List.of(local, queue)) {
            if (!Kueue.stopPolicy(each).equals("None")) {
                return new Decision.Inactive(
                        each.key(), "spec.stopPolicy", "is stopped (stopPolicy " + Kueue.stopPolicy(each) + ")");
            }
        }
        if (queue.isTerminating()) {
            return new Decision.Inactive(queue.key(), "metadata.deletionTimestamp", "is being deleted");
        }
        for (String flavor : queue.flavors()) {
            if (cluster.get(ResourceFlavor.KIND, flavor) == null) {
                return new Decision.Missing(queue.key(), ResourceFlavor.KIND.key("", flavor));
            }
        }
        if (quotas.isInCycle(queue.key())) {
            return new Decision.Inactive(
                    queue.key(), "spec", "is in the cohort " + queue.cohort() + ", whose parents form a cycle");
        }
        Condition active = queue.condition("Active");
        return active == null || active.isTrue() || DERIVED.contains(active.reason())
                ? null
                : new Decision.Inactive(
                        queue.key(), "status.conditions", "is inactive, and says " + Words.quote(active.message()));
    }

    private Decision fit(QueuedWorkload workload, ClusterQueue queue) {
        Decision whole = fit(workload, queue, Integer.MAX_VALUE);
        List<QueuedWorkload.PodSet> sets = workload.podSets();
        if (whole instanceof Decision.Admit
                || sets.size() != 1
                || sets.get(0).fewest() >= sets.get(0).count()) {
            return whole;
        }
        return fit(
                workload,
                queue,
                Math.max(sets.get(0).fewest(), mostPods(workload, queue, Decision.Admit.class::isInstance)));
    }

    /** The largest count of a Workload's one pod set for which the decision passes the test; 0 if none does. */
    int mostPods(QueuedWorkload workload, ClusterQueue queue, Predicate<Decision> isGood) {
        int good = 0;
        int bad = workload.podSets().get(0).count();
        while (bad - good > 1) {
            int middle = good + (bad - good) / 2;
            if (isGood.test(fit(workload, queue, middle))) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        return good;
    }

    private Decision fit(QueuedWorkload workload, ClusterQueue queue, int mostPods) {
        FlavorChoice choice = new FlavorChoice(cluster, quotas, queue);
        Decision worst = null;
        for (QueuedWorkload.PodSet set : workload.podSets()) {
            int all = Math.max(0, set.count() - workload.reclaimable(set.name()));
            int count = Math.min(mostPods, all);
            Resources reported = workload.reportedRequests(set.name());
            Decision refusal = choice.add(
                    set,
                    count,
                    count == all && !reported.isEmpty()
                            ? reported
                            : requests(workload.namespace(), set)
                                    .only(name -> !ignored.contains(name))
                                    .times(count));
            worst = refusal == null || (worst != null && worst.isFinal()) ? worst : refusal;
        }
        return worst == null ? choice.result() : worst;
    }

    /** Of one pod. Kueue fills in what limit ranges and a runtime class would, and nothing else that admission adds. */
    private Resources requests(String namespace, QueuedWorkload.PodSet set) {
        PodSpec spec = set.template().spec();
        return requestsBySpec.computeIfAbsent(List.of(namespace, spec), unused -> {
            List<KubeObject> rules = new ArrayList<>(cluster.list(Kinds.LIMIT_RANGE, namespace));
            Stream.ofNullable(cluster.get(Kinds.RUNTIME_CLASS, spec.runtimeClassName()))
                    .forEach(rules::add);
            Pod pod = Kinds.POD.create(namespace, "sample", spec.json());
            KubeObject filled = rules.isEmpty()
                    ? Defaults.apply(cluster.controlPlane(), pod)
                    : Admission.review(Cluster.of(cluster.controlPlane(), rules), pod)
                            .object();
            return Kinds.POD.cast(filled).spec().requests();
        });
    }

    private void learnIgnored(QueuedWorkload workload) {
        for (QueuedWorkload.PodSet set : workload.podSets()) {
            Resources counted = workload.assignments().stream()
                    .filter(each -> each.podSet().equals(set.name()))
                    .map(QueuedWorkload.Assignment::usage)
                    .findFirst()
                    .orElse(workload.reportedRequests(set.name()));
            Resources asked =
                    counted.isEmpty() ? Resources.NONE : set.template().spec().requests();
            ignored.addAll(
                    asked.only(name -> !counted.has(name) && !asked.get(name).isZero())
                            .names());
        }
    }

    /** Whether the ClusterQueue's policy lets it take from somebody the quota that it lacks. */
    boolean mayPreempt(QueuedWorkload workload) {
        if (!(on(workload) instanceof Decision.NoFlavor full)) {
            return false;
        }
        ClusterQueue queue = full.queue();
        if (queue.preemptsWithin().equals(Kueue.NEVER) && queue.reclaims().equals(Kueue.NEVER)) {
            return false;
        }
        return full.shortages().stream()
                .filter(shortage -> !shortage.isFinal())
                .anyMatch(shortage -> quotas.holders(queue.key(), shortage.pool()).stream()
                        .anyMatch(holder -> {
                            boolean isOwn = holder.queue().equals(queue.key());
                            int lead = Integer.compare(
                                    workload.priority(), holder.workload().priority());
                            return (isOwn || quotas.borrows(holder.queue(), shortage.pool()))
                                    && switch (isOwn ? queue.preemptsWithin() : queue.reclaims()) {
                                        case Kueue.NEVER -> false;
                                        case "LowerPriority" -> lead > 0;
                                        case "LowerOrNewerEqualPriority" ->
                                            QueuedWorkload.FIRST_IN_LINE.compare(workload, holder.workload()) < 0;
                                        default -> true;
                                    };
                        }));
    }
}
