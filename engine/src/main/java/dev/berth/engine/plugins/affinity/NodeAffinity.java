package dev.berth.engine.plugins.affinity;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.PlacementRules;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.scheduler.Check;
import dev.berth.engine.framework.scheduler.ConfigSchema;
import dev.berth.engine.framework.scheduler.Configurable;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.FilterPlugin;
import dev.berth.engine.framework.scheduler.FixedCheck;
import dev.berth.engine.framework.scheduler.QueueingHint;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node must have each label of the nodeSelector, and meet one term of the required node affinity. */
public final class NodeAffinity implements ScorePlugin, FilterPlugin.OfOwnNeeds, Configurable {
    private static final int MOST_LABEL_VALUES = 6;
    private static final String COMPLAINT = "node(s) didn't match Pod's node affinity/selector";

    /** What a profile asks of the nodes of all its pods. */
    private final Affinity added;

    public NodeAffinity() {
        this(Affinity.from(JsonObject.EMPTY));
    }

    private NodeAffinity(Affinity added) {
        this.added = added;
    }

    @Override
    public JsonObject arguments() {
        return ConfigSchema.struct("addedAffinity", ConfigSchema.core("NodeAffinity"));
    }

    @Override
    public NodeAffinity configured(Field args) {
        Field affinity = args.get("addedAffinity");
        PlacementRules.nodeAffinity(affinity);
        return new NodeAffinity(Affinity.from(JsonObject.of("nodeAffinity", affinity.object())));
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(pod.specJson().get("nodeSelector"));
        signature.add(pod.specJson().object("affinity").get("nodeAffinity"));
    }

    @Override
    public boolean readsOnlyItsSignature() {
        return true;
    }

    @Override
    public List<QueueingHint> hints() {
        return List.of();
    }

    @Override
    public List<Check> prepare(CycleState state) {
        NodeTable nodes = state.nodes();
        List<Check> checks = new ArrayList<>();
        NodeSelector enforced = added.requiredNodes();
        if (enforced != null) {
            NodeReason outside = new SelectorReason.OutsideProfile(enforced);
            checks.add(new FixedCheck(
                    nodes.matching(enforced),
                    "node(s) didn't match " + AddedAffinityConstraint.PHRASE,
                    node -> outside));
        }

        state.spec()
                .nodeSelector()
                .forEach((key, value) -> checks.add(new FixedCheck(
                        nodes.meeting(Requirement.equalTo(key, value)),
                        COMPLAINT,
                        node -> new SelectorReason.SelectorMismatch(
                                key, value, nodes.node(node).labels().get(key)),
                        () -> byOtherValue(nodes, key, value))));
        NodeSelector required = state.spec().affinity().requiredNodes();
        if (required != null) {
            checks.add(new FixedCheck(
                    nodes.matching(required),
                    COMPLAINT,
                    node -> new SelectorReason.AffinityMismatch(required.unmet(nodes.node(node))),
                    () -> byUnmetRequirement(nodes, required)));
        }
        Set<String> names = onlyNodes(state.spec());
        if (names != null && names.isEmpty()) {
            state.refuse(new SelectorReason.NamesConflict());
        }
        return checks;
    }

    /** Where every term names its nodes, as a DaemonSet's do, upstream looks at those alone. Null otherwise. */
    @Override
    public @Nullable Set<String> onlyNodes(PodSpec spec) {
        NodeSelector required = spec.affinity().requiredNodes();
        if (required == null || required.terms().isEmpty()) {
            return null;
        }
        Set<String> names = new HashSet<>();
        for (NodeSelector.Term term : required.terms()) {
            Set<String> ofTerm = null;
            for (Requirement field : term.onFields()) {
                if (field.key().equals(NodeSelector.NAME_FIELD) && field.operator() == Requirement.Operator.IN) {
                    ofTerm = ofTerm == null ? new HashSet<>(field.values()) : ofTerm;
                    ofTerm.retainAll(field.values());
                }
            }
            if (ofTerm == null) {
                return null;
            }
            names.addAll(ofTerm);
        }
        return names;
    }

    /** A group is described by its first node, so nodes with different values of a selected label go apart. */
    private static List<BitSet> byOtherValue(NodeTable nodes, String key, String wanted) {
        Topology topology = nodes.topology(key);
        return topology.size() > MOST_LABEL_VALUES || key.equals(Labels.HOSTNAME)
                ? List.of()
                : IntStream.range(0, topology.size())
                        .filter(domain -> !topology.value(domain).equals(wanted))
                        .mapToObj(topology::nodesIn)
                        .toList();
    }

    private static List<BitSet> byUnmetRequirement(NodeTable nodes, NodeSelector required) {
        BitSet matching = nodes.matching(required);
        return required.terms().stream()
                .flatMap(term -> term.onLabels().stream())
                .distinct()
                .map(requirement -> {
                    BitSet unmet = nodes.all();
                    unmet.andNot(matching);
                    unmet.andNot(nodes.meeting(requirement));
                    return unmet;
                })
                .toList();
    }

    @Override
    public int weight() {
        return 2;
    }

    /** Adds up the weights of the preferred node affinities that a node meets. */
    @Override
    public long @Nullable [] score(CycleState state, int[] nodes) {
        List<NodeSelector.Preference> preferences = state.spec().affinity().preferredNodes();
        if (!added.preferredNodes().isEmpty()) {
            preferences = Lists.concat(preferences, added.preferredNodes());
        }
        if (preferences.isEmpty()) {
            return null;
        }
        long[] scores = new long[nodes.length];
        for (NodeSelector.Preference preference : preferences) {
            BitSet meeting = state.nodes().matching(preference.term());
            for (int i = 0; i < nodes.length; i++) {
                scores[i] += meeting.get(nodes[i]) ? preference.weight() : 0;
            }
        }
        return ScorePlugin.scaled(scores);
    }
}
