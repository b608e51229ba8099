package dev.berth.engine.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.Standard;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeModelTest {
    private static final String EBS_ZONE = "topology.ebs.csi.aws.com/zone";
    private static final String ZONE_ID = "topology.k8s.aws/zone-id";
    private static final String GPU_NAME = "karpenter.k8s.aws/instance-gpu-name";
    private static final String CPUS = "karpenter.k8s.aws/instance-cpu";
    private static final Node MODEL = node("a", "z1", "id1");

    private static Node node(String name, String zone, String id) {
        return Kinds.NODE.view(Kinds.NODE
                .skeleton("", name)
                .withIn(
                        "metadata",
                        "labels",
                        JsonObject.of(
                                Labels.ZONE, zone, EBS_ZONE, zone, ZONE_ID, id, MachineType.LABEL, "g", GPU_NAME, "t4"))
                .withIn(
                        "status",
                        "capacity",
                        JsonObject.of("cpu", "4", "ephemeral-storage", "20Gi", "nvidia.com/gpu", "1"))
                .withIn(
                        "status",
                        "allocatable",
                        JsonObject.of("cpu", "3900m", "ephemeral-storage", "18Gi", "nvidia.com/gpu", "1")));
    }

    @Test
    void movesEveryLabelThatNamesTheZone() {
        Cluster cluster = Cluster.of(Standard.CONTROL_PLANE, List.of(MODEL, node("b", "z2", "id2")));

        assertThat(new NodeModel("a", "z2", "", Resources.NONE)
                        .varied(cluster, MODEL)
                        .labels())
                .isEqualTo(node("b", "z2", "id2").labels());
        Labels elsewhere = new NodeModel("a", "z3", "", Resources.NONE)
                .varied(cluster, MODEL)
                .labels();
        assertThat(elsewhere.get(EBS_ZONE)).isEqualTo("z3");
        assertThat(elsewhere.has(ZONE_ID)).isFalse();
    }

    @Test
    void keepsBackAsMuchAtAnotherSize() {
        NodeModel larger = new NodeModel("a", "", "", Resources.NONE.with("cpu", Quantity.of(8)));

        assertThat(larger.varied(Cluster.empty(Standard.CONTROL_PLANE), MODEL).allocatable())
                .hasToString("cpu=7900m,ephemeral-storage=18Gi,nvidia.com/gpu=1");
    }

    @Test
    void losesTheDevicesAndLabelsOfItsOldType() {
        Resources size = Resources.NONE.with("cpu", Quantity.of(16));
        MachineType type = new MachineType(
                "m",
                size,
                size,
                Map.of(
                        MachineType.LABEL,
                        List.of("m"),
                        CPUS,
                        List.of("16"),
                        "eks.amazonaws.com/instance-cpu",
                        List.of("16")),
                List.of());

        Node node = new NodeModel("a", "", "m", Resources.NONE)
                .varied(Cluster.empty(Standard.renting(Standard.CONTROL_PLANE, List.of(type))), MODEL);

        assertThat(node.allocatable()).hasToString("cpu=16,ephemeral-storage=18Gi");
        assertThat(node.labels().keys())
                .containsExactlyInAnyOrder(Labels.ZONE, EBS_ZONE, ZONE_ID, MachineType.LABEL, CPUS);
    }
}
