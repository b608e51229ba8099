package dev.berth.guard;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Members;
import dev.berth.engine.plugins.affinity.RequiredDuringExecution;
import dev.berth.engine.plugins.affinity.RequiredDuringExecution.Decision;
import dev.berth.guard.Settings.Activity;
import dev.berth.guard.Settings.Evictions;
import dev.berth.sources.live.LiveFeed;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Carries out {@link RequiredDuringExecution} on a real cluster, with the caution that the simulation does not need. */
final class Evictor {
    static final Duration TICK = Duration.ofMillis(500);
    static final int REST = 3;

    private static final int ALWAYS_PLAUSIBLE = 5;
    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final Duration LONGEST_REPLACEMENT = Duration.ofMinutes(2);

    /** The last pod that went on the promise of a replacement, which may need the room that the next one counts on. */
    private record Replaced(Pod pod, Instant deadline) {}

    private final Evictions settings;
    private final List<String> spared;
    private final Writes writes;
    private final Metrics metrics;
    private final Log log;
    private final Set<Key> annotated = ConcurrentHashMap.newKeySet();

    /** When each misplaced pod, by uid, may next be tried. */
    private final Map<String, Instant> due = new HashMap<>();

    private Instant nextTurn = Instant.MIN;
    private @Nullable Replaced replaced;
    private boolean halted;

    Evictor(Evictions settings, List<String> spared, Writes writes, Metrics metrics, Log log) {
        this.settings = settings;
        this.spared = spared;
        this.writes = writes;
        this.metrics = metrics;
        this.log = log;
    }

    void start(Cluster cluster) {
        cluster.list(Kinds.POD).stream().filter(this::isSubject).forEach(pod -> annotated.add(pod.key()));
    }

    /** Called on the mirror's threads. */
    void observe(Change change) {
        if (change.after() instanceof Pod pod && isSubject(pod)) {
            annotated.add(pod.key());
        } else {
            annotated.remove(change.key());
        }
    }

    /** A replica that does not lead counts the grace period all the same. */
    void tick(Cluster cluster, boolean leads) {
        Instant now = cluster.now();
        List<Pod> running = annotated.stream()
                .sorted()
                .map(cluster::get)
                .filter(Objects::nonNull)
                .map(Kinds.POD::cast)
                .filter(pod -> pod.isActive() && pod.hasNode())
                .toList();
        List<Pod> misplaced = running.stream()
                .filter(pod -> RequiredDuringExecution.isMisplaced(cluster, pod))
                .toList();
        due.keySet().retainAll(misplaced.stream().map(Pod::uid).collect(Collectors.toSet()));
        misplaced.forEach(pod -> due.putIfAbsent(pod.uid(), now.plus(settings.grace())));
        if (!leads) {
            halted = false;
            metrics.evictorHalted.set(0);
            return;
        }
        if (nextTurn.isAfter(now)) {
            return;
        }
        List<Pod> going = misplaced.stream()
                .filter(pod -> RequiredDuringExecution.decide(cluster, pod) == Decision.EVICT)
                .toList();
        if (isPlausible(going, running.size(), now)) {
            boolean awaits = awaitsReplacement(cluster);
            going.stream()
                    .filter(pod -> !dueOf(pod).isAfter(now) && !(awaits && needsReplacement(pod)))
                    .min(Comparator.comparing(this::dueOf))
                    .ifPresent(pod -> evict(pod, now));
        }
    }

    private Instant dueOf(Pod pod) {
        return Objects.requireNonNull(due.get(pod.uid()));
    }

    private boolean isSubject(Pod pod) {
        return pod.annotations().has(RequiredDuringExecution.ANNOTATION) && !spared.contains(pod.namespace());
    }

    private static boolean needsReplacement(Pod pod) {
        return pod.annotations()
                .getOrEmpty(RequiredDuringExecution.ANNOTATION)
                .equals(RequiredDuringExecution.IF_REPLACEABLE);
    }

