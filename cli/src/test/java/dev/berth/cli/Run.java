package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** One run of berth in this JVM. */
record Run(int exit, String out, String err) {
    static Run berth(String... arguments) {
        return with(Map.of(), arguments);
    }

    static Run with(Map<String, String> environment, String... arguments) {
        return run("", environment, arguments);
    }

    static Run reading(String stdin, String... arguments) {
        return run(stdin, Map.of(), arguments);
    }

    private static Run run(String stdin, Map<String, String> environment, String... arguments) {
        InputStream in = new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(new Console(in, out, err, environment), arguments);
        return new Run(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** What a command, whose words hold no space, prints about a dump. It must give an answer. */
    static String answer(String command, Path dump, String... more) {
        Run run = berth(Stream.of(command.split(" "), new String[] {"--from", dump.toString()}, more)
                .flatMap(Arrays::stream)
                .toArray(String[]::new));
        assertThat(run.exit()).as(run.err()).isLessThan(ExitCode.BAD_INPUT);
        return run.out();
    }
}
