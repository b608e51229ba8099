package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodAffinityTerm;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.NodeLoad;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.PodGroup;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Arrivals;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.ClusterEvent;
import dev.berth.engine.framework.scheduler.ConfigSchema;
import dev.berth.engine.framework.scheduler.Configurable;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.DomainCounts;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pod's required affinity and anti-affinity must hold, and so must the anti-affinity of the pods already placed. */
public final class InterPodAffinity implements ScorePlugin, FilterPlugin, Configurable {
    private static final String HARD_WEIGHT = "hardPodAffinityWeight";
    private static final String IGNORES_EXISTING = "ignorePreferredTermsOfExistingPods";

    private final int hardWeight;
    private final boolean ignoresExisting;

    public InterPodAffinity() {
        this(1, false);
    }

    private InterPodAffinity(int hardWeight, boolean ignoresExisting) {
        this.hardWeight = hardWeight;
        this.ignoresExisting = ignoresExisting;
    }

    @Override
    public JsonObject arguments() {
        return ConfigSchema.struct(HARD_WEIGHT, ConfigSchema.INTEGER, IGNORES_EXISTING, ConfigSchema.BOOLEAN);
    }

    @Override
    public InterPodAffinity configured(Field args) {
        return new InterPodAffinity(
                ConfigSchema.within(args.get(HARD_WEIGHT), 0, 100, hardWeight),
                args.get(IGNORES_EXISTING).isTrue());
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("affinity"));
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of(new QueueingHint(
                ClusterEvent.NEIGHBOURS,
                pod -> !pod.spec().affinity().pods().requiredNear().isEmpty()));
    }

    @Override
    public List<Check> prepare(CycleState state) {
        Affinity.PodRules rules = state.spec().affinity().pods();
        List<Check> checks = new ArrayList<>(0);
        if (!rules.requiredNear().isEmpty() && knowsWhatIsSought(rules.requiredNear(), state)) {
            addNear(rules.requiredNear(), state, checks);
        }
        for (int i = 0; i < rules.requiredAway().size(); i++) {
            checks.add(away(i, rules.requiredAway().get(i), state));
        }
        addRepelled(state, checks);
        return checks;
    }

    /** Each arrival that the pod avoids, or that avoids it, closes one domain. */
    @Override
    public int mostRefused(CycleState state, Arrivals arrivals) {
        NodeTable nodes = state.nodes();
        Pod pod = state.pod();
        if (!pod.spec().affinity().pods().requiredNear().isEmpty()) {
            return nodes.size();
        }
        BitSet open = nodes.all();
        prepare(state).forEach(check -> check.narrow(open, nodes));
        long closed = (long) nodes.size() - open.cardinality();
        for (Arrival arrival : mayAvoid(pod, arrivals)) {
            for (String key : keysApart(arrival.pod(), state)) {
                long others = arrival.count() - (arrival.pod().equals(pod) ? 1 : 0);
                closed += others * nodes.topology(key).largestDomain();
            }
        }
        return (int) Math.min(nodes.size(), closed);
    }

    @Override
    public boolean dependsOn(CycleState state, Arrivals arrivals) {
        return FilterPlugin.super.dependsOn(state, arrivals)
                || mayAvoid(state.pod(), arrivals).stream()
                        .anyMatch(arrival -> !keysApart(arrival.pod(), state).isEmpty());
    }

    /** The arrivals that the pod avoids or that avoid it, and perhaps some more. */
    private static Set<Arrival> mayAvoid(Pod pod, Arrivals arrivals) {
        Map<List<String>, List<Arrival>> bySoughtLabel =
                arrivals.once(InterPodAffinity.class, () -> bySoughtLabel(arrivals));
        // Two arrivals that are equal still come both.
        Set<Arrival> found = Collections.newSetFromMap(new IdentityHashMap<>(4));
        found.addAll(bySoughtLabel.getOrDefault(List.of(), List.of()));
        pod.labels().forEach((key, value) -> found.addAll(bySoughtLabel.getOrDefault(List.of(key, value), List.of())));
        pod.spec().affinity().pods().requiredAway().forEach(term -> found.addAll(arrivals.mayMatch(term.selector())));
        return found;
    }

    /** By the key and a value of a label that one of their terms needs, or else under the empty list. */
    private static Map<List<String>, List<Arrival>> bySoughtLabel(Arrivals arrivals) {
        Map<List<String>, List<Arrival>> filed = new HashMap<>();
        for (Arrival arrival : arrivals.all()) {
            for (PodAffinityTerm term : arrival.pod().spec().affinity().pods().requiredAway()) {
                Requirement sought = term.selector().firstListing();
                List<List<String>> labels = sought == null
                        ? List.of(List.of())
                        : sought.values().stream()
                                .map(value -> List.of(sought.key(), value))
                                .toList();
                labels.forEach(label -> filed.computeIfAbsent(label, unused -> new ArrayList<>())
                        .add(arrival));
            }
        }
        return filed;
    }

    /** The topologies in which the attempt's pod and the other may not share a domain. */
    private static Set<String> keysApart(Pod other, CycleState state) {
        Set<String> keys = new HashSet<>();
        addKeysAvoiding(state.pod(), other, state, keys);
        addKeysAvoiding(other, state.pod(), state, keys);
        return keys;
    }

    private static void addKeysAvoiding(Pod pod, Pod other, CycleState state, Set<String> keys) {
        for (PodAffinityTerm term : pod.spec().affinity().pods().requiredAway()) {
            if (AffinityTerms.selects(term, pod.namespace(), other, state)) {
                keys.add(term.topologyKey());
            }
        }
    }

    /** A pod that was not read may be just the one that is wanted. */
    private static boolean knowsWhatIsSought(List<PodAffinityTerm> terms, CycleState state) {
        boolean staysHome = terms.stream().anyMatch(PodAffinityTerm::staysInOwnNamespace);
        boolean readsLabels = terms.stream().anyMatch(term -> term.namespaceSelector() != null);
        return state.knows(Kinds.POD)
                && (staysHome || state.cluster().coverage().knowsAllPods())
                && (!readsLabels || state.knows(Kinds.NAMESPACE));
    }

    /** Only a pod that meets all the terms counts for any of them. */
    private static void addNear(List<PodAffinityTerm> terms, CycleState state, List<Check> checks) {
        String home = state.pod().namespace();
        BiPredicate<String, Labels> meetsAll = (namespace, labels) ->
                terms.stream().allMatch(term -> AffinityTerms.selects(term, home, namespace, labels, state));
        List<PodGroup> sought = AffinityTerms.selectedBy(terms.get(0), state);
        sought.removeIf(group -> !meetsAll.test(group.namespace(), group.labels()));
        List<DomainCounts> all = new ArrayList<>();
        for (PodAffinityTerm term : terms) {
            DomainCounts counts = new DomainCounts(
                    state.nodes(), term.topologyKey(), pod -> meetsAll.test(pod.namespace(), pod.labels()));
            sought.forEach(group -> group.tally(state.nodes(), counts::add));
            all.add(counts);
        }
        boolean mayBeFirst = meetsAll.test(home, state.pod().labels());
        for (int i = 0; i < terms.size(); i++) {
            checks.add(new Near(i, terms.get(i), all, mayBeFirst));
        }
    }

    private static Check away(int index, PodAffinityTerm term, CycleState state) {
        String home = state.pod().namespace();
        DomainCounts counts = new DomainCounts(
                state.nodes(), term.topologyKey(), pod -> AffinityTerms.selects(term, home, pod, state));
        AffinityTerms.selectedBy(term, state).forEach(group -> group.tally(state.nodes(), counts::add));
        return new Apart(
                counts,
                "node(s) didn't match pod anti-affinity rules",
                other -> new PodAffinityReason.AvoidsPod(index, term, other.key()));
    }

    private static void addRepelled(CycleState state, List<Check> checks) {
        Map<String, DomainCounts> byKey = new TreeMap<>();
        for (PodGroup group : state.cluster().podGroups().seeking(state.pod().labels())) {
            Set<String> keys = new HashSet<>();
            for (PodAffinityTerm term : group.rules().requiredAway()) {
                if (AffinityTerms.selects(term, group.namespace(), state.pod(), state)
                        && keys.add(term.topologyKey())) {
                    DomainCounts counts = byKey.computeIfAbsent(
                            term.topologyKey(),
                            key -> new DomainCounts(state.nodes(), key, other -> repelling(other, key, state) != null));
                    group.tally(state.nodes(), counts::add);
                }
            }
        }
        // Upstream drops the plugin when no term is in play yet, and so overlooks the terms of nominated pods.
        Affinity.PodRules own = state.spec().affinity().pods();
        if (own.requiredNear().isEmpty()
                && own.requiredAway().isEmpty()
                && !Lists.any(byKey.values(), counts -> !counts.isEmpty())) {
            return;
        }
        byKey.forEach((key, counts) -> checks.add(new Apart(
                counts,
                "node(s) didn't satisfy existing pods anti-affinity rules",
                other -> new PodAffinityReason.RepelledByPod(
                        Objects.requireNonNull(repelling(other, key, state)), other.key()))));
    }

    private static @Nullable PodAffinityTerm repelling(Pod other, String topologyKey, CycleState state) {
        return Lists.find(
                other.spec().affinity().pods().requiredAway(),
                term -> term.topologyKey().equals(topologyKey)
                        && AffinityTerms.selects(term, other.namespace(), state.pod(), state));
    }

    /** A pod that meets its own terms may go anywhere while no other does, or such a group could never start. */
    private record Near(int index, PodAffinityTerm term, List<DomainCounts> all, boolean mayBeFirst) implements Check {
        @Override
        public boolean admits(int node, NodeLoad load) {
            DomainCounts own = all.get(index);
            return own.around(node, load) > 0 || (mayBeFirst && own.hasDomain(node) && isFirst(node, load));
        }

        private boolean isFirst(int node, NodeLoad load) {
            for (DomainCounts counts : all) {
                if (counts.everywhere(node, load) > 0) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return new PodAffinityReason.PodAffinityUnmet(index, term);
        }

        @Override
        public String complaint() {
            return "node(s) didn't match pod affinity rules";
        }

        @Override
        public BitSet beyondEviction(BitSet failing) {
            return failing;
        }
    }

    private record Apart(DomainCounts counts, String complaint, Function<Pod, NodeReason> reason) implements Check {
        @Override
        public boolean admits(int node, NodeLoad load) {
            return counts.around(node, load) <= 0;
        }

        @Override
        public void narrow(BitSet candidates, NodeTable nodes) {
            counts.keepEmpty(candidates);
        }

        @Override
        public boolean isMonotonic() {
            return true;
        }

        @Override
        public NodeReason describe(int node, NodeLoad load) {
            return reason.apply(counts.witness(node, load));
        }
    }

    @Override
    public int weight() {
        return 2;
    }

    @Override
    public long @Nullable [] score(CycleState state, int[] nodes) {
        Affinity.PodRules own = state.spec().affinity().pods();
        // Despite the argument's name, other pods' terms still count for a pod with preferences of its own.
        boolean skips = ignoresExisting
                && own.preferredNear().isEmpty()
                && own.preferredAway().isEmpty();
        return skips ? null : InterPodAffinityScore.of(state, nodes, hardWeight);
    }
}
