package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Derived;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.LiveGains;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of the diagnosis: the cluster, and the answers about it that many findings share. */
public final class Inquiry {
    /** How long controllers and kubelets get to act before their silence means something. */
    public static final Duration GRACE = Duration.ofMinutes(2);

    private final Cluster cluster;
    private final LiveGains gains;
    private final Derived<Cluster> facts;
    private @Nullable List<Pod> leaving;
    private @Nullable Cluster afterLeaving;

    public Inquiry(Cluster cluster) {
        this(cluster, LiveGains.of(cluster));
    }

    Inquiry(Cluster cluster, LiveGains gains) {
        this.cluster = cluster;
        this.facts = new Derived<>(cluster);
        this.gains = gains;
    }

    public LiveGains gains() {
        return gains;
    }

    public Cluster cluster() {
        return cluster;
    }

    public boolean knows(Kind<?> kind) {
        return cluster.coverage().knows(kind);
    }

    /** Whether the object is known not to exist. */
    public boolean lacks(Key key) {
        return cluster.get(key) == null && cluster.coverage().knows(key.kind(), key.namespace());
    }

    /** False where the time is not known. */
    public boolean isOlder(@Nullable Instant time, Duration age) {
        return time != null && time.plus(age).isBefore(cluster.now());
    }

    public String ago(Instant time) {
        return Words.duration(Duration.between(time, cluster.now())) + " ago";
    }

    @Nullable
    public Event lastEvent(KubeObject about, String... reasons) {
        Event last = null;
        for (Event event : cluster.eventsAbout(about)) {
            last = Arrays.asList(reasons).contains(event.reason()) ? event : last;
        }
        return last;
    }

    /** {@code 5m ago: "its message"}. */
    public String cite(Event event) {
        return ago(event.lastSeen()) + ": " + Words.quote(event.message());
    }

    /** For what plugins work out from the cluster once. */
    public Derived<Cluster> facts() {
        return facts;
    }

    /** Pods that are terminating on a live node and within their time, so that their room is about to be free. */
    public List<Pod> leavingPods() {
        if (leaving == null) {
            leaving = cluster.terminatingPods().stream()
                    .filter(pod -> !isOlder(pod.deletionDeadline(), GRACE)
                            && cluster.get(Kinds.NODE.key("", pod.nodeName())) instanceof Node node
                            && !node.isDown())
                    .toList();
        }
        return leaving;
    }

    Cluster withoutLeavingPods() {
        if (afterLeaving == null) {
            afterLeaving = without(leavingPods());
        }
        return afterLeaving;
    }

    public Cluster without(List<Pod> pods) {
        return Scheduler.without(cluster, pods);
    }

    /** The cluster without these pods, with the namespace's quotas counted anew. */
    public Cluster recountedWithout(String namespace, List<Pod> pods) {
        return Room.recounted(without(pods), namespace);
    }
}
