package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's bound policies of one type. Clusters with the same policies and bindings share one instance. */
final class Rules {
    private static final Rules NONE = new Rules(List.of(), List.of());
    private static final Function<JsonObject, AtomicReference<Rules>> LAST = first -> new AtomicReference<>(NONE);

    private static final Listing<?> VALIDATING = new Listing<>(Kinds.VALIDATING_POLICY);
    private static final Listing<?> VALIDATING_BINDINGS = new Listing<>(Kinds.VALIDATING_POLICY_BINDING);
    private static final Listing<?> MUTATING = new Listing<>(Kinds.MUTATING_POLICY);
    private static final Listing<?> MUTATING_BINDINGS = new Listing<>(Kinds.MUTATING_POLICY_BINDING);

    /** Gives the same list until one of the kind's objects changes. Every write asks for it. */
    private static final class Listing<K extends KubeObject> implements Function<List<K>, List<K>> {
        private final Kind<K> kind;

        Listing(Kind<K> kind) {
            this.kind = kind;
        }

        List<K> in(Cluster cluster) {
            return cluster.derive(kind, this);
        }

        @Override
        public List<K> apply(List<K> objects) {
            return objects;
        }
    }

    final List<Rule> all = new ArrayList<>();
    private final List<? extends KubeObject> policies;
    private final List<? extends KubeObject> bindings;
    private final Map<List<Object>, List<Rule>> byRequest = new ConcurrentHashMap<>();

    private Rules(List<? extends KubeObject> policies, List<? extends KubeObject> bindings) {
        this.policies = policies;
        this.bindings = bindings;
        Map<String, List<Binding>> byPolicy =
                bindings.stream().map(Binding::new).collect(Collectors.groupingBy(Binding::policyName));
        for (KubeObject policy : policies) {
            byPolicy.getOrDefault(policy.name(), List.of())
                    .forEach(binding -> all.add(new Rule(new Policy(policy), binding)));
        }
    }

    static Rules validating(Cluster cluster) {
        return of(VALIDATING.in(cluster), VALIDATING_BINDINGS.in(cluster));
    }

    static Rules mutating(Cluster cluster) {
        return of(MUTATING.in(cluster), MUTATING_BINDINGS.in(cluster));
    }

    static Stream<Rule> in(Cluster cluster) {
        return Stream.concat(mutating(cluster).all.stream(), validating(cluster).all.stream());
    }

    private static Rules of(List<? extends KubeObject> policies, List<? extends KubeObject> bindings) {
        if (policies.isEmpty()) {
            return NONE;
        }
        return policies.get(0)
                .json()
                .derive(LAST)
                .updateAndGet(last -> last.policies.equals(policies) && last.bindings.equals(bindings)
                        ? last
                        : new Rules(policies, bindings));
    }

    /** Those that name this sort of request. No policy has a say over policies. */
    List<Rule> about(Kind<?> kind, Write.Operation operation, String subresource) {
        if (all.isEmpty() || Policy.isOne(kind) || Binding.isOne(kind)) {
            return List.of();
        }
        return byRequest.computeIfAbsent(
                List.of(kind, kind.version(), operation, subresource),
                unused -> all.stream()
                        .filter(rule -> rule.matchers.stream()
                                .allMatch(matcher -> matcher.mayMatch(kind, operation, subresource)))
                        .toList());
    }

    boolean ignore(List<Write> writes) {
        return writes.stream()
                .allMatch(write -> about(write.object().kind(), write.operation(), write.subresource())
                        .isEmpty());
    }
}
