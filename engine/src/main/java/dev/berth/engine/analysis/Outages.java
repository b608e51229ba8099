package dev.berth.engine.analysis;

import dev.berth.engine.analysis.Audit.Check;
import dev.berth.engine.analysis.Audit.Question;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Turnover;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Fails each node and each zone, drains each node, and finds the workloads that would suffer. */
final class Outages {
    private static final String OLD_ZONE_LABEL = "failure-domain.beta.kubernetes.io/zone";
    private static final Taint FENCE = new Taint(Taint.OUT_OF_SERVICE, "", Taint.NO_EXECUTE);

    /** Keeps a finding within its size. The audit's checks name every place. */
    private static final int ROOM_FOR_NAMES = 1200;

    private final Cluster cluster;
    private final Scope scope;
    private final Trials trials;

    private final Map<Key, List<Harm>> byNodes = new TreeMap<>();
    private final Map<Key, List<Harm>> byZones = new TreeMap<>();
    private final Map<Key, List<Harm>> heldDrains = new TreeMap<>();

    private final Interruptions interruptions;
    private boolean triesNodeLoss;

    /**
     * What the loss of one node or zone does to one workload.
     *
     * @param trial {@code failure} or {@code drain}
     * @param isLasting false if it ends once someone takes the dead nodes out of service
     */
    private record Harm(String place, String trial, Finding why, boolean isLasting) {
        int severity() {
            return (why.status() == Status.BLOCKED ? 2 : 0) + (isLasting ? 1 : 0);
        }
    }

    Outages(Cluster cluster, Scope scope, Trials trials, Interruptions interruptions) {
        this.interruptions = interruptions;
        this.cluster = cluster;
        this.scope = scope;
        this.trials = trials;
    }

    Check ofNodes(Lookalikes lookalikes) {
        triesNodeLoss = cluster.nodes().size() != 1;
        if (!triesNodeLoss) {
            return Check.skipped(Question.NODE_LOSS, "the cluster has one node, so nothing survives losing it");
        }
        lookalikes
                .tryEach(Turnover.Cause.FAILURE, this::failNode)
                .forEach(harms -> harms.forEach(harm -> note(harm, byNodes)));
        return Check.of(Question.NODE_LOSS, scope.nodes().size(), placesByObject(byNodes));
    }

    /** Empty if it names none. */
    static String zoneOf(Node node) {
        return node.labels().getOrEmpty(node.labels().has(Labels.ZONE) ? Labels.ZONE : OLD_ZONE_LABEL);
    }

    Check ofZones(Guarantees guarantees) {
        Map<String, List<String>> zones = new TreeMap<>();
        for (Node node : cluster.list(Kinds.NODE)) {
            String zone = zoneOf(node);
            if (!zone.isEmpty()) {
                zones.computeIfAbsent(zone, name -> new ArrayList<>()).add(node.name());
            }
        }
        if (zones.size() < 2) {
            return Check.skipped(
                    Question.ZONE_LOSS,
                    zones.isEmpty()
                            ? "no node has the label " + Labels.ZONE
                            : "the cluster has one zone, so nothing survives losing it");
        }
        trials.ofEachLong(List.copyOf(zones.entrySet()), zone -> failZone(zone.getKey(), zone.getValue(), guarantees))
                .forEach(harms -> harms.forEach(harm -> note(harm, byZones)));
        return Check.of(Question.ZONE_LOSS, zones.size(), placesByObject(byZones));
    }

    /**
     * A pod on a dead node may only wait for someone to confirm that. What is stuck even then says more.
     *
     * @param plays the failure and, if that left any workload stuck, the confirmation
     */
    private record Failure(List<Play> plays, Map<Key, Finding> stuck) {
        Play first() {
            return plays.get(0);
        }
    }

    private Failure followed(Play failed, List<String> nodes) {
        Map<Key, Finding> stuck = trials.troubles(failed);
        return new Failure(
                stuck.isEmpty()
                        ? List.of(failed)
                        : List.of(failed, failed.then(new WhatIf.SetTaint(nodes, FENCE, false))),
                stuck);
    }

    private Lookalikes.Trial<List<Harm>> failNode(Node node) {
        List<String> nodes = List.of(node.name());
        Failure failure = followed(trials.play(Question.NODE_LOSS, new WhatIf.Fail(nodes, false)), nodes);
        interruptions.note(Interruptions.Trial.NODE_LOSS, node.name(), failure.first());
        return new Lookalikes.Trial<>(harms(node.name(), failure), trials.isHarmless(failure.first()));
    }

