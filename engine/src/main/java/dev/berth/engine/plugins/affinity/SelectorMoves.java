package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.schema.Spelling;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.NodeMoves;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.plugins.managed.PodNodeSelector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ways to let a pod's node selector or required node affinity accept one node.
 *
 * @param contradictsData whether the pod selects only nodes that cannot reach its bound volumes
 */
public record SelectorMoves(Situation situation, Template template, Node node, boolean contradictsData) {
    private static final int FULL_WEIGHT = 100;
    private static final List<String> ARCHITECTURES =
            List.of("amd64", "arm64", "arm", "386", "ppc64le", "s390x", "riscv64");
    private static final Map<String, String> OTHER_NAMES =
            Map.of("x86_64", "amd64", "x86-64", "amd64", "x64", "amd64", "aarch64", "arm64");

    public List<Move> forEntry(String key, String wanted) {
        List<Move> moves = new ArrayList<>(NodeMoves.label(situation, node, List.of(Requirement.equalTo(key, wanted))));
        String namespace = template.key().namespace();
        if (wanted.equals(
                PodNodeSelector.addedIn(situation.cluster(), namespace).get(key))) {
            moves.add(weighed(PodNodeSelector.accepting(situation, namespace, key, node)));
        }
        if (!wanted.equals(template.spec().nodeSelector().get(key))) {
            return moves;
        }
        Place entry = template.at("nodeSelector", key);
        Requirement meant = corrected(Requirement.equalTo(key, wanted));
        if (meant != null) {
            List<Edit> edits = new ArrayList<>(List.of(template.put(
                    template.at("nodeSelector", meant.key()), meant.values().get(0))));
            if (!meant.key().equals(key)) {
                edits.add(template.remove(entry));
            }
            moves.add(weighed(Move.of(
                            Cost.CORRECTION,
                            "correct the nodeSelector " + key + "=" + wanted + " to " + meant.key() + "="
                                    + meant.values().get(0),
                            edits)
                    .evidentIf(meansTheSame(Requirement.equalTo(key, wanted), meant))));
        }
        moves.add(relaxation("remove the nodeSelector " + key + "=" + wanted, List.of(template.remove(entry))));
        return moves;
    }

    public List<Move> forAffinity(List<Requirement> unmet) {
        List<Move> moves = new ArrayList<>(NodeMoves.label(situation, node, unmet));
        Place required = template.at("affinity", "nodeAffinity", Affinity.REQUIRED);
        List<JsonObject> terms = template.spec()
                .json()
                .at("affinity", "nodeAffinity", Affinity.REQUIRED)
                .objects("nodeSelectorTerms");
        for (int i = 0; i < terms.size(); i++) {
            List<Requirement> written = terms.get(i).array("matchExpressions").map(Requirement::from);
            if (!unmet.isEmpty() && written.containsAll(unmet)) {
                Place expressions = required.field("nodeSelectorTerms")
                        .item(i, JsonObject.EMPTY)
                        .field("matchExpressions");
                Function<Requirement, Place> placeOf = each -> expressions.item(
                        written.indexOf(each),
                        JsonObject.of(
                                "key", each.key(), "operator", each.operator().apiName()));
                moves.addAll(correction(unmet, placeOf));
                // A term without requirements matches no node, so the rule goes with its last one.
                boolean emptiesTerm =
                        unmet.containsAll(written) && !terms.get(i).has("matchFields");
                moves.add(preference(
                        unmet,
                        emptiesTerm
                                ? List.of(required)
                                : lastFirst(unmet, written).map(placeOf).toList()));
                break;
            }
        }
        return moves;
    }

    private static Stream<Requirement> lastFirst(List<Requirement> some, List<Requirement> all) {
        return some.stream().sorted(Comparator.comparingInt(each -> -all.indexOf(each)));
    }

    private List<Move> correction(List<Requirement> unmet, Function<Requirement, Place> placeOf) {
        List<Edit> edits = new ArrayList<>();
        List<Requirement> corrected = new ArrayList<>();
        boolean isEvident = true;
        for (Requirement each : unmet) {
            Requirement meant = corrected(each);
            if (meant == null) {
                return List.of();
            }
            corrected.add(meant);
            isEvident &= meansTheSame(each, meant);
            edits.add(
                    meant.key().equals(each.key())
                            ? template.put(placeOf.apply(each).field("values"), meant.values())
                            : template.put(placeOf.apply(each).field("key"), meant.key()));
        }
        return List.of(weighed(Move.of(
                        Cost.CORRECTION,
                        "correct the node affinity " + Words.all(unmet) + " to " + Words.all(corrected),
                        edits)
                .evidentIf(isEvident)));
    }

    private Move preference(List<Requirement> unmet, List<Place> removed) {
        List<Edit> edits = new ArrayList<>();
        if (!contradictsData) {
            JsonObject term = JsonObject.of(
                    "matchExpressions", unmet.stream().map(Requirement::toJson).toList());
            edits.add(template.append(
                    template.at("affinity", "nodeAffinity", Affinity.PREFERRED),
                    JsonObject.of("weight", FULL_WEIGHT, "preference", term)));
        }
        removed.forEach(place -> edits.add(template.remove(place)));
        return relaxation(
                contradictsData
                        ? "remove the node affinity " + Words.all(unmet)
                        : "make the node affinity " + Words.all(unmet) + " a preference",
                edits);
    }

    /** What the node has, if a requirement that no node meets differs from it only by a slip. */
    private @Nullable Requirement corrected(Requirement given) {
        if (!situation.cluster().nodes().meeting(given).isEmpty()) {
            return null;
        }
        String key = situation.meantLabel(given.key(), node);
        String actual = node.labels().get(given.key());
        Requirement meant = key != null
                ? new Requirement(key, given.operator(), given.values())
                : new Requirement(
                        given.key(),
                        given.operator(),
                        given.values().stream()
                                .map(value -> actual != null && isSlipFor(given.key(), value, actual) ? actual : value)
                                .toList());
        return given.operator() != Requirement.Operator.NOT_IN && meant.matches(node.labels()) ? meant : null;
    }

    private boolean meansTheSame(Requirement given, Requirement meant) {
        if (!given.key().equals(meant.key())) {
            return situation.isSameLabel(given.key(), meant.key());
        }
        String actual = node.labels().getOrEmpty(given.key());
        return given.values().stream()
                .anyMatch(value -> Situation.differsOnlyByCase(
                        value, actual, situation.cluster().nodes().topology(given.key()).values().stream()));
    }

    private boolean isSlipFor(String key, String given, String actual) {
        if (key.endsWith("kubernetes.io/arch")) {
            // Architectures differ by their digits, and have other names outside Kubernetes.
            return !ARCHITECTURES.contains(given)
                    && actual.equals(OTHER_NAMES.getOrDefault(given, Spelling.nearest(given, ARCHITECTURES)));
        }
        return (key.equals(Labels.HOSTNAME) && given.equals(node.name()))
                || NearMiss.among(given, List.of(actual)) != null;
    }

    private Move relaxation(String summary, List<Edit> edits) {
        Move move = contradictsData
                ? Move.of(Cost.COMPLETION, summary + ", so that the pod goes to its data", edits)
                : Move.of(Cost.CONCESSION, summary, edits);
        return weighed(move.ifAgreedBy(situation.subject(), "it may then run on nodes that it ruled out"));
    }

    private Move weighed(Move move) {
        return situation.baseline().hasAutoscaler()
                ? move.ifAgreedBy(
                        "Whoever runs the autoscaler", "the rule may name a node group that it can still scale up")
                : move;
    }
}
