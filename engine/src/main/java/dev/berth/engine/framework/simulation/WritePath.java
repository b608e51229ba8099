package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.admission.Updates;
import dev.berth.engine.framework.controller.Conditions;
import dev.berth.engine.framework.controller.Latest;
import dev.berth.engine.framework.finding.ApiException;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The API server's writes, as pure functions from a cluster to a new one. Users and controllers take this same path.
 * Each function throws {@link ApiException} where the server would answer with an error.
 */
public final class WritePath {
    private static final Latest<JsonObject> SCHEDULED = new Latest<>();

    private WritePath() {}

    public static Written create(Cluster cluster, KubeObject sent) {
        KubeObject given = cluster.controlPlane().view(sent);
        Review review = decoding(given, () -> Admission.review(cluster, identified(cluster, given)));
        if (!review.admitted()) {
            throw review.rejection(given.name().isEmpty() ? given.generateName() : given.name());
        }
        if (!given.resourceVersion().isEmpty()) {
            throw new ApiException(500, "", "resourceVersion should not be set on objects to be created");
        }
        KubeObject existing = cluster.get(review.object().key());
        if (existing != null) {
            throw ApiException.alreadyExists(existing.key(), existing.isTerminating());
        }
        Transaction transaction = new Transaction(cluster);
        transaction.charge(review);
        return transaction.commit(
                transaction.put(null, given.kind(), review.object().json()), review.warnings());
    }

    /** Replaces all but the status. Without a resource version, the update is unconditional. */
    public static Written update(Cluster cluster, KubeObject given) {
        KubeObject stored = current(cluster, given);
        return stored.equals(given)
                ? new Transaction(cluster).commit(stored, List.of())
                : replace(cluster, stored, decoding(given, () -> Updates.review(cluster, stored, given)));
    }

    /** An update of the replicas, through the {@code scale} subresource. */
    public static Written scale(Cluster cluster, KubeObject given) {
        KubeObject stored = current(cluster, given);
        return replace(cluster, stored, decoding(given, () -> Updates.review(cluster, stored, given, Write.SCALE)))
                .through(Write.SCALE);
    }

    /** Replaces the status, and the annotations if any are given. */
    public static Written updateStatus(Cluster cluster, KubeObject given) {
        KubeObject stored = current(cluster, given);
        JsonObject json = withManagedFieldsOf(given, stored).with("status", given.statusJson());
        JsonObject annotations = given.metadata().objectOrNull("annotations");
        return overwrite(
                        cluster,
                        stored,
                        annotations == null ? json : json.withIn("metadata", "annotations", annotations))
                .through(Write.STATUS);
    }

    /** Changes the requests and limits of a pod's containers in place. */
    public static Written resize(Cluster cluster, Pod given) {
        Pod stored = Kinds.POD.cast(current(cluster, given));
        Pod owned = Kinds.POD.view(withManagedFieldsOf(given, stored));
        return replace(cluster, stored, decoding(given, () -> Updates.reviewResize(cluster, owned, given)))
                .through(Write.RESIZE);
    }

    /** Replaces a namespace's {@code spec.finalizers}. A terminating namespace goes with the last of them. */
    public static Written finalizeNamespace(Cluster cluster, Namespace given) {
        KubeObject stored = current(cluster, given);
        List<String> finalizers = given.specJson().strings("finalizers");
        return overwrite(
                cluster, stored, stored.json().with("spec", JsonObject.EMPTY.withNonEmpty("finalizers", finalizers)));
    }

    /** Removes the object, or marks it where a grace period or a finalizer holds it. Dependents are left to the garbage collector. */
    public static Written delete(Cluster cluster, Key key, Deletion options) {
        KubeObject stored = existing(cluster, key);
        return Deletions.delete(new Transaction(cluster), stored, options, cluster.now());
    }

    /** Deletes the pod unless a disruption budget refuses, and counts that against the budget. */
    public static Written evict(Cluster cluster, Key pod, Deletion options) {
        return Evictions.evict(cluster, Kinds.POD.cast(existing(cluster, pod)), options)
                .through(Write.EVICTION);
    }

    public static Written bind(Cluster cluster, Key key, String nodeName) {
        Pod pod = Kinds.POD.cast(existing(cluster, key));
        requireBindable(key, !pod.isTerminating(), "is being deleted, cannot be assigned to a host");
        requireBindable(key, !pod.hasNode(), "is already assigned to node \"" + pod.nodeName() + "\"");
        requireBindable(key, !pod.specJson().has("schedulingGates"), "has non-empty .spec.schedulingGates");
        JsonObject status = SCHEDULED.get(
                List.of(pod.statusJson(), cluster.now()),
                () -> withCondition(pod, "PodScheduled", "", "", cluster.now()).object("status"));
        return overwrite(
                        cluster,
                        pod,
                        withTopology(cluster, pod.json(), nodeName)
                                .with("status", status)
                                .with("spec", pod.specJson().with("nodeName", nodeName)))
                .through(Write.BINDING);
    }

