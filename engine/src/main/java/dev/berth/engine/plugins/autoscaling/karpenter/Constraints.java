package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that narrows the labels of a NodePool's nodes, each with who says so. */
final class Constraints {
    private final NodePool pool;
    private final Map<String, List<Pool.Restriction>> byLabel = new TreeMap<>();
    private Requirements all = Requirements.NONE;

    Constraints(Cluster cluster, NodePool pool, @Nullable NodeClass nodeClass) {
        this.pool = pool;
        ClaimSpec spec = pool.template();
        List<JsonObject> written = spec.written();
        for (int i = 0; i < written.size(); i++) {
            String key = written.get(i).string("key");
            ValueSet values = ClaimSpec.valuesOf(written.get(i));
            own(
                    key,
                    values,
                    NodePool.TEMPLATE + ".requirements[" + i + "]",
                    "allows only nodes whose " + key + " is " + values);
        }
        pool.nodeLabels().forEach((key, value) -> fixed(key, value, "spec.template.metadata.labels"));
        fixed(NodePool.LABEL, pool.name(), "metadata.name");
        fixed(Fleet.REGISTERED, "true", "");
        fixed(Fleet.INITIALIZED, "true", "");
        spec.cloud()
                .labelsOf(spec.className())
                .forEach((key, value) -> fixed(key, value, NodePool.TEMPLATE + ".nodeClassRef"));
        if (nodeClass != null) {
            ofClass(nodeClass);
        }
        ofKarpenter(Cloud.ARCH, List.of("amd64", "arm64"));
        ofKarpenter(Labels.OS, List.of("linux", "windows"));
        ofKarpenter(Offer.CAPACITY_TYPE, Offers.CAPACITY_TYPES);
        Topology regions = cluster.nodes().topology(Labels.REGION);
        if (regions.size() == 1) {
            ofKarpenter(Labels.REGION, List.of(regions.value(0)));
        }
    }

    private void ofClass(NodeClass nodeClass) {
        Map<String, String> zones = nodeClass.zones();
        if (!zones.isEmpty()) {
            ofClass(
                    nodeClass,
                    Labels.ZONE,
                    ValueSet.of(zones.keySet()),
                    "status.subnets",
                    "has subnets only in " + Words.all(zones.keySet()));
        }
        ValueSet architectures = ValueSet.of(nodeClass.architectures());
        if (architectures.isFinite()) {
            ofClass(nodeClass, Cloud.ARCH, architectures, "status.amis", "has images only for " + architectures);
        }
        String system = nodeClass.system();
        if (system != null) {
            ofClass(nodeClass, Labels.OS, ValueSet.of(List.of(system)), "spec", "has an image of " + system);
        }
        if (!nodeClass.hasReservations()) {
            ofClass(
                    nodeClass,
                    Offer.CAPACITY_TYPE,
                    ValueSet.of("NotIn", List.of("reserved")),
                    "status.capacityReservations",
                    "has no capacity reservation");
        }
    }

    private void ofClass(NodeClass nodeClass, String key, ValueSet values, String field, String detail) {
        add(
                key,
                new Pool.Restriction(
                        values,
                        "uses " + Words.named(nodeClass.key()) + ", which " + detail,
                        new Cause(nodeClass.key(), field, detail)));
    }

    private void ofKarpenter(String key, List<String> values) {
        own(key, ValueSet.of(values), "", "can only start nodes whose " + key + " is " + Words.either(values));
    }

    private void fixed(String key, String value, String field) {
        own(key, ValueSet.of(List.of(value)), field, "labels its nodes " + key + "=" + value);
    }

    private void own(String key, ValueSet values, String field, String clause) {
        add(key, new Pool.Restriction(values, clause, new Cause(pool.key(), field, clause)));
    }

    private void add(String key, Pool.Restriction restriction) {
        byLabel.computeIfAbsent(Requirements.normalized(key), unused -> new ArrayList<>())
                .add(restriction);
        all = all.and(key, restriction.values());
    }

    Requirements all() {
        return all;
    }

    List<Pool.Restriction> on(String label) {
        return byLabel.getOrDefault(label, List.of());
    }
}
