package dev.berth.engine.analysis;

import dev.berth.engine.analysis.apply.Applied;
import dev.berth.engine.analysis.apply.Applying;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Metadata;
import dev.berth.engine.framework.diagnosis.NodeProvider;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Drain;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Outcome;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Watcher;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.PodAutoscalers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One run of a plan's steps on one fork. */
final class Play {
    private final Simulation simulation;
    private final Operations operations;
    private final Journal journal;
    private final List<Plan.Action> actions = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Set<Key> named = new HashSet<>();
    private final List<WhatIf.Request> resolved = new ArrayList<>();
    private final Set<String> drained = new HashSet<>();
    private final List<Applied> applied = new ArrayList<>();
    private final List<Watcher.Watch> watches;
    private final List<Upgrade> upgrades = new ArrayList<>();
    private boolean buildsOnPlacements;
    private final Set<Key> mayRoll = new TreeSet<>();

    Play(Simulation fork, List<WhatIf.Request> requests) {
        this.simulation = fork;
        this.operations = new Operations(fork);
        this.journal = new Journal(fork::cluster);
        fork.onChange(journal);
        this.watches = fork.cluster().plugins(Watcher.class).stream()
                .map(watcher -> watcher.watch(fork::cluster))
                .toList();
        watches.forEach(fork::onChange);
        for (WhatIf.Request request : requests) {
            buildsOnPlacements = journal.hasPlacements();
            watches.forEach(Watcher.Watch::beginStep);
            WhatIf step = request.in(cluster());
            resolved.add(state -> step);
            actions.add(act(step));
            if (step instanceof WhatIf.Apply || step instanceof WhatIf.Scale || step instanceof WhatIf.AddNodes) {
                Oversized.hold(simulation);
            }
            if (!rests(simulation.settle())) {
                break;
            }
        }
    }

    Cluster cluster() {
        Cluster now = simulation.cluster();
        return drained.isEmpty() ? now : now.withCoverage(now.coverage().withDrained(drained));
    }

    Journal journal() {
        return journal;
    }

    List<Plan.Action> actions() {
        return actions;
    }

    /** What went wrong with the steps themselves, which the final state does not show. */
    List<Finding> findings() {
        return findings;
    }

    List<Interruption> interruptions() {
        return watches.stream().flatMap(watch -> watch.interruptions().stream()).toList();
    }

    /** What would get stuck besides, if values that a snapshot hides have changed. */
    List<Finding> hiddenRollouts(List<Finding> known) {
        return HiddenRollouts.of(simulation, mayRoll, known);
    }

    /** A further step, on a fork of where this play ended. */
    Play then(WhatIf step) {
        return new Play(simulation.fork(), List.of(state -> step));
    }

    /** The same steps on another fork, about the objects that they meant here. */
    Play again(Simulation fork) {
        return new Play(fork, resolved);
    }

    /** Whether a step met pods whose nodes an earlier one chose. */
    boolean buildsOnPlacements() {
        return buildsOnPlacements;
    }

    /** The objects that the steps name. */
    Set<Key> named() {
        return named;
    }

    private Plan.Action act(WhatIf step) {
        if (step instanceof WhatIf.Apply file) {
            return apply(file);
        }
        if (step instanceof WhatIf.Upgrade wanted) {
            Cluster before = cluster();
            simulation.upgrade(wanted.release());
            Upgrade upgrade = new Upgrade(before, cluster());
            findings.addAll(upgrade.findings());
            upgrades.add(upgrade);
            return upgrade.action();
        }
        return new Plan.Action(attempt(step), Map.of(), warnings(step));
    }

    private Plan.Action apply(WhatIf.Apply file) {
        Applied result = Applying.play(new ForkStage(simulation, this::name), file.delivery());
        applied.add(result);
        findings.addAll(result.findings());
        mayRoll.addAll(result.mayRoll());
        return new Plan.Action(result.description(), result.counts(), result.warnings());
    }

