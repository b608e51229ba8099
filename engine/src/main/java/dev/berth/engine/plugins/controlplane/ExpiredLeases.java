package dev.berth.engine.plugins.controlplane;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.MissingPodsExaminer;
import dev.berth.engine.framework.diagnosis.PendingPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.workload.Demand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler or a controller manager that has stopped. An expired Lease alone proves nothing: it may be left over, or
 * have been dumped before the rest. So the component must also have done none of its work since.
 */
public final class ExpiredLeases implements PendingPodExaminer, MissingPodsExaminer, SubjectExaminer, Assumer {
    private static final String SYSTEM = "kube-system";
    private static final String SCHEDULER = "kube-scheduler";
    private static final String CONTROLLER_MANAGER = "kube-controller-manager";

    /** Longer than dumping a cluster takes, so that even the newest object cannot simply have been read later. */
    private static final Duration LONGEST_DUMP = Duration.ofMinutes(15);

    public static final KindSpec<Lease> LEASES = KindSpec.of(Lease.KIND, Absence.TRACED)
            .reading(Read.named(SYSTEM, SCHEDULER), Read.named(SYSTEM, CONTROLLER_MANAGER))
            .notMirrored()
            .oftenForbidden();

    @Override
    public List<Explanation> unmetNeeds(Inquiry inquiry, PodSource source) {
        Pod pod = source.pod();
        Cluster cluster = inquiry.cluster();
        Explanation down =
                !isForDefaultScheduler(pod) || !pod.spec().schedulingGates().isEmpty() || cluster.get(pod.key()) == null
                        ? null
                        : down(inquiry, SCHEDULER, pod.createdAt(), "placed", ExpiredLeases::judgedAt);
        boolean wouldBePlaced = down != null && (pod.condition("PodScheduled") == null || Scheduler.fits(cluster, pod));
        return down != null && wouldBePlaced
                ? List.of(down.warn("delete the Pending pods or add nodes: nothing would place new pods either."))
                : List.of();
    }

    @Override
    public @Nullable Explanation notCreated(Inquiry inquiry, Demand demand) {
        return controllersDown(inquiry);
    }

    /** A change of replicas or of the template creates no demand until a controller has seen it. */
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        if (subject.object() instanceof Workload workload
                && workload.observedGeneration() > 0
                && workload.observedGeneration() < workload.generation()) {
            Explanation down = controllersDown(inquiry);
            if (down != null) {
                ledger.add(
                        down.beneath(new Cause(
                                workload.key(),
                                "status.observedGeneration",
                                "has a change that no controller has seen")),
                        "is not being updated",
                        0,
                        null);
            }
        }
    }

    private static @Nullable Explanation controllersDown(Inquiry inquiry) {
        return down(
                inquiry,
                CONTROLLER_MANAGER,
                null,
                "created by a controller",
                pod -> inquiry.cluster().controllerOf(pod) instanceof Workload ? pod.createdAt() : null);
    }

    /** @param workedOn when the component last did something to a pod */
    private static @Nullable Explanation down(
            Inquiry inquiry,
            String component,
            @Nullable Instant waitsSince,
            String work,
            Function<Pod, @Nullable Instant> workedOn) {
        Cluster cluster = inquiry.cluster();
        Lease lease = cluster.get(Lease.KIND, SYSTEM, component);
        Instant renewed = lease == null ? null : lease.renewedAt();
        if (lease == null || renewed == null) {
            return null;
        }
        Instant expired = renewed.plus(lease.duration());
        if (!inquiry.isOlder(expired, inquiry.isOlder(waitsSince, Inquiry.GRACE) ? Inquiry.GRACE : LONGEST_DUMP)
                || cluster.list(Kinds.POD).stream()
                        .map(workedOn)
                        .anyMatch(time -> time != null && time.isAfter(expired))) {
            return null;
        }
        Explanation found = Explanation.blocked(
                        Code.CONTROL_PLANE_DOWN,
                        component + " is not running: its Lease was last renewed " + inquiry.ago(renewed))
                .rootedIn(lease.key())
                .because(
                        lease.key(),
                        "spec.renewTime",
                        "lasts " + Words.duration(lease.duration()) + " and was last renewed at "
                                + Times.format(renewed) + "; no pod that berth read has been " + work + " since");
        List<Pod> own =
                cluster.podsMatching(SYSTEM, LabelSelector.matching(new Labels(JsonObject.of("component", component))));
        if (own.isEmpty()) {
            return found.advise(
                    "Restart " + component + ". On a managed cluster only the provider can: open a support case.");
        }
        own.forEach(pod -> found.because(pod.key(), "status", "runs " + component + ", and is " + PodState.of(pod)));
        return found.advise("Read its log with kubectl logs -n " + SYSTEM + " "
                + own.get(0).name() + ", and check its manifest and certificates on "
                + own.get(0).nodeName() + ".");
    }

    /** A kubelet sets the condition on its static pods by itself. */
    private static @Nullable Instant judgedAt(Pod pod) {
        Condition scheduled = pod.condition("PodScheduled");
        return scheduled == null
                        || pod.isMirror()
                        || !isForDefaultScheduler(pod)
                        || scheduled.reason().equals("SchedulingGated")
                ? null
                : scheduled.since();
    }

    private static boolean isForDefaultScheduler(Pod pod) {
        return pod.spec().schedulerName().equals(PodSpec.DEFAULT_SCHEDULER);
    }

    /** The simulation runs both components, whatever the real ones do. */
    @Override
    public void ofPlacement(Pod pod, Premises premises) {
        Stopped stopped = premises.learn(Stopped.class, "", Stopped::in);
        if (stopped.scheduler && isForDefaultScheduler(pod)) {
            premises.assume(working(SCHEDULER));
        }
        if (stopped.controllers && pod.controller() != null) {
            premises.assume(working(CONTROLLER_MANAGER));
        }
    }

    private static Assumption working(String component) {
        return new Assumption(Lease.KIND.key(SYSTEM, component), Assumption.Why.NOT_WORKING, component);
    }

    private record Stopped(boolean scheduler, boolean controllers) {
        static Stopped in(Cluster cluster) {
            Inquiry inquiry = new Inquiry(cluster);
            Instant waitsSince =
                    Times.earliest(cluster.podsWithoutNode().stream().map(Pod::createdAt));
            return new Stopped(
                    down(inquiry, SCHEDULER, waitsSince, "placed", ExpiredLeases::judgedAt) != null,
                    controllersDown(inquiry) != null);
        }
    }
}
