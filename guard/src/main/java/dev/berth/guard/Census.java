package dev.berth.guard;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.sources.live.Mirror;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts what is blocked by code, as {@code berth why -A} would. */
final class Census {
    static final Duration TICK = Duration.ofSeconds(2);
    static final int REST = 20;

    private final Mirror mirror;
    private final Metrics metrics;
    private final Set<Code> seen = EnumSet.of(Code.QUOTA_EXCEEDED);

    Census(Mirror mirror, Metrics metrics) {
        this.mirror = mirror;
        this.metrics = metrics;
    }

    void count() {
        Map<Code, Set<Key>> blocked = Diagnosis.of(mirror.now()).findings().stream()
                .filter(Finding::isBlocked)
                .collect(Collectors.groupingBy(Finding::code, Collectors.mapping(Finding::object, Collectors.toSet())));
        seen.addAll(blocked.keySet());
        seen.forEach(code -> metrics.blocked
                .labelValues(code.id())
                .set(blocked.getOrDefault(code, Set.of()).size()));
    }
}
