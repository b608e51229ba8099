package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OneNamespaceTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneNamespaceClearsOnlyWhatTheWholeClusterClears(boolean namesWorkloads) {
        int cleared = 0;
        int refused = 0;
        for (Path folder : Stream.of("cases", "incidents")
                .flatMap(kind -> Fixtures.recordings(kind).stream())
                .toList()) {
            Cluster read = Fixtures.snapshot(folder);
            Cluster whole = read.recognized();
            for (Selected selected : questions(whole, namesWorkloads)) {
                Cluster part = partOf(read, selected.namespace());
                if (OneNamespace.standAlone(part, selected)
                        && WhyCommand.diagnose(part, selected).findings().isEmpty()) {
                    assertThat(WhyCommand.diagnose(part, selected))
                            .as("%s in %s", selected, folder)
                            .isEqualTo(WhyCommand.diagnose(whole, selected));
                    cleared++;
                } else {
                    refused++;
                }
            }
        }
        assertThat(cleared).isGreaterThan(100);
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aNamespaceWhoseAnnotationMayTakeEffectIsNotEnough() {
        Workload web = Sketch.deployment("web", 1, "");
        Cluster plain = Sketch.real(Sketch.node("a", 4, ""), web);
        Cluster annotated = plain.with(Sketch.manifest(
                Kinds.NAMESPACE,
                "default",
                "metadata: {annotations: {scheduler.alpha.kubernetes.io/node-selector: a=b}}"));
        assertThat(OneNamespace.standAlone(plain, named(web))).isTrue();
        assertThat(OneNamespace.standAlone(annotated, named(web))).isFalse();
    }

    private static List<Selected> questions(Cluster cluster, boolean namesWorkloads) {
        return namesWorkloads
                ? Workloads.all(cluster).stream().map(OneNamespaceTest::named).toList()
                : cluster.list(Kinds.NAMESPACE).stream()
                        .map(namespace ->
                                new Selected(namespace.name(), LabelSelector.EVERYTHING, List.of(), List.of()))
                        .toList();
    }

    private static Selected named(Workload workload) {
        return new Selected(workload.namespace(), LabelSelector.EVERYTHING, List.of(), List.of(workload));
    }

    private static Cluster partOf(Cluster cluster, String namespace) {
        return cluster.withoutAll(cluster.objects().stream()
                        .filter(object -> !object.namespace().isEmpty()
                                && !object.namespace().equals(namespace))
                        .filter(object -> KindSpec.in(cluster.controlPlane(), object.kind()).reads().stream()
                                .noneMatch(Read::isShared))
                        .toList())
                .recognized();
    }
}
