package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.BuiltIns;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.scheduler.ReservePlugin;
import dev.berth.engine.framework.scheduler.SchedulingQueue;
import dev.berth.engine.framework.workload.LiveGains;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster with all of its controllers, in virtual time. It belongs to one thread; but while nothing changes it, any
 * thread may {@link #fork} it, which costs the same at any size.
 *
 * <p>Settle a loaded cluster once before changing it. Its refused controllers are then in their longest back-off, and
 * {@code settle(Budget.within(...))} shows whether a change wakes them.
 */
public final class Simulation {
    /** How many pods one {@code settle} may add, and how many the controllers of a served cluster may reach. */
    static final int MOST_PODS = 200_000;

    /** A cluster rests when nothing is due within this time. */
    public static final Duration HORIZON = Duration.ofHours(1);

    private static final Function<ControlPlane, List<Plugin>> PARTIES = plane -> Stream.of(
                    Controller.class, AdmissionPlugin.class, RequestCheck.class, ReservePlugin.class, Watcher.class)
            .<Plugin>flatMap(role -> plane.plugins(role).stream())
            // The scheduler's word is that of its filters, which a turnover has already.
            .filter(plugin -> !(plugin instanceof SchedulingQueue))
            .toList();

    private final ControlLoop loop;

    private Simulation(ControlLoop loop) {
        this.loop = loop;
    }

    public static Simulation of(Cluster cluster) {
        return of(cluster, Options.DEFAULT);
    }

    public static Simulation of(Cluster cluster, Options options) {
        Simulation simulation = idle(Loading.prepare(cluster), options, LiveGains.of(cluster));
        simulation.loop.start();
        return simulation;
    }

    /** Takes the cluster to be at rest without looking, so that it costs only by what later writes touch. */
    public static Simulation idle(Cluster cluster, Options options, LiveGains gains) {
        List<Controller> controllers = cluster.plugins(Controller.class).stream()
                .filter(controller -> controller.runsWith(options))
                .toList();
        return new Simulation(new ControlLoop(cluster, options, gains, controllers));
    }

    /** A cluster at rest with the usual namespaces, priority classes and service accounts, and no node. */
    public static Cluster emptyCluster(ControlPlane controlPlane, Instant now) {
        Simulation simulation =
                of(Cluster.empty(controlPlane).withCoverage(Coverage.SIMULATED).at(now));
        BuiltIns.objects().forEach(simulation::create);
        simulation.create(Loading.apiService());
        simulation.settle();
        return simulation.cluster();
    }

    public Cluster cluster() {
        return loop.cluster();
    }

    /** An independent copy with the same queues, timers and back-offs, and no listeners. */
    public Simulation fork() {
        return new Simulation(loop.copy());
    }

    /** A fork in which these pods are {@linkplain Cluster#overlooking overlooked}. */
    public Simulation overlooking(Collection<Pod> pods) {
        Simulation fork = fork();
        fork.loop.overlook(pods);
        return fork;
    }

    /** A fork that breaks ties in another way. */
    public Simulation withSeed(long seed) {
        Simulation fork = fork();
        fork.loop.reseed(seed);
        return fork;
    }

    /** Tells the listener of every write from now on, a user's or a controller's, once {@link #cluster} shows it. */
    public void onChange(Consumer<Change> listener) {
        loop.listen(listener);
    }

    /** The same for each request as admission sees it, which may make several changes. */
    public void onWrite(Consumer<Write> listener) {
        loop.listenToWrites(listener);
    }

    /** What the pods of the cluster showed when it was loaded. */
    public LiveGains gains() {
        return loop.gains();
    }

    /** Whether every plugin that would take part in the turnover vouches for it. */
    public boolean isSureOf(Turnover turnover) {
        for (Plugin plugin : cluster().controlPlane().derive(PARTIES)) {
            boolean takesPart = !(plugin instanceof Controller controller) || controller.runsWith(loop.options());
            if (takesPart && !(plugin instanceof Guarantor guarantor && guarantor.vouchesFor(turnover))) {
                return false;
            }
        }
        return true;
    }

    /** Makes a user's request, such as {@code c -> WritePath.resize(c, pod)}. Controllers hear of it, and do not yet run. */
    public Written write(Function<Cluster, Written> request) {
        Written written = RequestCheck.passed(cluster(), request.apply(cluster()));
        loop.commit(written, null);
        return written;
    }

    public Written create(KubeObject object) {
        return write(cluster -> WritePath.create(cluster, object));
    }

    public Written update(KubeObject object) {
        return write(cluster -> WritePath.update(cluster, object));
    }

    public Written delete(Key key) {
        return write(cluster -> WritePath.delete(cluster, key, Deletion.DEFAULT));
    }

    public Written evict(Key pod) {
        return write(cluster -> WritePath.evict(cluster, pod, Deletion.DEFAULT));
    }

    /** Goes on under another release of the control plane. */
    public void upgrade(Release release) {
        loop.restart(cluster().controlPlane().gates().in(release));
    }

    public Outcome settle() {
        return settle(Budget.DEFAULT);
    }

    /** Runs until the cluster rests. The clock moves only as far as the last thing that happens. */
    public Outcome settle(Budget budget) {
        return settleUntil(cluster -> false, budget);
    }

    /** The same, but it also stops, as rested, when no controller has work queued and the goal holds. */
    public Outcome settleUntil(Predicate<Cluster> goal, Budget budget) {
        Instant end = budget.time() == null ? null : cluster().now().plus(budget.time());
        Spending spending = new Spending(budget);
        loop.chargeTo(spending);
        try {
            while (true) {
                Outcome verdict = spending.verdict();
                if (verdict != null) {
                    return verdict;
                }
                if (!loop.step() && (goal.test(cluster()) || !moveOn(end))) {
                    return new Outcome.Rested();
                }
            }
        } finally {
            loop.chargeTo(null);
        }
    }

    /** Runs what the control plane does within a moment of a write: pods are made and placed, and none starts yet. */
    public void react() {
        Spending spending = new Spending(Budget.DEFAULT);
        loop.chargeTo(spending);
        try {
            while (spending.verdict() == null && loop.hasPromptWork() && loop.step()) {}
        } finally {
            loop.chargeTo(null);
        }
    }

    /** Runs everything that is due in that time, and leaves the clock at its end. */
    public Outcome advance(Duration time) {
        return advance(time, Budget.DEFAULT);
    }

    Outcome advance(Duration time, Budget budget) {
        Instant end = cluster().now().plus(time);
        Outcome outcome = settle(budget.lasting(time));
        if (outcome.rested()) {
            moveTo(end);
            return settle(budget.lasting(Duration.ZERO));
        }
        return outcome;
    }

    /** Moves the clock forward and queues what has come due, without running it. */
    public void moveTo(Instant time) {
        loop.moveTo(time);
    }

    /** Runs about so many reconciles and writes without moving the clock. True if work may be left. */
    public boolean runSlice(int effort) {
        long writesBefore = loop.writes();
        for (int steps = 0; steps + loop.writes() - writesBefore < effort; steps++) {
            if (!loop.step()) {
                return false;
            }
        }
        return true;
    }

    /** When the next timer or retry is due, if there is one. */
    public @Nullable Instant nextDue() {
        Instant due = loop.nextDue();
        return due.equals(Instant.MAX) ? null : due;
    }

    <T> List<T> raced(List<T> items) {
        return loop.raced(items);
    }

    /** Moves the clock to the next thing worth waiting for. False if the cluster rests. */
    private boolean moveOn(@Nullable Instant end) {
        Instant limit = end != null ? end : cluster().now().plus(HORIZON);
        Instant next = loop.nextUseful(limit);
        if (next.isAfter(limit)) {
            if (end == null) {
                loop.ageBackOffs();
            }
            return false;
        }
        loop.moveTo(next);
        return true;
    }
}
