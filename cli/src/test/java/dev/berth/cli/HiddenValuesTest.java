package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenValuesTest {
    private static final Path MANIFESTS = Fixtures.ROOT.resolve("cli/src/test/resources/hidden-values.yaml");

    /** As the first release wrote it, of those manifests. Never write it again. */
    private static final Path RELEASED = MANIFESTS.resolveSibling("hidden-values-v1.json");

    private static final String KEY = "5f0c1e9a7b3d48e2a6c4f81d09b7e352";
    private static final UnaryOperator<String> SAME = UnaryOperator.identity();
    private static final UnaryOperator<String> CHANGED = text -> text.replace("LEAK_", "LEAK_new_");

    @TempDir
    private Path folder;

    private Path dump;

    @BeforeEach
    void dumpTheManifests() {
        dump = folder.resolve("dump.json");
        assertThat(berth("", "plan --empty --add-nodes 1 -f", MANIFESTS, "--save", dump)
                        .exit())
                .isZero();
    }

    @Test
    void theKeyComparesExactly() throws IOException {
        Path snapshot = snapshot(dump, KEY + "\n");

        assertThat(Files.readString(snapshot)).doesNotContain("LEAK_", KEY);
        assertComparesExactly(snapshot, KEY);
    }

    @Test
    void aReleasedSnapshotComparesWithoutAKey() throws IOException {
        assertComparesExactly(RELEASED, "");
    }

    private void assertComparesExactly(Path snapshot, String key) throws IOException {
        Run same = plan(snapshot, key, SAME);
        Run changed = plan(snapshot, key, CHANGED);

        assertThat(same.out()).contains("\"unchanged\": 7").doesNotContain("taken as unchanged");
        assertThat(findings(same)).isEmpty();
        assertThat(findings(changed))
                .isEqualTo(findings(plan(dump, "", CHANGED)))
                .hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "another-key-that-is-long-enough"})
    void withoutTheKeyNoGuessIsConfirmedAndNothingBlocks(String key) throws IOException {
        assertConfirmsNothing(snapshot(dump, KEY), key);
    }

    @Test
    void aSnapshotOfAReleasedOneCarriesNoDigestOn() throws IOException {
        Path second = snapshot(RELEASED, KEY);

        assertThat(Files.readString(second))
                .doesNotContain(Pattern.compile("(?<=redacted:|berth/redacted\":\")[0-9a-f-]{24,}")
                        .matcher(Files.readString(RELEASED))
                        .results()
                        .map(MatchResult::group)
                        .toArray(String[]::new));
        assertConfirmsNothing(second, "");
        assertThat(findings(plan(second, KEY, SAME))).containsExactly("unknown Deployment/default/web");
    }

    private void assertConfirmsNothing(Path snapshot, String key) throws IOException {
        Run right = plan(snapshot, key, SAME);

        assertThat(plan(snapshot, key, CHANGED)).isEqualTo(right);
        assertThat(right.exit()).isZero();
        assertThat(right.out()).contains("taken as unchanged");
        assertThat(findings(right))
                .as("the quota has no room for a rollout")
                .containsExactly("unknown Deployment/default/web");
        assertThat(findings(plan(snapshot, key, text -> text.replace("image: app, args", "image: other, args"))))
                .contains("blocked Job/default/migrate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"summer24", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"})
    void aGuessableKeyIsRefused(String key) {
        Run run = berth(key, "snapshot --from", dump);

        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("openssl rand").doesNotContain(key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "yaml", "html", "markdown", "junit", "sarif"})
    void aRefusalNamesTheFieldAndNotItsValue(String format) throws IOException {
        Run run = berth("", "plan --from", dump, "-f", edited(CHANGED), "-o", format);

        assertThat(run.out() + run.err())
                .doesNotContain("LEAK_")
                .contains("spec.containers[0].args[0]", "containers[0].command[1]", "csi.volumeAttributes.source");
    }

    @Test
    void onlyFixPrintsAStepThatHoldsAValue() throws IOException {
        Path stuck = edited(text -> text.replace(
                "restartPolicy: Never", "restartPolicy: Never\n      nodeSelector: {kubernetes.io/os: Linux}"));
        Run plan = berth("", "plan --empty --add-nodes 1 -o json -f", stuck, "--save", dump);
        Run why = berth("", "why -o json --from", dump);

        assertThat(List.of(plan.out(), why.out()))
                .allSatisfy(report -> assertThat(report)
                        .contains("berth fix job/migrate -n default")
                        .doesNotContain("LEAK_", "\"kubectl\":"));
        assertThat(berth("", "fix job/migrate --from", dump).out()).contains("LEAK_argument");
        assertThat(berth("", "fix job/migrate --from", snapshot(dump, "")).out())
                .contains("In your manifest")
                .doesNotContain("redacted:");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stringData: {pin: 839201}",
                "stringData: pin=839201",
                "data: {pin: 839201}",
                "data: {pin: 839201!}",
                "data: [pin=839201]",
                "stringData: {pin: *839201}",
                "stringData: {pin: !a839201!b c}",
                "stringData: {pin: !!bool 839201}",
                "stringData: {pin: \"\\U839201zz\"}",
                "stringData:\n  pin: \"839201\nerror: 839201",
                "pin:839201: x",
                "---\nPIN=839201",
                "$ kubectl create secret generic s --from-literal=pin=839201"
            })
    void anErrorShowsWhereAndNotWhat(String rest) throws IOException {
        assertDiscreet("apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n" + rest + "\n");
    }

    @Test
    void theDiffOfAFixShowsNoNeighbouringValue() throws IOException {
        Path stuck = edited(text -> text.replace(
                "LEAK_variable}]}]",
                "LEAK_variable}]}]\n      enableServiceLinks: true\n      nodeSelector: {kubernetes.io/os: Linux}"));
        berth("", "plan --empty --add-nodes 1 -f", stuck, "--save", dump);

        assertThat(berth("", "fix deploy/web --from", dump, "-f", stuck).out())
                .contains("enableServiceLinks", "+      nodeSelector")
                .doesNotContain("LEAK_");
    }

    @Test
    void aMessageThatQuotesAValueLosesItEverywhere() throws IOException {
        Path more = edited(text -> """
    {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default, uid: s}, data: {pin: TEVBS19zZWNyZXQ=}}
    ---
    {apiVersion: v1, kind: Event, metadata: {name: e, namespace: default, uid: e}, type: Warning, reason: Failed,
     involvedObject: {kind: Pod, namespace: default, name: gone}, message: tried LEAK_secret and LEAK_argument}
    """);

        assertThat(berth("", "snapshot --from", dump, "--from", more).out())
                .contains("tried <pin> and <args>")
                .doesNotContain("LEAK_");
    }

    @Test
    void soDoesAnErrorInJson() throws IOException {
        assertDiscreet("{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"stringData\": {\"pin\": x839201");
        assertDiscreet("{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"stringData\": {\"pin\": x839201 ]}}");
        assertDiscreet("{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"stringData\": {\"pin\": 839201e999}}");
    }

    private void assertDiscreet(String text) throws IOException {
        Run run = berth("", "plan --empty -f", edited(all -> text));

        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err().replace(folder.toString(), ""))
                .containsPattern("edited.yaml:\\d")
                .doesNotContain("839201");
    }

    private Path snapshot(Path source, String key) {
        Path file = folder.resolve("snapshot.json");
        assertThat(berth(key, "snapshot --from", source, "-o", file).exit()).isZero();
        return file;
    }

    private Run plan(Path cluster, String key, UnaryOperator<String> edit) throws IOException {
        return berth(key, "plan -o json --from", cluster, "-f", edited(edit));
    }

    private Path edited(UnaryOperator<String> edit) throws IOException {
        return Files.writeString(folder.resolve("edited.yaml"), edit.apply(Files.readString(MANIFESTS)));
    }

    private static List<String> findings(Run run) {
        JsonObject report = JsonText.parseObject(run.out());
        return report.array("findings").map(finding -> finding.string("status") + " " + finding.string("object"));
    }

    private static Run berth(String key, String words, Object... more) {
        return Run.with(
                Map.of(SnapshotKey.VARIABLE, key),
                Stream.concat(Stream.of(words.split(" ")), Stream.of(more))
                        .map(Object::toString)
                        .toArray(String[]::new));
    }
}
