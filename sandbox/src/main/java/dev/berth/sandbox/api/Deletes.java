package dev.berth.sandbox.api;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.simulation.Deletion;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.sandbox.catalog.Definitions;
import dev.berth.sandbox.run.RunningCluster;
import dev.berth.sandbox.wire.Bodies;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Delete and delete-collection. */
final class Deletes {
    /** The built-in kinds whose deletion answers with the object, where others answer with a Status. */
    private static final Set<String> ANSWERING_WITH_OBJECT = Set.of(
            "CSIDriver",
            "CSINode",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "Pod",
            "PodTemplate",
            "ResourceQuota",
            "Service",
            "ServiceAccount",
            "StorageClass",
            "VolumeAttachment");

    private Deletes() {}

    static void one(RunningCluster running, Call call) {
        Target target = call.target();
        JsonObject options = options(call);
        AtomicBoolean removed = new AtomicBoolean();
        KubeObject object = call.write(running, isDryRun(call, options), cluster -> {
                    Written written = delete(cluster, target.existing(cluster), Deletion.from(options));
                    removed.set(written.removed());
                    return written;
                })
                .object();
        Kind<?> kind = target.served().kind();
        if (!removed.get() || (!target.served().isCustom() && ANSWERING_WITH_OBJECT.contains(kind.name()))) {
            call.reply(200, new Presentation(call).object(object, running.now()));
        } else {
            JsonObject details = JsonObject.of("name", object.name(), "kind", kind.plural(), "uid", object.uid())
                    .withNonEmpty("group", kind.group());
            call.reply(200, Replies.success().with("details", details));
        }
    }

    /** One write an object, so that other requests get their turn. */
    static void all(RunningCluster running, Call call) {
        JsonObject options = options(call);
        List<KubeObject> matching = call.target().all(running.cluster()).stream()
                .<KubeObject>map(object -> object)
                .filter(new Filter(call))
                .toList();
        for (KubeObject object : matching) {
            running.write(cluster -> {
                KubeObject stored = cluster.get(object.key());
                return stored == null || isDryRun(call, options)
                        ? new Written(cluster, object, List.of(), List.of())
                        : delete(cluster, stored, Deletion.from(options));
            });
        }
        JsonObject metadata =
                JsonObject.of("resourceVersion", Long.toString(running.cluster().revision()));
        call.reply(200, new Presentation(call).list(matching, metadata, running.now()));
    }

    static boolean isDryRun(Call call, JsonObject options) {
        return call.isDryRun() || !options.array("dryRun").isEmpty();
    }

    /** A definition is held until {@link DefinitionController} has deleted its objects. */
    private static Written delete(Cluster cluster, KubeObject stored, Deletion deletion) {
        if (!stored.kind().equals(CustomDefinition.KIND)
                || stored.isTerminating()
                || stored.finalizers().contains(Definitions.CLEANUP_FINALIZER)) {
            return WritePath.delete(cluster, stored.key(), deletion);
        }
        JsonObject held = Metadata.withFinalizer(Definitions.CLEANUP_FINALIZER).apply(stored.json());
        return WritePath.delete(cluster.with(stored.kind().view(held)), stored.key(), deletion);
    }

    /** DeleteOptions come as the body, or else in the query. */
    private static JsonObject options(Call call) {
        byte[] body = call.body();
        if (body.length > 0) {
            return Bodies.object(body, call.mediaType());
        }
        return JsonObject.of(
                "gracePeriodSeconds",
                        call.option("gracePeriodSeconds").isEmpty() ? null : call.number("gracePeriodSeconds"),
                "orphanDependents", call.option("orphanDependents").isEmpty() ? null : call.flag("orphanDependents"),
                "propagationPolicy", call.option("propagationPolicy"));
    }
}
