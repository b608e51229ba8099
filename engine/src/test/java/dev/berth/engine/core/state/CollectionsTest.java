package dev.berth.engine.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cluster's immutable collections against the JDK's, while they grow and then shrink to nothing. */
class CollectionsTest {
    private static final int RANGE = 4000;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 32, 33, 1024, 1025})
    void aTreeIsASortedSet(int loaded) {
        Random random = new Random(loaded);
        List<Integer> first =
                IntStream.range(0, loaded).map(i -> 1000 + 2 * i).boxed().toList();
        SortedSet<Integer> expected = new TreeSet<>(first);
        SortedTree<Integer> original = SortedTree.of(first);
        SortedTree<Integer> tree = original;
        for (int step = 0; step < 3 * RANGE; step++) {
            int element = step < 2 * RANGE ? random.nextInt(RANGE) : step * 7 % RANGE;
            assertThat(tree.contains(element)).isEqualTo(expected.contains(element));
            if (step < 2 * RANGE && random.nextInt(4) > 0) {
                tree = tree.plus(element);
                expected.add(element);
            } else {
                tree = tree.minus(element);
                expected.remove(element);
            }
            if (step % 200 == 0) {
                assertThat(new ArrayList<>(tree)).isEqualTo(new ArrayList<>(expected));
            }
        }
        assertThat(tree.plus(7)).containsExactly(7);
        assertThat(new ArrayList<>(original)).isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 500})
    void aLayeredMapIsAMapEvenWhereHashesCollide(int loaded) {
        Random random = new Random(loaded);
        Map<Long, Integer> expected = new HashMap<>();
        IntStream.range(0, loaded).forEach(i -> expected.put(key(i), i));
        LayeredMap<Long, Integer> original = new LayeredMap<>(new HashMap<>(expected));
        LayeredMap<Long, Integer> map = original;
        for (int step = 0; step < 3 * RANGE; step++) {
            Long key = key(step < 2 * RANGE ? random.nextInt(RANGE) : step * 7 % RANGE);
            assertThat(map.get(key)).isEqualTo(expected.get(key));
            if (step < 2 * RANGE && random.nextInt(4) > 0) {
                map = map.plus(key, step);
                expected.put(key, step);
            } else {
                map = map.minus(key);
                expected.remove(key);
            }
            if (step % 2000 == 0) {
                assertThat(map.keys().sorted().toList())
                        .isEqualTo(expected.keySet().stream().sorted().toList());
            }
        }
        assertThat(map.keys()).isEmpty();
        assertThat(original.keys()).hasSize(loaded);
    }

    /** A long's hash folds its halves together, so four of these share each hash. */
    private static long key(int number) {
        return ((long) (number % 4) << 32) + number;
    }
}
