package dev.berth.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands by name. {@code why} is the class {@code WhyCommand}, which is loaded only when it is asked for. */
final class Commands {
    static final List<String> NAMES = List.of(
            "why",
            "wait",
            "where",
            "fix",
            "plan",
            "capacity",
            "audit",
            "snapshot",
            "explain",
            "serve",
            "mcp",
            "guard",
            "completion");

    private Commands() {}

    public static @Nullable Subcommand create(String name) {
        if (!NAMES.contains(name)) {
            return null;
        }
        String type = "dev.berth.cli." + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
        try {
            return Class.forName(type)
                    .asSubclass(Subcommand.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ClassNotFoundException absent) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot create " + type, e);
        }
    }
}
