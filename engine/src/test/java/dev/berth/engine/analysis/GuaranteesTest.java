package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.apart;
import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.over;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Deployment;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.scheduler.Arrival;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.simulation.Operations;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the trials that an audit leaves out to the simulation. */
class GuaranteesTest {
    private static final Key WEB = Kinds.DEPLOYMENT.key("default", "web");
    private static final String SERVICE = "spec: {selector: {app: web}, ports: [{port: 80}]}";

    /** Each makes some trial of {@code web}, which has three pods, find something. */
    private static final Map<String, Consumer<Simulation>> HAZARDS = new TreeMap<>(Map.ofEntries(
            Map.entry("a full quota", at -> Sketch.apply(at, Sketch.quota("pods: '3'"))),
            Map.entry(
                    "a budget",
                    at -> Sketch.apply(
                            at,
                            manifest(
                                    Kinds.DISRUPTION_BUDGET,
                                    "web",
                                    "spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}"))),
            Map.entry("a Service and Recreate", at -> {
                Sketch.apply(at, manifest(Kinds.SERVICE, "web", SERVICE));
                edit(at, "strategy: {type: Recreate, rollingUpdate: null}");
            }),
            Map.entry("a Service and no pod kept", at -> {
                Sketch.apply(at, manifest(Kinds.SERVICE, "web", SERVICE));
                edit(at, "strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 100%}}");
            }),
            Map.entry(
                    "a Service of one revision",
                    at -> Sketch.apply(
                            at,
                            over(
                                    manifest(Kinds.SERVICE, "web", SERVICE),
                                    Kinds.SERVICE,
                                    "selector: "
                                            + Replicas.pods(at.cluster(), WEB)
                                                    .get(0)
                                                    .labels()
                                                    .json()
                                                    .only(List.of(Deployment.HASH_LABEL))))),
            Map.entry("a Service and one pod", at -> {
                edit(at, "replicas: 1");
                Sketch.apply(at, manifest(Kinds.SERVICE, "web", SERVICE));
            }),
            Map.entry(
                    "a toleration for ever",
                    at -> edit(
                            at,
                            "template: {spec: {tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}]}}")),
            Map.entry("a finalizer", at -> edit(at, "template: {metadata: {finalizers: [example.org/hold]}}")),
            Map.entry("a ConfigMap that is gone", at -> {
                KubeObject settings = manifest(ConfigMap.KIND, "settings", "data: {a: b}");
                Sketch.apply(at, settings);
                edit(
                        at,
                        "template: {spec: " + Sketch.podSpec("volumes: [{name: v, configMap: {name: settings}}]")
                                + "}");
                at.delete(settings.key());
                at.settle();
            }),
            Map.entry(
                    "a limit range",
                    at -> Sketch.apply(
                            at,
                            manifest(
                                    Kinds.LIMIT_RANGE,
                                    "small",
                                    "spec: {limits: [{type: Container, max: {cpu: 500m}}]}"))),
            Map.entry("a policy on Deployments", at -> deny(at, "apps", "deployments", "UPDATE")),
            Map.entry("a policy on new ReplicaSets", at -> deny(at, "apps", "replicasets", "CREATE")),
            Map.entry("a policy on scaling", at -> deny(at, "apps", "replicasets", "UPDATE")),
            Map.entry("a policy on evictions", at -> deny(at, "", "pods/eviction", "CREATE"))));

    static Set<String> hazards() {
        return HAZARDS.keySet();
    }

    private static void edit(Simulation simulation, String spec) {
        try {
            new Operations(simulation).edit(WEB, json -> MergePatch.apply(json, Fixtures.tree("spec: {" + spec + "}")));
        } catch (ApiException refusedByAnotherHazard) {
            return;
        }
        simulation.settle();
    }

    private static void deny(Simulation simulation, String group, String resource, String operation) {
        Sketch.apply(
                simulation,
                manifest(
                        Kinds.VALIDATING_POLICY,
                        "no",
                        "spec: {matchConstraints: {resourceRules: [{apiGroups: ['%s'], apiVersions: [v1], operations: [%s], resources: [%s]}]}, validations: [{expression: 'false'}]}"
                                .formatted(group, operation, resource)),
                manifest(Kinds.VALIDATING_POLICY_BINDING, "no", "spec: {policyName: 'no', validationActions: [Deny]}"));
    }

    private static Simulation nineNodes(Plugin... more) {
        Simulation simulation = Simulation.of(Simulation.emptyCluster(Standard.CONTROL_PLANE.plus(more), Fixtures.NOW));
        for (int i = 0; i < 9; i++) {
            Sketch.apply(simulation, node("n" + i, 8, "z" + i % 3));
        }
        return simulation;
    }

    /** Which trials an audit would leave out, and which find something. */
    private static final class Verdicts {
        final Set<WhatIf> leftOut = new LinkedHashSet<>();
        final Set<WhatIf> harmful = new LinkedHashSet<>();

