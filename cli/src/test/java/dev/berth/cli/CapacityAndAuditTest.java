package dev.berth.cli;

import static dev.berth.cli.Shop.flat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityAndAuditTest {
    private static Shop shop;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException {
        shop = Shop.in(folder);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            capacity deploy/web                        | 0 | 4 more replicas fit (4 run now, 8 at most). The limit is the nodes.
            capacity deploy/web --replicas 8           | 0 | there is room for 8 replicas
            capacity deploy/web --replicas 9           | 1 | 8 of the 9 replicas would run
            capacity deploy/web --replicas 17 --like a | 1 | Add 3 nodes like a, and all 17 run.
            capacity deploy/web --replicas 17 --like a,cpu=16,zone=z | 1 | Add 1 node like a (in z, with cpu=16), and all 17 run.
            capacity deploy/web --replicas 17 --like a,cpus=16       | 2 | has no setting "cpus"
            capacity deploy/web --replicas 17 --like a,memory=16     | 2 | it lacks a unit
            capacity deploy/web --replicas 17 --like a,type=big      | 2 | list it with --instance-types
            capacity deploy/web --replicas 17 --like a,b             | 2 | each setting once
            capacity deploy/web --replicas 21 --like a | 1 | No number of nodes like a is enough: with them it stops at 20.
            capacity                                   | 2 | name a Deployment
            capacity pvc/data                          | 2 | has no replicas to count
            capacity deploy/web --like a               | 2 | --like needs --replicas N
            capacity deploy/web --replicas 0           | 2 | --replicas needs a number
            audit deploy/web --strict                  | 0 | Lose each node 2 of 2
            audit deploy/web                           | 0 | No risk was found in what was tried.
            audit                                      | 0 | Restart each workload 1 of 1 would complete
            audit -o markdown                          | 0 | ### berth audit
            audit -o junit                             | 0 | name="Deployment/default/web"
            audit -o yaml                              | 0 | check: node-loss
            """)
    void answers(String command, int exit, String said) {
        Run run = shop.run(command);
        assertThat(flat(exit == ExitCode.BAD_INPUT ? run.err() : run.out())).contains(said);
        assertThat(run.exit()).isEqualTo(exit);
    }

    @Test
    void capacityCountsAManifestThatIsNotYetApplied() throws IOException {
        String file = shop.file("api.yaml", Shop.WEB.replace("web", "api").replace("cpu: 1", "cpu: 2"));
        JsonObject capacity = shop.json("capacity -f", file).objects("capacity").get(0);
        assertThat(List.of(capacity.integer("running", -1), capacity.integer("most", -1)))
                .containsExactly(0, 2);
    }

    @Test
    void aRiskFailsAnAuditOnlyWhenStrict() {
        String crowded = shop.folder().resolve("crowded.json").toString();
        shop.run("plan --scale deploy/web=6 --save", crowded);
        Run run = Run.berth("audit", "--from", crowded);
        assertThat(flat(run.out()))
                .contains("would lose up to 2 of 6 pods if node a or b failed: in a simulated failure of a,");
        assertThat(run.exit()).isZero();
        assertThat(Run.berth("audit", "--strict", "--from", crowded).exit()).isEqualTo(1);
    }

    @Test
    void anAuditOfNothingIsNotAllClear() {
        assertThat(Run.berth("audit", "--empty").out()).contains("There was nothing to try.");
    }
}