    /** A binding copies the node's zone and region to the pod's labels. */
    private static JsonObject withTopology(Cluster cluster, JsonObject pod, String nodeName) {
        Node node = cluster.hasGate("PodTopologyLabelsAdmission") ? cluster.get(Kinds.NODE, nodeName) : null;
        JsonObject topology = node == null
                ? JsonObject.EMPTY
                : node.metadata().object("labels").only(List.of(Labels.ZONE, Labels.REGION));
        return topology.isEmpty() ? pod : pod.editIn("metadata", "labels", labels -> labels.withAll(topology));
    }

    private static void requireBindable(Key pod, boolean holds, String obstacle) {
        if (!holds) {
            throw ApiException.conflict(
                    Kind.other("v1", "Binding", "pods/binding", true).key(pod.namespace(), pod.name()),
                    "pod " + pod.name() + " " + obstacle);
        }
    }

    static JsonObject withCondition(Pod pod, String type, String reason, String message, Instant now) {
        return pod.json()
                .with("status", Conditions.setOfPod(pod.statusJson(), Conditions.of(type, true, reason, message), now));
    }

    private static Written replace(Cluster cluster, KubeObject stored, Review review) {
        if (!review.admitted()) {
            throw review.rejection(stored.name());
        }
        Transaction transaction = new Transaction(cluster);
        transaction.charge(review);
        return transaction.commit(
                storeOrRelease(transaction, stored, review.object().json()), review.warnings());
    }

    private static Written overwrite(Cluster cluster, KubeObject stored, JsonObject json) {
        Transaction transaction = new Transaction(cluster);
        return transaction.commit(storeOrRelease(transaction, stored, json), List.of());
    }

    /** A write that lets go of the last thing that holds a deleted object removes it. */
    private static KubeObject storeOrRelease(Transaction transaction, KubeObject stored, JsonObject json) {
        return stored.isTerminating() && !Deletions.isHeld(stored.kind(), json)
                ? transaction.remove(stored.kind(), stored.json())
                : transaction.put(stored, stored.kind(), json);
    }

    private static JsonObject withManagedFieldsOf(KubeObject given, KubeObject stored) {
        Json managers = given.metadata().get("managedFields");
        return managers == null ? stored.json() : stored.json().withIn("metadata", "managedFields", managers);
    }

    static KubeObject existing(Cluster cluster, Key key) {
        KubeObject stored = cluster.get(key);
        if (stored == null) {
            throw ApiException.notFound(key);
        }
        return stored;
    }

    /** The stored object, if the given one was made from it. */
    private static KubeObject current(Cluster cluster, KubeObject given) {
        KubeObject stored = existing(cluster, given.key());
        if (!given.uid().isEmpty() && !given.uid().equals(stored.uid())) {
            throw ApiException.conflict(
                    given.key(),
                    "Precondition failed: UID in precondition: " + given.uid() + ", UID in object meta: "
                            + stored.uid());
        }
        if (!given.resourceVersion().isEmpty() && !given.resourceVersion().equals(stored.resourceVersion())) {
            throw ApiException.conflict(
                    given.key(),
                    "the object has been modified; please apply your changes to the latest version and try again");
        }
        return stored;
    }

    private static Review decoding(KubeObject given, Supplier<Review> review) {
        try {
            return review.get();
        } catch (InvalidValueException malformed) {
            Kind<?> kind = given.kind();
            throw ApiException.badRequest(kind.name() + " in version \"" + kind.version() + "\" cannot be handled as a "
                    + kind.name() + ": " + malformed.getMessage());
        }
    }

    /** Gives a new object its name, uid and creation time, whatever the request says of the last two. */
    private static KubeObject identified(Cluster cluster, KubeObject given) {
        String name = given.name();
        String prefix = given.generateName();
        if (name.isEmpty() && !prefix.isEmpty()) {
            long seed = cluster.revision();
            do {
                name = Names.generate(prefix, seed++);
            } while (cluster.get(given.kind().key(given.namespace(), name)) != null);
        }
        JsonObject metadata = given.metadata()
                .with("name", name)
                .with("namespace", given.kind().isNamespaced() ? given.namespace() : null)
                .with("uid", uid(cluster, given.kind().key(given.namespace(), name)))
                .with("creationTimestamp", Times.format(cluster.now()))
                .without("deletionTimestamp")
                .without("deletionGracePeriodSeconds")
                .without("selfLink");
        return given.kind().view(given.json().with("metadata", metadata));
    }

    /** The key and the time go in too, since a cluster that berth once wrote out may be loaded and counted anew. */
    static String uid(Cluster cluster, Key key) {
        long high = new SplittableRandom(cluster.revision()).nextLong();
        long low = new SplittableRandom(
                        high ^ (((long) key.hashCode() << 32) + cluster.now().getEpochSecond()))
                .nextLong();
        return new UUID(((high ^ low) & ~0xF000L) | 0x4000L, (low >>> 2) | Long.MIN_VALUE).toString();
    }
}
