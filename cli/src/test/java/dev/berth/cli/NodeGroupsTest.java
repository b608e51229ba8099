package dev.berth.cli;

import static dev.berth.cli.Shop.flat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Cluster Autoscaler's groups in each command. Every node has 4 CPUs and every pod asks for 3, so a pod needs a node. */
class NodeGroupsTest {
    private static final String WORKERS = "eks-workers-7ac81f02-1b2c-3d4e-5f60-718293a4b5c6";
    private static final String EKS = "eks.amazonaws.com/nodegroup: workers";
    private static final String GKE =
            "https://www.googleapis.com/compute/v1/projects/p/zones/%s/instanceGroups/gke-c-%s-grp";
    private static final String CLASS = "cloud.google.com/compute-class: fast";

    @TempDir
    Path folder;

    private final List<String> objects = new ArrayList<>();

    private void node(String name, String labels, String more) {
        objects.add("""
                {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %1$s, %s}%s},
                  status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}""".formatted(name, labels, more));
    }

    private static String group(String name, int nodes, int target, int min, int max, String scaleUp) {
        return """
                - name: %s
                  health:
                    status: Healthy
                    nodeCounts:
                      registered:
                        total: %d
                    cloudProviderTarget: %d
                    minSize: %d
                    maxSize: %d
                  scaleUp:
                    status: %s
                """.formatted(name, nodes, target, min, max, scaleUp);
    }

    private static String group(String name, int nodes, int max) {
        return group(name, nodes, nodes, 0, max, "NoActivity");
    }

    private void status(String... groups) {
        objects.add(Kinds.of("v1", "ConfigMap", true)
                .skeleton("kube-system", "cluster-autoscaler-status")
                .with(
                        "data",
                        JsonObject.of("status", "autoscalerStatus: Running\nnodeGroups:\n" + String.join("", groups)))
                .toString());
    }

    private Shop cluster() throws IOException {
        Shop shop = new Shop(folder);
        Run run = Run.berth(
                "plan", "--empty", "-f", shop.file("all.yaml", String.join("\n---\n", objects)), "--save", shop.dump());
        assertThat(run.exit()).as(run.toString()).isZero();
        return shop;
    }

    private String web(int replicas, String selector) throws IOException {
        return new Shop(folder).file("web.yaml", """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
                  template: {metadata: {labels: {app: web}}, spec: {nodeSelector: {%s}, containers: [{name: c, image: i, resources: {requests: {cpu: 3}}}]}}}}""".formatted(replicas, selector));
    }

