package dev.berth.engine.core.json;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The data files that ship with berth. */
public final class Shipped {
    private Shipped() {}

    /** The name is relative to the class's package, unless it starts with a slash. */
    public static String text(Class<?> beside, String name) {
        String path = name.startsWith("/") ? name : beside.getPackageName().replace('.', '/') + "/" + name;
        // The class itself would first search every module of the JDK.
        try (InputStream file = Objects.requireNonNull(beside.getModule().getResourceAsStream(path), name)) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
