package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.patch.ManagedFields;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code helm upgrade --install --wait}, by Helm 3, Helm 4 or Flux's helm-controller. */
final class Helm implements Applier {
    static final String HOOK = "helm.sh/hook";
    static final String HOOK_WEIGHT = "helm.sh/hook-weight";
    static final String HOOK_DELETE_POLICY = "helm.sh/hook-delete-policy";

    private static final List<String> FLUX_LABELS =
            List.of("helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace");

    private final Delivery delivery;
    private final Owner release;
    private final Pruning pruning;
    private final boolean isUpgrade;
    private final String manager;
    private final boolean isServerSide;
    private final JsonObject fluxLabels;

    Helm(Delivery delivery, Owner release, Map<Owner, List<KubeObject>> owners, Pruning pruning) {
        this.delivery = delivery;
        this.release = release;
        this.pruning = pruning;
        // An object may have been marked by hand, for a first install to take over.
        this.isUpgrade = pruning.members().stream()
                .anyMatch(live -> live instanceof Workload
                        || !ManagedFields.areShown(live.json())
                        || Owner.Tool.HELM.hasWritten(live));
        // Helm keeps a release to the method of its last revision. A new one is likely to get that of the others.
        Stream<KubeObject> examples = isUpgrade
                ? pruning.members().stream()
                : owners.values().stream().flatMap(List::stream);
        Optional<ManagedFields.Manager> latest = examples.flatMap(live -> ManagedFields.of(live.json()).stream())
                .filter(each -> Owner.Tool.HELM.writesAs(each.name()))
                .max(Comparator.comparing(ManagedFields.Manager::time).thenComparing(ManagedFields.Manager::applies));
        String stated = delivery.flags().fieldManager();
        this.manager = stated.isEmpty()
                ? latest.filter(each -> isUpgrade)
                        .map(ManagedFields.Manager::name)
                        .orElse("helm")
                : stated;
        this.isServerSide = Objects.requireNonNullElse(
                delivery.flags().serverSide(),
                latest.map(ManagedFields.Manager::applies).orElse(!isUpgrade));
        Labels labels = isUpgrade ? pruning.members().get(0).labels() : Labels.NONE;
        this.fluxLabels = labels.json().only(FLUX_LABELS);
    }

    static boolean isHook(KubeObject manifest) {
        return manifest.annotations().has(HOOK);
    }

    static List<String> eventsOf(KubeObject manifest) {
        return manifest.annotations().items(HOOK).stream()
                .map(event -> event.toLowerCase(Locale.ROOT))
                .toList();
    }

    @Override
    public String describe() {
        return (isByFlux() ? "Flux's Helm" : "Helm")
                + (isUpgrade ? " upgrades " : " installs ")
                + release.named()
                + (isServerSide ? ", server-side" : ", client-side");
    }

    @Override
    public void play(Applying run) {
        String pre = isUpgrade ? "pre-upgrade" : "pre-install";
        String post = isUpgrade ? "post-upgrade" : "post-install";
        if (!isUpgrade && delivery.flags().createsNamespace()) {
            createNamespace(run);
        }
        List<KubeObject> main = new ArrayList<>();
        for (KubeObject manifest : delivery.objects().stream()
                .sorted(isServerSide ? InstallOrder.BY_KIND : InstallOrder.OF_HELM_3)
                .toList()) {
            if (isInCrdsFolder(manifest)) {
                installOnce(run, manifest);
            } else if (!isHook(manifest)) {
                main.add(marked(manifest));
            } else if (Collections.disjoint(eventsOf(manifest), List.of(pre, post))) {
                run.count(Applying.Result.SKIPPED);
            }
        }
        run.rejections().leadTo("Helm would fail before it changes anything.");
        if (!knowsKinds(run, main) || !mayOwn(run, main) || !mayRecord(run)) {
            return;
        }
        List<Key> dropped = pruning.choose(run, main, Helm::isKept);
        if (!runHooks(run, pre) || !applyAll(run, main)) {
            return;
        }
        Pruning.delete(run, dropped, Helm::isKept);
        if (!hooksOf(post).isEmpty()
                && run.becomeReady(main.stream()
                        .filter(each -> !Lifecycle.FINITE.isOf(run.cluster(), each.kind()))
                        .toList())) {
            runHooks(run, post);
        }
    }

