package dev.berth.engine.plugins.customresources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Canonical;
import dev.berth.engine.core.schema.Mismatch;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.SchemaSource;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.ApiException.Cause;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.remedy.ManualRefusal;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a custom resource to its definition, and says where that is not known. */
public final class CustomResources implements AdmissionPlugin, Assumer, SchemaSource, Guarantor {
    /** After one of these, a value may not be of the type or the size that a CEL rule counts on. */
    private static final List<String> BLOCKING = List.of(
            "FieldValueNotSupported",
            "FieldValueRequired",
            "FieldValueTooLong",
            "FieldValueTooMany",
            "FieldValueTypeInvalid");

    /** Fills in defaults, and keeps the status out of a write to the object where it has its own subresource. */
    @Override
    public void mutate(AdmissionRequest request) {
        if (!CustomDefinition.isCustom(request.kind())) {
            return;
        }
        KubeObject object = request.object();
        KubeObject old = request.oldObject();
        CustomDefinition definition = CustomDefinition.of(request.cluster(), object.kind());
        JsonObject version = definition == null ? null : definition.versionOf(object);
        if (version == null) {
            boolean isKnown = definition != null
                    || request.cluster()
                            .coverage()
                            .hasListed(CustomDefinition.KIND, CustomDefinition.partFor(object.kind()));
            if (isKnown && request.changesContent()) {
                request.refuse(unserved(object, definition));
            }
        } else if (version.has("schema")) {
            JsonObject json = version.object("subresources").has("status")
                    ? object.json()
                            .with("status", old == null ? null : old.json().get("status"))
                    : object.json();
            Type type = CustomDefinition.typeOf(version);
            List<String> unknown = unknownFields(json, type);
            unknown.removeAll(old == null ? List.of() : unknownFields(old.json(), type));
            if (!unknown.isEmpty()) {
                request.refuse(undecodable(object, version, unknown));
            }
            request.replace(object.kind().view(Canonical.of(json, type)));
        }
    }

    @Override
    public void validate(AdmissionRequest request) {
        if (CustomDefinition.isCustom(request.kind()) && request.changesContent()) {
            violations(request.cluster(), request.oldObject(), request.object())
                    .forEach(cause -> request.refuse(new Invalid(cause)));
        }
    }

    /** What the object's schema and its CEL rules hold against it. None, where the schema is not known. */
    public static List<Cause> violations(Cluster cluster, @Nullable KubeObject stored, KubeObject object) {
        Place root = rootOf(cluster, stored, object);
        if (root == null) {
            return List.of();
        }
        List<Cause> causes = SchemaRules.violations(root);
        if (causes.stream().noneMatch(cause -> BLOCKING.contains(cause.reason()))) {
            causes.addAll(new CelRules(root).causes);
        } else if (CelRules.existIn(root.schema())) {
            causes.add(new Cause(
                    SchemaRules.INVALID,
                    "Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation",
                    "<nil>"));
        }
        return causes;
    }

    @Override
    public void ofWrite(Write write, Premises premises) {
        KubeObject object = write.object();
        if (!write.byUser() || write.removes() || !CustomDefinition.isCustom(object.kind())) {
            return;
        }
        Cluster observed = premises.gains().observed();
        KubeObject stored = observed.get(object.key());
        Place root = rootOf(premises.cluster(), stored, object);
        if (root == null) {
            // A plugin that declares a kind has rules of its own.
            if (observed.controlPlane().declarationOf(object.kind()) == null) {
                premises.assume(Assumption.ofKind(object.kind(), Assumption.Why.DEFINITION_UNSEEN, ""));
            }
            return;
        }
        CelRules rules = new CelRules(root);
        rules.undecided.forEach(
                field -> premises.assume(new Assumption(object.key(), Assumption.Why.RULE_UNDECIDED, field)));
        boolean isUnseen = stored == null
                ? CustomDefinition.of(observed, object.kind()) != null && !KindSpec.isListed(observed, object.key())
                : stored.isOutline();
        if (rules.hasTransitions && isUnseen) {
            premises.assume(new Assumption(object.key(), Assumption.Why.STORED_UNSEEN));
        }
    }

    @Override
    public @Nullable Type schemaOf(Cluster cluster, KubeObject object) {
        CustomDefinition definition =
                CustomDefinition.isCustom(object.kind()) ? CustomDefinition.of(cluster, object.kind()) : null;
        JsonObject version = definition == null ? null : definition.versionOf(object);
        return version == null || !version.has("schema") ? null : CustomDefinition.typeOf(version);
    }

    private static @Nullable Place rootOf(Cluster cluster, @Nullable KubeObject stored, KubeObject object) {
        Type type = new CustomResources().schemaOf(cluster, object);
        if (type == null) {
            return null;
        }
        return Place.root(
                object.json(), stored == null || stored.isOutline() ? null : Canonical.of(stored.json(), type), type);
    }

    private static List<String> unknownFields(JsonObject json, Type type) {
        return SchemaCheck.of(json, type).stream()
                .filter(mismatch -> mismatch.problem() == Mismatch.Problem.UNKNOWN_FIELD)
                .map(Mismatch::serverMessage)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** As kubectl and every server-side apply are answered. A client that is less strict has them pruned before this. */
    private static Refusal undecodable(KubeObject object, JsonObject version, List<String> unknown) {
        String kind = object.kind().name();
        String message = kind + " in version \"" + version.string("name") + "\" cannot be handled as a " + kind
                + ": strict decoding error: " + String.join(", ", unknown);
        return new ManualRefusal(
                message,
                denial -> ApiException.badRequest(message),
                "correct the field's name, or update the CustomResourceDefinition first");
    }

    private static Refusal unserved(KubeObject object, @Nullable CustomDefinition definition) {
        String message = "no matches for kind \"" + object.kind().name() + "\" in version \""
                + object.json().string("apiVersion") + "\"; ensure CRDs are installed first";
        return new ManualRefusal(
                message,
                denial -> new ApiException(404, ApiException.NO_SUCH_KIND, message),
                definition == null
                        ? "install its CustomResourceDefinition first; `helm template` prints a chart's own only with --include-crds"
                        : "use a version that " + definition.name() + " serves");
    }
}
