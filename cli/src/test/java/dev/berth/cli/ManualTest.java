package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.testing.Fixtures;
import dev.berth.sandbox.Kubeconfig;
import dev.berth.sandbox.Sandbox;
import dev.berth.sources.Dumps;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The help texts and the pages keep up with the program. */
class ManualTest {
    /** From the word berth to a pipe, a redirection, a comment or the gap before a remark. */
    private static final Pattern EXAMPLE =
            Pattern.compile("(?m)(?:^ *(?:\\$ |\\./)?|[|(] ?)berth (.+?)(?=  | 2?[|>&#<]|\\)|$)");

    private static final Pattern SHELL_BLOCK = Pattern.compile("(?s)```(?:sh|console)\n(.*?)```");
    private static final Pattern SAMPLE = Pattern.compile("(?s)```sh\n\\./berth ([^\n]+)\n```\n\n```text\n(.*?)```");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!\\w+:)([^)#]+)");

    static Set<String> commands() {
        return Main.everything().getSubcommands().keySet();
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Fixtures.ROOT.resolve("docs"));
                Stream<Path> top = Files.list(Fixtures.ROOT)) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpExamplesParse(String command) {
        String help = Run.berth(command, "--help").out();

        assertThat(found(EXAMPLE, help.substring(help.indexOf("Examples:"))))
                .isNotEmpty()
                .allSatisfy(ManualTest::parse);
    }

    @Test
    void commandsOnThePagesParse() throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path page : pages()) {
            found(SHELL_BLOCK, Files.readString(page))
                    .forEach(block -> examples.addAll(found(EXAMPLE, block.replaceAll("\\\\\n *", ""))));
        }
        assertThat(examples).isNotEmpty().allSatisfy(ManualTest::parse);
    }

    @Test
    void theReadmeShowsWhatItsCommandsPrint(@TempDir Path folder) throws IOException {
        List<MatchResult> samples = SAMPLE.matcher(Files.readString(Fixtures.ROOT.resolve("README.md")))
                .results()
                .toList();
        assertThat(samples).extracting(sample -> sample.group(1).split(" ")[0]).containsExactly("why", "plan", "wait");

        assertThat(samples.get(0).group(2)).isEqualTo(printed(samples.get(0).group(1)));
        // A plan names its file, so its lines wrap by where the project lies.
        assertThat(unwrapped(samples.get(1).group(2)))
                .isEqualTo(unwrapped(printed(samples.get(1).group(1))));

        List<String> dump =
                List.of(Fixtures.ROOT.resolve("examples/stuck-cluster.json").toString());
        Supplier<Cluster> initial =
                () -> Dumps.read(dump, InputStream.nullInputStream()).cluster();
        try (Sandbox sandbox = Sandbox.start(new Sandbox.Settings(initial, 0, null, 0, warning -> {}))) {
            Path kubeconfig = folder.resolve("kubeconfig");
            Kubeconfig.write(sandbox, kubeconfig);
            assertThat(timeless(samples.get(2).group(2)))
                    .isEqualTo(timeless(printed(samples.get(2).group(1), "--kubeconfig=" + kubeconfig)));
        }
    }

    /** The last of an option counts, so {@code more} can override the command. */
    private static String printed(String command, String... more) {
        Stream<String> words = Stream.of(command.split(" "))
                .map(word -> word.startsWith("examples/")
                        ? Fixtures.ROOT.resolve(word).toString()
                        : word);
        Run run = Run.berth(Stream.concat(words, Stream.of(more)).toArray(String[]::new));
        assertThat(run.exit()).as(run.err()).isEqualTo(ExitCode.BLOCKED);
        return run.out().replace(Fixtures.ROOT + File.separator, "");
    }

    private static String unwrapped(String text) {
        return text.replaceAll("\\s+", " ");
    }

    /** A served cluster runs on the machine's clock. */
    private static String timeless(String text) {
        return text.replaceAll("(?<=for |after )(\\d+[smhdy] ?)+|(?<=woken-at=)\\S+", "TIME");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFiles(Path page) throws IOException {
        assertThat(found(LOCAL_LINK, Files.readString(page)))
                .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static void parse(String example) {
        assertThat(Main.everything()
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .parseArgs(example.split(" "))
                        .errors())
                .isEmpty();
    }
}
