package dev.berth.engine.core.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a value is in an object. */
public final class FieldPath {
    public static final FieldPath ROOT = new FieldPath(null, "");

    private final @Nullable FieldPath parent;
    private final Object step;

    private FieldPath(@Nullable FieldPath parent, Object step) {
        this.parent = parent;
        this.step = step;
    }

    /** From keys and indexes. */
    public static FieldPath of(List<?> steps) {
        FieldPath path = ROOT;
        for (Object step : steps) {
            path = new FieldPath(path, step);
        }
        return path;
    }

    public FieldPath field(String name) {
        return new FieldPath(this, name);
    }

    public FieldPath item(int index) {
        return new FieldPath(this, index);
    }

    /** From the root: a {@code String} for each key and an {@code Integer} for each index. */
    public List<Object> steps() {
        List<Object> steps = parent == null ? new ArrayList<>() : parent.steps();
        if (parent != null) {
            steps.add(step);
        }
        return steps;
    }

    /** {@code spec.containers[0].image}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Object next : steps()) {
            String dot = text.isEmpty() ? "" : ".";
            text.append(next instanceof Integer ? "[" + next + "]" : dot + next);
        }
        return text.toString();
    }
}
