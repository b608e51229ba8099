package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonContainer;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.patch.FieldManager;
import dev.berth.engine.core.patch.JsonPatch;
import dev.berth.engine.core.patch.PatchException;
import dev.berth.engine.core.schema.Mismatch;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Defaults;
import dev.berth.engine.framework.cel.Result;
import dev.berth.engine.framework.cel.Unknown;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the mutating policies. If they change the object, the earlier plugins and the policies that ask for it run once more. */
public final class MutatingAdmissionPolicy implements AdmissionPlugin, Guarantor {
    private static final String GATE = "MutatingAdmissionPolicy";
    private static final Pattern OF_TEMPLATE = Pattern.compile("/(spec|metadata/labels|metadata/annotations)(/.*)?");

    /** A real cluster that holds such a policy has the gate on, whatever berth was told. */
    static boolean isEnabled(Cluster cluster) {
        return cluster.hasGate(GATE) || !cluster.coverage().simulated();
    }

    @Override
    public void mutate(AdmissionRequest request) {
        List<Rule> rules = request.read(Rules::mutating)
                .about(request.kind(), Attempt.operationOf(request), request.subresource());
        if (rules.isEmpty()
                || request.subresource().equals(Write.SCALE)
                || !request.read(MutatingAdmissionPolicy::isEnabled)) {
            return;
        }
        List<Rule> invoked = new ArrayList<>();
        boolean isChanged = false;
        for (Rule rule : rules) {
            JsonObject before = seen(request);
            if (apply(rule, request) && rule.policy.isReinvoked()) {
                invoked.add(rule);
            }
            isChanged |= !seen(request).equals(before);
        }
        if (isChanged) {
            request.reinvokeThoseBefore(this);
            invoked.forEach(rule -> apply(rule, request));
        }
    }

    /** What berth would have to know to tell what the rule does to the request; null if nothing. */
    static @Nullable Unknown doubtAbout(Rule rule, Attempt attempt) {
        Params params = Params.of(rule, attempt);
        if (params != null && params.unread() != null) {
            return new Unknown(params.unread().plural() + " that were not read");
        }
        for (Object each : valuesOf(params)) {
            Run run = new Run(rule.policy, attempt.variables(each));
            if (run.match().isPossible()) {
                rule.policy.mutations().forEach(mutation -> run.of(mutation.source()));
                Unknown doubt = run.doubt != null ? run.doubt : attempt.doubtAbout(rule);
                if (doubt != null) {
                    return doubt;
                }
            }
        }
        return null;
    }

    private static List<Object> valuesOf(@Nullable Params params) {
        return params == null
                ? List.of(JsonNull.NULL)
                : params.found().stream().map(Params::valueOf).toList();
    }

    /** Says whether the rule matched. */
    private static boolean apply(Rule rule, AdmissionRequest request) {
        Attempt attempt = Attempt.of(request, true);
        if (!attempt.isMatchedBy(rule) || attempt.doubtAbout(rule) != null) {
            return false;
        }
        Params params = Params.of(rule, attempt);
        if (params != null && !params.fault().isEmpty()) {
            fail(Broken.binding(rule, params), request);
        }
        boolean matched = false;
        for (Object each : valuesOf(params)) {
            Run conditions = new Run(rule.policy, Attempt.of(request, true).variables(each));
            Run.Match match = conditions.match();
            if (match.fault() != null && conditions.doubt == null) {
                fail(Broken.expression(rule, match.fault(), attempt), request);
            } else if (match.isPossible() && conditions.doubt == null) {
                matched = true;
                rule.policy.mutations().forEach(mutation -> apply(rule, mutation, each, request));
            }
        }
        return matched;
    }

    private static void apply(Rule rule, Policy.Clause mutation, Object params, AdmissionRequest request) {
        Attempt attempt = Attempt.of(request, true);
        Result result = new Run(rule.policy, attempt.variables(params)).of(mutation.source());
        if (result.isError()) {
            fail(Broken.expression(rule, new Run.Fault(mutation, result), attempt), request);
        } else if (result.unknown() == null) {
            try {
                String undecodable = patch(result.json(), mutation.isJsonPatch(), request);
                if (!undecodable.isEmpty()) {
                    fail(Broken.patch(rule, mutation, undecodable, attempt), request);
                }
            } catch (PatchException | InvalidValueException unfit) {
                fail(
                        Broken.patch(
                                rule,
                                mutation,
                                (mutation.isJsonPatch() ? "JSON Patch: " : "error applying patch: ")
                                        + unfit.getMessage(),
                                attempt),
                        request);
            }
        }
    }

