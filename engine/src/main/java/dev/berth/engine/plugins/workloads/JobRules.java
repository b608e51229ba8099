package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import dev.berth.engine.framework.admission.validation.PodRules;
import java.util.List;
import java.util.stream.Stream;

/** Jobs and CronJobs. */
public final class JobRules {
    private static final int LONGEST_CRON_JOB_NAME = 52;
    private static final String IMMUTABLE = "field is immutable";

    private JobRules() {}

    static void job(Field job) {
        Field spec = job.get("spec");
        spec(spec);
        spec.get("selector").requireSet("");
        MetadataRules.selector(spec.get("selector"));
        WorkloadRules.selectsTemplate(spec);
    }

    static void cronJob(Field cronJob) {
        Field spec = cronJob.get("spec");
        ScheduleRules.schedule(spec.get("schedule"));
        spec.get("startingDeadlineSeconds").nonNegative();
        spec.get("timeZone").ifSet(ScheduleRules::timeZone);
        spec.get("concurrencyPolicy").oneOf("Allow", "Forbid", "Replace");
        Field job = spec.get("jobTemplate").get("spec");
        spec(job);
        if (job.get("manualSelector").isTrue()) {
            job.get("manualSelector").unsupported("nil", "false");
        }
        spec.nonNegative("successfulJobsHistoryLimit", "failedJobsHistoryLimit");
        Field name = cronJob.get("metadata").get("name");
        if (name.text().length() > LONGEST_CRON_JOB_NAME) {
            name.invalid("must be no more than " + LONGEST_CRON_JOB_NAME + " characters");
        }
    }

    static void update(Field spec, KubeObject before) {
        JsonObject old = before.specJson();
        Field completions = spec.get("completions");
        if (!spec.get("completionMode").is("Indexed")) {
            completions.immutable(old.get("completions"));
        } else if (completions.differsFrom(old.get("completions"))
                && completions.differsFrom(spec.get("parallelism").value())) {
            completions.invalid("can only be modified in tandem with spec.parallelism");
        }
        WorkloadRules.keepsSelector(spec, old);
        Field template = spec.get("template");
        JsonObject status = before.statusJson();
        boolean isStopped = spec.hasGate("MutableSchedulingDirectivesForSuspendedJobs")
                && status.number("active", 0) == 0
                && before.is("Suspended");
        boolean mayChange = old.bool("suspend") && (!status.has("startTime") || isStopped);
        boolean resizes = spec.hasGate("MutablePodResourcesForSuspendedJobs");
        if (mayChange
                ? !withoutDirectives(template.object(), resizes)
                        .equals(withoutDirectives(old.object("template"), resizes))
                : template.differsFrom(old.get("template"))) {
            template.invalidAs(GoText.ofTemplate(template.object()), IMMUTABLE);
            template.discreetly(IMMUTABLE, old.get("template"), template.value());
        }
        Stream.of("completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy")
                .forEach(field -> spec.get(field).immutable(old.get(field)));
    }

    /** A suspended Job may still be steered to other nodes, and with a gate be resized. */
    private static JsonObject withoutDirectives(JsonObject template, boolean resizes) {
        JsonObject pod = template.object("spec");
        for (String list : resizes ? List.of("initContainers", "containers") : List.<String>of()) {
            pod = pod.editEach(list, container -> container.without("resources"));
        }
        return template.with(
                        "metadata",
                        template.object("metadata").without("labels").without("annotations"))
                .with(
                        "spec",
                        pod.without("nodeSelector")
                                .without("tolerations")
                                .without("schedulingGates")
                                .with("affinity", pod.object("affinity").without("nodeAffinity")));
    }

    private static void spec(Field spec) {
        spec.nonNegative(
                "parallelism",
                "completions",
                "activeDeadlineSeconds",
                "backoffLimit",
                "ttlSecondsAfterFinished",
                "backoffLimitPerIndex",
                "maxFailedIndexes");
        if (spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex")) {
            spec.get("backoffLimitPerIndex").required("when maxFailedIndexes is specified");
        }
        spec.get("managedBy").ifSet(manager -> manager.require(Format.DOMAIN_PATH));
        Field mode = spec.get("completionMode");
        mode.oneOf("NonIndexed", "Indexed");
        if (mode.is("Indexed") && !spec.has("completions")) {
            spec.get("completions").required("when completion mode is Indexed");
        } else if (!mode.is("Indexed")) {
            spec.setOf(List.of("backoffLimitPerIndex", "maxFailedIndexes"))
                    .forEach(field -> spec.get(field).invalid("requires indexed completion mode"));
        } else if (spec.get("maxFailedIndexes").number()
                > spec.get("completions").number()) {
            spec.get("maxFailedIndexes").invalid("must be less than or equal to completions");
        }
        JobPolicyRules.check(spec);
        if (spec.has("podFailurePolicy")) {
            spec.get("podReplacementPolicy").oneOf("Failed");
        } else {
            spec.get("podReplacementPolicy").oneOf("Failed", "TerminatingOrFailed");
        }
        PodRules.checkTemplate(spec.get("template"));
        Field restart = spec.get("template").get("spec").get("restartPolicy");
        if (restart.is("Always")) {
            restart.required("valid values: \"OnFailure\", \"Never\"");
        } else if (restart.is("OnFailure") && spec.has("podFailurePolicy")) {
            restart.invalid("only \"Never\" is supported when podFailurePolicy is specified");
        } else {
            restart.oneOf("OnFailure", "Never");
        }
    }
}