    private void createNamespace(Applying run) {
        if (run.cluster().get(Kinds.NAMESPACE, release.namespace()) == null) {
            JsonObject metadata =
                    JsonObject.of("name", release.namespace(), "labels", JsonObject.of("name", release.namespace()));
            run.write(
                    Kinds.view(JsonObject.of("apiVersion", "v1", "kind", "Namespace", "metadata", metadata)), merge());
        }
    }

    private boolean isByFlux() {
        return !fluxLabels.isEmpty();
    }

    private static boolean isKept(KubeObject live) {
        return live.annotations().getOrEmpty("helm.sh/resource-policy").equals("keep");
    }

    private boolean isInCrdsFolder(KubeObject manifest) {
        return delivery.templates().getOrDefault(manifest.key(), "").matches("(?!.*/templates/)(.*/)?crds/.*");
    }

    private void installOnce(Applying run, KubeObject definition) {
        if (isUpgrade || run.cluster().get(definition.key()) != null) {
            run.count(Applying.Result.SKIPPED);
        } else {
            run.apply(definition, merge());
        }
    }

    private KubeObject marked(KubeObject manifest) {
        return Marks.on(
                manifest,
                fluxLabels.with(Owner.MANAGED_BY, "Helm"),
                JsonObject.of(Owner.RELEASE_NAME, release.name(), Owner.RELEASE_NAMESPACE, release.namespace()));
    }

    private Merge merge() {
        return isServerSide
                ? Merge.serverSide(manager, delivery.flags().forcesConflicts() || isByFlux(), manager::equals)
                : Merge.threeWay(manager, other -> other.equals(manager) || Owner.Tool.HELM.writesAs(other));
    }

    /** Helm looks up every kind before it writes, so a definition among the templates comes too late for its objects. */
    private boolean knowsKinds(Applying run, List<KubeObject> main) {
        boolean knowsAll = true;
        for (KubeObject manifest : List.copyOf(main)) {
            ApiException answer = Schema.typeOf(manifest.json()) == Type.ANY ? run.dryRun(manifest, merge()) : null;
            if (answer == null || !answer.reason().equals(ApiException.NO_SUCH_KIND)) {
                continue;
            }
            if (mayShipDefinition(manifest.kind().group())) {
                main.remove(manifest);
                run.count(Applying.Result.UNMODELLED);
                run.assume(Assumption.ofKind(manifest.kind(), Assumption.Why.DEFINITION_UNSEEN, ""));
            } else {
                knowsAll = false;
                run.refuse(manifest, answer);
            }
        }
        return knowsAll;
    }

    /** {@code helm template} leaves out the folder crds, which an operator's chart installs. Such a chart has a role for its group. */
    private boolean mayShipDefinition(String group) {
        return !isUpgrade
                && delivery.objects().stream()
                        .noneMatch(each -> isInCrdsFolder(each)
                                || each.specJson().string("group").equals(group))
                && delivery.objects().stream()
                        .flatMap(each -> each.json().objects("rules").stream())
                        .anyMatch(rule -> rule.strings("apiGroups").contains(group));
    }

    /** Helm takes over only what is marked as this release's. Flux takes over anything. */
    private boolean mayOwn(Applying run, List<KubeObject> main) {
        boolean ownsAll = true;
        for (KubeObject manifest : main) {
            KubeObject live = run.cluster().get(manifest.key());
            if (live != null && !isByFlux() && !delivery.flags().takesOwnership() && isForeign(run.cluster(), live)) {
                ownsAll = false;
                run.count(Applying.Result.REFUSED);
                run.rejections().add(foreign(live));
            }
        }
        return ownsAll;
    }

    private boolean isForeign(Cluster cluster, KubeObject live) {
        // Of some kinds an older snapshot has only the labels.
        boolean showsMarks = cluster.controlPlane().models(live.kind()) || ManagedFields.areShown(live.json());
        return Owner.releaseOf(live)
                .map(owner -> !owner.equals(release))
                .orElseGet(() -> showsMarks
                        || !live.labels().getOrEmpty(Owner.MANAGED_BY).equals("Helm"));
    }

