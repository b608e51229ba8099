package dev.berth.guard;

import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Words;
import dev.berth.guard.Settings.Activity;
import dev.berth.http.TlsServer;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.ApiClient;
import dev.berth.sources.live.Connection;
import dev.berth.sources.live.Follower;
import dev.berth.sources.live.LiveFeed;
import dev.berth.sources.live.Mirror;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;

/** One running guard. It answers from the moment that it is made, and allows everything until {@link #start} is done. */
public final class Guard implements AutoCloseable {
    /** Of its registration, Service and Lease. A cluster has one guard. */
    static final String NAME = "berth-guard";

    private final Settings settings;
    private final Log log;
    private final Metrics metrics = new Metrics();
    private final Threads threads;
    private final LiveFeed feed;
    private final ApiClient client;
    private final Writes writes;
    private final Tallies tallies;
    private final Mirror mirror;
    private final Reviewer reviewer;
    private final Certificates certificates;
    private final Leadership leadership;
    private final TlsServer server;
    private volatile boolean started;
    private boolean registered;
    private boolean closed;

    /** @param logLines called on many threads */
    public Guard(ControlPlane controlPlane, Connection connection, Settings settings, Consumer<String> logLines)
            throws IOException {

        this.settings = settings;
        this.log = new Log(logLines);
        this.threads = new Threads(log);
        this.certificates = new Certificates(settings);
        this.client = connection.openAlsoInPod();
        this.feed = new LiveFeed(client, controlPlane);
        this.writes = new HttpWrites(client);
        this.tallies = new Tallies(controlPlane, settings.ecosystem(), Clock.systemUTC());
        this.mirror = tallies.mirror();
        this.reviewer = new Reviewer(
                tallies, new Judge(settings, new LiveSecondLook(tallies, feed)), settings.budget(), metrics, log);
        this.leadership = new Leadership(metrics, log);
        this.server =
                TlsServer.start(settings.listen(), certificates, new Routes(reviewer, mirror, metrics, () -> started));
        log.info("listening", "port", server.port(), "mode", Words.id(settings.mode()));
    }

    /** Waits until the mirror is warm, however long the cluster takes to answer, and then begins to guard it. */
    public void start() throws InterruptedException {
        mirror.feeds().forEach(each -> threads.start(new Follower(each, feed, mirror, log::failure)::run));
        mirror.awaitWarm();
        mirror.runs(feed.version());
        // A control plane is upgraded under a running guard.
        threads.repeat("reading the version", Duration.ofMinutes(1), () -> mirror.runs(feed.version()));
        WarmUp.on(tallies.now());
        try {
            certificates.keepRenewed(threads, feed, writes, log);
            register();
        } catch (WriteFailure failure) {
            throw new UnreadableClusterException("cannot register: " + failure.getMessage());
        }
        startControllers();
        threads.repeat(
                "counting blocked workloads",
                Census.TICK,
                Threads.resting(Census.REST, new Census(mirror, metrics)::count));
        started = true;
        log.info("ready");
    }

    private synchronized void register() throws InterruptedException {
        if (settings.registerUrl() != null && !closed) {
            registered = true;
            new Registration(feed, writes)
                    .add(settings.registerUrl(), certificates.get().certificatePem(), settings.spared());
            log.info("registered", "url", settings.registerUrl().toString());
        }
    }

    private void startControllers() {
        if (settings.waker() != Activity.OFF) {
            Waker waker = new Waker(settings.waker(), settings.spared(), writes, metrics, log);
            mirror.onChange(waker::observe);
            waker.start(mirror.now());
            threads.repeat("the waker", Waker.TICK, () -> waker.tick(mirror::now, mayAct()));
        }
        if (settings.evictions().activity() != Activity.OFF) {
            Evictor evictor = new Evictor(settings.evictions(), settings.spared(), writes, metrics, log);
            mirror.onChange(evictor::observe);
            evictor.start(mirror.now());
            threads.repeat(
                    "the evictor",
                    Evictor.TICK,
                    Threads.resting(Evictor.REST, () -> evictor.tick(mirror.now(), mayAct())));
        }
        if (settings.waker() != Activity.OFF || settings.evictions().activity() != Activity.OFF) {
            leadership.stand(client, settings.namespace(), threads);
        }
    }

    private boolean mayAct() {
        return leadership.leads() && mirror.state() == Mirror.State.FRESH;
    }

    /** Throws {@link UnreadableClusterException} if its registration had to stay. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        threads.close();
        try {
            if (registered) {
                new Registration(feed, writes).remove(certificates.get().certificatePem());
            }
        } catch (WriteFailure | UnreadableClusterException | InterruptedException failure) {
            throw new UnreadableClusterException(
                    "the registration stays, and blocks nothing; remove it with: kubectl delete validatingwebhookconfiguration "
                            + NAME + " (" + failure.getMessage() + ")");
        } finally {
            leadership.close();
            server.close();
            reviewer.close();
            client.close();
            log.info("stopped");
        }
    }
}
