package dev.berth.engine.plugins.workloads;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.framework.admission.validation.ClaimRules;
import dev.berth.engine.framework.admission.validation.CountRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import dev.berth.engine.framework.admission.validation.PodRules;
import java.util.ArrayList;
import java.util.List;

/** Deployments, ReplicaSets, StatefulSets and DaemonSets. */
public final class WorkloadRules {
    private static final String ROLLING = "RollingUpdate";
    private static final List<String> MUTABLE_IN_STATEFUL_SET = List.of(
            "replicas",
            "ordinals",
            "template",
            "updateStrategy",
            "revisionHistoryLimit",
            "persistentVolumeClaimRetentionPolicy",
            "minReadySeconds");

    private WorkloadRules() {}

    static void replicaSet(Field spec) {
        spec.nonNegative("replicas", "minReadySeconds");
        replicatedTemplate(spec);
    }

    static void deployment(Field spec) {
        spec.get("replicas").nonNegative();
        replicatedTemplate(spec);
        Field strategy = spec.get("strategy");
        Field rolling = strategy.get("rollingUpdate");
        if (strategy.get("type").is("Recreate")) {
            rolling.forbiddenIfSet("may not be specified when strategy `type` is 'Recreate'");
        } else if (strategy.get("type").is(ROLLING)) {
            long unavailable = CountRules.countOrPercent(rolling.get("maxUnavailable"));
            if (CountRules.countOrPercent(rolling.get("maxSurge")) == 0 && unavailable == 0) {
                rolling.get("maxUnavailable").invalid("may not be 0 when `maxSurge` is 0");
            }
            CountRules.atMostAll(rolling.get("maxUnavailable"));
        } else {
            strategy.unsupportedAs(asStruct(strategy), "Recreate", ROLLING);
        }
        spec.nonNegative("minReadySeconds", "revisionHistoryLimit");
        Field deadline = spec.get("progressDeadlineSeconds");
        deadline.nonNegative();
        if (deadline.number() <= spec.get("minReadySeconds").number()) {
            deadline.invalid("must be greater than minReadySeconds");
        }
    }

    static void statefulSet(Field spec) {
        Field policy = spec.get("podManagementPolicy");
        if (!policy.is("OrderedReady") && !policy.is("Parallel")) {
            policy.invalid("must be 'OrderedReady' or 'Parallel'");
        }
        Field strategy = spec.get("updateStrategy");
        Field rolling = strategy.get("rollingUpdate");
        if (strategy.get("type").is("OnDelete")) {
            rolling.ifSet(field -> field.invalidAs(
                    GoText.of(field.value(), "io.k8s.api.apps.v1.RollingUpdateStatefulSetStrategy"),
                    "only allowed for updateStrategy 'RollingUpdate'"));
        } else if (!strategy.get("type").is(ROLLING)
                && !(strategy.get("type").is("Recreate") && spec.hasGate("StatefulSetRecreateStrategy"))) {
            strategy.invalidAs(asStruct(strategy), "must be 'RollingUpdate' or 'OnDelete'");
        }
        rolling.get("partition").nonNegative();
        rolling.get("maxUnavailable").ifSet(unavailable -> {
            if (CountRules.countOrPercent(unavailable) == 0) {
                unavailable.invalid("cannot be 0");
            }
            CountRules.atMostAll(unavailable);
        });
        spec.get("persistentVolumeClaimRetentionPolicy")
                .get("whenDeleted")
                .oneOf(PersistentVolume.RETAIN, PersistentVolume.DELETE);
        spec.get("persistentVolumeClaimRetentionPolicy")
                .get("whenScaled")
                .oneOf(PersistentVolume.RETAIN, PersistentVolume.DELETE);
        spec.get("volumeClaimTemplates").items().forEach(claim -> ClaimRules.check(claim.get("spec")));
        spec.nonNegative("replicas", "minReadySeconds");
        spec.get("ordinals").get("start").nonNegative();
        spec.get("serviceName").matchesIfStated(Format.DNS_LABEL);
        selector(spec, "statefulset");
        PodRules.checkTemplate(spec.get("template").holding(withClaimVolumes(spec)));
        runsForever(spec, "StatefulSet");
    }

