package dev.berth.engine.plugins.nodes;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Turnover;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Turns a node's conditions into taints, and marks the pods of a node that goes down as not ready. */
public final class NodeLifecycle extends NamedController implements Guarantor {
    private static final String PREFIX = "node.kubernetes.io/";

    /** The NoSchedule taint that stands for a condition having a status. */
    private record Symptom(String condition, String status, String taint) {}

    private static final List<Symptom> SYMPTOMS = List.of(
            new Symptom("Ready", "False", Taint.NOT_READY),
            new Symptom("Ready", "Unknown", Taint.UNREACHABLE),
            new Symptom("MemoryPressure", "True", PREFIX + "memory-pressure"),
            new Symptom("DiskPressure", "True", PREFIX + "disk-pressure"),
            new Symptom("PIDPressure", "True", PREFIX + "pid-pressure"),
            new Symptom("NetworkUnavailable", "True", PREFIX + "network-unavailable"));

    /** A made-up key, for taking stock of all nodes. */
    private static final Key SURVEY = Kinds.NODE.key("", "");

    /** Keys of this made-up kind name a node that has just been created. */
    private static final Kind<?> NEWCOMER = Kind.other("berth/v1", "NewNode", "newnodes", false);

    private static final Memo<EvictionHalts> HALTS = new Memo<>(EvictionHalts.NONE);

    public NodeLifecycle() {
        super("node-controller", Kinds.NODE);
    }

    @Override
    public void start(WorkQueue queue) {
        queue.remember(HALTS, EvictionHalts.of(queue.cluster()));
        if (queue.cluster().coverage().simulated()) {
            queue.enqueueAll(queue.cluster().list(Kinds.NODE));
        }
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.isCreation()) {
            queue.enqueue(NEWCOMER.key("", change.key().name()));
        }
        queue.enqueue(change.key());
        boolean isRelevant = queue.recall(HALTS).anyDown()
                || Kinds.NODE.cast(change.latest()).isDown();
        if (isRelevant
                && (change.alters(Kinds.NODE, Node::isDown) || change.alters(Kinds.NODE, EvictionHalts::placeOf))) {
            queue.enqueue(SURVEY);
        }
    }

    @Override
    public int priority(Cluster cluster, Key key) {
        return key.equals(SURVEY) ? 1 : 0;
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (key.equals(SURVEY)) {
            survey(api);
        } else if (api.cluster().get(Kinds.NODE.key("", key.name())) instanceof Node node) {
            if (key.kind().equals(NEWCOMER)) {
                api.edit(
                        node.key(),
                        Metadata.annotations(notes -> notes.withDefault("node.alpha.kubernetes.io/ttl", "0")));
                announce(node, "RegisteredNode", "Registered Node " + node.name() + " in", api);
            } else {
                attend(node, api);
            }
        } else if (!key.kind().equals(NEWCOMER)) {
            announce(
                    Kinds.view(Kinds.NODE.skeleton("", key.name())),
                    "RemovingNode",
                    "Removing Node " + key.name() + " from",
                    api);
        }
    }

    private static void survey(Api api) {
        EvictionHalts halts = EvictionHalts.of(api.cluster());
        if (!halts.equals(api.recall(HALTS))) {
            api.remember(HALTS, halts);
            api.cluster().downNodes().forEach(node -> api.enqueue(node.key()));
        }
    }

    private static void attend(Node node, Api api) {
        Key key = node.key();
        Instant now = api.cluster().now();
        if (node.conditions().isEmpty()) {
            // The first report of a new node's kubelet.
            JsonObject ready =
                    Conditions.of("Ready", true, "KubeletReady", "").with("lastHeartbeatTime", Times.format(now));
            api.editStatus(key, status -> Conditions.set(status, ready, now));

            return;
        }
        List<JsonObject> taints = taints(node, api.recall(HALTS), now);
        api.edit(
                key,
                json -> json.edit("spec", spec -> spec.withNonEmpty("taints", taints))
                        .editIn("metadata", "labels", NodeLifecycle::withBetaLabels));
        if (node.isDown()) {
            for (Pod pod : api.cluster().podsOn(node.name())) {
                if (pod.isReady()) {
                    api.editStatus(
                            pod.key(), status -> Conditions.set(status, Conditions.of("Ready", false, "", ""), now));
                    api.warn(pod, "NodeNotReady", "Node is not ready");
                }
            }
        }
    }

    private static void announce(KubeObject node, String reason, String what, Api api) {
        api.inform(node, reason, "Node " + node.name() + " event: " + what + " Controller");
    }

    private static List<JsonObject> taints(Node node, EvictionHalts halts, Instant now) {
        Set<Taint> wanted = new LinkedHashSet<>();
        Set<Taint> managed = new HashSet<>();
        boolean hasBegun = node.taints().stream()
                .anyMatch(taint -> taint.effect().equals(Taint.NO_EXECUTE)
                        && (taint.key().equals(Taint.NOT_READY) || taint.key().equals(Taint.UNREACHABLE)));
        boolean evicts = halts.allowsEviction(node, hasBegun);
        for (Symptom symptom : SYMPTOMS) {
            Condition condition = node.condition(symptom.condition());
            boolean shows = condition != null && condition.status().equals(symptom.status());
            manage(new Taint(symptom.taint(), "", Taint.NO_SCHEDULE), shows, managed, wanted);
            if (symptom.condition().equals("Ready")) {
                manage(new Taint(symptom.taint(), "", Taint.NO_EXECUTE), shows && evicts, managed, wanted);
            }
        }
        manage(new Taint(Taint.UNSCHEDULABLE, "", Taint.NO_SCHEDULE), node.isCordoned(), managed, wanted);
        List<JsonObject> taints = new ArrayList<>(node.specJson().objects("taints"));
        taints.removeIf(taint -> managed.contains(Taint.from(taint)) && !wanted.contains(Taint.from(taint)));
        node.taints().forEach(wanted::remove);
        wanted.forEach(taint -> taints.add(taint.toJson().with("timeAdded", Times.format(now))));
        return taints;
    }

    private static void manage(Taint taint, boolean isWanted, Set<Taint> managed, Set<Taint> wanted) {
        managed.add(taint);
        if (isWanted) {
            wanted.add(taint);
        }
    }

    private static JsonObject withBetaLabels(JsonObject labels) {
        JsonObject completed = labels;
        for (String label : List.of(Labels.OS, "kubernetes.io/arch")) {
            completed = labels.has(label) ? completed.with("beta." + label, labels.get(label)) : completed;
        }
        return completed;
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        return turnover.cause() != Turnover.Cause.FAILURE || !EvictionHalts.mayFollowAFailure(turnover.cluster());
    }
}
