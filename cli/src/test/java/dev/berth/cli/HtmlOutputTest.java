package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlOutputTest {
    private static final String PODS = """
            {apiVersion: v1, kind: Node, metadata: {name: a}, spec: {taints: [{key: team, effect: NoSchedule}]},
             status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: db},
             spec: {nodeSelector: {disk: ssd}, containers: [{name: a, image: a, env: [{name: KEY, value: hunter2}]}]}}
            ---
            {apiVersion: batch/v1, kind: Job, metadata: {name: load}, spec: {template: {
             spec: {restartPolicy: Never, containers: [{name: a, image: a, env: [{name: KEY, value: hunter2}]}]}}}}
            """;

    @TempDir
    private Path folder;

    @Test
    void fixesThatRecreateAnObjectShowNoEnvironmentValue() throws IOException {
        Path manifests = Files.writeString(folder.resolve("manifests.yaml"), PODS);

        assertThat(Run.berth("plan", "--empty", "-f", manifests.toString(), "-o", "html")
                        .out())
                .contains("Pod/default/db", "Job/default/load", "Its commands hold values")
                .doesNotContain("hunter");
    }

    @Test
    void refusedUpdatesShowNoEnvironmentValue() throws IOException {
        Path dump = Files.writeString(folder.resolve("dump.yaml"), PODS);
        Path changed = Files.writeString(folder.resolve("changed.yaml"), PODS.replace("hunter2", "hunter3"));

        assertThat(Run.answer("plan -o html", dump, "-f", changed.toString()))
                .contains("pod updates may not change", "field is immutable")
                .doesNotContain("hunter");
    }

    @Test
    void showsTheNodesThatAnAutoscalerWouldAdd() {
        Path dump = Fixtures.ROOT.resolve("cli/src/test/resources/node-pool.json");

        assertThat(Run.answer("plan -n shop --scale deploy/cart=5 -o html", dump))
                .contains(
                        "href=\"#nodes-that-an-autoscaler-would-add\"",
                        "id=\"nodes-that-an-autoscaler-would-add\"",
                        "headline clear");
        assertThat(Run.answer("capacity -n shop deploy/cart --replicas 5 -o html", dump))
                .contains("Nodes that an autoscaler would add", "NodePool general");
    }

    @Test
    void noFormatGivesOneNodesFiguresAsThoseOfAll() throws IOException {
        Path dump = Files.writeString(folder.resolve("dump.yaml"), """
                {apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "2", pods: "110"}}}
                ---
                {apiVersion: v1, kind: Node, metadata: {name: b}, status: {allocatable: {cpu: "4", pods: "110"}}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: db},
                  spec: {containers: [{name: a, image: a, resources: {requests: {cpu: "8"}}}]}}
                """);

        for (String command : List.of("why", "where")) {
            assertThat(Run.answer(command, dump)).containsPattern("b +has only 4 cpu .*\\(a fails the same checks\\)");
            assertThat(Run.answer(command + " -o json", dump)).contains("\"reasonsOf\": \"b\"");
        }
        assertThat(Run.answer("why -o html", dump)).contains("1 more fails the same checks", " b has only 4 cpu");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan --restart deploy/cart",
                "audit",
                "capacity deploy/cart --replicas 3",
                "capacity --spare-nodes",
                "capacity --quota"
            })
    void isDatedByItsInput(String command) {
        Path dump = Fixtures.ROOT.resolve("cli/src/test/resources/node-pool.json");

        assertThat(Run.answer(command + " -n shop --now 2027-01-01T00:00:00Z -o html", dump))
                .contains("As of 2027-01-01T00:00:00Z");
    }
}
