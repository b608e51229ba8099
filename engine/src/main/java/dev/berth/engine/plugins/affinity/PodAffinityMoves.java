package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Commands;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Nudges;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ways to correct or loosen the rules that tie a pod to other pods. */
public final class PodAffinityMoves {
    private static final String NEAR = "podAffinity";
    private static final String APART = "podAntiAffinity";
    private static final int FULL_WEIGHT = 100;

    private final Situation situation;
    private final Template template;
    private final Node node;

    public PodAffinityMoves(PlacementRemedy.Target target) {
        this.situation = target.situation();
        this.template = target.template();
        this.node = target.node();
    }

    List<Move> affinity(int index, PodAffinityTerm term) {
        Term own = Term.of(template, NEAR, index, term);
        if (own == null) {
            return List.of();
        }
        List<Move> moves = new ArrayList<>(corrections(own, term));
        moves.add(own.preferred(Cost.CONCESSION, "make the affinity to pods with " + term.selector() + " a preference")
                .ifAgreedBy(situation.subject(), "its pods may then run away from those"));
        return moves;
    }

    private List<Move> corrections(Term own, PodAffinityTerm term) {
        Cluster cluster = situation.cluster();
        String namespace = template.key().namespace();
        List<Move> moves = new ArrayList<>();
        String key = situation.meantLabel(term.topologyKey(), node);
        if (key != null) {
            moves.add(Move.of(
                            Cost.CORRECTION,
                            "correct the topologyKey " + term.topologyKey() + " to " + key,
                            template.put(own.place.field("topologyKey"), key))
                    .evidentIf(situation.isSameLabel(term.topologyKey(), key)));
        }
        if (!term.staysInOwnNamespace()
                || !cluster.podsMatching(namespace, term.selector()).isEmpty()) {
            return moves;
        }
        new Labels(own.json.at("labelSelector", "matchLabels")).forEach((label, value) -> {
            List<String> inUse = cluster.list(Kinds.POD, namespace).stream()
                    .map(pod -> pod.labels().get(label))
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            String meant = NearMiss.among(value, inUse);
            if (meant != null && !meant.equals(value)) {
                moves.add(Move.of(
                                Cost.CORRECTION,
                                "correct the pod affinity " + label + "=" + value + " to " + label + "=" + meant,
                                template.put(own.place.field("labelSelector", "matchLabels", label), meant))
                        .evidentIf(Situation.differsOnlyByCase(value, meant, inUse.stream())));
            }
        });
        cluster.namespacesWith(Kinds.POD).stream()
                .filter(other -> !cluster.podsMatching(other, term.selector()).isEmpty())
                .sorted()
                .limit(1)
                .forEach(other -> moves.add(Move.of(
                                Cost.COMPLETION,
                                "look for the pods with " + term.selector() + " in namespace " + other,
                                template.put(own.place.field("namespaces"), List.of(other)))
                        .ifAgreedBy(situation.subject(), "those must be the pods that it means")));
        return moves;
    }

    List<Move> antiAffinity(int index, PodAffinityTerm term) {
        Term own = Term.of(template, APART, index, term);
        return own == null
                ? List.of()
                : List.of(own.preferred(
                                Cost.DISRUPTION,
                                "make the anti-affinity to pods with " + term.selector() + " a preference")
                        .ifAgreedBy(situation.subject(), "one failure may then take down pods that it kept apart"));
    }

    /** The scheduler does not notice that a repelling pod has gone, so the Pending pods are made again afterwards. */
    List<Move> repeller(PodAffinityReason.RepelledByPod repelled) {
        Cluster cluster = situation.cluster();
        KubeObject other = cluster.get(repelled.other());
        if (other == null
                || !(cluster.get(Owners.topOf(cluster, other)) instanceof Workload owner)
                || !Workloads.isInterchangeable(cluster, owner.key())) {
            return List.of();
        }
        Template theirs = Template.of(owner);
        Term term = IntStream.range(0, Term.written(theirs, APART).size())
                .mapToObj(index -> Term.of(theirs, APART, index, repelled.term()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (term == null) {
            return List.of();
        }
        List<Step> after = new ArrayList<>(List.of(Commands.awaitRollout(owner.key())));
        if (situation.baseline().canName(other)) {
            after.add(Commands.awaitRemoval(other.key()));
        }
        after.addAll(Nudges.remaking(situation.baseline(), situation.subject(), pod -> true));
        return List.of(term.preferred(
                        Cost.DISRUPTION, "make the anti-affinity of " + Words.named(owner.key()) + " a preference")
                .then(after)
                .ifAgreedBy(
                        owner.key(), "its pods restart, and may then share a place with those that they kept away"));
    }

    /** One required term, as its template has it. */
    private record Term(Template template, String rules, Place place, JsonObject json) {
        static List<JsonObject> written(Template template, String rules) {
            return template.spec().json().at("affinity", rules).objects(Affinity.REQUIRED);
        }

        /** Null if the template no longer has it. */
        static @Nullable Term of(Template template, String rules, int index, PodAffinityTerm ofPod) {
            List<JsonObject> terms = written(template, rules);
            boolean isThere = index < terms.size()
                    && terms.get(index).string("topologyKey").equals(ofPod.topologyKey())
                    && ofPod.selector()
                            .requirements()
                            .containsAll(LabelSelector.from(terms.get(index).objectOrNull("labelSelector"))
                                    .requirements());
            if (!isThere) {
                return null;
            }
            Place list = template.at("affinity", rules, Affinity.REQUIRED);
            JsonObject json = terms.get(index);
            return new Term(template, rules, Template.item(list, index, json, "topologyKey", "labelSelector"), json);
        }

        Move preferred(Cost cost, String summary) {
            JsonObject weighted = JsonObject.of("weight", FULL_WEIGHT, "podAffinityTerm", json);
            return Move.of(
                    cost,
                    summary,
                    template.append(template.at("affinity", rules, Affinity.PREFERRED), weighted),
                    template.remove(place));
        }
    }
}
