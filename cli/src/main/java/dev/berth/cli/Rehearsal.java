package dev.berth.cli;

import dev.berth.engine.core.json.Shipped;
import dev.berth.engine.framework.finding.Code;
import dev.berth.report.CodePage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the common commands on samples, and each code's example, so that {@code make-class-archive} sees which classes they load. */
final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "why --from -",
            "why --from FILE",
            "why --from - -o json",
            "why --from - -o yaml deploy/web",
            "where --from -",
            "fix --from -",
            "audit --from -",
            "plan --empty -f -",
            "--help");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        var unused = HeadStart.playOnePod();
        Path file = Files.createTempFile("berth", ".yaml");
        try {
            for (String sample : List.of("rehearsal.yaml", "rehearsal.json")) {
                Files.writeString(file, Shipped.text(Rehearsal.class, sample));
                for (String command : COMMANDS) {
                    run(
                            file,
                            Stream.of(command.split(" "))
                                    .map(word -> word.equals("FILE") ? file.toString() : word)
                                    .toList());
                }
            }
            for (Code code : Code.values()) {
                CodePage page = CodePage.of(code);
                run(Files.writeString(file, page.example()), page.arguments(file.toString()));
            }
        } finally {
            Files.delete(file);
        }
        ServeRehearsal.run();
        // Last, since it ends the process.
        Main.main(new String[] {"completion", "bash"});
    }

    static void run(Path input, List<String> arguments) throws IOException {
        try (InputStream stdin = Files.newInputStream(input)) {
            OutputStream ignored = OutputStream.nullOutputStream();
            Main.run(new Console(stdin, ignored, ignored, System.getenv()), arguments.toArray(String[]::new));
        }
    }
}
