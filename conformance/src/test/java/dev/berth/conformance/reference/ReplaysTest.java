package dev.berth.conformance.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.reference.Replays.Difference;
import dev.berth.engine.testing.History;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplaysTest {
    private final History first = new History(0, 5);
    private final History second = new History(1, 5);
    private final List<List<History>> played = new ArrayList<>();

    @Test
    void historiesThatAgreeArePlayedOnce() {
        assertThat(recurring(List.of(List.of(), List.of(), List.of()))).isEmpty();
        assertThat(played).containsExactly(List.of(first, second));
    }

    @Test
    void aDifferenceInEveryPlayCounts() {
        Difference fault = new Difference(second, 3, "first play");
        Difference race = new Difference(first, 3, "race");
        List<Difference> again = List.of(new Difference(second, 3, "later play"));

        assertThat(recurring(List.of(List.of(race, fault), again, again))).containsExactly(fault);
        assertThat(played).containsExactly(List.of(first, second), List.of(first, second), List.of(second));
    }

    @Test
    void aDifferenceAtAnotherCommandConfirmsNothing() {
        List<Difference> early = List.of(new Difference(first, 2, "race"));
        List<Difference> late = List.of(new Difference(first, 4, "another race"));

        assertThat(recurring(List.of(early, late, early))).isEmpty();
    }

    @Test
    void inOnePlayEveryDifferenceCounts() {
        List<Difference> found = List.of(new Difference(first, 2, "race"));

        assertThat(recurring(List.of(found))).isEqualTo(found);
    }

    private List<Difference> recurring(List<List<Difference>> outcomes) {
        return Replays.recurring(List.of(first, second), outcomes.size(), histories -> {
            played.add(histories);
            return outcomes.get(played.size() - 1);
        });
    }
}
