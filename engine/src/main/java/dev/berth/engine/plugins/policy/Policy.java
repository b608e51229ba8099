package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Resource;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.state.Cluster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A ValidatingAdmissionPolicy or a MutatingAdmissionPolicy. */
record Policy(KubeObject object) {
    private static final Function<JsonObject, Map<List<String>, List<Clause>>> PARSED =
            spec -> new ConcurrentHashMap<>();

    /** An expression, with the field of the policy that holds it and the entry that it belongs to. */
    record Clause(String field, String source, JsonObject entry) {
        String name() {
            return entry.string("name");
        }

        String message() {
            return entry.string("message").strip();
        }

        String messageExpression() {
            return entry.string("messageExpression");
        }

        String reason() {
            return entry.string("reason", "Invalid");
        }

        boolean isJsonPatch() {
            return entry.has("jsonPatch");
        }
    }

    static boolean isOne(Kind<?> kind) {
        return kind.equals(Kinds.VALIDATING_POLICY) || kind.equals(Kinds.MUTATING_POLICY);
    }

    boolean mutates() {
        return object.kind().equals(Kinds.MUTATING_POLICY);
    }

    boolean ignoresFailure() {
        return object.specJson().string("failurePolicy").equals("Ignore");
    }

    boolean isReinvoked() {
        return object.specJson().string("reinvocationPolicy").equals("IfNeeded");
    }

    /** A kind that berth has seen nothing of is taken to be namespaced. */
    @Nullable
    Kind<?> paramKind(Cluster cluster) {
        if (!takesParams()) {
            return null;
        }
        JsonObject stated = object.specJson().object("paramKind");
        Resource builtIn = Schema.resource(stated.string("apiVersion"), stated.string("kind"));
        Kind<?> kind =
                builtIn != null ? builtIn.kind() : Kinds.of(stated.string("apiVersion"), stated.string("kind"), true);
        return cluster.kinds().stream()
                .filter(kind::equals)
                .findFirst()
                .orElse(cluster.controlPlane().resolve(kind));
    }

    boolean takesParams() {
        return object.specJson().has("paramKind");
    }

    List<Clause> conditions() {
        return clauses("matchConditions", "expression");
    }

    List<Clause> variables() {
        return clauses("variables", "expression");
    }

    List<Clause> validations() {
        return clauses("validations", "expression");
    }

    List<Clause> messages() {
        return clauses("validations", "messageExpression");
    }

    List<Clause> auditAnnotations() {
        return clauses("auditAnnotations", "valueExpression");
    }

    List<Clause> mutations() {
        List<JsonObject> entries = object.specJson().objects("mutations");
        return IntStream.range(0, entries.size())
                .mapToObj(i -> {
                    String type = entries.get(i).has("jsonPatch") ? "jsonPatch" : "applyConfiguration";
                    return new Clause(
                            "spec.mutations[" + i + "]." + type + ".expression",
                            entries.get(i).object(type).string("expression"),
                            entries.get(i));
                })
                .toList();
    }

    private List<Clause> clauses(String list, String field) {
        return !object.specJson().has(list)
                ? List.of()
                : object.specJson().derive(PARSED).computeIfAbsent(List.of(list, field), unused -> parsed(list, field));
    }

    private List<Clause> parsed(String list, String field) {
        List<JsonObject> entries = object.specJson().objects(list);
        return IntStream.range(0, entries.size())
                .filter(i -> entries.get(i).has(field))
                .mapToObj(i -> new Clause(
                        "spec." + list + "[" + i + "]." + field, entries.get(i).string(field), entries.get(i)))
                .toList();
    }
}