    static void daemonSet(Field spec) {
        MetadataRules.selector(spec.get("selector"));
        selectsTemplate(spec);
        refuseEmptySelector(spec, "daemonset");
        PodRules.checkTemplate(spec.get("template"));
        runsForever(spec, "DaemonSet");
        spec.get("minReadySeconds").nonNegative();
        Field strategy = spec.get("updateStrategy");
        if (strategy.get("type").is(ROLLING)) {
            Field unavailable = strategy.get("rollingUpdate").get("maxUnavailable");
            Field surge = strategy.get("rollingUpdate").get("maxSurge");
            boolean removes = CountRules.countOrPercent(unavailable) != 0;
            boolean surges = CountRules.countOrPercent(surge) != 0;
            CountRules.atMostAll(unavailable);
            CountRules.atMostAll(surge);
            if (removes && surges) {
                surge.invalid("may not be set when maxUnavailable is non-zero");
            } else if (!removes && !surges) {
                unavailable.required("cannot be 0 when maxSurge is 0");
            }
        } else if (!strategy.get("type").is("OnDelete")) {
            strategy.unsupportedAs(asStruct(strategy), ROLLING, "OnDelete");
        }
        spec.get("revisionHistoryLimit").nonNegative();
    }

    static void keepsSelector(Field spec, JsonObject old) {
        Field selector = spec.get("selector");
        if (selector.differsFrom(old.get("selector"))) {
            selector.invalidAs(GoText.ofSelector(selector.value()), "field is immutable");
        }
    }

    static void statefulSetUpdate(Field spec, JsonObject old) {
        if (!spec.object().withoutAll(MUTABLE_IN_STATEFUL_SET).equals(old.withoutAll(MUTABLE_IN_STATEFUL_SET))) {
            spec.forbidden(
                    "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', "
                            + "'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
        }
    }

    static void selectsTemplate(Field spec) {
        Field labels = spec.get("template").get("metadata").get("labels");
        if (!LabelSelector.from(spec.object().objectOrNull("selector")).matches(new Labels(labels.object()))) {
            labels.invalid("`selector` does not match template `labels`");
        }
    }

    private static String asStruct(Field strategy) {
        return "{\"Type\":" + strategy.get("type").value() + ",\"RollingUpdate\":null}";
    }

    private static void replicatedTemplate(Field spec) {
        if (selector(spec, "deployment")) {
            PodRules.checkTemplate(spec.get("template"));
            runsForever(spec, "ReplicaSet");
        }
    }

    /** Tells whether the selector is well formed, without which upstream does not look at the template. */
    private static boolean selector(Field spec, String owner) {
        Field selector = spec.get("selector");
        selector.requireSet("");
        int known = selector.errorCount();
        MetadataRules.selector(selector);
        if (selector.errorCount() > known) {
            selector.invalidAs(GoText.ofSelector(selector.value()), "invalid label selector");
            return false;
        }
        refuseEmptySelector(spec, owner);
        selectsTemplate(spec);
        return true;
    }

    private static void refuseEmptySelector(Field spec, String owner) {
        if (spec.has("selector") && spec.get("selector").object().isEmpty()) {
            spec.get("selector").invalid("empty selector is invalid for " + owner);
        }
    }

    private static void runsForever(Field spec, String kind) {
        Field pod = spec.get("template").get("spec");
        pod.get("restartPolicy").oneOf("Always");
        pod.get("activeDeadlineSeconds").forbiddenIfSet("activeDeadlineSeconds in " + kind + " is not Supported");
    }

    /** The template as its pods will have it: each claim template stands for a volume. */
    private static JsonObject withClaimVolumes(Field spec) {
        List<String> claims = spec.get("volumeClaimTemplates")
                .array()
                .map(claim -> claim.object("metadata").string("name"));
        JsonObject template = spec.get("template").object();
        List<JsonObject> volumes = new ArrayList<>(template.object("spec").objects("volumes"));
        volumes.removeIf(volume -> claims.contains(volume.string("name")));
        volumes.addAll(
                0, claims.stream().map(name -> PodVolume.ofClaim(name, name)).toList());
        return template.edit(
                "spec", pod -> pod.without("hostname").without("subdomain").with("volumes", volumes));
    }
}
