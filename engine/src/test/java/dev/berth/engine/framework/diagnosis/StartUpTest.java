package dev.berth.engine.framework.diagnosis;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.remedy.Remedies;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StartUpTest {
    private static final Duration LONG = Duration.ofMinutes(11);
    private static final String PROBED =
            "livenessProbe: {httpGet: {path: /healthz, port: 8081}}, ports: [{containerPort: 8080}]";

    private static KubeObject web(Kind<?> kind, int replicas, String container) {
        return manifest(
                kind,
                "web",
                "spec: {replicas: %d, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, %s}]}}}"
                        .formatted(
                                replicas,
                                container.contains("image") ? container : "image: 'reg.example/app:1', " + container));
    }

    private static Scene web(String container) {
        return Scene.of(node("n1", 8, ""), web(Kinds.DEPLOYMENT, 1, container));
    }

    private static Scene failing(Scene scene, String pod, String phase, String status) {
        return scene.edit(
                Kinds.POD,
                pod,
                "status: {phase: %s, conditions: [{type: Ready, status: 'False'}], containerStatuses: [{name: app, %s}]}"
                        .formatted(phase, status));
    }

    private static Scene waiting(Scene scene, String pod, String reason, String message) {
        return failing(
                scene,
                pod,
                "Pending",
                "state: {waiting: {reason: %s, message: %s}}".formatted(reason, Json.of(message)));
    }

    private static Scene crashing(Scene scene, String pod, String end, int seconds) {
        return failing(
                        scene,
                        pod,
                        "Running",
                        "restartCount: 6, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {%s, startedAt: '%s', finishedAt: '%s'}}"
                                .formatted(
                                        end,
                                        Times.format(Fixtures.NOW),
                                        Times.format(Fixtures.NOW.plusSeconds(seconds))))
                .later(LONG);
    }

    private static List<Fix> fixes(Scene scene) {
        return Remedies.addWithAlternativesTo(Diagnosis.of(scene.cluster()), scene.cluster(), Workers.ONE)
                .findings()
                .get(0)
                .fixes();
    }

    /** The new pods of the second version never become ready, and the rest stay as they are. */
    private static Scene rolledOut(Kind<?> kind) {
        KubeObject next = web(kind, 2, "image: 'reg.example/app:2'");
        Scene scene = Scene.of(
                node("n1", 8, ""),
                web(kind, 2, ""),
                kind.view(MergePatch.apply(
                        next.json(),
                        Fixtures.tree("spec: {template: {metadata: {annotations: {berth/never-ready: 'true'}}}}"))));
        return crashing(
                scene,
                scene.cluster().list(Kinds.POD).stream()
                        .filter(pod -> !pod.isReady())
                        .findFirst()
                        .orElseThrow()
                        .name(),
                "exitCode: 1",
                1);
    }

    static List<Path> incidents() {
        return Fixtures.recordings("incidents").stream()
                .filter(folder ->
                        folder.getFileName().toString().matches("(config|crash|evicted|healthy|image|init|ready)-.*"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("incidents")
    void namesTheCauseOfEachIncident(Path folder) {
        Cluster read = Fixtures.snapshot(folder).at(Instant.parse("2026-11-18T14:00:00Z"));
        JsonObject diagnosis = Fixtures.read(folder.resolve("case.yaml")).object("diagnosis");
        // Of all these causes, only a probe's answer is told by events alone.
        boolean needsEvents = folder.toString().contains("probe") || diagnosis.isEmpty();
        for (Cluster cluster : needsEvents
                ? List.of(read)
                : List.of(read, new Scene(read).lacking(Kinds.EVENT).cluster())) {
            List<Finding> findings = Diagnosis.of(cluster).findings();

            assertThat(findings)
                    .extracting(finding -> finding.object().toString())
                    .containsExactlyElementsOf(diagnosis.keys());
            assertThat(findings).allSatisfy(finding -> {
                assertThat(finding.status()).isEqualTo(Status.BLOCKED);
                assertThat(finding.summary())
                        .contains(diagnosis.object(finding.object().toString()).strings("mentions"));
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            has no image | rpc error: code = NotFound desc = failed to resolve reference "r.io/forbidden:1": r.io/forbidden:1: not found
            has no image | reading manifest 1 in quay.io/a/b: manifest unknown
            has no image | Error response from daemon: manifest for a/b:1 not found: manifest unknown: manifest unknown
            has no image | [rpc error: code = NotFound desc = a.azurecr.io/b:1: not found, failed to fetch anonymous token: 401 Unauthorized]
            refuses the pull | pull access denied, repository does not exist or may require authorization: server message: insufficient_scope
            refuses the pull | unexpected status from HEAD request to https://r.io/v2/timeout/manifests/1: 403 Forbidden
            refuses the pull | pulling from host 1.dkr.ecr.us-east-1.amazonaws.com failed with status code [manifests 1]: 401 Unauthorized
            refuses the pull | reading manifest 1 in quay.io/a/b: unauthorized: access to the requested resource is not authorized
            cannot resolve | failed to do request: Head "https://r.io/v2/a/manifests/1": dial tcp: lookup r.io on 127.0.0.53:53: no such host
            cannot resolve | dial tcp: lookup r.corp.local: Temporary failure in name resolution
            gets no answer | Head "https://r.io/v2/": dial tcp 10.0.0.1:443: i/o timeout
            gets no answer | pinging container registry r.io: Get "https://r.io/v2/": net/http: TLS handshake timeout
            gets no answer | Head "https://r.io/v2/": dial tcp 10.0.0.1:403: connect: connection refused
            cannot set up TLS | tls: failed to verify certificate: x509: certificate signed by unknown authority
            cannot set up TLS | Head "https://r.io/v2/": http: server gave HTTP response to HTTPS client
            has no build for | rpc error: code = NotFound desc = failed to pull and unpack image "a/b:1": no match for platform in manifest: not found
            has no build for | choosing an image from manifest list docker://a/b:1: no image found in image index for architecture "arm64"
            rate limit | 429 Too Many Requests - Server message: toomanyrequests: You have reached your pull rate limit
            no disk space | failed to extract layer sha256:1: write /var/lib/containerd/x: no space left on device
            without a registry's name | short-name "app:1" did not resolve to an alias and no unqualified-search registries are defined
            schema 1 | not implemented: media type "application/vnd.docker.distribution.manifest.v1+prettyjws" is no longer supported since containerd v2.1
            cannot name the cause | Back-off pulling image "r.io/unauthorized:1"
            """)
    void tellsPullErrorsApart(String cause, String message) {
        Scene scene = waiting(web(""), "web", "ErrImagePull", message).later(LONG);

        assertThat(Diagnosis.of(scene.cluster()).findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains(cause));
    }

    @Test
    void anOldKubeletLeavesThePullsErrorToItsEvent() {
        waiting(web(""), "web", "ImagePullBackOff", "Back-off pulling image")
                .event(
                        Kinds.POD,
                        "web",
                        "kubelet",
                        "Failed",
                        "Failed to pull image \"reg.example/app:1\": 403 Forbidden")
                .later(LONG)
                .shows("blocked image-pull-failed web", "reg.example refuses", "has no pull secret");
    }

    @Test
    void aGuessAtTheCureIsNeverProven() {
        Scene killed =
                crashing(web("resources: {limits: {memory: 64Mi}}"), "web", "reason: OOMKilled, exitCode: 137", 9);
        Scene root = waiting(
                web("securityContext: {runAsNonRoot: true}"),
                "web",
                "CreateContainerConfigError",
                "container has runAsNonRoot and image has non-numeric user (nobody), cannot verify user is non-root");

        killed.shows("blocked out-of-memory web", "limit of 64Mi", "-c app --previous");
        root.shows("blocked container-cannot-start web", "names its user (nobody)");
        assertThat(fixes(killed))
                .extracting(Fix::summary)
                .containsExactly("Raise the memory limit of app from 64Mi to 128Mi");
        assertThat(fixes(root)).extracting(Fix::summary).containsExactly("Run app as user 65534");
        assertThat(List.of(fixes(killed).get(0), fixes(root).get(0))).noneMatch(Fix::proven);
    }

    @Test
    void aRollbackToPodsThatAreReadyIsProven() {
        for (Kind<?> kind : List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET)) {
            Scene scene = rolledOut(kind);

            scene.shows(
                    "blocked crash-loop web",
                    "exiting with code 1",
                    "only its pods with the image reg.example/app:2 fail");
            assertThat(fixes(scene).get(0))
                    .matches(Fix::proven)
                    .extracting(Fix::summary)
                    .asString()
                    .startsWith("Roll back to revision 1");
        }
    }

    @Test
    void aStatefulSetKeepsTheCrashingPodOfARevertedTemplate() {
        Scene reverted = new Scene(
                Sketch.apply(Simulation.of(rolledOut(Kinds.STATEFUL_SET).cluster()), web(Kinds.STATEFUL_SET, 2, ""))
                        .cluster());

        reverted.shows("blocked crash-loop web", "web-1 still has an earlier template");
        assertThat(fixes(reverted).get(0))
                .matches(Fix::proven)
                .extracting(Fix::summary)
                .asString()
                .startsWith("Delete pod web-1");
    }

    @Test
    void aLivenessProbeIsBlamedAfterItsEventsHaveExpired() {
        crashing(web(PROBED), "web", "exitCode: 137", 60)
                .shows("blocked probe-failing web", "GET /healthz on port 8081", "declares port 8080");
        crashing(web(PROBED), "web", "exitCode: 1", 30).shows("blocked crash-loop web");
    }

    @Test
    void aPathThatCouldHoldATokenIsNotShown() {
        Scene scene = crashing(
                web("livenessProbe: {httpGet: {path: '/up?key=s3cr3t', port: 80}}"),
                "web",
                "exitCode: 137, message: s3cr3t",
                60);

        assertThat(Scene.text(Diagnosis.of(scene.cluster()).findings().get(0)))
                .contains("GET on port 80")
                .doesNotContain("s3cr3t");
    }

    @Test
    void aCrashLoopIsSeenInItsMomentOfReadiness() {
        Scene scene = web("").later(LONG);
        Instant now = scene.cluster().now();
        Scene between = scene.edit(
                Kinds.POD,
                "web",
                "status: {containerStatuses: [{name: app, ready: true, restartCount: 7, state: {running: {startedAt: '%s'}}, lastState: {terminated: {exitCode: 2, startedAt: '%s', finishedAt: '%s'}}}]}"
                        .formatted(
                                Times.format(now),
                                Times.format(now.minusSeconds(320)),
                                Times.format(now.minusSeconds(300))));

        between.shows("blocked crash-loop web", "code 2");
        assertThat(between.later(Duration.ofMinutes(1)).findings()).isEmpty();
    }

    @Test
    void aStartupProbeSaysHowSlowIsNormal() {
        Scene slow = failing(
                web("startupProbe: {tcpSocket: {port: 80}, failureThreshold: 180}"),
                "web",
                "Running",
                "state: {running: {}}");

        slow.later(Duration.ofMinutes(25)).shows("waiting probe-failing web");
        slow.later(Duration.ofMinutes(35)).shows("blocked probe-failing web", "startup probe");
    }

    @Test
    void saysWhatOnlyTheFailingPodsShare() {
        Scene scene = Scene.of(
                node("n1", 1, "a"),
                node("n2", 1, "a"),
                node("n3", 1, "b"),
                node("n4", 1, "c"),
                deployment("web", 4, ""));
        for (String node : List.of("n1", "n2")) {
            scene = waiting(scene, scene.cluster().podsOn(node).get(0).name(), "ErrImagePull", "i/o timeout");
        }

        scene.later(LONG).shows("blocked image-pull-failed web", "only its pods on nodes of zone a fail");
    }

    @Test
    void aJobThatNeverHadAPodSaysWhatWouldStillStopOne() {
        String failed = "status: {active: null, conditions: [{type: Failed, status: 'True', reason: %s}]}";
        KubeObject job = manifest(
                Kinds.JOB,
                "load",
                "spec: {activeDeadlineSeconds: 9999, template: {spec: " + Sketch.podSpec("restartPolicy: Never")
                        + "}}");

        Scene.of(node("n1", 2, ""), Sketch.quota("pods: '0'"), job)
                .edit(Kinds.JOB, "load", failed.formatted("DeadlineExceeded"))
                .shows("blocked job-failed load", "failed before it started", "quota team");
        failing(Scene.of(node("n1", 2, ""), job), "load", "Failed", "state: {terminated: {exitCode: 3}}")
                .edit(Kinds.JOB, "load", failed.formatted("BackoffLimitExceeded"))
                .shows("unknown job-failed load", "code 3", "kubectl logs load-");
    }

    private static String ended(String end, int from, int to) {
        return "{terminated: {%s, startedAt: '%s', finishedAt: '%s'}}".formatted(end, minute(from), minute(to));
    }

    private static String minute(int minutes) {
        return Times.format(Fixtures.NOW.plus(Duration.ofMinutes(minutes)));
    }

    @ParameterizedTest
    @CsvSource({"True, 8, risk", "False, 8, blocked", "True, 1, ''"})
    void aContainerThatIsOomKilledEveryQuarterOfAnHourIsNotMissed(String ready, int restarts, String status) {
        Scene scene = web("resources: {limits: {memory: 1Gi}}")
                .edit(
                        Kinds.POD,
                        "web",
                        "status: {startTime: '%s', conditions: [{type: Ready, status: '%s', lastTransitionTime: '%s'}], containerStatuses: [{name: app, ready: %s, restartCount: %d, state: {running: {startedAt: '%3$s'}}, lastState: %s}]}"
                                .formatted(
                                        minute(0),
                                        ready,
                                        minute(119),
                                        ready.equals("True"),
                                        restarts,
                                        ended("reason: OOMKilled, exitCode: 137", 104, 119)))
                .later(Duration.ofHours(2));

        assertThat(String.join("", scene.findings())).isEqualTo(status.isEmpty() ? "" : status + " out-of-memory web");
    }

    private static Scene job(int pods, String containers) {
        return Scene.of(
                node("n1", 8, ""),
                manifest(
                        Kinds.JOB,
                        "work",
                        "spec: {parallelism: %d, template: {spec: {restartPolicy: Never, containers: [{name: app, image: a} %s]}}}"
                                .formatted(pods, containers)));
    }

    @Test
    void aJobWhosePodsKeepFailingIsACrashLoop() {
        job(3, "")
                .edit(
                        Kinds.POD,
                        "work",
                        "status: {phase: Failed, conditions: null, containerStatuses: [{name: app, state: %s}]}"
                                .formatted(ended("exitCode: 127", 0, 1)))
                .edit(Kinds.JOB, "work", "status: {failed: 3, active: null}")
                .later(Duration.ofMinutes(3))
                .shows("blocked crash-loop work", "3 pods fail", "code 127");
    }

    @ParameterizedTest
    @CsvSource({"istio-proxy, 1", "upload, 0"})
    void aHelperMayKeepAJobFromFinishing(String name, int findings) {
        Scene scene = job(1, ", {name: %s, image: b}".formatted(name))
                .edit(
                        Kinds.POD,
                        "work",
                        "status: {containerStatuses: [{name: app, state: %s}, {name: %s, state: {running: {}}}]}"
                                .formatted(ended("exitCode: 0", 0, 1), name))
                .later(Duration.ofHours(1));

        assertThat(scene.findings()).hasSize(findings).allMatch("blocked not-ready work"::equals);
    }

    @Test
    void aCronJobThatMissesItsRunsForADayGetsAFinding() {
        Scene scene = Scene.of(
                        node("n1", 8, ""),
                        manifest(
                                Kinds.CRON_JOB,
                                "tick",
                                "spec: {schedule: '@hourly', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: a}]}}}}}"))
                .edit(Kinds.CRON_JOB, "tick", "status: {lastScheduleTime: '%s'}".formatted(minute(0)));

        assertThat(scene.later(Duration.ofHours(3)).findings()).isEmpty();
        scene.later(Duration.ofDays(2)).shows("unknown controller-pending tick", "overdue");
    }

    @Test
    void aDeadWebhookWithConditionsIsSuspectedOfMissingPods() {
        Scene.of(
                        node("n1", 8, ""),
                        web(Kinds.STATEFUL_SET, 1, ""),
                        manifest(Kinds.SERVICE, "hook", "spec: {selector: {app: hook}, ports: [{port: 443}]}"))
                .without(Kinds.POD, "web")
                .with(manifest(Kinds.VALIDATING_WEBHOOKS, "rules", """
                        webhooks: [{name: a.example.com, clientConfig: {service: {namespace: default, name: hook}}, matchConditions: [{name: c, expression: 'true'}],
                          rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]}]"""))
                .later(LONG)
                .shows("blocked refusal-observed web", "a.example.com most likely refuses");
    }

    @Test
    void devicesThatTheNodeCannotPrepareAreNamed() {
        web("").starting("web")
                .event(
                        Kinds.POD,
                        "web",
                        "kubelet",
                        "FailedPrepareDynamicResources",
                        "plugin name gpu.example not found")
                .later(LONG)
                .shows("blocked container-cannot-start web", "cannot prepare the devices", "gpu.example");
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 0"})
    void aReplicationControllerIsJudgedByWhatItReports(int present, int findings) {
        Scene scene = Scene.of(node("n1", 8, ""))
                .with(manifest(
                        Kinds.of("v1", "ReplicationController", true),
                        "old",
                        "spec: {replicas: 2}, status: {replicas: %d, conditions: [{type: ReplicaFailure, status: 'True', message: exceeded quota}]}"
                                .formatted(present)));

        assertThat(scene.findings()).hasSize(findings).allMatch("blocked refusal-observed old"::equals);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Its restarts fill its life; or it ran well for long, and the kubelet's delay tells.
            20    | False | waiting: {reason: CrashLoopBackOff, message: back-off 2m40s restarting}  | 1200
            14400 | False | waiting: {reason: CrashLoopBackOff, message: back-off 2m40s restarting}  | 153
            20    | True  | running: {startedAt: 'NOW'}                                               | 1200
            """)
    void aLoopThatIsReadyInEachRunHasLastedSinceBeforeItsLastCrash(int age, String ready, String state, int lasted) {
        Scene scene = web("").later(Duration.ofMinutes(age));
        Instant now = scene.cluster().now();
        String status = """
                status: {conditions: [{type: Ready, status: '%s', lastTransitionTime: 'NOW'}], startTime: '%s',
                  containerStatuses: [{name: app, ready: %s, restartCount: 6, state: {%s},
                    lastState: {terminated: {exitCode: 1, startedAt: '%s', finishedAt: 'NOW'}}}]}""".formatted(
                        ready,
                        Times.format(now.minusSeconds(age * 60L)),
                        ready.equals("True"),
                        state,
                        Times.format(now.minusSeconds(3)))
                .replace("NOW", Times.format(now));

        assertThat(Diagnosis.of(scene.edit(Kinds.POD, "web", status).cluster()).findings())
                .extracting(Finding::code, Finding::since)
                .containsExactly(tuple(Code.CRASH_LOOP, now.minusSeconds(lasted)));
    }

    @Test
    void aHookThatHangsIsNamedOnceTheContainerHasStarted() {
        Scene creating = waiting(
                web("lifecycle: {postStart: {exec: {command: [sleep, infinity]}}}"), "web", "ContainerCreating", "");
        Scene started = creating.event(Kinds.POD, "web", "kubelet", "Started", "Started container app");

        started.later(Duration.ofMinutes(3)).shows("waiting not-ready web", "postStart hook of container app");
        started.later(LONG)
                .shows("blocked not-ready web", "has probably not returned", "containers[0].lifecycle.postStart");
        creating.event(Kinds.POD, "web", "kubelet", "Created", "Created container app")
                .later(LONG)
                .shows("blocked not-ready web", "berth cannot name the cause");
    }
}
