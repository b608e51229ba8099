package dev.berth.engine.framework.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The server's rule that a list or a map which is written out has one type, where {@code dyn} is a type like any other.
 * berth declares more as {@code dyn} than the server does, so such a value is judged by where it comes from.
 */
public final class Literals {
    private static final String DYN = "dyn";
    private static final String NOT_DYN = "a declared type";
    private static final String UNKNOWN = "";

    private final CelAbstractSyntaxTree tree;
    private final Roots roots;
    private final Map<String, String> names = new HashMap<>();
    private String fault = "";

    /**
     * What an expression starts from.
     *
     * @param dynamic the variables that the server declares as {@code dyn} too
     * @param declared those whose fields it has types for
     * @param definitions the expression behind a field of {@code variables}
     */
    public record Roots(
            List<String> dynamic, List<String> declared, Function<String, @Nullable Expression> definitions) {}

    private Literals(CelAbstractSyntaxTree tree, Roots roots) {
        this.tree = tree;
        this.roots = roots;
        roots.dynamic.forEach(name -> names.put(name, DYN));
        roots.declared.forEach(name -> names.put(name, NOT_DYN));
    }

    /** Empty unless the expression compiles, and mixes types. */
    public static String faultIn(Expression expression, Roots roots) {
        if (expression.tree == null) {
            return "";
        }
        Literals literals = new Literals(expression.tree, roots);
        literals.visit(CelNavigableExpr.fromExpr(expression.tree.getExpr()));
        return literals.fault;
    }

    private void visit(CelNavigableExpr node) {
        CelExpr part = node.expr();
        // The arguments of format may mix types.
        if (part.callOrDefault().function().equals("format")) {
            return;
        }
        Map<String, String> outside = new HashMap<>(names);
        if (part.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
            String item = typeOf(part.comprehension().iterRange()).equals(DYN) ? DYN : UNKNOWN;
            names.put(part.comprehension().iterVar(), item);
            names.put(part.comprehension().iterVar2(), item);
        }
        requireOneType(part.listOrDefault().elements());
        requireOneType(part.mapOrDefault().entries().stream()
                .map(CelExpr.CelMap.Entry::key)
                .toList());
        requireOneType(part.mapOrDefault().entries().stream()
                .map(CelExpr.CelMap.Entry::value)
                .toList());
        node.children().forEach(this::visit);
        names.clear();
        names.putAll(outside);
    }

    private void requireOneType(List<CelExpr> items) {
        List<String> types = items.stream()
                .map(this::typeOf)
                .filter(type -> !type.equals(UNKNOWN))
                .distinct()
                .toList();
        List<String> telling = types.contains(DYN)
                ? types
                : types.stream().filter(type -> !type.equals(NOT_DYN)).toList();
        if (telling.size() > 1 && fault.isEmpty()) {
            fault = "compilation failed: expected type '" + telling.get(0) + "' but found '" + telling.get(1) + "'";
        }
    }

    /** An optional counts as what it holds, since a literal may unwrap it. */
    private String typeOf(CelExpr part) {
        String checked = tree.getType(part.id())
                .map(CelTypes::format)
                .orElse(DYN)
                .replaceFirst("^optional_type\\((.*)\\)$", "$1");
        if (!checked.contains(DYN)) {
            return checked;
        }
        return switch (part.getKind()) {
            case IDENT -> names.getOrDefault(part.ident().name(), UNKNOWN);
            case SELECT ->
                part.select().operand().identOrDefault().name().equals("variables")
                        ? definedAs(part.select().field())
                        : partOf(part.select().operand());
            case CALL -> ofCall(part.call());
            case LIST ->
                part.list().elements().stream()
                        .limit(1)
                        .map(this::typeOf)
                        .filter(DYN::equals)
                        .map(type -> "list(dyn)")
                        .findFirst()
                        .orElse(UNKNOWN);
            case CONSTANT, MAP, STRUCT, COMPREHENSION, NOT_SET -> UNKNOWN;
        };
    }

    private String ofCall(CelExpr.CelCall call) {
        if (List.of("_[_]", "_[?_]", "_?._", Compiler.OR_EMPTY).contains(call.function())) {
            return partOf(call.args().get(0));
        }
        return call.function().equals(DYN) ? DYN : UNKNOWN;
    }

    private String partOf(CelExpr whole) {
        String type = typeOf(whole);
        return type.equals(DYN) || type.equals(NOT_DYN) ? type : UNKNOWN;
    }

    private String definedAs(String name) {
        Expression definition = roots.definitions.apply(name);
        if (definition == null || definition.tree == null) {
            return UNKNOWN;
        }
        // Without the other definitions, so that one which names itself ends. The server keeps only a simple type
        // whole.
        String type = new Literals(definition.tree, new Roots(roots.dynamic, roots.declared, other -> null))
                .typeOf(definition.tree.getExpr());
        return type.matches("dyn|string|int|bool") ? type : UNKNOWN;
    }
}