        Verdicts(Cluster loaded) {
            Simulation resting = Planner.rested(loaded, Options.DEFAULT.quiet());
            Cluster cluster = resting.cluster();
            List<Finding> today = Diagnosis.of(cluster).findings();
            Set<Key> stuck = today.stream()
                    .filter(Finding::isBlocked)
                    .map(Finding::object)
                    .collect(Collectors.toSet());
            Scope scope = new Scope(cluster, object -> true, stuck);
            Trials trials = new Trials(resting, today, scope, Workers.ONE);
            Guarantees guarantees = new Guarantees(resting, today);
            Predicate<WhatIf> harms = step -> IntStream.range(0, 2).anyMatch(tie -> {
                Play play = new Play(resting.withSeed(tie), List.of(state -> step));
                return !play.findings().isEmpty()
                        || !play.interruptions().isEmpty()
                        || !trials.troubles(play).isEmpty();
            });
            for (Deployment each : cluster.list(Kinds.DEPLOYMENT)) {
                note(new WhatIf.Restart(each.key()), guarantees.coverRestartOf(each.key()), harms);
            }
            Lookalikes lookalikes = new Lookalikes(cluster, scope.nodes(), resting.gains(), guarantees, Workers.ONE);
            for (Turnover.Cause cause : List.of(Turnover.Cause.DRAIN, Turnover.Cause.FAILURE)) {
                Function<Node, WhatIf> loss = node -> cause == Turnover.Cause.DRAIN
                        ? new WhatIf.Drain(List.of(node.name()))
                        : new WhatIf.Fail(List.of(node.name()), false);
                List<Node> tried = lookalikes.tryEach(
                        cause,
                        node -> new Lookalikes.Trial<>(
                                node, trials.isHarmless(new Play(resting.fork(), List.of(state -> loss.apply(node))))));
                scope.nodes().forEach(node -> note(loss.apply(node), !tried.contains(node), harms));
            }
        }

        private void note(WhatIf step, boolean isLeftOut, Predicate<WhatIf> harms) {
            if (isLeftOut) {
                leftOut.add(step);
            }
            if (harms.test(step)) {
                harmful.add(step);
            }
        }

        List<WhatIf> missed() {
            return leftOut.stream().filter(harmful::contains).toList();
        }
    }

