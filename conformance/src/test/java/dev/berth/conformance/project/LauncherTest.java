package dev.berth.conformance.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Program;
import dev.berth.conformance.harness.Scratch;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that the launcher gives the JVM, seen through a {@code java} that prints its arguments. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    private static final String QUICK_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

    private static Program launcher;

    @BeforeAll
    static void standInForJava() throws IOException {
        Path home = Scratch.folder();
        Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        launcher = Program.of("sh", Fixtures.ROOT.resolve("cli/src/main/sh/berth"))
                .env("JAVA_HOME", home)
                .env("BERTH_OPTS", "");
    }

    @ParameterizedTest
    @CsvSource({
        "why,   dump.json,    '{',         1,   true",
        "why,   dump.json,    '{',         100, true",
        "why,   dump.yaml,    'kind: Pod', 1,   true",
        "why,   dump.yaml,    'kind: Pod', 10,  false",
        "why,   a dump.yaml,  'items:',    50,  true",
        "why,   a dump.yaml,  'items:',    100, false",
        "plan,  dump.yml,     'items:',    100, false",
        "why,   dump.yaml.gz, '',          1,   false",
        "serve, dump.json,    '{',         1,   true",
        "serve, dump.json,    '{',         100, false",
        "audit, dump.json,    '{',         1,   false"
    })
    void theCompilerSuitsTheCommandAndTheDump(
            String command, String name, String secondLine, long mebibytes, boolean quickOnly) throws IOException {
        Path dump = Scratch.file(name, "apiVersion: v1\n" + secondLine + "\n");
        try (RandomAccessFile sparse = new RandomAccessFile(dump.toFile(), "rw")) {
            sparse.setLength(mebibytes << 20);
        }

        assertThat(jvmArguments(command, "--from", dump).contains(QUICK_COMPILER_ONLY))
                .isEqualTo(quickOnly);
        assertThat(jvmArguments(command, "--from=" + dump).contains(QUICK_COMPILER_ONLY))
                .isEqualTo(quickOnly);
    }

    @Test
    void theUsersOptionsComeLastAndTheArgumentsStayAsTyped() {
        List<String> arguments = launcher.env("BERTH_OPTS", "-Xmx4g -XX:TieredStopAtLevel=4")
                .output("explain", "two words", "*")
                .lines()
                .toList();

        assertThat(arguments)
                .containsSubsequence(QUICK_COMPILER_ONLY, "-Xmx4g", "-XX:TieredStopAtLevel=4")
                .endsWith("dev.berth.cli.Main", "explain", "two words", "*");
    }

    @ParameterizedTest
    @CsvSource({"serve, ''", "serve, -XX:TieredStopAtLevel=4", "serve, -XX:+BytecodeVerificationRemote", "audit, -Xmx4g"
    })
    void aRealJvmStartsWithTheOptionsThatTheDocsAdvise(String command, String advised) {
        List<String> options = launcher.env("BERTH_OPTS", advised)
                .output(command)
                .lines()
                .filter(argument -> argument.startsWith("-X"))
                .toList();

        Program.of(Path.of(System.getProperty("java.home"), "bin", "java"))
                .run(options, "-version")
                .expect(0);
    }

    private static List<String> jvmArguments(Object... arguments) {
        return launcher.output(arguments).lines().toList();
    }
}
