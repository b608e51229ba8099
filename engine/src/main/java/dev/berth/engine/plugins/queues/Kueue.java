package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.plugins.priority.Priority;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kueue's kinds, and which Jobs and pods it manages. */
public final class Kueue {
    static final String API = "kueue.x-k8s.io/v1beta2";
    static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";
    static final String PRIORITY_LABEL = "kueue.x-k8s.io/priority-class";
    static final String GROUP_LABEL = "kueue.x-k8s.io/pod-group-name";
    static final String GATE = "kueue.x-k8s.io/admission";
    static final String DEFAULT_QUEUE = "default";
    static final String NEVER = "Never";

    public static final KindSpec<?> FLAVORS = KindSpec.ofAddOn(ResourceFlavor.KIND)
            .provenBy(dump -> dump.list(ClusterQueue.KIND).stream()
                    .anyMatch(queue -> queue.is("Active") && !queue.flavors().isEmpty()));
    public static final KindSpec<?> COHORTS = KindSpec.ofAddOn(Cohort.KIND).validation(QuotaOwner::validate);
    public static final KindSpec<?> CLUSTER_QUEUES = KindSpec.ofAddOn(ClusterQueue.KIND)
            .validation(QuotaOwner::validate)
            .provenBy(dump ->
                    dump.list(LocalQueue.KIND).stream().anyMatch(queue -> queue.is("Active")) || hasReservations(dump));
    public static final KindSpec<?> LOCAL_QUEUES =
            KindSpec.ofAddOn(LocalQueue.KIND).provenBy(dump -> reportsWorkloads(dump) || hasReservations(dump));
    public static final KindSpec<?> PRIORITY_CLASSES = KindSpec.ofAddOn(WorkloadPriorityClass.KIND);
    public static final KindSpec<?> WORKLOADS =
            KindSpec.ofAddOn(QueuedWorkload.KIND).provenBy(Kueue::reportsWorkloads);

    /** Without any one of these, nothing can be said of admission. */
    static final List<Kind<?>> NEEDED =
            List.of(LocalQueue.KIND, ClusterQueue.KIND, ResourceFlavor.KIND, QueuedWorkload.KIND);

    /** The kinds that hand their queue on to the pods or the Jobs that they make. */
    static final List<Kind<?>> HAND_ON = List.of(Kinds.DEPLOYMENT, Kinds.CRON_JOB);

    private Kueue() {}

    private static boolean reportsWorkloads(Cluster dump) {
        return dump.list(ClusterQueue.KIND).stream().anyMatch(ClusterQueue::reportsWorkloads);
    }

    private static boolean hasReservations(Cluster dump) {
        return dump.list(QueuedWorkload.KIND).stream().anyMatch(QueuedWorkload::holdsQuota);
    }

    /** Whether the cluster has queues, and berth has read enough to stand in for Kueue. */
    static boolean isPlayed(Cluster cluster) {
        return cluster.count(ClusterQueue.KIND) + cluster.count(LocalQueue.KIND) > 0
                && NEEDED.stream().allMatch(cluster.coverage()::knows);
    }

    /** None, Hold or HoldAndDrain, of either kind of queue. */
    static String stopPolicy(@Nullable KubeObject queue) {
        return queue == null ? "None" : queue.specJson().string("stopPolicy", "None");
    }

    static String queueName(KubeObject object) {
        return object.labels().getOrEmpty(QUEUE_LABEL);
    }

    /** Whether it is a Job or a pod that waits for Kueue to start it. */
    public static boolean holds(Cluster cluster, KubeObject object) {
        return isStopped(object)
                && (object instanceof Pod || !queueName(object).isEmpty() || workloadOf(cluster, object) != null);
    }

    static boolean isStopped(KubeObject object) {
        Queueable queueable = Queueable.of(object);
        return queueable != null && queueable.isStopped();
    }

    static boolean standsAlone(KubeObject object) {
        Queueable queueable = Queueable.of(object);
        return queueable != null && queueable.standsAlone();
    }

    /** The Workload that stands for it or for its owner. */
    static @Nullable QueuedWorkload workloadOf(Cluster cluster, KubeObject object) {
        if (cluster.count(QueuedWorkload.KIND) == 0) {
            return null;
        }
        OwnerReference owner = object.controller();
        return Stream.of(object.uid(), owner == null || standsAlone(object) ? "" : owner.uid())
                .filter(uid -> !uid.isEmpty())
                .flatMap(uid -> cluster.dependentsOf(uid).stream())
                .filter(QueuedWorkload.class::isInstance)
                .map(QueuedWorkload.class::cast)
                .min(Comparator.comparing(QueuedWorkload::isFinished))
                .orElse(null);
    }

    /** The Jobs and pods that wait for Kueue, and for which it has yet to make a Workload. */
    static List<KubeObject> unlisted(Cluster cluster) {
        return Stream.<KubeObject>concat(cluster.list(Kinds.JOB).stream(), cluster.podsWithoutNode().stream())
                .filter(each -> isStopped(each)
                        && !queueName(each).isEmpty()
                        && standsAlone(each)
                        && !each.isTerminating()
                        && workloadOf(cluster, each) == null)
                .toList();
    }

    /** The Workload that Kueue makes for a Job or a pod. */
    static QueuedWorkload workloadFor(Cluster cluster, KubeObject owner) {
        Queueable queueable = Objects.requireNonNull(Queueable.of(owner));
        JsonObject template = JsonObject.of("spec", queueable.podSpec().json().without("schedulingGates"));
        JsonObject set = JsonObject.of("name", "main", "count", queueable.podCount(), "template", template)
                .with("minCount", queueable.fewestPods());
        String stem = Names.cut(owner.name(), 200);
        String name = "%s-%s-%05x"
                .formatted(
                        owner.kind().name().toLowerCase(Locale.ROOT),
                        stem,
                        owner.uid().hashCode() & 0xfffff);
        // The server may have only the version in which the queues were read.
        KubeObject queue = cluster.get(LocalQueue.KIND, owner.namespace(), queueName(owner));
        String version = queue == null ? API : queue.json().string("apiVersion", API);
        JsonObject spec = JsonObject.of(
                "active",
                true,
                "queueName",
                queueName(owner),
                "priority",
                priority(cluster, owner, queueable.podSpec()),
                "podSets",
                List.of(set));
        return QueuedWorkload.KIND.view(QueuedWorkload.KIND
                .atVersion(version)
                .controlledBy(owner, name, JsonObject.EMPTY)
                .with("spec", spec));
    }

    /** The WorkloadPriorityClass that it names and that does not exist. Kueue then makes no Workload. */
    static @Nullable Key missingPriorityClass(Cluster cluster, KubeObject owner) {
        Key key = WorkloadPriorityClass.KIND.key("", owner.labels().getOrEmpty(PRIORITY_LABEL));
        boolean wereRead = cluster.count(WorkloadPriorityClass.KIND) > 0;
        return wereRead && !key.name().isEmpty() && cluster.get(key) == null ? key : null;
    }

    private static int priority(Cluster cluster, KubeObject owner, PodSpec spec) {
        WorkloadPriorityClass own =
                cluster.get(WorkloadPriorityClass.KIND, owner.labels().getOrEmpty(PRIORITY_LABEL));
        if (own != null) {
            return own.value();
        }
        PriorityClass ofPods = Priority.classFor(cluster, spec.priorityClassName());
        return ofPods == null ? 0 : ofPods.value();
    }
}
