package dev.berth.engine.plugins.namespaces;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.plugins.references.RootCa;
import dev.berth.engine.plugins.serviceaccounts.ServiceAccounts;
import java.util.ArrayList;
import java.util.List;

/** Furnishes each new namespace, and empties one that is deleted. */
public final class NamespaceController implements Controller, Guarantor {

    @Override
    public String name() {
        return "namespace-controller";
    }

    @Override
    public boolean watches(Kind<?> kind) {
        return kind.isNamespaced() || kind.equals(Kinds.NAMESPACE);
    }

    /** A real namespace that is stuck may hold kinds that were not read. */
    @Override
    public void start(WorkQueue queue) {
        if (queue.cluster().coverage().simulated()) {
            queue.enqueueAll(queue.cluster().list(Kinds.NAMESPACE));
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        Key key = change.key();
        if (key.kind().equals(Kinds.NAMESPACE)) {
            if (change.alters(Kinds.NAMESPACE, Namespace::isTerminating)) {
                queue.enqueue(key);
            }
        } else if (change.isRemoval()) {
            Namespace namespace = queue.cluster().get(Kinds.NAMESPACE, key.namespace());
            if (namespace != null
                    && (namespace.isTerminating()
                            || key.kind().equals(Kinds.SERVICE_ACCOUNT)
                            || key.kind().equals(ConfigMap.KIND))) {
                queue.enqueue(namespace.key());
            }
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (api.cluster().get(key) instanceof Namespace namespace) {
            if (namespace.isTerminating()) {
                empty(namespace, api);
            } else {
                furnish(namespace.name(), api);
            }
        }
    }

    /** In upstream each has a controller of its own, so a refusal of one does not hold up the other. */
    private static void furnish(String namespace, Api api) {
        ApiException.tryEach(List.of(ServiceAccounts.defaultIn(namespace), RootCa.in(namespace)), furniture -> {
            if (api.cluster().get(furniture.key()) == null) {
                api.create(furniture);
            }
        });
    }

    /** Pods go first, and the rest only once they are gone. */
    private static void empty(Namespace namespace, Api api) {
        deleteAll(api.cluster().list(Kinds.POD, namespace.name()), api);
        List<KubeObject> left = new ArrayList<>(api.cluster().list(Kinds.POD, namespace.name()));
        if (left.isEmpty()) {
            deleteAll(contents(api.cluster(), namespace), api);
            left.addAll(contents(api.cluster(), namespace));
        }
        api.editStatus(
                namespace.key(),
                status -> NamespaceConditions.of(status, left, api.cluster().now()));
        if (left.isEmpty()) {
            api.finalizeNamespace(namespace.name());
        }
    }

    private static void deleteAll(List<? extends KubeObject> objects, Api api) {
        objects.stream().filter(object -> !object.isTerminating()).forEach(object -> api.delete(object.key()));
    }

    static List<KubeObject> contents(Cluster cluster, Namespace namespace) {
        List<KubeObject> contents = new ArrayList<>();
        cluster.kinds().forEach(kind -> contents.addAll(cluster.list(kind, namespace.name())));
        return contents;
    }
}
