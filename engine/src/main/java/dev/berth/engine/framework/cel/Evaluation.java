package dev.berth.engine.framework.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelEvaluationListener;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The work on one request's variables. Expressions that read each other's results must share it. For one thread. */
public final class Evaluation {
    /** The server's limit for one expression. Steps are weighed about as it weighs them. */
    public static final int COST_LIMIT = 1_000_000;

    private static final Pattern MISSING_KEY = Pattern.compile("key '(.*)' is not present in map\\.?", Pattern.DOTALL);
    private static final Pattern OUT_OF_BOUNDS = Pattern.compile("Index out of bounds: (.*)");

    /** No {@code Exception}, which {@code ||} would absorb. */
    private static final class TooCostly extends Error {
        private static final long serialVersionUID = 1;

        TooCostly() {
            super(null, null, false, false);
        }
    }

    private final Function<String, @Nullable Object> variables;
    private @Nullable Unknown met;
    private long cost;

    /** A variable is any value that {@link Expression#evaluate} takes, and is asked for only when it is read. */
    public Evaluation(Function<String, @Nullable Object> variables) {
        this.variables = variables;
    }

    public Result of(Expression expression) {
        return traced(expression, (part, value) -> {});
    }

    Result traced(Expression expression, CelEvaluationListener listener) {
        CelRuntime.Program program = expression.program;
        if (program == null) {
            return Result.failed(expression.fault());
        }
        Unknown metOutside = met;
        long costOutside = cost;
        met = null;
        cost = 0;
        CelVariableResolver resolver = name -> {
            Object value = variables.apply(name);
            return value == null
                    ? Optional.empty()
                    : Optional.of(Values.toCel(value, new Values.Place(null, name), this));
        };
        try {
            Object value = program.trace(resolver, (part, result) -> {
                charge(part, result);
                listener.callback(part, result);
            });
            // The library's own unknown is that of a variable that was not given.
            return value instanceof dev.cel.runtime.CelUnknownSet
                    ? Result.failed("no such attribute(s)")
                    : new Result(value, "");
        } catch (CelEvaluationException error) {
            return met == null ? Result.failed(worded(error)) : new Result(met, "");
        } catch (TooCostly stopped) {
            return Result.TOO_COSTLY;
        } finally {
            met = metOutside;
            cost = costOutside;
        }
    }

    /** Fails, so that logic and macros treat what is unknown as they treat an error: it counts only if it could decide. */
    Object meet(Unknown unknown) {
        met = unknown;
        throw new Failure(unknown.what());
    }

    private void charge(CelExpr part, Object value) {
        cost += switch (part.getKind()) {
            case IDENT, SELECT -> 1;
            case LIST -> 10;
            case MAP, STRUCT -> 30;
            case CALL -> costOf(part.call(), value);
            case CONSTANT, COMPREHENSION, NOT_SET -> 0;
        };
        if (cost > COST_LIMIT) {
            throw new TooCostly();
        }
    }

    private static long costOf(CelExpr.CelCall call, Object value) {
        if (value instanceof String text) {
            return 1L + text.length() / 10;
        }
        if (value instanceof List<?> items) {
            // A macro's accumulator grows by one item a step, which was paid for.
            boolean accumulates = call.function().equals("_?_:_")
                    || (!call.args().isEmpty()
                            && call.args().get(0).identOrDefault().name().startsWith("@"));
            return accumulates ? 1 : 1 + items.size() / 10;
        }
        return call.function().equals("_&&_") || call.function().equals("_||_") ? 0 : 1;
    }

    private static String worded(CelEvaluationException error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure) {
                return String.valueOf(cause.getMessage());
            }
        }
        String message = String.valueOf(error.getMessage()).replaceFirst("^evaluation error( at \\S+)?: ", "");
        Matcher key = MISSING_KEY.matcher(message);
        if (key.matches()) {
            return "no such key: " + key.group(1);
        }
        Matcher index = OUT_OF_BOUNDS.matcher(message);
        if (index.matches()) {
            return "index out of bounds: " + index.group(1);
        }
        return switch (error.getErrorCode()) {
            case OVERLOAD_NOT_FOUND -> "no such overload";
            case BAD_FORMAT ->
                message.startsWith("For input string") ? "type conversion error from 'string' to 'int'" : message;
            case DIVIDE_BY_ZERO -> "division by zero";
            case NUMERIC_OVERFLOW -> "integer overflow";
            case ATTRIBUTE_NOT_FOUND -> "no such key: " + message.replaceFirst("(?s)^[^']*'([^']*)'.*", "$1");
            default -> message;
        };
    }
}
