package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What berth did not read or evaluate reaches every command, and only where it could change the answer. */
class AssumptionsTest {
    private static final String BEFORE_PODS = "2020-01-01T00:00:00Z";
    private static final String AFTER_PODS = "2030-01-01T00:00:00Z";
    private static final String NEW = Shop.WEB.replace("web", "api").replace("replicas: 4", "replicas: 1");

    private Shop shop;
    private final List<String> more = new ArrayList<>();

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        shop = Shop.in(folder);
    }

    private static String rule(String operation, String resource) {
        return "{operations: ['%s'], apiGroups: ['*'], apiVersions: ['*'], resources: ['%s']}"
                .formatted(operation, resource);
    }

    private void add(String kind, String name, String created, String rest) throws IOException {
        more.add("--from");
        more.add(shop.file(
                kind + name + ".yaml",
                "{apiVersion: admissionregistration.k8s.io/%s, kind: %s, metadata: {name: %s, uid: u, creationTimestamp: '%s'}, %s}"
                        .formatted(kind.startsWith("MutatingAdm") ? "v1beta1" : "v1", kind, name, created, rest)));
    }

    private void policy(String created, String constraints, String binding) throws IOException {
        add(
                "ValidatingAdmissionPolicy",
                "rules",
                created,
                "spec: {matchConstraints: {%s}, validations: [{expression: 'request.userInfo.username == \"ann\"'}]}"
                        .formatted(constraints));
        add("ValidatingAdmissionPolicyBinding", "rules", created, "spec: {%s}".formatted(binding));
    }

    private void denying(String created, String operation, String resource) throws IOException {
        policy(
                created,
                "resourceRules: [" + rule(operation, resource) + "]",
                "policyName: rules, validationActions: [Deny]");
    }

    private void webhook(String type, String name, String created, String operation, String resource)
            throws IOException {
        add(
                type + "WebhookConfiguration",
                name,
                created,
                "webhooks: [{name: hook.example.com, rules: [%s]}]".formatted(rule(operation, resource)));
    }

    /** NEW stands for a manifest of another workload, and CHANGED for one of web with another image. */
    private Run run(String command) throws IOException {
        List<String> words = new ArrayList<>();
        for (String word : command.split(" ")) {
            words.add(
                    switch (word) {
                        case "NEW" -> shop.file("new.yaml", NEW);
                        case "CHANGED" -> shop.file("changed.yaml", Shop.WEB.replace("image: web", "image: web2"));
                        default -> word;
                    });
        }
        words.addAll(List.of("--from", shop.dump()));
        words.addAll(more);
        Run run = Run.berth(words.toArray(String[]::new));
        assertThat(run.exit()).as(run.err()).isLessThan(ExitCode.BAD_INPUT);
        return run;
    }

    private static List<String> assumptions(JsonObject holder) {
        return holder.objects("assumptions").stream()
                .map(each ->
                        each.string("reason") + " " + each.string("subject").replace("/*", ""))
                .toList();
    }

    /** Also holds the exit status to them. */
    private String assumed(String command) throws IOException {
        Run run = run(command + " --strict -o json");
        List<String> found = assumptions(JsonText.parseObject(run.out()));
        assertThat(run.exit()).as(run.out()).isEqualTo(found.isEmpty() ? 0 : 1);
        return String.join(", ", found);
    }

    /** Makes the dump a plain List, as kubectl prints one, of these of its objects. */
    private void keep(Predicate<String> kinds) throws IOException {
        List<JsonObject> items = JsonText.parseObject(Files.readString(Path.of(shop.dump()))).objects("items").stream()
                .filter(item -> kinds.test(item.string("kind")))
                .toList();
        Files.writeString(
                Path.of(shop.dump()),
                JsonObject.of("apiVersion", "v1", "kind", "List", "items", items)
                        .toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE | deployments       | plan -f NEW               | true
            UPDATE | deployments       | plan -f NEW               | false
            UPDATE | deployments       | plan -f CHANGED           | true
            UPDATE | deployments       | plan --scale deploy/web=5 | false
            UPDATE | deployments/scale | plan --scale deploy/web=5 | true
            UPDATE | */scale           | plan -f CHANGED           | false
            CREATE | replicasets       | plan -f CHANGED           | true
            CREATE | pods              | plan --scale deploy/web=5 | true
            CREATE | pods              | plan --scale deploy/web=3 | false
            DELETE | pods              | plan --scale deploy/web=3 | true
            CREATE | pods/eviction     | plan --drain a            | true
            CREATE | pods/eviction     | plan --scale deploy/web=3 | false
            CREATE | pods/binding      | plan -f NEW               | true
            UPDATE | pods/status       | plan -f NEW               | true
            UPDATE | '*/status'        | plan -f NEW               | true
            UPDATE | jobs/status       | plan -f NEW               | false
            UPDATE | nodes             | plan --cordon a           | true
            *      | */*               | plan --cordon a           | true
            *      | services          | plan -f NEW               | false
            """)
    void aPolicyCountsOnlyIfItMatchesAWriteThatWasPlayed(String operation, String resource, String plan, boolean counts)
            throws IOException {
        denying(AFTER_PODS, operation, resource);
        assertThat(assumed(plan)).isEqualTo(counts ? "may-refuse ValidatingAdmissionPolicy/rules" : "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | matchPolicy: Exact | policyName: rules, validationActions: [Deny, Audit]
            false | matchPolicy: Exact | policyName: rules, validationActions: [Warn]
            false | matchPolicy: Exact | policyName: other, validationActions: [Deny]
            true  | objectSelector: {matchLabels: {app: api}} | policyName: rules, validationActions: [Deny]
            false | objectSelector: {matchLabels: {app: web}} | policyName: rules, validationActions: [Deny]
            false | namespaceSelector: {matchLabels: {team: x}} | policyName: rules, validationActions: [Deny]
            false | excludeResourceRules: [POD] | policyName: rules, validationActions: [Deny]
            true  | matchPolicy: Exact | policyName: rules, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}}
            false | matchPolicy: Exact | policyName: rules, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {team: x}}}
            false | matchPolicy: Exact | policyName: rules, validationActions: [Deny], matchResources: {excludeResourceRules: [POD]}
            """)
    void constraintsAndBindingsNarrowAPolicy(boolean counts, String constraints, String binding) throws IOException {
        String pods = rule("CREATE", "pods");
        policy(
                AFTER_PODS,
                "resourceRules: [" + pods + "], " + constraints.replace("POD", pods),
                binding.replace("POD", pods));
        assertThat(assumed("plan -f NEW")).isEqualTo(counts ? "may-refuse ValidatingAdmissionPolicy/rules" : "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mutating   | true  | plan --scale deploy/web=5 | false
            Mutating   | false | plan --scale deploy/web=5 | true
            Mutating   | true  | plan -f CHANGED           | false
            Mutating   | true  | plan -f NEW               | true
            Validating | true  | plan --drain a            | false
            Validating | true  | plan --restart deploy/web | false
            Validating | false | plan --drain a            | true
            Validating | true  | plan -f CHANGED           | true
            Policy     | true  | plan --scale deploy/web=5 | false
            Policy     | true  | plan -f CHANGED           | true
            """)
    void aLivePodShowsWhatAnOlderHookDoesToItsLike(String type, boolean isOlder, String plan, boolean counts)
            throws IOException {
        String created = isOlder ? BEFORE_PODS : AFTER_PODS;
        if (type.equals("Policy")) {
            denying(created, "CREATE", "pods");
        } else {
            webhook(type, "mesh", created, "CREATE", "pods");
        }
        assertThat(!assumed(plan).isEmpty()).isEqualTo(counts);
    }

    @Test
    void aLivePodDoesNotShowWhatANewAnnotationAsksFor() throws IOException {
        webhook("Mutating", "mesh", BEFORE_PODS, "CREATE", "pods");
        String optedIn = shop.file("in.yaml", Shop.WEB.replace("annotations: {", "annotations: {mesh/inject: 'yes', "));
        assertThat(assumed("plan -f " + optedIn)).isEqualTo("may-change MutatingWebhookConfiguration/mesh");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan -f NEW",
                "plan -f CHANGED",
                "plan --drain a",
                "plan --label a team=x",
                "capacity deploy/web",
                "where -f NEW"
            })
    void whatAManagedClusterComesWithIsNoAssumption(String command) throws IOException {
        webhook("Mutating", "pod-identity-webhook", AFTER_PODS, "CREATE", "pods");
        webhook("Validating", "warden-validating.config.common-webhooks.networking.gke.io", AFTER_PODS, "*", "*");
        webhook("Validating", "aks-node-validating-webhook", AFTER_PODS, "UPDATE", "nodes");
        assertThat(assumed(command)).isEmpty();
    }

    @Test
    void aStockWebhookStillCountsForWhatItProtects() throws IOException {
        webhook("Validating", "aks-node-validating-webhook", AFTER_PODS, "UPDATE", "nodes");
        assertThat(assumed("plan --label a pool-"))
                .isEqualTo("may-refuse ValidatingWebhookConfiguration/aks-node-validating-webhook");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan -f NEW",
                "capacity deploy/web",
                "capacity -f NEW",
                "where -f NEW",
                "where deploy/web",
                "audit"
            })
    void everyCommandShowsItAndFailsStrict(String command) throws IOException {
        denying(AFTER_PODS, "CREATE", "pods");

        assertThat(assumed(command)).isEqualTo("may-refuse ValidatingAdmissionPolicy/rules");
        Run text = run(command);
        assertThat(text.exit()).isZero();
        assertThat(Shop.flat(text.out()))
                .containsOnlyOnce("Assumed: ValidatingAdmissionPolicy rules admits")
                .doesNotContain("would be stuck", "No risk", "not-modelled");
    }

    @ParameterizedTest
    @CsvSource({
        "markdown, Assumed: ValidatingAdmissionPolicy",
        "html, ValidatingAdmissionPolicy rules admits",
        "junit, <failure"
    })
    void everyFormatShowsIt(String format, String words) throws IOException {
        denying(AFTER_PODS, "CREATE", "pods");
        assertThat(run("plan -f NEW --strict -o " + format).out())
                .containsOnlyOnce(words)
                .doesNotContain("would be stuck");
    }

    @ParameterizedTest
    @CsvSource({
        "fix, deployments, unproven",
        "why, deployments, unproven",
        "fix, pods, unproven",
        "fix, services, proven"
    })
    void aFixIsProvenExactlyWhenItsPlanPassesStrict(String command, String resource, String proof) throws IOException {
        run("plan -f " + shop.file("typo.yaml", NEW.replace("disk: ssd", "disk: SSD")) + " --save " + shop.dump());
        denying(BEFORE_PODS, "*", resource);

        JsonObject report =
                JsonText.parseObject(run(command + " deploy/api -o json").out());
        JsonObject fix = report.objects("findings").get(0).objects("fixes").get(0);

        assertThat(fix.string("summary")).contains("disk=ssd");
        assertThat(fix.string("proof")).isEqualTo(proof);
        assertThat(assumptions(fix)).isEqualTo(assumptions(report)).hasSize(proof.equals("proven") ? 0 : 1);
        assertThat(assumed("plan -f NEW")).isEqualTo(String.join(", ", assumptions(fix)));
    }

    @Test
    void aSnapshotKeepsWhatDecidesWhetherAPolicyMatches() throws IOException {
        denying(AFTER_PODS, "CREATE", "deployments");
        add(
                "MutatingAdmissionPolicy",
                "pin",
                AFTER_PODS,
                "spec: {failurePolicy: Fail, matchConstraints: {resourceRules: [%s]}, mutations: [{patchType: JSONPatch, jsonPatch: {expression: 'request.userInfo.groups'}}]}"
                        .formatted(rule("CREATE", "pods")));
        add("MutatingAdmissionPolicyBinding", "pin", AFTER_PODS, "spec: {policyName: pin}");
        Files.writeString(Path.of(shop.dump()), run("snapshot -A -o -").out());
        more.clear();

        assertThat(assumed("plan -f NEW"))
                .isEqualTo("may-refuse ValidatingAdmissionPolicy/rules, may-change MutatingAdmissionPolicy/pin");
    }

    @Test
    void onlyAnInputThatKnowsWhatWasReadProvesThatThereIsNoBudget() throws IOException {
        assertThat(assumed("plan --drain a")).isEmpty();

        keep(kind -> true);
        assertThat(assumed("plan -f NEW")).isEmpty();
        assertThat(assumed("plan --fail a")).isEmpty();
        for (String passingOn : List.of("plan --save ", "snapshot -A -o ")) {
            assertThat(assumed("audit")).isEqualTo("not-shown PodDisruptionBudget");
            run(passingOn + shop.dump());
            assertThat(assumed("plan --drain a")).isEqualTo("not-shown PodDisruptionBudget");
        }
    }

    @Test
    void anEmptyTypedListProvesIt() throws IOException {
        keep(kind -> true);
        more.addAll(List.of(
                "--from",
                shop.file(
                        "pdb.json",
                        "{\"apiVersion\":\"policy/v1\",\"kind\":\"PodDisruptionBudgetList\",\"items\":[]}")));
        assertThat(assumed("plan --drain a")).isEmpty();
    }

    @Test
    void aDumpOfAFewKindsProvesLittle() throws IOException {
        run("plan -f " + shop.file("ns.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: old}}") + " --save "
                + shop.dump());
        keep(List.of("Namespace", "Node", "Pod", "Deployment", "ReplicaSet")::contains);

        assertThat(assumed("plan --scale deploy/web=5"))
                .contains("not-shown ResourceQuota", "not-shown LimitRange", "not-shown MutatingWebhookConfiguration")
                .doesNotContain("PodDisruptionBudget", "PersistentVolume", "PriorityClass");
        assertThat(assumed("plan --delete namespace/old")).contains("not-shown PersistentVolumeClaim");
    }

    @ParameterizedTest
    @CsvSource({"v1.33.2-eks, ''", "v1.37.0, ''", "v1.99.0, newer-release Release/1.99"})
    void onlyANewerReleaseIsAnAssumption(String version, String expected) throws IOException {
        Files.writeString(
                Path.of(shop.dump()),
                run("snapshot -A -o -")
                        .out()
                        .replaceFirst("\"kubernetesVersion\":\"[^\"]*\"", "\"kubernetesVersion\":\"" + version + "\""));
        assertThat(assumed("plan -f NEW")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeSelector: {disk: ssd} | schedulerName: gang | other-scheduler Scheduler/gang
            metadata: {name: api} | metadata: {name: api, ownerReferences: [{apiVersion: x.io/v1, kind: Db, name: db, uid: d, controller: true}]} | operator-may-undo Db/default/db
            """)
    void whatElseIsNotModelledIsRecordedToo(String field, String replacement, String expected) throws IOException {
        assertThat(assumed("plan -f " + shop.file("other.yaml", NEW.replace(field, replacement))))
                .isEqualTo(expected);
    }

    @Test
    void aGuessedClockIsSaidAndCanBeSet() throws IOException {
        assertThat(run("why").out()).doesNotContain("--now");
        keep(kind -> true);
        assertThat(run("why").out()).contains("guesses", "--now");

        JsonObject report = JsonText.parseObject(
                run("why -o json --now 2027-03-04T06:06:07+01:00").out());
        assertThat(report.string("time")).isEqualTo("2027-03-04T05:06:07Z");
        assertThat(report.strings("notes")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "why",
                "where",
                "fix",
                "plan",
                "capacity",
                "audit",
                "snapshot -o -",
                "serve --write-kubeconfig unused"
            })
    void aTimeThatIsNoneIsRefused(String command) {
        Run run = shop.run(command, "--now", "yesterday");
        assertThat(run.exit()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).contains("--now takes a date");
    }
}
