package dev.berth.engine.plugins.spread;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.model.SpreadConstraint;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.PlacementRules;
import java.util.ArrayList;
import java.util.List;

/**
 * The constraints of a pod that states none. They spread its kin, by its Services and its owner.
 *
 * @param isListed whether a profile lists them, in place of the system's soft ones over hosts and zones
 */
record DefaultSpread(List<SpreadConstraint> rules, boolean isListed) {
    private static final int HOST_SKEW = 3;
    private static final int ZONE_SKEW = 5;

    static final DefaultSpread SYSTEM =
            new DefaultSpread(List.of(soft(Labels.HOSTNAME, HOST_SKEW), soft(Labels.ZONE, ZONE_SKEW)), false);

    static DefaultSpread from(Field args) {
        Field type = args.get("defaultingType");
        Field listed = args.get("defaultConstraints");
        type.oneOf("System", "List");
        if (!type.is("List")) {
            if (!listed.array().isEmpty()) {
                listed.forbidden("needs defaultingType: List");
            }
            return SYSTEM;
        }
        PlacementRules.spread(listed);
        for (Field rule : listed.items()) {
            rule.get("whenUnsatisfiable").requireText();
            rule.get("labelSelector").forbiddenIfSet("it follows from each pod's Services and owner");
        }
        return new DefaultSpread(listed.array().map(SpreadConstraint::from), true);
    }

    boolean hasRequired() {
        return isListed && rules.stream().anyMatch(SpreadConstraint::required);
    }

    List<SpreadConstraint> of(Cluster cluster, Pod pod) {
        LabelSelector kin = LabelSelector.EVERYTHING.and(ofOwner(cluster, pod).requirements());
        for (Service service : cluster.selecting(Kinds.SERVICE, pod.namespace(), pod.labels())) {
            kin = kin.and(service.selector().requirements());
        }
        if (kin.selectsEverything()) {
            return List.of();
        }
        List<SpreadConstraint> constraints = new ArrayList<>(rules.size());
        for (SpreadConstraint rule : rules) {
            constraints.add(over(kin, rule));
        }
        return constraints;
    }

    private static LabelSelector ofOwner(Cluster cluster, Pod pod) {
        OwnerReference reference = pod.controller();
        KubeObject owner = reference == null ? null : cluster.get(reference.key(pod.namespace()));
        // The scheduler looks up only these kinds, whatever else keeps replicas.
        if (owner instanceof Workload workload
                && List.of(Kinds.REPLICA_SET, Kinds.STATEFUL_SET).contains(owner.kind())) {
            return workload.selector();
        }
        return owner != null && owner.kind().name().equals("ReplicationController")
                ? LabelSelector.matching(new Labels(owner.specJson().object("selector")))
                : LabelSelector.EVERYTHING;
    }

    private static SpreadConstraint soft(String topologyKey, int maxSkew) {
        return new SpreadConstraint(topologyKey, maxSkew, false, LabelSelector.EVERYTHING, List.of(), 1, true, false);
    }

    private static SpreadConstraint over(LabelSelector kin, SpreadConstraint rule) {
        return new SpreadConstraint(
                rule.topologyKey(),
                rule.maxSkew(),
                rule.required(),
                kin,
                List.of(),
                rule.minDomains(),
                rule.honorsNodeAffinity(),
                rule.honorsTaints());
    }
}
