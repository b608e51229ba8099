package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.StorageClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sync of an Argo CD application, with pruning: phase by phase, and each wave once the one before is healthy. */
final class ArgoCd implements Applier {
    private static final String MANAGER = "argocd-controller";
    private static final String HOOK = "argocd.argoproj.io/hook";
    private static final String WAVE = "argocd.argoproj.io/sync-wave";
    private static final String DELETE_POLICY = "argocd.argoproj.io/hook-delete-policy";
    private static final String SYNC = "Sync";
    private static final List<String> PHASES = List.of("PreSync", SYNC, "PostSync");
    private static final Map<String, String> HELM_PHASES = Map.of(
            "pre-install", "PreSync", "pre-upgrade", "PreSync", "post-install", "PostSync", "post-upgrade", "PostSync");

    private final Delivery delivery;
    private final Owner application;
    private final Pruning pruning;
    private final boolean isServerSide;
    private final boolean runsHelmHooks;

    /** What is done at once. Its objects are pruned first. */
    private record Wave(List<KubeObject> manifests, List<Key> pruned) {
        Wave() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    ArgoCd(Delivery delivery, Owner application, Pruning pruning) {
        this.delivery = delivery;
        this.application = application;
        this.pruning = pruning;
        this.isServerSide = Objects.requireNonNullElse(
                delivery.flags().serverSide(),
                Votes.winner(pruning.members().stream().map(ArgoCd::wasAppliedOnServer))
                        .orElse(false));
        this.runsHelmHooks = delivery.objects().stream()
                .noneMatch(manifest -> manifest.annotations().has(HOOK));
    }

    @Override
    public String describe() {
        return "Argo CD syncs " + application.named() + (isServerSide ? ", server-side" : "");
    }

    @Override
    public boolean retries() {
        return true;
    }

    @Override
    public void play(Applying run) {
        delivery.objects().stream()
                .filter(manifest -> Collections.disjoint(phasesOf(manifest), PHASES))
                .forEach(manifest -> run.count(Applying.Result.SKIPPED));
        run.rejections().leadTo("Argo CD would apply the rest of this wave, and fail the sync.");
        List<Wave> waves = new ArrayList<>();
        for (String phase : PHASES) {
            SortedMap<Long, Wave> ofPhase = wavesOf(phase);
            if (phase.equals(SYNC)) {
                addPruning(run, ofPhase);
            }
            waves.addAll(ofPhase.values());
        }
        List<ReleaseHook> hooks = new ArrayList<>();
        if (playAll(run, waves, hooks)) {
            hooks.forEach(hook -> hook.deleteIf(ReleaseHook.Moment.ON_SUCCESS, run));
        } else {
            playAll(run, List.copyOf(wavesOf("SyncFail").values()), new ArrayList<>());
        }
    }

    private boolean playAll(Applying run, List<Wave> waves, List<ReleaseHook> started) {
        for (int i = 0; i < waves.size(); i++) {
            Wave wave = waves.get(i);
            if (!play(run, wave, started) || (i < waves.size() - 1 && !becomesHealthy(run, wave))) {
                return false;
            }
        }
        return true;
    }

    private boolean play(Applying run, Wave wave, List<ReleaseHook> started) {
        Pruning.delete(run, wave.pruned(), ArgoCd::isKept);
        List<ReleaseHook> hooks = new ArrayList<>();
        boolean succeeds = true;
        for (KubeObject manifest : wave.manifests()) {
            if (isHook(manifest)) {
                List<String> policies = manifest.annotations()
                        .items(manifest.annotations().has(DELETE_POLICY) ? DELETE_POLICY : Helm.HOOK_DELETE_POLICY);
                ReleaseHook hook = ReleaseHook.of(manifest, policies).start(run, mergeOf(manifest, null));
                succeeds &= hook != null && hooks.add(hook);
            } else {
                succeeds &= apply(run, manifest);
            }
        }
        for (ReleaseHook hook : hooks) {
            if (!hook.finishes(run)) {
                hook.deleteIf(ReleaseHook.Moment.ON_FAILURE, run);
                succeeds = false;
            }
        }
        started.addAll(hooks);
        return succeeds;
    }

    private boolean apply(Applying run, KubeObject manifest) {
        KubeObject live = run.cluster().get(manifest.key());
        KubeObject tracked = tracked(manifest, live);
        boolean isRecreated = hasOption(manifest, "Force=true") && hasOption(manifest, "Replace=true");
        return (!isRecreated || run.clear(manifest.key(), "Force=true has it made again"))
                && run.apply(tracked, mergeOf(manifest, live));
    }

    /** A claim that waits for its pod is not healthy, so a pod of a later wave never comes. */
    private static boolean becomesHealthy(Applying run, Wave wave) {
        if (!run.becomeReady(
                wave.manifests().stream().filter(manifest -> !isHook(manifest)).toList())) {
            return false;
        }
        List<Key> claims = wave.manifests().stream()
                .filter(manifest -> manifest instanceof PersistentVolumeClaim && !isHook(manifest))
                .map(KubeObject::key)
                .filter(key -> run.cluster().get(key) instanceof PersistentVolumeClaim claim
                        && !claim.isBound()
                        && run.cluster().podsUsing(key).isEmpty()
                        && run.cluster().get(Kinds.STORAGE_CLASS.key("", claim.className())) instanceof StorageClass its
                        && its.waitsForConsumer())
                .toList();
        claims.forEach(key -> run.rejections()
                .add(Rejections.blocked(
                                key,
                                "would hold up the sync: it stays Pending until a pod uses it, and Argo CD waits for it before the next wave")
                        .because(key, "metadata.annotations", "has no pod in its wave or before it")
                        .advise("Put the claim in the same sync wave as the workload that mounts it.")
                        .finding()));
        return claims.isEmpty();
    }

