package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.FreeVolumes;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.VolumeMismatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which volumes can serve one claim. The binder, the scheduler and the diagnosis all ask here. */
public final class VolumeMatcher {
    private static final Comparator<PersistentVolume> BINDER_ORDER = Comparator.<PersistentVolume>comparingInt(
                    volume -> volume.accessModes().size())
            .thenComparing(PersistentVolume::capacity)
            .thenComparing(PersistentVolume::name);

    private final Cluster cluster;
    private final PersistentVolumeClaim claim;
    private final Quantity request;
    private final List<String> accessModes;
    private final LabelSelector selector;
    private final String className;
    private final FreeVolumes free;
    private final List<PersistentVolume> reserved;

    private VolumeMatcher(Cluster cluster, PersistentVolumeClaim claim) {
        this.cluster = cluster;
        this.claim = claim;
        this.request = claim.request();
        this.accessModes = claim.accessModes();
        this.selector = claim.selector();
        this.className = claim.className();
        this.free = cluster.freeVolumes(className);
        this.reserved = cluster.find(Kinds.VOLUME, Index.VOLUMES_BY_CLAIM, claim.key());
        reserved.removeIf(volume -> !Objects.requireNonNull(volume.claimRef()).refersTo(claim));
    }

    /** The claim need not be in the cluster. */
    public static VolumeMatcher of(Cluster cluster, PersistentVolumeClaim claim) {
        return new VolumeMatcher(cluster, claim);
    }

    /** Whether the claim's class leaves the choice of a volume to the scheduler. */
    public static boolean waitsForConsumer(Cluster cluster, PersistentVolumeClaim claim) {
        StorageClass storageClass = cluster.get(Kinds.STORAGE_CLASS, claim.className());
        return storageClass != null && storageClass.waitsForConsumer();
    }

    /** Kubernetes shows a volume's affinity only the node's labels, so a term about its fields is not evaluated. */
    public static boolean reaches(Node node, PersistentVolume volume) {
        NodeSelector affinity = volume.nodeAffinity();
        if (affinity == null) {
            return true;
        }
        for (NodeSelector.Term term : affinity.terms()) {
            if (!term.isEmpty() && allMatch(term.onLabels(), node.labels())) {
                return true;
            }
        }
        return false;
    }

    /** The nodes of which {@link #reaches} holds. */
    public static BitSet nodesReaching(NodeTable nodes, PersistentVolume volume) {
        NodeSelector affinity = volume.nodeAffinity();
        if (affinity == null) {
            return nodes.all();
        }
        BitSet reaching = new BitSet();
        for (NodeSelector.Term term : affinity.terms()) {
            if (!term.isEmpty()) {
                reaching.or(nodes.meetingAll(term.onLabels()));
            }
        }
        return reaching;
    }

    /**
     * Every reason why the volume cannot serve the claim, wherever the pod runs. Kubernetes asks less of a pair that
     * the user has joined: no selector if the claim names the volume, nor a class if the volume names the claim.
     */
    public List<VolumeMismatch> mismatches(PersistentVolume volume) {
        ClaimReference holder = volume.claimRef();
        boolean isReserved = holder != null && holder.refersTo(claim);
        boolean isNamed = claim.volumeName().equals(volume.name());
        List<VolumeMismatch> found = new ArrayList<>(0);
        if (isReserved && isNamed) {
            return found;
        }
        if (holder != null && !isReserved) {
            found.add(new VolumeMismatch.Taken(holder));
        }
        if (volume.isTerminating()) {
            found.add(new VolumeMismatch.Terminating());
        }
        if (!isReserved && !volume.className().equals(className)) {
            found.add(new VolumeMismatch.OtherClass(className, volume.className()));
        }
        addSpecMismatches(volume, found);
        if (!isReserved && !isNamed) {
            if (!selector.matches(volume.labels())) {
                found.add(new VolumeMismatch.NotSelected(selector.requirements().stream()
                        .filter(requirement -> !requirement.matches(volume.labels()))
                        .toList()));
            }
            if (holder == null && !volume.phase().equals("Available")) {
                found.add(new VolumeMismatch.NotAvailable(volume.phase()));
            }
        }
        return found;
    }

    private void addSpecMismatches(PersistentVolume volume, List<VolumeMismatch> found) {
        if (!volume.attributesClassName().equals(claim.attributesClassName())) {
            found.add(
                    new VolumeMismatch.OtherAttributesClass(claim.attributesClassName(), volume.attributesClassName()));
        }
        if (request.exceeds(volume.capacity())) {
            found.add(new VolumeMismatch.TooSmall(request, volume.capacity()));
        }
        if (!volume.volumeMode().equals(claim.volumeMode())) {
            found.add(new VolumeMismatch.OtherVolumeMode(claim.volumeMode(), volume.volumeMode()));
        }
        List<String> offered = volume.accessModes();
        if (!offered.containsAll(accessModes)) {
            found.add(new VolumeMismatch.LacksAccessModes(
                    accessModes.stream().filter(mode -> !offered.contains(mode)).toList()));
        }
    }

    /**
     * The volume that the binder would give a claim that names none: the fewest access modes win, then a reservation,
     * then the smallest size. A claim that waits for a consumer gets only a volume that is reserved for it.
     */
    public @Nullable PersistentVolume bestForBinder() {
        PersistentVolume held =
                reserved.stream().filter(this::fits).min(BINDER_ORDER).orElse(null);
        if (waitsForConsumer(cluster, claim)) {
            return held;
        }
        PersistentVolume best = free.smallestByAccessModes(accessModes, request, this::fits).stream()
                .min(BINDER_ORDER)
                .orElse(null);
        boolean keepsReservation = held != null
                && (best == null
                        || held.accessModes().size() <= best.accessModes().size());
        return keepsReservation ? held : best;
    }

    /** False if {@link #bestOn} gives null for every node, which spares asking. */
    public boolean hasCandidates() {
        return !free.isEmpty() || !reserved.isEmpty();
    }

    /**
     * The volume that the scheduler would give the claim on this node: one reserved for it, or else the smallest.
     *
     * @param excluded names of the volumes that the pod's other claims have taken
     */
    public @Nullable PersistentVolume bestOn(Node node, Set<String> excluded) {
        for (PersistentVolume volume : reserved) {
            if (volume.className().equals(className)
                    && !excluded.contains(volume.name())
                    && mismatches(volume).stream().allMatch(VolumeMismatch.LacksAccessModes.class::isInstance)) {
                return reaches(node, volume) ? volume : null;
            }
        }
        return free.smallestNear(
                node, request, volume -> !excluded.contains(volume.name()) && reaches(node, volume) && fits(volume));
    }

    /** Leaves the candidates on which {@link #bestOn} finds a volume when none is excluded. Claims that ask alike share the work. */
    public void keepServed(BitSet candidates) {
        NodeTable nodes = cluster.nodes();
        IntPredicate serves = node -> bestOn(nodes.node(node), Set.of()) != null;
        if (!hasCandidates()) {
            candidates.clear();
        } else if (reserved.isEmpty()) {
            free.keepServed(candidates, nodes, claim.specJson(), serves);
        } else {
            IntStream.of(candidates.stream().toArray()).filter(serves.negate()).forEach(candidates::clear);
        }
    }

    private boolean fits(PersistentVolume volume) {
        return mismatches(volume).isEmpty();
    }

    private static boolean allMatch(List<Requirement> requirements, Labels labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }
}
