package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** .ci/check-install holds the same output to SARIF's schema. */
class SarifTest {
    private static final Path DUMP = Fixtures.ROOT.resolve("examples/stuck-cluster.json");
    private static final String POD = """
            apiVersion: v1
            kind: Pod
            metadata: {name: p}
            spec:
              containers: [{name: app, image: app}]
              nodeSelector: {disk: none}
            """;

    @Test
    void aFindingStandsAtTheLineAtFault(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("my pod #1 100%.yaml"), POD);
        JsonObject result = results(Run.answer("plan -o sarif", DUMP, "-f", file.toString()))
                .get(0);

        assertThat(result.string("ruleId") + " " + result.string("level")).isEqualTo("node-selector-mismatch error");
        assertThat(Path.of(URI.create(uri(result)))).isEqualTo(file);
        assertThat(place(result).object("region").integer("startLine", 0)).isEqualTo(6);
    }

    @Test
    void aPipedChartsFindingStandsInItsTemplate() {
        Run run = Run.reading(
                "---\n# Source: shop/templates/pod.yaml\n" + POD,
                "plan",
                "-o",
                "sarif",
                "-f",
                "-",
                "--from",
                DUMP.toString());

        assertThat(results(run.out())).extracting(SarifTest::uri).containsExactly("shop/templates/pod.yaml");
    }

    @Test
    void aFindingWithNoFileIsKeptAndItsLevelFollowsTheRule() {
        assertThat(results(Run.answer("why -o sarif --allow quota-exceeded", DUMP)))
                .extracting(result -> uri(result) + " " + result.string("level"))
                .containsExactlyInAnyOrder(
                        "cluster/Deployment/shop/web note",
                        "cluster/Deployment/data/search error",
                        "cluster/StatefulSet/data/db error");
    }

    @Test
    void whatWasAssumedIsANotification() {
        String custom = "{apiVersion: example.com/v1, kind: Shelf, metadata: {name: s}}";
        String log =
                Run.reading(custom, "plan", "--empty", "-o", "sarif", "-f", "-").out();
        JsonObject invocation = JsonText.parseObject(log)
                .objects("runs")
                .get(0)
                .objects("invocations")
                .get(0);

        assertThat(invocation.objects("toolExecutionNotifications").get(0).toString())
                .contains("warning", "Assumed: ", "Shelf");
    }

    private static List<JsonObject> results(String log) {
        return JsonText.parseObject(log).objects("runs").get(0).objects("results");
    }

    private static JsonObject place(JsonObject result) {
        return result.objects("locations").get(0).object("physicalLocation");
    }

    private static String uri(JsonObject result) {
        return place(result).object("artifactLocation").string("uri");
    }
}
