package dev.berth.engine.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class ResourcesTest {
    private final Random random = new Random(1);

    private Map<String, Quantity> amounts() {
        Map<String, Quantity> amounts = new TreeMap<>();
        random.ints(random.nextInt(14), 0, 14).forEach(name -> amounts.put("r" + name, Quantity.of(random.nextInt(9))));
        return amounts;
    }

    private static Resources merged(
            Map<String, Quantity> one, Map<String, Quantity> other, BinaryOperator<Quantity> both) {
        Map<String, Quantity> all = new TreeMap<>(one);
        other.forEach((name, amount) -> all.merge(name, amount, both));
        return Resources.of(all);
    }

    @Test
    void behavesAsASortedMap() {
        for (int round = 0; round < 500; round++) {
            Map<String, Quantity> one = amounts();
            Map<String, Quantity> other = amounts();
            Resources these = Resources.of(one);
            Resources those = Resources.of(other);
            assertThat(these.plus(those)).isEqualTo(merged(one, other, Quantity::plus));
            assertThat(these.orElse(those)).isEqualTo(merged(one, other, (own, unused) -> own));
            assertThat(these.with("r3", Quantity.ZERO))
                    .isEqualTo(merged(one, Map.of("r3", Quantity.ZERO), (unused, given) -> given));
            assertThat(these.only(other::containsKey).names())
                    .containsExactlyElementsOf(
                            one.keySet().stream().filter(other::containsKey).toList());
            assertThat(these.get("r5")).isEqualTo(one.getOrDefault("r5", Quantity.ZERO));
            assertThat(Resources.from(these.toJson())).isEqualTo(these).hasSameHashCodeAs(these);
        }
    }
}
