package dev.berth.engine.framework.admission.validation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Names, labels, annotations, owners, finalizers and label selectors. */
public final class MetadataRules {
    private static final int MOST_ANNOTATION_BYTES = 256 * 1024;
    private static final Set<String> BUILT_IN_FINALIZERS = Set.of("kubernetes", "orphan", "foregroundDeletion");

    private MetadataRules() {}

    static void check(Field metadata, Kind<?> kind) {
        Format format = (kind.equals(Kinds.SERVICE) && metadata.hasGate("RelaxedServiceNameValidation"))
                ? Format.DNS_LABEL
                : nameFormat(kind);
        Field prefix = metadata.get("generateName");
        if (prefix.isSet()) {
            // A prefix may end in a dash.
            format.faults(prefix.text().endsWith("-") ? prefix.text() + "a" : prefix.text())
                    .forEach(prefix::invalid);
        } else if (metadata.get("name").text().isEmpty()) {
            metadata.get("name").required("name or generateName is required");
        }
        metadata.get("name").matchesIfStated(format);
        // A Job without labels shows its template's, which are checked there.
        if (!kind.equals(Kinds.JOB)
                || metadata.get("labels")
                        .differsFrom(metadata.root().object().at("spec", "template", "metadata", "labels"))) {
            labels(metadata.get("labels"));
        }
        annotations(metadata.get("annotations"));
        owners(metadata.get("ownerReferences"));
        finalizers(metadata.get("finalizers"), kind.group().isEmpty());
    }

    static void checkUpdate(Field metadata, KubeObject before) {
        if (before.isTerminating()) {
            SortedSet<String> added = new TreeSet<>(metadata.object().strings("finalizers"));
            added.removeAll(before.finalizers());
            if (!added.isEmpty()) {
                metadata.get("finalizers")
                        .forbidden(
                                "no new finalizers can be added if the object is being deleted, found new finalizers []string{\""
                                        + String.join("\", \"", added) + "\"}");
            }
        }
    }

    public static void labels(Field labels) {
        new Labels(labels.object()).forEach((key, value) -> {
            labels.holding(key).matches(Format.QUALIFIED_NAME);
            labels.holding(value).matches(Format.LABEL_VALUE);
        });
    }

    static void annotations(Field annotations) {
        long size = 0;
        for (String key : annotations.object().keys()) {
            Format.QUALIFIED_NAME.faults(key.toLowerCase(Locale.ROOT)).forEach(annotations.holding(key)::invalid);
            size += key.length() + annotations.object().string(key).getBytes(StandardCharsets.UTF_8).length;
        }
        if (size > MOST_ANNOTATION_BYTES) {
            annotations.tooLong(MOST_ANNOTATION_BYTES);
        }
    }

    public static void selector(Field selector) {
        labels(selector.get("matchLabels"));
        for (Field expression : selector.get("matchExpressions").items()) {
            if (!operands(expression)) {
                expression.get("operator").invalid("not a valid selector operator");
            }
            expression.get("key").matches(Format.QUALIFIED_NAME);
            expression.get("values").items().forEach(value -> value.matches(Format.LABEL_VALUE));
        }
    }

    /** Checks the values of In, NotIn, Exists and DoesNotExist, and tells whether the operator is one of those. */
    static boolean operands(Field expression) {
        Field values = expression.get("values");
        switch (expression.get("operator").text()) {
            case "In", "NotIn" -> {
                values.requireSet("must be specified when `operator` is 'In' or 'NotIn'");
            }
            case "Exists", "DoesNotExist" ->
                values.forbiddenIfSet("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Format nameFormat(Kind<?> kind) {
        if (kind.equals(Kinds.NAMESPACE) || kind.equals(Kinds.STATEFUL_SET)) {
            return Format.DNS_LABEL;
        }
        if (kind.equals(Kinds.SERVICE)) {
            return Format.SERVICE_NAME;
        }
        boolean lenient = kind.equals(Kinds.EVENT)
                || kind.equals(Kinds.DISRUPTION_BUDGET)
                || kind.equals(Kinds.CSI_DRIVER)
                || kind.group().equals("rbac.authorization.k8s.io")
                || kind.group().equals("certificates.k8s.io")
                || kind.name().equals("APIService")
                || kind.name().equals("IPAddress");
        return lenient ? Format.PATH_SEGMENT : Format.DNS_SUBDOMAIN;
    }

    private static void owners(Field owners) {
        for (JsonObject owner : owners.array().objects()) {
            for (String field : List.of("apiVersion", "kind", "name", "uid")) {
                if (owner.string(field).isEmpty()) {
                    owners.get(field).holding("").invalid("must not be empty");
                }
            }
        }
    }

    private static void finalizers(Field finalizers, boolean mustBeQualified) {
        List<String> names = finalizers.array().strings();
        names.forEach(name -> finalizers.holding(name).matches(Format.QUALIFIED_NAME));
        if (names.contains("orphan") && names.contains("foregroundDeletion")) {
            finalizers.invalid("finalizer orphan and foregroundDeletion cannot be both set");
        }
        for (Field finalizer : finalizers.items()) {
            if (mustBeQualified && !finalizer.text().contains("/") && !BUILT_IN_FINALIZERS.contains(finalizer.text())) {
                finalizer.invalid("name is neither a standard finalizer name nor is it fully qualified");
            }
        }
    }
}
