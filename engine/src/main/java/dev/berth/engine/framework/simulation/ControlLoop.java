package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Controller;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.workload.LiveGains;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs controllers on a cluster, one key at a time. It knows of time only when it is told. */
final class ControlLoop {
    private final Options options;
    private final LiveGains gains;
    private final List<ControllerState> states = new ArrayList<>();
    private final List<Consumer<Change>> listeners = new ArrayList<>(0);
    private final List<Consumer<Write>> writeListeners = new ArrayList<>(0);
    private final Map<Kind<?>, ControllerQueue[]> watchers = new HashMap<>();
    private Cluster cluster;
    private long seed;
    private boolean isReseeded;
    private long writes;
    private long normalEvents;
    private int turn = -1;
    private int leftInTurn;
    private @Nullable Spending spending;

    ControlLoop(Cluster cluster, Options options, LiveGains gains, List<Controller> controllers) {
        this.gains = gains;
        this.cluster = cluster;
        this.options = options;
        controllers.forEach(controller -> states.add(new ControllerState(controller)));
    }

    /** Has each controller queue what is unfinished in the cluster. */
    void start() {
        states.forEach(state -> state.controller.start(new ControllerQueue(this, state, true)));
    }

    /** Restarts the controllers, as an upgrade does. They look at everything anew. */
    void restart(FeatureGates gates) {
        cluster = cluster.withControlPlane(cluster.controlPlane().withGates(gates));
        states.replaceAll(state -> new ControllerState(state.controller));
        watchers.clear();
        turn = -1;
        leftInTurn = 0;
        start();
    }

    ControlLoop copy() {
        ControlLoop copy = new ControlLoop(cluster, options, gains, List.of());
        states.forEach(state -> copy.states.add(state.copy()));
        copy.seed = seed;
        copy.isReseeded = isReseeded;
        copy.writes = writes;
        copy.normalEvents = normalEvents;
        copy.turn = turn;
        copy.leftInTurn = leftInTurn;
        return copy;
    }

    Cluster cluster() {
        return cluster;
    }

    LiveGains gains() {
        return gains;
    }

    /** How many writes there have been, events aside. */
    long writes() {
        return writes;
    }

    Options options() {
        return options;
    }

    void listen(Consumer<Change> listener) {
        listeners.add(listener);
    }

    void listenToWrites(Consumer<Write> listener) {
        writeListeners.add(listener);
    }

    void overlook(Collection<Pod> pods) {
        cluster = cluster.overlooking(pods);
    }

    void reseed(long chosen) {
        seed = chosen;
        isReseeded = chosen != 0;
    }

    int random(int bound) {
        SplittableRandom random = new SplittableRandom(seed);
        seed = random.nextLong();
        return random.nextInt(bound);
    }

    <T> List<T> raced(List<T> items) {
        List<T> order = new ArrayList<>(items);
        for (int i = 1; isReseeded && i < order.size(); i++) {
            Collections.swap(order, i, random(i + 1));
        }
        return order;
    }

    void chargeTo(@Nullable Spending account) {
        spending = account;
    }

    /** Without a budget to stop it, a scale-out of billions has to be refused at some point. */
    boolean isFull() {
        return spending == null && cluster.count(Kinds.POD) >= Simulation.MOST_PODS;
    }

    /** {@code subject} is the key being reconciled, or null for a user's write. */
    void commit(Written written, @Nullable Key subject) {
        cluster = written.cluster();
        Write write = writeListeners.isEmpty() ? null : Write.of(written, subject == null);
        if (write != null) {
            writeListeners.forEach(listener -> listener.accept(write));
        }
        for (Change change : written.changes()) {
            Kind<?> kind = change.key().kind();
            if (!kind.equals(Kinds.EVENT)) {
                writes++;
                if (spending != null && subject != null) {
                    spending.note(subject, change, cluster);
                }
            }
            for (ControllerQueue queue : watchersOf(kind)) {
                queue.state.controller.observe(change, queue);
            }
            for (int i = 0; i < listeners.size(); i++) {
                listeners.get(i).accept(change);
            }
        }
    }

    private ControllerQueue[] watchersOf(Kind<?> kind) {
        ControllerQueue[] known = watchers.get(kind);
        return known != null
                ? known
                : watchers.computeIfAbsent(
                        kind,
                        unused -> states.stream()
                                .filter(state -> state.controller.watches(kind))
                                .map(state -> new ControllerQueue(this, state, false))
                                .toArray(ControllerQueue[]::new));
    }

