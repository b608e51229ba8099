package dev.berth.engine.plugins.autoscaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Requirement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ValueSetTest {
    private static final List<@Nullable String> VALUES =
            Arrays.asList(null, "-1", "0", "1", "2", "3", "4", "5", "x", "y");

    @Test
    void anIntersectionAcceptsWhatEachOfKubernetesRequirementsDoes() {
        List<Requirement> all = new ArrayList<>();
        for (Requirement.Operator operator : Requirement.Operator.values()) {
            for (List<String> values : List.of(List.of("1"), List.of("3"), List.of("2", "x"))) {
                all.add(new Requirement("k", operator, values));
            }
        }
        for (Requirement first : all) {
            for (Requirement second : all) {
                for (Requirement third : all) {
                    List<Requirement> three = List.of(first, second, third);
                    ValueSet both = Requirements.of(three).get("k");
                    List<@Nullable String> accepted = VALUES.stream()
                            .filter(value -> three.stream().allMatch(each -> each.accepts(value)))
                            .toList();
                    assertThat(VALUES.stream().filter(both::has).toList())
                            .as("%s", three)
                            .isEqualTo(accepted);
                    assertThat(both.isEmpty()).as("%s", three).isEqualTo(accepted.isEmpty());
                }
            }
        }
    }

    @Test
    void karpentersOwnBoundsAreInclusive() {
        ValueSet range = ValueSet.of("Gte", List.of("2")).and(ValueSet.of("Lte", List.of("3")));
        assertThat(VALUES.stream().filter(range::has)).containsExactly("2", "3");
        assertThat(range).hasToString("at least 2 and at most 3");
    }
}
