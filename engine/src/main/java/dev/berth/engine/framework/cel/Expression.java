package dev.berth.engine.framework.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.runtime.CelRuntime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A compiled expression. Any thread may evaluate it. */
public final class Expression {
    final @Nullable CelAbstractSyntaxTree tree;
    final CelRuntime.@Nullable Program program;
    private final String fault;

    Expression(@Nullable CelAbstractSyntaxTree tree, CelRuntime.@Nullable Program program, String fault) {

        this.tree = tree;
        this.program = program;
        this.fault = fault;
    }

    /** Empty if it compiles; otherwise such as {@code compilation failed: ERROR: <input>:1:5: ...}. */
    public String fault() {
        return fault;
    }

    /** The name of the result's type, such as {@code bool}, {@code string} or {@code dyn}. */
    public String type() {
        return tree == null ? "dyn" : tree.getResultType().name();
    }

    /**
     * A value is {@code Json}, {@link Fields}, {@link Unknown}, an earlier {@link Result}, a {@code Quantity}, a {@link Semver},
     * an {@code Instant}, a {@code Duration}, a {@code String}, {@code Long}, {@code Double} or {@code Boolean}, or a list or a map
     * of those. A snapshot's placeholder in JSON is {@link Unknown#HIDDEN}.
     */
    public Result evaluate(Map<String, ?> variables) {
        return new Evaluation(variables::get).of(this);
    }
}
