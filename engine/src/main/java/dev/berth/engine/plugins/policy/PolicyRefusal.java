package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.redaction.Quotations;
import dev.berth.engine.framework.remedy.Remediable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What a policy's two sorts of refusal share: the server's answer. */
interface PolicyRefusal extends Remediable {
    /** What follows {@code denied request: }, and the same without the values that a snapshot would hide. */
    record Wording(String exact, String discreet) {
        static Wording fixed(String text) {
            return new Wording(text, text);
        }

        /** For text that an expression made, and that may so quote the object. */
        static Wording computed(String lead, String text, Attempt attempt) {
            List<KubeObject> quoted = Stream.of(attempt.write.object(), attempt.write.before())
                    .filter(Objects::nonNull)
                    .toList();
            return new Wording(lead + text, lead + new Quotations(quoted).removeFrom(text));
        }
    }

    Rule rule();

    @Override
    String advice();

    Wording words();

    /** As a Status has it. */
    default String reason() {
        return "Invalid";
    }

    @Override
    default String message() {
        return rule().title() + " denied request: " + words().discreet();
    }

    @Override
    default ApiException answer(Denial denial) {
        String exact = rule().title() + " denied request: " + words().exact();
        List<ApiException.Cause> causes = List.of(new ApiException.Cause("", exact, "", message()));
        if (rule().policy.mutates()) {
            return ApiException.about(denial.requested(), 403, reason(), exact).withCauses(causes);
        }
        int code = Map.of("Unauthorized", 401, "Forbidden", 403, "RequestEntityTooLarge", 413)
                .getOrDefault(reason(), 422);
        return ApiException.forbidden(denial.object(), exact).as(code, reason()).withCauses(causes);
    }

    default Key policy() {
        return rule().policy.object().key();
    }

    default Key binding() {
        return rule().binding.object().key();
    }

    default String named() {
        return "the admission policy " + policy().name() + " (binding "
                + binding().name() + ")";
    }
}
