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
    @CsvSource({"why, true", "plan, true", "--help, true", "serve, false", "audit, true", "guard, false"})
    void theCommandAloneChoosesTheOptions(String command, boolean quickOnly) throws IOException {
        Path dump = Scratch.file("dump.yaml", "apiVersion: v1\nitems:\n");
        try (RandomAccessFile sparse = new RandomAccessFile(dump.toFile(), "rw")) {
            sparse.setLength(100 << 20);
        }

        assertThat(jvmOptions(launcher, command).contains(QUICK_COMPILER_ONLY)).isEqualTo(quickOnly);
        assertThat(jvmOptions(launcher, command, "--from", dump)).isEqualTo(jvmOptions(launcher, command));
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
    @CsvSource({"why, ''", "why, -Xmx256m", "plan, -XX:TieredStopAtLevel=4", "serve, ''", "audit, -Xmx4g"})
    void aRealJvmStartsAndVerifiesBytecode(String command, String usersOptions) {
        List<String> options = jvmOptions(launcher.env("BERTH_OPTS", usersOptions), command);

        assertThat(Program.of(Path.of(System.getProperty("java.home"), "bin", "java"))
                        .output(
                                "@" + Fixtures.ROOT.resolve("cli/src/main/sh/jvm.options"),
                                options,
                                "-XX:-DisplayVMOutputToStderr",
                                "-XX:+UnlockDiagnosticVMOptions",
                                "-XX:+PrintFlagsFinal",
                                "-version"))
                .containsPattern("BytecodeVerificationRemote +=\\s+true");
    }

    private static List<String> jvmOptions(Program program, Object... arguments) {
        return program.output(arguments)
                .lines()
                .filter(argument -> argument.startsWith("-X"))
                .toList();
    }
}
