package dev.berth.engine.plugins.volumes.scheduling;

import dev.berth.engine.core.model.CsiNode;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.plugins.volumes.Drivers;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** A built-in volume type is treated as its CSI driver's only on nodes whose kubelet says that it hands the type over. */
final class Migration {
    private static final String ANNOTATION = "storage.alpha.kubernetes.io/migrated-plugins";

    private Migration() {}

    static boolean isOn(CsiNode node, String plugin) {
        return Arrays.asList(node.annotations().getOrEmpty(ANNOTATION).split(",", -1))
                .contains(plugin);
    }

    /** The nodes that can reach the volume. Where its type is handed over, its zone is read from the driver's own label. */
    static BitSet nodesReaching(Cluster cluster, PersistentVolume volume) {
        NodeTable nodes = cluster.nodes();
        BitSet reaching = VolumeMatcher.nodesReaching(nodes, volume);
        Drivers drivers = Drivers.of(cluster);
        Drivers.Disk disk = volume.csiDriver().isEmpty() ? drivers.diskOf(volume) : null;
        String zoneKey = disk == null ? "" : drivers.builtInZoneKey(disk.driver());
        if (disk == null || zoneKey.isEmpty()) {
            return reaching;
        }
        BitSet translated = new BitSet();
        translatedTerms(volume, zoneKey).forEach(term -> translated.or(nodes.meetingAll(term)));
        String plugin = drivers.builtInOf(disk.driver());
        for (CsiNode csiNode : cluster.list(Kinds.CSI_NODE)) {
            int node = nodes.indexOf(csiNode.name());
            if (node >= 0 && reaching.get(node) != translated.get(node) && isOn(csiNode, plugin)) {
                reaching.flip(node);
            }
        }
        return reaching;
    }

    /** The zones come from its node affinity or else from its label, and the current label wins over the old one. */
    private static List<List<Requirement>> translatedTerms(PersistentVolume volume, String zoneKey) {
        NodeSelector affinity = volume.nodeAffinity();
        List<List<Requirement>> terms = affinity == null
                ? List.of(List.of())
                : affinity.terms().stream()
                        .filter(term -> !term.isEmpty())
                        .map(NodeSelector.Term::onLabels)
                        .toList();
        for (String key : List.of(Labels.ZONE, VolumeZone.OLD_ZONE)) {
            if (terms.stream()
                    .flatMap(List::stream)
                    .anyMatch(requirement -> requirement.key().equals(key))) {
                return terms.stream().map(term -> renamed(term, key, zoneKey)).toList();
            }
        }
        for (String key : List.of(Labels.ZONE, VolumeZone.OLD_ZONE)) {
            if (volume.labels().has(key)) {
                Requirement zones = new Requirement(zoneKey, Requirement.Operator.IN, VolumeZone.valuesOf(volume, key));
                return terms.stream()
                        .map(term -> Lists.plus(renamed(term, key, zoneKey), zones))
                        .toList();
            }
        }
        return terms;
    }

    private static List<Requirement> renamed(List<Requirement> term, String zoneLabel, String zoneKey) {
        Map<String, String> names = zoneLabel.equals(Labels.ZONE)
                ? Map.of(zoneLabel, zoneKey)
                : Map.of(zoneLabel, zoneKey, VolumeZone.OLD_REGION, Labels.REGION);
        return term.stream()
                .map(old -> new Requirement(names.getOrDefault(old.key(), old.key()), old.operator(), old.values()))
                .toList();
    }
}
