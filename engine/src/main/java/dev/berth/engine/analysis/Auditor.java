package dev.berth.engine.analysis;

import dev.berth.engine.analysis.Audit.Check;
import dev.berth.engine.analysis.Audit.Question;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.diagnosis.HazardExaminer;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.Lifecycle;
import dev.berth.engine.framework.workload.PodAutoscalers;
import dev.berth.engine.framework.workload.RollingWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks each question of an {@link Audit}. */
public final class Auditor {

    private final Simulation resting;
    private final Cluster cluster;
    private final Report today;
    private final Scope scope;
    private final PodSurvey pods;
    private final Trials trials;
    private final Workers workers;
    private final Interruptions interruptions;
    private final List<Finding> findings = new ArrayList<>();
    private final List<Assumption> unread = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();

    private Auditor(Cluster loaded, Predicate<KubeObject> selected, Workers workers) {
        this.workers = workers;
        resting = Planner.rested(loaded, Options.DEFAULT.quiet());
        cluster = resting.cluster();
        today = Diagnosis.matching(cluster, object -> true, workers);
        Set<Key> stuck = new TreeSet<>();
        today.findings().stream()
                .filter(finding -> finding.status() == Status.BLOCKED)
                .forEach(finding -> stuck.add(finding.object()));
        scope = new Scope(cluster, selected, stuck);
        pods = new PodSurvey(loaded, scope);
        interruptions = new Interruptions(scope);
        trials = new Trials(resting, today.findings(), scope, workers);
        today.findings().stream()
                .filter(finding -> finding.status() == Status.RISK && scope.isHealthy(finding.object()))
                .forEach(findings::add);
        List<String> mine =
                stuck.stream().filter(scope::includes).map(Words::namedInFull).toList();
        if (!mine.isEmpty()) {
            notes.add("Blocked already, and not tried further: " + Words.some(mine) + ". See berth why.");
        }

        workloads.addAll(Workloads.all(cluster));
        workloads.removeIf(workload -> Lifecycle.FINITE.isOf(cluster, workload.kind())
                || Workloads.creatorOf(cluster, workload.kind()) != null);
        workloads.removeIf(workload -> !scope.isHealthy(workload.key()) || workload.isTerminating());
    }

    /** Reports on the {@code selected} top-level objects. All pods take part in each trial. */
    public static Audit audit(
            Cluster cluster, Predicate<KubeObject> selected, Workers workers, Consumer<String> progress) {
        Auditor auditor = new Auditor(cluster, selected, workers);
        List<Key> examined = auditor.workloads.stream().map(KubeObject::key).toList();
        Supplier<List<String>> injections =
                workers.start(() -> Injections.notes(auditor.cluster, auditor.cluster, examined));
        Supplier<Assumptions> assumed =
                workers.start(() -> auditor.scope.assumptions(auditor.resting.gains(), auditor.workloads));
        int injectionsAt = auditor.notes.size();
        auditor.notes.addAll(auditor.today.notes());
        auditor.tryPlacement(progress);
        auditor.notes.addAll(injectionsAt, injections.get());
        auditor.tryQuota();
        auditor.tryStorage();
        auditor.findings.sort(Finding.WORST_FIRST);
        return new Audit(
                Report.of(List.copyOf(auditor.findings), List.copyOf(auditor.notes), examined.size(), cluster.now())
                        .restingOn(assumed.get()
                                .plus(Assumptions.of(auditor.unread))
                                .plus(auditor.trials.assumptions())),
                List.copyOf(auditor.checks),
                examined,
                auditor.trials.newNodes());
    }

    private void tryPlacement(Consumer<String> progress) {
        Coverage coverage = cluster.coverage();
        findings.addAll(pods.findings());
        for (Kind<?> kind : List.of(Kinds.NODE, Kinds.POD)) {
            if (!coverage.knows(kind)) {
                cannotTry(kind, Question.RESTART, Question.NODE_LOSS, Question.ZONE_LOSS, Question.DRAIN);
                return;
            }
        }
        String doubt = pods.areAllJudged() ? "" : "some pods were left out";
        if (!coverage.knowsAllPods()) {
            // Pods that were not read only take room away, so what fails here fails in the cluster too.
            doubt = "the pods of other namespaces were left out";
            coverage.assumed(Kinds.POD, "").ifPresent(unread::add);
        }
        Outages outages = new Outages(cluster, scope, trials, interruptions);
        Guarantees guarantees = new Guarantees(resting, today.findings());
        // The few trials of zones are the longest, so they run beside all the others.
        Supplier<Check> zones = workers.start(() -> outages.ofZones(guarantees));
        progress.accept("Restarting each workload");

        checks.add(tryRestarts(guarantees).doubted(doubt));
        progress.accept("Losing each node");
        Lookalikes lookalikes = new Lookalikes(cluster, scope.nodes(), resting.gains(), guarantees, workers);
        checks.add(outages.ofNodes(lookalikes).doubted(doubt));
        int zonesAt = checks.size();

        if (coverage.knows(Kinds.DISRUPTION_BUDGET)) {

            progress.accept("Draining each node");
            checks.add(outages.ofDrains(lookalikes)
                    .doubted(
                            !coverage.notShown().contains(Kinds.DISRUPTION_BUDGET)
                                    ? doubt
                                    : "the input holds no disruption budget"));

        } else {
            cannotTry(Kinds.DISRUPTION_BUDGET, Question.DRAIN);
        }
        progress.accept("Losing each zone");
        checks.add(zonesAt, zones.get().doubted(doubt));
        findings.addAll(outages.findings());
        findings.addAll(interruptions.findings());
        notes.addAll(outages.notes());
    }

