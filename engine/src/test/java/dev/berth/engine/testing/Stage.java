package dev.berth.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.simulation.Budget;
import dev.berth.engine.framework.simulation.Kubectl;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Outcome;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.Standard;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** A small simulated cluster that a test drives with kubectl commands, and that rests after each. */
public final class Stage {
    public final Simulation simulation;

    public Stage(Simulation simulation) {
        this.simulation = simulation;
    }

    /** With the nodes n0, n1 and so on, each of 4 cpu and labelled {@code pool=a}. */
    public static Stage withNodes(int count, Options options) {
        Stage stage = new Stage(Simulation.of(Simulation.emptyCluster(Standard.CONTROL_PLANE, Fixtures.NOW), options));
        for (int i = 0; i < count; i++) {
            stage.simulation.create(Fixtures.object(Kinds.NODE, "n" + i, """
                    metadata: {labels: {pool: a, kubernetes.io/hostname: n%d}}
                    status: {capacity: {cpu: "4", memory: 8Gi, pods: "110"}}""".formatted(i)));
        }
        return stage.settle();
    }

    public static Stage withNodes(int count) {
        return withNodes(count, Options.DEFAULT);
    }

    /** A workload named app whose pods ask for 1 cpu. The other arguments are YAML fields, or empty. */
    public static KubeObject workload(Kind<?> kind, String spec, String podAnnotations, String podSpec) {
        boolean isJob = kind.equals(Kinds.JOB);
        JsonObject pod = Fixtures.tree("{containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}"
                        + Sketch.mountIn(podSpec) + "}]}")
                .with("restartPolicy", isJob ? "Never" : null)
                .withAll(Fixtures.tree("{" + podSpec + "}"));
        JsonObject template = Fixtures.tree("metadata: {labels: {app: app}, annotations: {" + podAnnotations + "}}")
                .with("spec", pod);
        return kind.view(kind.skeleton("default", "app")
                .with(
                        "spec",
                        Fixtures.tree("{" + spec + "}")
                                .with("template", template)
                                .with("selector", isJob ? null : Fixtures.tree("matchLabels: {app: app}"))));
    }

    public Cluster cluster() {
        return simulation.cluster();
    }

    public Stage apply(KubeObject manifest) {
        new Operations(simulation).apply(manifest);
        return settle();
    }

    /** Without a rest. The words are split at spaces. */
    public Stage send(String command) {
        new Kubectl(simulation, Budget.DEFAULT).run(List.of(command.split(" ", -1)), List.of());
        return this;
    }

    public Stage kubectl(String command) {
        return send(command).settle();
    }

    public Stage settle() {
        assertThat(simulation.settle()).isEqualTo(new Outcome.Rested());
        return this;
    }

    /** The object named app. */
    public <T extends KubeObject> T app(Kind<T> kind) {
        return Objects.requireNonNull(cluster().get(kind, "default", "app"));
    }

    public List<Pod> pods() {
        return cluster().list(Kinds.POD);
    }

    public Duration elapsed() {
        return Duration.between(Fixtures.NOW, cluster().now());
    }

    /** The same objects as a dump of a real cluster would hold them, without these kinds. */
    public Cluster dumpWithout(Kind<?>... kinds) {
        Cluster dump = cluster().withCoverage(Coverage.COMPLETE);
        for (Kind<?> kind : kinds) {
            for (KubeObject object : cluster().list(kind)) {
                dump = dump.without(object.key());
            }
            dump = dump.withCoverage(dump.coverage().withUnknown(kind, Coverage.Gap.NOT_DUMPED));
        }
        return dump;
    }
}
