package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.admission.Qos;
import java.util.List;
import java.util.stream.Stream;

/** Which objects a quota's scopes select. */
final class QuotaScopes {
    private static final String PRIORITY_CLASS = "PriorityClass";

    private QuotaScopes() {}

    static boolean select(List<Requirement> scopes, KubeObject object) {
        for (Requirement scope : scopes) {
            boolean selected = object instanceof Pod pod
                    ? selects(scope, pod)
                    : object instanceof PersistentVolumeClaim claim && selects(scope, claim);
            if (!selected) {
                return false;
            }
        }
        return true;
    }

    /** Whether an unread default class or LimitRange could move the pod in or out of the scopes. */
    static boolean areInDoubt(List<Requirement> scopes, Pod pod, Coverage coverage) {
        boolean mayGetClass = pod.spec().priorityClassName().isEmpty() && !coverage.knows(Kinds.PRIORITY_CLASS);
        boolean mayGetRequests = !coverage.knows(Kinds.LIMIT_RANGE, pod.namespace());
        return scopes.stream()
                .map(Requirement::key)
                .anyMatch(scope -> (mayGetClass && scope.equals(PRIORITY_CLASS))
                        || (mayGetRequests && scope.equals(Qos.BEST_EFFORT)));
    }

    private static boolean selects(Requirement scope, Pod pod) {
        PodSpec spec = pod.spec();
        return switch (scope.key()) {
            case "Terminating" -> spec.hasDeadline();
            case "NotTerminating" -> !spec.hasDeadline();
            case Qos.BEST_EFFORT -> isBestEffort(pod);
            case "NotBestEffort" -> !isBestEffort(pod);
            case PRIORITY_CLASS -> scope.accepts(spec.priorityClassName().isEmpty() ? null : spec.priorityClassName());
            case "CrossNamespacePodAffinity" ->
                crossesNamespaces(spec.affinity().pods());
            default -> false;
        };
    }

    private static boolean selects(Requirement scope, PersistentVolumeClaim claim) {
        List<String> classes = Stream.of(
                        claim.attributesClassName(),
                        claim.statusJson().string("currentVolumeAttributesClassName"),
                        claim.statusJson().object("modifyVolumeStatus").string("targetVolumeAttributesClassName"))
                .filter(name -> !name.isEmpty())
                .toList();
        return scope.key().equals("VolumeAttributesClass")
                && (classes.isEmpty() ? scope.accepts(null) : classes.stream().anyMatch(scope::accepts));
    }

    private static boolean isBestEffort(Pod pod) {
        String stated = pod.statusJson().string("qosClass");
        return (stated.isEmpty() ? Qos.of(pod.spec()) : stated).equals(Qos.BEST_EFFORT);
    }

    private static boolean crossesNamespaces(Affinity.PodRules rules) {
        return Stream.of(rules.requiredNear(), rules.preferredNear(), rules.requiredAway(), rules.preferredAway())
                .flatMap(List::stream)
                .anyMatch(term -> !term.staysInOwnNamespace());
    }
}
