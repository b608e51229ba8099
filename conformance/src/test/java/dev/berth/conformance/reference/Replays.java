package dev.berth.conformance.reference;

import dev.berth.engine.testing.History;
import java.util.List;
import java.util.function.Function;

/**
 * Tells a fault of the engine from a race inside Kubernetes. A race can leave a lasting mark, such as a pod admitted
 * past its quota, but it seldom goes that way again. A fault shows at the same command in every play.
 */
final class Replays {
    record Difference(History history, int step, String text) {
        boolean isAtSameCommand(Difference other) {
            return history.equals(other.history) && step == other.step;
        }
    }

    private Replays() {}

    /** The differences of the first play that each further one has too. The others are printed. */
    static List<Difference> recurring(
            List<History> histories, int plays, Function<List<History>, List<Difference>> play) {
        List<Difference> recurring = play.apply(histories);
        for (int played = 1; played < plays && !recurring.isEmpty(); played++) {
            List<Difference> again = play.apply(
                    recurring.stream().map(Difference::history).distinct().toList());
            recurring = confirmed(recurring, again);
        }
        return recurring;
    }

    private static List<Difference> confirmed(List<Difference> suspected, List<Difference> again) {
        List<Difference> confirmed = suspected.stream()
                .filter(difference -> again.stream().anyMatch(difference::isAtSameCommand))
                .toList();
        suspected.stream()
                .filter(difference -> !confirmed.contains(difference))
                .forEach(difference ->
                        System.err.println("Differed in one play and not in another: " + difference.text()));
        return confirmed;
    }
}