    /** The pods of the survivors are moved only if it turns out that they could matter to the others. */
    private List<Harm> failZone(String zone, List<String> nodes, Guarantees guarantees) {
        WhatIf step = new WhatIf.Fail(nodes, true);
        Survivors survivors = new Survivors(guarantees, nodes);
        Play partial = trials.overlooking(survivors.pods(), step);
        Failure failure = survivors.madeNoDifferenceTo(partial) ? followed(partial, nodes) : null;
        if (failure == null || !failure.plays().stream().skip(1).allMatch(survivors::madeNoDifferenceTo)) {
            failure = followed(trials.overlooking(List.of(), step), nodes);
        }
        interruptions.note(Interruptions.Trial.ZONE_LOSS, zone, trials.noted(Question.ZONE_LOSS, failure.first()));
        return harms(zone, failure);
    }

    private List<Harm> harms(String place, Failure failure) {
        Map<Key, Finding> stuck = failure.stuck();
        Map<Key, Finding> later =
                stuck.isEmpty() ? Map.of() : trials.troubles(failure.plays().get(1), stuck.keySet());
        List<Harm> harms = new ArrayList<>();
        stuck.forEach((top, first) -> {
            Finding last = later.get(top);
            harms.add(
                    last != null && last.status().compareTo(first.status()) <= 0
                            ? new Harm(place, "failure", last.code() == first.code() ? first : last, true)
                            : new Harm(place, "failure", first, first.status() != Status.BLOCKED));
        });
        return harms;
    }

    /** What a drain leaves without a place counts as a loss of that node. */
    Check ofDrains(Lookalikes lookalikes) {
        lookalikes
                .tryEach(Turnover.Cause.DRAIN, this::drain)
                .forEach(harms -> harms.forEach(
                        harm -> note(harm, harm.why().code() == Code.DRAIN_BLOCKED ? heldDrains : byNodes)));
        Map<Key, List<String>> blockers = placesByObject(heldDrains);
        scope.nodes().stream()
                .flatMap(node -> cluster.podsOn(node.name()).stream())
                .filter(pod -> PodSurvey.isBare(pod) && scope.includes(pod.key()))
                .forEach(pod -> blockers.put(pod.key(), List.of(pod.nodeName())));
        return Check.of(Question.DRAIN, scope.nodes().size(), blockers);
    }

    private Lookalikes.Trial<List<Harm>> drain(Node node) {
        Play play = trials.play(Question.DRAIN, new WhatIf.Drain(List.of(node.name())));
        if (triesNodeLoss) {
            interruptions.note(Interruptions.Trial.DRAIN, node.name(), play);
        }
        Stream<Finding> held = play.findings().stream()
                .filter(finding -> finding.code() == Code.DRAIN_BLOCKED && scope.includes(finding.object()));
        List<Harm> harms = Stream.concat(held, triesNodeLoss ? trials.troubles(play).values().stream() : Stream.empty())
                .map(finding -> new Harm(node.name(), "drain", finding, true))
                .toList();
        return new Lookalikes.Trial<>(harms, trials.isHarmless(play));
    }

    private static void note(Harm harm, Map<Key, List<Harm>> harms) {
        harms.computeIfAbsent(harm.why().object(), top -> new ArrayList<>()).add(harm);
    }

    private static Map<Key, List<String>> placesByObject(Map<Key, List<Harm>> harms) {
        Map<Key, List<String>> places = new TreeMap<>();
        harms.forEach((top, each) -> places.put(top, places(each)));
        return places;
    }

    private static List<String> places(List<Harm> harms) {
        return harms.stream().map(Harm::place).distinct().sorted().toList();
    }

    private static Harm worst(List<Harm> harms) {
        return Collections.max(harms, Comparator.comparingInt(Harm::severity));
    }

    List<String> notes() {
        List<String> withEmptyDirs =
                Losses.ofEmptyDirs(
                                cluster, scope.nodes().stream().map(Node::name).toList())
                        .stream()
                        .map(Finding::object)
                        .filter(scope::includes)
                        .map(Words::namedInFull)
                        .toList();
        return withEmptyDirs.isEmpty()
                ? List.of()
                : List.of("A drain would lose the emptyDir data of "
                        + Words.some(withEmptyDirs)
                        + ", and kubectl needs --delete-emptydir-data for it. berth plan --drain names the pods.");
    }

