package dev.berth.engine.core.state;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
            boolean spent,
            int hash)
            implements Comparable<Traits> {
        static Traits of(Pod pod) {
            JsonObject affinity = pod.specJson().object("affinity");
            JsonObject labels = pod.labels().json();
            JsonObject near = affinity.object("podAffinity");
            JsonObject away = affinity.object("podAntiAffinity");
            boolean isFinished = pod.isFinished();
            boolean isSpent = isFinished && pod.isSpent();
            int stage = (pod.isTerminating() ? 4 : 0) + (isFinished ? 2 : 0) + (isSpent ? 1 : 0);
            int hash = (((pod.namespace().hashCode() * 0x9E3779B9 + labels.hashCode()) * 31 + near.hashCode()) * 31
                                    + away.hashCode())
                            * 31
                    + stage;
            return new Traits(pod.namespace(), labels, near, away, pod.isTerminating(), isFinished, isSpent, hash);
        }

        // Written out, since the hash is worked out once.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Traits traits
                    && hash == traits.hash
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
            return hash;
        }

        /** By namespace, and then in an order that means nothing and is the same in every run. */
        @Override
        public int compareTo(Traits other) {
            int order = namespace.equals(other.namespace)
                    ? Integer.compare(hash, other.hash)
                    : namespace.compareTo(other.namespace);
            return order != 0 || equals(other) ? order : toString().compareTo(other.toString());
        }
    }

    /** What the group keeps of a pod, which few writes change. All are of one namespace, and sort by name. */
    record Member(Key key, String nodeName) implements Comparable<Member> {
        static Member of(Pod pod) {
            return new Member(pod.key(), pod.nodeName());
        }

        @Override
        public int compareTo(Member other) {
            return key.name().compareTo(other.key.name());
        }
    }

    /** Told how many of a group's pods one node of the table holds. */
    public interface Tally {
        void add(int node, int pods);
    }

    private final Traits traits;
    private final Affinity.PodRules rules;
    private final SortedTree<Member> members;
    // Worked out on first use, and from then on kept up by each write. A race only repeats the work.
    private volatile @Nullable NodeCounts counts;

    private PodGroup(Traits traits, Affinity.PodRules rules, SortedTree<Member> members) {
        this.traits = traits;
        this.rules = rules;
        this.members = members;
    }

    /** The pods are in name order. */
    static PodGroup of(Traits traits, List<Pod> pods) {
        List<Member> members = new ArrayList<>(pods.size());
        for (Pod pod : pods) {
            members.add(Member.of(pod));
        }
        return new PodGroup(traits, pods.get(0).spec().affinity().pods(), SortedTree.of(members));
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
            known = NodeCounts.of(nodes.facts(), members);
            counts = known;
        }
        known.tally(tally);
    }

    Traits traits() {
        return traits;
    }

    boolean isEmpty() {
        return members.isEmpty();
    }

    /** In name order. */
    Set<Member> members() {
        return members;
    }

    /** After a write of one pod. Null stands for a pod that is not in this group. */
    PodGroup updated(@Nullable Pod before, @Nullable Pod after) {
        SortedTree<Member> rest = before == null ? members : members.minus(Member.of(before));
        PodGroup changed = new PodGroup(traits, rules, after == null ? rest : rest.plus(Member.of(after)));
        String from = before == null ? "" : before.nodeName();
        String to = after == null ? "" : after.nodeName();
        NodeCounts known = counts;
        changed.counts =
                known == null || from.equals(to) ? known : known.plus(from, -1).plus(to, 1);
        return changed;
    }
}
