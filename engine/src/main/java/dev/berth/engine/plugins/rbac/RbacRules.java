package dev.berth.engine.plugins.rbac;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.OtherObject;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.GoText;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import java.util.Locale;

/** What the API server does to roles and their bindings. */
public final class RbacRules implements Assumer {
    private static final String GROUP = "rbac.authorization.k8s.io";

    public static final KindSpec<?> ROLE = role("Role", true);
    public static final KindSpec<?> CLUSTER_ROLE = role("ClusterRole", false);
    public static final KindSpec<?> BINDING = binding("RoleBinding", true);
    public static final KindSpec<?> CLUSTER_BINDING = binding("ClusterRoleBinding", false);

    /** A binding that was not read may exist with another role. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        Kind<?> kind = write.object().kind();
        if (write.creates() && (kind.equals(BINDING.kind()) || kind.equals(CLUSTER_BINDING.kind()))) {
            premises.need(write.object().namespace(), kind);
        }
    }

    private static Kind<OtherObject> kind(String name, boolean isNamespaced) {
        return Kind.other(GROUP + "/v1", name, name.toLowerCase(Locale.ROOT) + "s", isNamespaced);
    }

    private static KindSpec<?> role(String name, boolean isNamespaced) {
        return KindSpec.of(kind(name, isNamespaced), Absence.OFTEN_LEFT_OUT)
                .onDemand()
                .defaults(json -> json.withDefault("rules", JsonNull.NULL))
                .validation(root -> {
                    root.get("rules").items().forEach(rule -> rule(rule, isNamespaced));
                    Field selectors = root.get("aggregationRule").get("clusterRoleSelectors");
                    if (root.has("aggregationRule") && !selectors.isSet()) {
                        selectors.required("at least one clusterRoleSelector required if aggregationRule is non-nil");
                    }
                    selectors.items().forEach(MetadataRules::selector);
                });
    }

    /** A snapshot holds each binding's role, which cannot change, and not who has it. */
    private static KindSpec<?> binding(String name, boolean isNamespaced) {
        return KindSpec.of(kind(name, isNamespaced), Absence.OFTEN_LEFT_OUT)
                .onDemand(Read.only(json -> Read.outline(json).with("roleRef", json.get("roleRef"))))
                .defaults(json -> json.edit("roleRef", RbacRules::inGroup)
                        .editEach(
                                "subjects",
                                subject -> List.of("User", "Group").contains(subject.string("kind"))
                                        ? inGroup(subject)
                                        : subject))
                .validation(root -> {
                    Field role = root.get("roleRef");
                    role.get("apiGroup").oneOf(GROUP);
                    role.get("kind")
                            .oneOf(isNamespaced ? new String[] {"Role", "ClusterRole"} : new String[] {"ClusterRole"});
                    role.get("name").require(Format.PATH_SEGMENT);
                    root.get("subjects").items().forEach(subject -> subject(subject, isNamespaced));
                })
                .updateValidation((root, before) -> {
                    Field role = root.get("roleRef");
                    if (role.differsFrom(before.json().get("roleRef"))) {
                        role.invalidAs(GoText.of(role.value(), "io.k8s.api.rbac.v1.RoleRef"), "cannot change roleRef");
                    }
                });
    }

    private static JsonObject inGroup(JsonObject reference) {
        return reference.string("apiGroup").isEmpty() ? reference.with("apiGroup", GROUP) : reference;
    }

    private static void rule(Field rule, boolean isNamespaced) {
        rule.get("verbs").requireItems("verbs must contain at least one value");
        Field urls = rule.get("nonResourceURLs");
        if (!urls.isSet()) {
            rule.get("apiGroups").requireItems("resource rules must supply at least one api group");
            rule.get("resources").requireItems("resource rules must supply at least one resource");
            return;
        }
        if (isNamespaced) {
            urls.invalid("namespaced rules cannot apply to non-resource URLs");
        }
        if (!rule.setOf(List.of("apiGroups", "resources", "resourceNames")).isEmpty()) {
            urls.invalid("rules cannot apply to both regular resources and non-resource URLs");
        }
    }

    private static void subject(Field subject, boolean isNamespaced) {
        subject.get("name").requireText();
        switch (subject.get("kind").text()) {
            case "ServiceAccount" -> {
                subject.get("name").matchesIfStated(Format.DNS_SUBDOMAIN);
                subject.get("apiGroup").oneOf("");
                if (!isNamespaced) {
                    subject.get("namespace").requireText();
                }
            }
            case "User", "Group" -> subject.get("apiGroup").oneOf(GROUP);
            default -> subject.get("kind").unsupported("ServiceAccount", "User", "Group");
        }
    }
}
