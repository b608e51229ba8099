package dev.berth.engine.framework.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.compiler.CelCompilerLibrary;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeBuilder;
import dev.cel.runtime.CelRuntimeFactory;
import dev.cel.runtime.CelRuntimeLibrary;
import dev.cel.runtime.CelStandardFunctions;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** Sets the library up as one of Kubernetes' environments. */
final class Compiler {
    private static final CelOptions OPTIONS = CelOptions.current()
            .enablePrattParser(true)
            .enableHeterogeneousNumericComparisons(true)
            .populateMacroCalls(true)
            .build();

    static final String OR_EMPTY = "@orEmpty";

    private final Environment environment;
    private final CelCompiler compiler;

    private final CelRuntime runtime;

    @SuppressWarnings("deprecation") // The runtime has no successor that does the same.
    Compiler(Environment environment) {
        CelCompilerBuilder compiling = CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(OPTIONS)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS);
        // This runtime reads maps and lists as they are given, which Values relies on.
        CelRuntimeBuilder running = CelRuntimeFactory.legacyCelRuntimeBuilder()
                .setOptions(OPTIONS)
                .setStandardEnvironmentEnabled(false)
                .setStandardFunctions(CelStandardFunctions.newBuilder()
                        .filterFunctions(
                                (function, overload) -> !overload.toString().equals("DOUBLE_TO_STRING"))
                        .build())
                .addFunctionBindings(CelFunctionBinding.from("double_to_string", Double.class, Texts::of));
        add(CelExtensions.optional(), compiling, running);
        add(CelExtensions.sets(), compiling, running);
        add(CelExtensions.comprehensions(), compiling, running);
        add(
                CelExtensions.strings(EnumSet.complementOf(
                        EnumSet.of(CelStringExtensions.Function.FORMAT, CelStringExtensions.Function.REVERSE))),
                compiling,
                running);
        if (environment.options.contains(Environment.Option.LIST_EXTENSIONS)) {
            add(CelExtensions.lists(), compiling, running);
        }
        if (environment.options.contains(Environment.Option.BINDINGS)) {
            compiling.addLibraries(CelExtensions.bindings());
        }
        environment.variables.forEach(name -> compiling.addVar(name, SimpleType.DYN));
        Declarations declarations = new Declarations(compiling, running);
        declarations.function(
                OR_EMPTY, Object.class, Object.class, value -> value == NullValue.NULL_VALUE ? Map.of() : value);
        Quantities.declare(declarations);
        Lists.declare(declarations);
        Texts.declare(declarations);
        Formats.declare(declarations);
        Url.declare(declarations);
        Ip.declare(declarations);
        Cidr.declare(declarations);
        Semver.declare(declarations);
        environment.libraries.forEach(library -> library.declare(declarations));
        this.environment = environment;
        compiler = compiling.build();

        runtime = running.build();
    }

    Expression compile(String source) {
        try {
            CelAbstractSyntaxTree parsed = compiler.parse(source).getAst();

            CelAbstractSyntaxTree tree = compiler.check(rewritten(parsed)).getAst();
            return new Expression(tree, runtime.createProgram(tree), "");
        } catch (CelValidationException | CelEvaluationException refused) {
            return new Expression(null, null, "compilation failed: " + refused.getMessage());
        }
    }

    private static <L extends CelCompilerLibrary & CelRuntimeLibrary> void add(
            L library, CelCompilerBuilder compiling, CelRuntimeBuilder running) {
        compiling.addLibraries(library);
        running.addLibraries(library);
    }

    private CelAbstractSyntaxTree rewritten(CelAbstractSyntaxTree parsed) {
        CelMutableAst tree = CelMutableAst.fromCelAst(parsed);
        List<CelMutableExpr> parts = CelNavigableMutableAst.fromAst(tree)
                .getRoot()
                .allNodes()
                .map(CelNavigableMutableExpr::expr)
                .toList();
        PrimitiveIterator.OfLong ids =
                LongStream.iterate(Integer.MAX_VALUE, id -> id + 1).iterator();
        for (CelMutableExpr part : parts) {
            CelExpr.ExprKind.Kind kind = part.getKind();
            if (kind == CelExpr.ExprKind.Kind.SELECT && part.select().testOnly()) {
                part.select().setOperand(orEmpty(part.select().operand(), ids));
            } else if (kind == CelExpr.ExprKind.Kind.CALL
                    && part.call().function().equals("_?._")) {
                part.call().setArg(0, orEmpty(part.call().args().get(0), ids));
            } else if (kind == CelExpr.ExprKind.Kind.STRUCT
                    && environment.options.contains(Environment.Option.OBJECT_LITERALS)
                    && part.struct().messageName().matches("JSONPatch|Object(\\..*)?")) {
                part.setMap(CelMutableExpr.CelMutableMap.create(part.struct().entries().stream()
                        .map(field -> CelMutableExpr.CelMutableMap.Entry.create(
                                field.id(),
                                CelMutableExpr.ofConstant(ids.nextLong(), CelConstant.ofValue(field.fieldKey())),
                                CelMutableExpr.ofCall(
                                        ids.nextLong(), CelMutableExpr.CelMutableCall.create("dyn", field.value())),
                                field.optionalEntry()))
                        .toList()));
            }
        }
        return tree.toParsedAst(true);
    }

    /** To the server, a variable that is null has no fields. To the library, asking for one is an error. */
    private CelMutableExpr orEmpty(CelMutableExpr operand, PrimitiveIterator.OfLong ids) {
        return operand.getKind() == CelExpr.ExprKind.Kind.IDENT
                        && environment.variables.contains(operand.ident().name())
                ? CelMutableExpr.ofCall(ids.nextLong(), CelMutableExpr.CelMutableCall.create(OR_EMPTY, operand))
                : operand;
    }
}
