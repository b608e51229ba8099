package dev.berth.engine.framework.remedy;

import static dev.berth.engine.framework.remedy.Stuck.*;
import static dev.berth.engine.testing.Sketch.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard against each wrong fix, whether it does the harm itself or by side effect. */
class NeverTest {
    private static final Cluster CLUSTER = cluster(
            worker("a", ""),
            tainted("b", "dedicated"),
            manifest(Kinds.NAMESPACE, "default", "metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}"),
            manifest(Kinds.PRIORITY_CLASS, "gold", "value: 10"),
            with(
                    quota("pods: '9', cpu: '9'"),
                    "spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [gold]}]}}"),
            limitRange("type: Container, max: {cpu: '1'}"),
            volume("kept", "1Gi", ""),
            claim("idle", ""),
            driver(EBS),
            storageClass("fast", EBS, false),
            claim("data", "storageClassName: fast"),
            web(1, "priorityClassName: gold, " + mounting("data")),
            with(
                    statefulSet("db", 1, "storageClassName: fast"),
                    "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}"));

    private static final Baseline BASELINE = new Baseline(CLUSTER, CLUSTER, List.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            taint node b dedicated-                                                                  | removes a taint
            delete pvc idle                                                                          | deletes a bound claim
            delete pvc data --wait=false                                                             | deletes a bound claim
            scale sts db --replicas=0                                                                | deletes a bound claim
            delete pv kept --wait=false                                                              | deletes a volume
            patch pv kept -p {"spec":{"claimRef":{"name":"data","uid":null}}}                        | offers one claim's data to another
            patch pv kept -p {"spec":{"persistentVolumeReclaimPolicy":"Recycle"}}                    | has a volume's data destroyed
            delete quota team                                                                        | lifts a quota
            patch quota team -p {"spec":{"hard":{"cpu":null}}}                                       | lifts a quota
            delete limits rules                                                                      | lifts a LimitRange
            label ns default pod-security.kubernetes.io/enforce=privileged --overwrite               | lowers Pod Security
            patch deploy web -p {"spec":{"template":{"spec":{"priorityClassName":null}}}}            | slips out of a quota's scope
            patch deploy web -p {"spec":{"template":{"spec":{"volumes":null}}}}                      | parts a pod from its data
            patch deploy web -p {"spec":{"template":{"spec":{"tolerations":[{"operator":"Exists"}]}}}} | tolerates a taint that is not a reservation
            patch deploy web -p {"spec":{"template":{"spec":{"tolerations":[{"key":"dedicated"}]}}}} |
            patch quota team -p {"spec":{"hard":{"cpu":"20"}}}                                       |
            cordon b                                                                                 |
            """, quoteCharacter = '`')
    void judges(String command, @Nullable String broken) {
        assertThat(Never.brokenBy(trial(command), List.of())).isEqualTo(broken);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node-role.kubernetes.io/control-plane",
                "node.kubernetes.io/disk-pressure",
                "node.kubernetes.io/network-unavailable",
                "node.kubernetes.io/out-of-service",
                "node.cilium.io/agent-not-ready",
                "ToBeDeletedByClusterAutoscaler",
                "virtual-kubelet.io/provider"
            })
    void refusesANewTolerationFor(String key) {
        String patch = "patch deploy web -p {\"spec\":{\"template\":{\"spec\":{\"tolerations\":[{\"key\":\"" + key
                + "\"}]}}}}";
        assertThat(Never.brokenBy(trial(patch), List.of())).startsWith("tolerates");
    }

    @Test
    void refusesToStripAFinalizer() {
        Edit strip = new Edit.Remove(Kinds.CLAIM.key("default", "data"), Place.ROOT.field("metadata", "finalizers"));
        assertThat(Never.brokenBy(trial("cordon b"), List.of(strip))).isEqualTo("strips a finalizer");
    }

    private static Trial trial(String command) {
        Step.Kubectl step = new Step.Kubectl(List.of(command.split(" ")), "");
        return Objects.requireNonNull(Trial.play(
                BASELINE,
                Kinds.DEPLOYMENT.key("default", "web"),
                List.of(step),
                0,
                new Allowance(Allowance.STEPS, Workers.ONE)));
    }
}
