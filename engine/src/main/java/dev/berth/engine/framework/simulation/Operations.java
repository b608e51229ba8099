package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.patch.KubectlApply;
import dev.berth.engine.core.patch.PatchException;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What people do to a cluster, each as the requests that kubectl would send. Controllers do not run until the
 * simulation is settled. Each throws {@link ApiException} where kubectl would fail.
 */
public final class Operations {
    private static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    private final Simulation simulation;

    public Operations(Simulation simulation) {
        this.simulation = simulation;
    }

    /** A three-way {@code kubectl apply}. The manifest must name its namespace, if its kind has one. */
    public Written apply(KubeObject manifest) {
        KubeObject live = simulation.cluster().get(manifest.key());
        if (live == null) {
            return simulation.create(manifest.kind().view(patched(() -> KubectlApply.apply(null, manifest.json()))));
        }
        return edit(live.key(), json -> KubectlApply.apply(json, manifest.json()));
    }

    /** Rewrites the stored object, status aside. */
    public Written edit(Key key, UnaryOperator<JsonObject> edit) {
        return simulation.update(edited(key, edit));
    }

    public Written editStatus(Key key, UnaryOperator<JsonObject> edit) {
        return simulation.write(cluster -> WritePath.updateStatus(cluster, edited(key, edit)));
    }

    public Written resize(Key pod, UnaryOperator<JsonObject> edit) {
        return simulation.write(cluster -> WritePath.resize(cluster, Kinds.POD.cast(edited(pod, edit))));
    }

    public Written scale(Key key, int replicas) {
        if (!(get(key) instanceof ReplicatedWorkload)) {
            throw ApiException.badRequest("a " + key.kind().name() + " cannot be scaled");
        }
        KubeObject scaled = edited(key, json -> json.withIn("spec", "replicas", replicas));
        return simulation.write(cluster -> WritePath.scale(cluster, scaled));
    }

    /** {@code kubectl rollout restart}. */
    public Written restart(Key key) {
        if (rolling(key, "restarted").isPaused()) {
            throw ApiException.badRequest("can't restart paused deployment (run rollout resume first)");
        }
        // Virtual time may not have moved since the last restart, and the template has to differ.
        Instant last =
                Times.parse(((Workload) get(key)).template().annotations().getOrEmpty(RESTARTED_AT));
        Instant now = simulation.cluster().now();
        String stamp = Times.format(last == null || now.isAfter(last.plusSeconds(1)) ? now : last.plusSeconds(1));
        return editTemplate(key, Metadata.annotations(notes -> notes.with(RESTARTED_AT, stamp)));
    }

    /** {@code kubectl rollout undo}, to that revision, or for 0 to the one before the newest. */
    Written undo(Key key, long revision) {
        RollingWorkload workload = rolling(key, "rolled back");
        if (workload.isPaused()) {
            throw ApiException.badRequest("you cannot rollback a paused deployment");
        }
        NavigableMap<Long, PodTemplate> history = workload.history();
        if (revision == 0 && history.size() < 2) {
            throw ApiException.badRequest("no rollout history found for " + get(key));
        }
        PodTemplate earlier = history.get(revision == 0 ? history.lowerKey(history.lastKey()) : Long.valueOf(revision));
        if (earlier == null) {
            throw ApiException.badRequest("unable to find specified revision " + revision + " in history");
        }
        return editTemplate(key, current -> earlier.json());
    }

    RollingWorkload rolling(Key key, String participle) {
        if (get(key) instanceof Workload workload
                && WorkloadModel.of(simulation.cluster(), workload) instanceof RollingWorkload rolling) {
            return rolling;
        }
        throw ApiException.badRequest("a " + key.kind().name() + " cannot be " + participle);
    }

    /** {@code kubectl rollout pause} or {@code resume}, which fail where there is nothing to change. */
    Written pause(Key key, boolean paused) {
        if (!(get(key) instanceof Workload workload
                && WorkloadModel.of(simulation.cluster(), workload) instanceof RollingWorkload rolling
                && rolling.canPause())) {
            throw ApiException.badRequest("a " + key.kind().name() + " cannot be paused");
        }
        if (rolling.isPaused() == paused) {
            throw ApiException.badRequest(key + (paused ? " is already paused" : " is not paused"));
        }
        return edit(key, json -> json.withIn("spec", "paused", paused ? true : null));
    }

    /** A null value removes the label. */
    public Written label(Key key, String label, @Nullable String value) {
        return edit(key, json -> json.edit("metadata", meta -> meta.withIn("labels", label, value)));
    }

    /** Replaces a taint of the same key and effect. */
    public Written taint(String node, Taint taint) {
        return editTaints(node, taints -> {
            taints.removeIf(old -> old.string("key").equals(taint.key())
                    && old.string("effect").equals(taint.effect()));
            taints.add(0, taint.toJson());
        });
    }

    /** An empty effect stands for any. */
    public Written untaint(String node, String key, String effect) {
        return editTaints(node, taints -> {
            if (!taints.removeIf(old -> old.string("key").equals(key)
                    && (effect.isEmpty() || old.string("effect").equals(effect)))) {
                throw ApiException.badRequest(
                        "taint \"" + key + (effect.isEmpty() ? "" : ":" + effect) + "\" not found");
            }
        });
    }

    public Written cordon(String node, boolean cordoned) {
        return edit(Kinds.NODE.key("", node), json -> json.withIn("spec", "unschedulable", cordoned ? true : null));
    }

    /** Marks the node as the node controller does once its kubelet has stopped reporting. */
    public Written fail(String node) {
        JsonObject silent = Conditions.of("Ready", false, "NodeStatusUnknown", "Kubelet stopped posting node status.")
                .with("status", "Unknown");
        return editStatus(
                Kinds.NODE.key("", node),
                json -> json.edit(
                        "status",
                        status -> Conditions.set(
                                status, silent, simulation.cluster().now())));
    }

    /**
     * Cordons the nodes, then evicts from one after the other all pods but DaemonSets' and mirror pods. It runs the
     * controllers, since it tries again for as long as that makes a budget allow more.
     */
    public Drain drain(List<String> nodes, Budget budget) {
        nodes.forEach(node -> cordon(node, true));
        return Drain.of(simulation, nodes, LabelSelector.EVERYTHING, budget);
    }

    public KubeObject get(Key key) {
        return WritePath.existing(simulation.cluster(), key);
    }

    /** A pod is its own template. */
    Written editTemplate(Key key, UnaryOperator<JsonObject> edit) {
        List<String> path = get(key) instanceof Workload workload ? workload.templatePath() : List.of();
        return edit(key, json -> json.editAt(path, edit));
    }

    private Written editTaints(String node, Consumer<List<JsonObject>> edit) {
        return edit(
                Kinds.NODE.key("", node),
                json -> json.edit("spec", spec -> {
                    List<JsonObject> taints = new ArrayList<>(spec.objects("taints"));
                    edit.accept(taints);
                    return spec.withNonEmpty("taints", taints);
                }));
    }

    private KubeObject edited(Key key, UnaryOperator<JsonObject> edit) {
        return key.kind().view(patched(() -> edit.apply(get(key).json())));
    }

    private static JsonObject patched(Supplier<JsonObject> patch) {
        try {
            return patch.get();
        } catch (PatchException unfit) {
            throw ApiException.badRequest(String.valueOf(unfit.getMessage()));
        }
    }
}
