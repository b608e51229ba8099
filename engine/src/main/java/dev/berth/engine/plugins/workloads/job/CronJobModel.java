package dev.berth.engine.plugins.workloads.job;

import dev.berth.engine.core.model.CronJob;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.workload.Demand;
import dev.berth.engine.framework.workload.PeriodicWorkload;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** berth starts no runs. It judges those that are under way, and the pod that the next would make. */
record CronJobModel(Cluster cluster, CronJob workload) implements PeriodicWorkload {
    @Override
    public List<Pod> pods() {
        List<Pod> pods = new ArrayList<>();
        runs().forEach(run -> pods.addAll(run.pods()));
        return pods;
    }

    @Override
    public int wanted() {
        return runs().mapToInt(JobModel::wanted).sum();
    }

    @Override
    public Size size() {
        return new Size(null, workload.podsPerRun(), workload.podsPerRun());
    }

    @Override
    public Target target() {
        return new Target(workload.isSuspended() ? 0 : workload.podsPerRun(), 0, pod -> false);
    }

    @Override
    public @Nullable Pod replacement(Pod pod) {
        return null;
    }

    @Override
    public List<Demand> demand() {
        return List.of();
    }

    @Override
    public boolean keepsStuckPods() {
        return true;
    }

    @Override
    public History kept() {
        return new History(
                Kinds.JOB,
                workload.finishedJobsKept()
                        + Math.max(
                                1,
                                runs().filter(run -> !run.workload().isFinished())
                                        .count()));
    }

    @Override
    public Job nextRun() {
        return Kinds.JOB.view(Kinds.JOB
                .skeleton(workload.namespace(), workload.name() + "-next")
                .withIn("metadata", "labels", workload.jobLabels().json())
                .with("spec", workload.jobSpec()));
    }

    private Stream<JobModel> runs() {
        return cluster.controlledBy(workload, Kinds.JOB).stream().map(job -> new JobModel(cluster, job));
    }
}
