package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The admission plugins that Kubernetes leaves off, and how berth tells that they are on. */
class ManagedClustersTest {
    private static final String NODE = """
            {apiVersion: v1, kind: Node, metadata: {name: a, labels: {pool: a, %s}}, spec: {taints: [{key: a.io/gpu, effect: NoSchedule}]},
             status: {allocatable: {cpu: 4, pods: 9, a.io/gpu: 2}, nodeInfo: {kubeletVersion: %s}, conditions: [{type: Ready, status: 'True'}]}}
            """;
    private static final String WEB = """
            {apiVersion: v1, kind: Namespace, metadata: {name: team, annotations: {%s}}}
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: team}, spec: {selector: {matchLabels: {app: web}},
             template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: i, resources: {limits: {%s}}}], %s}}}}
            """;
    private static final String PREFIX = "scheduler.alpha.kubernetes.io/";

    @TempDir
    Path folder;

    private Run run(String command) {
        return Run.berth(Stream.of(command.strip().split(" +"))
                .map(word -> word.replace("DIR", folder.toString()))
                .toArray(String[]::new));
    }

    private static String words(Run run) {
        return (run.out() + run.err()).replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x: z                              | v1.34.1         | ''                                                   | true
            x: z                              | v1.34.1-eks-abc | ''                                                   | false
            x: z                              | v1.34.1-gke.1   | ''                                                   | false
            kubernetes.azure.com/agentpool: p | v1.34.1         | ''                                                   | false
            node.openshift.io/os_id: rhcos    | v1.34.1         | ''                                                   | true
            x: z                              | v1.34.1         | --admission-plugins=ExtendedResourceToleration       | false
            x: z                              | v1.34.1-eks-abc | --admission-plugins=ExtendedResourceToleration=false | true
            """)
    void aDeviceIsToleratedWhereThePluginIsOn(String label, String version, String flag, boolean isBlocked)
            throws IOException {
        Files.writeString(folder.resolve("node.yaml"), NODE.formatted(label, version));
        Files.writeString(folder.resolve("m.yaml"), WEB.formatted("", "a.io/gpu: 1", ""));
        Run run = run("plan --from DIR/node.yaml -f DIR/m.yaml " + flag);
        assertThat(run.exit() == 1).as(words(run)).isEqualTo(isBlocked);
        assertThat(run.exit()).isNotEqualTo(ExitCode.BAD_INPUT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PodNodeSelector          | node-selector: pool=b | ``                      | 1 | its namespace team adds the nodeSelector pool=b
            PodNodeSelector          | node-selector: pool=b | nodeSelector: {pool: a} | 1 | conflicts with pool=b
            PodNodeSelector          | node-selector: pool   | ``                      | 1 | invalid selector: [pool]
            Priority                 | node-selector: pool=b | ``                      | 0 | nothing shows whether PodNodeSelector is on
            AlwaysPullImages         | other: x              | ``                      | 0 | AlwaysPullImages refuses and changes nothing
            PodNodeSelecter          | other: x              | ``                      | 2 | did you mean PodNodeSelector?
            PodTolerationRestriction | defaultTolerations: '[{'                         | `` | 1 | cannot be parsed
            PodTolerationRestriction | tolerationsWhitelist: '[{"operator": "Exists", "effect": "NoExecute"}]' | `` | 1 | to tolerate node.kubernetes.io/memory-pressure
            PodTolerationRestriction | tolerationsWhitelist: '[{"Operator": "Exists"}]' | `` | 0 | web
            """)
    void aNamespaceHasItsSay(String plugin, String annotation, String spec, int exit, String said) throws IOException {
        Files.writeString(folder.resolve("m.yaml"), WEB.formatted(PREFIX + annotation, "cpu: 1", spec));
        Run run = run("plan --empty --add-nodes 1 -f DIR/m.yaml --admission-plugins " + plugin);
        assertThat(words(run)).contains(said);
        assertThat(run.exit()).isEqualTo(exit);
    }

    @Test
    void aNamespaceAddsTolerations() throws IOException {
        Files.writeString(
                folder.resolve("m.yaml"),
                WEB.formatted(PREFIX + "defaultTolerations: '[{\"key\": \"t\", \"operator\": \"Exists\"}]'", "", ""));
        String plan =
                "plan --empty --add-nodes 1 --taint node-1 t:NoSchedule -f DIR/m.yaml --admission-plugins PodTolerationRestriction";
        assertThat(run(plan).exit()).isZero();
        assertThat(run(plan + "=false").exit()).isOne();
    }

    @Test
    void livePodsShowThePluginAndTheFixMendsTheAnnotation() throws IOException {
        Files.writeString(folder.resolve("m.yaml"), WEB.formatted(PREFIX + "node-selector: pool=b", "", ""));
        run(
                "plan --empty --add-nodes 1 --label node/node-1 pool=a -f DIR/m.yaml --admission-plugins PodNodeSelector --save DIR/saved.json");
        assertThat(words(run("why -A --from DIR/saved.json")))
                .contains("its namespace team adds the nodeSelector pool=b");
        assertThat(words(run("fix -A --from DIR/saved.json")))
                .contains("pool=b to pool=a in the node selector of", "runs 1 pod on node-1");
    }

    @Test
    void aProjectsNodeSelectorIsAnAssumption() throws IOException {
        Files.writeString(folder.resolve("m.yaml"), WEB.formatted("openshift.io/node-selector: pool=b", "", ""));
        assertThat(words(run("plan --empty --add-nodes 1 -f DIR/m.yaml")))
                .contains("by its annotation openshift.io/node-selector");
    }
}
