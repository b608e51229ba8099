package dev.berth.engine.analysis;

import dev.berth.engine.analysis.apply.Applying;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a workload's {@link Capacity} by scaling it on forks: in growing strides, and at the end one by one. */
public final class CapacitySearch {
    /** Without a number from the user, the search stops this far above what runs. */
    private static final int MOST_EXTRA = 10_000;

    /** It also stops once an autoscaler has added this many nodes, since one without limits would never end it. */
    private static final int MOST_NEW_NODES = 500;

    private static final int FIRST_STRIDE = 4;
    private static final String TRIAL_LABEL = "berth/capacity";

    /** Without these, a number of replicas would mean nothing. */
    private static final Set<Kind<?>> COUNTED =
            Set.of(Kinds.NODE, Kinds.POD, Kinds.QUOTA, Kinds.LIMIT_RANGE, Kinds.REPLICA_SET, Kinds.CLAIM, Kinds.VOLUME);

    private final Cluster before;
    private final Key key;
    private final Set<String> placedAtStart = new HashSet<>();

    /** A fork in which all {@code replicas} run; and, if the search was stopped, one that asks for a replica more. */
    private record Reached(
            Simulation simulation, int replicas, @Nullable Cluster stuck) {}

    /**
     * Scales the workload up on a fork until something stops it.
     *
     * @param replicas how many to try for; null to find the most
     * @param like the node to add copies of, if {@code replicas} do not fit
     */
    public record Question(
            @Nullable Integer replicas, @Nullable NodeModel like) {}

    private CapacitySearch(Cluster before, Key key) {
        this.before = before;
        this.key = key;
    }

    public static boolean canScale(KubeObject object) {
        return object instanceof ReplicatedWorkload || object instanceof Pod;
    }

    /**
     * Each object is judged alone, once the manifests have been applied. A pod stands for copies of itself. Throws
     * {@link InvalidValueException} if a manifest is refused.
     */
    public static List<Capacity> of(
            Cluster cluster, List<KubeObject> manifests, List<KubeObject> objects, Question question) {
        Simulation resting =
                Planner.rested(question.like() == null ? cluster : NodeProvider.idle(cluster), Options.DEFAULT.quiet());
        List<Capacity> capacities = new ArrayList<>();
        for (KubeObject object : objects) {
            Simulation fork = resting.fork();
            List<KubeObject> applied = new ArrayList<>(manifests);
            applied.removeIf(manifest -> manifest instanceof Pod);
            Key key = object.key();
            if (object instanceof Pod pod) {
                applied.add(replicating(pod));
                key = applied.get(applied.size() - 1).key();
            }
            CapacitySearch search = new CapacitySearch(resting.cluster(), key);
            Replicas.pods(resting.cluster(), key).stream()
                    .filter(Pod::hasNode)
                    .forEach(pod -> search.placedAtStart.add(pod.uid()));
            int running = search.running(resting.cluster());

            AssumptionLog assumed = new AssumptionLog(resting.gains()).watch(fork);
            apply(fork, applied);
            capacities.add(search.answer(object.key(), running, prepared(fork), question, assumed));
        }
        return capacities;
    }

    /** Throws {@link InvalidValueException} if a manifest is refused. */
    static void apply(Simulation simulation, List<KubeObject> manifests) {
        Applying.withKubectl(new ForkStage(simulation, unused -> {}), manifests).findings().stream()
                .filter(Finding::isBlocked)
                .findFirst()
                .ifPresent(finding -> {
                    throw new InvalidValueException(finding.summary());
                });
    }

    /** How the pods that are counted differ from their templates. */
    public static List<String> notes(Cluster cluster, List<KubeObject> objects) {
        Cluster applied = cluster;
        for (KubeObject object : objects) {
            applied = applied.get(object.key()) == null ? applied.with(object) : applied;
        }
        return Injections.notes(
                cluster, applied, objects.stream().map(KubeObject::key).toList());
    }

    private static KubeObject replicating(Pod pod) {
        JsonObject marker = JsonObject.of(TRIAL_LABEL, "trial");
        JsonObject spec = pod.specJson()
                .without("activeDeadlineSeconds")
                .without("ephemeralContainers")
                .with("restartPolicy", "Always");
        JsonObject template = JsonObject.of(
                        "metadata", JsonObject.of("labels", pod.labels().json().withAll(marker)))
                .with(
                        "spec",
                        pod.uid().isEmpty()
                                ? spec
                                : spec.without("nodeName").without("priority").without("preemptionPolicy"));
        return Kinds.REPLICA_SET.create(
                pod.namespace(),
                Words.shortened(pod.name(), 200).replace("...", "") + "-copies",
                JsonObject.of("replicas", 0, "selector", JsonObject.of("matchLabels", marker), "template", template));
    }

    /** Room that another workload would have to give up is not free, and no autoscaler may undo a trial's count. */
    private static Simulation prepared(Simulation applied) {
        Oversized.hold(applied);
        Cluster cluster = applied.cluster();
        for (PriorityClass priorityClass : cluster.list(Kinds.PRIORITY_CLASS)) {
            cluster =
                    cluster.with(Kinds.PRIORITY_CLASS.view(priorityClass.json().with("preemptionPolicy", "Never")));
        }
        for (KubeObject autoscaler : cluster.list(Kinds.AUTOSCALER)) {
            cluster = cluster.without(autoscaler.key());
        }
        if (cluster == applied.cluster()) {
            applied.settle();
            return applied;
        }
        return Planner.rested(cluster, Options.DEFAULT.quiet());
    }

