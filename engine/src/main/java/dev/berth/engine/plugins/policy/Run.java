package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.cel.Evaluation;
import dev.berth.engine.framework.cel.Expression;
import dev.berth.engine.framework.cel.FalsePart;
import dev.berth.engine.framework.cel.Fields;
import dev.berth.engine.framework.cel.Result;
import dev.berth.engine.framework.cel.Trace;
import dev.berth.engine.framework.cel.Unknown;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One rule's expressions, on one request with one object of parameters. */
final class Run {
    private final Policy policy;
    private final Fields request;
    private final Evaluation evaluation = new Evaluation(this::variable);
    private final Map<String, Result> results = new HashMap<>();
    private boolean isMatching;

    /** The first thing that berth could not know. */
    @Nullable
    Unknown doubt;

    /** A clause that failed to evaluate, and the conditions after it that failed too. */
    record Fault(Policy.Clause clause, Result result, List<Fault> further) {
        Fault(Policy.Clause clause, Result result) {
            this(clause, result, List.of());
        }

        /** The server's message up to the first error. */
        String lead() {
            return (further.isEmpty() ? "" : "[") + "expression '" + clause.source() + "' resulted in error: ";
        }

        String rest() {
            return result.error()
                    + further.stream()
                            .map(fault -> ", " + fault.lead() + fault.rest())
                            .collect(Collectors.joining())
                    + (further.isEmpty() ? "" : "]");
        }
    }

    /** @param fault set if no condition is false, and one fails */
    record Match(boolean isPossible, @Nullable Fault fault) {}

    Run(Policy policy, Fields request) {
        this.policy = policy;
        this.request = request;
    }

    Match match() {
        List<Fault> faults = new ArrayList<>(0);
        isMatching = true;
        for (Policy.Clause condition : policy.conditions()) {
            Result result = of(condition.source());
            if (result.isFalse()) {
                doubt = null;
                return new Match(false, null);
            }
            if (result.isError()) {
                faults.add(new Fault(condition, result));
            }
        }
        isMatching = false;
        results.clear();
        return faults.isEmpty()
                ? new Match(true, null)
                : new Match(
                        false, new Fault(faults.get(0).clause, faults.get(0).result, faults.subList(1, faults.size())));
    }

    Result of(String source) {
        Result result = evaluated(source);
        doubt = doubt == null ? result.unknown() : doubt;
        return result;
    }

    List<FalsePart> falseParts(String source) {
        return Trace.falseParts(evaluation, Expressions.stored(policy, source), path -> {
            Policy.Clause variable = path.size() == 2 && path.get(0).equals("variables")
                    ? definition(path.get(1).toString())
                    : null;
            return variable == null ? null : Expressions.stored(policy, variable.source());
        });
    }

    private Result evaluated(String source) {
        Expression expression = Expressions.stored(policy, source);
        if (!expression.fault().isEmpty()) {
            return new Result(
                    Redaction.isPlaceholder(source)
                            ? Unknown.HIDDEN
                            : new Unknown("an expression that berth cannot compile"),
                    "");
        }
        return evaluation.of(expression);
    }

    private @Nullable Object variable(String name) {
        if (name.equals("variables")) {
            return Attempt.fields(
                    () -> policy.variables().stream().map(Policy.Clause::name).toList(), this::composed);
        }
        // The server looks the namespace up only for a request that has met the conditions.
        return isMatching && name.equals("namespaceObject") ? JsonNull.NULL : request.field(name);
    }

    private @Nullable Result composed(String name) {
        Policy.Clause variable = results.containsKey(name) ? null : definition(name);
        if (variable != null) {
            results.put(name, Result.failed("no such key: " + name));
            Result result = evaluated(variable.source());
            results.put(
                    name,
                    result.isError()
                            ? Result.failed("composited variable \"" + name + "\" fails to evaluate: " + result.error())
                            : result);
        }
        return results.get(name);
    }

    private Policy.@Nullable Clause definition(String name) {
        return Lists.find(policy.variables(), variable -> variable.name().equals(name));
    }
}
