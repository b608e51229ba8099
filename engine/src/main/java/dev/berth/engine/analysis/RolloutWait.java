package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Judges a rollout from one look at the cluster after another. It gives up on a finding that is blocked, has lasted as
 * long as its cause could pass, and would still be there once all that is under way has gone well.
 */
public final class RolloutWait {
    /** Controllers answer a write within this time. */
    private static final Duration MOMENT = Duration.ofSeconds(1);

    /** For the rest of an apply to arrive, or for an autoscaler that shows no sign to promise a node. */
    private static final Duration SHORT = Duration.ofSeconds(15);

    private static final Set<Code> MAY_BE_APPLIED = EnumSet.of(
            Code.SERVICE_ACCOUNT_MISSING,
            Code.PRIORITY_CLASS_MISSING,
            Code.RUNTIME_CLASS_MISSING,
            Code.CLAIM_MISSING,
            Code.CLAIM_HAS_NO_CLASS,
            Code.STORAGE_CLASS_MISSING,
            Code.NO_MATCHING_VOLUME,
            Code.NAMED_VOLUME_UNUSABLE,
            Code.QUEUE_MISSING,
            Code.QUEUE_INACTIVE,
            Code.DEVICE_CLASS_MISSING,
            Code.DEVICE_CLAIM_UNUSABLE);

    /** What another program makes, or what a component says while it starts or retries. */
    private static final Set<Code> MAY_RECOVER = EnumSet.of(
            Code.CONFIG_MISSING,
            Code.WEBHOOK_UNAVAILABLE,
            Code.PROVISIONER_ABSENT,
            Code.PROVISIONER_DOWN,
            Code.PROVISIONING_FAILED,
            Code.NODE_PLUGIN_MISSING,
            Code.NO_NODES,
            Code.NODES_UNAVAILABLE,
            Code.CONTROL_PLANE_DOWN);

    /**
     * What one look showed.
     *
     * @param report on the objects that are not ready
     * @param lost those that cannot finish
     */
    public record Look(List<Progress> progress, Report report, List<Key> lost) {
        public boolean isReady() {
            return progress.stream().allMatch(Progress::isReady);
        }

        public boolean isLost() {
            return !lost.isEmpty();
        }

        public List<Finding> findingsOf(Key object) {
            return report.findings().stream()
                    .filter(finding -> finding.object().equals(object))
                    .toList();
        }
    }

    private Map<List<?>, Instant> firstSeen = Map.of();

    public Look at(Cluster cluster, List<Key> objects) {
        List<Progress> progress =
                objects.stream().map(key -> Progress.of(cluster, key)).toList();
        List<Key> unready = progress.stream()
                .filter(each -> !each.isReady())
                .map(Progress::object)
                .toList();
        Report all = Diagnosis.ofRollouts(cluster, unready);
        Report report = all.withFindings(all.findings().stream()
                .filter(finding -> finding.status() != Status.RISK)
                .toList());

        Map<List<?>, Instant> seen = new HashMap<>();
        Function<List<?>, Instant> sighted =
                id -> seen.computeIfAbsent(id, unused -> firstSeen.getOrDefault(id, cluster.now()));
        SortedSet<Key> lost = new TreeSet<>();
        for (Progress each : progress) {
            // `kubectl replace --force` deletes an object and makes it again.
            if (each.stage() == Progress.Stage.ENDED
                    && hasLasted(cluster, sighted.apply(List.of(each.object())), MOMENT)) {
                lost.add(each.object());
            }
        }
        SortedSet<Key> predicted = new TreeSet<>();
        for (Finding finding : report.findings()) {
            if (isGrave(cluster, finding)
                    && isRipe(cluster, finding, sighted.apply(List.of(finding.object(), finding.code())))) {
                (isPredicted(finding) ? predicted : lost).add(finding.object());
            }
        }
        firstSeen = seen;
        lost.addAll(stuckAtBest(cluster, predicted));
        return new Look(progress, report, List.copyOf(lost));
    }

