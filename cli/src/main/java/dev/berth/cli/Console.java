package dev.berth.cli;

import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.report.Detail;
import dev.berth.report.Terminal;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Consumer;

/** The process's streams and environment. Output is UTF-8 whatever the locale, and {@link Main} checks that it was written. */
final class Console {
    private static final int DEFAULT_WIDTH = 100;
    private static final int NARROWEST = 40;

    private final InputStream in;
    private final OutputStream bytesOut;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, String> environment;
    private final boolean interactive;
    private final boolean terminal;
    private final boolean errorTerminal;
    private boolean progressShown;
    private Detail detail = Detail.FULL;

    /** A console that is no terminal. */
    Console(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this(in, out, err, environment, "");
    }

    private Console(
            InputStream in, OutputStream out, OutputStream err, Map<String, String> environment, String terminals) {
        this.in = in;
        this.bytesOut = out;
        this.out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8)));
        this.err = new PrintWriter(new OutputStreamWriter(err, StandardCharsets.UTF_8), true);
        this.environment = environment;
        this.interactive = terminals.contains("0");
        this.terminal = terminals.contains("1");
        this.errorTerminal = terminals.contains("2");
    }

    /** Java cannot ask which descriptors are terminals, so the launcher passes their numbers. */
    static Console system() {
        return new Console(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                System.getProperty("berth.terminals", ""));
    }

    InputStream in() {
        return in;
    }

    /** For results. Buffered: a command that keeps running flushes it. */
    PrintWriter out() {
        return out;
    }

    /** Standard output for a command that speaks a protocol there, and prints nothing else. */
    OutputStream bytesOut() {
        return bytesOut;
    }

    PrintWriter err() {
        clearProgress();
        return err;
    }

    Map<String, String> environment() {
        return environment;
    }

    SnapshotKey snapshotKey() {
        return new SnapshotKey(environment.getOrDefault(SnapshotKey.VARIABLE, ""));
    }

    /** Whether standard input is a terminal. */
    boolean isInteractive() {
        return interactive;
    }

    boolean isTerminal() {
        return terminal;
    }

    boolean hasColour() {
        return terminal && environment.getOrDefault("NO_COLOR", "").isEmpty() && !isDumb();
    }

    int width() {
        String columns = environment.getOrDefault("COLUMNS", "");
        return columns.matches("[1-9][0-9]{0,3}") ? Math.max(NARROWEST, Integer.parseInt(columns)) : DEFAULT_WIDTH;
    }

    /** Says {@code berth: MESSAGE} on standard error, with control characters made visible. */
    void warn(String message) {
        err().println("berth: " + Terminal.safe(message));
    }

    /** Shows a passing line, only where a person is watching. */
    synchronized void progress(String message) {
        if (errorTerminal && !isDumb()) {
            err.print("\r\033[K" + message);
            err.flush();
            progressShown = true;
        }
    }

    synchronized void clearProgress() {
        if (progressShown) {
            progress("");
            progressShown = false;
        }
    }

    private boolean isDumb() {
        return "dumb".equals(environment.get("TERM"));
    }

    void show(Detail wanted) {
        detail = wanted;
    }

    Detail detail() {
        return detail;
    }

    /** What is printed to a terminal as wide as this one, as text. */
    String laidOut(Consumer<Terminal> print) {
        Terminal page = new Terminal(width(), hasColour(), detail);
        print.accept(page);
        return page.toString();
    }
}
