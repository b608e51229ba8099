package dev.berth.sources.live;

import static dev.berth.sources.live.MockApi.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.plugins.Standard;
import dev.berth.http.CertifiedKey;
import dev.berth.sources.BadInputException;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.MockApi.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server sees of each kind of kubeconfig, and what a user sees when it is wrong. */
class KubeconfigTest {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final List<Duration> waits = new ArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final Path folder;
    private MockApi api = kept(new MockApi());

    KubeconfigTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void impersonatesAsTheKubeconfigSays() throws Exception {
        get(open("", "{token: t, as: zoë, as-uid: '7', as-groups: [a, b], as-user-extra: {acme.com/team: [x, z]}}"));

        assertThat(api.headers)
                .filteredOn(header -> header.startsWith("impersonate"))
                .containsExactlyInAnyOrder(
                        "impersonate-user=zo\u00c3\u00ab",
                        "impersonate-uid=7",
                        "impersonate-group=a",
                        "impersonate-group=b",
                        "impersonate-extra-acme.com%2fteam=x",
                        "impersonate-extra-acme.com%2fteam=z");
    }

    @Test
    void flagsReplaceOnlyTheFieldsThatTheyGive() throws Exception {
        String file = api.kubeconfig(folder, "", "{as: viewer, as-uid: '7', as-groups: [a]}");
        JsonObject flags = JsonObject.of("as", "other", "as-groups", List.of("b"));

        get(kept(new Connection(file, null, flags, MINUTE, Map.of(), false).open()));

        assertThat(api.headers)
                .filteredOn(header -> header.startsWith("impersonate"))
                .containsExactlyInAnyOrder("impersonate-user=other", "impersonate-uid=7", "impersonate-group=b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"api.internal.test", "kubernetes"})
    void checksTheServerByTheNameThatItIsGiven(String name) throws Exception {
        assertThat(get(open("tls-server-name: " + name, "{}")).describe()).startsWith("TLS failed");

        api = kept(new MockApi(name));

        assertThat(get(open("tls-server-name: " + name, "{}")).isOk()).isTrue();
        assertThat(get(open("", "{}")).describe()).startsWith("TLS failed");
        assertThat(get(open("certificate-authority: '', insecure-skip-tls-verify: true", "{}"))
                        .isOk())
                .isTrue();
    }

    @Test
    void believesNoOtherAuthority() throws Exception {
        String other = base64(newKey().certificatePem());

        assertThat(get(open("certificate-authority-data: " + other, "{}")).describe())
                .startsWith("TLS failed");
        assertThat(get(open("certificate-authority: ''", "{}")).describe()).startsWith("TLS failed");
    }

    @ParameterizedTest
    @CsvSource({
        "RSA, RSA PRIVATE KEY",
        "RSA, PRIVATE KEY",
        "EC, EC PRIVATE KEY",
        "EC, PRIVATE KEY",
        "Ed25519, PRIVATE KEY"
    })
    void presentsEveryKindOfKey(String algorithm, String label) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        KeyPair keys = generator.generateKeyPair();
        byte[] key = keys.getPrivate().getEncoded();
        if (!label.equals("PRIVATE KEY")) {
            key = PrivateKeyInfo.getInstance(key).getPrivateKey().getOctets();
        }
        // The mock checks no signature, so any certificate will do once it has this public key.
        ASN1Encodable[] certificate =
                ASN1Sequence.getInstance(api.key.certificate().getEncoded()).toArray();
        ASN1Encodable[] content = ASN1Sequence.getInstance(certificate[0]).toArray();
        content[6] = ASN1Sequence.getInstance(keys.getPublic().getEncoded());
        certificate[0] = new DERSequence(content);
        Files.writeString(
                folder.resolve("both.pem"),
                "a comment\r\n" + pem("EC PARAMETERS", new byte[] {5, 0}) + pem(label, key)
                        + pem("CERTIFICATE", new DERSequence(certificate).getEncoded()));

        get(open("", "{client-certificate: both.pem, client-key: both.pem}"));

        assertThat(api.certificates.get(0).getPublicKey()).isEqualTo(keys.getPublic());
    }

    @Test
    void followsARenewedCertificate() throws Exception {
        List<CertifiedKey> keys = List.of(newKey(), newKey());
        Path file = Files.writeString(folder.resolve("me.pem"), both(keys.get(0)));
        ApiClient client = open("", "{client-certificate: me.pem, client-key: me.pem}");

        get(client);
        Files.writeString(file, both(keys.get(1)));
        get(client);

        assertThat(api.certificates)
                .containsExactly(keys.get(0).certificate(), keys.get(1).certificate());
    }

    @Test
    void aTokenFileGoesBeforeATokenAndIsFollowed() throws Exception {
        Path file = Files.writeString(folder.resolve("token"), "first\n");
        ApiClient client = open("", "{token: stale, tokenFile: token}");

        get(client);
        Files.writeString(file, "second");
        get(client);

        assertThat(api.credentials).containsExactlyInAnyOrder("Bearer first", "Bearer second");
    }

    @Test
    void keepsTheLastTokenWhileItsFileIsReplaced() throws Exception {
        Path file = Files.writeString(folder.resolve("token"), "first");
        ApiClient client = open("", "{tokenFile: token}");

        Files.delete(file);
        get(client);

        assertThat(api.credentials).containsExactly("Bearer first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {username: me, password: pw}                              | Basic bWU6cHc=
            {auth-provider: {name: oidc, config: {id-token: oidc}}}   | Bearer oidc
            {token: stated, exec: {command: absent}}                  | Bearer stated
            """)
    void sendsTheOtherKindsOfLogin(String user, String header) throws Exception {
        get(open("", user));

        assertThat(api.credentials).containsExactly(header);
    }

    @Test
    void sendsNoCredentialWithoutTls() throws IOException {
        Path file = Path.of(api.kubeconfig(folder, "server: '127.0.0.1:1'", "{token: t}"));

        assertThat(new Credentials(Kubeconfig.read(List.of(file), null), false).current())
                .isEqualTo(new Credential("", "", ""));
    }

    @Test
    void keepsTheServersPath() throws Exception {
        get(open("server: '" + api.url() + "/k8s/c1/'", "{}"));

        assertThat(api.requests).containsExactly("GET /k8s/c1/version");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https", "socks5"})
    void goesThroughAProxyWithALogin(String scheme) throws Exception {
        MockProxy proxy = kept(new MockProxy(scheme, api));

        assertThat(get(open("proxy-url: '" + proxy.url(MockProxy.LOGIN_IN_URL) + "'", "{token: t}"))
                        .isOk())
                .isTrue();
        assertThat(proxy.hosts).containsExactly("127.0.0.1");
        assertThat(api.headers).noneMatch(header -> header.startsWith("proxy-"));
        assertThat(get(open("proxy-url: '" + proxy.url("me:SECRET") + "'", "{}"))
                        .describe())
                .startsWith("no tunnel through the proxy " + scheme + "://127.0.0.1:")
                .doesNotContain("SECRET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "socks5"})
    void leavesTheServersNameToTheEnvironmentsProxy(String scheme) throws Exception {
        api = kept(new MockApi("api.invalid"));
        MockProxy proxy = kept(new MockProxy(scheme, api));
        String file = api.kubeconfig(folder, "server: 'https://api.invalid'", "{}");
        Map<String, String> environment = Map.of("https_proxy", proxy.url(MockProxy.LOGIN_IN_URL));

        assertThat(get(kept(MockApi.connection(file, null, MINUTE, environment).open()))
                        .isOk())
                .isTrue();
        assertThat(proxy.hosts).containsExactly("api.invalid");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void runsAPlugInOnceAndTellsItOfTheCluster() throws Exception {
        ApiClient client = open(
                "extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]",
                plugIn("provideClusterInfo: true", JsonObject.of("token", "one")));

        get(client);
        get(client);

        assertThat(api.credentials).containsExactly("Bearer one");
        assertThat(Files.readAllLines(folder.resolve("runs"))).containsExactly("a b, me");
        assertThat(told())
                .isEqualTo(JsonObject.of(
                        "interactive",
                        false,
                        "cluster",
                        JsonObject.of("server", api.url(), "config", JsonObject.of("audience", "a"))
                                .with("certificate-authority-data", base64(api.key.certificatePem()))));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void runsAPlugInAgainOnceItsCredentialHasExpired() throws Exception {
        JsonObject expired = JsonObject.of("token", "old", "expirationTimestamp", "2020-01-01T00:00:00Z");

        get(open("", plugIn("", expired, JsonObject.of("token", "new"))));

        assertThat(api.credentials).containsExactly("Bearer new");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void runsAPlugInAgainAfterARefusalAndRepeatsEvenAWriteOnce() throws Exception {
        List<CertifiedKey> keys = List.of(newKey(), newKey(), newKey());
        api.on(".*", status(401));
        ApiClient client = open(
                "",
                plugIn(
                        "",
                        keys.stream()
                                .map(key -> JsonObject.of(
                                        "clientCertificateData", key.certificatePem(), "clientKeyData", key.keyPem()))
                                .toArray(JsonObject[]::new)));

        assertThat(post(client, MINUTE).code()).isEqualTo(401);
        assertThat(api.certificates)
                .containsExactly(keys.get(0).certificate(), keys.get(1).certificate());
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @CsvSource({"Never, true, false", "IfAvailable, false, false", "IfAvailable, true, true", "Always, true, true"})
    void letsAPlugInPromptAtATerminal(String mode, boolean terminal, boolean interactive) throws IOException {
        String file = api.kubeconfig(folder, "", plugIn("interactiveMode: " + mode, JsonObject.of("token", "t")));

        kept(new Connection(file, null, JsonObject.EMPTY, MINUTE, Map.of(), terminal).open());

        assertThat(told()).isEqualTo(JsonObject.of("interactive", interactive));
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @CsvSource(delimiter = '|', textBlock = """
            interactiveMode: Always                            | SECRET      | standard input is not a terminal
            apiVersion: client.authentication.k8s.io/v1beta1   | SECRET      | did not answer in the apiVersion
            command: 'absent --token SECRET', installHint: Ask | SECRET      | could not be started. Ask
            command: sh, args: [-c, 'echo SECRET; exit 4']     | SECRET      | exited with status 4
            command: echo, args: [SECRET]                      | SECRET      | gave no credential
            interactiveMode: Never                             | SECRET\\n   | gave no credential
            """)
    void quotesNothingOfAPlugInThatFails(String fields, String token, String message) {
        assertThatThrownBy(() -> open("", plugIn(fields, JsonObject.of("token", token.translateEscapes()))))
                .isInstanceOf(UnreadableClusterException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("SECRET")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                     | {token: "SECRET\\n"}                    | token holds a line break
            ``                                     | {token: [SECRET]}                       | token must be a string
            ``                                     | {token: "SECRET}                        | cannot be read as a kubeconfig
            ``                                     | {token: *SECRET}                        | config:6: this cannot be read
            ``                                     | {tokenFile: SECRET}                     | tokenFile names no file
            ``                                     | {token: SECRET, password: SECRET}       | not both
            ``                                     | {client-certificate: ca.crt}            | needs a client-key
            ``                                     | {client-certificate: ca.crt, client-key: SECRET}           | client-key names no file
            ``                                     | {client-certificate: ca.crt, client-key-data: '-SECRET'}   | is not Base64
            ``                                     | {client-certificate: ca.crt, client-key-data: U0VDUkVU}    | the key is not
            ``                                     | {auth-provider: {name: gcp, config: {access-token: SECRET}}} | use an exec plug-in
            ``                                     | {as: 7}                                 | as must be a string
            ``                                     | {as: me, as-groups: readers}            | as-groups must be a list
            ``                                     | {as-groups: [readers]}                  | needs a user
            ``                                     | {as: "me\\nAuthorization: SECRET"}      | holds a line break
            server: 'https://me:SECRET/x@host'     | {}                                      | server is not of the form
            server: 'https://me:1/SECRET@host'     | {}                                      | server is not of the form
            proxy-url: 'http://me:SECRET%@host'    | {}                                      | proxy-url is not of the form
            proxy-url: 'ftp://me:SECRET@host'      | {}                                      | proxy-url has a scheme
            certificate-authority-data: U0VDUkVU   | {}                                      | certificate-authority: the certificate is not
            insecure-skip-tls-verify: true         | {}                                      | not both
            """)
    void namesAFaultAndNotItsValue(String cluster, String user, String message) {
        assertThatThrownBy(() -> open(cluster, user))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("SECRET")
                .hasNoCause();
        assertThat(api.requests).isEmpty();
    }

    @Test
    void doesNotPrintAKubeconfigThatWasGivenInPlaceOfItsPath() {
        assertThatThrownBy(MockApi.connection("users:\n- user: {token: SECRET}", null, MINUTE, Map.of())::open)
                .hasMessage("--kubeconfig takes the path of a file, not its content");
    }

    @ParameterizedTest
    @CsvSource({"me:SECRET@, {}, Basic bWU6U0VDUkVU", "'', {token: SECRET}, Bearer SECRET"})
    void hidesALoginThatTheServerQuotes(String login, String user, String header) throws IOException {
        api.on(".*", new Answer(401, "{\"message\": \"SECRET is wrong in " + header + "\"}"));
        String file = api.kubeconfig(folder, "server: 'https://" + login + "127.0.0.1:" + api.port() + "'", user);
        List<String> printed = new ArrayList<>();

        printed.add(catchThrowable(() -> LiveCluster.read(
                        Standard.CONTROL_PLANE, MockApi.connection(file, null, MINUTE, Map.of()), null, printed::add))
                .getMessage());

        assertThat(api.credentials).containsExactly(header);
        assertThat(printed)
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains(api.url()).doesNotContain("SECRET", "bWU6U0VDUkVU"));
    }

    @Test
    void aWriteWaitsWithinItsPatienceAndIsNotRepeatedAfterAFault() throws Exception {
        api.on(".*", new Answer(503, "", "2"), status(500), new Answer(429, "", "0"), MockApi.HANG_UP, status(201));
        ApiClient client = open("", "{}");

        assertThat(post(client, MINUTE).code()).isEqualTo(500);
        assertThat(post(client, Duration.ZERO).code()).isEqualTo(429);
        assertThat(post(client, MINUTE).describe()).isEqualTo("the connection broke off");
        assertThat(post(client, MINUTE).isOk()).isTrue();
        assertThat(waits).containsExactly(Duration.ofSeconds(2));
        assertThat(api.headers).contains("content-type=application/merge-patch+json");
    }

    private <T extends AutoCloseable> T kept(T resource) {
        opened.add(0, resource);
        return resource;
    }

    private ApiClient open(String cluster, String user) throws IOException {
        return kept(MockApi.connection(api.kubeconfig(folder, cluster, user), null, MINUTE, Map.of())
                .open(waits::add, true));
    }

    private static Reply get(ApiClient client) throws InterruptedException {
        return client.get("/version");
    }

    private static Reply post(ApiClient client, Duration patience) throws InterruptedException {
        return client.send(new ApiClient.Request(
                "POST", "/things", "application/merge-patch+json", JsonObject.EMPTY, MINUTE, patience));
    }

    /** A user whose plug-in gives these credentials, one in each run. */
    private String plugIn(String fields, JsonObject... credentials) throws IOException {
        for (int run = 1; run <= credentials.length; run++) {
            Files.writeString(
                    folder.resolve("credential" + run),
                    JsonObject.of("apiVersion", V1, "kind", "ExecCredential", "status", credentials[run - 1])
                            .toString());
        }
        Path script = Files.writeString(folder.resolve("log in"), """
                #!/bin/sh
                cd "$(dirname "$0")"
                echo "$1, $WHO" >> runs
                printf %s "$KUBERNETES_EXEC_INFO" > told
                cat credential$(grep -c . runs)
                """);
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return "{exec: {apiVersion: %s, command: './log in', args: ['a b'], env: [{name: WHO, value: me}], %s}}"
                .formatted(V1, fields);
    }

    private JsonObject told() throws IOException {
        return JsonText.parseObject(Files.readString(folder.resolve("told"))).object("spec");
    }

    private static CertifiedKey newKey() {
        return CertifiedKey.selfSigned(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(1));
    }

    private static String both(CertifiedKey key) {
        return key.certificatePem() + key.keyPem();
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %s-----\r\n%s\r\n-----END %1$s-----\r\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
