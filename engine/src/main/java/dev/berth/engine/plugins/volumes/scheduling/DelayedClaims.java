package dev.berth.engine.plugins.volumes.scheduling;

import dev.berth.engine.core.model.CsiDriver;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.StorageCapacity;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import dev.berth.engine.plugins.volumes.scheduling.VolumeReason.NoVolumeToBind.Provisioning;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A pod's claims that wait for their consumer. On a node each takes a free volume if it can, or has one provisioned. */
public final class DelayedClaims {
    private static final String NO_VOLUME = "node(s) didn't find available persistent volumes to bind";
    private static final String NO_CAPACITY = "node(s) did not have enough free storage";

    /** Claims that are already being provisioned come first; then the smallest has the first pick. */
    private static final Comparator<PersistentVolumeClaim> IN_TURN = Comparator.comparing(
                    (PersistentVolumeClaim claim) -> claim.selectedNode().isEmpty())
            .thenComparing(PersistentVolumeClaim::request);

    private final CycleState state;
    private final List<PersistentVolumeClaim> claims = new ArrayList<>(0);
    private final List<VolumeMatcher> matchers = new ArrayList<>(0);

    /** What binding a claim on a node takes: this volume, or else provisioning. */
    public record Binding(
            PersistentVolumeClaim claim, @Nullable PersistentVolume volume) {}

    public DelayedClaims(CycleState state) {
        this.state = state;
        for (ClaimUse use : ClaimUse.allOf(state)) {
            PersistentVolumeClaim claim = use.claim();
            if (claim != null && isDelayed(state.cluster(), claim)) {
                claims.add(claim);
            }
        }
        claims.sort(IN_TURN);
        for (PersistentVolumeClaim claim : claims) {
            matchers.add(VolumeMatcher.of(state.cluster(), claim));
        }
    }

    static boolean isDelayed(Cluster cluster, PersistentVolumeClaim claim) {
        return claim.volumeName().isEmpty() && VolumeMatcher.waitsForConsumer(cluster, claim);
    }

    public List<Binding> bindingsOn(int node) {
        List<Binding> bindings = new ArrayList<>(claims.size());
        for (int i = 0; i < claims.size(); i++) {
            bindings.add(new Binding(claims.get(i), volumeFor(i, node)));
        }
        return bindings;
    }

    private @Nullable PersistentVolume volumeFor(int index, int node) {
        if (!claims.get(index).selectedNode().isEmpty() || !matchers.get(index).hasCandidates()) {
            return null;
        }
        Set<String> taken = index == 0 ? Set.of() : new HashSet<>();
        for (int earlier = 0; earlier < index; earlier++) {
            PersistentVolume volume = claims.get(earlier).selectedNode().isEmpty()
                    ? matchers.get(earlier).bestOn(state.nodes().node(node), taken)
                    : null;
            if (volume != null) {
                taken.add(volume.name());
            }
        }
        return matchers.get(index).bestOn(state.nodes().node(node), taken);
    }

    List<Check> checks() {
        List<Check> checks = new ArrayList<>(0);
        for (PersistentVolumeClaim claim : claims) {
            if (!claim.selectedNode().isEmpty()) {
                BitSet selected = state.nodes().named(claim.selectedNode());
                checks.add(new Supply(
                        selected, claims.indexOf(claim), NO_VOLUME, noVolume(claim, Provisioning.OTHER_NODE_SELECTED)));
            }
        }
        for (int i = 0; i < claims.size(); i++) {
            if (!claims.get(i).selectedNode().isEmpty() || state.knows(Kinds.VOLUME)) {
                addChecksOf(i, checks);
            }
        }
        return checks;
    }

    private void addChecksOf(int index, List<Check> checks) {
        PersistentVolumeClaim claim = claims.get(index);
        StorageClass storageClass = Objects.requireNonNull(state.cluster().get(Kinds.STORAGE_CLASS, claim.className()));

        if (!storageClass.provisions()) {
            checks.add(new Supply(new BitSet(), index, NO_VOLUME, noVolume(claim, Provisioning.NO_PROVISIONER)));
            return;
        }
        NodeSelector topologies = storageClass.allowedTopologies();
        if (topologies != null) {
            checks.add(new Supply(
                    state.nodes().matching(topologies),
                    index,
                    NO_VOLUME,
                    noVolume(claim, Provisioning.TOPOLOGY_NOT_ALLOWED)));
        }
        CsiDriver driver = state.cluster().get(Kinds.CSI_DRIVER, storageClass.provisioner());
        if (state.knows(Kinds.CSI_DRIVER)
                && driver != null
                && driver.tracksCapacity()
                && state.knows(Kinds.STORAGE_CAPACITY)) {
            checks.add(capacityCheck(claim, index));
        }
    }

    private Check capacityCheck(PersistentVolumeClaim claim, int index) {
        NodeTable nodes = state.nodes();
        @Nullable Quantity[] largest = new Quantity[nodes.size()];
        BitSet roomy = new BitSet();
        for (StorageCapacity capacity : state.cluster().list(Kinds.STORAGE_CAPACITY)) {
            if (capacity.className().equals(claim.className())) {
                Quantity offered = capacity.largestVolume();
                BitSet covered = nodes.matching(capacity.nodes());
                covered.stream()
                        .forEach(node ->
                                largest[node] = offered.max(Objects.requireNonNullElse(largest[node], offered)));
                if (!claim.request().exceeds(offered)) {
                    roomy.or(covered);
                }
            }
        }
        return new Supply(
                roomy,
                index,
                NO_CAPACITY,
                node -> new VolumeReason.NoStorageCapacity(
                        claim.key(), claim.className(), claim.request(), largest[node]));
    }

    private static IntFunction<NodeReason> noVolume(PersistentVolumeClaim claim, Provisioning why) {
        return node -> new VolumeReason.NoVolumeToBind(claim.key(), why);
    }

    /** One condition of provisioning, which does not matter on a node where a free volume serves. */
    private final class Supply implements Check {
        private final BitSet provisionable;
        private final int index;
        private final String complaint;
        private final IntFunction<NodeReason> reason;

        Supply(BitSet provisionable, int index, String complaint, IntFunction<NodeReason> reason) {
            this.provisionable = provisionable;
            this.index = index;
            this.complaint = complaint;
            this.reason = reason;
        }

        @Override
        public boolean admits(int node, NodeLoad load) {
            return provisionable.get(node) || volumeFor(index, node) != null;
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            // Only the claim with the first pick finds a volume whatever the others take.
            if (index > 0 || !claims.get(index).selectedNode().isEmpty()) {
                Check.super.narrow(candidates, nodes);
                return;
            }
            BitSet needy = (BitSet) candidates.clone();
            needy.andNot(provisionable);
            matchers.get(index).keepServed(needy);
            candidates.and(provisionable);
            candidates.or(needy);
        }

        @Override
        public String complaint() {
            return complaint;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return reason.apply(node);
        }

        @Override
        public BitSet beyondEviction(BitSet failing) {
            return failing;
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }

        @Override
        public String topic() {
            return "delayed";
        }

        @Override
        public void addShortfalls(double[] byNode) {
            for (int node = provisionable.nextClearBit(0);
                    node < byNode.length;
                    node = provisionable.nextClearBit(node + 1)) {
                if (reason.apply(node) instanceof VolumeReason.NoStorageCapacity lack) {
                    byNode[node] += 1
                            - (double) Objects.requireNonNullElse(lack.largest(), Quantity.ZERO)
                                            .value()
                                    / (double) lack.wanted().value();
                }
            }
        }
    }
}