    private SortedMap<Long, Wave> wavesOf(String phase) {
        SortedMap<Long, Wave> waves = new TreeMap<>();
        delivery.objects().stream()
                .filter(manifest -> phasesOf(manifest).contains(phase))
                .sorted(InstallOrder.BY_KIND.thenComparing(KubeObject::name))
                .forEach(manifest -> waves.computeIfAbsent(waveOf(manifest), unused -> new Wave())
                        .manifests()
                        .add(manifest));
        return waves;
    }

    /** What is pruned goes in the reverse order of its waves, or after everything if it says so. */
    private void addPruning(Applying run, SortedMap<Long, Wave> waves) {
        Set<Key> chosen = new HashSet<>(pruning.choose(run, delivery.objects(), live -> isKept(live) || isHook(live)));
        List<KubeObject> dropped = pruning.members().stream()
                .filter(live -> chosen.contains(live.key()) && !isHook(live))
                .toList();
        List<Long> order =
                dropped.stream().map(ArgoCd::waveOf).distinct().sorted().toList();
        for (KubeObject live : dropped) {
            long wave = hasOption(live, "PruneLast=true")
                    ? Long.MAX_VALUE
                    : order.get(order.size() - 1 - order.indexOf(waveOf(live)));
            waves.computeIfAbsent(wave, unused -> new Wave()).pruned().add(live.key());
        }
    }

    private List<String> phasesOf(KubeObject manifest) {
        if (manifest.annotations().has(HOOK)) {
            return manifest.annotations().items(HOOK);
        }
        if (!Helm.isHook(manifest)) {
            return List.of(SYNC);
        }
        return Helm.eventsOf(manifest).stream()
                .filter(event -> runsHelmHooks)
                .map(event -> HELM_PHASES.getOrDefault(event, ""))
                .toList();
    }

    private static long waveOf(KubeObject object) {
        return ReleaseHook.number(object, object.annotations().has(WAVE) ? WAVE : Helm.HOOK_WEIGHT);
    }

    private static boolean isHook(KubeObject object) {
        return object.annotations().has(HOOK) || Helm.isHook(object);
    }

    /** Helm's resource policy does not count: to Argo CD it only guards against the application's own deletion. */
    private static boolean isKept(KubeObject live) {
        return hasOption(live, "Prune=false");
    }

    private static boolean hasOption(KubeObject object, String option) {
        return object.annotations().items("argocd.argoproj.io/sync-options").contains(option);
    }

    private static boolean wasAppliedOnServer(KubeObject live) {
        return PlainApply.wasAppliedBy(MANAGER, live);
    }

    private Merge mergeOf(KubeObject manifest, @Nullable KubeObject live) {
        if (hasOption(manifest, "Replace=true")) {
            return Merge.replacing(MANAGER);
        }
        boolean usual =
                (live == null || delivery.flags().serverSide() != null) ? isServerSide : wasAppliedOnServer(live);
        return hasOption(manifest, "ServerSideApply=true") || (usual && !hasOption(manifest, "ServerSideApply=false"))
                ? Merge.serverSide(
                        MANAGER, true, other -> other.equals(MANAGER) || other.equals(PlainApply.CLIENT_SIDE_MANAGER))
                : Merge.KUBECTL;
    }

    /** With the marks that this installation of Argo CD is seen to use. */
    private KubeObject tracked(KubeObject manifest, @Nullable KubeObject live) {
        KubeObject example = pruning.members().stream()
                .filter(member -> member.key().equals(manifest.key()))
                .findFirst()
                .orElse(pruning.members().isEmpty() ? null : pruning.members().get(0));
        JsonObject labels = JsonObject.EMPTY;
        for (String label : List.of(Owner.INSTANCE, Owner.ARGO_INSTANCE)) {
            if (example != null && example.labels().getOrEmpty(label).equals(application.name())) {
                labels = labels.with(label, application.name());
            }
        }
        if (example != null && !example.annotations().has(Owner.TRACKING_ID)) {
            return Marks.on(manifest, labels, JsonObject.EMPTY);
        }
        String namespace = manifest.namespace().isEmpty() ? delivery.home() : manifest.namespace();
        String id = application.name() + ":" + manifest.kind().group() + "/"
                + manifest.kind().name() + ":" + namespace + "/" + manifest.name();
        boolean isTracked =
                live != null && live.annotations().getOrEmpty(Owner.TRACKING_ID).startsWith(application.name() + ":");
        return Marks.on(
                manifest,
                labels,
                JsonObject.of(
                        Owner.TRACKING_ID,
                        live != null && isTracked ? live.annotations().get(Owner.TRACKING_ID) : id));
    }
}
