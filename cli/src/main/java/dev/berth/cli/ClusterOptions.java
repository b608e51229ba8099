package dev.berth.cli;

import dev.berth.engine.core.model.Durations;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Quotations;
import dev.berth.sources.BadInputException;
import dev.berth.sources.Dumps;
import dev.berth.sources.EcosystemFile;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.live.Connection;
import dev.berth.sources.live.LiveCluster;
import dev.berth.sources.live.OnDemand;
import dev.berth.sources.live.Shortcut;
import dev.berth.sources.live.WatchedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which cluster a command reads. */
final class ClusterOptions {
    @Option(
            names = "--from",
            paramLabel = "PATH",
            description = "Read the cluster from a dump: a file, a folder or - (repeatable).")
    private List<String> dumps = new ArrayList<>();

    @Mixin
    private final ControlPlaneOptions kubernetes = new ControlPlaneOptions();

    @Mixin
    private DumpTime time = new DumpTime();

    @Option(names = "--empty", description = "Start from a cluster that holds nothing.")
    private boolean empty;

    @Mixin
    private ConnectionOptions live = new ConnectionOptions();

    @Option(
            names = "--request-timeout",
            paramLabel = "TIME",
            description = "Wait this long for each answer of the cluster (default: 60s).")
    private String requestTimeout = "60s";

    @Option(
            names = "--ecosystem",
            paramLabel = "FILE",
            description = "Add to what berth knows of storage drivers, autoscalers and the like (repeatable).")
    private List<String> ecosystemFiles = new ArrayList<>();

    private UnaryOperator<Cluster> finish = cluster -> cluster;

    private @Nullable Supplier<LoadedCluster> kept;

    /** Takes the source of the other options, whose cluster has been read already. */
    void standFor(ClusterOptions other, Supplier<LoadedCluster> cluster) {
        dumps = other.dumps;
        empty = other.empty;
        live = other.live;
        requestTimeout = other.requestTimeout;
        kept = cluster;
    }

    /** Every path that the cluster is made from, but the kubeconfig. */
    List<String> files() {
        return Stream.of(dumps, ecosystemFiles, kubernetes.files())
                .flatMap(List::stream)
                .toList();
    }

    void afterLoading(UnaryOperator<Cluster> step) {
        finish = step;
    }

    Connection connection(Console console) {
        return live.connection(console, timeout());
    }

    /** Whether the cluster is a real one, as opposed to a dump or an empty one. */
    boolean isLive() {
        return dumps.isEmpty() && !empty;
    }

    /** Whether the dump is standard input, which then cannot give manifests too. */
    boolean readsStandardInput() {
        return dumps.contains("-");
    }

    Ecosystem ecosystem(Console console) {
        return ecosystemFiles.isEmpty() ? Ecosystem.BUILT_IN : EcosystemFile.read(ecosystemFiles, console.in());
    }

    /** @param namespace the user's {@code -n}: what to read of a live cluster that may not be read whole */
    LoadedCluster load(Console console, @Nullable String namespace) {
        return load(
                console,
                finished -> LiveCluster.read(
                                kubernetes.controlPlane(), connection(console), namespace, console::progress)
                        .map(finished));
    }

    /** The same for a command that applies no manifest. Of a live cluster it reads only that namespace if the shortcut finds it enough. */
    LoadedCluster loadToAsk(Console console, @Nullable String namespace, @Nullable Shortcut shortcut) {
        return load(
                console,
                finished -> LiveCluster.readToAsk(
                        kubernetes.controlPlane(),
                        connection(console),
                        namespace,
                        finished,
                        shortcut,
                        console::progress));
    }

    private LoadedCluster load(Console console, Function<UnaryOperator<Cluster>, LoadedCluster> readLive) {
        if (kept != null) {
            return kept.get();
        }
        if ((empty && !dumps.isEmpty()) || (!isLive() && live.isAnyGiven())) {
            throw new BadInputException(
                    "give one source of the cluster: --from, --empty, or --kubeconfig with --context and --as");
        }
        time.check(dumps);
        Ecosystem ecosystem = ecosystem(console);
        UnaryOperator<Cluster> finished = cluster -> finished(cluster, ecosystem);
        try {
            return isLive() ? readLive.apply(finished) : read(console).map(finished);
        } finally {
            console.clearProgress();
        }
    }

    /** The same for a command that keeps running. A live cluster only. */
    WatchedCluster watch(Console console, @Nullable String namespace) {
        return readToWatch(console, namespace).follow();
    }

    /** The same with no watch open yet. */
    WatchedCluster readToWatch(Console console, @Nullable String namespace) {
        if (!isLive()) {
            throw new BadInputException("only a live cluster can be watched: leave out --from and --empty");
        }
        time.check(dumps);
        Ecosystem ecosystem = ecosystem(console);
        try {
            return WatchedCluster.open(
                    kubernetes.controlPlane(),
                    connection(console),
                    namespace,
                    cluster -> finished(cluster, ecosystem),
                    console::progress);
        } finally {
            console.clearProgress();
        }
    }

    private Cluster finished(Cluster read, Ecosystem ecosystem) {
        Cluster cluster = finish.apply(Quotations.removeFrom(read));
        return cluster.withCoverage(cluster.coverage().withEcosystem(ecosystem)).recognized();
    }

    /** For a command that passes the cluster on, and has no report in which to say what it lacks. */
    static void warnOfGaps(Cluster cluster, Console console) {
        Assumptions gaps = Assumptions.of(cluster.gaps());
        AssumptionWording.lines(gaps).forEach(line -> console.warn("berth will assume that " + line));
        AssumptionWording.advice(gaps.all()).forEach(console::warn);
    }

    private LoadedCluster read(Console console) {
        if (empty) {
            return Dumps.empty(kubernetes.controlPlane());
        }
        console.progress(readsStandardInput() ? "" : "Reading the dump");
        return Dumps.read(kubernetes.controlPlane(), dumps, console.in(), time.value());
    }

    /** As in kubectl, a bare number counts seconds, and zero sets no limit. */
    private Duration timeout() {
        Duration time = Durations.parse(requestTimeout);
        if (time == null) {
            throw new BadInputException(
                    "--request-timeout takes a time such as 30s or 2m, not " + Words.quote(requestTimeout));
        }
        return time.isZero() ? Duration.ofDays(365) : time;
    }

    /** With what a plan of these manifests needs besides. */
    Cluster forPlan(Console console, Cluster loaded, Function<Cluster, List<KubeObject>> manifests) {
        return isLive() ? OnDemand.forPlan(loaded, connection(console), manifests) : loaded;
    }

    Cluster forSnapshot(Console console, Cluster loaded) {
        return isLive() ? OnDemand.forSnapshot(loaded, connection(console)) : loaded;
    }
}
