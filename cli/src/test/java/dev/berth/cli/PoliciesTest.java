package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Admission policies as users meet them. */
class PoliciesTest {
    private static final String NEW = Shop.WEB
            .replace("web", "api")
            .replace("replicas: 4", "replicas: 2")
            .replace("image: api,", "image: api, env: [{name: DB_PASSWORD, value: hunter2hunter2}],");

    private Shop shop;
    private final StringBuilder policies = new StringBuilder();

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        shop = Shop.in(folder);
    }

    private void policy(String type, String name, String operation, String resource, String spec, String binding) {
        policies.append("""
                ---
                {apiVersion: admissionregistration.k8s.io/%s, kind: %sAdmissionPolicy, metadata: {name: %s, uid: p-%3$s}, spec: {%s,
                  matchConstraints: {resourceRules: [{operations: [%s], apiGroups: ['*'], apiVersions: ['*'], resources: [%s]}]}}}
                ---
                {apiVersion: admissionregistration.k8s.io/%1$s, kind: %2$sAdmissionPolicyBinding, metadata: {name: %3$s-all, uid: b-%3$s}, spec: {policyName: %3$s, %s}}
                """.formatted(
                        type.equals("Mutating") ? "v1beta1" : "v1", type, name, spec, operation, resource, binding));
    }

    private void denying(String operation, String resource, String expression) {
        policy(
                "Validating",
                "rule",
                operation,
                resource,
                "validations: [{expression: \"" + expression + "\"}]",
                "validationActions: [Deny]");
    }

    private void mutating(String name, String type, String expression) {
        policy(
                "Mutating",
                name,
                "CREATE",
                "pods",
                "reinvocationPolicy: Never, mutations: [{patchType: %s, %s: {expression: \"%s\"}}]"
                        .formatted(type, type.equals("JSONPatch") ? "jsonPatch" : "applyConfiguration", expression),
                "");
    }

    private Run run(String command) throws IOException {
        Run run = shop.run(
                command.replace("NEW", shop.file("new.yaml", NEW)),
                policies.isEmpty()
                        ? new String[0]
                        : new String[] {"--from", shop.file("policies.yaml", policies.toString())});
        assertThat(run.exit()).as(run.err()).isLessThan(ExitCode.BAD_INPUT);
        return run;
    }

    private String text(String command) throws IOException {
        return Shop.flat(run(command).out());
    }

    private void snapshot() throws IOException {
        Files.writeString(Path.of(shop.dump()), run("snapshot -A -o -").out());
        policies.setLength(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        object.spec.containers.all(c, c.name != '' && c.image.startsWith('corp/')); `c.image.startsWith("corp/")` is false; spec.containers[0].image is "api"; ""
        ['app', 'team'].all(k, k in object.metadata.labels); where k is "team"; metadata.labels is {"app":"api"; ""
        !object.spec.containers.exists(c, c.env.exists(e, e.value.size() > 3)); `!(e.value.size() > 3)` is false; env[0].value is set (berth does not show; ""
        object.spec.containers.all(c, has(c.securityContext) && c.securityContext.readOnlyRootFilesystem == true); `has(c.securityContext)`; securityContext is not set; readOnlyRootFilesystem to true
        object.spec.?securityContext.?runAsNonRoot.orValue(false); runAsNonRoot.orValue(false)`; runAsNonRoot is not set; runAsNonRoot to true
        !has(object.spec.nodeSelector); `!has(object.spec.nodeSelector)`; {"disk":"ssd"}; emove spec.nodeSelector
        object.spec.containers.all(c, quantity(c.resources.requests.cpu).compareTo(quantity('500m')) <= 0); compareTo; cpu is "1"; cpu to "500m"
        """)
    void namesTheFalsePartAndMendsWhatIsPlain(String expression, String part, String seen, String fix)
            throws IOException {
        denying("CREATE", "pods", expression);
        run("plan -f NEW --save " + shop.dump());
        policies.setLength(0);

        String text = text("why deploy/api");

        assertThat(text)
                .contains(
                        "[policy-denied]",
                        "policy rule (binding rule-all)",
                        part,
                        seen,
                        fix,
                        fix.isEmpty() ? "Make it meet policy rule" : "(proven")
                .doesNotContain("hunter2", "Assumed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
        serviceaccounts | ''                                  | [service-account-missing]
        configmaps      | ''                                  | [config-missing]
        configmaps      | automountServiceAccountToken: false | ''
        """)
    void aNewNamespaceLacksWhatAPolicyRefuses(String resource, String podSpec, String code) throws IOException {
        denying("CREATE", resource, "has(object.metadata.labels)");
        String fresh = shop.file(
                "fresh.yaml",
                "{apiVersion: v1, kind: Namespace, metadata: {name: fresh}}\n---\n"
                        + NEW.replace("nodeSelector: {disk: ssd}", podSpec));

        String text = text("plan -n fresh -f " + fresh);

        if (code.isEmpty()) {
            assertThat(text).contains("new -> 2 of 2").doesNotContain("BLOCKED");
        } else {
            assertThat(text)
                    .contains("new -> 0 of 2", code, "ValidatingAdmissionPolicy rule", "metadata.labels is not set");
        }
        assertThat(text("plan -f NEW")).as("a namespace that exists").doesNotContain("BLOCKED");
        String together = shop.file("together.yaml", Files.readString(Path.of(fresh)) + policies);
        policies.setLength(0);
        assertThat(text("plan -n fresh -f " + together))
                .as("a policy that comes after it")
                .contains("new -> 2 of 2");
    }

    @Test
    void aStatusThatAPolicyWouldRefuseIsNoAllClear() throws IOException {
        denying("UPDATE", "pods/status", "object.status.phase != 'Running'");
        assertThat(text("plan -f NEW")).contains("Assumed: ValidatingAdmissionPolicy rule");
        policies.setLength(0);
        denying("UPDATE", "pods/status", "object.status.phase != 'Failed'");
        assertThat(text("plan -f NEW")).doesNotContain("Assumed");
    }

    @Test
    void looksIntoVariablesAndKeepsValuesOutOfComputedMessages() throws IOException {
        policy("Validating", "rule", "CREATE", "deployments", """
                variables: [{name: few, expression: "object.spec.replicas < 2"}],
                  validations: [{expression: "variables.few == true || variables.few", messageExpression: "'saw ' + object.spec.template.spec.containers[0].env[0].value"}]""", "validationActions: [Deny]");

        assertThat(text("plan -f NEW"))
                .contains(
                        "`object.spec.replicas < 2`", "spec.replicas is 2", "saw <DB_PASSWORD>", "spec.replicas to 1");
        assertThat(text("plan -f NEW -o json").replaceAll("\"fixes\".*", "")).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plan -f NEW", "where -f NEW", "capacity deploy/web", "audit", "why deploy/web"})
    void everyCommandMeetsIt(String command) throws IOException {
        denying("CREATE", "pods", "'team' in object.metadata.labels && object.metadata.name != ''");
        assertThat(text(command)).containsPattern("policy rule|Policy 'rule'").doesNotContain("Assumed");
    }

    @Test
    void onesThatPassAreNoAssumption() throws IOException {
        denying("CREATE, UPDATE, DELETE", "'*/*'", "request.name != 'x' || request.userInfo.username == 'ann'");
        for (String command : List.of("plan -f NEW", "plan --drain a", "where -f NEW", "capacity deploy/web")) {
            assertThat(run(command + " --strict").exit()).as(command).isZero();
        }
    }

    @Test
    void tellsReplicasApartWhereAnExpressionDoes() throws IOException {
        denying("CREATE", "pods", "!object.metadata.name.endsWith('-2')");
        String set = NEW.replace("Deployment", "StatefulSet").replace("replicas: 2", "replicas: 3");
        assertThat(text("plan -f " + shop.file("set.yaml", set))).contains("2 of 3", "metadata.name is \"api-2\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        UPDATE | deployments/scale | object.spec.replicas <= oldObject.spec.replicas | plan --scale deploy/web=5 | true
        UPDATE | deployments/scale | object.kind == 'Scale'    | plan --scale deploy/web=5 | false
        UPDATE | deployments       | object.spec.replicas < 5  | plan --scale deploy/web=5 | false
        DELETE | deployments       | oldObject.spec.replicas == 0 | plan --delete deploy/web | true
        CREATE | pods/eviction     | object.kind != 'Eviction' | plan --drain a | true
        """)
    void judgesSubresourcesAndDeletions(
            String operation, String resource, String expression, String plan, boolean isDenied) throws IOException {
        denying(operation, resource, expression);
        Run run = run(plan);
        assertThat(Shop.flat(run.out()).contains("denied request"))
                .as(run.out())
                .isEqualTo(isDenied);
        assertThat(run.exit()).isEqualTo(isDenied ? 1 : 0);
    }

    @Test
    void aBrokenPolicyIsNotTheWorkloadsFault() throws IOException {
        denying("CREATE", "pods", "object.spec.hostNetwork == false");
        assertThat(text("plan -f NEW"))
                .contains("[policy-broken]", "no such key: hostNetwork", "Have the owner of policy rule")
                .doesNotContain("kubectl patch");
    }

    @Test
    void aSnapshotKeepsExpressionsAndAssumesWhatItHides() throws IOException {
        denying("CREATE", "pods", "object.metadata.labels.app != 'api'");
        policy(
                "Validating",
                "capped",
                "CREATE",
                "pods",
                "paramKind: {apiVersion: x.io/v1, kind: Cap}, validations: [{expression: 'has(params.spec.most)'}]",
                "validationActions: [Deny], paramRef: {name: cap, parameterNotFoundAction: Deny}");
        policies.append(
                "---\n{apiVersion: x.io/v1, kind: Cap, metadata: {name: cap, namespace: default}, spec: {most: 3}}\n");
        assertThat(text("plan --scale deploy/web=5 --strict")).doesNotContain("Assumed", "BLOCKED");

        snapshot();

        assertThat(text("plan -f NEW")).contains("[policy-denied]", "app is \"api\"");
        assertThat(text("plan --scale deploy/web=5"))
                .contains("capped admits what is written (it depends on a value that the snapshot hides)")
                .doesNotContain("BLOCKED");
    }

    @Test
    void noFixTakesAWorkloadOutOfAPolicysReach() throws IOException {
        denying("CREATE", "pods", "false");
        assertThat(text("plan -f NEW"))
                .contains("[policy-denied]")
                .doesNotContain("(proven", "kubectl patch", "kubectl delete");
    }

    @Test
    void mutationsArePlacedAndFilledIn() throws IOException {
        mutating(
                "sidecar",
                "ApplyConfiguration",
                "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'proxy', image: 'proxy:1'}]}}");
        mutating(
                "pool",
                "JSONPatch",
                "[JSONPatch{op: 'add', path: '/spec/nodeSelector/' + jsonpatch.escapeKey('pool'), value: 'old'}]");
        denying(
                "CREATE",
                "pods",
                "object.spec.containers.size() == 2 && object.spec.containers.all(c, has(c.imagePullPolicy) && has(c.volumeMounts))");
        assertThat(run("plan -f NEW --strict --save " + shop.dump()).exit()).isZero();
        policies.setLength(0);

        // The live pods now have the sidecar, which must not be given twice.
        assertThat(text("plan --scale deploy/api=3"))
                .contains("MutatingAdmissionPolicy pool")
                .doesNotContain("Duplicate");
    }

    @Test
    void anAtomicFieldCannotBeApplied() throws IOException {
        mutating("pool", "ApplyConfiguration", "Object{spec: Object.spec{nodeSelector: {'pool': 'old'}}}");
        assertThat(text("plan -f NEW"))
                .contains("[policy-broken]", "may not mutate atomic arrays, maps or structs: .spec.nodeSelector");
    }

    @Test
    void onlyAClusterWithPoliciesLoadsCel() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        List<String> loaded = Collections.synchronizedList(new ArrayList<>());
        try (URLClassLoader fresh = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            var berth = fresh.loadClass(Run.class.getName()).getDeclaredMethod("berth", String[].class);
            berth.setAccessible(true);
            List<String> plan =
                    new ArrayList<>(List.of("plan", "-f", shop.file("new.yaml", NEW), "--from", shop.dump()));

            berth.invoke(null, (Object) plan.toArray(String[]::new));
            assertThat(loaded).noneMatch(name -> name.startsWith("dev.cel.") || name.startsWith("com.google."));

            denying("CREATE", "pods", "true");
            plan.addAll(List.of("--from", shop.file("policies.yaml", policies.toString())));
            berth.invoke(null, (Object) plan.toArray(String[]::new));
            assertThat(loaded).anyMatch(name -> name.startsWith("dev.cel."));
        }
    }
}