    /** Reconciles one key. False if none was queued. */
    boolean step() {
        if (leftInTurn == 0 && !passTurn() && !(options.served() && resumeRefused())) {
            return false;
        }
        leftInTurn--;
        ControllerState state = states.get(turn);
        Key next = state.next();
        boolean isLoaded = state.isLoaded(next);
        long before = writes;
        List<Events.Notice> notices = reconcile(state, next);
        if (writes == before && isLoaded) {
            // It was already so when the cluster was loaded, which is no news, and may have been for long.
            state.age(next, cluster.now());
        } else {
            record(notices);
        }
        return true;
    }

    /** Whether a controller that is not slow has work. */
    boolean hasPromptWork() {
        return states.stream().anyMatch(state -> state.queued() > 0 && !state.controller.isSlow());
    }

    /** Moves the clock forward, and queues what has come due. */
    void moveTo(Instant time) {
        if (time.isAfter(cluster.now())) {
            cluster = cluster.at(time);
        }
        states.forEach(state -> state.release(cluster));
    }

    /** When a timer or a retry is next due; {@link Instant#MAX} if none is. */
    Instant nextDue() {
        return soonest(nextTimer(), ControllerState::nextRetry);
    }

    /** The same, leaving out the retries that would fail again, which it finds by trying them on a copy. */
    Instant nextUseful(Instant limit) {
        Instant next = nextTimer();
        for (int i = 0; i < states.size(); i++) {
            for (Map.Entry<ControllerState.Due, Key> retry :
                    states.get(i).hopefulRetries(next.isBefore(limit) ? next : limit, writes)) {
                if (!isFutile(i, retry.getValue())) {
                    next = retry.getKey().time();
                    break;
                }
            }
        }
        return next;
    }

    /** The quick retries that upstream makes first are played for their events, which fold into one if they differ. */
    void ageBackOffs() {
        for (int i = 0; i < states.size(); i++) {
            for (Key key : states.get(i).quickRetries()) {
                isFutile(i, key);
            }
            states.get(i).age(cluster.now());
        }
    }

    private Instant nextTimer() {
        return soonest(Instant.MAX, ControllerState::nextTimer);
    }

    private Instant soonest(Instant bound, Function<ControllerState, Instant> time) {
        return states.stream().map(time).reduce(bound, (one, other) -> one.isBefore(other) ? one : other);
    }

    private boolean isFutile(int index, Key key) {
        ControlLoop trial = copy();
        trial.spending = spending == null ? null : new Spending(Budget.DEFAULT);
        List<Events.Notice> notices = trial.reconcile(trial.states.get(index), key);
        if (trial.writes != writes) {
            return false;
        }
        ControllerState state = states.get(index);
        state.noteFutile(key, writes);
        if (!(options.served() && state.isAged(key))) {
            // Upstream would retry before the cluster rests, so its last event has the figures of the cluster at rest.
            record(notices);
        }
        return true;
    }

    private boolean passTurn() {
        if (passTurn(false) || passTurn(true)) {
            return true;
        }
        turn = -1;
        return false;
    }

    private boolean passTurn(boolean toSlow) {
        for (int i = 1; i <= states.size(); i++) {
            int next = (turn + i) % states.size();
            if (states.get(next).queued() > 0 && states.get(next).controller.isSlow() == toSlow) {
                turn = next;
                leftInTurn = states.get(next).queued();
                return true;
            }
        }
        return false;
    }

    /** A served cluster's refused controllers wait for room and not for time, so their events need not trickle in. */
    private boolean resumeRefused() {
        if (!retryAll()) {
            ageBackOffs();
        }
        return passTurn();
    }

    private boolean retryAll() {
        boolean any = false;
        for (int i = 0; i < states.size(); i++) {
            for (Map.Entry<ControllerState.Due, Key> retry : states.get(i).hopefulRetries(Instant.MAX, writes)) {
                if (!isFutile(i, retry.getValue())) {
                    states.get(i).enqueue(retry.getValue(), cluster, false);
                    any = true;
                }
            }
        }
        return any;
    }

    private List<Events.Notice> reconcile(ControllerState state, Key key) {
        List<Events.Notice> notices = new ArrayList<>(0);
        state.begin(key);
        try {
            state.controller.reconcile(key, new Reconciliation(this, state, key, state.controller.name(), notices));
            state.succeeded(key);
        } catch (ApiException refusal) {
            state.failed(key, cluster.now(), writes);
        }
        return notices;
    }

    private void record(List<Events.Notice> notices) {
        for (Events.Notice notice : notices) {
            if (notice.type().equals("Warning") || isWorthRecording(notice)) {
                Written written = Events.record(cluster, notice);
                if (written != null) {
                    commit(written, null);
                }
            }
        }
    }

    /** A claim's events tell what it waits for, however many pods came before it. */
    private boolean isWorthRecording(Events.Notice normal) {
        return normal.subject() instanceof PersistentVolumeClaim
                ? !options.isBrief()
                : normalEvents++ < options.mostNormalEvents();
    }
}
