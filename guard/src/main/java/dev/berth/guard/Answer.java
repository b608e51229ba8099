package dev.berth.guard;

import dev.berth.engine.analysis.guard.Concern;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.finding.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param denial why the write is refused; null if it is allowed */
record Answer(@Nullable String denial, List<String> warnings, List<Code> codes) {
    static final Answer ALLOWED = new Answer(null, List.of(), List.of());

    private static final int FORBIDDEN = 403;

    static Answer of(List<Concern> concerns, boolean mayDeny) {
        Concern decisive = Lists.find(concerns, concern -> mayDeny && concern.deniable());
        return new Answer(
                decisive == null ? null : decisive.message(),
                concerns.stream()
                        .filter(concern -> !concern.equals(decisive))
                        .map(Concern::message)
                        .toList(),
                concerns.stream().map(Concern::code).toList());
    }

    String verdict() {
        String allowed = warnings.isEmpty() ? "allowed" : "warned";
        return denial != null ? "denied" : allowed;
    }

    JsonObject toReview(String uid) {
        return JsonObject.of(
                "apiVersion", WriteRequest.API_VERSION,
                "kind", WriteRequest.KIND,
                "response",
                        JsonObject.of("uid", uid)
                                .with("allowed", denial == null)
                                .withNonEmpty("warnings", warnings)
                                .with(
                                        "status",
                                        denial == null
                                                ? null
                                                : JsonObject.of(
                                                        "code", FORBIDDEN, "reason", "Forbidden", "message", denial)));
    }
}
