package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Terms of which a node must meet one: a pod's required node affinity, or the nodes that can reach a volume. */
public record NodeSelector(List<Term> terms) {
    public static final String NAME_FIELD = "metadata.name";

    private static final Function<JsonObject, NodeSelector> PARSER =
            json -> new NodeSelector(json.array("nodeSelectorTerms").map(Term::from));

    /** Requirements on a node's labels and on its name, which must all hold. An empty term matches no node. */
    public record Term(List<Requirement> onLabels, List<Requirement> onFields) {
        public static Term from(JsonObject json) {
            return new Term(
                    json.array("matchExpressions").map(Requirement::from),
                    json.array("matchFields").map(Requirement::from));
        }

        public boolean isEmpty() {
            return onLabels.isEmpty() && onFields.isEmpty();
        }

        public boolean matches(Node node) {
            return !isEmpty() && unmet(node).isEmpty();
        }

        public List<Requirement> unmet(Node node) {
            List<Requirement> unmet = new ArrayList<>(0);
            for (Requirement requirement : onLabels) {
                if (!requirement.matches(node.labels())) {
                    unmet.add(requirement);
                }
            }
            for (Requirement requirement : onFields) {
                if (!requirement.accepts(requirement.key().equals(NAME_FIELD) ? node.name() : "")) {
                    unmet.add(requirement);
                }
            }
            return unmet;
        }

        @Override
        public String toString() {
            return Stream.concat(onLabels.stream(), onFields.stream())
                    .map(Requirement::toString)
                    .collect(Collectors.joining(" and "));
        }
    }

    /** One of a pod's preferred node affinities. */
    public record Preference(int weight, Term term) {
        static Preference from(JsonObject json) {
            return new Preference(json.integer("weight", 0), Term.from(json.object("preference")));
        }
    }

    public static @Nullable NodeSelector from(@Nullable JsonObject json) {
        return json == null ? null : json.derive(PARSER);
    }

    public boolean matches(Node node) {
        for (Term term : terms) {
            if (term.matches(node)) {
                return true;
            }
        }
        return false;
    }

    /** What the node lacks for the term that it comes nearest to meeting. */
    public List<Requirement> unmet(Node node) {
        return terms.stream()
                .filter(term -> !term.isEmpty())
                .map(term -> term.unmet(node))
                .min(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::toString).collect(Collectors.joining(", or "));
    }

    /** The tree of a selector for just that node. */
    public static JsonObject only(String nodeName) {
        JsonObject term = JsonObject.of(
                "matchFields", List.of(Requirement.equalTo(NAME_FIELD, nodeName).toJson()));
        return JsonObject.of("nodeSelectorTerms", List.of(term));
    }
}
