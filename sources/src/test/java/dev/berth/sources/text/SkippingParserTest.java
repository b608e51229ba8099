package dev.berth.sources.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.TreeBuilder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkippingParserTest {
    private static final String ITEM = """
            {"a": 12,
             "b": {"c": [1, "é", {"d": null}, []],\r
                   "e": true, "e": "twice"},
             "f": [{"g": 1.5}, {"g": "h\\"i"}]}""";

    /** Checks that the list reads as it does when every token is parsed, and says whether it is sound. */
    private static boolean readsAlike(String... items) throws IOException {
        String text = "{\"items\": [" + String.join(",\n", items) + "]}";
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        Parsed skipping = new Parsed(new ArrayList<>(), new ArrayList<>(), true);
        Parsed plain = new Parsed(new ArrayList<>(), new ArrayList<>(), true);
        new JsonTrees(new TreeBuilder(), LineBudget.spent())
                .read(bytes, bytes.length, skipping.documents(), skipping.problems());
        new JsonTrees(new TreeBuilder(), LineBudget.spent())
                .read(new StringReader(text), plain.documents(), plain.problems());
        assertThat(outcome(skipping)).as(text).isEqualTo(outcome(plain));
        return plain.problems().isEmpty();
    }

    private static List<?> outcome(Parsed parsed) {
        if (!parsed.problems().isEmpty()) {
            return parsed.problems().stream().map(Problem::line).toList();
        }
        Document list = parsed.documents().get(0);
        return List.of(
                list.value(),
                IntStream.range(0, 5)
                        .mapToObj(i -> list.lines().field("items").item(i).line())
                        .toList());
    }

    @Test
    void readsANumberThatOnlyStartsAsTheLastOneDid() throws IOException {
        assertThat(readsAlike("{\"a\":12}", "{\"a\":123}", "{\"a\":123e2}", "{\"a\":1}"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":[\"b\":1,\"c\":2]}",
                "{\"a\":{\"b\":1\"c\":2}}",
                "{\"a\":{,\"c\":2}}",
                "{\"a\":{\"b\":1,}}",
                "{\"a\":{\"b\":1,\"c\":2"
            })
    void refusesKnownPartsInAWrongPlace(String item) throws IOException {
        assertThat(readsAlike("{\"a\":{\"b\":1,\"c\":2}}", item)).isFalse();
    }

    @Test
    void readsArraysWithMoreItemsThanItKeepsPlacesFor() throws IOException {
        String zeros = "{\"a\":[0" + ",0".repeat(600);
        assertThat(readsAlike(zeros + "]}", zeros + ",1,0]}", "{\"a\":[0,0]}")).isTrue();
    }

    @Test
    void readsNearlyEqualItemsAsThePlainParserDoes() throws IOException {
        Random random = new Random(1);
        String marks = "{}[],:\"\n 1ae";
        int sound = 0;
        for (int round = 0; round < 3000; round++) {
            StringBuilder changed = new StringBuilder(ITEM);
            int at = random.nextInt(ITEM.length());
            int mark = random.nextInt(marks.length());
            changed.replace(at, at + random.nextInt(2), marks.substring(mark, mark + random.nextInt(2)));
            sound += readsAlike(ITEM, ITEM, changed.toString(), ITEM, ITEM) ? 1 : 0;
        }
        assertThat(sound).isBetween(500, 2500);
    }
}
