package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the API server does to ConfigMaps and Secrets. */
public final class ConfigRules implements Assumer {
    public static final KindSpec<ConfigMap> CONFIG_MAP = KindSpec.of(ConfigMap.KIND, Absence.OFTEN_LEFT_OUT)
            .reading(Read.only(ConfigMap::withoutValues))
            .mirroring("metadata.namespace=" + ConfigMap.AUTOSCALER_STATUS.namespace() + ",metadata.name="
                    + ConfigMap.AUTOSCALER_STATUS.name())
            .oftenForbidden()
            .validation(root -> content(root, root.get("[]"), "binaryData"))
            .updateValidation(ConfigRules::frozen);
    public static final KindSpec<Secret> SECRET = KindSpec.of(Secret.KIND, Absence.OFTEN_LEFT_OUT)
            .reading(new Read("", "", true, false, Secret::withoutContent))
            .oftenForbidden()
            .defaults(ConfigRules::secret)
            .validation(root -> {
                content(root, root.get("data"), "data");
                keysOfType(root);
            })
            .updateValidation((root, before) -> {
                root.get("type").immutable(before.json().get("type"));
                frozen(root, before);
            });

    private static final int MOST_BYTES = 1 << 20;

    /** berth reads no Secret's content, so it cannot tell whether an immutable one is applied as it is stored. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.byUser()
                && !write.removes()
                && write.object() instanceof Secret secret
                && premises.gains().observed().get(secret.key()) instanceof Secret stored
                && stored.isOutline()
                && !secret.isOutline()
                && secret.json().bool("immutable", stored.statesImmutable())) {
            premises.assume(new Assumption(secret.key(), Assumption.Why.STORED_UNSEEN));
        }
    }

    private static JsonObject secret(JsonObject json) {
        JsonObject data = json.object("data");
        for (String key : json.object("stringData").keys()) {
            data = data.with(
                    key,
                    Base64.getEncoder()
                            .encodeToString(
                                    json.object("stringData").string(key).getBytes(StandardCharsets.UTF_8)));
        }
        return json.without("stringData").withNonEmpty("data", data).withDefault("type", "Opaque");
    }

    private static void content(Field root, Field whole, String base64Field) {
        long size = 0;
        for (String field : List.of("data", "binaryData")) {
            for (String key : root.get(field).object().keys()) {
                Field entry = root.get(field).entry(key);
                entry.holding(key).matches(Format.CONFIG_KEY);
                if (field.equals("data") && root.get("binaryData").has(key)) {
                    entry.holding(key).invalid("duplicate of key present in binaryData");
                }
                size += field.equals(base64Field)
                        ? entry.text().replaceAll("[=\r\n]", "").length() * 3L / 4
                        : entry.text().getBytes(StandardCharsets.UTF_8).length;
            }
        }
        if (size > MOST_BYTES) {
            whole.tooLong(MOST_BYTES);
        }
    }

    private static void keysOfType(Field root) {
        Field data = root.get("data");
        Consumer<String> needed = key -> {
            if (!data.has(key)) {
                data.entry(key).required("");
            }
        };
        switch (root.get("type").text()) {
            case "kubernetes.io/tls" -> Stream.of("tls.crt", "tls.key").forEach(needed);
            case "kubernetes.io/dockerconfigjson" -> registry(data.entry(".dockerconfigjson"));
            case "kubernetes.io/dockercfg" -> registry(data.entry(".dockercfg"));
            case "kubernetes.io/ssh-auth" -> data.entry("ssh-privatekey").requireText();
            case "kubernetes.io/basic-auth" -> {
                if (!data.has("username") && !data.has("password")) {
                    Stream.of("username", "password").forEach(needed);
                }
            }
            case "kubernetes.io/service-account-token" ->
                root.get("metadata")
                        .get("annotations")
                        .entry("kubernetes.io/service-account.name")
                        .requireText();
            default -> {
                // Any other type asks for nothing.
            }
        }
    }

    /** Upstream words the fault as its JSON parser does. */
    private static void registry(Field credentials) {
        if (!credentials.isSet()) {
            credentials.required("");
        } else if (!Redaction.isPlaceholder(credentials.text())) {
            String text = new String(Base64.getMimeDecoder().decode(credentials.text()), StandardCharsets.UTF_8);
            if (Kept.parsed(text) == null && !text.strip().equals("null")) {
                credentials
                        .holding("<secret contents redacted>")
                        .invalid(text.isBlank() ? "unexpected end of JSON input" : "not a JSON object");
            }
        }
    }

    private static void frozen(Field root, KubeObject before) {
        if (before.json().bool("immutable")) {
            Stream.of("immutable", "data", "binaryData")
                    .filter(field -> root.get(field).differsFrom(before.json().get(field)))
                    .forEach(field -> root.get(field).forbidden("field is immutable when `immutable` is set"));
        }
    }
}
