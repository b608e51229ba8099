package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * What the searches of one report may spend together. It is counted in steps and not in time, so that the same cluster
 * gets the same fixes on any machine. A simulated write is one step.
 */
final class Allowance {
    static final long STEPS = 60_000;

    private static final int STEPS_A_TRIAL = 50;
    private static final int NODES_A_STEP = 50;

    private final Workers workers;
    private long left;

    Allowance(long granted, Workers workers) {
        this.left = granted;
        this.workers = workers;
    }

    /** Whether all the trials pass before the steps run out. They run side by side, and are charged in order, up to the first that fails. */
    <T> boolean sufficesFor(List<T> trials, BiPredicate<T, Allowance> passes) {
        record Outcome(boolean passed, long steps) {}
        long granted = left;
        for (Outcome outcome : workers.map(trials, trial -> {
            Allowance own = new Allowance(granted, Workers.ONE);
            return new Outcome(passes.test(trial, own), granted - own.left);
        })) {
            left -= outcome.steps();
            if (!outcome.passed() || isSpent()) {
                return false;
            }
        }
        return true;
    }

    /** A trial judges a few pods against every node, however little it writes. */
    void chargeTrial(Cluster cluster) {
        left -= STEPS_A_TRIAL + cluster.nodes().size() / NODES_A_STEP;
    }

    void chargeWrite() {
        left--;
    }

    boolean isSpent() {
        return left <= 0;
    }
}
