package dev.berth.conformance.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.cli.Main;
import dev.berth.engine.plugins.Standard;
import dev.berth.report.Terminal;
import dev.berth.sandbox.Sandbox;
import dev.berth.sources.Dumps;
import dev.cel.bundle.Cel;
import dev.cel.checker.CelChecker;
import dev.cel.common.CelOptions;
import dev.cel.runtime.CelRuntime;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import picocli.CommandLine;

/** The manifest of berth.jar puts the jars that ship first on the class path, so this module's tests all run on those. */
class PrelinkedJarsTest {
    @BeforeAll
    static void needsThePackage() {
        assumeTrue(sourceOf(Main.class).endsWith("berth.jar"), "the command is not packaged before `mvn package`");
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Main.class,
                Standard.class,
                Dumps.class,
                Terminal.class,
                Sandbox.class,
                CommandLine.class,
                ParserImpl.class,
                Cel.class,
                CelOptions.class,
                CelChecker.class,
                CelRuntime.class
            })
    void theJarInUseIsPrelinkedAndAllOfItPassesTheVerifier(Class<?> member) throws IOException, ClassNotFoundException {
        try (ZipFile jar = new ZipFile(sourceOf(member).toFile())) {
            assertThat(jar.getComment()).startsWith("berth's build changed");
            List<String> names = jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class")
                            && !name.startsWith("META-INF/")
                            && !name.equals("module-info.class"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .toList();
            assertThat(names).contains(member.getName());
            for (String name : names) {
                // Reflection makes the JVM verify a class without initialising it.
                var unused = Class.forName(name, false, member.getClassLoader()).getDeclaredConstructors();
            }
        }
    }

    private static Path sourceOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
