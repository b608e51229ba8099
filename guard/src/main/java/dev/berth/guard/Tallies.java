package dev.berth.guard;

import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.controller.Change;
import dev.berth.sources.live.Feed;
import dev.berth.sources.live.Mirror;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Guard's mirror of the cluster, with a running count of what each quota has in use. */
final class Tallies {
    private static final Read TRIMMED =
            Read.only(json -> json.edit("metadata", metadata -> metadata.without("managedFields")));

    private final Mirror mirror;
    private volatile Tally tally;

    Tallies(ControlPlane controlPlane, Ecosystem ecosystem, Clock clock) {
        Coverage coverage = Coverage.COMPLETE.withEcosystem(ecosystem);
        List<Feed> feeds = new ArrayList<>();
        for (KindSpec<?> spec : KindSpec.all(controlPlane)) {
            String fields = spec.mirrorSelector();
            if (fields != null) {
                feeds.add(new Feed(spec.kind(), "", fields, TRIMMED));
            }
            // One named object tells nothing of the others of its kind.
            if ((fields == null || fields.contains("metadata.name=")) && spec.absence() != Absence.TRACED) {
                coverage = coverage.withUnknown(spec.kind(), Coverage.Gap.FORBIDDEN);
            }
        }
        mirror = new Mirror(controlPlane, coverage, feeds, clock);
        tally = Tally.of(mirror.now());
        mirror.onRestart(() -> tally = Tally.of(mirror.now()));
        mirror.onChange(this::count);
    }

    /** The mirror tells of one change at a time. */
    private synchronized void count(Change change) {
        tally = tally.after(change, mirror.now());
    }

    Mirror mirror() {
        return mirror;
    }

    Tally now() {
        return tally.at(mirror.now().now());
    }
}