    /** Empty, or why the server cannot decode the result. */
    private static String patch(@Nullable Json patch, boolean isJsonPatch, AdmissionRequest request) {
        Pod shared = pathsOf(patch).allMatch(OF_TEMPLATE.asMatchPredicate()) ? request.newPod() : null;
        KubeObject target = shared == null ? request.object() : shared;
        JsonObject patched;
        if (isJsonPatch && patch instanceof JsonArray operations) {
            patched = jsonPatched(target.json(), operations);
        } else if (!isJsonPatch && patch instanceof JsonObject configuration) {
            Type type = Schema.typeOf(target.json());
            List<String> atomic = atomicParts(configuration, type, "").toList();
            if (!atomic.isEmpty()) {
                throw new PatchException("invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: "
                        + String.join(", ", atomic));
            }
            patched = FieldManager.merged(target.json(), configuration, type);
        } else {
            throw new PatchException(
                    "the expression does not give " + (isJsonPatch ? "a list of JSONPatch" : "an Object"));
        }
        List<Mismatch> earlier = SchemaCheck.of(target.json(), Schema.typeOf(target.json()));
        for (Mismatch mismatch : SchemaCheck.of(patched, Schema.typeOf(patched))) {
            if (earlier.stream().noneMatch(old -> old.path().equals(mismatch.path()))
                    && !mismatch.mayBeNewIn(request.controlPlane().release())) {
                return undecodable(mismatch, isJsonPatch);
            }
        }
        KubeObject filled = Defaults.apply(
                request.read(Cluster::controlPlane), target.kind().view(patched));
        if (shared == null) {
            request.replace(filled);
        } else {
            request.replacePod(Kinds.POD.cast(filled));
        }
        return "";
    }

    private static String undecodable(Mismatch mismatch, boolean isJsonPatch) {
        boolean isUnknown = mismatch.problem() == Mismatch.Problem.UNKNOWN_FIELD;
        if (isJsonPatch) {
            return Broken.INTERNAL + (isUnknown ? "strict decoding error: " : "") + mismatch.serverMessage();
        }
        return "error applying patch: failed to convert patch object to typed object: ." + mismatch.path() + ": "
                + (isUnknown ? "field not declared in schema" : mismatch.detail());
    }

    /** A test that fails leaves the object as it was, and is no error. */
    private static JsonObject jsonPatched(JsonObject target, JsonArray operations) {
        JsonObject patched = target;
        for (Json operation : operations) {
            try {
                patched = JsonPatch.apply(patched, JsonArray.EMPTY.plus(operation));
            } catch (PatchException unfit) {
                JsonObject step = operation instanceof JsonObject fields ? fields : JsonObject.EMPTY;
                String path = step.string("path");
                if (step.string("op").equals("test")) {
                    return target;
                }
                throw switch (step.string("op")) {
                    case "add", "replace" ->
                        new PatchException(step.string("op") + " operation does not apply: doc is missing path: "
                                + Json.of(path) + ": missing value");
                    case "remove" ->
                        new PatchException(
                                "error in remove for path: '" + path + "': Unable to remove nonexistent key: "
                                        + path.substring(path.lastIndexOf('/') + 1) + ": missing value");
                    default -> unfit;
                };
            }
        }
        return patched;
    }

    private static Stream<String> pathsOf(@Nullable Json patch) {
        if (patch instanceof JsonObject configuration) {
            return Stream.concat(
                    configuration.without("metadata").keys().stream().map(key -> "/" + key),
                    configuration.object("metadata").keys().stream().map(key -> "/metadata/" + key));
        }
        return patch instanceof JsonArray operations
                ? operations.objects().stream()
                        .flatMap(step -> Stream.of(step.string("path"), step.string("from", "/spec")))
                : Stream.empty();
    }

    private static Stream<String> atomicParts(Json value, Type type, String path) {
        if (value instanceof JsonContainer && type.form() != Type.Form.ANY && type.isAtomic()) {
            return Stream.of(path);
        }
        if (value instanceof JsonArray items) {
            return IntStream.range(0, items.size())
                    .boxed()
                    .flatMap(i -> atomicParts(items.get(i), type.element(), path + "[" + i + "]"));
        }
        return value instanceof JsonObject object
                ? IntStream.range(0, object.size())
                        .boxed()
                        .flatMap(i -> atomicParts(
                                object.valueAt(i), type.fieldOrAny(object.keyAt(i)), path + "." + object.keyAt(i)))
                : Stream.empty();
    }

    private static void fail(Broken broken, AdmissionRequest request) {
        if (broken.isFatal() || !broken.rule().policy.ignoresFailure()) {
            request.refuse(broken);
        }
    }

    private static JsonObject seen(AdmissionRequest request) {
        Pod pod = request.newPod();
        return (pod == null ? request.object() : pod).json();
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        return Rules.mutating(turnover.cluster()).ignore(turnover.requests());
    }
}
