package dev.berth.engine.remedy;

import static dev.berth.engine.remedy.Stuck.*;
import static dev.berth.engine.testing.Sketch.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.diagnosis.Diagnosis;
import dev.berth.engine.finding.Report;
import dev.berth.engine.model.KubeObject;
import dev.berth.engine.state.Cluster;
import dev.berth.engine.state.Workers;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Searches that run side by side find what they would find one after the other. */
class SideBySideTest {
    private static final Workers SEVEN = new Workers() {
        @Override
        public int count() {
            return 7;
        }

        @Override
        public <T> Supplier<T> start(Supplier<T> part) {
            return Workers.ONE.start(part);
        }
    };

    @Test
    void evenWhenTheAllowanceRunsOutAmongThem() {
        Cluster cluster = cluster(IntStream.rangeClosed(0, 30)
                .<KubeObject>mapToObj(i -> i == 0
                        ? worker("a", "metadata: {labels: {disk: ssd}}")
                        : deployment("web" + i, 1, "nodeSelector: {disk: SSD}"))
                .toArray(KubeObject[]::new));
        Report found = Diagnosis.of(cluster);

        Report alone = Remedies.addTo(found, cluster, cluster, Workers.ONE, new Allowance(1_000));

        assertThat(alone.findings().get(1).fixes().get(0).proven()).isTrue();
        assertThat(alone.notes()).anyMatch(note -> note.contains("used up its budget"));
        assertThat(Remedies.addTo(found, cluster, cluster, SEVEN, new Allowance(1_000)))
                .isEqualTo(alone);
    }
}
