package dev.berth.conformance.bench;

import dev.berth.engine.analysis.guard.Concern;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.plugins.quota.QuotaUsage;
import dev.berth.sources.Dumps;
import java.io.InputStream;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What a proof, a plan or a webhook's verdict does many times, on clusters of different sizes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class InnerLoops {
    private static final String NAMESPACE = "team-0";

    /** A file from scripts/bigdump. */
    @Param("")
    public String dump;

    private Cluster cluster;
    private Tally tally;
    private KubeObject scaled;
    private Pod spreading;
    private Pod tooLarge;

    @Setup
    public void load() {
        cluster = Dumps.read(List.of(dump), InputStream.nullInputStream()).cluster();
        ResourceQuota quota = Kinds.QUOTA.view(Kinds.QUOTA
                .skeleton(NAMESPACE, "compute")
                .with("spec", JsonObject.of("hard", JsonObject.of("cpu", "100k", "pods", "100k"))));
        cluster = cluster.with(QuotaUsage.recounted(cluster, quota));
        // The dump leaves updatedReplicas out, which would put every Deployment in the middle of a rollout.
        for (KubeObject deployment : cluster.list(Kinds.DEPLOYMENT, NAMESPACE)) {
            cluster = cluster.with(Kinds.DEPLOYMENT.view(deployment
                    .json()
                    .edit("status", status -> status.with("updatedReplicas", status.get("replicas")))));
        }
        tally = Tally.of(cluster);
        scaled = cluster.get(Kinds.DEPLOYMENT, NAMESPACE, "app-0");
        spreading = nextPodOf("app-0");
        tooLarge = nextPodOf("stuck-0");
    }

    private Pod nextPodOf(String deployment) {
        JsonObject template =
                cluster.get(Kinds.DEPLOYMENT, NAMESPACE, deployment).specJson().object("template");
        return Kinds.POD.view(Kinds.POD
                .skeleton(NAMESPACE, "next")
                .edit("metadata", metadata -> metadata.withAll(template.object("metadata")))
                .with("spec", template.object("spec")));
    }

    @Benchmark
    public Cluster forkAndCreate() {
        return WritePath.create(cluster, spreading).cluster();
    }

    @Benchmark
    public List<Concern> quotaVerdict() {
        return WriteVerdict.of(tally, scaled, WriteVerdict.scaled(scaled, 2_000_000_000), () -> false);
    }

    @Benchmark
    public BitSet placementVerdict() {
        return Scheduler.fitting(cluster, spreading);
    }

    @Benchmark
    public int scoreAndPick() {
        return Scheduler.explain(cluster, spreading).pick(bound -> 0);
    }

    @Benchmark
    public Cluster forkAndBind() {
        return WritePath.bind(cluster, Kinds.POD.key(NAMESPACE, "stuck-0-5f9cc7767d-00000"), "node-0")
                .cluster();
    }

    @Benchmark
    public List<NodeGroup> everyReason() {
        return Scheduler.explain(cluster, tooLarge).nodeGroups();
    }
}
