package dev.berth.engine.analysis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.admission.UsageLimiter;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.PeriodicWorkload;
import dev.berth.engine.framework.workload.PodAutoscalers;
import dev.berth.engine.framework.workload.Prerequisite;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a {@link QuotaNeed} from what admission charges for each pod. {@link QuotaProof} then plays it. */
public final class QuotaSizing {
    private static final String NEW_QUOTA = "compute";

    private final Cluster cluster;
    private final String namespace;
    private final UsageLimiter limiter;
    private final List<Consumer> consumers = new ArrayList<>();
    private final List<Keeper> keepers = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /**
     * A workload at its maximum.
     *
     * @param next its next pod, and the claims that come and go with that
     * @param live the same for each pod that it has
     * @param lasting the claims that it has yet to make, which outlive their pods
     */
    private record Consumer(
            QuotaNeed.Member member, List<KubeObject> next, List<List<KubeObject>> live, List<Prerequisite> lasting) {}

    /** A workload that keeps ReplicaSets, revisions or Jobs, and will come to have {@code more} like {@code sample} at rest. */
    private record Keeper(KubeObject sample, long more, boolean rolls) {}

    private QuotaSizing(Cluster observed, Cluster cluster, String namespace) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.limiter = Room.limiters(cluster).stream()
                .filter(each -> each.kind().equals(Kinds.QUOTA))
                .findFirst()
                .orElseThrow();
        Growth growth = new Growth(observed, cluster);
        Set<Key> scaled = new HashSet<>();
        for (Workload workload : Workloads.all(cluster)) {
            if (workload.namespace().equals(namespace) && !(cluster.controllerOf(workload) instanceof Workload)) {
                KubeObject autoscaler = autoscalerOf(workload);
                add(workload, autoscaler, growth);
                scaled.add(autoscaler == null ? workload.key() : autoscaler.key());
            }
        }
        cluster.list(Kinds.AUTOSCALER, namespace).stream()
                .filter(autoscaler -> !scaled.contains(autoscaler.key()))
                .forEach(
                        autoscaler -> notes.add(
                                Words.subject(autoscaler.key()) + " scales "
                                        + Words.named(PodAutoscalers.targetOf(autoscaler))
                                        + ", which is missing or is no workload that berth plays. Only the pods that it has now are counted."));
    }

    /** Throws {@link InvalidValueException} if a manifest is refused, or if the namespace's pods were not read. */
    public static QuotaNeed of(Cluster loaded, List<KubeObject> manifests, String namespace) {
        if (!loaded.coverage().knows(Kinds.POD, namespace)) {
            throw new InvalidValueException("berth cannot size a quota without the pods of the namespace " + namespace);
        }
        Map<Key, ResourceQuota> quotas = new LinkedHashMap<>();
        List<KubeObject> others = new ArrayList<>();
        loaded.list(Kinds.QUOTA, namespace).forEach(quota -> quotas.put(quota.key(), quota));
        Simulation start = QuotaProof.roomy(loaded.withoutAll(quotas.values()));
        for (KubeObject manifest : manifests) {
            if (manifest instanceof ResourceQuota quota && quota.namespace().equals(namespace)) {
                quotas.put(quota.key(), quota);
            } else {
                others.add(manifest);
            }
        }
        CapacitySearch.apply(start, others);
        Oversized.hold(start);
        start.settle();
        QuotaSizing sizing = new QuotaSizing(loaded, Oversized.released(start.cluster()), namespace);
        List<QuotaNeed.Sized> sized = quotas.isEmpty()
                ? List.of(sizing.sized(sizing.newQuota(), false))
                : quotas.values().stream()
                        .map(quota -> sizing.sized(quota, true))
                        .toList();
        return QuotaProof.of(
                start,
                namespace,
                sizing.consumers.stream().map(Consumer::member).toList(),
                sized,
                sizing.notes);
    }

    /** One that scales a custom owner stands for the workload under it that has replicas. */
    private @Nullable KubeObject autoscalerOf(Workload workload) {
        if (!(workload instanceof ReplicatedWorkload replicated)) {
            return null;
        }
        Key owner = replicated.replicas() > 0 && workload.kind().equals(Kinds.REPLICA_SET)
                ? Owners.topOf(cluster, workload)
                : workload.key();
        return cluster.list(Kinds.AUTOSCALER, namespace).stream()
                .filter(each -> PodAutoscalers.targetOf(each).equals(workload.key())
                        || PodAutoscalers.targetOf(each).equals(owner))
                .findFirst()
                .orElse(null);
    }

    private void add(Workload stored, @Nullable KubeObject autoscaler, Growth growth) {
        Workload workload = stored;
        if (autoscaler != null && stored instanceof ReplicatedWorkload replicated) {
            int most = Math.max(replicated.replicas(), autoscaler.specJson().integer("maxReplicas", 0));
            workload = (Workload) stored.kind().view(stored.json().withIn("spec", "replicas", most));
        }
        WorkloadModel model = WorkloadModel.of(cluster, workload);
        List<Pod> live = model.pods().stream().filter(pod -> !pod.isFinished()).toList();
        WorkloadModel.Target target = model.target();
        int pods = model instanceof PeriodicWorkload ? Math.max(target.pods(), live.size()) : target.pods();
        WorkloadModel.History kept = model.kept();
        if (kept != null) {
            keepers.add(new Keeper(
                    kept.kind().create(namespace, "any", JsonObject.EMPTY),
                    Math.max(
                            0,
                            kept.most()
                                    - cluster.controlledBy(stored, kept.kind()).size()),
                    model instanceof RollingWorkload));
        }
        if (pods == 0) {
            return;
        }
        Pod next = Kinds.POD.cast(growth.nextPod(workload).object());
        List<KubeObject> together = new ArrayList<>(List.of(next));
        next.spec().volumes().stream()
                .filter(PodVolume::isEphemeral)
                .forEach(volume -> together.add(admitted(volume.claimFor(next))));
        int surge = model instanceof RollingWorkload rolling ? Math.min(pods, rolling.maxSurge()) : 0;
        consumers.add(new Consumer(
                new QuotaNeed.Member(
                        workload.key(),
                        pods,
                        autoscaler == null ? null : autoscaler.key(),
                        surge,
                        surge > 0 && target.fewestReady() >= pods,
                        next.requests()),
                together,
                live.stream().map(this::withClaims).toList(),
                model.prerequisites(pods).stream()
                        .filter(needed -> needed.object() instanceof PersistentVolumeClaim)
                        .map(needed -> new Prerequisite(admitted(needed.object()), needed.count()))
                        .toList()));
    }

    private KubeObject admitted(KubeObject claim) {
        return Admission.review(cluster, claim).object();
    }

    private List<KubeObject> withClaims(Pod pod) {
        return Stream.<KubeObject>concat(Stream.of(pod), cluster.controlledBy(pod, Kinds.CLAIM).stream())
                .toList();
    }

    /** A quota on CPU or memory refuses every pod that does not state it, so those are limited only where all do. */
    private ResourceQuota newQuota() {
        List<KubeObject> objects = new ArrayList<>(cluster.list(Kinds.CLAIM, namespace));
        for (Consumer consumer : consumers) {
            objects.addAll(consumer.next());
            consumer.lasting().forEach(claim -> objects.add(claim.object()));
        }
        cluster.list(Kinds.POD, namespace).stream()
                .filter(pod -> pod.isActive() && !(cluster.controllerOf(pod) instanceof Workload))
                .forEach(objects::add);
        Set<String> names = new TreeSet<>(Set.of(Resources.PODS));
        objects.forEach(
                object -> names.addAll(limiter.charge(object, cluster.now()).names()));
        names.removeIf(name -> !name.startsWith("requests.")
                && !name.startsWith("limits.")
                && !name.equals(Resources.PODS)
                && !name.equals(Kinds.CLAIM.plural()));
        Resources hard = Resources.NONE;
        for (String name : names) {
            List<Key> silent = objects.stream()
                    .filter(object -> object instanceof Pod pod && lacks(pod, name))
                    .map(object -> Owners.topOf(cluster, object))
                    .distinct()
                    .toList();
            if (silent.isEmpty()) {
                hard = hard.with(name, Quantity.ZERO);
            } else {
                notes.add("The quota leaves out " + name + ", since it would refuse the pods of "
                        + Words.some(silent, Words::named)
                        + ", which do not state it. A LimitRange can give them a default.");
            }
        }
        return Kinds.QUOTA.create(namespace, NEW_QUOTA, JsonObject.of("hard", hard.toJson()));
    }

    private static boolean lacks(Pod pod, String name) {
        String resource = name.substring(name.indexOf('.') + 1);
        return (resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY))
                && pod.spec().allContainers().stream()
                        .anyMatch(container -> !(name.startsWith("limits.") ? container.limits() : container.requests())
                                .has(resource));
    }

    private QuotaNeed.Sized sized(ResourceQuota quota, boolean exists) {
        Resources hard = quota.specHard();
        Resources measured = hard.only(this::isUsedByWorkloads);
        Resources used = limiter.recount(cluster, quota).only(measured::has).orElse(measured.times(0));
        Resources atMaximum = used;
        Resources oneMore = Resources.NONE;
        Resources surges = Resources.NONE;
        for (Consumer consumer : consumers) {
            // A rollout must be able to start from pods that are larger than its template.
            Resources each = charge(quota, consumer.next());
            for (List<KubeObject> pod : consumer.live()) {
                Resources held = charge(quota, pod);
                each = each.max(held);
                atMaximum = atMaximum.minus(held);
            }
            atMaximum = atMaximum.plus(each.times(consumer.member().pods()));
            for (Prerequisite claim : consumer.lasting()) {
                atMaximum =
                        atMaximum.plus(charge(quota, List.of(claim.object())).times(claim.count()));
            }
            oneMore = consumer.member().needsSurge() ? oneMore.max(each) : oneMore;
            surges = surges.plus(each.times(consumer.member().surge()));
        }
        for (Keeper keeper : keepers) {
            Resources each = charge(quota, List.of(keeper.sample()));
            atMaximum = atMaximum.plus(each.times(keeper.more()));
            if (keeper.rolls()) {
                oneMore = oneMore.max(each);
                surges = surges.plus(each);
            }
        }
        JsonObject spec = quota.specJson()
                .with(
                        "hard",
                        atMaximum.plus(oneMore).only(measured::has).orElse(hard).toJson());
        return new QuotaNeed.Sized(
                Kinds.QUOTA.create(namespace, quota.name(), spec),
                exists ? measured : null,
                used,
                atMaximum.only(measured::has),
                atMaximum.plus(surges).only(measured::has));
    }

    private boolean isUsedByWorkloads(String resource) {
        ResourceQuota alone =
                Kinds.QUOTA.create(namespace, NEW_QUOTA, JsonObject.of("hard", JsonObject.of(resource, "0")));
        return Stream.of(Kinds.POD, Kinds.CLAIM)
                        .anyMatch(kind -> limiter.covers(alone, kind.create(namespace, "any", JsonObject.EMPTY)))
                || keepers.stream().anyMatch(keeper -> limiter.covers(alone, keeper.sample()));
    }

    private Resources charge(ResourceQuota quota, List<KubeObject> objects) {
        return objects.stream()
                .filter(object -> limiter.covers(quota, object))
                .map(object -> limiter.charge(object, cluster.now()))
                .reduce(Resources.NONE, Resources::plus);
    }
}
