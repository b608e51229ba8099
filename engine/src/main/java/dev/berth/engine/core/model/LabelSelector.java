package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Requirements that must all hold. An empty selector selects everything; an absent one, nothing. */
public record LabelSelector(List<Requirement> requirements, boolean selectsNothing) {
    public static final LabelSelector EVERYTHING = new LabelSelector(List.of(), false);
    public static final LabelSelector NOTHING = new LabelSelector(List.of(), true);

    private static final Function<JsonObject, LabelSelector> PARSER =
            json -> matching(new Labels(json.object("matchLabels")))
                    .and(json.array("matchExpressions").map(Requirement::from));

    public static LabelSelector from(@Nullable JsonObject json) {
        return json == null ? NOTHING : json.derive(PARSER);
    }

    /** Selects what has all of these labels. */
    public static LabelSelector matching(Labels labels) {
        List<Requirement> requirements = new ArrayList<>();
        labels.forEach((key, value) -> requirements.add(Requirement.equalTo(key, value)));
        return EVERYTHING.and(requirements);
    }

    /** Reads the syntax of {@code kubectl -l}, or throws {@link InvalidValueException}. */
    public static LabelSelector parse(String text) {
        return EVERYTHING.and(SelectorText.parse(text));
    }

    public LabelSelector and(List<Requirement> more) {
        if (more.isEmpty() || selectsNothing) {
            return this;
        }
        return new LabelSelector(Lists.concat(requirements, more), false);
    }

    public boolean selectsEverything() {
        return !selectsNothing && requirements.isEmpty();
    }

    public boolean matches(Labels labels) {
        for (int i = 0; i < requirements.size(); i++) {
            if (!requirements.get(i).matches(labels)) {
                return false;
            }
        }
        return !selectsNothing;
    }

    @Override
    public String toString() {
        return selectsNothing
                ? "<none>"
                : requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }

    /** The first requirement that lists values, one of which whatever it matches has; null if there is none. */
    public @Nullable Requirement firstListing() {
        for (Requirement requirement : requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                return requirement;
            }
        }
        return null;
    }
}
