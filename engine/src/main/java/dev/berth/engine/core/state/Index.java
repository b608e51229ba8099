package dev.berth.engine.core.state;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.DeviceClaimReference;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSelector;
import dev.berth.engine.core.model.ReplicaSet;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.VolumeAttachment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to find objects by terms that are derived from them. {@link Cluster#keys} looks a term up. */
public final class Index<T> {
    static final List<Index<?>> ALL = new ArrayList<>();

    private static final ClassValue<Index<?>[]> BY_CLASS = new ClassValue<>() {
        @Override
        protected Index<?>[] computeValue(Class<?> view) {
            return ALL.stream()
                    .filter(index -> index.type.isAssignableFrom(view))
                    .toArray(Index<?>[]::new);
        }
    };

    static final Index<String> BY_OWNER_UID = ofEach(KubeObject.class, Index::ownerUids);
    static final Index<String> PODS_BY_NODE = of(Pod.class, Pod::nodeName);
    static final Index<Boolean> TERMINATING_PODS = of(Pod.class, pod -> pod.isTerminating() ? true : null);
    /** By each word between the hyphens of their names, by which add-ons are known. */
    public static final Index<String> DEPLOYMENTS_BY_WORD =
            ofEach(Deployment.class, deployment -> List.of(deployment.name().split("-", -1)));

    /** The pods that wait for their kubelet to grant a resize. */
    public static final Index<Boolean> RESIZING_PODS = of(Pod.class, pod -> pod.awaitsResize() ? true : null);

    static final Index<Key> PODS_BY_CLAIM = ofEach(Pod.class, Pod::claimKeys);

    /** By namespace, key and value of a label that each pod of theirs has; or else by namespace alone. */
    static final Index<List<String>> BY_SELECTED_LABEL = ofEach(PodSelector.class, Index::soughtLabels);

    public static final Index<String> SERVICES_BY_ADDRESS =
            of(Service.class, service -> service.specJson().stringOrNull("clusterIP"));
    static final Index<Boolean> DOWN_NODES = of(Node.class, node -> node.isDown() ? true : null);
    static final Index<Key> EVENTS_BY_SUBJECT = of(Event.class, Event::subject);
    static final Index<String> ORPHANS_BY_NAMESPACE =
            of(ReplicaSet.class, set -> set.controller() == null ? set.namespace() : null);
    static final Index<String> ATTACHMENTS_BY_NODE = of(VolumeAttachment.class, VolumeAttachment::nodeName);
    static final Index<String> VOLUMES_BY_CLASS = of(PersistentVolume.class, PersistentVolume::className);
    public static final Index<String> ATTACHMENTS_BY_VOLUME = of(VolumeAttachment.class, VolumeAttachment::volumeName);
    public static final Index<Supply> VOLUMES_BY_SUPPLY = ofEach(PersistentVolume.class, Index::supplies);
    public static final Index<String> CLAIMS_BY_VOLUME =
            of(PersistentVolumeClaim.class, claim -> claim.volumeName().isEmpty() ? null : claim.volumeName());

    /** By the name in their claimRef, whatever its uid. */
    public static final Index<Key> VOLUMES_BY_CLAIM = of(PersistentVolume.class, Index::claimRef);

    /** The claims that name no volume yet. */
    public static final Index<String> SEEKING_BY_CLASS =
            of(PersistentVolumeClaim.class, claim -> claim.volumeName().isEmpty() ? claim.className() : null);

    public static final Index<Object> FILED = ofEach(Filed.class, Filed::terms);

    /** By the namespace and the name of each device claim that a pod has. */
    public static final Index<List<String>> PODS_BY_DEVICE_CLAIM = ofEach(Pod.class, Index::deviceClaims);

    /** An access mode that a provisioner has given; with an empty mode, any volume that it made. */
    public record Supply(String provisioner, String accessMode) {}

    /** Its place in {@link #ALL}. */
    final int number = ALL.size();

    /** Of the objects that have terms. */
    final Class<?> type;

    private final Function<@Nullable KubeObject, List<T>> terms;

    private Index(Class<?> type, Function<@Nullable KubeObject, List<T>> terms) {
        this.type = type;
        this.terms = terms;
        ALL.add(this);
    }

    /** Those in which either version of an object may have terms. */
    static Index<?>[] covering(@Nullable KubeObject before, @Nullable KubeObject after) {
        KubeObject latest = after == null ? before : after;
        return latest != null && (before == null || before.getClass() == latest.getClass())
                ? BY_CLASS.get(latest.getClass())
                : ALL.toArray(Index<?>[]::new);
    }

    /** None for an object of another type, or for no object. */
    List<T> termsOf(@Nullable KubeObject object) {
        return terms.apply(object);
    }

    private static <O, T> Index<T> of(Class<O> type, Function<O, @Nullable T> termOf) {
        return new Index<>(type, object -> {
            T term = type.isInstance(object) ? termOf.apply(type.cast(object)) : null;
            return term == null ? List.of() : List.of(term);
        });
    }

    private static <O, T> Index<T> ofEach(Class<O> type, Function<O, List<T>> termsOf) {
        return new Index<>(type, object -> type.isInstance(object) ? termsOf.apply(type.cast(object)) : List.of());
    }

    private static List<String> ownerUids(KubeObject object) {
        List<OwnerReference> owners = object.owners();
        return switch (owners.size()) {
            case 0 -> List.of();
            case 1 -> List.of(owners.get(0).uid());
            default -> owners.stream().map(OwnerReference::uid).toList();
        };
    }

    private static @Nullable Key claimRef(PersistentVolume volume) {
        ClaimReference reference = volume.claimRef();
        return reference == null ? null : reference.key();
    }

    private static List<Supply> supplies(PersistentVolume volume) {
        return volume.provisionedBy().isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(""), volume.accessModes().stream())
                        .map(mode -> new Supply(volume.provisionedBy(), mode))
                        .toList();
    }

    private static List<List<String>> deviceClaims(Pod pod) {
        List<DeviceClaimReference> references = pod.spec().deviceClaims();
        return references.isEmpty()
                ? List.of()
                : references.stream()
                        .map(reference ->
                                List.of(pod.namespace(), Objects.requireNonNullElse(reference.claimIn(pod), "")))
                        .toList();
    }

    private static List<List<String>> soughtLabels(PodSelector object) {
        // In a chart's selectors the last key, app.kubernetes.io/name, is the one that tells its parts apart.
        List<Requirement> requirements = object.selector().requirements();
        for (int i = requirements.size() - 1; i >= 0; i--) {
            Requirement last = requirements.get(i);
            if (last.operator() == Requirement.Operator.IN) {
                return last.values().stream()
                        .map(value -> List.of(object.namespace(), last.key(), value))
                        .toList();
            }
        }
        return List.of(List.of(object.namespace()));
    }
}
