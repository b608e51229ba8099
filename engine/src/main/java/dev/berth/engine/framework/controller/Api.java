package dev.berth.engine.framework.controller;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a controller may do while it reconciles. Writes take the same path as a user's, so each may throw {@code
 * ApiException}; {@link #cluster} shows them at once.
 */
public interface Api extends WorkQueue {
    /** The cluster as it was read, before anything was simulated. */
    Cluster observed();

    /** Gives the object as stored, with its generated name and uid. */
    <T extends KubeObject> T create(T object);

    /** Rewrites the stored tree of the object, status aside. An edit that changes nothing is no write. */
    void edit(Key key, UnaryOperator<JsonObject> edit);

    /** Rewrites the {@code status} of the stored object. An edit that changes nothing is no write. */
    default void editStatus(Key key, UnaryOperator<JsonObject> edit) {
        editThroughStatus(key, object -> object.edit("status", edit));
    }

    /** Rewrites the whole tree as a write to its status, which takes the annotations too and is no new generation. */
    void editThroughStatus(Key key, UnaryOperator<JsonObject> edit);

    /** Sets the replicas through the {@code scale} subresource. */
    void scale(Key key, int replicas);

    /** Deletes with the object's own grace period, and assumes that admission agrees. One that is gone is no error. */
    void delete(Key key);

    /** The same for a controller that copes with a refusal by admission. */
    void deleteIfAdmitted(Key key);

    /** Deletes with no grace period. Finalizers still hold the object. */
    void deleteNow(Key key);

    /** Deletes the object's dependents first. */
    void deleteInForeground(Key key);

    /** Lets a terminating namespace go, once it is empty. */
    void finalizeNamespace(String name);

    void bind(Pod pod, String nodeName);

    /** Deletes the pod unless a disruption budget refuses. */
    void evict(Pod pod);

    /** Records a Normal event. A repeat raises the count of the first. */
    void inform(KubeObject subject, String reason, String message);

    /** Records a Warning event. A repeat raises the count of the first. */
    void warn(KubeObject subject, String reason, String message);

    /** The same, with events that name another component than {@link Controller#name}, such as a provisioner. */
    Api reportingAs(String component);

    /**
     * Has the key being reconciled run again at that time, unless it runs earlier. Each run starts with no timer, and
     * the earliest time asked for wins. The cluster does not rest before a timer that is due within the hour, so never
     * poll with it.
     */
    void runAgainAt(Instant time);

    /** A seeded choice from 0 up to the bound, for the ties that upstream breaks at random. */
    int random(int bound);

    /** For things whose order a race decides upstream: as given, unless the simulation has been seeded anew. */
    <T> List<T> raced(List<T> items);
}
