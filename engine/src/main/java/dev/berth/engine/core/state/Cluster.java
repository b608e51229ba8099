package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSelector;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.VolumeAttachment;
import dev.berth.engine.core.model.Webhook;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every object of a cluster at one moment. Each change gives a new value and shares the rest with the old one. */
public final class Cluster {
    private final ControlPlane controlPlane;

    private final ObjectStore objects;
    private final Indexes indexes;
    private final Coverage coverage;
    private final Instant now;
    private final long revision;

    private Cluster(
            ControlPlane controlPlane,
            ObjectStore objects,
            Indexes indexes,
            Coverage coverage,
            Instant now,
            long revision) {
        this.controlPlane = controlPlane;
        this.objects = objects;
        this.indexes = indexes;
        this.coverage = coverage;
        this.now = now;
        this.revision = revision;
    }

    public static Cluster empty(ControlPlane controlPlane) {
        return of(controlPlane, List.of());
    }

    /** Of two objects with one key, the later wins. */
    public static Cluster of(ControlPlane controlPlane, Iterable<? extends KubeObject> objects) {
        return of(controlPlane, objects, Workers.ONE);
    }

    public static Cluster of(ControlPlane controlPlane, Iterable<? extends KubeObject> objects, Workers workers) {
        ObjectStore store = ObjectStore.of(objects, controlPlane);
        return new Cluster(controlPlane, store, Indexes.of(store, workers), Coverage.COMPLETE, Instant.EPOCH, 0);
    }

    public boolean hasGate(String gate) {
        return controlPlane.gates().isEnabled(gate);
    }

