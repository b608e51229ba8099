package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.AssumptionLog;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.PlanNotes;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.simulation.Preparer;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.LiveGains;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Plays a change on a fork, and tells what it causes from what was wrong before. */
public final class Planner {
    private static final String GUARD = "berth-guard";

    private final Simulation resting;

    private final AssumptionLog assumed;
    private final Play play;
    private final List<String> notes = new ArrayList<>();

    private Planner(Simulation resting, List<WhatIf.Request> steps) {
        this.resting = resting;

        Simulation fork = resting.fork();
        this.assumed = new AssumptionLog(fork.gains()).watch(fork);
        this.play = new Play(fork, steps);
    }

    /**
     * Throws {@link InvalidValueException} for a what-if that Kubernetes would not take.
     *
     * @param evicts whether to enforce {@code berth/required-during-execution} even where guard is not installed
     */
    public static Plan plan(Cluster cluster, List<WhatIf.Request> steps, boolean evicts, Workers workers) {
        var unused = workers.start(() -> prepared(cluster));
        Simulation simulation = loaded(cluster, evicts ? Options.DEFAULT.withEvictor() : Options.DEFAULT);
        // The simulation takes one core, and the diagnoses after it will ask this of every workload.
        Supplier<LiveGains> learnt = workers.start(simulation.gains()::ofEveryWorkload);
        simulation.settle();
        return new Planner(simulation, steps).plan(cluster.now(), learnt.get(), workers);
    }

    private static Cluster prepared(Cluster cluster) {
        cluster.plugins(Preparer.class).forEach(plugin -> plugin.workAhead(cluster));
        return cluster;
    }

    /** What the cluster was about to do anyway is not put down to a change. */
    static Simulation rested(Cluster cluster, Options options) {
        Simulation simulation = loaded(cluster, options);
        simulation.settle();
        return simulation;
    }

    private static Simulation loaded(Cluster cluster, Options options) {
        boolean hasGuard = cluster.list(Kinds.DEPLOYMENT).stream()
                .anyMatch(each ->
                        each.replicas() > 0 && GUARD.equals(each.labels().get("app.kubernetes.io/name")));
        Simulation simulation = Simulation.of(cluster, hasGuard ? options.withEvictor() : options);
        Oversized.hold(simulation);
        return simulation;
    }

    private Plan plan(Instant asOf, LiveGains gains, Workers workers) {
        Cluster before = Oversized.released(resting.cluster());
        Cluster after = Oversized.released(play.cluster());
        Journal journal = play.journal();
        Supplier<Report> earlier = workers.start(() -> Diagnosis.ofPrediction(before, gains));
        Report now = Diagnosis.ofPrediction(after, gains);
        Attribution attribution = new Attribution(earlier.get().findings(), now.findings(), play.named());
        List<Plan.WorkloadChange> workloads = journal.workloads(after);
        List<Key> growing = workloads.stream()
                .filter(Plan.WorkloadChange::needsPlaces)
                .map(Plan.WorkloadChange::object)
                .toList();
        List<Finding> findings =
                new ArrayList<>(play.findings().stream().distinct().toList());
        Consequences consequences = new Consequences(before);
        // The steps tell of their own drains.
        attribution.caused().stream()
                .filter(finding -> finding.code() != Code.DRAIN_BLOCKED)
                .forEach(finding -> findings.add(consequences.weighed(after, finding)));
        findings.removeIf(finding -> Oversized.isArtefact(play.cluster(), finding));
        List<Plan.ClaimChange> claims = journal.claims();
        findings.addAll(Losses.ofData(before, after, journal.deletedVolumes(), claims));
        findings.addAll(play.doubtfulLosses());
        findings.addAll(Losses.ofPods(before, after, workloads));
        findings.addAll(growth(before, after));
        List<Interruption> interruptions = play.interruptions();
        interruptions.forEach(each -> findings.add(each.explanation("").finding()));
        Ties ties = new Ties(resting, play, workers);
        findings.addAll(ties.findings());
        findings.addAll(play.hiddenRollouts(now.findings()));
        findings.sort(Finding.WORST_FIRST);
        notes.addAll(Oversized.notes(play.cluster()));
        notes.addAll(Injections.notes(before, after, growing));
        after.plugins(PlanNotes.class).forEach(plugin -> notes.addAll(plugin.notes(before, after)));
        notes.addAll(ties.notes());
        if (after.coverage().simulated() && after.nodes().size() == 0 && !growing.isEmpty()) {
            notes.add("An empty cluster has no nodes. Put --add-nodes 3 first, or an -f with Node manifests.");
        }
        notes.addAll(now.notes());
        return new Plan(
                after,
                play.actions(),
                workloads,
                claims,
                journal.deletedVolumes(),
                journal.quotas(),
                NewNodes.between(before, after),
                interruptions,
                Report.of(findings, notes, workloads.size() + claims.size(), asOf)
                        .restingOn(assumptions(workloads)),
                attribution.unblocked().stream()
                        .filter(key -> after.get(key) != null)
                        .toList(),
                attribution.older(),
                ties.seedsTried());
    }

    /** Of the autoscalers and CronJobs that the change names, or whose room in a quota it takes. */
    private List<Finding> growth(Cluster before, Cluster after) {
        Set<String> namespaces = new TreeSet<>();
        play.named().forEach(key -> namespaces.add(key.namespace()));
        Growth earlier = new Growth(before, before);
        Growth later = new Growth(before, after);
        List<Finding> findings = new ArrayList<>();
        for (String namespace : namespaces) {
            for (KubeObject object : later.subjectsIn(namespace)) {
                KubeObject old = before.get(object.key());
                later.check(object)
                        .filter(finding -> play.named().contains(object.key())
                                || old == null
                                || earlier.check(old).map(Finding::missing).orElse(-1L) < finding.missing())
                        .ifPresent(findings::add);
            }
        }
        return findings;
    }

    /** What the steps assumed, and what bears on the pods that are still lacking. */
    private Assumptions assumptions(List<Plan.WorkloadChange> workloads) {
        workloads.stream()
                .filter(change -> change.stuck() > 0)
                .map(change -> play.cluster().get(change.object()))
                .filter(Objects::nonNull)
                .forEach(object -> assumed.addMissingPods(object, play.cluster()));
        return assumed.close(play.cluster()).plus(play.assumptions());
    }
}
