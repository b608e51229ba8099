package dev.berth.sources.live;

import static dev.berth.sources.live.MockApi.page;
import static dev.berth.sources.live.MockApi.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Coverage.Gap;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.references.ConfigMap;
import dev.berth.engine.plugins.references.Secret;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import dev.berth.sources.BadInputException;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.MockApi.Answer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LiveClusterTest {
    private static final Pod A = Fixtures.object(Kinds.POD, "a", "");
    private static final Pod B = Fixtures.object(Kinds.POD, "b", "");
    private static final String PODS = "/api/v1/pods";

    @TempDir
    Path folder;

    private final List<Duration> waits = new CopyOnWriteArrayList<>();
    private final List<String> progress = new CopyOnWriteArrayList<>();
    private MockApi api;

    @BeforeEach
    void start() throws IOException {
        api = new MockApi();
    }

    @AfterEach
    void stop() {
        api.close();
    }

    private String kubeconfig(String user) throws IOException {
        return api.kubeconfig(folder, "", user);
    }

    private Cluster read(Connection connection, String namespace) {
        return LiveCluster.read(Standard.CONTROL_PLANE, connection, namespace, progress::add, waits::add)
                .cluster();
    }

    private Cluster readAs(String user) throws IOException {
        return read(MockApi.connection(kubeconfig(user), null, Duration.ofMinutes(1), Map.of()), null);
    }

    private Cluster read() throws IOException {
        return readAs("{token: t}");
    }

    @Test
    void followsPagesAndOnlyReads() throws IOException {
        api.on(PODS, page("x y", A), page("", B));

        Cluster cluster = read();

        assertThat(cluster.list(Kinds.POD)).containsExactly(A, B);
        assertThat(cluster.coverage().notes()).isEmpty();
        assertThat(api.requests)
                .contains("GET /api/v1/pods?limit=2000&continue=x+y")
                .allMatch(request -> request.startsWith("GET "));
        assertThat(api.credentials).containsExactly("Bearer t");
        assertThat(progress).contains("Reading pods: 2 objects so far");
    }

    @Test
    void keepsNoContentOfConfigMapsOrSecrets() throws IOException {
        String content =
                "data: {url: SENTINEL}, metadata: {annotations: {note: SENTINEL, kubectl.kubernetes.io/last-applied-configuration: '{\"data\": {\"url\": \"SENTINEL\"}}'}}";
        api.on(".*/configmaps", page("", Sketch.manifest(ConfigMap.KIND, "settings", content)));
        api.on(".*/secrets", page("", Sketch.manifest(Secret.KIND, "db", content)));

        Cluster cluster = read();

        assertThat(cluster.list(ConfigMap.KIND)).singleElement().satisfies(map -> {
            assertThat(map.keys()).containsExactly("url");
            assertThat(map.json().toString()).doesNotContain("SENTINEL");
        });
        assertThat(cluster.list(Secret.KIND))
                .singleElement()
                .satisfies(secret -> assertThat(secret.json().toString()).doesNotContain("SENTINEL", "url"));
        assertThat(api.headers)
                .anyMatch(header -> header.startsWith("accept=") && header.contains("as=PartialObjectMetadataList"));
    }

    @Test
    void forbiddenSecretsAreNoGapByThemselves() throws IOException {
        api.on(".*/secrets", status(403));

        Cluster cluster = read();

        assertThat(cluster.coverage().knows(Secret.KIND)).isFalse();
        assertThat(cluster.gaps()).isEmpty();
    }

    @Test
    void startsAgainWhenATokenExpires() throws IOException {
        api.on(PODS, page("old", A), status(410), page("", B));

        assertThat(read().list(Kinds.POD)).containsExactly(B);
    }

    @Test
    void goesOnWithTheTokenThatReplacesAnExpiredOne() throws IOException {
        api.on(PODS, page("old", A), new Answer(410, "{\"metadata\": {\"continue\": \"new\"}}"), page("", B));

        assertThat(read().list(Kinds.POD)).containsExactly(A, B);
        assertThat(api.requests).anyMatch(request -> request.endsWith("continue=new"));
    }

    @Test
    void waitsAsLongAsItIsAskedTo() throws IOException {
        api.on(PODS, status(429), status(429), page("", A));

        assertThat(read().list(Kinds.POD)).containsExactly(A);
        assertThat(waits).containsExactly(Duration.ofSeconds(7), Duration.ofSeconds(7));
    }

    @Test
    void waitsOutAnUnavailableServerThatSaysHowLong() throws IOException {
        Answer busy = new Answer(503, "", "1");
        api.on(PODS, busy, busy, busy, busy, page("", A));

        assertThat(read().list(Kinds.POD)).containsExactly(A);
        assertThat(waits).hasSize(4).containsOnly(Duration.ofSeconds(1));
    }

    @Test
    void aKindThatRecoversIsKnown() throws IOException {
        api.on(".*/nodes", status(503), MockApi.HANG_UP, page(""));

        assertThat(read().coverage().unknownKinds()).isEmpty();
    }

    static List<Answer> failures() {
        return List.of(
                status(500),
                status(429),
                status(400),
                status(302),
                new Answer(503, "", "1"),
                new Answer(200, "<html>"),
                new Answer(200, "{\"items\": ["),
                new Answer(200, "{}"),
                MockApi.CUT_OFF,
                MockApi.HANG_UP);
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aKindThatKeepsFailingFailsTheRead(Answer failure) {
        api.on(".*/resourcequotas", failure);

        assertThatThrownBy(this::read)
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageStartingWith("cannot read resourcequotas of the cluster at " + api.url());
    }

    @ParameterizedTest
    @CsvSource({
        "/version, none",
        "/api/v1/namespaces/shop/resourcequotas, /api/v1/resourcequotas",
        "/api/v1/namespaces/shop, /api/v1/namespaces",
        ".*/priorityclasses/gone, none"
    })
    void soDoesEveryOtherRequest(String failing, String forbidden) {
        api.on(failing, status(500))
                .on(forbidden, status(403))
                .on(PODS, page("", Fixtures.object(Kinds.POD, "db", "spec: {priorityClassName: gone}")));

        assertThatThrownBy(this::read)
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining("HTTP 500");
    }

    @Test
    void aListThatVanishesHalfwayFailsTheRead() {
        api.on(".*/csinodes", page("more"), status(404));

        assertThatThrownBy(this::read).hasMessageContaining("a later page");
    }

    @Test
    void aKindThatIsNotServedIsAbsentUnlessEveryClusterHasIt() throws IOException {
        api.on(".*/(csistoragecapacities|poddisruptionbudgets)", status(404));

        assertThat(read().coverage().unknownKinds().keySet())
                .singleElement()
                .matches(kind -> kind.plural().equals("poddisruptionbudgets"));
    }

    @Test
    void theParametersThatABindingNamesAreReadWhole() throws IOException {
        KubeObject policy = Fixtures.object(
                Kinds.VALIDATING_POLICY, "caps", "spec: {paramKind: {apiVersion: x.io/v1, kind: Mouse}}");
        KubeObject binding = Fixtures.object(
                Kinds.VALIDATING_POLICY_BINDING, "caps", "spec: {policyName: caps, paramRef: {name: small}}");
        Kind<?> mice = Kind.other("x.io/v1", "Mouse", "mice", false);
        KubeObject small = mice.view(mice.skeleton("", "small").with("most", 3));
        api.on(".*/validatingadmissionpolicies", page("", policy))
                .on(".*/validatingadmissionpolicybindings", page("", binding))
                .on(
                        "/apis/x.io/v1",
                        new MockApi.Answer(200, "{\"resources\": [{\"name\": \"mice\", \"kind\": \"Mouse\"}]}"))
                .on("/apis/x.io/v1/mice", page("", small));

        assertThat(read().list(mice)).extracting(KubeObject::json).containsExactly(small.json());
    }

    @Test
    void mutatingPoliciesAreReadAtTheVersionThatIsServed() throws IOException {
        String beta = "/apis/admissionregistration.k8s.io/v1beta1";
        KubeObject policy = Kinds.MUTATING_POLICY.view(Kinds.MUTATING_POLICY.skeleton("", "pin"));
        api.on(beta, new MockApi.Answer(200, "{\"resources\": [{\"name\": \"mutatingadmissionpolicies\"}]}"))
                .on("/apis", MockApi.groups("admissionregistration.k8s.io/v1beta1"))
                .on(beta + "/mutatingadmissionpolicies", page("", policy))
                .on(".*/mutatingadmissionpolicybindings", status(403));

        Cluster cluster = read();

        assertThat(cluster.list(Kinds.MUTATING_POLICY))
                .extracting(KubeObject::name)
                .containsExactly("pin");
        assertThat(cluster.coverage().gaps())
                .as("a kind that is not served is not asked for")
                .isEmpty();
    }

    @Test
    void aForbiddenKindIsUnknownAndTheNoteNamesTheRole() throws IOException {
        api.on(".*/(nodes|storageclasses)", status(403));

        Coverage coverage = read().coverage();

        assertThat(coverage.unknownKinds())
                .isEqualTo(Map.of(Kinds.NODE, Gap.FORBIDDEN, Kinds.STORAGE_CLASS, Gap.FORBIDDEN));
        assertThat(AssumptionWording.advice(coverage.gaps()))
                .singleElement()
                .asString()
                .contains("--resource=nodes,storageclasses.storage.k8s.io");
    }

    @Test
    void aUserWithOneNamespaceGetsThatOne() throws IOException {
        Pod own = Fixtures.object(Kinds.POD, "own", "metadata: {namespace: shop}");
        api.on("/api/v1/namespaces/shop/pods", page("", own))
                .on(
                        "/api/v1/namespaces/shop",
                        new Answer(200, "{\"metadata\": {\"name\": \"shop\", \"labels\": {\"tier\": \"gold\"}}}"))
                .on("(?!.*/namespaces/shop/).*", status(403));

        Cluster cluster = read();

        assertThat(cluster.list(Kinds.POD)).containsExactly(own);
        assertThat(cluster.get(Kinds.NAMESPACE, "shop").labels().get("tier")).isEqualTo("gold");
        assertThat(cluster.coverage().namespaces()).containsExactly("shop");
        assertThat(cluster.coverage().knows(Kinds.QUOTA, "shop")).isTrue();
        assertThat(cluster.coverage().unknownKinds()).containsKeys(Kinds.NODE, Kinds.STORAGE_CAPACITY);
    }

    @Test
    void readsAMissingReferentAgain() throws IOException {
        PersistentVolumeClaim claim = Fixtures.object(Kinds.CLAIM, "data", "spec: {volumeName: disk}");
        PersistentVolume volume = Fixtures.object(Kinds.VOLUME, "disk", "");
        api.on(
                        PODS,
                        page(
                                "",
                                Fixtures.object(
                                        Kinds.POD,
                                        "db",
                                        "spec: {priorityClassName: gone, volumes: [{persistentVolumeClaim: {claimName: data}}]}")))
                .on(
                        ".*/persistentvolumeclaims/data",
                        new Answer(200, claim.json().toString()))
                .on(".*/persistentvolumes/disk", new Answer(200, volume.json().toString()));

        Cluster cluster = read();

        assertThat(cluster.list(Kinds.VOLUME)).containsExactly(volume);
        assertThat(api.requests).containsOnlyOnce("GET /apis/scheduling.k8s.io/v1/priorityclasses/gone");
        assertThat(cluster.coverage().unknownKinds()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"401, log in again", "403, `view` role", "500, HTTP 500"})
    void withoutPodsTheClusterIsUnreadable(int code, String message) {
        api.on(".*", status(code));

        assertThatThrownBy(this::read)
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining(message);
    }

    @Test
    void givesUpOnASilentServer() throws IOException {
        api.on(".*", MockApi.SILENCE);
        Connection impatient = MockApi.connection(kubeconfig("{}"), null, Duration.ofMillis(300), Map.of());

        assertThatThrownBy(() -> read(impatient, null))
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining("no answer in time");
    }

    @Test
    void mergesTheFilesInKubeconfigAndReadsATokenFile() throws IOException {
        Files.writeString(folder.resolve("token"), "filed\n");
        Path first = Files.writeString(
                folder.resolve("first"),
                "apiVersion: v1\nkind: Config\ncurrent-context: other\ncontexts: [{name: other, context: {cluster: mock, user: me, namespace: blog}}]\n");
        String files = String.join(
                File.pathSeparator,
                first.toString(),
                folder.resolve("absent").toString(),
                kubeconfig("{tokenFile: token}"));

        LoadedCluster loaded = LiveCluster.read(
                Standard.CONTROL_PLANE,
                MockApi.connection(null, null, Duration.ofMinutes(1), Map.of("KUBECONFIG", files)),
                null,
                progress::add);

        assertThat(loaded.contextNamespace()).isEqualTo("blog");
        assertThat(api.credentials).containsExactly("Bearer filed");
    }

    @Test
    void dialsNothingWithoutAKubeconfigOrWithAMistypedContext() throws IOException {
        Connection none = MockApi.connection(null, null, Duration.ofMinutes(1), Map.of("HOME", folder.toString()));
        Connection mistyped = MockApi.connection(kubeconfig("{}"), "mian", Duration.ofMinutes(1), Map.of());

        assertThatThrownBy(none::open)
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining("no kubeconfig");
        assertThatThrownBy(() -> read(mistyped, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("did you mean main?");
        assertThat(api.requests).isEmpty();
    }
}
