package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.TemplatePods;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains what a real cluster's policies did to a controller's pods. */
public final class PolicyRefusals implements AdmissionExplainer {
    private static final Pattern POLICY = Pattern.compile("ValidatingAdmissionPolicy '([^']+)'");

    private static final Pattern RULE =
            Pattern.compile("pods \"[^\"]*\" is forbidden: (ValidatingAdmissionPolicy '[^']+' with binding '[^']+')");

    @Override
    public @Nullable Explanation explain(ObservedRefusal observed) {
        Matcher policy = POLICY.matcher(observed.message());
        return policy.find()
                ? ObservedRefusal.refused("the admission policy " + policy.group(1) + " refuses its pods")
                        .advise("Change the template so that it meets the policy, or ask the policy's owner.")
                : null;
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        return accountsFor(observed.inquiry().cluster(), observed.creator(), observed.message());
    }

    /** Where the same policy cannot have changed, and the model admits what the cluster refused, the cluster is right. */
    @Override
    public boolean accountsFor(Cluster cluster, Workload creator, String message) {
        Matcher named = RULE.matcher(message);
        if (!named.find()) {
            return false;
        }
        Rule rule =
                Lists.find(Rules.validating(cluster).all, each -> each.title().equals(named.group(1)));
        if (rule == null) {
            return Stream.of(Kinds.VALIDATING_POLICY, Kinds.VALIDATING_POLICY_BINDING)
                    .allMatch(kind -> cluster.coverage().assumed(kind, "").isEmpty() && cluster.count(kind) > 0);
        }
        Write creation = Write.creation(
                Admission.review(cluster, TemplatePods.sample(cluster, creator)).object());
        Verdict verdict = new Verdict(Attempt.of(creation, cluster, false), List.of(rule));
        boolean mayHaveChanged = rule.policy.takesParams()
                || rule.policy.object().generation() > 1
                || rule.binding.object().generation() > 1;
        return !verdict.refusals.isEmpty() || (verdict.doubts.isEmpty() && mayHaveChanged);
    }

    @Override
    public List<Cause> setting(String field, Pod pod, Cluster cluster) {
        Attempt attempt = Attempt.of(Write.creation(pod), cluster, true);
        return Rules.mutating(cluster).about(pod.kind(), Write.Operation.CREATE, "").stream()
                .filter(attempt::isMatchedBy)
                .flatMap(rule -> rule.policy.mutations().stream()
                        .filter(mutation -> mutation.source().contains(field))
                        .map(mutation -> new Cause(
                                rule.policy.object().key(),
                                mutation.field(),
                                "sets the " + field + " of the pods that binding "
                                        + rule.binding.object().name() + " covers")))
                .toList();
    }
}