    private Explanation foreign(KubeObject live) {
        Optional<Owner> other = Owner.releaseOf(live);
        return Rejections.blocked(
                        live.key(),
                        "exists, and Helm would not take it into " + release.named() + ": invalid ownership metadata")
                .because(
                        live.key(),
                        "metadata.annotations",
                        other.map(owner -> "belongs to " + owner.named() + " of namespace " + owner.namespace())
                                .orElse("has no annotation " + Owner.RELEASE_NAME + ", so no release made it"))
                .advise("Give it another name or leave it out of the chart. To hand it over, give it the label "
                        + Owner.MANAGED_BY + "=Helm and the annotations " + Owner.RELEASE_NAME + " and "
                        + Owner.RELEASE_NAMESPACE + ".")
                .advise(other.map(owner -> "If this is an upgrade of " + owner.named() + ", plan with --release "
                                + ShellText.quoted(owner.name()) + ".")
                        .orElse("If kubectl applies this output, and not Helm, plan with --field-manager kubectl."));
    }

    /** Helm stores each revision in a new Secret, which a quota may have no room for. */
    private boolean mayRecord(Applying run) {
        JsonObject metadata = JsonObject.of("generateName", "sh.helm.release.v1.", "namespace", release.namespace());
        KubeObject record = Kinds.view(JsonObject.of(
                "apiVersion", "v1", "kind", "Secret", "type", "helm.sh/release.v1", "metadata", metadata));
        List<Room.Shortfall> full = Room.of(run.cluster(), record).shortfalls(1);
        for (Room.Shortfall quota : full) {
            run.rejections()
                    .add(Rejections.blocked(
                                    quota.limit().key(),
                                    "has no room for the Secret in which Helm records each revision")
                            .because(quota.limit().key(), "spec.hard", "allows no more Secrets")
                            .advise("Raise " + quota.name() + " to " + Words.amounts(quota.needed())
                                    + ", or have Helm keep fewer revisions with --history-max."));
        }
        return full.isEmpty();
    }

    private boolean applyAll(Applying run, List<KubeObject> main) {
        boolean succeeds = true;
        for (KubeObject manifest : main) {
            boolean stopsIfRefused = isUpgrade && run.cluster().get(manifest.key()) == null;
            run.rejections()
                    .leadTo(
                            stopsIfRefused
                                    ? "Helm would stop here and fail, and prune nothing."
                                    : "Helm would apply the other objects and fail, and prune nothing.");
            if (!run.apply(manifest, merge())) {
                succeeds = false;
                if (stopsIfRefused) {
                    break;
                }
            }
        }
        return succeeds;
    }

    private List<ReleaseHook> hooksOf(String event) {
        return delivery.objects().stream()
                .filter(manifest -> eventsOf(manifest).contains(event))
                .sorted(Comparator.comparingInt((KubeObject hook) -> ReleaseHook.number(hook, HOOK_WEIGHT))
                        .thenComparing(KubeObject::name)
                        .thenComparing(InstallOrder.BY_KIND))
                .map(manifest -> ReleaseHook.of(manifest, manifest.annotations().items(HOOK_DELETE_POLICY)))
                .toList();
    }

    /** One at a time. Those that succeeded are deleted only at the end, since a later hook may need them. */
    private boolean runHooks(Applying run, String event) {
        run.rejections().leadTo("Helm would fail at this " + event + " hook.");
        Merge creating = (live, manifest, cluster) -> {
            if (live != null && !isServerSide) {
                throw ApiException.alreadyExists(live.key(), live.isTerminating());
            }
            return merge().of(live, manifest, cluster);
        };
        List<ReleaseHook> succeeded = new ArrayList<>();
        boolean succeeds = true;
        for (ReleaseHook hook : hooksOf(event)) {
            ReleaseHook started = hook.start(run, creating);
            if (started == null) {
                return false;
            }
            succeeds = started.finishes(run);
            if (!succeeds) {
                started.deleteIf(ReleaseHook.Moment.ON_FAILURE, run);
                break;
            }
            succeeded.add(0, started);
        }
        succeeded.forEach(hook -> hook.deleteIf(ReleaseHook.Moment.ON_SUCCESS, run));
        return succeeds;
    }
}