    private Check tryRestarts(Guarantees guarantees) {
        List<Key> restartable = workloads.stream()
                .filter(workload -> WorkloadModel.of(cluster, workload) instanceof RollingWorkload rolling
                        && !rolling.isPaused()
                        && Demand.isKnown(cluster, workload))
                .map(Workload::key)
                .filter(key -> trials.isTried(key)
                        && Replicas.pods(cluster, key).stream().anyMatch(pod -> pod.isActive() && pod.hasNode()))
                .toList();
        List<Finding> stalls = trials
                .ofEach(restartable, key -> guarantees.coverRestartOf(key) ? Optional.<Finding>empty() : restart(key))
                .stream()
                .flatMap(Optional::stream)
                .toList();
        // The diagnosis has said as much of these, and the restart says what comes of it.
        Set<Key> stalled = stalls.stream().map(Finding::object).collect(Collectors.toSet());
        findings.removeIf(finding -> stalled.contains(finding.object()) && finding.code() != Code.CLAIM_TERMINATING);
        findings.addAll(stalls);
        return Check.of(Question.RESTART, restartable.size(), stalls.size());
    }

    /** Its own trouble comes first. Otherwise its new pods may still have pushed another's out. */
    private Optional<Finding> restart(Key workload) {
        Play play = trials.play(Question.RESTART, new WhatIf.Restart(workload));
        interruptions.note(Interruptions.Trial.RESTART, Words.named(workload), play);
        Map<Key, Finding> troubles = trials.troubles(play);
        return Optional.ofNullable(troubles.get(workload))
                .or(() -> troubles.values().stream().findFirst())
                .map(finding -> {
                    String consequence = finding.object().equals(workload)
                            ? "not get through a restart or its next rollout"
                            : "lose pods to a restart of " + Words.namedInFull(workload);
                    Explanation explanation = Consequences.imagined(
                            finding, Code.RESTART_STALLS, consequence, "restart", Outages::isPlayed);
                    finding.advice().forEach(explanation::advise);
                    explanation.warnedBy(finding);
                    return explanation.finding();
                });
    }

    private void cannotTry(Kind<?> kind, Question... questions) {
        Stream.of(questions)
                .forEach(question -> checks.add(Check.skipped(question, "the input lacks " + kind.plural())));
        cluster.coverage().assumed(kind, "").ifPresent(unread::add);
    }

    private void tryQuota() {
        if (!cluster.coverage().knows(Kinds.QUOTA)) {
            cannotTry(Kinds.QUOTA, Question.QUOTA);
            return;
        }
        if (cluster.kinds().contains(Kinds.QUOTA) && !cluster.coverage().knows(Kinds.AUTOSCALER)) {
            cluster.coverage().assumed(Kinds.AUTOSCALER, "").ifPresent(unread::add);
        }
        List<KubeObject> growing = new ArrayList<>(cluster.list(Kinds.AUTOSCALER));
        growing.removeIf(autoscaler -> !scope.isHealthy(PodAutoscalers.targetOf(autoscaler)));
        workloads.stream()
                .filter(workload -> Growth.concerns(cluster, workload))
                .forEach(growing::add);
        Growth growth = new Growth(cluster, cluster);
        List<Finding> found = growing.stream()
                .flatMap(object -> growth.check(object).stream())
                .toList();
        checks.add(Check.of(Question.QUOTA, growing.size(), found.size()));
        findings.addAll(found);
    }

    private void tryStorage() {
        if (!cluster.coverage().knows(Kinds.STORAGE_CLASS)) {
            cannotTry(Kinds.STORAGE_CLASS, Question.STORAGE);
            return;
        }
        List<KubeObject> users = new ArrayList<>(workloads);
        users.removeIf(user -> ((Workload) user).claimTemplates().isEmpty()
                && ((Workload) user).template().spec().volumes().stream().noneMatch(PodVolume::isEphemeral));
        cluster.list(Kinds.CLAIM).stream()
                .filter(claim -> scope.isHealthy(claim.key()))
                .forEach(users::add);
        List<StorageClass> classes = cluster.list(Kinds.STORAGE_CLASS);
        classes.removeIf(storageClass -> !scope.includes(storageClass.key()));
        List<Finding> found = Stream.concat(users.stream(), classes.stream())
                .flatMap(object -> cluster.plugins(HazardExaminer.class).stream()
                        .flatMap(examiner -> examiner.hazards(cluster, object).stream()))
                .toList();
        checks.add(Check.of(Question.STORAGE, users.size() + classes.size(), (int)
                found.stream().map(Finding::object).distinct().count()));
        findings.addAll(found);
    }
}
