package dev.berth.engine.framework.workload;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.RuntimeClass;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Templates are not pods: webhooks add sidecars, requests and tolerations on the way in. This learns from a workload's
 * live pods what they gained over their template, and gives the same to the pods that berth predicts for it.
 */
public final class LiveGains {
    /** Those that only make pods roll, and those that Kubernetes sets itself. */
    private static final Pattern INERT_ANNOTATION =
            Pattern.compile("(?i)checksum|hash|restartedAt|^kubernetes\\.io/limit-ranger$|^batch\\.kubernetes\\.io/");

    private static final List<String> JOB_LABELS =
            List.of("controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name");

    private final Cluster observed;
    private final Map<Key, Optional<Gain>> byWorkload = new ConcurrentHashMap<>();

    private LiveGains(Cluster observed) {
        this.observed = observed;
    }

    /** Learns from this state of the cluster, whatever becomes of its pods in a fork. */
    public static LiveGains of(Cluster observed) {
        return new LiveGains(observed);
    }

    /** Learns now what it otherwise would when it is first asked, and has admission judge each template once. */
    public LiveGains ofEveryWorkload() {
        for (Workload workload : observed.coverage().simulated() ? List.<Workload>of() : Workloads.all(observed)) {
            Gain gain = byWorkload
                    .computeIfAbsent(workloadOf(workload.key()), this::learn)
                    .orElse(null);
            if (gain != null && workload.equals(observed.controllerOf(gain.donor()))) {
                // Replicas share the verdict, which is kept with their spec.
                var unused = Admission.review(observed, TemplatePods.sample(observed, workload));
            }
        }
        return this;
    }

    /** Takes a pod as its controller submits it. */
    public Pod applyTo(Pod submitted) {
        Gain gain = gainFor(submitted);
        return gain == null || gain.description().isEmpty()
                ? submitted
                : Kinds.POD.view(submitted.json().edit("spec", gain::applyTo));
    }

    /** What such a pod is given, as phrases such as "the container istio-proxy". */
    public List<String> describe(Pod submitted) {
        Gain gain = gainFor(submitted);
        return gain == null ? List.of() : gain.description();
    }

    /** The cluster as it was read. */
    public Cluster observed() {
        return observed;
    }

    /**
     * The live pod that shows what mutating admission does to this one; null if there is none. Annotations are how a
     * template asks for a sidecar, so the live pod must have been sent with the same ones.
     */
    public @Nullable Pod sibling(Pod submitted) {
        Gain gain = gainFor(submitted);
        Labels sent = submitted.annotations();
        return gain != null
                        && sent.keys().stream()
                                .filter(INERT_ANNOTATION.asPredicate().negate())
                                .allMatch(key -> sent.getOrEmpty(key)
                                        .equals(gain.donor().annotations().get(key)))
                ? gain.donor()
                : null;
    }

    /** The same, if it was also made from the same template, and so shows that validating admission lets this one in. */
    public @Nullable Pod twin(Cluster cluster, Pod submitted) {
        Pod sibling = sibling(submitted);
        OwnerReference controller = submitted.controller();
        if (sibling == null || controller == null) {
            return null;
        }
        Key maker = controller.key(submitted.namespace());
        return cluster.get(cluster.get(maker) != null ? maker : workloadOf(maker)) instanceof Workload now
                        && observed.controllerOf(sibling) instanceof Workload then
                        && Templates.same(essence(now), essence(then))
                ? sibling
                : null;
    }

    private static PodTemplate essence(Workload workload) {
        JsonObject labels = workload.template().labels().json().withoutAll(JOB_LABELS);
        return new PodTemplate(workload.template().json().with("metadata", JsonObject.of("labels", labels)));
    }

    private @Nullable Gain gainFor(Pod submitted) {
        OwnerReference controller = submitted.controller();
        if (controller == null || observed.coverage().simulated()) {
            return null;
        }
        return byWorkload
                .computeIfAbsent(workloadOf(controller.key(submitted.namespace())), this::learn)
                .orElse(null);
    }

    /** A ReplicaSet or a Job may be new, so its Deployment or CronJob is found by the name that it was given. */
    private Key workloadOf(Key controller) {
        WorkloadKind<?> creator = Workloads.creatorOf(observed, controller.kind());
        if (creator == null) {
            return controller;
        }
        KubeObject stored = observed.get(controller);
        String parent =
                controller.name().substring(0, Math.max(0, controller.name().lastIndexOf('-')));
        KubeObject top = stored == null
                ? observed.get(creator.kind().key(controller.namespace(), parent))
                : observed.controllerOf(stored);
        return top instanceof Workload ? top.key() : controller;
    }

    private Optional<Gain> learn(Key key) {
        if (!(observed.get(key) instanceof Workload workload)) {
            return Optional.empty();
        }

        Pod donor = null;
        for (Workload maker : Workloads.podCreators(observed, workload)) {
            Predicate<Pod> outdated = WorkloadModel.of(observed, maker).outdated();
            for (Pod pod : Members.selectedPods(observed, maker)) {
                // A pod that was edited after its creation shows more than admission did to it.
                if (pod.controller() != null
                        && pod.generation() <= 1
                        && !outdated.test(pod)
                        && (donor == null || created(pod).compareTo(created(donor)) > 0)) {
                    donor = pod;
                }
            }
        }
        if (donor == null || !(observed.controllerOf(donor) instanceof Workload maker)) {
            return Optional.empty();
        }
        Pod written = TemplatePods.sample(observed, maker);
        if (observed.plugins(PodOracle.class).stream().anyMatch(oracle -> oracle.answersFor(observed, written))) {
            return Optional.empty();
        }
        return Optional.of(Gain.between(
                written.spec(), Admission.filledIn(observed, written), donor, hasEarlierRuntimeClass(donor)));
    }

    /** Its class was written after it, or there is no webhook that could have given it a selector instead. */
    private boolean hasEarlierRuntimeClass(Pod pod) {
        RuntimeClass runtime = observed.get(Kinds.RUNTIME_CLASS, pod.spec().runtimeClassName());
        if (runtime == null) {
            return false;
        }
        Stream<String> writes = Stream.concat(
                Stream.of(runtime.metadata().string("creationTimestamp")),
                runtime.metadata().objects("managedFields").stream().map(entry -> entry.string("time")));
        return writes.anyMatch(time -> time.compareTo(created(pod)) > 0)
                || (observed.coverage().knows(Kinds.MUTATING_WEBHOOKS)
                        && observed.list(Kinds.MUTATING_WEBHOOKS).isEmpty());
    }

    /** Timestamps sort as text, which spares parsing one for each pod of a large cluster. */
    private static String created(Pod pod) {
        return pod.metadata().string("creationTimestamp");
    }
}
