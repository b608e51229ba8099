package dev.berth.engine.plugins.autoscaling;

import static dev.berth.engine.testing.NodePools.pool;
import static dev.berth.engine.testing.NodePools.requirement;
import static dev.berth.engine.testing.NodePools.web;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.NodePools;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which nodes a NodePool starts. The expectations come from Karpenter's documentation and test suites, not from a recording. */
class KarpenterSchedulingTest {
    private static final String ON_DEMAND = "requirements: [TYPE In on-demand;]";
    private static final Pattern REQUIREMENT =
            Pattern.compile("([\\w./-]+) (In|NotIn|Exists|DoesNotExist|Gte?|Lte?)\\b([^;]*);");

    /** An outcome is the nodes, or else a part of the one finding after a {@code !}. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            the cheapest that fits, spot first | | | 1 | m5.large a spot
            pods share a node | | | 7 | m5.2xlarge a spot
            a full node opens another | | | 9 | m5.2xlarge a spot, m5.large b spot
            the limit on pods opens another | | requests: {cpu: 10m} | 21 | m5.large a spot, m5.large b spot
            memory picks the type | | requests: {memory: 20Gi} | 1 | r5.xlarge a spot
            an init container counts | | initContainers: [{name: i, image: i, resources: {requests: {cpu: 5}}}] | 1 | m5.2xlarge a spot
            a sidecar adds up | | initContainers: [{name: i, image: i, restartPolicy: Always, resources: {requests: {cpu: 2}}}] | 1 | m5.xlarge a spot
            requests of the whole pod count | | resources: {requests: {cpu: 5}} | 1 | m5.2xlarge a spot
            an accelerator picks the type | | requests: {nvidia.com/gpu: 1} | 2 | g5.xlarge a spot, g5.xlarge b spot
            no type is large enough | | requests: {cpu: 9} | 1 | !has no machine with room for 9 cpu: the nearest, m5.2xlarge, leaves 8
            no one type has both | | requests: {cpu: 6, nvidia.com/gpu: 1} | 1 | !that meets the pod's other needs too
            an unknown resource | | requests: {example.com/fuse: 1} | 1 | !has no machine with example.com/fuse
            the class's disk | | requests: {ephemeral-storage: 30Gi} | 1 | !room for 30Gi ephemeral-storage
            the pool's capacity type | requirements: [TYPE In on-demand;] | | 1 | m5.large a on-demand
            the pod's capacity type | | nodeSelector: {TYPE: on-demand} | 1 | m5.large a on-demand
            no reservation | | nodeSelector: {TYPE: reserved} | 1 | !has no capacity reservation
            a well-known label | | nodeSelector: {kubernetes.io/arch: arm64, ZONE: c} | 1 | m6g.xlarge c spot
            its older name | | nodeSelector: {beta.kubernetes.io/arch: arm64, failure-domain.beta.kubernetes.io/zone: b} | 1 | m6g.xlarge b spot
            a zone's id | | nodeSelector: {topology.k8s.aws/zone-id: z3} | 1 | m5.large c spot
            an optional label | | nodeSelector: {karpenter.k8s.aws/instance-gpu-name: a10g} | 1 | g5.xlarge a spot
            an optional label is ruled out | requirements: [karpenter.k8s.aws/instance-gpu-name DoesNotExist;] | requests: {nvidia.com/gpu: 1} | 1 | !has no machine with nvidia.com/gpu
            a family follows from the name | requirements: [karpenter.k8s.aws/instance-family In r5;] | | 1 | r5.xlarge a spot
            outside the pool's zones | requirements: [ZONE NotIn c;] | nodeSelector: {ZONE: c} | 1 | !allows only nodes whose topology.kubernetes.io/zone is not c
            outside the class's system | | nodeSelector: {kubernetes.io/os: windows} | 1 | !has an image of linux
            Gt | requirements: [CPU Gt 4;] | | 1 | m5.2xlarge a spot
            Gte | requirements: [CPU Gte 4;] | | 1 | m5.xlarge a spot
            Lt | requirements: [CPU Lt 4;] | | 3 | m5.large a spot, m5.large b spot
            Lte | requirements: [CPU Lte 4;] | | 3 | m5.xlarge a spot
            the pool contradicts itself | requirements: [ZONE In a;, ZONE In b;] | | 1 | !can start no node
            no type meets the pool | requirements: [CPU Gt 64;] | | 1 | !has no machine type that meets its own requirements
            the pool's label | labels: {team: x} | nodeSelector: {team: x} | 1 | m5.large a spot
            another value of it | labels: {team: x} | nodeSelector: {team: z} | 1 | !labels its nodes team=x, and the pod asks for z
            a label that it may choose | requirements: [team Exists;] | nodeSelector: {team: z} | 1 | m5.large a spot
            a label that it does not have | | nodeSelector: {team: z} | 1 | !gives its nodes no label team
            Exists needs the label | | REQUIRED(team Exists;) | 1 | !gives its nodes no label team
            NotIn does not | | REQUIRED(team NotIn x;) | 1 | m5.large a spot
            DoesNotExist against the label | labels: {team: x} | REQUIRED(team DoesNotExist;) | 1 | !labels its nodes team=x
            a hostname | | nodeSelector: {kubernetes.io/hostname: gone} | 1 | !cannot start gone
            the first term that can be met | | REQUIRED(ZONE In d;]}, {matchExpressions: [ZONE In c;]}, {matchExpressions: [ZONE In b;) | 1 | m5.large c spot
            the heaviest preference that can be met | | PREFERRED(9 ZONE In d;, 1 ZONE In b;, 5 ZONE In c;) | 1 | m5.large c spot
            a preference yields to a requirement | | nodeSelector: {ZONE: b}, PREFERRED(9 ZONE In c;) | 1 | m5.large b spot
            a taint | taints: [{key: t, effect: NoSchedule}] | | 1 | !the taint t:NoSchedule, which the pod does not tolerate
            a tolerated taint | taints: [{key: t, effect: NoExecute}] | tolerations: [{key: t, operator: Exists}] | 1 | m5.large a spot
            a taint that only discourages | taints: [{key: t, effect: PreferNoSchedule}] | | 1 | m5.large a spot
            a start-up taint | startupTaints: [{key: t, effect: NoSchedule}] | | 1 | m5.large a spot
            a host port | | ports: [{containerPort: 80, hostPort: 80}] | 2 | m5.large a spot, m5.large b spot
            a limit that is met | limits: {cpu: 4} | | 4 | m5.xlarge a spot
            a limit keeps nodes small | limits: {cpu: 6} | | 6 | m5.large b spot, m5.xlarge a spot
            a limit that is passed | limits: {cpu: 4} | | 5 | !is at its limit of 4 cpu
            a limit below any type | limits: {memory: 4Gi} | | 1 | !has only 4Gi left of its limit of 4Gi memory
            a limit on devices | limits: {nvidia.com/gpu: 1} | requests: {nvidia.com/gpu: 1} | 2 | !is at its limit of 1 nvidia.com/gpu
            a limit on nodes | limits: {nodes: 1} | | 9 | !is at its limit of 1 node
            a static pool | replicas: 0 | | 1 | !keeps a fixed number of nodes
            a class that is missing | nodeClassRef: {group: karpenter.k8s.aws, name: mian} | | 1 | !names EC2NodeClass mian, which does not exist
            minValues keeps nodes small | requirements: [{key: INSTANCE, operator: Exists, minValues: 2}] | | 8 | m5.xlarge a spot, m5.xlarge b spot
            minValues cannot be met | requirements: [{key: INSTANCE, operator: Exists, minValues: 2}] | requests: {cpu: 6} | 1 | !too few values of node.kubernetes.io/instance-type
            the pod leaves too few values | requirements: [{key: ZONE, operator: Exists, minValues: 2}] | nodeSelector: {ZONE: a} | 1 | !must have a choice of 2 values
            spread over zones without nodes | | SPREAD(ZONE) | 6 | m5.large a spot, m5.large b spot, m5.large c spot
            spread over the pool's zones | requirements: [ZONE In b, c;] | SPREAD(ZONE) | 4 | m5.large b spot, m5.large c spot
            spread over the pod's zones | | SPREAD(ZONE), REQUIRED(ZONE NotIn b;) | 4 | m5.large a spot, m5.large c spot
            spread over hosts | | SPREAD(kubernetes.io/hostname) | 2 | m5.large a spot, m5.large b spot
            spread over capacity types | | SPREAD(TYPE) | 2 | m5.large a spot, m5.large b on-demand
            spread over a label of the pool's | requirements: [part In 1, 2;] | SPREAD(part) | 2 | m5.large a spot, m5.large b spot
            spread over a label that it lacks | | SPREAD(rack) | 1 | !could only start a node that has no label rack
            a spread that is only wished for | | topologySpreadConstraints: [{maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}] | 2 | m5.large a spot, m5.large b spot
            too few domains | | topologySpreadConstraints: [{maxSkew: 1, minDomains: 4, topologyKey: ZONE, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}] | 4 | !could only start a node that
            anti-affinity by host | | affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [OWN(kubernetes.io/hostname)]}} | 2 | m5.large a spot, m5.large b spot
            anti-affinity runs out of zones | | affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [OWN(ZONE)]}} | 4 | !could only start a node that
            anti-affinity that is only wished for | requirements: [ZONE In a, b;] | affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: OWN(ZONE)}]}} | 3 | m5.large a spot, m5.large b spot
            affinity to its own kind | | affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [OWN(ZONE)]}} | 9 | m5.2xlarge a spot, m5.large a spot
            """)
    void onePool(String behaviour, @Nullable String pool, @Nullable String pod, int replicas, String outcome) {
        expect(NodePools.cluster(NodePools.TYPES, pool("main", yaml(pool)), web(replicas, yaml(pod))), outcome);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            it takes its share | requests: {cpu: 1500m} | | m5.xlarge a spot
            only where it runs | requests: {cpu: 1500m}, nodeSelector: {kubernetes.io/arch: arm64} | | m5.large a spot
            not past a taint | requests: {cpu: 1500m} | taints: [{key: t, effect: NoSchedule}] | m5.large a spot
            but past a start-up taint | requests: {cpu: 1500m} | startupTaints: [{key: t, effect: NoSchedule}] | m5.xlarge a spot
            on the pool's own label | requests: {cpu: 1500m}, nodeSelector: {team: x} | labels: {team: x} | m5.xlarge a spot
            it leaves too little | requests: {cpu: 7500m} | | !leaves 500m after 7500m for DaemonSets
            it holds the port | ports: [{containerPort: 80, hostPort: 80}] | | !could only start a node that
            """)
    void aDaemonSet(String behaviour, String daemon, @Nullable String pool, String outcome) {
        expect(
                NodePools.cluster(
                        NodePools.TYPES,
                        NodePools.workload(Kinds.DAEMON_SET, "agent", 0, daemon),
                        pool("main", yaml(pool)),
                        web(
                                1,
                                "tolerations: [{key: t, operator: Exists}], ports: [{containerPort: 80, hostPort: 80}]")),
                outcome);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the heavier, though dearer | weight: 9 | | m5.large a on-demand
            the one that the pod names | weight: 9 | nodeSelector: {karpenter.sh/nodepool: cheap} | m5.large a spot
            the next when it is full | weight: 9, limits: {cpu: 0} | | m5.large a spot
            the one without a discouraging taint | weight: 9, taints: [{key: t, effect: PreferNoSchedule}] | | m5.large a spot
            """)
    void twoPools(String behaviour, String dear, @Nullable String pod, String outcome) {
        expect(
                NodePools.cluster(
                        NodePools.TYPES,
                        pool("cheap", ""),
                        pool("dear", yaml(ON_DEMAND + ", " + dear)),
                        web(1, yaml(pod))),
                outcome);
    }

    /** Without a list of machine types, only labels, limits and what no cloud has can rule a node out. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a large pod | | requests: {cpu: 100} | ? a spot
            a pod past any machine | | requests: {cpu: 500} | !has no machine with 500 cpu
            a pod for the giants | | requests: {cpu: 500, memory: 8Ti} | ? a spot
            more memory than any has | | requests: {memory: 512Ti} | !has no machine with 512Ti memory
            the pool bounds its CPUs | requirements: [CPU In 4, 8;] | requests: {cpu: 8} | !has no machine with room for 8 cpu
            within those bounds | requirements: [CPU Lt 9;] | requests: {cpu: 7} | ? a spot
            a device | | requests: {nvidia.com/gpu: 1} | ? a spot
            a category without devices | requirements: [karpenter.k8s.aws/instance-category In c, m, r;] | requests: {nvidia.com/gpu: 1} | !has no machine with nvidia.com/gpu
            a type of another category | requirements: [karpenter.k8s.aws/instance-category In c;] | nodeSelector: {INSTANCE: m5.large} | !NodePool main
            a type that the pod names | | nodeSelector: {INSTANCE: m5.large} | m5.large a spot
            an architecture that none has | | nodeSelector: {kubernetes.io/arch: amd46} | !can only start nodes whose kubernetes.io/arch is amd64 or arm64
            a limit | limits: {cpu: 8} | requests: {cpu: 9} | !left of its limit of 8 cpu
            """)
    void withoutTypes(String behaviour, @Nullable String pool, String pod, String outcome) {
        expect(NodePools.cluster(List.of(), pool("main", yaml(pool)), web(1, yaml(pod))), outcome);
    }

    @Test
    void podsWithOtherNeedsShareANodeWhereOneSuitsBoth() {
        assertThat(together("nodeSelector: {ZONE: b}", "nodeSelector: {kubernetes.io/arch: arm64}"))
                .isEqualTo("m6g.xlarge b spot");
        assertThat(together("nodeSelector: {ZONE: b}", "nodeSelector: {ZONE: c}"))
                .isEqualTo("m5.large b spot, m5.large c spot");
        assertThat(
                        together(
                                "requests: {cpu: 2}, nodeSelector: {ZONE: c}",
                                "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: first}}}]}}"))
                .isEqualTo("m5.xlarge c spot");
    }

    private static String together(String first, String second) {
        return nodes(NodePools.cluster(
                        NodePools.TYPES,
                        NodePools.workload(Kinds.DEPLOYMENT, "first", 1, yaml(first)),
                        web(1, yaml(second)),
                        pool("main", ""))
                .cluster());
    }

    @Test
    void minValuesGiveWayWhereANodeShowsThatTheyHave() {
        Node marked = Kinds.NODE.view(Sketch.node("fixed", 1, "a")
                .json()
                .withIn("metadata", "annotations", JsonObject.of("karpenter.sh/nodeclaim-min-values-relaxed", "true")));
        expect(
                NodePools.cluster(
                        NodePools.TYPES,
                        marked,
                        pool("main", yaml("requirements: [{key: INSTANCE, operator: Exists, minValues: 2}]")),
                        web(1, yaml("requests: {cpu: 6}"))),
                "m5.2xlarge b spot");
    }

    @Test
    void aPresentNodeIsFilledFirst() {
        expect(
                NodePools.cluster(NodePools.TYPES, Sketch.node("fixed", 3, "a"), pool("main", ""), web(4, "")),
                "m5.large b spot");
    }

    @Test
    void aVolumeHoldsTheNodeToItsZone() {
        Simulation simulation = NodePools.cluster(NodePools.TYPES, NodePools.disk("data", "c"));
        expect(Sketch.apply(simulation.fork(), pool("main", ""), web(1, Sketch.mounting("data"))), "m5.large c spot");
        expect(
                Sketch.apply(
                        simulation.fork(),
                        pool("main", yaml("requirements: [ZONE In a;]")),
                        web(1, Sketch.mounting("data"))),
                "!the pod's volume needs c");
    }

    @Test
    void aClassHoldsTheNodeToItsZones() {
        KubeObject storageClass = Sketch.manifest(
                Kinds.STORAGE_CLASS,
                "zonal",
                "provisioner: disks.example.com, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]");
        expect(
                NodePools.cluster(
                        NodePools.TYPES,
                        Sketch.driver("disks.example.com"),
                        storageClass,
                        pool("main", ""),
                        Sketch.statefulSet("web", 2, "storageClassName: zonal")),
                "m5.large b spot");
    }

    @Test
    void aPodWhoseClaimCannotBindGetsNoNode() {
        assertThat(nodes(NodePools.cluster(NodePools.TYPES, pool("main", ""), web(1, Sketch.mounting("missing")))
                        .cluster()))
                .isEmpty();
        assertThat(nodes(NodePools.cluster(
                                NodePools.TYPES,
                                pool("main", ""),
                                Sketch.statefulSet("web", 1, "storageClassName: missing"))
                        .cluster()))
                .isEmpty();
    }

    @Test
    void aGatedPodAndAnotherSchedulersGetNoNode() {
        assertThat(nodes(NodePools.cluster(
                                NodePools.TYPES,
                                pool("main", ""),
                                web(1, "schedulingGates: [{name: example.com/wait}]"))
                        .cluster()))
                .isEmpty();
        assertThat(nodes(NodePools.cluster(NodePools.TYPES, pool("main", ""), web(1, "schedulerName: other"))
                        .cluster()))
                .isEmpty();
    }

    @Test
    void theClassLimitsPodsAndImagesAndSizesTheDisk() {
        expect(withClass("spec: {kubelet: {maxPods: 1}}", web(2, "")), "m5.large a spot, m5.large b spot");
        expect(
                withClass(
                        "spec: {blockDeviceMappings: [{ebs: {volumeSize: 100Gi}}]}",
                        web(1, "requests: {ephemeral-storage: 30Gi}")),
                "m5.large a spot");
        expect(
                withClass(
                        "status: {amis: [{requirements: [" + requirement("kubernetes.io/arch", "In", "arm64") + "]}]}",
                        web(1, "")),
                "m6g.xlarge a spot");
        expect(
                withClass(
                        "status: {conditions: [{type: Ready, status: 'False'}, {type: SubnetsReady, status: 'False', reason: SubnetsNotFound}]}",
                        web(1, "")),
                "!uses EC2NodeClass main, which is not ready: \"SubnetsNotFound\"");
    }

    private static Simulation withClass(String fields, KubeObject workload) {
        Cluster cluster = NodePools.cluster(NodePools.TYPES).cluster().with(NodePools.nodeClass(fields));
        return Sketch.apply(Simulation.of(cluster), pool("main", ""), workload);
    }

    @ParameterizedTest
    @CsvSource({
        "eks.amazonaws.com, eks.amazonaws.com/instance-family, karpenter.k8s.aws/instance-family",
        "karpenter.azure.com, karpenter.azure.com/sku-family, eks.amazonaws.com/instance-family"
    })
    void eachCloudHasLabelsOfItsOwn(String group, String own, String foreign) {
        KubeObject pool =
                pool("main", yaml("nodeClassRef: {group: " + group + ", name: default}, requirements: [ZONE In a;]"));
        expect(NodePools.cluster(List.of(), pool, web(1, "nodeSelector: {" + own + ": m5}")), "? a spot");
        expect(
                NodePools.cluster(List.of(), pool, web(1, "nodeSelector: {" + foreign + ": m5}")),
                "!gives its nodes no label " + foreign);
    }

    private static void expect(Simulation simulation, String outcome) {
        List<Finding> findings = Diagnosis.of(simulation.cluster()).findings().stream()
                .filter(finding -> finding.object().name().equals("web"))
                .toList();
        if (outcome.startsWith("!")) {
            assertThat(findings).singleElement().satisfies(finding -> {
                assertThat(finding.summary()).contains(outcome.substring(1));
                assertThat(finding.status()).isEqualTo(Status.BLOCKED);
            });
        } else {
            assertThat(findings).extracting(Finding::summary).isEmpty();
            assertThat(nodes(simulation.cluster())).isEqualTo(outcome);
        }
    }

    private static String nodes(Cluster cluster) {
        return cluster.nodes().derive(AddedNode.ALL).stream()
                .map(node -> node.labels().json().string(MachineType.LABEL, "?") + " "
                        + node.labels().get(Labels.ZONE) + " " + node.labels().get(AddedNode.CAPACITY_TYPE))
                .sorted()
                .collect(Collectors.joining(", "));
    }

    /** Spells out the tables' shorthand. */
    private static String yaml(@Nullable String brief) {
        String text = (brief == null ? "" : brief)
                .replaceAll("SPREAD\\((.*?)\\)", NodePools.spread("web", "$1", "DoNotSchedule"))
                .replaceAll("OWN\\((.*?)\\)", "{topologyKey: $1, labelSelector: {matchLabels: {app: web}}}")
                .replaceAll(
                        "\\bREQUIRED\\((.*?)\\)",
                        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [$1]}]}}}")
                .replaceAll(
                        "\\bPREFERRED\\((.*?)\\)",
                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [$1]}}")
                .replaceAll("([0-9]) (ZONE In .;)", "{weight: $1, preference: {matchExpressions: [$2]}}")
                .replace("ZONE", Labels.ZONE)
                .replace("TYPE", AddedNode.CAPACITY_TYPE)
                .replace("INSTANCE", MachineType.LABEL)
                .replace("CPU", "karpenter.k8s.aws/instance-cpu");
        return REQUIREMENT
                .matcher(text)
                .replaceAll(found -> requirement(found.group(1), found.group(2), found.group(3)));
    }

    @Test
    void aNodeThatOnlyTheSchedulersViewOfASpreadAllowsIsInDoubt() {
        String near = "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [OWN(ZONE)]}}";
        Cluster cluster = NodePools.cluster(
                        NodePools.TYPES, pool("main", ""), web(2, yaml("requests: {cpu: 6}, SPREAD(ZONE), " + near)))
                .cluster();
        assertThat(cluster.list(Kinds.NODE))
                .extracting(node -> node.annotations().get(AddedNode.DOUBT))
                .containsExactly(null, "m5.2xlarge in a, while a domain of its pods' spread stays empty");
    }
}
