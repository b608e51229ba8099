package dev.berth.cli;

import dev.berth.sources.Checksums;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.WatchedCluster;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** A cluster that is kept between questions: a live one by watches, and a dump for as long as its bytes are the same. */
final class WarmCluster implements AutoCloseable {
    private final ClusterOptions source;
    private final Console console;
    private final @Nullable String namespace;
    private Map<Path, Long> checksums = Map.of();
    private @Nullable Supplier<LoadedCluster> kept;
    private Runnable release = () -> {};

    WarmCluster(ClusterOptions source, Console console, @Nullable String namespace) {
        this.source = source;
        this.console = console;
        this.namespace = namespace;
    }

    /** Has a command ask this cluster, where it would read one. */
    void lendTo(CommandSpec command) {
        for (CommandSpec mixin : command.mixins().values()) {
            if (mixin.userObject() instanceof ClusterOptions options) {
                options.standFor(source, this::now);
            }
        }
    }

    /** A read that fails leaves nothing behind to answer from, and is tried again at the next call. */
    synchronized LoadedCluster now() {
        // Taken before the read, so that a write during it shows next time.
        Map<Path, Long> current = Checksums.of(source.files());
        if (kept == null || !current.equals(checksums)) {
            close();
            kept = read();
            checksums = current;
        }
        return kept.get();
    }

    private Supplier<LoadedCluster> read() {
        if (source.isLive()) {
            WatchedCluster watched = source.watch(console, namespace);
            release = watched::close;
            return watched::now;
        }
        LoadedCluster loaded = source.load(console, namespace);
        return () -> loaded;
    }

    @Override
    public synchronized void close() {
        release.run();
        release = () -> {};
        kept = null;
    }
}