    /** A zone has a finding of its own only where its loss is worse than that of one node. */
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        Map<Key, List<Harm>> zonesLeft = new TreeMap<>(byZones);
        byNodes.forEach((top, harms) -> {
            Explanation explanation = loss(Code.NODE_LOSS, "node", harms);
            List<Harm> ofZones = byZones.get(top);
            if (ofZones != null && worst(ofZones).severity() <= worst(harms).severity()) {
                zonesLeft.remove(top);
                naming(explanation, top, "also cannot lose", "zone", places(ofZones));
            }
            findings.add(explanation.finding());
        });
        zonesLeft
                .values()
                .forEach(harms ->
                        findings.add(loss(Code.ZONE_LOSS, "zone", harms).finding()));
        heldDrains.values().forEach(harms -> findings.add(heldDrain(harms)));
        return findings;
    }

    private Explanation loss(Code code, String unit, List<Harm> harms) {
        Harm worst = worst(harms);
        Key top = worst.why().object();
        List<Harm> asBad = harms.stream()
                .filter(harm -> harm.severity() == worst.severity())
                .toList();
        List<String> fatal = places(asBad);
        long most = Math.max(
                1, asBad.stream().mapToLong(harm -> harm.why().missing()).max().orElseThrow());
        long pods = Replicas.pods(cluster, top).stream().filter(Pod::isActive).count();
        String share = (fatal.size() > 1 ? "up to " : "") + Math.min(most, pods) + " of " + pods + " pods";
        String consequence = "lose " + (pods == 1 ? "its only pod" : share) + " if "
                + (fatal.size() > 4 ? "any of " + Words.count(fatal.size(), unit) : unit + " " + Words.either(fatal))
                + (worst.trial().equals("drain") ? " were drained" : " failed")
                + (worst.isLasting() ? "" : ", until someone takes the dead node out of service");
        Explanation explanation = Consequences.imagined(
                worst.why(),
                code,
                consequence,
                worst.trial() + (fatal.size() > 1 ? " of " + worst.place() : ""),
                Outages::isPlayed);
        naming(explanation, top, "cannot lose", unit, places(harms));
        return explanation.missing(most).advise(advice(worst, unit));
    }

    private static String advice(Harm harm, String unit) {
        if (!harm.isLasting()) {
            return "Have a node that is off for good deleted, or tainted " + FENCE
                    + ". Kubernetes does neither by itself,"
                    + " though a cloud's controller deletes the node of a machine that is gone.";
        }
        return harm.why().code() == Code.SPREAD_UNSATISFIABLE
                ? "Set nodeTaintsPolicy: Honor or whenUnsatisfiable: ScheduleAnyway on its spread constraint, so that a dead "
                        + unit + " does not hold the others back."
                : "Give its pods a place outside that " + unit + ", or accept that they wait for it to return.";
    }

    private static Finding heldDrain(List<Harm> harms) {
        Harm worst = worst(harms);
        List<String> nodes = places(harms);
        Explanation explanation = Consequences.imagined(
                worst.why(),
                Code.DRAIN_BLOCKED,
                "hold up a drain of " + (nodes.size() == 1 ? "" : "each of ") + Words.some(nodes),
                nodes.size() > 1 ? "drain of " + worst.place() : "drain",
                key -> isPlayed(key) || key.kind().equals(Kinds.DISRUPTION_BUDGET));
        worst.why().advice().forEach(explanation::advise);
        return naming(explanation, worst.why().object(), "holds up the drain of", "node", nodes)
                .finding();
    }

    /** Whether a trial may have changed what a cause says of the object. */
    static boolean isPlayed(Key object) {
        return object.kind().equals(Kinds.NODE) || object.kind().equals(Kinds.POD);
    }

    private static Explanation naming(Explanation explanation, Key top, String verb, String unit, List<String> places) {
        int shown = 0;
        for (int room = ROOM_FOR_NAMES; shown < places.size() && room > 0; shown++) {
            room -= places.get(shown).length() + 2;
        }
        return explanation.because(
                top,
                verb + " " + unit + " "
                        + (shown == places.size()
                                ? Words.either(places)
                                : String.join(", ", places.subList(0, shown)) + " or " + (places.size() - shown)
                                        + " more, which -o json lists under checks"));
    }
}
