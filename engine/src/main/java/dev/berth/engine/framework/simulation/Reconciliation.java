package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.finding.ApiException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A controller's view of the simulation while it reconciles one key. Its events are kept until it is done. */
final class Reconciliation extends ControllerQueue implements Api {
    private final Key subject;
    private final String component;
    private final List<Events.Notice> notices;

    Reconciliation(
            ControlLoop loop, ControllerState state, Key subject, String component, List<Events.Notice> notices) {
        super(loop, state, false);
        this.subject = subject;
        this.component = component;
        this.notices = notices;
    }

    @Override
    public Cluster observed() {
        return loop.gains().observed();
    }

    @Override
    @SuppressWarnings("unchecked") // A kind's view is always of one class.
    public <T extends KubeObject> T create(T object) {
        if (object instanceof Pod && loop.isFull()) {
            throw ApiException.forbidden(object.key(), "berth holds at most " + Simulation.MOST_PODS + " pods");
        }
        return (T) write(WritePath.create(
                cluster(), object instanceof Pod pod ? loop.gains().applyTo(pod) : object));
    }

    @Override
    public void edit(Key key, UnaryOperator<JsonObject> edit) {
        rewrite(key, edit, WritePath::update);
    }

    @Override
    public void editThroughStatus(Key key, UnaryOperator<JsonObject> edit) {
        rewrite(key, edit, WritePath::updateStatus);
    }

    @Override
    public void scale(Key key, int replicas) {
        rewrite(key, json -> json.withIn("spec", "replicas", replicas), WritePath::scale);
    }

    @Override
    public void delete(Key key) {
        delete(key, Deletion.DEFAULT);
    }

    @Override
    public void deleteIfAdmitted(Key key) {
        if (cluster().get(key) != null) {
            write(RequestCheck.passed(cluster(), WritePath.delete(cluster(), key, Deletion.DEFAULT), false));
        }
    }

    @Override
    public void deleteNow(Key key) {
        delete(key, Deletion.NOW);
    }

    @Override
    public void deleteInForeground(Key key) {
        delete(key, Deletion.FOREGROUND);
    }

    @Override
    public void finalizeNamespace(String name) {
        Key key = Kinds.NAMESPACE.key("", name);
        List<String> rest =
                new ArrayList<>(WritePath.existing(cluster(), key).specJson().strings("finalizers"));
        rest.removeIf("kubernetes"::equals);
        rewrite(
                key,
                json -> json.withIn("spec", "finalizers", rest),
                (cluster, namespace) -> WritePath.finalizeNamespace(cluster, Kinds.NAMESPACE.cast(namespace)));
    }

    @Override
    public void bind(Pod pod, String nodeName) {
        write(WritePath.bind(cluster(), pod.key(), nodeName));
    }

    @Override
    public void evict(Pod pod) {
        write(WritePath.evict(cluster(), pod.key(), Deletion.DEFAULT));
    }

    @Override
    public void inform(KubeObject about, String reason, String message) {
        notices.add(new Events.Notice(about, component, "Normal", reason, message));
    }

    @Override
    public void warn(KubeObject about, String reason, String message) {
        notices.add(new Events.Notice(about, component, "Warning", reason, message));
    }

    @Override
    public Api reportingAs(String other) {
        return new Reconciliation(loop, state, subject, other, notices);
    }

    @Override
    public void runAgainAt(Instant time) {
        state.setTimer(subject, time);
    }

    @Override
    public int random(int bound) {
        return loop.random(bound);
    }

    @Override
    public <T> List<T> raced(List<T> items) {
        return loop.raced(items);
    }

    private void delete(Key key, Deletion how) {
        if (cluster().get(key) != null) {
            write(WritePath.delete(cluster(), key, how));
        }
    }

    private void rewrite(Key key, UnaryOperator<JsonObject> edit, BiFunction<Cluster, KubeObject, Written> request) {
        KubeObject stored = WritePath.existing(cluster(), key);
        JsonObject edited = edit.apply(stored.json());
        if (!edited.equals(stored.json())) {
            write(request.apply(cluster(), key.kind().view(edited)));
        }
    }

    private KubeObject write(Written written) {
        loop.commit(written, subject);
        return written.object();
    }
}
