package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Mismatch;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.state.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts, checks and views every object of a dump. A large one fits no cache, so each object is visited once. */
final class DumpSurvey {
    /** @param object null until the mismatches have proved harmless */
    private record Seen(
            Entry entry,
            List<Mismatch> mismatches,
            @Nullable KubeObject object) {}

    private final Scopes scopes;
    private final List<DumpClock> clocks = new ArrayList<>();
    private final List<Proofs> proofs = new ArrayList<>();
    private final List<Seen> seen;

    /** Adds what is wrong to the contents' remarks. */
    DumpSurvey(Contents contents, Workers workers) {
        scopes = new Scopes(contents, "default", List.of());
        seen = workers.mapWith(contents.entries, this::surveyor);
        ObjectCheck check = new ObjectCheck(contents);
        for (int i = 0; i < seen.size(); i++) {
            Seen each = seen.get(i);
            contents.entries.set(i, each.entry());
            if (each.object() == null || each.object().uid().isEmpty()) {
                check.ofDumped(each.entry(), each.mismatches());
            }
        }
    }

    /** In the order of the entries. Only for a dump without errors. */
    List<KubeObject> objects() {
        Function<Entry, KubeObject> viewer = viewer();
        return seen.stream()
                .map(each -> each.object() != null ? each.object() : viewer.apply(each.entry()))
                .toList();
    }

    /** Null if the {@link #objects} show no time at all. */
    @Nullable
    Instant newestTime() {
        return clocks.stream()
                .map(DumpClock::newest)
                .filter(Instant.EPOCH::isBefore)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** See {@link Proofs#kinds}. */
    Set<Kind<?>> provenKinds(boolean thorough) {
        return proofs.stream().flatMap(each -> each.kinds(thorough)).collect(Collectors.toCollection(TreeSet::new));
    }

    private Function<Entry, Seen> surveyor() {
        Function<JsonObject, List<Mismatch>> check = SchemaCheck.remembering();
        Function<Entry, KubeObject> viewer = viewer();
        return written -> {
            JsonObject json = RemovedApis.converted(written.json());
            Entry entry = json.equals(written.json()) ? written : written.with(json);
            List<Mismatch> mismatches = check.apply(json);
            return new Seen(entry, mismatches, mismatches.isEmpty() ? viewer.apply(entry) : null);
        };
    }

    private Function<Entry, KubeObject> viewer() {
        DumpClock clock = new DumpClock();
        Proofs shown = new Proofs();
        clocks.add(clock);
        proofs.add(shown);
        return entry -> {
            KubeObject object = scopes.view(entry.json());
            clock.see(object);
            shown.see(object);
            return object;
        };
    }
}
