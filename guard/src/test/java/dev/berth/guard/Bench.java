package dev.berth.guard;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import dev.berth.guard.Settings.Activity;
import dev.berth.sources.live.Feed;
import dev.berth.sources.live.Mirror;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A mirror of a simulated cluster, in virtual time, with guard's writes recorded. It keeps the simulation's clock. */
final class Bench extends Clock implements Writes {
    record Write(String path, JsonObject body) {}

    final Simulation simulation =
            Simulation.of(Simulation.emptyCluster(Standard.CONTROL_PLANE, Fixtures.NOW), Options.DEFAULT.quiet());
    final Operations user = new Operations(simulation);
    final Metrics metrics = new Metrics();
    final List<String> logged = new CopyOnWriteArrayList<>();
    final Log log = new Log(logged::add);
    final List<Write> writes = new ArrayList<>();
    final Tallies tallies = new Tallies(Standard.CONTROL_PLANE, Ecosystem.BUILT_IN, this);
    final Mirror mirror = tallies.mirror();

    /** What the API server does with a write. */
    Consumer<Write> server = write -> {};

    Bench warm() {
        mirror.feeds()
                .forEach(feed ->
                        mirror.listed(feed, List.copyOf(simulation.cluster().list(feed.kind()))));
        simulation.onChange(change -> {
            if (change.isRemoval()) {
                mirror.removed(change.key());
            } else {
                mirror.stored(change.latest());
            }
        });
        return this;
    }

    /** Applies each manifest, and gives the controllers two seconds after each. */
    Bench apply(String manifests) {
        for (JsonObject manifest : Fixtures.trees(manifests)) {
            user.apply(Kinds.view(manifest));
            simulation.advance(Duration.ofSeconds(2));
        }
        mirror.feeds().forEach(mirror::alive);
        return this;
    }

    Cluster cluster() {
        return mirror.now();
    }

    /** Lets time pass in steps, with a controller's tick after each. */
    void run(Duration time, Duration step, Runnable tick) {
        for (long i = 0; i < time.dividedBy(step); i++) {
            simulation.advance(step);
            tick.run();
        }
    }

    static Settings settings(Settings.Mode mode) {
        return new Settings(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                "berth-system",
                null,
                null,
                null,
                mode,
                List.of("scaler"),
                Duration.ofMinutes(1),
                Activity.ON,
                new Settings.Evictions(Activity.ON, Duration.ofSeconds(10), Duration.ofSeconds(1), 50),
                Ecosystem.BUILT_IN);
    }

    @Override
    public void send(String method, String path, String contentType, JsonObject body) {
        Write write = new Write(path.replaceFirst("\\?.*", ""), body);
        writes.add(write);
        server.accept(write);
    }

    @Override
    public Instant instant() {
        return simulation.cluster().now();
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return this;
    }

    Feed feed(Kind<?> kind) {
        return mirror.feeds().stream()
                .filter(feed -> feed.kind().equals(kind))
                .findFirst()
                .orElseThrow();
    }
}
