package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.state.Assumption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What an answer assumes. Each assumption is held once, with the objects whose fate depends on it. */
public record Assumptions(SortedMap<Assumption, SortedSet<Key>> affected) {
    private static final int MOST_CAUSES = 8;

    public static final Assumptions NONE = new Assumptions(Collections.emptySortedMap());

    /** Assumptions that bear on these objects; if there are none, on the answer as a whole. */
    public static Assumptions of(Collection<Assumption> assumptions, Key... objects) {
        SortedMap<Assumption, SortedSet<Key>> affected = new TreeMap<>();
        assumptions.forEach(each -> affected.put(each, new TreeSet<>(List.of(objects))));
        return new Assumptions(affected);
    }

    public List<Assumption> all() {
        return List.copyOf(affected.keySet());
    }

    public boolean isEmpty() {
        return affected.isEmpty();
    }

    /** Those that leave an answer in doubt. */
    public Assumptions doubts() {
        SortedMap<Assumption, SortedSet<Key>> open = new TreeMap<>(affected);
        open.keySet().removeIf(each -> !each.why().leavesDoubt());
        return new Assumptions(open);
    }

    public Assumptions plus(Assumptions more) {
        return sum(List.of(this, more));
    }

    public static Assumptions sum(List<Assumptions> parts) {
        SortedMap<Assumption, SortedSet<Key>> both = new TreeMap<>();
        for (Assumptions part : parts) {
            part.affected.forEach((each, objects) ->
                    both.computeIfAbsent(each, unused -> new TreeSet<>()).addAll(objects));
        }
        return new Assumptions(both);
    }

    public static Code codeOf(Assumption assumption) {
        return assumption.why().isAboutInput() ? Code.INCOMPLETE_INPUT : Code.NOT_MODELLED;
    }

    /** An unknown finding for each object and code. An assumption that bears on no object stands under its subject. */
    public List<Finding> asFindings() {
        SortedMap<Key, SortedMap<Code, List<Assumption>>> byObject = new TreeMap<>();
        doubts().affected
                .forEach((each, objects) -> (objects.isEmpty() ? Set.of(each.subject()) : objects)
                        .forEach(object -> byObject.computeIfAbsent(object, unused -> new TreeMap<>())
                                .computeIfAbsent(codeOf(each), unused -> new ArrayList<>())
                                .add(each)));
        List<Finding> findings = new ArrayList<>();
        byObject.forEach((object, byCode) -> byCode.forEach((code, some) -> findings.add(finding(object, code, some))));
        return findings;
    }

    private static Finding finding(Key object, Code code, List<Assumption> assumptions) {
        List<Assumption> shown = assumptions.stream().limit(MOST_CAUSES).toList();
        String headline = "berth assumes that " + AssumptionWording.claim(shown.get(0))
                + (assumptions.size() == 1
                        ? ""
                        : ", and makes " + Words.count(assumptions.size() - 1, "more assumption"));
        return new Finding(
                object,
                code,
                Status.UNKNOWN,
                (object.name().equals("*") ? "The answer" : Words.subject(object)) + " is in doubt: " + headline,
                headline,
                shown.stream()
                        .map(each -> new Cause(each.subject(), "it is assumed that " + AssumptionWording.claim(each)))
                        .toList(),
                List.of(),
                AssumptionWording.advice(shown),
                List.of(),
                0,
                null,
                List.of(new Obstacle.Assumed()),
                List.of(),
                "");
    }
}
