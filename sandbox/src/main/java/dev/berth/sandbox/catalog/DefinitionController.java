package dev.berth.sandbox.catalog;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;

/** Establishes CustomResourceDefinitions, and deletes the objects of one that is deleted before it lets it go. */
public final class DefinitionController implements Controller {
    @Override
    public String name() {
        return "crd-controller";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return kind.group().contains(".");
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(CustomDefinition.KIND));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.key().kind().equals(CustomDefinition.KIND)) {
            queue.enqueue(change.key());
        } else if (change.isRemoval()) {
            queue.enqueueAll(queue.cluster().list(CustomDefinition.KIND), KubeObject::isTerminating);
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        CustomDefinition definition = api.cluster().get(CustomDefinition.KIND, key.name());
        if (definition == null) {
            return;
        }
        if (!definition.isTerminating()) {
            api.editStatus(
                    key, status -> established(definition, status, api.cluster().now()));
            return;
        }
        Kind<?> kind = definition.definedKind();
        for (KubeObject object : api.cluster().list(kind)) {
            api.delete(object.key());
        }
        if (api.cluster().list(kind).isEmpty()) {
            api.edit(key, Metadata.withoutFinalizer(Definitions.CLEANUP_FINALIZER));
        }
    }

    private static JsonObject established(CustomDefinition definition, JsonObject status, Instant now) {
        Set<String> stored = new LinkedHashSet<>(status.strings("storedVersions"));
        stored.add(definition.storageVersion());
        JsonObject named = status.with("acceptedNames", definition.specJson().object("names"))
                .with("storedVersions", stored);
        JsonObject accepted =
                Conditions.set(named, Conditions.of("NamesAccepted", true, "NoConflicts", "no conflicts found"), now);
        return Conditions.set(
                accepted,
                Conditions.of("Established", true, "InitialNamesAccepted", "the initial names have been accepted"),
                now);
    }
}
