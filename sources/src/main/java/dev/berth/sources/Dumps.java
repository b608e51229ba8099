package dev.berth.sources;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a cluster of what {@code --from} names. */
public final class Dumps {
    private Dumps() {}

    /** A cluster that holds only what every cluster does. */
    public static LoadedCluster empty(ControlPlane controlPlane) {
        Cluster cluster = Simulation.emptyCluster(controlPlane, DumpClock.UNDATED);
        return new LoadedCluster(
                cluster.withCoverage(
                        cluster.coverage().withNotes(controlPlane.gates().notes())),
                Locations.NONE,
                null);
    }

    /**
     * Each path is a file, a folder, or {@code -} for {@code stdin}. Of two objects with one name, the later wins.
     *
     * @throws BadInputException with every problem found
     */
    public static LoadedCluster read(List<String> paths, InputStream stdin) {
        return read(Standard.CONTROL_PLANE, paths, stdin, null);
    }

    /** The same as of a time; null stands for the one that the dump records, or else a guess. */
    public static LoadedCluster read(
            ControlPlane controlPlane, List<String> paths, InputStream stdin, @Nullable Instant asOf) {
        Contents contents = new Contents(controlPlane, true);
        paths.forEach(path -> contents.read(path, stdin));
        String version = contents.reportedVersion();
        contents.controlPlane = controlPlane.running(version);
        Workers workers = Cores.forObjects(contents.entries.size());
        DumpSurvey survey = new DumpSurvey(contents, workers);
        check(contents, paths);
        List<KubeObject> objects = survey.objects();
        Supplier<FileLocations> locations = workers.start(() -> {
            FileLocations all = new FileLocations();
            for (int i = 0; i < objects.size(); i++) {
                all.add(objects.get(i).key(), contents.entries.get(i));
            }
            return all;
        });
        Instant recorded = Stream.of(asOf, Snapshot.timeOf(contents.snapshots), contents.savedAt)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Instant now = recorded != null ? recorded : survey.newestTime();
        Cluster cluster = Cluster.of(contents.controlPlane, objects, workers);
        noteRepeats(objects, cluster, contents.remarks);
        cluster = cluster.at(Objects.requireNonNullElse(now, DumpClock.UNDATED));
        if (recorded == null && now != null) {
            contents.remarks.note(
                    "The dump does not say when it was taken, so berth guesses " + Times.format(cluster.now())
                            + ", the latest time in it. Anything may have waited longer; --now TIME sets the clock.");
        }
        cluster = cluster.withCoverage(new PartialDump(cluster, contents, survey, version).coverage())
                .recognized();
        cluster = HandWritten.complete(Implied.addTo(cluster, objects), objects);
        return new LoadedCluster(Unapplied.play(cluster, objects), locations.get(), null);
    }

    private static void check(Contents contents, List<String> paths) {

        contents.snapshots.forEach(header -> Snapshot.check(header, contents.remarks));
        if (contents.entries.isEmpty() && contents.remarks.errorCount() == 0) {
            contents.remarks.error(
                    Words.some(paths.stream().map(InputFiles::nameOf).toList()) + ": holds no Kubernetes objects");
        }
        contents.remarks.throwIfBad();
    }

    private static void noteRepeats(List<KubeObject> objects, Cluster cluster, Remarks remarks) {
        if (cluster.kinds().stream().mapToInt(cluster::count).sum() == objects.size()) {
            return;
        }
        SortedSet<Key> differing = new TreeSet<>();
        for (KubeObject object : objects) {
            if (cluster.controlPlane().models(object.kind())
                    && !object.kind().equals(Kinds.EVENT)
                    && !object.name().isEmpty()
                    && !object.equals(cluster.get(object.key()))) {
                differing.add(object.key());
            }
        }
        if (!differing.isEmpty()) {
            remarks.note(
                    "The input holds different copies of " + Words.some(differing) + "; the last of each was used.");
        }
    }
}
