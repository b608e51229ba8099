package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.model.Affinity;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The API server's warnings that bear on placement, and those about a container's environment. */
final class Warnings {
    /** Node labels that gave way to others, with what upstream says of each. */
    private static final Map<String, String> OLD_NODE_LABELS = Map.of(
            "beta.kubernetes.io/arch", "deprecated since v1.14; use \"kubernetes.io/arch\" instead",
            "beta.kubernetes.io/os", "deprecated since v1.14; use \"kubernetes.io/os\" instead",
            "beta.kubernetes.io/instance-type",
                    "deprecated since v1.17; use \"node.kubernetes.io/instance-type\" instead",
            "failure-domain.beta.kubernetes.io/region",
                    "deprecated since v1.17; use \"topology.kubernetes.io/region\" instead",
            "failure-domain.beta.kubernetes.io/zone",
                    "deprecated since v1.17; use \"topology.kubernetes.io/zone\" instead",
            "node-role.kubernetes.io/master", "use \"node-role.kubernetes.io/control-plane\" instead");

    private final List<String> warnings;

    Warnings(List<String> warnings) {
        this.warnings = warnings;
    }

    void about(KubeObject object, Field root) {
        Field spec = root.get("spec");
        if (object instanceof Pod) {
            pod(spec);
        } else if (object instanceof Workload workload) {
            Field template = root;
            for (String step : workload.templatePath()) {
                template = template.get(step);
            }
            pod(template.get("spec"));
        } else if (root.get("type").is("kubernetes.io/tls")
                && root.get("data").entry("tls.crt").is("")) {
            warnings.add("tls: failed to find any PEM data in certificate input");
        } else if (object instanceof PersistentVolumeClaim) {
            wholeBytes(spec.get("resources").get("requests").entry(Resources.STORAGE));
        } else if (object instanceof PersistentVolume) {
            if (spec.get("persistentVolumeReclaimPolicy").is(PersistentVolume.RECYCLE)) {
                warn(
                        spec.get("persistentVolumeReclaimPolicy"),
                        "The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.");
            }
            nodeTerms(spec.get("nodeAffinity").get("required"));
        }
    }

    private void pod(Field spec) {
        Field selector = spec.get("nodeSelector");
        selector.object().keys().stream()
                .filter(OLD_NODE_LABELS::containsKey)
                .forEach(key -> warn(selector.entry(key), String.valueOf(OLD_NODE_LABELS.get(key))));
        nodeTerms(spec.get("affinity").get("nodeAffinity").get(Affinity.REQUIRED));
        for (Field constraint : spec.get("topologySpreadConstraints").items()) {
            nodeLabel(constraint.get("topologyKey"));
            selects(constraint);
        }
        for (String list : List.of("initContainers", "containers")) {
            spec.get(list).items().forEach(this::container);
        }
        for (String rules : List.of("podAffinity", "podAntiAffinity")) {
            spec.get("affinity").get(rules).get(Affinity.REQUIRED).items().forEach(this::selects);
            spec.get("affinity")
                    .get(rules)
                    .get(Affinity.PREFERRED)
                    .items()
                    .forEach(weighted -> selects(weighted.get("podAffinityTerm")));
        }
    }

    private void container(Field container) {
        for (String resource : List.of(Resources.MEMORY, Resources.EPHEMERAL_STORAGE)) {
            wholeBytes(container.get("resources").get("limits").entry(resource));
            wholeBytes(container.get("resources").get("requests").entry(resource));
        }
        Set<String> names = new HashSet<>();
        for (Field variable : container.get("env").items()) {
            String name = variable.get("name").text();
            if (!names.add(name) && !variable.get("value").text().contains("$(" + name + ")")) {
                warn(variable, "hides previous definition of \"" + name + "\", which may be dropped when using apply");
            }
        }
    }

    private void nodeTerms(Field selector) {
        for (Field term : selector.get("nodeSelectorTerms").items()) {
            term.get("matchExpressions").items().forEach(expression -> nodeLabel(expression.get("key")));
        }
    }

    private void nodeLabel(Field key) {
        String advice = OLD_NODE_LABELS.get(key.text());
        if (advice != null) {
            warn(key, key.text() + " is " + advice);
        }
    }

    private void selects(Field term) {
        if (!term.has("labelSelector")) {
            warn(term.get("labelSelector"), "a null labelSelector results in matching no pod");
        }
    }

    private void wholeBytes(Field amount) {
        if (amount.quantity().milliValue() % 1000 != 0 && amount.quantity().milliValue() != Long.MAX_VALUE) {
            warn(amount, "fractional byte value \"" + amount.text() + "\" is invalid, must be an integer");
        }
    }

    private void warn(Field field, String text) {
        warnings.add(field.path() + ": " + text);
    }
}
