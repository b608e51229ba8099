package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.StatefulSet;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.Templates;
import java.util.List;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Refusals by a real cluster's webhooks and admission policies. The model would admit those pods, but the cluster is
 * right: its refusal stands for as long as the template does.
 */
public final class ForeignRefusals {
    private record Standing(PodTemplate template, String message) {}

    private static final Memo<PMap<String, Standing>> BY_WORKLOAD_UID = new Memo<>(HashTreePMap.empty());
    private static final List<String> SIGNS = List.of(
            "admission webhook", "failed calling webhook", "ValidatingAdmissionPolicy", "security context constraint");

    private ForeignRefusals() {}

    static void note(Workload workload, WorkQueue queue) {
        String message = lastRefusal(queue.cluster(), workload);
        if (SIGNS.stream().anyMatch(message::contains) && !isModelled(queue.cluster(), workload, message)) {
            queue.remember(
                    BY_WORKLOAD_UID,
                    queue.recall(BY_WORKLOAD_UID).plus(workload.uid(), new Standing(workload.template(), message)));
        }
    }

    public static void check(Workload workload, Api api) {
        Standing standing = api.recall(BY_WORKLOAD_UID).get(workload.uid());
        if (standing != null && Templates.same(standing.template(), workload.template())) {
            throw new ApiException(403, "Forbidden", standing.message());
        }
    }

    private static String lastRefusal(Cluster cluster, Workload workload) {
        if (workload instanceof ReplicatedWorkload && !(workload instanceof StatefulSet)) {
            Condition failure = workload.condition(Workload.REPLICA_FAILURE);
            return failure == null || failure.reason().equals(Workload.FAILED_DELETE) ? "" : failure.message();
        }
        String last = "";
        for (Event event : cluster.eventsAbout(workload)) {
            if (event.reason().endsWith("Create")) {
                last = event.isWarning() ? event.message().replaceFirst("^.*?(Error creating|failed error): ", "") : "";
            }
        }
        return last;
    }

    /** A refusal that the model makes too ends when its cause does. */
    private static boolean isModelled(Cluster cluster, Workload workload, String message) {
        return cluster.plugins(AdmissionExplainer.class).stream()
                        .anyMatch(plugin -> plugin.accountsFor(cluster, workload, message))
                || Admission.review(cluster, TemplatePods.sample(cluster, workload)).refusals().stream()
                        .anyMatch(refusal -> refusal.code() == Code.WEBHOOK_UNAVAILABLE);
    }
}
