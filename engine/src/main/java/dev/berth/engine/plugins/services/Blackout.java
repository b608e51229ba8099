package dev.berth.engine.plugins.services;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The moment at which a Service lost its last ready endpoint, and how that is told.
 *
 * @param backend the top-level owner of the pod
 * @param pod as it last served
 * @param isOwnDoing whether it was the Service that changed
 */
record Blackout(Key service, Key backend, Pod pod, boolean isOwnDoing, Cluster cluster) {
    private record Reason(String why, Cause cause, String advice) {}

    /** Empty for a Service that is gone with all that led to it. A null duration means that the gap has not ended. */
    Optional<Interruption> told(Cluster atEnd, @Nullable Duration duration) {
        Service left = atEnd.get(service) instanceof Service found && !found.isTerminating() ? found : null;
        List<Cause> fronts = Fronts.of(atEnd, service);
        if (left == null && fronts.isEmpty()) {
            return Optional.empty();
        }
        Reason reason = left == null ? deleted() : reason(left, atEnd, duration == null);
        List<Cause> causes = new ArrayList<>(List.of(reason.cause()));
        causes.addAll(fronts);
        if (atEnd.coverage().assumed(Ingress.KIND, service.namespace()).isPresent()) {
            causes.add(new Cause(service, "may have Ingresses behind it, which the input does not show"));
        }
        return Optional.of(new Interruption(
                service,
                backend,
                duration,
                fronts.stream().map(Cause::object).distinct().toList(),
                reason.why(),
                causes,
                reason.advice()));
    }

    private Reason deleted() {
        return new Reason(
                "it is deleted, and what leads to it stays",
                new Cause(service, "would be deleted"),
                "Keep the Service, or change or delete what leads to it as well.");
    }

    private Reason reason(Service left, Cluster atEnd, boolean lasts) {
        List<Pod> selected = new Backends(atEnd, service)
                .pods().stream().filter(Pod::isActive).toList();
        Labels offered = atEnd.get(backend) instanceof Workload workload
                ? workload.template().labels()
                : labelsIn(atEnd);
        if (lasts && selected.isEmpty() && !left.selector().matches(offered)) {
            return new Reason(
                    "its selector " + left.selector() + " no longer matches the pods of " + Words.named(backend),
                    new Cause(
                            service,
                            "spec.selector",
                            "asks for " + left.selector() + ", and those pods have " + offered),
                    "Make the Service's selector and the pods' labels agree.");
        }
        if (lasts && !selected.isEmpty() && selected.stream().noneMatch(left::findsPortOn)) {
            return new Reason(
                    "its pods have no port of the name that it targets",
                    new Cause(
                            service,
                            "spec.ports",
                            "has a targetPort that no container of " + Words.named(backend) + " declares"),
                    "Make the Service's targetPort and the name of the container's port agree.");
        }
        if (isOwnDoing && !lasts) {
            return new Reason(
                    "it changes before any pod that fits it is ready",
                    new Cause(
                            service,
                            "spec",
                            "stops leading to the running pods of " + Words.named(backend) + " at once"),
                    "Roll the pods out first, and change the Service in a later step.");
        }
        return ofPods(lasts);
    }

    private Labels labelsIn(Cluster atEnd) {
        return atEnd.get(pod.key()) instanceof Pod still ? still.labels() : pod.labels();
    }

    private Reason ofPods(boolean lasts) {
        String last = "has the last ready endpoint, " + Words.named(pod.key()) + " on " + pod.nodeName();
        Cause cause = new Cause(backend, last);
        if (cluster.get(Kinds.NODE.key("", pod.nodeName())) instanceof Node node && node.isDown()) {
            return new Reason(
                    "it has no ready pod anywhere else",
                    cause,
                    "Run at least two replicas of " + Words.named(backend) + ", spread over nodes and zones.");
        }
        if (cluster.get(pod.key()) instanceof Pod going && going.is("DisruptionTarget")) {
            return new Reason(
                    "its last ready pod is put off its node before another is ready",
                    cause,
                    "Run at least two replicas of " + Words.named(backend)
                            + " on different nodes, under a PodDisruptionBudget.");
        }
        return lasts
                ? new Reason(
                        Words.named(backend) + " is left with no ready pod",
                        cause,
                        "Keep a pod of it running. If it is meant to go, delete the Service and what leads to it as well.")
                : new Reason(
                        Words.named(backend) + " stops its last ready pod before a new one is ready",
                        cause,
                        "Have it roll out with a pod to spare, or make the change when a pause does no harm.");
    }
}
