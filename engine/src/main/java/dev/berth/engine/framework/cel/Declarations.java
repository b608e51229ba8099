package dev.berth.engine.framework.cel;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntimeBuilder;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Where a library adds functions. Their types are given as Java's: {@code Long}, {@code Double}, {@code String},
 * {@code Boolean}, {@code List}, {@code Map} and {@code Optional} are CEL's own, {@code Object} is {@code dyn}, and any other
 * class is an opaque type that is compared with {@code equals}. A function fails by throwing {@link Failure}.
 */
public final class Declarations {
    private final CelCompilerBuilder compiler;
    private final CelRuntimeBuilder runtime;

    Declarations(CelCompilerBuilder compiler, CelRuntimeBuilder runtime) {
        this.compiler = compiler;
        this.runtime = runtime;
    }

    public <A, R> void function(String name, Class<A> only, Class<R> result, Function<A, ? extends R> body) {
        overload(name, false, List.of(only), result, args -> body.apply(only.cast(args[0])));
    }

    public <A, R> void method(Class<A> receiver, String name, Class<R> result, Function<A, ? extends R> body) {
        overload(name, true, List.of(receiver), result, args -> body.apply(receiver.cast(args[0])));
    }

    public <A, B, R> void method(
            Class<A> receiver, String name, Class<B> argument, Class<R> result, BiFunction<A, B, ? extends R> body) {
        overload(
                name,
                true,
                List.of(receiver, argument),
                result,
                args -> body.apply(receiver.cast(args[0]), argument.cast(args[1])));
    }

    /** The first parameter of a method is its receiver. */
    @SuppressWarnings("Immutable") // A body is a pure function.
    public void overload(
            String name,
            boolean isMethod,
            List<Class<?>> parameters,
            Class<?> result,
            Function<Object[], Object> body) {
        String id = name
                + (isMethod ? "_on" : "_of")
                + parameters.stream().map(type -> "_" + type.getSimpleName()).collect(Collectors.joining());
        List<CelType> types = parameters.stream().map(Declarations::typeOf).toList();
        compiler.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                name,
                isMethod
                        ? CelOverloadDecl.newMemberOverload(id, typeOf(result), types)
                        : CelOverloadDecl.newGlobalOverload(id, typeOf(result), types)));
        runtime.addFunctionBindings(CelFunctionBinding.from(id, parameters, body::apply));
    }

    <T extends Comparable<T>> void ordering(Class<T> type) {
        method(type, "compareTo", type, Long.class, (one, other) -> (long) Integer.signum(one.compareTo(other)));
        method(type, "isLessThan", type, Boolean.class, (one, other) -> one.compareTo(other) < 0);
        method(type, "isGreaterThan", type, Boolean.class, (one, other) -> one.compareTo(other) > 0);
    }

    /** A function that reads text, and its twin that says whether it can. */
    <T> void parser(String name, String test, Class<T> type, Function<String, T> parse) {
        function(name, String.class, type, parse);
        function(test, String.class, Boolean.class, text -> Failure.isAbsentFrom(() -> parse.apply(text)));
    }

    private static CelType typeOf(Class<?> type) {
        return switch (type.getName()) {
            case "java.lang.Long" -> SimpleType.INT;
            case "java.lang.Double" -> SimpleType.DOUBLE;
            case "java.lang.String" -> SimpleType.STRING;
            case "java.lang.Boolean" -> SimpleType.BOOL;
            case "java.lang.Object" -> SimpleType.DYN;
            case "java.util.List" -> ListType.create(SimpleType.DYN);
            case "java.util.Map" -> MapType.create(SimpleType.STRING, SimpleType.DYN);
            case "java.util.Optional" -> OptionalType.create(SimpleType.DYN);
            default -> OpaqueType.create("kubernetes." + type.getSimpleName());
        };
    }
}