    /** The data that would go with what was not pruned for want of proof. */
    List<Finding> doubtfulLosses() {
        List<Finding> losses = new ArrayList<>();
        for (Applied.Spared spared :
                applied.stream().flatMap(each -> each.spared().stream()).toList()) {
            Simulation fork = simulation.fork();
            Journal deletions = new Journal(fork::cluster);
            fork.onChange(deletions);
            spared.objects().stream().filter(key -> cluster().get(key) != null).forEach(fork::delete);
            fork.settle();
            Losses.ofData(cluster(), fork.cluster(), deletions.deletedVolumes(), deletions.claims())
                    .forEach(loss -> losses.add(loss.doubted(spared.condition(), spared.check())));
        }
        return losses;
    }

    /** What the tools' pruning and the upgrades assumed. */
    Assumptions assumptions() {
        return Assumptions.sum(Stream.concat(
                        applied.stream().map(Applied::assumptions),
                        upgrades.stream().map(Upgrade::assumptions))
                .toList());
    }

    private Key name(Key key) {
        KubeObject object = cluster().get(key);
        if (object != null) {
            named.add(key);
            named.add(Owners.topOf(cluster(), object));
            journal.include(object);
        }
        return key;
    }

    private boolean rests(Outcome outcome) {
        if (outcome instanceof Outcome.Exhausted exhausted) {
            findings.add(neverRests(cluster(), exhausted));
        }
        return outcome.rested();
    }

    static Finding neverRests(Cluster cluster, Outcome.Exhausted exhausted) {
        Key top = Owners.topOf(cluster, exhausted.subject());
        return Explanation.of(top, Code.NEVER_RESTS, Status.BLOCKED, "would keep the cluster from coming to rest")
                .why(exhausted.loop())
                .because(exhausted.subject(), exhausted.loop())
                .advise(
                        "End the loop, and plan again. berth stopped here, so the rest of this plan shows one moment of it.")
                .finding();
    }

    private List<String> warnings(WhatIf step) {
        if (step instanceof WhatIf.Scale scale && scale.replicas() > 0) {
            return PodAutoscalers.of(cluster(), scale.workload()).stream()
                    .map(autoscaler -> Words.named(autoscaler.key()) + " sets its replicas too, and may undo this")
                    .toList();
        }
        KubeObject kept = step instanceof WhatIf.Delete delete ? cluster().get(delete.object()) : null;
        if (kept != null) {
            // Kubernetes' own finalizers are played.
            return kept.finalizers().stream()
                    .filter(finalizer -> !finalizer.matches("foregroundDeletion|orphan|[^/]*kubernetes\\.io/.*"))
                    .map(finalizer -> Words.named(kept.key()) + " stays until its finalizer " + finalizer
                            + " is removed, which berth does not play")
                    .toList();
        }
        return List.of();
    }

    /** A what-if that kubectl would turn down is a mistake in the question, not an answer to it, unless a policy or a webhook objects. */
    private String attempt(WhatIf step) {
        try {
            return play(step);
        } catch (ApiException answer) {
            Key refused = answer.subject();
            if (refused == null
                    || answer.refusals().stream()
                            .noneMatch(refusal -> List.of(
                                            Code.POLICY_DENIED,
                                            Code.POLICY_BROKEN,
                                            Code.WEBHOOK_UNAVAILABLE,
                                            Code.REFUSAL_OBSERVED)
                                    .contains(refusal.code()))) {
                throw new InvalidValueException(String.valueOf(answer.getMessage()));
            }
            Explanation found = Explanation.of(
                    refused,
                    Code.APPLY_REFUSED,
                    Status.BLOCKED,
                    "would not be changed: " + Words.quote(answer.discreetMessage()));
            answer.refusals().forEach(refusal -> Refusals.tell(found, refused, "spec", refusal));
            findings.add(found.finding());
            return "a refused change to " + Words.namedInFull(refused);
        }
    }

