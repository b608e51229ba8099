package dev.berth.engine.core.state;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Pods that no selector or affinity term can tell apart, so that a rule asks once for all of them. */
public final class PodGroup {
    /** What the pods of a group have in common. */
    record Traits(
            String namespace,
            JsonObject labels,
            JsonObject near,
            JsonObject away,
            boolean terminating,
            boolean finished,
            boolean spent) {
        static Traits of(Pod pod) {
            JsonObject affinity = pod.specJson().object("affinity");
            return new Traits(
                    pod.namespace(),
                    pod.labels().json(),
                    affinity.object("podAffinity"),
                    affinity.object("podAntiAffinity"),
                    pod.isTerminating(),
                    pod.isFinished(),
                    pod.isSpent());
        }

        // Written out because a record's generated methods are linked at first use, which every run would pay for.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Traits traits
                    && terminating == traits.terminating
                    && finished == traits.finished
                    && spent == traits.spent
                    && namespace.equals(traits.namespace)
                    && labels.equals(traits.labels)
                    && near.equals(traits.near)
                    && away.equals(traits.away);
        }

        @Override
        public int hashCode() {
            return ((namespace.hashCode() * 31 + labels.hashCode()) * 31 + near.hashCode()) * 31 + away.hashCode();
        }
    }

    /** Told how many of a group's pods one node of the table holds. */
    public interface Tally {
        void add(int node, int pods);
    }

    private final Traits traits;
    private final Affinity.PodRules rules;
    private final TreePMap<String, Pod> byName;
    // Worked out on first use, and from then on kept up by each write. A race only repeats the work.
    private volatile @Nullable NodeCounts counts;

    private PodGroup(Traits traits, Affinity.PodRules rules, TreePMap<String, Pod> byName) {
        this.traits = traits;
        this.rules = rules;
        this.byName = byName;
    }

    static PodGroup of(Traits traits, List<Pod> pods) {
        SortedMap<String, Pod> byName = new TreeMap<>();
        pods.forEach(pod -> byName.put(pod.name(), pod));
        return new PodGroup(traits, pods.get(0).spec().affinity().pods(), TreePMap.fromSortedMap(byName));
    }

    public String namespace() {
        return traits.namespace();
    }

    public Labels labels() {
        return new Labels(traits.labels());
    }

    public Affinity.PodRules rules() {
        return rules;
    }

    public boolean isTerminating() {
        return traits.terminating();
    }

    /** Counts the pods that hold room on a node, so neither finished ones nor those without a node. */
    public void tally(NodeTable nodes, Tally tally) {
        if (traits.finished()) {
            return;
        }
        NodeCounts known = counts;
        if (known == null || !known.isFor(nodes.facts())) {
            known = NodeCounts.of(nodes.facts(), pods());
            counts = known;
        }
        known.tally(tally);
    }

    Traits traits() {
        return traits;
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    /** In name order. */
    Collection<Pod> pods() {
        return byName.values();
    }

    /** After a write of one pod. Null stands for a pod that is not in this group. */
    PodGroup updated(@Nullable Pod before, @Nullable Pod after) {
        PodGroup changed = new PodGroup(
                traits,
                rules,
                after == null ? byName.minus(Objects.requireNonNull(before).name()) : byName.plus(after.name(), after));
        String from = before == null ? "" : before.nodeName();
        String to = after == null ? "" : after.nodeName();
        NodeCounts known = counts;
        changed.counts =
                known == null || from.equals(to) ? known : known.plus(from, -1).plus(to, 1);
        return changed;
    }
}
