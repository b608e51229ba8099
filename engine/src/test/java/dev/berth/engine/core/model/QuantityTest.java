package dev.berth.engine.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
    @ParameterizedTest
    @CsvSource({
        "0.5,500m",
        "1000m,1",
        "1.5Gi,1536Mi",
        "1024Mi,1Gi",
        "2e10,20e9",
        "1e3,1e3",
        "1000,1k",
        "0Gi,0",
        "1.5,1500m",
        "0.5Ki,512",
        "0.1Ki,102400m",
        "1025Ki,1025Ki",
        "12000Ki,12000Ki",
        "0.0000000001,1n",
        "-1.5G,-1500M",
        ".5,500m",
        "5.,5.",
        "+1,+1",
        "9Ei,9223372036854775807",
        "400m,400m",
        "100E,100E"
    })
    void printsAsKubernetesDoes(String text, String printed) {
        assertThat(Quantity.parse(text)).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1GB", "1 Gi", "1gi", "1K", "1.2.3", "1e", "1e999999999999", "one"})
    void refuses(String text) {
        assertThatThrownBy(() -> Quantity.parse(text)).isInstanceOf(InvalidValueException.class);
    }

    @Test
    void checksAndParsesTheSameGrammar() {
        Random random = new Random(1);
        String marks = "0019..+-eEimkKG ";
        String grammar = "[+-]?\\d*(\\.\\d*)?(m|k|G|E|[KGE]i|[eE][+-]?0*(100|\\d{1,2}))?";
        for (int i = 0; i < 5000; i++) {
            String text = random.ints(1 + random.nextInt(5), 0, marks.length())
                    .mapToObj(at -> marks.substring(at, at + 1))
                    .collect(Collectors.joining());
            boolean isWrong = !text.matches(grammar);
            assertThat(catchThrowable(() -> Quantity.parse(text)) != null)
                    .as(text)
                    .isEqualTo(isWrong);
            assertThat(catchThrowable(() -> QuantityText.check(text)) != null)
                    .as(text)
                    .isEqualTo(isWrong);
        }
    }

    @Test
    void addsWithoutRounding() {
        assertThat(Quantity.parse("0.1").plus(Quantity.parse("0.2"))).isEqualTo(Quantity.parse("300m"));
        assertThat(Quantity.ZERO.plus(Quantity.parse("512Mi")).times(3)).hasToString("1536Mi");
        assertThat(Quantity.parse("1Gi").minus(Quantity.parse("1G"))).hasToString("73741824");
    }

    @Test
    void roundsUpToWholeUnitsAndSaturates() {
        assertThat(Quantity.parse("400m").value()).isEqualTo(1);
        assertThat(Quantity.parse("100u").milliValue()).isEqualTo(1);
        assertThat(Quantity.parse("1e30").value()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void printedTextReadsBackEqual() {
        Random random = new Random(1);
        List<String> suffixes = List.of("", "n", "m", "k", "G", "Ki", "Mi", "Ti", "e2", "e-4");
        for (int i = 0; i < 2000; i++) {
            Quantity made = Quantity.parse(
                            random.nextInt(5000) + "." + random.nextInt(1000) + suffixes.get(random.nextInt(10)))
                    .times(3);
            assertThat(Quantity.parse(made.toString())).isEqualTo(made);
        }
    }
}
