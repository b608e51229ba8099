package dev.berth.engine.plugins.serviceaccounts;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A pod names a Secret that its account does not list, where the account allows no others.
 *
 * @param use the API server's words for the place that names it, up to the name
 * @param field that place under the pod's spec
 * @param isPull whether it is a pull secret, of which the account has a list of their own
 */
record Unmountable(Key account, String secret, String use, String field, boolean isPull) implements Remediable {
    private static final String ENFORCE = "kubernetes.io/enforce-mountable-secrets";
    private static final Set<String> TRUE = Set.of("1", "t", "T", "true", "True", "TRUE");

    /** In the order in which the API server looks. Projected volumes escape it, and optional references do not. */
    static List<Unmountable> allIn(Pod pod, KubeObject account) {
        if (!TRUE.contains(account.annotations().getOrEmpty(ENFORCE))) {
            return List.of();
        }
        Key key = account.key();
        JsonObject spec = pod.specJson();
        List<Unmountable> named = new ArrayList<>();
        for (JsonObject volume : spec.objects("volumes")) {
            named.add(new Unmountable(
                    key,
                    volume.object("secret").string("secretName"),
                    "volume with secret.secretName",
                    "volumes",
                    false));
        }
        for (Container container : pod.spec().allContainers()) {
            String user = (container.isInit() ? "init container " : "container ") + container.name() + " with ";
            String field = container.isInit() ? "initContainers" : "containers";
            for (JsonObject variable : container.json().objects("env")) {
                String use = user + "envVar " + variable.string("name") + " referencing secret.secretName";
                named.add(new Unmountable(
                        key, variable.at("valueFrom", "secretKeyRef").string("name"), use, field, false));
            }
            for (JsonObject source : container.json().objects("envFrom")) {
                named.add(new Unmountable(
                        key,
                        source.object("secretRef").string("name"),
                        user + "envFrom referencing secret.secretName",
                        field,
                        false));
            }
        }
        List<JsonObject> pulls = spec.objects("imagePullSecrets");
        for (int i = 0; i < pulls.size(); i++) {
            named.add(new Unmountable(
                    key, pulls.get(i).string("name"), "imagePullSecrets[" + i + "].name", "imagePullSecrets", true));
        }
        named.removeIf(each -> each.secret.isEmpty()
                || account.json().objects(each.list()).stream()
                        .anyMatch(listed -> listed.string("name").equals(each.secret)));
        return named;
    }

    static void warnOfDeprecation(AdmissionRequest request) {
        KubeObject before = request.oldObject();
        if (request.object().annotations().has(ENFORCE)
                && (before == null || !before.annotations().has(ENFORCE))
                && request.cluster().release().isAtLeast(32)) {
            request.warn("metadata.annotations[" + ENFORCE
                    + "]: deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets");
        }
    }

    static boolean isIn(String message) {
        return message.contains(" does not reference that ");
    }

    private String list() {
        return isPull ? "imagePullSecrets" : "secrets";
    }

    @Override
    public Code code() {
        return Code.SECRET_NOT_MOUNTABLE;
    }

    @Override
    public String message() {
        return use + "=\"" + secret + "\" is not allowed because service account " + account.name()
                + " does not reference that " + (isPull ? "imagePullSecret" : "secret");
    }

    @Override
    public ApiException answer(Denial denial) {
        return ApiException.forbidden(denial.object(), message());
    }

    @Override
    public Explanation explain(Refusals refused) {
        return Explanation.blocked(
                        code(),
                        Words.named(account) + " allows only the Secrets that it lists, and " + secret
                                + " is not among them")
                .rootedIn(account + " " + secret)
                .because(refused.source().at(field, "names Secret " + secret))
                .because(
                        account, list(), "has the annotation " + ENFORCE + ", and lacks " + secret + " under " + list())
                .advise("Have the account's owner add " + secret + " to its " + list()
                        + ", or use a Secret that it lists.")
                .warn("remove the annotation: the account's pods could then mount every Secret of the namespace.");
    }

    @Override
    public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
        return List.of(Move.of(
                        Cost.GRANT,
                        "add " + secret + " to the " + list() + " of " + Words.named(account),
                        new Edit.Append(account, Place.ROOT.field(list()), JsonObject.of("name", secret)))
                .ifAgreedBy(account, "every pod that runs under it may then use that Secret"));
    }
}
