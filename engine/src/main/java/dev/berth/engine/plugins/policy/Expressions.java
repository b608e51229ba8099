package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.cel.Declarations;
import dev.berth.engine.framework.cel.Environment;
import dev.berth.engine.framework.cel.Expression;
import dev.berth.engine.framework.cel.Literals;
import dev.berth.engine.framework.cel.Unknown;
import java.util.List;

/** The CEL of admission policies. */
final class Expressions {
    private static final Environment VALIDATING = Environment.of(
                    "object", "oldObject", "request", "params", "namespaceObject", "variables", "authorizer")
            .with(Expressions::declareAuthorizer);

    private static final Environment WITH_LISTS = VALIDATING.with(Environment.Option.LIST_EXTENSIONS);
    private static final Environment MUTATING = VALIDATING
            .with(Environment.Option.OBJECT_LITERALS, Environment.Option.LIST_EXTENSIONS)
            .with(to -> to.function(
                    "jsonpatch.escapeKey",
                    String.class,
                    String.class,
                    key -> key.replace("~", "~0").replace("/", "~1")));

    /** The server takes a library in new expressions one release after it first runs it in stored ones. */
    private static final int FIRST_WITH_LISTS = 35;

    private Expressions() {}

    /** For one that a server has accepted, and so may use all that any release offers. */
    static Expression stored(Policy policy, String source) {
        Expression expression = (policy.mutates() ? MUTATING : VALIDATING).compile(source);
        return expression.fault().isEmpty() ? expression : MUTATING.compile(source);
    }

    static Expression submitted(Policy policy, String source, Cluster cluster) {
        if (policy.mutates()) {
            return MUTATING.compile(source);
        }
        Expression expression = VALIDATING.compile(source);
        return expression.fault().isEmpty() || !cluster.release().isAtLeast(FIRST_WITH_LISTS)
                ? expression
                : WITH_LISTS.compile(source);
    }

    /** Empty unless a validating policy writes out a list or a map of several types. */
    static String mixedTypes(Policy policy, Expression expression) {
        return policy.mutates()
                ? ""
                : Literals.faultIn(
                        expression,
                        new Literals.Roots(
                                List.of("object", "oldObject", "params"),
                                List.of("request", "namespaceObject"),
                                name -> policy.variables().stream()
                                        .filter(variable -> variable.name().equals(name))
                                        .map(variable -> stored(policy, variable.source()))
                                        .findFirst()
                                        .orElse(null)));
    }

    /** They only have to compile, since the authorizer itself is unknown. */
    private static void declareAuthorizer(Declarations to) {
        for (String name : List.of(
                "path",
                "group",
                "resource",
                "subresource",
                "namespace",
                "name",
                "check",
                "fieldSelector",
                "labelSelector")) {
            to.method(Unknown.class, name, String.class, Unknown.class, (self, text) -> self);
        }
        to.overload(
                "serviceAccount",
                true,
                List.of(Unknown.class, String.class, String.class),
                Unknown.class,
                args -> args[0]);
        for (String name : List.of("allowed", "errored", "reason", "error")) {
            to.method(Unknown.class, name, Object.class, self -> self);
        }
    }
}
