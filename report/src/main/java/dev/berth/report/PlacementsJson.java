package dev.berth.report;

import dev.berth.engine.analysis.Placement;
import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.PodReason;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Preemption;
import dev.berth.engine.framework.scheduler.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Verdicts as the tree that {@code where -o json} and {@code -o yaml} print. */
public final class PlacementsJson {
    private PlacementsJson() {}

    public static JsonObject of(List<Placement> placements, List<String> notes, Assumptions assumptions) {
        Map<Verdict, JsonObject> shared = new HashMap<>();
        Map<String, Json> verdicts = new HashMap<>();
        for (Placement placement : placements) {
            Key subject = placement.subject();
            verdicts.put(
                    subject.kind().equals(Kinds.POD) ? subject.path() : subject.toString(),
                    shared.computeIfAbsent(placement.verdict(), verdict -> of(placement)));
        }
        return JsonObject.of("apiVersion", "berth/v1")
                .with("kind", "Placements")
                .with("verdicts", verdicts)
                .withNonEmpty("notes", notes)
                .with("assumptions", ReportJson.of(assumptions));
    }

    private static JsonObject of(Placement placement) {
        Verdict verdict = placement.verdict();
        Map<String, Object> fits = new HashMap<>();
        verdict.fitting().forEach(fit -> fits.put(fit.node(), fit.scores()));
        return JsonObject.of("outcome", Words.id(placement.outcome()))
                .withNonEmpty("fits", fits)
                .withNonEmpty("message", verdict.message())
                .withNonEmpty("currentNode", placement.currentNode())
                .withNonEmpty(
                        "refusals",
                        placement.refusals().stream().map(Refusal::message).toList())
                .withNonEmpty("gains", placement.gains())
                .withNonEmpty(
                        "podReasons",
                        verdict.podReasons().stream().map(PodReason::describe).toList())
                .withNonEmpty(
                        "nodeReasons",
                        verdict.nodeGroups().stream().map(PlacementsJson::of).toList())
                .with("preempts", verdict.preemption() instanceof Preemption.Evicts plan ? of(plan) : null)
                .withNonEmpty(
                        "notJudged",
                        verdict.assumptions().stream()
                                .map(each -> "berth assumes that " + AssumptionWording.claim(each))
                                .toList());
    }

    private static JsonObject of(NodeGroup group) {
        return JsonObject.of(
                "nodes",
                group.nodes(),
                "reasonsOf",
                group.nodes().get(0),
                "reasons",
                NodeReason.describeAll(group.reasons()));
    }

    private static JsonObject of(Preemption.Evicts plan) {
        return JsonObject.of("node", plan.node())
                .with(
                        "victims",
                        plan.victims().stream()
                                .map(pod -> pod.key().path())
                                .sorted()
                                .toList());
    }
}