    private void assertPlan(int replicas, String selector, String options, int exit, String... phrases)
            throws IOException {
        Run run = cluster().run("plan " + options + "-f", web(replicas, selector));
        assertThat(flat(run.out() + run.err())).contains(phrases);
        assertThat(run.exit()).as(run.out()).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eks-workers-7ac81f02                          | a                               | eks.amazonaws.com/nodegroup: workers
            eksctl-prod-nodegroup-ng-1-NodeGroup-1A2B3C   | a                               | alpha.eksctl.io/nodegroup-name: ng-1
            aks-user-17816125-vmss                        | aks-user-17816125-vmss00000a    | pool: any
            https://x/projects/p/zones/z/instanceGroups/gke-c-def-40ce0341-grp | gke-c-def-40ce0341-x7k2 | pool: any
            nodes-a.prod.example.com                      | a                               | kops.k8s.io/instancegroup: nodes-a
            some-asg                                      | a                               | pool: any
            """)
    void growsAGroupToItsMaximumAndNoFurther(String group, String node, String labels) throws IOException {
        node(node, labels, "");
        if (!group.equals("some-asg")) {
            node("stranger", "pool: other", "");
        }
        status(group(group, 1, 3));

        assertPlan(3, labels, "--strict ", 0, "new -> 3 of 3");
        assertPlan(4, labels, "", 1, "new -> 3 of 4", "is at its limit of 3 nodes");
    }

    @Test
    void countsTheNodesThatAreOnTheirWay() throws IOException {
        node("a", EKS, "");
        status(group(WORKERS, 1, 2, 0, 3, "InProgress"));

        assertPlan(
                4,
                EKS,
                "",
                1,
                "new -> 3 of 4",
                "--nodegroup-name workers --scaling-config maxSize=4",
                "Fix: Raise the maximum size");
    }

    @Test
    void addsNothingToAGroupInBackOff() throws IOException {
        node("a", EKS, "");
        status(
                group(
                        WORKERS,
                        1,
                        1,
                        0,
                        9,
                        "Backoff\n    backoffInfo:\n      errorCode: QUOTA\n      errorMessage: 'It''s over:\n        no more CPUs'"));

        assertPlan(2, EKS, "", 1, "is in back-off", "QUOTA: It's over: no more CPUs");
    }

    @Test
    void anEmptyGroupIsAnUnknownUnlessThePodSelectsAnotherOrItsShapeIsGiven() throws IOException {
        node("a", EKS, "");
        status(group(WORKERS, 1, 1), group("eks-workers-big-11111111", 0, 5));
        String shapes = new Shop(folder)
                .file(
                        "shapes.yaml",
                        "nodeGroups: {workers-big: {allocatable: {cpu: '8', memory: 8Gi}, labels: {size: big}}}");

        assertPlan(2, EKS, "", 1, "is at its limit of 1 node");
        assertPlan(2, "", "", 0, "UNKNOWN");
        assertPlan(10, "size: big", "--strict --ecosystem " + shapes + " ", 0, "new -> 10 of 10");
        assertPlan(11, "size: big", "--ecosystem " + shapes + " ", 1, "is at its limit of 5 nodes");
    }

    @Test
    void anEmptyZoneOfAPoolOfGkesHasTheShapeOfTheOthers() throws IOException {
        node("gke-c-def-11111111-abcd", "topology.kubernetes.io/zone: z1", "");
        status(group(GKE.formatted("z1", "def-11111111"), 1, 1), group(GKE.formatted("z2", "def-22222222"), 0, 2));

        assertPlan(2, "topology.kubernetes.io/zone: z2", "--strict ", 0, "new -> 2 of 2");
    }

    @Test
    void autoProvisioningLeavesAFullPoolAnUnknown() throws IOException {
        node("gke-c-nap-e2-11111111-abcd", "cloud.google.com/gke-nodepool: nap-e2", "");
        status(group(GKE.formatted("z1", "nap-e2-11111111"), 1, 1));

        assertPlan(2, "", "", 0, "UNKNOWN");
    }

    @Test
    void scalesAMachineDeploymentFromZeroAndProvesARaisedMaximum() throws IOException {
        node(
                "a",
                "pool: any",
                ", annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: default}");
        for (String cluster : List.of("prod", "elsewhere")) {
            objects.add("""
                    {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, spec: {clusterName: %s}, metadata: {name: %1$s-big, annotations: {
                      cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '0', cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '2',
                      capacity.cluster-autoscaler.kubernetes.io/cpu: '4', capacity.cluster-autoscaler.kubernetes.io/memory: 8G,
                      capacity.cluster-autoscaler.kubernetes.io/labels: size=big}}}""".formatted(cluster));
        }

        assertPlan(3, "size: big", "", 1, "new -> 2 of 3", "maximum size of MachineDeployment prod-big to 3 (proven");
    }

    @Test
    void aComputeClassGetsThePoolOfItsFirstPriorityThatFits() throws IOException {
        node("a", "topology.kubernetes.io/zone: z1", "");
        objects.add("""
                {apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: fast}, spec: {nodePoolAutoCreation: {enabled: true},
                  whenUnsatisfiable: DoNotScaleUp, priorities: [{machineType: c3-standard-2}, {machineFamily: n2}, {machineFamily: e2}]}}""");
        String types = new Shop(folder).file("types.json", """
                [{"name": "c3-standard-2", "guestCpus": 2, "memoryMb": 8192, "zone": "z1"}, {"name": "n2-standard-8", "guestCpus": 8, "memoryMb": 32768, "zone": "z1"},
                 {"name": "e2-standard-4", "guestCpus": 4, "memoryMb": 16384, "zone": "z1"}]""");

        assertPlan(2, CLASS, "--strict --instance-types " + types + " ", 0, "new -> 2 of 2", "n2-standard-8");
        assertPlan(2, CLASS, "--strict ", 1, "new -> 2 of 2", "a machine of the kind n2");
        assertPlan(1, CLASS + ", kubernetes.io/arch: arm64", "--instance-types " + types + " ", 1, "ComputeClass fast");
    }

    @Test
    void aGroupsMinimumKeepsNodesAndNoNewOneMakesANodeSpare() throws IOException {
        List.of("a", "b", "c").forEach(name -> node(name, EKS, ""));
        status(group(WORKERS, 3, 3, 2, 9, "NoActivity"));

        assertThat(flat(cluster().run("capacity --spare-nodes").out()))
                .contains("1 of 3 nodes could go", "keeps a minimum of 2 nodes");
        assertThat(flat(cluster().run("capacity --spare-nodes -f", web(3, EKS)).out()))
                .contains("No node could go");
    }

    @Test
    void aSnapshotKeepsTheStatusAndNoOtherValue() throws IOException {
        node("a", EKS, "");
        status(group(WORKERS, 1, 2));
        objects.add(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {status: 'autoscalerStatus: hunter2'}}");
        Run snapshot = cluster().run("snapshot");
        Path file = Files.writeString(folder.resolve("snapshot.json"), snapshot.out());

        assertThat(snapshot.out()).doesNotContain("hunter2");
        assertThat(flat(Run.berth("plan", "--from", file.toString(), "-f", web(3, EKS))
                        .out()))
                .contains("is at its limit of 2 nodes");
    }
}
