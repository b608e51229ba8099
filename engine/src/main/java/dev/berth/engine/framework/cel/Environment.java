package dev.berth.engine.framework.cel;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables and functions that an expression may use. Keep one as a constant: it remembers what it has compiled. */
public final class Environment {
    private static final int MOST_REMEMBERED = 4096;

    /** What only some of Kubernetes' environments offer. */
    public enum Option {
        /** {@code cel.bind}. */
        BINDINGS,
        /** {@code sort}, {@code flatten}, {@code distinct} and the like. */
        LIST_EXTENSIONS,

        /** {@code Object{...}} and {@code JSONPatch{...}}, which give maps. */
        OBJECT_LITERALS
    }

    /** More functions, types or typed variables. */
    public interface Library {
        void declare(Declarations declarations);
    }

    final List<String> variables;
    final List<Option> options;
    final List<Library> libraries;
    private final Map<String, Expression> compiled = new LinkedHashMap<>();
    private @Nullable Compiler compiler;

    private Environment(List<String> variables, List<Option> options, List<Library> libraries) {
        this.variables = variables;
        this.options = options;
        this.libraries = libraries;
    }

    /** Kubernetes' base libraries, and these variables, each of any type. */
    public static Environment of(String... variables) {
        return new Environment(List.of(variables), List.of(), List.of());
    }

    public Environment with(Option... more) {
        return new Environment(
                variables, Stream.concat(options.stream(), Stream.of(more)).toList(), libraries);
    }

    public Environment with(Library more) {
        return new Environment(
                variables,
                options,
                Stream.concat(libraries.stream(), Stream.of(more)).toList());
    }

    /** Text that does not compile gives an expression with a {@link Expression#fault}. */
    public synchronized Expression compile(String source) {
        if (compiler == null) {
            // Two threads that initialise a library's classes in different orders can deadlock.
            synchronized (Environment.class) {
                compiler = new Compiler(this);
            }
        }
        if (compiled.size() >= MOST_REMEMBERED) {
            compiled.clear();
        }
        Expression known = compiled.get(source);
        return known != null ? known : compiled.computeIfAbsent(source, compiler::compile);
    }
}
