package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.engine.framework.cel.Unknown;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.hooks.Hook;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What keeps berth from evaluating a policy that matches a write, and the parameters that it must read to do so. */
public final class PolicyAssumptions implements Assumer, Referrer {
    private static final Unknown NOT_PLAYED =
            new Unknown("a controller's request that it would refuse, which berth does not play");

    @Override
    public List<Wanted> wanted(Cluster cluster) {
        return Rules.in(cluster)
                .filter(rule -> rule.policy.takesParams() && rule.binding.hasParams())
                .map(rule -> new Wanted(
                        Objects.requireNonNull(rule.policy.paramKind(cluster)),
                        rule.binding.paramNamespace(),
                        rule.binding.paramName(),
                        params -> Params.isUsed(rule.binding, params)))
                .toList();
    }

    @Override
    public void ofWrite(Write sent, Premises premises) {
        Cluster cluster = premises.cluster();
        if (Hook.concerns(cluster, sent, true)) {
            for (Rule rule : read(
                    sent, premises, Kinds.MUTATING_POLICY, Kinds.MUTATING_POLICY_BINDING, Rules.mutating(cluster))) {
                Attempt attempt = Attempt.of(admitted(sent, cluster), cluster, true);
                if (attempt.isMatchedBy(rule) && !sent.removes()) {
                    Unknown doubt = MutatingAdmissionPolicy.isEnabled(cluster)
                                    && !RequestCheck.covers(sent)
                                    && !sent.subresource().equals(Write.SCALE)
                            ? MutatingAdmissionPolicy.doubtAbout(rule, attempt)
                            : new Unknown("a feature gate that is off, or a subresource");
                    assume(rule, Assumption.Why.MAY_CHANGE, doubt, sent, premises);
                }
            }
        }
        List<Rule> rules = Hook.concerns(cluster, sent, false)
                ? read(
                        sent,
                        premises,
                        Kinds.VALIDATING_POLICY,
                        Kinds.VALIDATING_POLICY_BINDING,
                        Rules.validating(cluster))
                : List.of();
        validate(sent, rules, premises);
    }

    @Override
    public void ofReport(Write report, Premises premises) {
        if (Hook.concerns(premises.cluster(), report, false)) {
            Rules all = Rules.validating(premises.cluster());
            validate(report, all.about(report.object().kind(), report.operation(), report.subresource()), premises);
        }
    }

    private static void validate(Write sent, List<Rule> rules, Premises premises) {
        Cluster cluster = premises.cluster();
        if (!rules.isEmpty()) {
            Verdict verdict = new Verdict(Attempt.of(admitted(sent, cluster), cluster, false), rules);
            if (RequestCheck.covers(sent)) {
                verdict.refusals.forEach(refusal -> verdict.doubts.put(((PolicyRefusal) refusal).rule(), NOT_PLAYED));
            }
            verdict.doubts.forEach((rule, doubt) -> assume(rule, Assumption.Why.MAY_REFUSE, doubt, sent, premises));
        }
    }

    private static List<Rule> read(Write write, Premises premises, Kind<?> policies, Kind<?> bindings, Rules rules) {
        premises.need("", policies);
        if (premises.cluster().count(policies) > 0) {
            premises.need("", bindings);
        }
        return rules.about(write.object().kind(), write.operation(), write.subresource());
    }

    /** A creation that is only imagined has not been through admission. */
    private static Write admitted(Write write, Cluster cluster) {
        return write.creates() && write.object().resourceVersion().isEmpty()
                ? Write.creation(Admission.review(cluster, write.object()).object())
                : write;
    }

    private static void assume(Rule rule, Assumption.Why why, @Nullable Unknown doubt, Write write, Premises premises) {
        Cluster observed = premises.gains().observed();
        if (doubt != null) {
            new Hook(
                            new Assumption(rule.policy.object().key(), why, doubt.what()),
                            rule.matchers,
                            pod -> predates(rule.policy.object(), pod, observed)
                                    && predates(rule.binding.object(), pod, observed))
                    .weigh(write, premises);
        }
    }

    /** Whether the object is as it was read, and is known to have been so before the pod was created. */
    private static boolean predates(KubeObject object, Pod pod, Cluster observed) {
        KubeObject read = observed.get(object.key());
        Instant created = pod.createdAt();
        if (read == null || created == null || !read.specJson().equals(object.specJson())) {
            return false;
        }
        Stream<String> written = read.generation() <= 1
                ? Stream.of(read.metadata().string("creationTimestamp"))
                : read.metadata().objects("managedFields").stream()
                        .filter(entry -> entry.string("subresource").isEmpty())
                        .map(entry -> entry.string("time"));
        return written.map(Times::parse)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .filter(created::isAfter)
                .isPresent();
    }
}