    @Test
    void aPlainDeploymentWithRoomNeedsNoTrialOfItsOwn() {
        Verdicts verdicts = new Verdicts(Sketch.apply(
                        nineNodes(),
                        deployment("web", 3, ""),
                        deployment("stuck", 1, "nodeSelector: {a: b}"),
                        manifest(Kinds.SERVICE, "web", SERVICE))
                .cluster());
        // One node of each zone is still failed and drained.
        assertThat(verdicts.leftOut).contains(new WhatIf.Restart(WEB)).hasSize(1 + 2 * 6);
        assertThat(verdicts.missed()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("hazards")
    void aTrialThatFindsSomethingIsPlayed(String hazard) {
        // The first node of each zone is always tried, so the pods go to the others.
        Simulation simulation = nineNodes();
        IntStream.range(0, 3).forEach(i -> new Operations(simulation).cordon("n" + i, true));
        Sketch.apply(simulation, deployment("web", 3, ""));
        HAZARDS.get(hazard).accept(simulation);
        Verdicts verdicts = new Verdicts(simulation.cluster());
        assertThat(verdicts.harmful).isNotEmpty();
        assertThat(verdicts.missed()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 9})
    void aRestartIsPlayedIfItCouldLetAPendingPodIn(int cpu) {
        Simulation simulation = Sketch.apply(nineNodes(), deployment("web", 9, ""));
        Sketch.apply(
                simulation,
                over(
                        deployment("large", 1, ""),
                        Kinds.DEPLOYMENT,
                        "template: {spec: {containers: [{name: app, image: a, resources: {requests: {cpu: '" + cpu
                                + "'}}}]}}"));
        Cluster cluster = simulation.cluster();
        assertThat(cluster.podsWithoutNode()).hasSize(1);
        assertThat(new Guarantees(simulation, List.of()).coverRestartOf(WEB)).isEqualTo(cpu > 8);
    }

    @Test
    void aPluginThatIsNoGuarantorHasEveryRestartPlayed() {
        Simulation simulation = Sketch.apply(nineNodes(new AdmissionPlugin() {}), deployment("web", 3, ""));
        assertThat(new Guarantees(simulation, List.of()).coverRestartOf(WEB)).isFalse();
    }

    /** A plugin that does nothing, and vouches for nothing, has every pod moved. */
    private static void assertAuditsAgree(Cluster cluster) {
        Cluster unvouched = cluster.withControlPlane(cluster.controlPlane().plus(new AdmissionPlugin() {}));
        Audit brief = Auditor.audit(cluster, object -> true, Workers.ONE, step -> {});
        Audit full = Auditor.audit(unvouched, object -> true, Workers.ONE, step -> {});
        assertThat(brief.checks()).isEqualTo(full.checks());
        assertThat(brief.report().findings())
                .map(Finding::headline)
                .isEqualTo(
                        full.report().findings().stream().map(Finding::headline).toList());
    }

    static Stream<Arguments> neighbours() {
        String spread =
                "topologySpreadConstraints: [{topologyKey: %s, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: %s}}}]";
        return Stream.of(
                Arguments.of("", true),
                Arguments.of(spread.formatted(Labels.ZONE, "other"), true),
                Arguments.of("nodeSelector: {topology.kubernetes.io/zone: z0}", true),
                Arguments.of(
                        "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}]",
                        false),
                Arguments.of(apart("web", Labels.HOSTNAME).replace("podAntiAffinity", "podAffinity"), false));
    }

    @ParameterizedTest
    @MethodSource("neighbours")
    void aZoneIsLostWithoutTheSurvivorsOnlyIfNoOtherPodDependsOnThem(String rule, boolean isIndependent) {
        Simulation simulation = Sketch.apply(nineNodes(), deployment("web", 9, ""), deployment("other", 9, rule));
        List<String> zone = List.of("n0", "n3", "n6");
        Survivors survivors = new Survivors(new Guarantees(simulation, List.of()), zone);
        assertThat(survivors.pods()).anyMatch(pod -> pod.name().startsWith("web"));
        Play partial =
                new Play(simulation.overlooking(survivors.pods()), List.of(state -> new WhatIf.Fail(zone, true)));
        assertThat(survivors.madeNoDifferenceTo(partial)).isEqualTo(isIndependent);
        assertAuditsAgree(simulation.cluster());
    }

    /** The six nodes that are left have 48 CPUs. */
    @ParameterizedTest
    @CsvSource({"48, false", "49, true"})
    void aZoneWhosePodsTakeTheLastRoomIsLostInFull(int pods, boolean isFatal) {
        Cluster cluster = Sketch.apply(
                        nineNodes(),
                        deployment("web", 9, ""),
                        over(deployment("other", pods - 9, ""), Kinds.DEPLOYMENT, "strategy: {type: Recreate}"))
                .cluster();
        assertThat(Auditor.audit(cluster, object -> true, Workers.ONE, step -> {}).report().findings().stream()
                        .anyMatch(finding -> finding.code() == Code.ZONE_LOSS))
                .isEqualTo(isFatal);
        assertAuditsAgree(cluster);
    }

    @Test
    void podsOfMixedSizesThatTheFiltersVouchForFitHoweverTheyArePacked() {
        int vouched = 0;
        Random random = new Random(1);
        Cluster empty = nineNodes().cluster();
        for (int round = 0; round < 200; round++) {
            List<Arrival> arrivals = IntStream.range(0, 3)
                    .mapToObj(i -> new Arrival(
                            over(
                                    Sketch.pod("p" + i, ""),
                                    Kinds.POD,
                                    "containers: [{name: app, image: a, resources: {requests: {cpu: %dm, memory: %dGi}}}]"
                                            .formatted(100 << random.nextInt(6), 1 << random.nextInt(5))),
                            1 + random.nextInt(25)))
                    .toList();
            if (Scheduler.surelyStart(empty, arrivals)) {
                vouched++;
                List<Pod> pods = new ArrayList<>();
                arrivals.forEach(each -> pods.addAll(Collections.nCopies((int) each.count(), each.pod())));
                Collections.shuffle(pods, random);
                Cluster packed = empty;
                for (int i = 0; i < pods.size(); i++) {
                    Pod pod = Kinds.POD.view(pods.get(i).json().withIn("metadata", "name", "copy" + i));
                    List<String> nodes = packed.nodes().names(Scheduler.fitting(packed, pod));
                    assertThat(nodes).as("round %d", round).isNotEmpty();
                    packed = packed.with(Kinds.POD.view(pod.json()
                            .withIn("spec", "nodeName", nodes.get(round % 2 * random.nextInt(nodes.size())))));
                }
            }
        }
        assertThat(vouched).isBetween(20, 180);
    }

    @Test
    void noTrialThatIsLeftOutOfARandomClusterFindsAnything() {
        List<String> hazards = List.copyOf(HAZARDS.keySet());
        int restartsLeftOut = 0;
        for (int seed = 0; seed < Integer.getInteger("berth.agreement.seeds", 16); seed++) {
            RandomCluster random = new RandomCluster(seed, 9);
            Simulation simulation = Sketch.apply(
                    Simulation.of(random.cluster()),
                    deployment("web", 1 + random.below(4), seed % 3 == 0 ? apart("web", Labels.HOSTNAME) : ""));
            if (seed % 2 == 0 && Replicas.ready(simulation.cluster(), WEB) > 0) {
                HAZARDS.get(hazards.get(random.below(hazards.size()))).accept(simulation);
            }
            Verdicts verdicts = new Verdicts(simulation.cluster());
            assertThat(verdicts.missed()).as("seed %d", seed).isEmpty();
            assertAuditsAgree(simulation.cluster());
            restartsLeftOut += (int) verdicts.leftOut.stream()
                    .filter(WhatIf.Restart.class::isInstance)
                    .count();
        }
        assertThat(restartsLeftOut).isGreaterThan(4);
    }
}
