package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.queues.QuotaOwner.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds, for each pod set of one Workload and each resource group, the first flavor that suits and has quota. */
final class FlavorChoice {
    private final Cluster cluster;
    private final Quotas quotas;
    private final ClusterQueue queue;
    private final Map<Pool, Quantity> taken = new HashMap<>();
    private final List<QueuedWorkload.Assignment> assignments = new ArrayList<>();
    private boolean borrows;

    FlavorChoice(Cluster cluster, Quotas quotas, ClusterQueue queue) {
        this.cluster = cluster;
        this.quotas = quotas;
        this.queue = queue;
    }

    Decision.Admit result() {
        return new Decision.Admit(queue, List.copyOf(assignments), borrows);
    }

    /** Takes quota for so many pods of the set, which ask for {@code requests} together. Null if that works. */
    @Nullable
    Decision add(QueuedWorkload.PodSet set, int count, Resources requests) {
        List<String> covered = queue.resources();
        Resources wanted =
                (covered.contains(Resources.PODS) ? requests.with(Resources.PODS, Quantity.of(count)) : requests);
        for (String resource : wanted.names()) {
            if (!covered.contains(resource) && !wanted.get(resource).isZero()) {
                return new Decision.Uncovered(queue, resource);
            }
        }
        JsonObject flavors = JsonObject.EMPTY;
        Decision worst = null;
        for (QuotaOwner.Group group : queue.groups()) {
            Resources part = wanted.only(group.resources()::contains);
            if (part.isEmpty()) {
                continue;
            }
            SortedMap<String, String> unsuited = new TreeMap<>();
            List<Decision.Shortage> shortages = new ArrayList<>();
            String flavor = choose(group, set.template().spec(), part, unsuited, shortages);
            if (flavor == null) {
                worst = worst != null && worst.isFinal() ? worst : new Decision.NoFlavor(queue, unsuited, shortages);
                continue;
            }
            borrows |= mustBorrow(flavor, part);
            for (String resource : part.names()) {
                taken.merge(new Pool(flavor, resource), part.get(resource), Quantity::plus);
                flavors = flavors.with(resource, flavor);
            }
        }
        assignments.add(
                new QueuedWorkload.Assignment(set.name(), count, new Labels(flavors), wanted.only(covered::contains)));
        return worst;
    }

    private @Nullable String choose(
            QuotaOwner.Group group,
            PodSpec pod,
            Resources wanted,
            Map<String, String> unsuited,
            List<Decision.Shortage> shortages) {
        String borrowed = null;
        for (String flavor : group.flavors()) {
            String objection = Objects.requireNonNull(cluster.get(ResourceFlavor.KIND, flavor))
                    .objectionTo(pod);
            if (objection != null) {
                unsuited.put(flavor, objection);
                continue;
            }
            Decision.Shortage shortage = shortage(flavor, wanted);
            if (shortage != null) {
                shortages.add(shortage);
            } else if (!queue.avoidsBorrowing() || !mustBorrow(flavor, wanted)) {
                return flavor;
            } else if (borrowed == null) {
                borrowed = flavor;
            }
        }
        return borrowed;
    }

    /** The worst of the flavor's shortages, or null. */
    private Decision.@Nullable Shortage shortage(String flavor, Resources wanted) {
        return wanted.names().stream()
                .map(resource -> new Pool(flavor, resource))
                .filter(pool -> total(pool, wanted).exceeds(quotas.free(queue.key(), pool)))
                .map(pool -> new Decision.Shortage(
                        pool, total(pool, wanted), quotas.free(queue.key(), pool), quotas.most(queue.key(), pool)))
                .max(Comparator.comparing(Decision.Shortage::isFinal))
                .orElse(null);
    }

    private boolean mustBorrow(String flavor, Resources wanted) {
        return wanted.names().stream()
                .map(resource -> new Pool(flavor, resource))
                .anyMatch(pool -> total(pool, wanted)
                        .plus(quotas.used(queue.key(), pool))
                        .exceeds(queue.share(pool).nominal()));
    }

    private Quantity total(Pool pool, Resources wanted) {
        return wanted.get(pool.resource()).plus(taken.getOrDefault(pool, Quantity.ZERO));
    }
}