    /** Where berth cannot tell, a Deployment's own deadline decides, as it does for kubectl. */
    private static boolean isGrave(Cluster cluster, Finding finding) {
        return finding.isBlocked()
                || (finding.status() == Status.UNKNOWN
                        && cluster.get(finding.object()) instanceof Workload workload
                        && workload.isPastDeadline());
    }

    private static boolean isRipe(Cluster cluster, Finding finding, Instant seen) {
        Instant since = finding.since() != null && finding.since().isBefore(seen) ? finding.since() : seen;
        return hasLasted(cluster, seen, MOMENT) && hasLasted(cluster, since, patience(cluster, finding));
    }

    private static Duration patience(Cluster cluster, Finding finding) {
        if (MAY_RECOVER.contains(finding.code()) || mayGetANode(cluster, finding)) {
            return Inquiry.GRACE;
        }
        boolean mayPass = MAY_BE_APPLIED.contains(finding.code())
                || finding.code() == Code.REFUSAL_OBSERVED
                || finding.faces(Obstacle.Unplaceable.class);
        return mayPass ? SHORT : MOMENT;
    }

    /** An autoscaler whose pools berth cannot read may take a minute to say that it adds a node. */
    private static boolean mayGetANode(Cluster cluster, Finding finding) {
        Derived<Cluster> facts = new Derived<>(cluster);
        return finding.obstacles().stream()
                .anyMatch(obstacle -> obstacle instanceof Obstacle.Unplaceable stuck
                        && cluster.plugins(NodeProvider.class).stream()
                                .anyMatch(provider ->
                                        !provider.mayAddFor(facts, stuck.pod()).isEmpty()));
    }

    private static boolean hasLasted(Cluster cluster, Instant since, Duration time) {
        return !since.plus(time).isAfter(cluster.now());
    }

    /** Whether berth's model gave it. What the cluster reported, no simulation may overrule. */
    private static boolean isPredicted(Finding finding) {
        return finding.isBlocked()
                && (finding.code() == Code.NOT_READY
                        || finding.faces(Obstacle.Unplaceable.class)
                        || finding.obstacles().stream()
                                .anyMatch(obstacle -> obstacle instanceof Obstacle.Refused refused
                                        && !refused.refusals().isEmpty()));
    }

    /** Those that are still blocked if every pod that has a node gets ready, every running Job ends, and all else rests. */
    private static Set<Key> stuckAtBest(Cluster cluster, SortedSet<Key> objects) {
        if (objects.isEmpty()) {
            return Set.of();
        }
        Cluster best = cluster;
        for (Pod pod : cluster.list(Kinds.POD)) {
            if (!pod.hasNode() || !pod.isActive()) {
                continue;
            }
            if (!pod.restartPolicy().equals("Always")) {
                best = best.without(pod.key());
                Workload job = Workloads.jobOf(cluster, pod);
                best = job == null ? best : best.without(job.key());
            } else if (!pod.isReady()) {
                best = best.with(started(pod, cluster.now()));
            }
        }
        for (String namespace : objects.stream().map(Key::namespace).distinct().toList()) {
            best = Room.recounted(best, namespace);
        }
        Simulation fork = Simulation.of(best, Options.DEFAULT.brief());
        fork.settle();
        return Diagnosis.ofRollouts(fork.cluster(), objects).findings().stream()
                .filter(RolloutWait::isPredicted)
                .map(Finding::object)
                .collect(Collectors.toSet());
    }

    private static Pod started(Pod pod, Instant now) {
        JsonObject ready = JsonObject.of("type", "Ready", "status", "True", "lastTransitionTime", Times.format(now));
        return Kinds.POD.view(pod.json()
                .with(
                        "status",
                        JsonObject.of(
                                "phase", "Running", "startTime", Times.format(now), "conditions", List.of(ready))));
    }
}