    public Release release() {
        return controlPlane.release();
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    /** The plugins of its control plane that implement the interface, in their order. */
    public <T> List<T> plugins(Class<T> role) {
        return controlPlane.plugins(role);
    }

    public Coverage coverage() {
        return coverage;
    }

    /** What is known to be missing from the input, and bears on nearly any answer. */
    public List<Assumption> gaps() {
        return coverage.gaps().stream()
                .filter(gap -> {
                    KindPlugin declared =
                            controlPlane.declarationOf(gap.subject().kind());
                    return declared == null || !declared.isOftenForbidden();
                })
                .toList();
    }

    public Instant now() {
        return now;
    }

    /** The write path's counter, from which it makes resource versions, uids and generated names. */
    public long revision() {
        return revision;
    }

    public Cluster withControlPlane(ControlPlane other) {
        Cluster moved = new Cluster(other, objects, indexes, coverage, now, revision);
        for (Kind<?> kind : other.kinds()) {
            if (controlPlane.declarationOf(kind) == null) {
                for (String namespace : namespacesWith(kind)) {
                    for (Key key : objects.keys(kind, namespace)) {
                        moved = moved.without(key).with(stored(key));
                    }
                }
            }
        }
        return moved;
    }

    /** For whoever reads a cluster: with the control plane that its objects and its coverage show. */
    public Cluster recognized() {
        Cluster known = this;
        for (Recognizer recognizer : plugins(Recognizer.class)) {
            ControlPlane found = recognizer.recognize(known);
            known = found.equals(known.controlPlane) ? known : known.withControlPlane(found);
        }
        return known;
    }

    public Cluster withCoverage(Coverage known) {
        return new Cluster(controlPlane, objects, indexes, known, now, revision);
    }

    public Cluster at(Instant time) {
        return new Cluster(controlPlane, objects, indexes, coverage, time, revision);
    }

    public Cluster withRevision(long counter) {
        return new Cluster(controlPlane, objects, indexes, coverage, now, counter);
    }

    /** Stores the object as it is, with no admission. */
    public Cluster with(KubeObject object) {
        KubeObject typed = controlPlane.view(object);
        return changed(typed.key(), typed);
    }

    public Cluster without(Key key) {
        return changed(key, null);
    }

    public Cluster withAll(Collection<? extends KubeObject> more) {
        Cluster all = this;
        for (KubeObject object : more) {
            all = all.with(object);
        }
        return all;
    }

    public Cluster withoutAll(Collection<? extends KubeObject> gone) {
        Cluster rest = this;
        for (KubeObject object : gone) {
            rest = rest.without(object.key());
        }
        return rest;
    }

    private Cluster changed(Key key, @Nullable KubeObject after) {
        KubeObject before = objects.get(key);
        return new Cluster(
                controlPlane,
                objects.with(key, before, after),
                indexes.updated(this, key, before, after),
                coverage,
                now,
                revision);
    }

    /** The kinds that have objects. */
    public Set<Kind<?>> kinds() {
        return objects.kinds();
    }

    public @Nullable KubeObject get(Key key) {
        if (key.kind().equals(Kinds.NODE)) {
            // Each write of a pod has its node looked up, and the table finds it by hash.
            int node = nodes().indexOf(key.name());
            return node < 0 ? null : nodes().node(node);
        }
        Kind<?> kind = controlPlane.resolve(key.kind());
        // A reference to a plugin's kind can only guess whether that has namespaces.
        return objects.get(
                kind.isNamespaced() == key.kind().isNamespaced() ? key : kind.key(key.namespace(), key.name()));
    }

    public <T extends KubeObject> @Nullable T get(Kind<T> kind, String namespace, String name) {
        KubeObject found = get(kind.key(namespace, name));
        return found == null ? null : kind.cast(found);
    }

    /** For kinds without a namespace. */
    public <T extends KubeObject> @Nullable T get(Kind<T> kind, String name) {
        return get(kind, "", name);
    }

    /** Whether this very object is here, in any version, and not just another of its name. */
    public boolean holds(KubeObject object) {
        KubeObject stored = get(object.key());
        return stored != null && stored.uid().equals(object.uid());
    }

    /** The namespaces that have objects of the kind. */
    public Set<String> namespacesWith(Kind<?> kind) {
        return objects.namespacesWith(kind);
    }

    /** Every object, in key order. */
    public List<KubeObject> objects() {
        return objects.all();
    }

    public int count(Kind<?> kind) {
        return objects.count(kind);
    }

    public int count(Kind<?> kind, String namespace) {
        return objects.keys(kind, namespace).size();
    }

    public <T extends KubeObject> List<T> list(Kind<T> kind) {
        return objects.list(kind);
    }

    public <T extends KubeObject> List<T> list(Kind<T> kind, String namespace) {
        return resolve(kind, objects.keys(kind, namespace));
    }

    /** Works something out from a kind's objects once, until one of them changes. {@code fact} must be a constant. */
    public <K extends KubeObject, T> T derive(Kind<K> kind, Function<List<K>, T> fact) {
        return objects.derive(kind, fact);
    }

    /** The objects of any kind that name this uid as an owner. */
    public List<KubeObject> dependentsOf(String ownerUid) {
        List<KubeObject> found = new ArrayList<>();
        for (Key key : keys(Index.BY_OWNER_UID, ownerUid)) {
            found.add(stored(key));
        }
        return found;
    }

    public <T extends KubeObject> List<T> controlledBy(KubeObject owner, Kind<T> kind) {
        List<T> found = resolve(kind, keys(Index.BY_OWNER_UID, owner.uid()));
        found.removeIf(dependent -> !dependent.isControlledBy(owner));
        return found;
    }

    /** The ReplicaSets that have no controller. */
    public List<ReplicaSet> orphanReplicaSets(String namespace) {
        return resolve(Kinds.REPLICA_SET, keys(Index.ORPHANS_BY_NAMESPACE, namespace));
    }

    /** Null if it has no controller, or if that object is not here. */
    public @Nullable KubeObject controllerOf(KubeObject object) {
        OwnerReference reference = object.controller();
        if (reference == null) {
            return null;
        }
        KubeObject owner = get(reference.key(object.namespace()));
        return owner != null && owner.uid().equals(reference.uid()) ? owner : null;
    }

    /** Finished pods too. */
    public List<Pod> podsOn(String nodeName) {
        return resolve(Kinds.POD, keys(Index.PODS_BY_NODE, nodeName));
    }

    public List<Pod> podsWithoutNode() {
        return podsOn("");
    }

    public boolean hasPodsWithoutNode() {
        return !keys(Index.PODS_BY_NODE, "").isEmpty();
    }

    public List<Node> downNodes() {
        return resolve(Kinds.NODE, keys(Index.DOWN_NODES, true));
    }

    public List<Pod> terminatingPods() {
        return resolve(Kinds.POD, keys(Index.TERMINATING_PODS, true));
    }

    /** Pods that name the claim, whether or not they have a node or have finished. */
    public List<Pod> podsUsing(Key claim) {
        return resolve(Kinds.POD, keys(Index.PODS_BY_CLAIM, claim));
    }

    /** In name order. */
    public List<Pod> podsMatching(String namespace, LabelSelector selector) {
        List<PodGroup> groups = podGroups().matching(namespace, selector);
        groups.addAll(podGroups().spentMatching(namespace, selector));
        return podsOf(groups);
    }

    /** The same without those that are {@linkplain Pod#isSpent spent}. */
    public List<Pod> unspentPodsMatching(String namespace, LabelSelector selector) {
        return podsOf(podGroups().matching(namespace, selector));
    }

    private List<Pod> podsOf(List<PodGroup> groups) {
        List<Pod> pods = new ArrayList<>();
        for (PodGroup group : groups) {
            for (PodGroup.Member member : group.members()) {
                pods.add((Pod) stored(member.key()));
            }
        }
        if (groups.size() > 1) {
            pods.sort((one, other) -> one.name().compareTo(other.name()));
        }
        return pods;
    }

    /** Those of the kind that select a pod with these labels, in name order. */
    public <T extends KubeObject & PodSelector> List<T> selecting(Kind<T> kind, String namespace, Labels labels) {
        if (count(kind, namespace) == 0) {
            return List.of();
        }
        Set<Key> candidates = new TreeSet<>(keys(Index.BY_SELECTED_LABEL, List.of(namespace)));
        labels.forEach(
                (key, value) -> candidates.addAll(keys(Index.BY_SELECTED_LABEL, List.of(namespace, key, value))));
        List<T> found = resolve(kind, candidates);
        found.removeIf(each -> !each.selector().matches(labels));
        return found;
    }

    /** Those of the pod's claims that exist. */
    public List<PersistentVolumeClaim> claimsOf(Pod pod) {
        List<PersistentVolumeClaim> found = new ArrayList<>(0);
        for (Key key : pod.claimKeys()) {
            if (get(key) instanceof PersistentVolumeClaim claim) {
                found.add(claim);
            }
        }
        return found;
    }

    /** Null if the claim names none, or one that is not here. */
    public @Nullable PersistentVolume volumeOf(PersistentVolumeClaim claim) {
        return get(Kinds.VOLUME, claim.volumeName());
    }

    /** Some matching pod that is neither terminating nor spent, and passes the test. It stops at the first, and so is cheap for many replicas. */
    public @Nullable Pod findPod(String namespace, LabelSelector selector, Predicate<Pod> test) {
        for (PodGroup group : podGroups().matching(namespace, selector)) {
            for (PodGroup.Member member : group.isTerminating() ? Set.<PodGroup.Member>of() : group.members()) {
                if (stored(member.key()) instanceof Pod pod && test.test(pod)) {
                    return pod;
                }
            }
        }
        return null;
    }

    public Nominations nominations() {
        return indexes.nominations();
    }

    public PodGroups podGroups() {
        return indexes.groups();
    }

    /** With other nodes in the place of its own, for the scheduler to judge. It is not fit to be written to. */
    public Cluster imagining(NodeTable nodes) {
        return new Cluster(controlPlane, objects, indexes.with(nodes), coverage, now, revision);
    }

    /**
     * With these pods left out of {@link #podsOn}, so that nothing which befalls their nodes reaches them. They keep their room.
     * It is for a trial in which what becomes of them is known already.
     */
    public Cluster overlooking(Collection<Pod> pods) {
        return new Cluster(controlPlane, objects, indexes.overlooking(pods), coverage, now, revision);
    }

    public NodeTable nodes() {
        return indexes.nodes();
    }

    public List<VolumeAttachment> attachmentsOn(String nodeName) {
        return resolve(Kinds.VOLUME_ATTACHMENT, keys(Index.ATTACHMENTS_BY_NODE, nodeName));
    }

    /** The objects that the index files under the term, in key order. */
    public <T> Set<Key> keys(Index<T> index, T term) {
        return indexes.of(index).get(term);
    }

    /** The same objects themselves, of one kind. */
    public <K extends KubeObject, T> List<K> find(Kind<K> kind, Index<T> index, T term) {
        return resolve(kind, keys(index, term));
    }

    /** Every provisioner that has made a volume, in no particular order. */
    public List<String> provisioners() {
        return indexes.of(Index.VOLUMES_BY_SUPPLY)
                .terms()
                .map(term -> ((Index.Supply) term).provisioner())
                .distinct()
                .toList();
    }

    public FreeVolumes freeVolumes(String className) {
        return indexes.freeByClass().getOrDefault(className, FreeVolumes.NONE);
    }

    /** The empty name stands for volumes without a class. */
    public List<PersistentVolume> volumesOfClass(String className) {
        return resolve(Kinds.VOLUME, keys(Index.VOLUMES_BY_CLASS, className));
    }

    /** Oldest first, leaving out those about an earlier object of the same name. */
    public List<Event> eventsAbout(KubeObject subject) {
        List<Event> events = resolve(Kinds.EVENT, keys(Index.EVENTS_BY_SUBJECT, subject.key()));
        events.removeIf(event -> !event.subjectUid().isEmpty()
                && !subject.uid().isEmpty()
                && !event.subjectUid().equals(subject.uid()));
        events.sort(Comparator.comparing(Event::lastSeen));
        return events;
    }

    private <T extends KubeObject> List<T> resolve(Kind<T> kind, Set<Key> keys) {
        List<T> found = new ArrayList<>(keys.size());
        if (keys.isEmpty()) {
            return found;
        }
        for (Key key : keys) {
            if (key.kind().equals(kind)) {
                found.add(kind.cast(stored(key)));
            }
        }
        return found;
    }

    private KubeObject stored(Key key) {
        return Objects.requireNonNull(objects.get(key));
    }

    /** Of both kinds of configuration, the mutating ones first. */
    public Stream<Webhook> webhooks() {
        return Stream.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)
                .flatMap(kind -> list(kind).stream())
                .flatMap(each -> each.webhooks().stream());
    }
}
