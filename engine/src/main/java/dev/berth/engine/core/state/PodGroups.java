package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.PodGroup.Traits;
import dev.berth.engine.core.state.Term.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every pod in its {@link PodGroup}, found by its labels or by the labels that its affinity terms look for. */
public final class PodGroups {

    private final LayeredMap<Traits, PodGroup> groups;
    private final Postings<Term, Traits> index;

    private PodGroups(LayeredMap<Traits, PodGroup> groups, Postings<Term, Traits> index) {
        this.groups = groups;
        this.index = index;
    }

    /** The pods are in key order. They are taken a namespace at a time, which the processor's cache can hold. */
    static PodGroups of(List<Pod> pods) {
        Map<Traits, PodGroup> groups = new HashMap<>();
        Map<Term, List<Traits>> byTerm = new HashMap<>();
        for (int at = 0; at < pods.size(); ) {
            String namespace = pods.get(at).namespace();
            Map<Traits, List<Pod>> members = new HashMap<>();
            for (; at < pods.size() && pods.get(at).namespace().equals(namespace); at++) {
                members.computeIfAbsent(Traits.of(pods.get(at)), unused -> new ArrayList<>(1))
                        .add(pods.get(at));
            }
            List<Traits> inOrder = new ArrayList<>(members.keySet());
            Collections.sort(inOrder);
            for (Traits traits : inOrder) {
                PodGroup group = PodGroup.of(traits, Objects.requireNonNull(members.get(traits)));
                groups.put(traits, group);
                for (Term term : termsOf(group)) {
                    List<Traits> filed = byTerm.computeIfAbsent(term, unused -> new ArrayList<>(1));
                    if (filed.isEmpty() || !filed.get(filed.size() - 1).equals(traits)) {
                        filed.add(traits);
                    }
                }
            }
        }
        return new PodGroups(new LayeredMap<>(groups), Postings.of(byTerm));
    }

    /** In no particular order, and without the pods that are {@linkplain Pod#isSpent spent}. */
    public List<PodGroup> matching(String namespace, LabelSelector selector) {
        return filedUnder(scope(namespace, false), selector);
    }

    List<PodGroup> spentMatching(String namespace, LabelSelector selector) {
        return filedUnder(scope(namespace, true), selector);
    }

    /** A Job may leave thousands of spent pods, so those are filed apart. */
    private static String scope(String namespace, boolean isSpent) {
        return isSpent ? namespace + "/spent" : namespace;
    }

    private List<PodGroup> filedUnder(String scope, LabelSelector selector) {
        List<PodGroup> found = new ArrayList<>();
        if (selector.selectsNothing()) {
            return found;
        }
        Collection<Traits> fewest = index.get(Topic.IN_NAMESPACE.of(scope));
        for (Requirement requirement : selector.requirements()) {
            Collection<Traits> candidates = fewest.size() < 2 ? null : meeting(scope, requirement);
            fewest = candidates != null && candidates.size() < fewest.size() ? candidates : fewest;
        }
        for (Traits traits : fewest) {
            if (selector.matches(new Labels(traits.labels()))) {
                found.add(group(traits));
            }
        }
        return found;
    }

    /** Every group with an affinity or anti-affinity term that selects these labels, and perhaps some more. */
    public List<PodGroup> seeking(Labels labels) {
        Set<Traits> found = new LinkedHashSet<>(index.get(Topic.SEEKING_ANY_POD.of("")));
        labels.forEach((key, value) -> found.addAll(index.get(Topic.SEEKING_LABEL.of(key, value))));
        List<PodGroup> seeking = new ArrayList<>(found.size());
        for (Traits traits : found) {
            seeking.add(group(traits));
        }
        return seeking;
    }

    /** Null where the index cannot tell. */
    private @Nullable Collection<Traits> meeting(String scope, Requirement requirement) {
        if (requirement.operator() == Requirement.Operator.EXISTS) {
            return index.get(Topic.WITH_LABEL_KEY.of(scope, requirement.key()));
        }
        if (requirement.operator() != Requirement.Operator.IN) {
            return null;
        }
        if (requirement.values().size() == 1) {
            return index.get(Topic.WITH_LABEL.of(
                    scope, requirement.key(), requirement.values().get(0)));
        }
        Set<Traits> found = new LinkedHashSet<>();
        for (String value : requirement.values()) {
            found.addAll(index.get(Topic.WITH_LABEL.of(scope, requirement.key(), value)));
        }
        return found;
    }

    private PodGroup group(Traits traits) {
        return Objects.requireNonNull(groups.get(traits));
    }

    PodGroups updated(@Nullable Pod before, @Nullable Pod after) {
        if (before != null && after != null) {
            Traits traits = Traits.of(before);
            if (traits.equals(Traits.of(after))) {
                return before.nodeName().equals(after.nodeName())
                        ? this
                        : new PodGroups(groups.plus(traits, group(traits).updated(before, after)), index);
            }
        }
        PodGroups rest = before == null ? this : without(before);
        return after == null ? rest : rest.with(after);
    }

    private PodGroups with(Pod pod) {
        Traits traits = Traits.of(pod);
        PodGroup group = groups.get(traits);
        if (group != null) {
            return new PodGroups(groups.plus(traits, group.updated(null, pod)), index);
        }
        group = PodGroup.of(traits, List.of(pod));
        return new PodGroups(groups.plus(traits, group), index.moved(traits, List.of(), termsOf(group)));
    }

    private PodGroups without(Pod pod) {
        PodGroup rest = group(Traits.of(pod)).updated(pod, null);
        return rest.isEmpty()
                ? new PodGroups(groups.minus(rest.traits()), index.moved(rest.traits(), termsOf(rest), List.of()))
                : new PodGroups(groups.plus(rest.traits(), rest), index);
    }

    private static List<Term> termsOf(PodGroup group) {
        List<Term> terms = new ArrayList<>();
        String scope = scope(group.namespace(), group.traits().spent());
        terms.add(Topic.IN_NAMESPACE.of(scope));
        group.labels().forEach((key, value) -> {
            terms.add(Topic.WITH_LABEL.of(scope, key, value));
            terms.add(Topic.WITH_LABEL_KEY.of(scope, key));
        });
        Affinity.PodRules rules = group.rules();
        for (List<PodAffinityTerm> ofOneKind :
                List.of(rules.requiredNear(), rules.preferredNear(), rules.requiredAway(), rules.preferredAway())) {
            for (PodAffinityTerm term : ofOneKind) {
                addSought(term.selector(), terms);
            }
        }
        return terms;
    }

    /** A pod that the selector matches has one of the values of each {@code In} requirement, so one of those will do. */
    private static void addSought(LabelSelector selector, List<Term> terms) {
        Requirement sought = selector.firstListing();
        if (sought == null) {
            terms.add(Topic.SEEKING_ANY_POD.of(""));
        } else {
            sought.values().forEach(value -> terms.add(Topic.SEEKING_LABEL.of(sought.key(), value)));
        }
    }
}
