package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.BuiltIns;
import dev.berth.engine.framework.admission.Defaults;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.admission.ReleaseFields;
import dev.berth.engine.plugins.quota.QuotaUsage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** Gives objects that no API server has stored what a cluster would have given them. */
final class HandWritten {
    private HandWritten() {}

    static Cluster complete(Cluster cluster, List<KubeObject> objects) {
        Set<Key> written = new LinkedHashSet<>();
        Cluster completed = cluster;
        for (KubeObject object : objects) {
            if (object.uid().isEmpty() && object.equals(cluster.get(object.key()))) {
                KubeObject stored = stored(object, written.size(), cluster);
                completed =
                        (stored.key().equals(object.key()) ? completed : completed.without(object.key())).with(stored);
                written.add(stored.key());
            }
        }
        if (written.stream()
                .anyMatch(key -> key.kind().equals(Kinds.POD)
                        || key.kind().equals(Kinds.DEPLOYMENT)
                        || key.kind().equals(Kinds.DAEMON_SET))) {
            completed = withBuiltIns(completed);
        }
        for (Key key : written) {
            KubeObject stored = Objects.requireNonNull(completed.get(key));
            KubeObject admitted = admitted(completed, linked(completed, stored, written));
            completed = admitted.equals(stored) ? completed : completed.with(admitted);
        }
        for (ResourceQuota quota : completed.list(Kinds.QUOTA)) {
            if (written.contains(quota.key()) && quota.statusJson().isEmpty()) {
                completed = completed.with(QuotaUsage.recounted(completed, quota));
            }
        }
        return completed;
    }

    /** The same uid in every run. */
    static KubeObject withUid(KubeObject object) {
        String uid = new UUID(object.key().hashCode(), object.key().toString().hashCode()).toString();
        return withMetadata(object, object.metadata().with("uid", uid));
    }

    private static KubeObject stored(KubeObject object, int position, Cluster cluster) {
        JsonObject metadata = object.metadata()
                .with(
                        "name",
                        object.name().isEmpty()
                                ? object.metadata().string("generateName") + Names.suffix(position)
                                : object.name())
                .withDefault("creationTimestamp", Times.format(cluster.now()));
        KubeObject named = ReleaseFields.stripped(cluster, withUid(withMetadata(object, metadata)));
        return cluster.controlPlane().declarationOf(named.kind()) != null
                ? Defaults.apply(cluster.controlPlane(), named)
                : named;
    }

    private static Cluster withBuiltIns(Cluster cluster) {
        Cluster completed = cluster;
        for (KubeObject builtIn : BuiltIns.objects()) {
            completed = completed.get(builtIn.key()) == null ? completed.with(withUid(builtIn)) : completed;
        }
        return completed;
    }

    /** Where uids were left out, a reference goes by name. */
    private static KubeObject linked(Cluster cluster, KubeObject object, Set<Key> written) {
        return withMetadata(object, object.metadata().editEach("ownerReferences", reference -> {
            Key key = Kinds.of(reference.string("apiVersion"), reference.string("kind"), true)
                    .key(object.namespace(), reference.string("name"));
            KubeObject owner = cluster.get(key);
            return owner != null && (written.contains(key) || !reference.has("uid"))
                    ? reference.with("uid", owner.uid())
                    : reference;
        }));
    }

    /** A stated status stands. A pod that names its node and states none is taken to run there. */
    private static KubeObject admitted(Cluster cluster, KubeObject object) {
        boolean unstarted = object.statusJson().string("phase", "Pending").equals("Pending");
        JsonObject json = object.json();
        if (unstarted
                && (object instanceof Pod
                        || (object instanceof Workload workload
                                && workload.generatesSelector()
                                && !object.specJson().has("selector"))
                        || (object instanceof PersistentVolumeClaim
                                && object.statusJson().isEmpty()))) {
            json = json.with(
                    "spec",
                    Admission.review(cluster.without(object.key()), object)
                            .object()
                            .specJson());
        }
        if (object instanceof Pod pod) {
            PriorityClass priority =
                    cluster.get(Kinds.PRIORITY_CLASS, pod.spec().priorityClassName());
            json = priority == null
                    ? json
                    : json.edit(
                            "spec",
                            spec -> spec.withDefault("priority", priority.json().number("value", 0)));
            if (pod.hasNode() && pod.statusJson().isEmpty()) {
                json = json.with("status", JsonObject.of("phase", "Running", "conditions", List.of(holds("Ready"))));
            }
        }
        if (object instanceof Node && !object.statusJson().has("conditions")) {
            json = json.withIn("status", "conditions", List.of(holds("Ready")));
        }
        return object.kind().view(json);
    }

    private static JsonObject holds(String condition) {
        return JsonObject.of("type", condition, "status", "True");
    }

    private static KubeObject withMetadata(KubeObject object, JsonObject metadata) {
        return object.kind().view(object.json().with("metadata", metadata));
    }
}
