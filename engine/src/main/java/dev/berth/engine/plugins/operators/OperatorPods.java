package dev.berth.engine.plugins.operators;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;
import java.util.regex.Pattern;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Stands in for the controllers that berth does not run: a pod of theirs that is put off its node gets a like
 * replacement. In a served cluster the real operator may be running, so this one is not.
 */
public final class OperatorPods extends NamedController implements Assumer, Guarantor {
    private static final Memo<PMap<Key, Pod>> LEAVERS = new Memo<>(HashTreePMap.empty());

    public OperatorPods() {
        super("operator", Kinds.POD);
    }

    @Override
    public boolean runsWith(Options options) {
        return !options.served();
    }

    @Override
    public void start(WorkQueue queue) {}

    @Override
    public void observe(Change change, WorkQueue queue) {
        Pod pod = Kinds.POD.cast(change.latest());
        boolean leaves =
                change.before() instanceof Pod was && was.isActive() && (change.isRemoval() || !pod.isActive());
        if (leaves && pod.is("DisruptionTarget") && isReplaced(queue.cluster(), pod)) {
            queue.remember(LEAVERS, queue.recall(LEAVERS).plus(pod.key(), pod));
        }
        if ((leaves || change.isRemoval()) && queue.recall(LEAVERS).containsKey(pod.key())) {
            queue.enqueue(pod.key());
        }
    }

    /** A pod whose name was not generated keeps it, and so has to be gone first, as a StatefulSet's has. */
    @Override
    public void reconcile(Key key, Api api) {
        Pod old = api.recall(LEAVERS).get(key);
        if (old == null
                || (keepsName(old)
                        && api.cluster().get(key) instanceof Pod there
                        && there.uid().equals(old.uid()))) {
            return;
        }
        if (!keepsName(old) || api.cluster().get(key) == null) {
            api.create(like(old));
        }
        api.remember(LEAVERS, api.recall(LEAVERS).minus(key));
    }

    /** An eviction is all that an audit tells of. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        boolean bears = write.subresource().equals(Write.EVICTION) || (write.creates() && !write.byUser());
        if (bears && write.object() instanceof Pod pod && isReplaced(premises.cluster(), pod)) {
            premises.assume(
                    new Assumption(Owners.topOf(premises.cluster(), pod), Assumption.Why.OPERATOR_REPLACES_PODS));
        }
    }

    /** A pod that runs to its end, or that belongs to one node, is not one of a set that somebody keeps up. */
    private static boolean isReplaced(Cluster cluster, Pod pod) {
        OwnerReference owner = pod.controller();
        return owner != null
                && !cluster.controlPlane().models(owner.key(pod.namespace()).kind())
                && pod.restartPolicy().equals("Always")
                && like(pod).intendedNode().isEmpty();
    }

    private static boolean keepsName(Pod pod) {
        return pod.generateName().isEmpty() || !pod.name().matches(Pattern.quote(pod.generateName()) + "[a-z0-9]{5}");
    }

    private static Pod like(Pod pod) {
        JsonObject metadata = Kinds.POD
                .skeleton(pod.namespace(), keepsName(pod) ? pod.name() : "")
                .object("metadata")
                .withAll(pod.metadata().only(List.of("generateName", "labels", "annotations", "ownerReferences")));
        return Kinds.POD.view(pod.json()
                .without("status")
                .with("metadata", metadata)
                .edit("spec", spec -> spec.withoutAll(List.of("nodeName", "ephemeralContainers", "schedulingGates"))));
    }
}
