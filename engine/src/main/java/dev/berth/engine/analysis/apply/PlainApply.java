package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.patch.KubectlApply;
import dev.berth.engine.core.patch.ManagedFields;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code kubectl apply}: each object in the order written, going on after one is refused.
 *
 * @param manager null for an apply on the client
 */
record PlainApply(Delivery delivery, @Nullable String manager) implements Applier {
    static final String MANAGER = "kubectl";
    static final String CLIENT_SIDE_MANAGER = "kubectl-client-side-apply";

    @Override
    public String describe() {
        return "kubectl does" + (manager == null ? "" : ", server-side with field manager " + manager);
    }

    @Override
    public void play(Applying run) {
        run.rejections().leadTo("kubectl would apply the other objects, and exit 1.");
        boolean succeeds = true;
        for (KubeObject manifest : delivery.objects()) {
            succeeds &= run.apply(manifest, merge());
        }
        if (succeeds && Boolean.TRUE.equals(delivery.flags().prune())) {
            Pruning.delete(run, leftOver(run.cluster()), live -> false);
        }
    }

    /** Once the server has taken the manifest, kubectl moves over what its client-side apply owned, and sends it again. */
    private Merge merge() {
        if (manager == null) {
            return Merge.KUBECTL;
        }
        Merge first = Merge.serverSide(manager, delivery.flags().forcesConflicts(), other -> false);
        Merge second = Merge.serverSide(manager, true, CLIENT_SIDE_MANAGER::equals);
        return (live, manifest, cluster) -> {
            JsonObject applied = first.of(live, manifest, cluster);
            return live != null && live.annotations().has(KubectlApply.LAST_APPLIED)
                    ? second.of(live, manifest, cluster)
                    : applied;
        };
    }

    /** What was applied in the same way to the same namespaces, and has the labels that all the manifests share. */
    private List<Key> leftOver(Cluster cluster) {
        Set<Key> given = delivery.keys();
        JsonObject shared = delivery.objects().get(0).labels().json();
        for (KubeObject manifest : delivery.objects()) {
            for (String label : shared.keys()) {
                shared = Objects.equals(
                                shared.get(label), manifest.labels().json().get(label))
                        ? shared
                        : shared.without(label);
            }
        }
        LabelSelector selector = LabelSelector.matching(new Labels(shared));
        Set<String> namespaces = given.stream().map(Key::namespace).collect(Collectors.toSet());
        return cluster.kinds().stream()
                .<KubeObject>flatMap(kind -> cluster.list(kind).stream())
                .filter(live -> live.kind().isNamespaced()
                        ? namespaces.contains(live.namespace())
                        : !selector.selectsEverything())
                .filter(live ->
                        !given.contains(live.key()) && live.controller() == null && selector.matches(live.labels()))
                .filter(live -> manager == null
                        ? live.annotations().has(KubectlApply.LAST_APPLIED)
                        : wasAppliedBy(manager, live))
                .map(KubeObject::key)
                .toList();
    }

    /** Whether that manager has applied the object on the server. */
    static boolean wasAppliedBy(String manager, KubeObject live) {
        return ManagedFields.of(live.json()).stream()
                .anyMatch(each -> each.applies() && each.name().equals(manager));
    }
}
