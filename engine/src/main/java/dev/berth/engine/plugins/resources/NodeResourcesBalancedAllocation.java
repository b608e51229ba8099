package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.core.state.Total;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.scheduler.ConfigSchema;
import dev.berth.engine.framework.scheduler.Configurable;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers the node whose resources, by default cpu and memory, are used in the most equal shares once the pod is there. */
public final class NodeResourcesBalancedAllocation implements ScorePlugin, Configurable {
    private static final List<String> CPU_AND_MEMORY = List.of(Resources.CPU, Resources.MEMORY);

    private final List<String> resources;

    public NodeResourcesBalancedAllocation() {
        this(CPU_AND_MEMORY);
    }

    private NodeResourcesBalancedAllocation(List<String> resources) {
        this.resources = resources;
    }

    @Override
    public JsonObject arguments() {
        return ConfigSchema.struct("resources", ConfigSchema.WEIGHTED_NAMES);
    }

    @Override
    public NodeResourcesBalancedAllocation configured(Field args) {
        List<String> names = new ArrayList<>();
        for (Field resource : args.get("resources").items()) {
            Field name = resource.get("name");
            ConfigSchema.within(resource.get("weight"), 0, 1, 1);
            if (name.requireText() && names.contains(name.text())) {
                name.duplicate();
            }
            names.add(name.text());
        }
        return names.isEmpty() ? this : new NodeResourcesBalancedAllocation(List.copyOf(names));
    }

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        signature.add(Footprint.askedBy(pod.spec()));
    }

    @Override
    public int weight() {
        return 1;
    }

    @Override
    public long @Nullable [] score(CycleState state, int[] nodes) {
        Footprint wanted = state.footprint();
        Release release = state.cluster().release();
        if (release.isAtLeast(33) && !asksForAny(wanted)) {
            return null;
        }
        if (!resources.equals(CPU_AND_MEMORY)) {
            return ofChosenResources(state, nodes);
        }
        NodeTable table = state.nodes();
        long[] cpu = table.allocatable(Resources.CPU);
        long[] memory = table.allocatable(Resources.MEMORY);
        long[] usedCpu = table.totals(Total.CPU, nodes);
        long[] usedMemory = table.totals(Total.MEMORY, nodes);
        boolean scoresImprovement = release.isAtLeast(36);
        long[] scores = new long[nodes.length];
        for (int i = 0; i < nodes.length; i++) {
            int node = nodes[i];
            long with = balance(cpu[node], usedCpu[i] + wanted.cpu(), memory[node], usedMemory[i] + wanted.memory());
            scores[i] = scoresImprovement
                    ? improvement(balance(cpu[node], usedCpu[i], memory[node], usedMemory[i]), with)
                    : with;
        }
        return scores;
    }

    private boolean asksForAny(Footprint wanted) {
        for (String resource : resources) {
            if (wanted.of(resource) != 0) {
                return true;
            }
        }
        return false;
    }

    private long[] ofChosenResources(CycleState state, int[] nodes) {
        List<String> counted = resources.stream()
                .filter(resource -> ScoringStrategy.counts(resource, state.footprint()))
                .toList();
        long[] scores = new long[nodes.length];
        for (int i = 0; i < nodes.length; i++) {
            long with = balanceOf(counted, state.nodes(), nodes[i], state.footprint());
            scores[i] = state.cluster().release().isAtLeast(36)
                    ? improvement(balanceOf(counted, state.nodes(), nodes[i], Footprint.NONE), with)
                    : with;
        }
        return scores;
    }

    /** Later releases score how much the pod improves the balance. */
    private static long improvement(long without, long with) {
        return MAX / 2 + (int) (MAX / 2 + with - without) / 2;
    }

    /** By the standard deviation of the shares. Resources that the node lacks are left out. */
    private static long balanceOf(List<String> resources, NodeTable table, int node, Footprint added) {
        double[] shares = new double[resources.size()];
        int count = 0;
        double sum = 0;
        for (String resource : resources) {
            long allocatable = table.allocatable(resource)[node];
            if (allocatable > 0) {
                shares[count] =
                        shareUsed(allocatable, table.load(node).requested().of(resource) + added.of(resource));
                sum += shares[count++];
            }
        }
        if (count <= 2) {
            return inverted(count == 2 ? (shares[0] - shares[1]) / 2 : 0);
        }
        double squares = 0;
        for (int i = 0; i < count; i++) {
            squares += (shares[i] - sum / count) * (shares[i] - sum / count);
        }
        return inverted(Math.sqrt(squares / count));
    }

    private static long inverted(double deviation) {
        return (int) ((1 - Math.abs(deviation)) * MAX);
    }

    private static long balance(long cpu, long usedCpu, long memory, long usedMemory) {
        double gap = (cpu == 0 || memory == 0) ? 0 : shareUsed(cpu, usedCpu) - shareUsed(memory, usedMemory);
        return inverted(gap / 2);
    }

    // Floating point on purpose: upstream's rounding is part of the score.
    private static double shareUsed(long allocatable, long requested) {
        return requested >= allocatable ? 1 : (double) requested / (double) allocatable;
    }
}
