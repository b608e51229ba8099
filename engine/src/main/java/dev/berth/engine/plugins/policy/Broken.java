package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy refuses because it cannot do its own work, and so says nothing about the object.
 *
 * @param trouble what is wrong, to follow "is broken:"
 * @param missing the parameters that were not found; without a name if a selector picks them
 */
record Broken(
        Rule rule,
        Wording words,
        String trouble,
        Cause cause,
        String advice,
        @Nullable Key missing) implements PolicyRefusal {
    static final String INTERNAL = "Internal error occurred: ";

    static Broken binding(Rule rule, Params params) {
        Key binding = rule.binding.object().key();
        Wording words = Wording.fixed("failed to configure binding: " + params.fault());
        Key sought = params.sought();
        if (sought == null) {
            return new Broken(
                    rule,
                    words,
                    params.fault(),
                    new Cause(binding, "spec.paramRef", params.fault()),
                    "Have the owner of binding " + binding.name() + " correct its paramRef.",
                    null);
        }
        String what = sought.name().isEmpty()
                ? "a " + sought.kind().name() + " that its selector picks"
                : Words.named(sought);
        String where = sought.namespace().isEmpty() ? "" : " in namespace " + sought.namespace();
        String why = rule.binding.paramNamespace().isEmpty() && !where.isEmpty()
                ? ", that of the request, since it names none"
                : "";
        return new Broken(
                rule,
                words,
                "it finds no parameters: it looks for " + what + where,
                new Cause(
                        binding,
                        "spec.paramRef",
                        "looks for " + what + where + why + "; finding none, it denies every request"),
                "Have the owner of binding " + binding.name() + " point its paramRef at the parameters, or create "
                        + what + where + ".",
                sought);
    }

    static Broken expression(Rule rule, Run.Fault fault, Attempt attempt) {
        String error = fault.result().error();
        Wording ofError = Wording.computed("", error, attempt);
        String trouble = fault.result().isTooCostly()
                ? "an expression needs more work than the API server allows"
                : "an expression fails with " + Words.quote(ofError.discreet());
        String cure = error.contains("no such key") ? "guard the optional field with has()" : "correct the expression";
        return new Broken(
                rule,
                Wording.computed(fault.lead(), fault.rest(), attempt),
                trouble,
                new Cause(
                        rule.policy.object().key(),
                        fault.clause().field(),
                        "`" + fault.clause().source().strip() + "` fails with " + Words.quote(ofError.discreet())
                                + ", and failurePolicy is Fail"),
                "Have the owner of policy " + rule.policy.object().name() + " "
                        + (fault.result().isTooCostly() ? "make the expression cheaper: nested loops multiply" : cure)
                        + ".",
                null);
    }

    static Broken patch(Rule rule, Policy.Clause mutation, String error, Attempt attempt) {
        Wording words = Wording.computed("", error, attempt);
        return new Broken(
                rule,
                words,
                "its mutation cannot be applied",
                new Cause(rule.policy.object().key(), mutation.field(), "fails with " + Words.quote(words.discreet())),
                "Have the owner of policy " + rule.policy.object().name() + " correct the mutation.",
                null);
    }

    @Override
    public String reason() {
        return rule.policy.mutates() && cause.object().equals(binding()) ? "Forbidden" : "Invalid";
    }

    @Override
    public ApiException answer(Denial denial) {
        return isFatal()
                ? new ApiException(500, "InternalError", words.exact())
                        .withCauses(List.of(new ApiException.Cause(
                                "", words.exact().substring(INTERNAL.length()), "", words.discreet())))
                : PolicyRefusal.super.answer(denial);
    }

    /** A JSON patch whose result cannot be decoded fails the request, whatever the failure policy. */
    boolean isFatal() {
        return words.exact().startsWith(INTERNAL);
    }

    @Override
    public Code code() {
        return Code.POLICY_BROKEN;
    }

    @Override
    public List<Cause> causes(Key refused, String specField) {
        return List.of(
                new Cause(refused, "", "is refused because " + named() + " is broken, and not for breaking its rule"),
                cause);
    }

    @Override
    public Explanation explain(Refusals refusals) {
        Explanation found = Explanation.blocked(
                        code(),
                        named() + " is broken, and so refuses its "
                                + refusals.review().object().kind().noun() + "s: " + trouble)
                .rootedIn(binding())
                .because(cause);
        elsewhere(refusals.cluster()).stream()
                .limit(2)
                .forEach(other -> found.because(
                        other,
                        "metadata.namespace",
                        "is in namespace " + other.namespace() + ", where the binding does not look"));
        return found.advise(advice)
                .warn("delete the policy or set failurePolicy to Ignore: that turns its check off for everyone.")
                .warn("look for the fault in the workload: the policy has not judged it.");
    }

    @Override
    public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
        List<Key> elsewhere = elsewhere(situation.cluster());
        if (elsewhere.stream().map(Key::namespace).distinct().count() != 1) {
            return List.of(Move.byHand("have policy " + policy().name() + " repaired", advice));
        }
        String namespace = elsewhere.get(0).namespace();
        return List.of(Move.of(
                        Cost.GRANT,
                        "point binding " + binding().name() + " at its parameters in namespace " + namespace,
                        new Edit.Put(binding(), Place.ROOT.field("spec", "paramRef", "namespace"), Json.of(namespace)))
                .ifAgreedBy(binding(), "those parameters then hold for every namespace that it covers"));
    }

    private List<Key> elsewhere(Cluster cluster) {
        return missing == null
                ? List.of()
                : cluster.list(missing.kind()).stream()
                        .filter(rule.binding::picks)
                        .map(KubeObject::key)
                        .toList();
    }
}
