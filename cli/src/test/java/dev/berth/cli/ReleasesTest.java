package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice of a release, one that is newer than berth, and upgrades. */
class ReleasesTest {
    private static final String POD =
            "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], %s}}";
    private static final String WEB = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}}, spec: {%s}}}}
            """;
    private static final String SIDECAR =
            "containers: [{name: c, image: i}], initContainers: [{name: s, image: i, restartPolicy: Always, ports: [{containerPort: 9, hostPort: 9}]}]";
    private static final String POD_LEVEL = POD.formatted("resources: {requests: {cpu: 64}}");

    @TempDir
    Path folder;

    /** FILE in the command stands for a file with the manifests. */
    private Run run(String command, String manifests) throws IOException {
        Path file = Files.writeString(folder.resolve("m.yaml"), manifests);
        return Run.berth(Stream.of(command.split(" "))
                .map(word -> word.replace("FILE", file.toString()).replace("DIR", folder.toString()))
                .toArray(String[]::new));
    }

    private static String words(Run run) {
        return (run.out() + run.err()).replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --kubernetes-version=1.31                                        | 1 | unknown field "spec.resources" (on Kubernetes 1.31: it needs 1.32
            --kubernetes-version=v1.33.4-eks                                 | 0 | 1.33 drops spec.resources without a word: it needs the feature gate PodLevelResources, which is on from 1.34
            --kubernetes-version=1.33 --feature-gates=PodLevelResources=true | 1 | insufficient-resources
            --feature-gates=EnvFiles=true,PodLevelResources=false            | 0 | 1.34 drops spec.resources
            --feature-gates=NodeDeclaredFeatures=true                        | 1 | 1.34 cannot turn on NodeDeclaredFeatures
            --feature-gates=PodLevelResource=true                            | 2 | did you mean PodLevelResources?
            --feature-gates=PodLevelResources                                | 2 | expected NAME=true
            --kubernetes-version=1.3                                         | 2 | from 1.31 on
            --upgrade-to=1.33                                                | 2 | is older than the cluster's 1.34
            """)
    void aFieldHasThreeAges(String flags, int exit, String said) throws IOException {
        Run run = run("plan --empty --add-nodes 1 -f FILE " + flags, POD_LEVEL);
        assertThat(words(run)).contains(said);
        assertThat(run.exit()).isEqualTo(exit);
    }

    @Test
    void theNodesTellTheReleaseUnlessTheUserDoes() throws IOException {
        Files.writeString(
                folder.resolve("node.yaml"),
                "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 1, pods: 9}, nodeInfo: {kubeletVersion: v1.32.9-gke.1}}}");
        assertThat(words(run("plan --from DIR/node.yaml -f FILE", POD_LEVEL))).contains("1.32 drops spec.resources");
        assertThat(words(run("plan --from DIR/node.yaml -f FILE --kubernetes-version 1.34", POD_LEVEL)))
                .doesNotContain("drops")
                .contains("insufficient-resources");
    }

    @Test
    void aSavedPlanKeepsItsRelease() throws IOException {
        run("plan --empty --add-nodes 1 --kubernetes-version 1.32 --upgrade-to 1.33 --save DIR/saved.json", "");
        assertThat(words(run("plan --from DIR/saved.json -f FILE", POD_LEVEL))).contains("1.33 drops spec.resources");
    }

    @Test
    void aNewerReleaseMayHaveFieldsAndKindsThatBerthLacks() throws IOException {
        String plan = "plan --empty --add-nodes 1 -f FILE --kubernetes-version ";
        String novel = POD.formatted("quantumIsolation: true")
                + "\n---\n{apiVersion: apps/v1, kind: Constellation, metadata: {name: c}}";
        Run run = run(plan + "1.99", novel);
        assertThat(words(run))
                .contains("spec.quantumIsolation", "taken to be new in Kubernetes 1.99", "1.99 behaves like 1.37");
        assertThat(run.exit()).isLessThan(ExitCode.BAD_INPUT);
        assertThat(run(plan + "1.37", novel).exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run(plan + "1.99", POD.formatted("nodeSelecter: {a: b}")).err())
                .contains("did you mean");
        assertThat(run(plan + "1.99", "{apiVersion: apps/v1, kind: Deploymnt, metadata: {name: c}}")
                        .err())
                .contains("did you mean");
    }

    @Test
    void aFeatureThatIsNotPlayedIsAnAssumption() throws IOException {
        assertThat(words(run(
                        "plan --empty --add-nodes 1 -f FILE --kubernetes-version 1.37 --feature-gates GenericWorkload=true",
                        POD.formatted("schedulingGroup: {podGroupName: g}"))))
                .contains("pod p fares as it would without the schedulingGroup");
    }

    @Test
    void anUpgradeNamesWhatWouldNotBeMadeAgain() throws IOException {
        Run run = run(
                "plan --empty --add-nodes 1 --kubernetes-version 1.31 -f FILE --upgrade-to 1.36",
                WEB.formatted(SIDECAR) + """
                ---
                {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, metadata: {name: low}, spec: {type: Exempt}}
                ---
                {apiVersion: v1, kind: Service, metadata: {name: old}, spec: {ports: [{port: 80}], externalIPs: [192.0.2.010]}}
                ---
                {apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {managedBy: a.io/b, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
                """);
        assertThat(words(run))
                .contains(
                        "it was removed in 1.32",
                        "must not have leading 0s",
                        "has a pod that 1.36 would not place again",
                        "its manifest has spec.managedBy, which 1.31 drops",
                        "one minor release at a time");
    }

    @Test
    void aDrainAfterAnUpgradeMeetsTheNewPodSecurity() throws IOException {
        String probed = WEB.formatted(
                "containers: [{name: c, image: i, livenessProbe: {httpGet: {host: 192.0.2.7, port: 80}}}]");
        String plan =
                "plan --empty --add-nodes 2 --kubernetes-version 1.33 --label namespace/default pod-security.kubernetes.io/enforce=baseline -f FILE ";
        assertThat(run(plan + "--drain node-1", probed).exit()).isZero();
        assertThat(words(run(plan + "--upgrade-to 1.34", probed)))
                .contains("replacement-refused", "probe or lifecycle host");
        Run drained = run(plan + "--upgrade-to 1.34 --drain node-1", probed);
        assertThat(words(drained)).contains("pod-security-violated");
        assertThat(drained.exit()).isOne();
    }

    @Test
    void anUpgradeMindsTheKubelets() throws IOException {
        String node =
                "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {kubeletVersion: v1.32.1}}}";
        assertThat(words(run("plan --from FILE --upgrade-to 1.35", node))).doesNotContain("upgrade-breaks");
        assertThat(words(run("plan --from FILE --upgrade-to 1.36", node))).contains("kubelet that is too old for 1.36");
    }

    @Test
    void aBoundPodGetsItsZoneFromTheReleaseThatCopiesIt() throws IOException {
        for (String version : List.of("1.34", "1.35")) {
            run(
                    "plan --empty --add-nodes 1 -f FILE --save DIR/saved.json --kubernetes-version " + version,
                    POD.formatted("hostname: p"));
            assertThat(Files.readAllLines(folder.resolve("saved.json")))
                    .filteredOn(line -> line.contains("\"containers\""))
                    .singleElement()
                    .matches(pod -> pod.contains("topology.kubernetes.io/zone") == version.equals("1.35"));
        }
    }

    @Test
    void anUpgradeThatOnlyRewordsARefusalDoesNotListThePod() throws IOException {
        run(
                "plan --empty --add-nodes 1 --kubernetes-version 1.33 --taint node-1 a:NoSchedule -f FILE --save DIR/saved.json",
                POD.formatted("hostname: p"));
        assertThat(words(run("plan --from DIR/saved.json --upgrade-to 1.34", "")))
                .contains("Blocked already")
                .doesNotContain("not running");
    }

    @ParameterizedTest
    @CsvSource({"1.36, 1", "1.37, 0"})
    void podLevelRequestsCountWhatAdmissionAddsInLaterReleases(String release, int exit) throws IOException {
        String manifests = """
                {apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}}
                ---
                """ + POD.formatted("resources: {limits: {cpu: 64}}");
        Run run = run("plan --empty --add-nodes 1 -f FILE --kubernetes-version " + release, manifests);
        assertThat(run.exit()).as(words(run)).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource({"1.34, false", "1.35, true"})
    void laterReleasesCountTerminatingReplicas(String release, boolean counts) throws IOException {
        run(
                "plan --empty --add-nodes 1 -f FILE --save DIR/saved.json --kubernetes-version " + release,
                WEB.formatted("containers: [{name: c, image: i}]"));
        assertThat(Files.readString(folder.resolve("saved.json")).contains("terminatingReplicas"))
                .isEqualTo(counts);
    }
}
