package dev.berth.sources.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SplitListTest {

    private static String items(String item, String between) {
        return IntStream.range(0, 40).mapToObj(i -> item.replace("@", "é" + i)).collect(Collectors.joining(between));
    }

    private static String yaml(String item) {
        return "apiVersion: v1\nitems:\n" + items(item, "") + "kind: List\n";
    }

    static Stream<String> kubectlsLayouts() {
        return Stream.of(
                "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n"
                        + items("        {\n            \"a\": \"@\"\n        }", ",\n")
                        + "\n    ],\n    \"kind\": \"List\"\n}\n",
                "{\"kind\":\"Snapshot\",\"items\": [\n" + items("{\"a\":\"@\"}", ",\n") + "\n]}\n",
                "{\"kind\":\"List\",\"items\":[\n" + items("{\"a\":\"@\"}", ",\n") + "\n]}\n",
                yaml("- addressType: @\n  apiVersion: v1\n"),
                yaml("- apiVersion: v1\n  text: |\n    @\n    - apiVersion: v2\n"));
    }

    static Stream<String> lookalikes() {
        return Stream.of(
                "{\"items\": [\n{\"inner\": [\n" + items("{\"a\":\"@\"}", ",\n") + "\n]}]}",
                "{\"items\": [\n{\"a\": 1}], \"more\": [\n" + items("{\"a\":\"@\"}", ",\n") + "\n]}",
                yaml("- apiVersion: @\n").replace("é1\n", "'é1\n").replace("é9\n", "é9'\n"),
                "apiVersion: v1\nitems:\n- true\nmore:\n" + items("- apiVersion: @\n", ""));
    }

    static Stream<String> faultyOrAliased() {
        return Stream.of(
                "{\"items\": [\n" + items("{\"a\":\"@\"}", ",\n"),
                yaml("- apiVersion: *v\n").replaceFirst("\\*v", "&v v1"),
                yaml("- apiVersion: &v @\n  kind: *v\n"),
                yaml("- apiVersion: @\n").replace("é10\n", "&v ten\n").replace("é39\n", "*v\n"),
                yaml("- apiVersion: @\n").replace("é30\n", "a: b\n"),
                yaml("- apiVersion: @\n").replace("é20\n", "é20\n---\n"),
                yaml("- apiVersion: @\n").replace("é20\n", "é20\nitems:\n"),
                yaml("- apiVersion: @\n") + "---\n" + yaml("- apiVersion: @\n"),
                yaml("- apiVersion: @\n") + "apiVersion: v1\nkind: Pod\nmetadata: {name: appended}\n");
    }

    /** Checks that the parts give what one piece does, and says how many items were left to be read in one piece. */
    private static int leftUncut(String text, int partSize) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        Parsed whole = new TextReader().inOnePiece(new ByteArrayInputStream(bytes));
        StringBuilder uncut = new StringBuilder();
        Parsed split = SplitList.read(
                Arrays.copyOf(bytes, 70), new ByteArrayInputStream(bytes, 70, bytes.length), partSize, rest -> {
                    byte[] left = rest.readAllBytes();
                    uncut.append(new String(left, StandardCharsets.UTF_8));
                    return new TextReader().inOnePiece(new ByteArrayInputStream(left));
                });
        assertThat(split.problems()).as("parts of %d", partSize).isEqualTo(whole.problems());
        assertThat(split.documents().stream().map(SplitListTest::withLines).toList())
                .as("parts of %d", partSize)
                .isEqualTo(
                        whole.documents().stream().map(SplitListTest::withLines).toList());
        return (int) uncut.chars().filter(c -> c == 'é').count();
    }

    private static List<?> withLines(Document list) {
        List<Integer> itemLines = IntStream.range(0, 41)
                .mapToObj(i -> list.lines().field("items").item(i).line())
                .toList();
        return List.of(
                list.value(), list.lines().line(), list.lines().field("kind").line(), itemLines);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("kubectlsLayouts")
    void readsNearlyAllOfAListInParts(String text) throws IOException {
        for (int size = 8; size < 120; size += 13) {
            assertThat(leftUncut(text, size)).isLessThan(12);
        }
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource({"lookalikes", "faultyOrAliased"})
    void givesWhatOnePieceGivesWhereverTheCutsFall(String text) throws IOException {
        for (int size = 8; size < 400; size += 23) {
            leftUncut(text, size);
        }
    }

    @Test
    void neverCutsAQuotedTextThatSeemsToHoldAnItem() throws IOException {
        int declined = 0;
        for (int at = 0; at < 20; at++) {
            String text = yaml("- apiVersion: @\n")
                    .replace("é" + at + "\n", "'é" + at + "\n")
                    .replace("é" + (at + 1) + "\n", "é" + (at + 1) + "'\n");
            declined += leftUncut(text, 70) > 15 ? 1 : 0;
        }
        assertThat(declined)
                .as("some are cut inside the quotes, and some are not")
                .isBetween(1, 19);
    }
}
