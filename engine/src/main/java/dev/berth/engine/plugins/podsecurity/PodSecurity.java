package dev.berth.engine.plugins.podsecurity;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodTemplate;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.remedy.Safeguard;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The PodSecurity plugin: a namespace's labels choose the standard that its pods must meet, or are warned about. */
public final class PodSecurity implements AdmissionPlugin, Assumer, Safeguard, Guarantor {

    @Override
    public void validate(AdmissionRequest request) {
        if (request.oldObject() instanceof Namespace before) {
            warnOfExisting(request.cluster(), before, Kinds.NAMESPACE.cast(request.object()), request);
        } else if (request.changesContent()) {
            String name = request.namespace();
            Namespace namespace = request.read(cluster -> cluster.get(Kinds.NAMESPACE, name));
            Pod pod = request.pod();
            if (pod == null && request.object() instanceof Workload workload) {
                warn(namespace, workload.template(), request);
            } else if (pod != null
                    && !(request.oldObject() instanceof Pod old && images(old).equals(images(pod)))) {
                enforce(namespace, new PodTemplate(pod.json()), request);
            }
        }
    }

    private static List<String> images(Pod pod) {
        return pod.spec().allContainers().stream().map(Container::image).toList();
    }

    private static void enforce(@Nullable Namespace namespace, PodTemplate template, AdmissionRequest request) {
        SecurityPolicy policy = SecurityPolicy.enforcedIn(namespace);
        List<Violation> violations = policy.violations(template, request.gates().release());
        if (violations.isEmpty()) {
            warn(namespace, template, request);
        } else {
            request.refuse(new Insecure(policy.toString(), violations, "violates " + described(policy, violations)));
        }
    }

    /** A workload is never refused for its template: only its pods are. */
    private static void warn(@Nullable Namespace namespace, PodTemplate template, AdmissionRequest request) {
        SecurityPolicy policy = SecurityPolicy.warnedIn(namespace);
        List<Violation> violations = policy.violations(template, request.gates().release());
        if (!violations.isEmpty()) {
            request.warn("would violate " + described(policy, violations));
        }
    }

    /** Warns of the pods that a namespace's new level would not have admitted. */
    private static void warnOfExisting(Cluster cluster, Namespace before, Namespace after, AdmissionRequest request) {
        SecurityPolicy policy = SecurityPolicy.enforcedIn(after);
        if (!policy.mayRefuseMoreThan(SecurityPolicy.enforcedIn(before))) {
            return;
        }
        Map<String, List<String>> podsByReasons = new HashMap<>();
        for (Pod pod : cluster.list(Kinds.POD, after.name())) {
            String reasons = policy.violations(new PodTemplate(pod.json()), cluster.release()).stream()
                    .map(violation -> violation.check().toString())
                    .collect(Collectors.joining(", "));
            if (!reasons.isEmpty()) {
                podsByReasons
                        .computeIfAbsent(reasons, unused -> new ArrayList<>())
                        .add(pod.name());
            }
        }
        if (!podsByReasons.isEmpty()) {
            request.warn("existing pods in namespace \"" + after.name()
                    + "\" violate the new PodSecurity enforce level \"" + policy + "\"");
        }
        podsByReasons.entrySet().stream()
                .map(group -> named(group.getValue()) + ": " + group.getKey())
                .sorted()
                .forEach(request::warn);
    }

    private static String named(List<String> pods) {
        int others = pods.size() - 1;
        String noun = others == 1 ? "pod" : "pods";
        return pods.get(0) + (others == 0 ? "" : " (and " + others + " other " + noun + ")");
    }

    private static String described(SecurityPolicy policy, List<Violation> violations) {
        return violations.stream()
                .map(violation -> violation.check() + " (" + violation.detail() + ")")
                .collect(Collectors.joining(", ", "PodSecurity \"" + policy + "\": ", ""));
    }

    /** A new pod must pass its namespace's Pod Security level. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates() && write.object() instanceof Pod) {
            premises.need("", Kinds.NAMESPACE);
        }
    }

    /** No fix changes what Pod Security asks of a namespace. */
    @Override
    public @Nullable String brokenBy(Change change, Cluster before, Cluster after) {
        return change.before() instanceof Namespace was
                        && (!Safeguard.survives(was, change.after())
                                || change.alters(Kinds.NAMESPACE, PodSecurity::security))
                ? "lowers Pod Security"
                : null;
    }

    private static List<String> security(KubeObject namespace) {
        return namespace.labels().keys().stream()
                .filter(key -> key.startsWith("pod-security.kubernetes.io/"))
                .map(key -> key + "=" + namespace.labels().get(key))
                .toList();
    }
}
