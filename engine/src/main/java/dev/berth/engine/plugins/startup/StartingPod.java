package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Readiness;
import dev.berth.engine.plugins.nodes.Defect;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A pod that has a node and is not ready, with what every explanation of that needs. */
record StartingPod(Inquiry inquiry, PodSource source) {
    /** Kubernetes' own default for how long a rollout may make no progress. */
    static final Duration NORMAL = Duration.ofMinutes(10);

    private static final Duration LONGEST = Duration.ofHours(1);

    Pod pod() {
        return source.pod();
    }

    Cluster cluster() {
        return inquiry.cluster();
    }

    @Nullable
    Instant since() {
        return Readiness.unreadySince(pod());
    }

    /** {@code " for 47m"}, or nothing. */
    String duration(@Nullable Instant from) {
        return from == null
                ? ""
                : " for " + Words.duration(Duration.between(from, cluster().now()));
    }

    /** For an error, which a retry or another tool may end in its first moments. */
    Status ofError() {
        return since() == null || inquiry.isOlder(since(), Inquiry.GRACE) ? Status.BLOCKED : Status.WAITING;
    }

    /** For what healthy pods do too, for a while. A Deployment's own deadline counts in place of the normal time. */
    Status ofDelay(@Nullable Instant from, Duration normal, Duration declared) {
        Duration allowed = normal;
        if (cluster().get(source.object()) instanceof Workload workload && workload.progressDeadline() != null) {
            Duration deadline = Collections.min(List.of(workload.progressDeadline(), LONGEST));
            allowed = workload.isPastDeadline() || deadline.compareTo(normal) > 0 ? deadline : normal;
        }
        return inquiry.isOlder(from, Collections.max(List.of(allowed, declared.plus(Inquiry.GRACE))))
                ? Status.BLOCKED
                : Status.WAITING;
    }

    /** The newest of the container's events that has this reason and passes the test. */
    @Nullable
    Event event(Container container, String reason, Predicate<String> message) {
        return cluster().eventsAbout(pod()).stream()
                .filter(event ->
                        event.reason().equals(reason) && event.mayBeAbout(container) && message.test(event.message()))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    Cause said(Event event) {
        return new Cause(pod().key(), "", event.reason() + " " + inquiry.cite(event), true);
    }

    Cause reported(String detail) {
        // The simulated kubelet gives no start time to a pod that it holds.
        boolean isPlayed = pod().startedAt() == null && Defect.in(pod()) != null;
        return new Cause(pod().key(), "status", detail, !isPlayed);
    }

    /** At the template if that sets the field, and else at the pod, which admission gave it. */
    Cause at(Container container, String field, String detail) {
        Container written = source.written().container(container.name());
        Place place = Place.ROOT.field(field.split("\\."));
        return written != null && (place.in(written.json()) != null || place.in(container.json()) == null)
                ? source.at(written.field() + "." + field, detail)
                : new Cause(pod().key(), "spec." + container.field() + "." + field, detail);
    }

    /** The command that shows a container's log, of its present run or of the one before. */
    String logs(Container container, boolean previous) {
        return "`kubectl logs " + pod().name() + " -n " + pod().namespace() + " -c " + container.name()
                + (previous ? " --previous`" : "`");
    }

    String describe() {
        return "`kubectl describe pod " + pod().name() + " -n " + pod().namespace() + "`";
    }

    static String named(Container container) {
        return (container.isInit() && !container.isSidecar() ? "init container " : "container ") + container.name();
    }
}