    private String play(WhatIf step) {
        if (step instanceof WhatIf.Scale scale) {
            operations.scale(name(scale.workload()), scale.replicas());
            return "scale " + Words.namedInFull(scale.workload()) + " to " + scale.replicas();
        } else if (step instanceof WhatIf.Restart restart) {
            operations.restart(name(restart.workload()));
            return "restart " + Words.namedInFull(restart.workload());
        } else if (step instanceof WhatIf.Delete delete) {
            simulation.delete(name(delete.object()));
            return "delete " + Words.namedInFull(delete.object());
        } else if (step instanceof WhatIf.Label label) {
            label.objects().forEach(key -> operations.label(key, label.key(), label.value()));
            return "label "
                    + Words.some(
                            label.objects().stream().map(Words::namedInFull).toList()) + " " + label.key()
                    + (label.value() == null ? "-" : "=" + label.value());
        } else if (step instanceof WhatIf.AddNodes add) {
            NodeModel like = add.like();
            return "add " + Words.count(add.count(), "node")
                    + (like == null
                            ? " of 4 CPUs and 16Gi: " + Words.some(NodeCopies.addPlain(simulation, add.count()))
                            : " like " + like + ": " + Words.some(NodeCopies.add(simulation, like, add.count())));
        }
        return playOnNodes(step);
    }

    private String playOnNodes(WhatIf step) {
        if (step instanceof WhatIf.Cordon cordon) {
            drained.addAll(cordon.nodes());
            cordon.nodes().forEach(node -> operations.cordon(node, true));
            return "cordon " + Words.some(cordon.nodes());
        } else if (step instanceof WhatIf.Fail fail) {
            fail.nodes().forEach(operations::fail);
            if (fail.takesZone() && !NodeProvider.NAMES.apply(cluster()).isEmpty()) {
                fail.nodes()
                        .forEach(node -> operations.edit(
                                Kinds.NODE.key("", node),
                                Metadata.annotations(notes -> notes.with(AddedNode.ZONE_LOST, "true"))));
            }
            return "fail " + Words.some(fail.nodes());
        } else if (step instanceof WhatIf.SetTaint change) {
            Taint taint = change.taint();
            for (String node : change.nodes()) {
                if (change.removes()) {
                    operations.untaint(node, taint.key(), taint.effect());
                } else {
                    operations.taint(node, taint);
                }
            }
            return (change.removes() ? "remove the taint " + taint.key() + " from " : "put the taint " + taint + " on ")
                    + Words.some(change.nodes());
        }
        List<String> nodes = ((WhatIf.Drain) step).nodes();
        drained.addAll(nodes);
        findings.addAll(Losses.ofEmptyDirs(cluster(), nodes));
        noteStays(operations.drain(nodes, Budget.DEFAULT));
        return "drain " + Words.some(nodes);
    }

    private void noteStays(Drain drain) {
        Set<Key> told = new HashSet<>();
        for (Drain.Stay stay : drain.stayed()) {
            Key top = Owners.topOf(cluster(), stay.pod());
            if (told.add(top)) {
                findings.add(holdUp(stay, top));
            }
        }
    }

    private Finding holdUp(Drain.Stay stay, Key top) {
        Pod pod = stay.pod();
        String consequence = "would hold up the drain of " + pod.nodeName();
        if (!stay.refusals().isEmpty()) {
            Explanation found = Explanation.of(top, Code.DRAIN_BLOCKED, Status.BLOCKED, consequence)
                    .why(stay.refusals().get(0).message());
            stay.refusals().forEach(refusal -> Refusals.tell(found, pod.key(), "spec", refusal));
            return found.finding();
        }
        if (stay.budgets().isEmpty()) {
            return Explanation.of(top, Code.DRAIN_BLOCKED, Status.BLOCKED, consequence)
                    .why("its pod does not go")
                    .because(pod.key(), stay.why())
                    .advise("Remove what holds the pod: a finalizer, or a node that is down.")
                    .finding();
        }
        boolean lacksNodes =
                Replicas.pods(cluster(), top).stream().anyMatch(other -> other.isActive() && !other.hasNode());
        return new BudgetRefusal(cluster(), pod, lacksNodes).finding(top, consequence);
    }
}