    private Capacity answer(Key object, int running, Simulation start, Question question, AssumptionLog log) {
        Integer asked = question.replicas();
        Assumptions assumptions = assumptions(start, log, object);
        List<Assumption> uncounted = assumptions.all().stream()
                .filter(each -> COUNTED.contains(each.subject().kind())
                        && each.why().isAboutInput()
                        && each.why() != Assumption.Why.NOT_SHOWN)
                .toList();
        if (!uncounted.isEmpty()) {
            Finding gap = Assumptions.of(uncounted, object).asFindings().get(0);
            return new Capacity(
                    object, running, 0, Capacity.Limit.UNKNOWN, gap, asked, null, 0, List.of(), assumptions);
        }
        Reached reached = asked != null
                ? climb(start, asked, Integer.MAX_VALUE)
                : climb(start, running + MOST_EXTRA, MOST_NEW_NODES);
        Finding why = why(reached);
        Capacity.MoreNodes growth = null;
        if (asked != null && question.like() != null) {
            growth = why == null
                    ? new Capacity.MoreNodes(question.like(), 0, asked, null)
                    : fewestNodes(reached, asked, question.like());
        }
        Capacity.Limit limit = why == null ? Capacity.Limit.NONE : Capacity.Limit.of(why);
        Cluster end = reached.simulation().cluster();
        List<NewNodes> added = NewNodes.between(before, end);
        int onAdded = (int) Replicas.pods(end, key).stream()
                .filter(pod -> Replicas.serves(pod) && before.get(Kinds.NODE, pod.nodeName()) == null)
                .count();
        return new Capacity(
                object,
                running,
                reached.replicas(),
                limit,
                why,
                asked,
                growth,
                onAdded,
                added,
                added.isEmpty()
                        ? assumptions
                        : assumptions.plus(Assumptions.of(log.close(end).all(), object)));
    }

    /** Every further replica assumes what the first does. They are put down to the object asked about, which may be a pod. */
    private Assumptions assumptions(Simulation start, AssumptionLog log, Key object) {
        Simulation trial = start.fork();
        log.watch(trial);
        new Operations(trial).scale(key, Replicas.pods(start.cluster(), key).size() + 1);
        trial.settle();
        log.addMissingPods(Objects.requireNonNull(trial.cluster().get(key)), trial.cluster());
        return Assumptions.of(log.close(trial.cluster()).all(), object);
    }

    /** Pending pods hold quota, so what a long stride leaves stuck may blame the wrong limit: the last is one pod. */
    private Reached climb(Simulation start, int goal, int mostNewNodes) {
        Simulation good = start;
        int replicas = Math.min(goal, running(start.cluster()));
        int stride = FIRST_STRIDE;
        boolean isProven = false;
        while ((replicas < goal || !isProven)
                && good.cluster().nodes().size() - start.cluster().nodes().size() < mostNewNodes) {
            int wanted = (int) Math.min(goal, (long) replicas + stride);
            // An autoscaler picks other nodes for pods that come together, as they would in a plan.
            Simulation trial = scaled(
                    good.cluster().nodes().size() > start.cluster().nodes().size() ? start : good, wanted);
            int got = running(trial.cluster());
            if (got >= wanted) {
                good = trial;
                replicas = wanted;
                stride = Math.min(goal, stride * 2);
                isProven = true;
            } else if (wanted <= replicas + 1) {
                return new Reached(good, Math.min(replicas, got), trial.cluster());
            } else {
                stride = got > replicas ? got - replicas : 1;
            }
        }
        return new Reached(good, replicas, null);
    }

    private Simulation scaled(Simulation simulation, int replicas) {
        Simulation trial = simulation.fork();
        new Operations(trial).scale(key, replicas);
        trial.settle();
        return trial;
    }

    /** A pod that had its node from the start has its place, ready or not. */
    private int running(Cluster cluster) {
        return (int) Replicas.pods(cluster, key).stream()
                .filter(pod -> Replicas.serves(pod) || (pod.isActive() && placedAtStart.contains(pod.uid())))
                .count();
    }

    private @Nullable Finding why(Reached reached) {
        Cluster stuck = reached.stuck();
        if (stuck == null) {
            return null;
        }
        return Consequences.diagnosed(stuck, List.of(Owners.topOf(stuck, Objects.requireNonNull(stuck.get(key)))))
                .stream()
                .findFirst()
                .map(finding -> new Consequences(before).weighed(stuck, finding))
                .orElseGet(() -> Explanation.of(
                                key,
                                Code.NOT_MODELLED,
                                Status.UNKNOWN,
                                "gets no further replica, and berth cannot tell why")
                        .finding());
    }

    /** Doubles the nodes until they are enough, then halves the gap. Where twice as many gain nothing, none will. */
    private Capacity.MoreNodes fewestNodes(Reached now, int goal, NodeModel like) {
        int tooFew = 0;
        int enough = 1;
        Reached best = now;
        Reached trial = withNodes(now, like, enough, goal);
        while (trial.stuck() != null) {
            boolean gained = trial.replicas() > best.replicas();
            best = trial;
            if (!gained && enough >= FIRST_STRIDE) {
                return new Capacity.MoreNodes(like, null, best.replicas(), why(best));
            }
            tooFew = enough;
            enough *= 2;
            trial = withNodes(now, like, enough, goal);
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (withNodes(now, like, middle, goal).stuck() == null) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return new Capacity.MoreNodes(like, enough, goal, null);
    }

    /** The nodes rest first, so that DaemonSets and pods that were Pending take their share. */
    private Reached withNodes(Reached now, NodeModel like, int count, int goal) {
        Simulation fork = scaled(now.simulation(), now.replicas());
        NodeCopies.add(fork, like, count);
        fork.settle();
        return climb(fork, goal, Integer.MAX_VALUE);
    }
}
