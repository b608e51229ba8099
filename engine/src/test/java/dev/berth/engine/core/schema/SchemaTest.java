package dev.berth.engine.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest {
    private static JsonObject pod(String spec) {
        return Fixtures.tree("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: " + spec + "}");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            misspelt        | {nodeSelecter: {}}                       | spec.nodeSelecter: unknown field; did you mean "nodeSelector"?
            wrong case      | {containers: [{Image: a}]}               | spec.containers[0].Image: unknown field; did you mean "image"?
            too deep        | {containers: [{tolerations: []}]}        | spec.containers[0].tolerations: unknown field; it belongs under spec
            too shallow     | {containers: [{limits: {}}]}             | spec.containers[0].limits: unknown field; it belongs under spec.containers[0].resources
            beside          | {labels: {}}                             | spec.labels: unknown field; it belongs under metadata
            like nothing    | {colour: red}                            | spec.colour: unknown field
            quoted number   | {priority: '3'}                          | spec.priority: expected an integer, found the string "3"; remove the quotes
            too large       | {priority: 3000000000}                   | spec.priority: expected an integer that fits int32, found the number 3000000000
            bare boolean    | {nodeSelector: {ssd: true}}              | spec.nodeSelector.ssd: expected a string, found the boolean true; put it in quotes
            no dash         | {tolerations: {key: a}}                  | spec.tolerations: expected a list, found a mapping; start each item with "- "
            bytes unit      | {overhead: {memory: 1GB}}                | spec.overhead.memory: "1GB" is not a quantity; write 1Gi or 1G
            no quantity     | {overhead: {cpu: lots}}                  | spec.overhead.cpu: "lots" is not a quantity, such as 500m, 2 or 1Gi
            """)
    void namesEachMismatch(String name, String spec, String expected) {
        assertThat(SchemaCheck.of(pod(spec))).map(Mismatch::toString).containsExactly(expected);
    }

    @Test
    void wordsAWrongTypeAsTheServerDoes() {
        assertThat(SchemaCheck.of(pod("{containers: [{env: [{name: a, value: 1}]}]}")))
                .map(Mismatch::serverMessage)
                .containsExactly(
                        "json: cannot unmarshal number into Go struct field EnvVar.spec.containers.env.value of type string");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zeros that mean unset | {hostNetwork: false, nodeName: '', tolerations: [], nodeSelector: {}} | {}
            zeros that are kept   | {priority: 0, enableServiceLinks: false, affinity: {}} | {priority: 0, enableServiceLinks: false, affinity: {}}
            null and unknown      | {affinity: null, colour: red}                    | {}
            quantities            | {overhead: {cpu: 0.5, memory: 1024Mi}}           | {overhead: {cpu: 500m, memory: 1Gi}}
            defaults              | {containers: [{name: a, ports: [{containerPort: 1}]}]} | {containers: [{name: a, resources: {}, ports: [{containerPort: 1, protocol: TCP}]}]}
            """)
    void decodesAsTheServerDoes(String name, String given, String expected) {
        assertThat(Canonical.of(pod(given)).object("spec")).isEqualTo(Fixtures.tree(expected));
    }

    @Test
    void whatRealKubernetesStoredIsValidAndCanonical() {
        for (Path recording : Fixtures.recordings("cases")) {
            for (JsonObject object :
                    Fixtures.read(recording.resolve("snapshot.json")).objects("items")) {
                assertThat(Schema.typeOf(object)).isNotSameAs(Type.ANY);
                assertThat(SchemaCheck.of(object)).isEmpty();
                assertThat(Canonical.of(object)).isEqualTo(withoutNulls(object));
            }
        }
    }

    @Test
    void aCheckThatRemembersFindsEachFaultInEachObjectThatHasIt() {
        JsonObject sound = JsonText.parseObject("""
                {"apiVersion": "v1", "kind": "Pod", "spec": {"nodeName": "a", "overhead": {"cpu": "1"}, "priority": 1}}""");
        List<JsonObject> faulty = List.of(
                sound.withIn("spec", "nodeName", 1),
                sound.withIn("spec", "priority", sound.object("spec").get("nodeName")),
                sound.editIn("spec", "overhead", amounts -> amounts.with("cpu", "1 core")),
                sound.withIn("spec", "nodeNam", "a"),
                sound.with("kind", "Node"));
        var check = SchemaCheck.remembering();
        for (JsonObject each : faulty) {
            assertThat(check.apply(sound)).isEmpty();
            assertThat(check.apply(each).toString())
                    .isNotEqualTo("[]")
                    .isEqualTo(SchemaCheck.of(each).toString());
            assertThat(check.apply(each).toString())
                    .isEqualTo(SchemaCheck.of(each).toString());
        }
    }

    private static JsonObject withoutNulls(JsonObject object) {
        JsonObject result = object;
        for (String key : object.keys()) {
            result = object.get(key) instanceof JsonObject nested
                    ? result.with(key, withoutNulls(nested))
                    : object.has(key) ? result.editEach(key, SchemaTest::withoutNulls) : result.without(key);
        }
        return result;
    }

    @Test
    void agreesWithTheModelledKinds() {
        for (Kind<?> kind : Standard.CONTROL_PLANE.kinds().stream()
                .filter(Standard.CONTROL_PLANE::models)
                .toList()) {
            assertThat(Schema.resource(kind.apiVersion(), kind.name()).shortNames())
                    .isEqualTo(kind.shortNames());
        }
        assertThat(Schema.resource("networking.k8s.io/v1", "IngressClass")
                        .kind()
                        .isNamespaced())
                .isFalse();
    }
}