    /** A labeller gone wrong looks just like every node changing at once. */
    private boolean isPlausible(List<Pod> going, int running, Instant now) {
        boolean implausible =
                going.size() > ALWAYS_PLAUSIBLE && 100L * going.size() > (long) settings.mostPercent() * running;
        if (implausible && !halted) {
            String why =
                    going.size() + " of the " + running + " annotated pods would be evicted at once, which is over "
                            + settings.mostPercent() + "%. Restore the node labels, or raise --eviction-limit";
            log.warn("stopped evicting", "why", why);
            if (settings.activity() == Activity.ON) {
                record(going.get(0), "EvictionsHalted", why, now);
            }
        } else if (halted && !implausible) {
            log.info("resumed evicting");
        }
        halted = implausible;
        metrics.evictorHalted.set(halted ? 1 : 0);
        return !halted;
    }

    private boolean awaitsReplacement(Cluster cluster) {
        if (replaced == null
                || replaced.deadline().isBefore(cluster.now())
                || !(cluster.controllerOf(replaced.pod()) instanceof Workload owner)) {
            return false;
        }
        String uid = replaced.pod().uid();
        boolean awaits = !Demand.of(cluster, owner).isEmpty()
                || Members.pods(cluster, owner).stream()
                        .anyMatch(pod -> pod.uid().equals(uid) || (pod.isActive() && !pod.hasNode()));
        replaced = awaits ? replaced : null;
        return awaits;
    }

    private void evict(Pod pod, Instant now) {
        nextTurn = now.plus(settings.interval());
        due.put(pod.uid(), Instant.MAX);
        if (settings.activity() == Activity.DRY_RUN) {
            metrics.evictions.labelValues("dry-run").inc();
            log.info("would evict", "object", pod.key().toString(), "node", pod.nodeName());
            return;
        }
        try {
            writes.post(
                    LiveFeed.pathOf(pod.key()) + "/eviction",
                    JsonObject.of("apiVersion", "policy/v1")
                            .with("kind", "Eviction")
                            .with("metadata", JsonObject.of("namespace", pod.namespace(), "name", pod.name()))
                            .with("deleteOptions", JsonObject.of("preconditions", JsonObject.of("uid", pod.uid()))));
        } catch (WriteFailure failure) {
            due.put(pod.uid(), now.plus(RETRY));
            boolean refused = failure.code() == WriteFailure.TOO_MANY_REQUESTS;
            metrics.evictions.labelValues(refused ? "refused" : "failed").inc();
            log.warn("could not evict", "object", pod.key().toString(), "why", String.valueOf(failure.getMessage()));
            return;
        }
        replaced = needsReplacement(pod) ? new Replaced(pod, now.plus(LONGEST_REPLACEMENT)) : replaced;
        metrics.evictions.labelValues("done").inc();
        log.info("evicted", "object", pod.key().toString(), "node", pod.nodeName());
        record(pod, "Evicted", RequiredDuringExecution.evictionMessage(pod), now);
    }

    private void record(Pod pod, String reason, String message, Instant now) {
        String time = Times.format(now);
        try {
            writes.post(
                    LiveFeed.pathOf(Kinds.EVENT.key(pod.namespace(), "")),
                    JsonObject.of("apiVersion", "v1")
                            .with("kind", "Event")
                            .with(
                                    "metadata",
                                    JsonObject.of("namespace", pod.namespace(), "generateName", pod.name() + "-"))
                            .with("involvedObject", pod.reference())
                            .with("source", JsonObject.of("component", Guard.NAME))
                            .with("type", "Warning")
                            .with("reason", reason)
                            .with("message", message)
                            .with("firstTimestamp", time)
                            .with("lastTimestamp", time)
                            .with("count", 1));
        } catch (WriteFailure failure) {
            log.failure("could not record an event for " + pod.key(), failure);
        }
    }
}
