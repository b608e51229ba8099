package dev.berth.engine.plugins.serviceaccounts;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.ServiceAccount;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.admission.PodDefaults;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.MissingReferent;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import java.util.Optional;

/** The ServiceAccount plugin: the account must exist, and its token is mounted into every container. */
public final class ServiceAccounts implements AdmissionPlugin, AdmissionExplainer, Assumer, Guarantor {
    public static final KindSpec<ServiceAccount> KIND = KindSpec.of(Kinds.SERVICE_ACCOUNT, Absence.TRACELESS);

    private static final String VOLUME_PREFIX = "kube-api-access-";
    private static final String MOUNT_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
    private static final JsonObject TOKEN_SOURCE = JsonObject.of("defaultMode", 0644)
            .with(
                    "sources",
                    List.of(
                            JsonObject.of(
                                    "serviceAccountToken", JsonObject.of("expirationSeconds", 3607, "path", "token")),
                            JsonObject.of(
                                    "configMap",
                                    JsonObject.of("name", "kube-root-ca.crt")
                                            .with("items", List.of(JsonObject.of("key", "ca.crt", "path", "ca.crt")))),
                            JsonObject.of(
                                    "downwardAPI",
                                    JsonObject.of(
                                            "items",
                                            List.of(JsonObject.of("path", "namespace")
                                                    .with(
                                                            "fieldRef",
                                                            JsonObject.of("apiVersion", "v1")
                                                                    .with("fieldPath", "metadata.namespace")))))));

    @Override
    public String name() {
        return "ServiceAccount";
    }

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.newPod();
        if (pod == null || pod.isMirror()) {
            return;
        }
        String name = pod.spec().serviceAccountName();
        Key key = Kinds.SERVICE_ACCOUNT.key(pod.namespace(), name);
        KubeObject found = request.read(cluster -> cluster.get(key));
        boolean isMissing = found == null
                && (name.equals("default")
                        ? request.read(cluster ->
                                !refusalsOfDefault(cluster, key.namespace()).isEmpty())
                        : request.knows(Kinds.SERVICE_ACCOUNT));
        if (isMissing) {
            request.refuse(new Missing(key));
        }
        JsonObject account = found == null ? JsonObject.EMPTY : found.json();
        JsonObject spec = pod.specJson().with("serviceAccountName", name).with("serviceAccount", name);
        if (account.has("imagePullSecrets")) {
            spec = spec.withDefault("imagePullSecrets", account.array("imagePullSecrets"));
        }
        boolean mounts = spec.bool("automountServiceAccountToken", account.bool("automountServiceAccountToken", true));
        request.replaceSpec(mounts ? withToken(spec, pod) : spec);
    }

    @Override
    public void validate(AdmissionRequest request) {
        if (request.kind().equals(Kinds.SERVICE_ACCOUNT)) {
            Unmountable.warnOfDeprecation(request);
        }
        Pod pod = request.newPod();
        if (pod != null && !pod.isMirror()) {
            Key key = Kinds.SERVICE_ACCOUNT.key(pod.namespace(), pod.spec().serviceAccountName());
            KubeObject account = request.read(cluster -> cluster.get(key));
            if (account != null) {
                Unmountable.allIn(pod, account).forEach(request::refuse);
            }
        }
    }

    private static JsonObject withToken(JsonObject spec, Pod pod) {
        Optional<String> present = pod.spec().volumes().stream()
                .map(PodVolume::name)
                .filter(name -> name.startsWith(VOLUME_PREFIX))
                .findFirst();
        // Upstream draws a suffix for each pod. One for all replicas lets them share their spec.
        String volume = present.orElseGet(() -> VOLUME_PREFIX
                + Names.suffix(spec.array("containers")
                        .map(container -> container.string("name") + container.string("image"))
                        .hashCode()));
        JsonObject mount = JsonObject.of("name", volume, "mountPath", MOUNT_PATH, "readOnly", true);
        JsonObject mounted = PodDefaults.editContainers(
                spec,
                container -> container.objects("volumeMounts").stream()
                                .anyMatch(other -> other.string("mountPath").equals(MOUNT_PATH))
                        ? container
                        : container.appending("volumeMounts", mount));
        return present.isPresent() || mounted.equals(spec)
                ? mounted
                : mounted.with(
                        "volumes",
                        spec.array("volumes").plus(JsonObject.of("name", volume, "projected", TOKEN_SOURCE)));
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        // Loading stands in for a default account that is absent, and gives it no uid.
        if (observed.message().contains("serviceaccount \"default\" not found")
                && usesDefault(observed.creator().template().spec())) {
            ServiceAccount account =
                    observed.inquiry().cluster().get(Kinds.SERVICE_ACCOUNT, observed.namespace(), "default");
            return account != null && !account.uid().isEmpty();
        }
        return (observed.message().contains("error looking up service account") || Unmountable.isIn(observed.message()))
                && observed.canSee(Kinds.SERVICE_ACCOUNT);
    }

    public static KubeObject defaultIn(String namespace) {
        return Kinds.view(Kinds.SERVICE_ACCOUNT.skeleton(namespace, "default"));
    }

    /** Kubernetes makes that account within moments, unless admission refuses it. */
    private static List<Refusal> refusalsOfDefault(Cluster cluster, String namespace) {
        Namespace home = cluster.get(Kinds.NAMESPACE, namespace);
        return home == null || home.isTerminating()
                ? List.of()
                : Admission.review(cluster, defaultIn(namespace)).refusals();
    }

    private static boolean usesDefault(PodSpec spec) {
        return List.of("", "default").contains(spec.serviceAccountName());
    }

    private record Missing(Key referent) implements MissingReferent {
        @Override
        public Code code() {
            return Code.SERVICE_ACCOUNT_MISSING;
        }

        @Override
        public String field() {
            return "serviceAccountName";
        }

        @Override
        public String message() {
            return "error looking up service account " + referent.path() + ": serviceaccount \"" + referent.name()
                    + "\" not found";
        }

        @Override
        public Explanation explain(Refusals refused) {
            if (referent.name().equals("default")) {
                Explanation found = Explanation.blocked(
                                code(),
                                "its pods need " + Words.named(referent)
                                        + ", and admission refuses the one that Kubernetes makes for namespace "
                                        + referent.namespace())
                        .rootedIn(referent)
                        .advise("Create a default account that the rule accepts, or have the rule exempt that name.");
                refusalsOfDefault(refused.cluster(), referent.namespace())
                        .forEach(refusal -> refusal.causes(referent, "").forEach(found::because));
                return found;
            }
            return MissingReferent.super
                    .explain(refused)
                    .warn(
                            "run it under the default account and widen that account's rights: every pod of the namespace would get them.");
        }

        @Override
        public List<Move> provide(Situation situation, Template template) {
            return List.of(Move.creating(referent, JsonObject.EMPTY)
                    .ifAgreedBy(
                            Kinds.NAMESPACE.key("", referent.namespace()),
                            "the account has only the rights that are bound to its name, and the pods may need more"));
        }
    }

    /** The account that a new pod names must exist, as the default one does unless admission refuses it. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates() && write.object() instanceof Pod pod && !usesDefault(pod.spec())) {
            premises.need(pod.namespace(), Kinds.SERVICE_ACCOUNT);
        }
    }
}
