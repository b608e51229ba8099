package dev.berth.engine.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecentTest {
    private final List<String> asked = new ArrayList<>();
    private final Recent<String, String> doubled = new Recent<>(text -> {
        asked.add(text);
        return text + text;
    });

    @Test
    void worksARepeatedArgumentOutOnce() {
        assertThat(List.of("a", "b", "a", "b").stream().map(doubled::of)).containsExactly("aa", "bb", "aa", "bb");
        assertThat(asked).containsExactly("a", "b");
    }

    @Test
    void tellsApartArgumentsWithOneHash() {
        assertThat("Aa").hasSameHashCodeAs("BB");
        assertThat(List.of("Aa", "BB", "Aa").stream().map(doubled::of)).containsExactly("AaAa", "BBBB", "AaAa");
    }

    @Test
    void forgetsOldArguments() {
        for (int number = 0; number < 10_000; number++) {
            doubled.of("pod-" + number);
        }
        doubled.of("pod-0");
        assertThat(asked).hasSize(10_001);
    }
}
