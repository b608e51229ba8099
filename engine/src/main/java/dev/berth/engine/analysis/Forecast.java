package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Outcome;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.PeriodicWorkload;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One write of a workload, played as a plan would play it, for a caller that cannot wait for the whole cluster to be
 * looked over first.
 *
 * @param workload as it ends; for a CronJob, the Job of its next run
 * @param blocker what would keep its pods from running; an unknown only where a node autoscaler could end it
 * @param isComplete false if the play was cancelled, which leaves no blocker
 */
public record Forecast(
        Cluster cluster, Workload workload, @Nullable Finding blocker, boolean isComplete) {
    /** {@code written} is as the API server would store it, so it is not admitted again. */
    public static Forecast of(Cluster before, Workload written, BooleanSupplier cancelled) {
        Cluster start = readyFor(written, before);
        Simulation simulation = Simulation.idle(start, Options.DEFAULT.quiet(), LiveGains.of(before));
        Workload workload =
                WorkloadModel.of(start, written) instanceof PeriodicWorkload periodic ? periodic.nextRun() : written;
        if (workload.uid().isEmpty()) {
            simulation.create(workload);
        } else {
            Change change = new Change(start.get(workload.key()), workload);
            simulation.write(cluster -> new Written(cluster.with(workload), workload, List.of(change), List.of()));
        }
        Oversized.hold(simulation);
        boolean isComplete = !(simulation.settle(Budget.DEFAULT.cancelledBy(cancelled)) instanceof Outcome.Cancelled);
        Cluster after = simulation.cluster();
        Workload played = (Workload) Objects.requireNonNullElse(after.get(workload.key()), workload);
        Consequences consequences = new Consequences(before);
        Finding blocker =
                Consequences.diagnosed(after, isComplete ? List.of(Owners.topOf(after, played)) : List.of()).stream()
                        .filter(finding -> consequences.doubted(after, finding).status() == Status.BLOCKED)
                        .findFirst()
                        .map(finding -> consequences.weighed(after, finding))
                        .orElse(null);
        return new Forecast(after, played, blocker, isComplete);
    }

    /** With what is a moment away: the end of terminating pods, and a namespace that was just made, with its account. */
    private static Cluster readyFor(Workload workload, Cluster given) {
        Cluster cluster = Scheduler.without(
                given,
                given.terminatingPods().stream()
                        .filter(pod ->
                                Objects.requireNonNull(pod.deletionDeadline()).isAfter(given.now()))
                        .toList());
        for (Key key : List.of(
                Kinds.NAMESPACE.key("", workload.namespace()),
                Kinds.SERVICE_ACCOUNT.key(workload.namespace(), "default"))) {
            if (cluster.get(key) == null) {
                cluster = cluster.with(key.kind().view(key.kind().skeleton(key.namespace(), key.name())));
            }
        }
        return cluster;
    }
}
