package dev.berth.engine.analysis;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.claim;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.mounting;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.real;
import static dev.berth.engine.testing.Sketch.volume;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.testing.Sketch;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the API server and the scheduler accept, and a kubelet does not. */
class SpecDefectsTest {
    private static final String DIGEST = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

    private static KubeObject web(String container, String podSpec) {
        return manifest(
                Kinds.DEPLOYMENT,
                "web",
                "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, %s}], %s}}}"
                        .formatted(
                                container.startsWith("image") ? container : "image: 'app:1', " + container, podSpec));
    }

    private static List<String> findings(Cluster cluster, WhatIf step) {
        return briefly(Planner.plan(cluster, List.of(state -> step), false, Workers.ONE)
                .report()
                .findings());
    }

    private static List<String> applying(KubeObject... objects) {
        return findings(real(node("a", 4, "")), new WhatIf.Apply(Delivery.of("file", List.of(objects))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app:",
                "App:1",
                "reg.example/App",
                "/app:1",
                "reg.example//app",
                "app:1:2",
                "app:<nil>",
                "app:1+build",
                "https://reg.example/app",
                "${IMAGE}",
                "app@sha256:abc",
                "app-"
            })
    void anImageNameThatDoesNotParseBlocks(String image) {
        assertThat(applying(web("image: '" + image + "'", ""))).containsExactly("blocked image-pull-failed web");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a",
                "auto",
                "a__b/c--d.e:V1_2-rc.3",
                "localhost:5000/app",
                "Reg.Example/app",
                "Registry/app",
                "10.0.0.1:443/a/b/c:1",
                "[fd00::1]:5000/app",
                "app@sha256:" + DIGEST,
                "app:1@sha256:" + DIGEST
            })
    void anUnusualImageNameRuns(String image) {
        assertThat(applying(web("image: '" + image + "'", ""))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", quoteCharacter = '"', textBlock = """
            securityContext: {runAsUser: 0} | securityContext: {runAsNonRoot: true} | blocked container-cannot-start web
            securityContext: {runAsNonRoot: true} | securityContext: {runAsUser: 0} | blocked container-cannot-start web
            securityContext: {runAsUser: 0, runAsNonRoot: false} | securityContext: {runAsNonRoot: true} | ""
            securityContext: {runAsUser: 1} | securityContext: {runAsNonRoot: true, runAsUser: 0} | ""
            resources: {limits: {memory: 512m}} | "" | blocked container-cannot-start web
            resources: {limits: {memory: '512'}} | "" | blocked container-cannot-start web
            resources: {limits: {memory: '0'}} | "" | ""
            resources: {requests: {memory: 512m}} | "" | ""
            readinessProbe: {httpGet: {port: http}} | "" | blocked probe-failing web
            startupProbe: {tcpSocket: {port: web}}, ports: [{name: http, containerPort: 80}] | "" | blocked probe-failing web
            readinessProbe: {httpGet: {port: http}}, ports: [{name: http, containerPort: 80}] | "" | ""
            readinessProbe: {httpGet: {port: 80}}, livenessProbe: {httpGet: {port: http}} | "" | ""
            "" | securityContext: {sysctls: [{name: net.core.somaxconn, value: '1024'}]} | unknown not-modelled web
            "" | securityContext: {sysctls: [{name: net/ipv4/tcp_syncookies, value: '1'}]} | ""
            "" | readinessGates: [{conditionType: example.com/healthy}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, csi: {driver: keys.example.com}}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, configMap: {name: gone}}] | blocked config-missing web
            volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(POD)}] | volumes: [{name: v}] | blocked container-cannot-start web
            volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(POD)}], env: [{name: POD, value: ''}] | volumes: [{name: v}] | blocked container-cannot-start web
            volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(POD)}], env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}] | volumes: [{name: v}] | ""
            volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(POD)}], envFrom: [{configMapRef: {name: c, optional: true}}] | volumes: [{name: v}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /mnt/data, type: Directory}}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /run/docker.sock, type: Socket}}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /var/log, type: File}}] | unknown not-modelled web
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /var/log/, type: Directory}}] | ""
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /mnt/data, type: DirectoryOrCreate}}] | ""
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, hostPath: {path: /mnt/data}}] | ""
            "" | volumes: [{name: v, hostPath: {path: /mnt/data, type: Directory}}] | ""
            volumeMounts: [{name: v, mountPath: /v, subPathExpr: $$(POD)/$(KUBERNETES_SERVICE_HOST)}] | volumes: [{name: v}] | ""
            env: [{name: CA, valueFrom: {configMapKeyRef: {name: kube-root-ca.crt, key: ca.pem}}}] | "" | blocked config-missing web
            env: [{name: CA, valueFrom: {configMapKeyRef: {name: kube-root-ca.crt, key: ca.crt}}}] | "" | ""
            volumeMounts: [{name: v, mountPath: /v}] | volumes: [{name: v, configMap: {name: kube-root-ca.crt, items: [{key: ca, path: ca}]}}] | blocked config-missing web
            securityContext: {seccompProfile: {type: Localhost, localhostProfile: a.json}} | "" | unknown not-modelled web
            "" | securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}} | unknown not-modelled web
            "" | securityContext: {seccompProfile: {type: RuntimeDefault}} | ""
            "" | securityContext: {supplementalGroupsPolicy: Strict} | unknown not-modelled web
            "" | volumes: [{name: v, configMap: {name: gone}}, {name: w, csi: {driver: keys.example.com}}] | ""
            """)
    void aPlanTells(String container, String podSpec, String finding) {
        assertThat(String.join("; ", applying(web(container, podSpec)))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            DIR   | envFrom: [{configMapRef: {name: c}}]             | ''
            OTHER | envFrom: [{configMapRef: {name: c}}]             | unknown not-modelled web
            BYTES | envFrom: [{configMapRef: {name: c}}]             | unknown not-modelled web
            X_DIR | envFrom: [{prefix: X_, configMapRef: {name: c}}] | ''
            DIR   | envFrom: [{prefix: X_, configMapRef: {name: c}}] | unknown not-modelled web
            A     | env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: DIR, optional: true}}}] | ''
            A     | env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: NONE, optional: true}}}]  | unknown not-modelled web
            """)
    void aSubPathsVariableMustBeSeenInItsSource(String variable, String source, String finding) {
        List<String> found = applying(
                manifest(ConfigMap.KIND, "c", "data: {DIR: a}, binaryData: {BYTES: YQ==}"),
                web(
                        "volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(%s)}], %s".formatted(variable, source),
                        "volumes: [{name: v}]"));
        assertThat(String.join("; ", found)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            Block      | volumeMounts: [{name: data, mountPath: /d}]   | blocked volume-mount-failed web
            Filesystem | volumeDevices: [{name: data, devicePath: /d}] | blocked volume-mount-failed web
            Block      | volumeDevices: [{name: data, devicePath: /d}] | ''
            Filesystem | volumeMounts: [{name: data, mountPath: /d}]   | ''
            """)
    void aVolumeMustBeUsedAsItsModeSays(String mode, String use, String finding) {
        List<String> found = applying(
                volume("disk", "1Gi", "volumeMode: " + mode),
                claim("data", "volumeMode: " + mode),
                web(use, mounting("data")));
        assertThat(String.join("; ", found)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            env: [{name: K, valueFrom: {configMapKeyRef: {name: c, key: k}}}] | blocked config-missing web
            volumeMounts: [{name: v, mountPath: /v}]                          | ''
            """)
    void onlyAVolumeReadsBinaryData(String use, String finding) {
        List<String> found = applying(
                manifest(ConfigMap.KIND, "c", "binaryData: {k: YQ==}"),
                web(use, "volumes: [{name: v, configMap: {name: c, items: [{key: k, path: k}]}}]"));
        assertThat(String.join("; ", found)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            os: {name: windows} | ''                        | linux   | PodOSNotSupported
            os: {name: linux}   | ''                        | windows | PodOSNotSupported
            ''                  | kubernetes.io/os: windows | linux   | PodOSSelectorNodeLabelDoesNotMatch
            os: {name: linux}   | kubernetes.io/os: linux   | linux   | ''
            """)
    void aKubeletTurnsAwayAPodForAnotherSystem(String spec, String label, String system, String reason) {
        KubeObject node = node("a", 4, "");
        KubeObject pod = manifest(
                Kinds.POD,
                "tool",
                "metadata: {labels: {%s}}, spec: {containers: [{name: app, image: app}], %s}".formatted(label, spec));
        Cluster cluster = Sketch.simulated(
                        Kinds.NODE.view(
                                node.json().editIn("metadata", "labels", labels -> labels.with(Labels.OS, system))),
                        pod)
                .cluster();
        assertThat(cluster.list(Kinds.POD).get(0).reason()).isEqualTo(reason);
        assertThat(briefly(Diagnosis.of(cluster).findings()))
                .isEqualTo(reason.isEmpty() ? List.of() : List.of("blocked kubelet-refused tool"));
    }

    @Test
    void aReadyPodShowsThatItsNeedsAreMet() {
        Cluster cluster = real(
                node("a", 4, ""), web("", "securityContext: {sysctls: [{name: net.core.somaxconn, value: '1024'}]}"));
        assertThat(findings(cluster, new WhatIf.Scale(Kinds.DEPLOYMENT.key("default", "web"), 2)))
                .isEmpty();
    }

    @Test
    void aMaskedImageNameThatRunsIsBelieved() {
        Cluster cluster = real(node("a", 4, ""), web("", ""), node("b", 4, ""));
        for (KubeObject object : List.of(
                cluster.list(Kinds.DEPLOYMENT).get(0),
                cluster.list(Kinds.REPLICA_SET).get(0))) {
            cluster = cluster.with(object.kind()
                    .view(object.json().editAt(List.of("spec", "template", "spec"), withImage("***HIDDEN***/app"))));
        }
        WhatIf drain = new WhatIf.Drain(List.of("a"));
        assertThat(findings(cluster, drain)).containsExactly("blocked image-pull-failed web");
        Pod live = cluster.list(Kinds.POD).get(0);
        assertThat(findings(
                        cluster.with(Kinds.POD.view(live.json().edit("spec", withImage("***HIDDEN***/app")))), drain))
                .isEmpty();
    }

    @Test
    void aPodStartsOnceItsImageIsCorrected() {
        Simulation simulation = Sketch.simulated(
                node("a", 4, ""), manifest(Kinds.POD, "tool", "spec: {containers: [{name: app, image: 'app:'}]}"));
        Pod held = simulation.cluster().list(Kinds.POD).get(0);
        assertThat(held.phase()).isEqualTo("Pending");
        simulation.update(Kinds.POD.view(held.json().edit("spec", withImage("app:1"))));
        simulation.settle();
        assertThat(simulation.cluster().list(Kinds.POD)).singleElement().matches(Pod::isReady);
    }

    private static UnaryOperator<JsonObject> withImage(String image) {
        return spec -> spec.editEach("containers", container -> container.with("image", image));
    }
}
