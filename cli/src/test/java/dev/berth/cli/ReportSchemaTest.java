package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.RecordedCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Output against docs/report.schema.json. */
class ReportSchemaTest {
    private static final Path EXAMPLE = Fixtures.ROOT.resolve("examples/stuck-cluster.json");
    private static Schema schema;

    /** The published schema allows new fields. This one is closed, so that each new field gets documented. */
    @BeforeAll
    static void load() throws IOException {
        String closed = Files.readString(Fixtures.ROOT.resolve("docs/report.schema.json"))
                .replace("\"properties\":", "\"additionalProperties\": false, \"properties\":");
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(closed);
    }

    @ParameterizedTest
    @MethodSource("dev.berth.engine.testing.RecordedCase#all")
    void holdsForWhyAndAudit(RecordedCase recorded) {
        assertValid(Run.answer("why -o json", recorded.snapshotFile()));
        assertValid(Run.answer("audit -o json", recorded.snapshotFile()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan --scale deploy/web-burstable=30 -n test-quota1 | mission-quota-by-priority-class | "quota-exceeded"
            plan --delete namespace/test-quota1                 | mission-quota-by-priority-class | "before"
            plan --delete pod/db --delete pvc/orders            | mission-taint-and-pinned-volume | "losesData"
            capacity deploy/web-burstable                       | mission-quota-by-priority-class | "why"
            """)
    void holdsForEachCommand(String command, String recording, String shown) {
        String json = Run.answer(command + " -o json", new RecordedCase(recording).snapshotFile());
        assertThat(json).contains(shown);
        assertValid(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capacity --spare-nodes                           | "local-data"
            capacity --quota -n shop                         | "fullSurge"
            plan --drain node-02                             | "movedTo"
            capacity deploy/web --replicas 50 --like node-02 | "addNodes"
            """)
    void holdsForTheExample(String command, String shown) {
        String json = Run.answer(command + " -o json", EXAMPLE);
        assertThat(json).contains(shown);
        assertValid(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "blocked" | "stuck"
            "causes"  | "reasons"
            "notes"   | "new": 1, "notes"
            """)
    void refusesAnotherShape(String right, String wrong) {
        String json = Run.answer("why -o json", EXAMPLE).replace(right, wrong);
        assertThat(schema.validate(json, InputFormat.JSON)).isNotEmpty();
    }

    @Test
    void holdsForFix() {
        String json = Run.answer(
                "fix -o json",
                EXAMPLE,
                "-f",
                EXAMPLE.resolveSibling("manifests").toString());
        assertThat(json).contains("\"diff\"", "\"kubectl\"");
        assertValid(json);
    }

    private static void assertValid(String json) {
        assertThat(schema.validate(json, InputFormat.JSON))
                .as("faults by docs/report.schema.json")
                .isEmpty();
    }
}
