package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.admission.BuiltIns;
import dev.berth.engine.framework.finding.ApiException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Graceful deletion and finalizers. */
final class Deletions {
    private static final String GRACE = "deletionGracePeriodSeconds";
    private static final Set<String> IMMORTAL_NAMESPACES = Set.of("default", "kube-public", "kube-system");

    private Deletions() {}

    static Written delete(Transaction transaction, KubeObject stored, Deletion options, Instant now) {
        checkAllowed(stored, options);
        List<String> finalizers = finalizers(stored, options.propagation());
        JsonObject metadata = marked(stored, options, now).withNonEmpty("finalizers", finalizers);
        JsonObject json = stored.json().with("metadata", metadata);
        if (stored instanceof Namespace) {
            json = json.withIn("status", "phase", "Terminating");
        }
        boolean isHeld = isHeld(stored.kind(), json);
        if (!isHeld && stored instanceof Pod && !stored.isTerminating()) {
            // A pod is marked first even if it has no grace period, and that is how listeners learn that it stopped.
            transaction.put(stored, stored.kind(), json);
        }
        KubeObject result = isHeld
                ? transaction.put(stored, stored.kind(), json)
                : transaction.remove(stored.kind(), stored instanceof Pod ? json : stored.json());
        boolean orphansSilently = orphansByDefault(stored) && options.propagation() == Deletion.Propagation.UNSTATED;
        return transaction.commit(
                result,
                orphansSilently
                        ? List.of(
                                "child pods are preserved by default when jobs are deleted; set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning")
                        : List.of());
    }

    /** Whether a deleted object has to stay for now. */
    static boolean isHeld(Kind<?> kind, JsonObject json) {
        JsonObject metadata = json.object("metadata");
        return metadata.number(GRACE, 0) > 0
                || !metadata.array("finalizers").isEmpty()
                || (kind.equals(Kinds.NAMESPACE)
                        && !json.object("spec").array("finalizers").isEmpty());
    }

    private static void checkAllowed(KubeObject stored, Deletion options) {
        if (stored instanceof Namespace && IMMORTAL_NAMESPACES.contains(stored.name())) {
            throw ApiException.forbidden(stored.key(), "this namespace may not be deleted");
        }
        if (stored instanceof PriorityClass && BuiltIns.priorityClass(stored.name()) != null) {
            throw ApiException.forbidden(stored.key(), "this is a system priority class and cannot be deleted");
        }
        checkPrecondition(stored, "UID", options.uid(), stored.uid(), "deleted and then recreated");
        checkPrecondition(stored, "ResourceVersion", options.resourceVersion(), stored.resourceVersion(), "modified");
    }

    private static void checkPrecondition(KubeObject stored, String field, String wanted, String found, String fate) {
        if (!wanted.isEmpty() && !wanted.equals(found)) {
            // Here upstream names the kind, not the resource.
            Kind<?> kind = Kind.other(
                    stored.kind().apiVersion(),
                    stored.kind().name(),
                    stored.kind().name(),
                    true);
            throw ApiException.conflict(
                    kind.key(stored.namespace(), stored.name()),
                    "the %s in the precondition (%s) does not match the %s in record (%s). The object might have been %s"
                            .formatted(field, wanted, field, found, fate));
        }
    }

    /** A second deletion can only shorten the grace period. */
    private static JsonObject marked(KubeObject stored, Deletion options, Instant now) {
        JsonObject metadata = stored.metadata();
        long grace = stored instanceof Pod pod ? graceOf(pod, options) : 0;
        Instant deadline = stored.deletionDeadline();
        if (deadline != null) {
            long running = metadata.integer(GRACE, 0);
            return options.graceSeconds() == null || grace >= running
                    ? metadata
                    : metadata.with(GRACE, grace)
                            .with("deletionTimestamp", Times.format(deadline.minusSeconds(running - grace)));
        }
        return metadata.with("deletionTimestamp", Times.format(now.plusSeconds(grace)))
                .with(GRACE, stored instanceof Namespace ? null : grace)
                .with("generation", stored.generation() > 0 ? stored.generation() + 1 : null);
    }

    private static long graceOf(Pod pod, Deletion options) {
        if (!pod.hasNode() || pod.isFinished()) {
            return 0;
        }
        long grace = Objects.requireNonNullElse(
                options.graceSeconds(), (long) pod.specJson().integer("terminationGracePeriodSeconds", 30));
        return grace < 0 ? 1 : grace;
    }

    private static List<String> finalizers(KubeObject stored, Deletion.Propagation stated) {
        List<String> finalizers = new ArrayList<>(stored.finalizers());
        String unstated = finalizers.contains(Deletion.ORPHAN_FINALIZER) || orphansByDefault(stored)
                ? Deletion.ORPHAN_FINALIZER
                : "";
        String wanted = switch (stated) {
            case FOREGROUND -> Deletion.FOREGROUND_FINALIZER;
            case ORPHAN -> Deletion.ORPHAN_FINALIZER;
            case BACKGROUND -> "";
            case UNSTATED ->
                finalizers.contains(Deletion.FOREGROUND_FINALIZER) ? Deletion.FOREGROUND_FINALIZER : unstated;
        };
        finalizers.removeIf(finalizer -> !finalizer.equals(wanted)
                && (finalizer.equals(Deletion.FOREGROUND_FINALIZER) || finalizer.equals(Deletion.ORPHAN_FINALIZER)));
        if (!wanted.isEmpty() && !finalizers.contains(wanted)) {
            finalizers.add(wanted);
        }
        return finalizers;
    }

    private static boolean orphansByDefault(KubeObject object) {
        return object instanceof Workload workload && workload.orphansByDefault();
    }
}
