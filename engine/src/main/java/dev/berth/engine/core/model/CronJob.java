package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public final class CronJob extends Workload {

    CronJob(JsonObject json) {
        super(Kinds.CRON_JOB, json);
    }

    @Override
    public boolean isSuspended() {
        return specJson().bool("suspend");
    }

    public JsonObject jobSpec() {
        return specJson().at("jobTemplate", "spec");
    }

    @Override
    public PodTemplate template() {
        return new PodTemplate(jobSpec().object("template"));
    }

    @Override
    public String templateField() {
        return "spec.jobTemplate.spec.template";
    }

    /** How many pods each run starts with. */
    public int podsPerRun() {
        int parallelism = jobSpec().integer("parallelism", 1);
        return Math.min(parallelism, jobSpec().integer("completions", parallelism));
    }

    public String schedule() {
        return specJson().string("schedule");
    }

    /** Where none is stated the controller manager's own applies, which is nearly always UTC. */
    public String timeZone() {
        return specJson().string("timeZone", "UTC");
    }

    public boolean allowsConcurrentRuns() {
        return specJson().string("concurrencyPolicy", "Allow").equals("Allow");
    }

    public @Nullable Instant lastScheduledAt() {
        return Times.parse(statusJson().string("lastScheduleTime"));
    }

    public Labels jobLabels() {
        return new Labels(specJson().at("jobTemplate", "metadata", "labels"));
    }

    public long finishedJobsKept() {
        return specJson().number("successfulJobsHistoryLimit", 3) + specJson().number("failedJobsHistoryLimit", 1);
    }
}
