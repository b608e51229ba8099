package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a workload's pods are, and what an audit found of losing each of those places.
 *
 * @param zones by name; the nodes that name no zone are under the empty one
 */
public record Exposure(Key object, SortedMap<String, Zone> zones) {
    /** What the failure of a place does to the workload, worst first. */
    public enum Outcome {
        /** Pods are left without a replacement. */
        STRANDED,
        /** What would tell is not read or not simulated. */
        UNKNOWN,
        /** Nothing stays stuck, but it has no pod elsewhere in the meantime. */
        INTERRUPTED,
        NOT_TRIED,
        SURVIVES
    }

    public record Place(String name, int pods, Outcome outcome, boolean holdsDrain) {}

    /** A zone, and those of its nodes that hold the workload's pods or that it cannot lose, worst first. */
    public record Zone(Place whole, List<Place> nodes) {}

    /** Of each workload that has a pod on a node, worst first. Only a drawing needs it, so an audit does not make it. */
    public static List<Exposure> of(Audit audit, Cluster cluster) {
        Map<Audit.Question, Audit.Check> checks = new EnumMap<>(Audit.Question.class);
        Set<Key> objects = new TreeSet<>(audit.examined());
        for (Audit.Check check : audit.checks()) {
            checks.put(check.question(), check);
            objects.addAll(check.fatal().keySet());
        }
        Map<Key, List<Finding>> findings =
                audit.report().findings().stream().collect(Collectors.groupingBy(Finding::object));
        return objects.stream()
                .map(top -> new Survey(cluster, checks, top, findings.getOrDefault(top, List.of())).exposure())
                .filter(exposure -> !exposure.zones.isEmpty())
                .collect(Collectors.groupingBy(Exposure::worst, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private Outcome worst() {
        return zones.values().stream()
                .flatMap(zone -> Stream.concat(Stream.of(zone.whole), zone.nodes.stream()))
                .map(Place::outcome)
                .filter(outcome -> outcome != Outcome.NOT_TRIED)
                .min(Comparator.naturalOrder())
                .orElse(Outcome.NOT_TRIED);
    }

    private static final class Survey {
        private final Cluster cluster;
        private final Map<Audit.Question, Audit.Check> checks;
        private final Key top;
        private final List<Finding> findings;
        private final List<Pod> pods;
        private final boolean isDoubted;

        Survey(Cluster cluster, Map<Audit.Question, Audit.Check> checks, Key top, List<Finding> findings) {
            this.cluster = cluster;
            this.checks = checks;
            this.top = top;
            this.findings = findings;
            this.pods = Replicas.pods(cluster, top).stream()
                    .filter(pod -> pod.isActive() && pod.hasNode())
                    .toList();
            this.isDoubted = !cluster.coverage().knowsAllPods()
                    || pods.stream().limit(1).anyMatch(pod -> !Scope.isJudged(cluster, pod))
                    || findings.stream().anyMatch(finding -> finding.faces(Obstacle.Assumed.class));
        }

        Exposure exposure() {
            Set<String> fatalNodes = fatal(Audit.Question.NODE_LOSS);
            Set<String> fatalZones = fatal(Audit.Question.ZONE_LOSS);
            Set<String> heldDrains = fatal(Audit.Question.DRAIN);
            SortedMap<String, Integer> podsByNode = new TreeMap<>();
            pods.forEach(pod -> podsByNode.merge(pod.nodeName(), 1, Integer::sum));
            Stream.concat(fatalNodes.stream(), heldDrains.stream()).forEach(node -> podsByNode.putIfAbsent(node, 0));
            Map<String, List<Place>> byZone = new TreeMap<>();
            fatalZones.forEach(zone -> byZone.put(zone, new ArrayList<>()));
            podsByNode.forEach((name, count) -> {
                Node node = cluster.get(Kinds.NODE, name);
                Outcome outcome = node == null || node.isDown()
                        ? Outcome.NOT_TRIED
                        : outcome(Audit.Question.NODE_LOSS, fatalNodes.contains(name), count);
                byZone.computeIfAbsent(node == null ? "" : Outages.zoneOf(node), zone -> new ArrayList<>())
                        .add(new Place(name, count, outcome, heldDrains.contains(name)));
            });
            SortedMap<String, Zone> zones = new TreeMap<>();
            byZone.forEach((name, nodes) -> {
                int count = nodes.stream().mapToInt(Place::pods).sum();
                Outcome outcome = name.isEmpty()
                        ? Outcome.NOT_TRIED
                        : outcome(Audit.Question.ZONE_LOSS, fatalZones.contains(name), count);
                nodes.sort(Comparator.comparing(Place::outcome).thenComparing(place -> !place.holdsDrain()));
                zones.put(name, new Zone(new Place(name, count, outcome, false), nodes));
            });
            return new Exposure(top, zones);
        }

        private Audit.Check check(Audit.Question question) {
            return Objects.requireNonNull(checks.get(question));
        }

        private Set<String> fatal(Audit.Question question) {
            return new TreeSet<>(check(question).fatal().getOrDefault(top, List.of()));
        }

        private Outcome outcome(Audit.Question question, boolean isFatal, int podsThere) {
            if (!check(question).notTried().isEmpty()) {
                return Outcome.NOT_TRIED;
            } else if (isFatal || top.kind().equals(Kinds.POD)) {
                return isLossSure(question) ? Outcome.STRANDED : Outcome.UNKNOWN;
            } else if (isDoubted) {
                return Outcome.UNKNOWN;
            }
            return podsThere == pods.size() ? Outcome.INTERRUPTED : Outcome.SURVIVES;
        }

        /** A zone has a finding of its own only where its loss is worse than a node's. */
        private boolean isLossSure(Audit.Question question) {
            return findings.stream()
                    .filter(finding -> finding.status() == Status.RISK)
                    .map(Finding::code)
                    .anyMatch(code -> code == Code.NODE_LOSS
                            || code == Code.NO_CONTROLLER
                            || (code == Code.ZONE_LOSS && question == Audit.Question.ZONE_LOSS));
        }
    }
}
