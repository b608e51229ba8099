package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.cel.Expression;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import java.util.stream.Stream;

/** Runs the validating policies, and refuses a new policy whose expressions do not compile. */
public final class ValidatingAdmissionPolicy implements AdmissionPlugin, RequestCheck, Guarantor {
    @Override
    public void validate(AdmissionRequest request) {
        if (Policy.isOne(request.kind())) {
            compile(request);
        }
        List<Rule> rules = request.read(Rules::validating)
                .about(request.kind(), Attempt.operationOf(request), request.subresource());
        if (!rules.isEmpty()) {
            Verdict verdict = new Verdict(Attempt.of(request, false), rules);
            verdict.refusals.forEach(request::refuse);
            verdict.warnings.forEach(request::warn);
        }
    }

    @Override
    public List<String> check(Write write, Cluster cluster) {
        Key key = write.object().key();
        List<Rule> rules = Rules.validating(cluster).about(key.kind(), write.operation(), write.subresource());
        if (rules.isEmpty()) {
            return List.of();
        }
        Verdict verdict = new Verdict(Attempt.of(write, cluster, false), rules);
        if (!verdict.refusals.isEmpty()) {
            throw ApiException.refusing(key, verdict.refusals);
        }
        return verdict.warnings;
    }

    private static void compile(AdmissionRequest request) {
        Policy policy = new Policy(request.object());
        KubeObject old = request.oldObject();
        List<String> accepted = old == null
                ? List.of()
                : clausesOf(new Policy(old)).map(Policy.Clause::source).toList();
        clausesOf(policy)
                .filter(clause -> !accepted.contains(clause.source()) && !Redaction.isPlaceholder(clause.source()))
                .forEach(clause -> {
                    Expression expression = Expressions.submitted(policy, clause.source(), request.cluster());
                    boolean isTest = clause.field().matches("spec.(validations|matchConditions).*\\.expression");
                    String fault = isTest && !expression.type().matches("bool|dyn")
                            ? "must evaluate to bool but got " + expression.type()
                            : expression.fault() + Expressions.mixedTypes(policy, expression);
                    if (!fault.isEmpty()) {
                        request.refuse(new Invalid(new ApiException.Cause(
                                "FieldValueInvalid",
                                "Invalid value: " + Json.of(clause.source()) + ": " + fault,
                                clause.field())));
                    }
                });
    }

    private static Stream<Policy.Clause> clausesOf(Policy policy) {
        return Stream.of(
                        policy.conditions(),
                        policy.variables(),
                        policy.validations(),
                        policy.messages(),
                        policy.auditAnnotations(),
                        policy.mutations())
                .flatMap(List::stream);
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        return Rules.validating(turnover.cluster()).ignore(turnover.requests());
    }
}
