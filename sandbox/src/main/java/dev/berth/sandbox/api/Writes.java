package dev.berth.sandbox.api;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.patch.ApplyConflict;
import dev.berth.engine.core.patch.FieldManager;
import dev.berth.engine.core.patch.PatchException;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.ApiException.Cause;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.engine.plugins.customresources.CustomResources;
import dev.berth.sandbox.catalog.PatchTypes;
import dev.berth.sandbox.catalog.Served;
import dev.berth.sandbox.run.RunningCluster;
import dev.berth.sandbox.wire.Bodies;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Create, update and patch, of an object or of a subresource that takes the whole object. */
record Writes(RunningCluster running) {
    /** The built-in kinds that a PUT may create. */
    private static final Set<String> CREATED_BY_UPDATE = Set.of(
            "ClusterRole",
            "ClusterRoleBinding",
            "Endpoints",
            "Event",
            "Lease",
            "LimitRange",
            "Role",
            "RoleBinding",
            "Service");

    void create(Call call) {
        JsonObject object = new Decoding(call).sent(call.object());
        Written written = call.write(
                running,
                call.isDryRun(),
                cluster -> store(call, cluster, null, manager(call, cluster).update(null, object)));
        reply(call, 201, written);
    }

    void replace(Call call) {
        Served served = call.target().served();
        JsonObject object = new Decoding(call).sent(call.object());
        if (served.isCustom() && !object.object("metadata").has("resourceVersion")) {
            Kind<?> byPlural = Kind.other(served.apiVersion(), served.kind().plural(), "", false);
            throw ApiException.invalid(
                    byPlural.key("", call.target().name()),
                    List.of(Cause.invalid("metadata.resourceVersion", 0, "must be specified for an update")));
        }
        boolean mayCreate =
                !served.isCustom() && CREATED_BY_UPDATE.contains(served.kind().name());
        change(call, mayCreate, (cluster, live) -> manager(call, cluster).update(live, object));
    }

    void patch(Call call) {
        Decoding decoding = new Decoding(call);
        if (call.mediaType().equals(PatchTypes.APPLY)) {
            apply(call, decoding);
            return;
        }
        UnaryOperator<JsonObject> patch =
                Patches.read(call, call.target().served().type());
        change(
                call,
                false,
                (cluster, live) -> manager(call, cluster)
                        .update(live, decoding.patched(patch.apply(Objects.requireNonNull(live)))));
    }

    /** Rewrites the object as the server itself sees fit, in the client's name. */
    Written edit(Call call, UnaryOperator<JsonObject> edit) {
        return call.write(running, call.isDryRun(), cluster -> {
            JsonObject live = call.target().served().present(call.target().existing(cluster));
            return store(call, cluster, live, manager(call, cluster).update(live, edit.apply(live)));
        });
    }

    private void apply(Call call, Decoding decoding) {
        if (call.option("fieldManager").isEmpty()) {
            throw call.invalidOption(Cause.required("fieldManager", "is required for apply patch"));
        }
        JsonObject config = decoding.applied(Bodies.asObject(Bodies.yaml(call.body())));
        change(call, true, (cluster, live) -> {
            try {
                return decoding.defaulted(
                        Bodies.bounded(manager(call, cluster).apply(live, config, call.flag("force"))));
            } catch (PatchException ambiguous) {
                throw decoding.unappliable(config, String.valueOf(ambiguous.getMessage()));
            } catch (ApplyConflict conflict) {
                throw ApiException.applyFailed(conflict);
            }
        });
    }

    private void change(Call call, boolean mayCreate, BiFunction<Cluster, @Nullable JsonObject, JsonObject> wanted) {
        Target target = call.target();
        AtomicBoolean creates = new AtomicBoolean();
        Written written = call.write(running, call.isDryRun(), cluster -> {
            creates.set(mayCreate && target.subresource().isEmpty() && cluster.get(target.key()) == null);
            JsonObject live = creates.get() ? null : target.served().present(target.existing(cluster));
            return store(call, cluster, live, wanted.apply(cluster, live));
        });
        reply(call, creates.get() ? 201 : 200, written);
    }

    private static Written store(Call call, Cluster cluster, @Nullable JsonObject live, JsonObject wanted) {
        Target target = call.target();
        KubeObject object = target.served().stored(wanted);
        if (live == null) {
            requireDefinition(target.served(), cluster);
            return WritePath.create(cluster, object);
        }
        if (target.served().isCustom() && target.subresource().equals("status")) {
            List<Cause> causes = CustomResources.violations(cluster, target.existing(cluster), object);
            if (!causes.isEmpty()) {
                throw ApiException.invalid(object.key(), causes);
            }
        }
        Written written = switch (target.subresource()) {
            case "status", "approval" -> WritePath.updateStatus(cluster, object);
            case "scale" -> WritePath.scale(cluster, object);
            case "resize" -> WritePath.resize(cluster, Kinds.POD.cast(object));
            case "finalize" -> WritePath.finalizeNamespace(cluster, Kinds.NAMESPACE.cast(object));
            default -> WritePath.update(cluster, object);
        };
        KubeObject stored = target.existing(cluster);
        boolean same = !written.removed() && withoutStamps(written.object()).equals(withoutStamps(stored));
        return same ? new Written(cluster, stored, List.of(), written.warnings()) : written;
    }

    private static void requireDefinition(Served served, Cluster cluster) {
        KubeObject definition = cluster.get(CustomDefinition.KIND, served.kind().qualifiedPlural());
        if (served.isCustom() && (definition == null || definition.isTerminating())) {
            throw new ApiException(
                    405, "MethodNotAllowed", "create not allowed while custom resource definition is terminating");
        }
    }

    /** A write that would move only these is none. */
    private static JsonObject withoutStamps(KubeObject object) {
        return object.json()
                .edit(
                        "metadata",
                        metadata -> metadata.without("resourceVersion")
                                .editEach("managedFields", entry -> entry.without("time")));
    }

    private static FieldManager manager(Call call, Cluster cluster) {
        Served served = call.target().served();
        return new FieldManager(
                call.manager(),
                call.target().subresource(),
                served.type(),
                served.resource().hasSubresource("status"),
                cluster.now());
    }

    private void reply(Call call, int status, Written written) {
        call.reply(status, new Presentation(call).object(written.object(), running.now()));
    }
}
