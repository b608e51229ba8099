package dev.berth.engine.analysis.apply;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.WebhookConfiguration;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.patch.ApplyConflict;
import dev.berth.engine.core.patch.ManagedFields;
import dev.berth.engine.core.patch.PatchException;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.ReleaseFields;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Comparison;
import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.engine.framework.simulation.Maker;
import dev.berth.engine.framework.simulation.Simulation;
import dev.berth.engine.framework.simulation.WritePath;
import dev.berth.engine.framework.simulation.Written;
import dev.berth.engine.framework.workload.Readiness;
import dev.berth.engine.framework.workload.ReplicaCounts;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests that every tool is made of, and the record of what came of them. */
public final class Applying {
    private static final int MOST_WARNINGS = 10;

    enum Result {
        CREATED,
        CONFIGURED,
        UNCHANGED,
        REFUSED,
        UNMODELLED,
        HOOKS,
        SKIPPED,
        UNREACHED,
        PRUNED,
        KEPT
    }

    private final Stage stage;
    private final Simulation simulation;
    private final Delivery delivery;
    private final Rejections rejections;
    private final Map<Result, Integer> counts = new EnumMap<>(Result.class);
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Key> uncompared = new ArrayList<>();
    private final List<Key> mayRoll = new ArrayList<>();
    private final List<Applied.Spared> spared = new ArrayList<>();
    private boolean retries;
    private boolean hasNewWebhook;
    private Assumptions assumptions = Assumptions.NONE;

    private Applying(Stage stage, Delivery delivery) {
        this.stage = stage;
        this.simulation = stage.simulation();
        this.delivery = delivery;
        this.rejections = new Rejections(simulation::cluster);
    }

    /** Applies the manifests as the tool that manages them would. The cluster is not yet at rest afterwards. */
    public static Applied play(Stage stage, Delivery delivery) {
        return new Applying(stage, delivery)
                .play(Appliers.choose(stage.simulation().cluster(), delivery));
    }

    /** One client-side {@code kubectl apply}, whoever manages the objects. */
    public static Applied withKubectl(Stage stage, List<KubeObject> objects) {
        Delivery delivery = Delivery.of("", objects);
        return new Applying(stage, delivery).play(new PlainApply(delivery, null));
    }

    private Applied play(Applier applier) {
        retries = applier.retries();
        applier.play(this);
        return close("apply " + delivery.source() + " as " + applier.describe());
    }

    Cluster cluster() {
        return simulation.cluster();
    }

    Stage stage() {
        return stage;
    }

    Rejections rejections() {
        return rejections;
    }

    void count(Result result) {
        counts.merge(result, 1, Integer::sum);
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    void spare(Applied.Spared objects) {
        if (!objects.objects().isEmpty()) {
            spared.add(objects);
        }
    }

    void assume(Assumption assumption) {
        assumptions = assumptions.plus(Assumptions.of(List.of(assumption)));
    }

    /** Creates or updates the object, and counts the result. False if it is refused. */
    boolean apply(KubeObject manifest, Merge merge) {
        KubeObject live = cluster().get(manifest.key());
        Written written = write(manifest, merge);
        if (written == null) {
            return false;
        }
        ControlPlane plane = cluster().controlPlane();
        if (!plane.models(manifest.kind())
                && !KindSpec.in(plane, manifest.kind()).isInAnyVersion()) {
            count(Result.UNMODELLED);
        } else if (live == null) {
            count(Result.CREATED);
        } else {
            count(written.changes().isEmpty() ? Result.UNCHANGED : Result.CONFIGURED);
        }
        return true;
    }

    /** Null if it is refused, which is the only result that is counted. */
    @Nullable
    Written write(KubeObject manifest, Merge merge) {
        KubeObject live = cluster().get(manifest.key());
        if (live == null && manifest instanceof WebhookConfiguration) {
            // The pods of a backend that was written before it are made before it takes effect.
            stage.react();
            hasNewWebhook = true;
        } else if (retries && awaitsWebhook(manifest, merge)) {
            stage.rest();
            live = cluster().get(manifest.key());
        }
        Comparison comparison = compare(manifest);
        Written written;
        try {
            written = simulation.write(cluster -> request(manifest, comparison, merge));
        } catch (ApiException answer) {
            if (!refuse(manifest, answer)) {
                Merge onServer = Merge.serverSide("kubectl", true, manager -> false);
                if (dryRun(manifest, onServer) == null) {
                    simulation.write(cluster -> request(manifest, comparison, onServer));
                }
            }
            return null;
        }
        stage.name(written.object().key());
        if (live == null && manifest instanceof Namespace) {
            // It has its default account before a policy that is written after it takes effect.
            stage.react();
        }
        if (comparison != null
                && comparison.assumes()
                && cluster().controlPlane().models(manifest.kind())) {
            uncompared.add(manifest.key());
            if (comparison.assumesOfTemplate()
                    && live instanceof Workload before
                    && written.object() instanceof Workload after
                    && before.template().equals(after.template())) {
                mayRoll.add(manifest.key());
            }
        }
        ReleaseFields.of(cluster().controlPlane(), live, manifest.json())
                .warnings()
                .forEach(warning -> warn(Words.subject(manifest.key()) + ": " + warning));
        written.warnings().forEach(warning -> warn(Words.subject(manifest.key()) + ": " + warning));
        if (live != null && live.isTerminating()) {
            warn(Words.subject(live.key()) + " is being deleted, and applying it does not stop that");
        }
        if (live instanceof Workload && !merge.equals(Merge.KUBECTL) && !ManagedFields.areShown(live.json())) {
            warn(
                    "The input shows no managed fields, so berth takes each pod template to be wholly this tool's, and sees no conflicts. Use berth snapshot, or kubectl get --show-managed-fields.");
        }
        return written;
    }

    private boolean awaitsWebhook(KubeObject manifest, Merge merge) {
        ApiException answer = hasNewWebhook ? dryRun(manifest, merge) : null;
        return answer != null && answer.refusals().stream().anyMatch(each -> each.code() == Code.WEBHOOK_UNAVAILABLE);
    }

    /** The server's answer to a dry run, if it refuses. */
    @Nullable
    ApiException dryRun(KubeObject manifest, Merge merge) {
        try {
            request(manifest, compare(manifest), merge);
            return null;
        } catch (ApiException answer) {
            return answer;
        }
    }

    /** False if the plan is to go on as if the object had been applied on the server. */
    boolean refuse(KubeObject manifest, ApiException answer) {
        stage.name(manifest.key());
        boolean stands = rejections.add(manifest, answer);
        count(stands ? Result.REFUSED : Result.UNMODELLED);
        return stands;
    }

    /** Deletes the object, if it exists, and waits for it to go. False, with a finding, if it never does. */
    boolean clear(Key key, String reason) {
        delete(key);
        if (cluster().get(key) != null) {
            stage.rest();
        }
        KubeObject left = cluster().get(key);
        if (left != null) {
            rejections.addUndeleted(left, reason);
        }
        return left == null;
    }

    void delete(Key key) {
        if (cluster().get(key) != null) {
            stage.name(key);
            try {
                simulation.delete(key);
            } catch (ApiException answer) {
                warn(Words.subject(key) + " would not be deleted: " + answer.discreetMessage());
            }
        }
    }

    List<KubeObject> productsOf(KubeObject hook) {
        return cluster().plugins(Maker.class).stream()
                .flatMap(maker -> maker.productsOf(cluster(), hook, delivery.objects()).stream())
                .toList();
    }

    void assumeMade(List<KubeObject> products, KubeObject hook) {
        for (KubeObject product : products) {
            if (dryRun(product, Merge.KUBECTL) == null) {
                simulation.create(product);
                assume(new Assumption(product.key(), Assumption.Why.REFERENCE_MAY_BE_MADE, Words.named(hook.key())));
            }
        }
    }

    /** Waits as for a rollout. False if one of the objects is blocked, of which the plan's diagnosis will tell. */
    boolean becomeReady(Collection<KubeObject> objects) {
        if (!stage.rest()) {
            return false;
        }
        List<Key> unready = objects.stream()
                .map(KubeObject::key)
                .filter(key -> isUnready(cluster().get(key)))
                .toList();
        return stage.diagnose(unready).stream().noneMatch(finding -> finding.status() == Status.BLOCKED);
    }

    private boolean isUnready(@Nullable KubeObject object) {
        if (object instanceof Workload workload) {
            WorkloadModel model = WorkloadModel.of(cluster(), workload);
            ReplicaCounts reported = model.reported();
            return Readiness.of(cluster(), workload).isShort() || (reported != null && !reported.isComplete());
        }
        return (object instanceof Pod pod && pod.isActive() && !pod.isReady())
                || (object instanceof PersistentVolumeClaim claim && !claim.isBound());
    }

    private @Nullable Comparison compare(KubeObject manifest) {
        KubeObject live = cluster().get(manifest.key());
        return live == null ? null : new Comparison(cluster(), live, manifest.json(), delivery.key());
    }

    private Written request(KubeObject manifest, @Nullable Comparison comparison, Merge merge) {
        Cluster cluster = cluster();
        KubeObject live = cluster.get(manifest.key());
        String unknown =
                ReleaseFields.of(cluster.controlPlane(), live, manifest.json()).refusal(cluster);
        if (unknown != null) {
            throw ApiException.badRequest(unknown);
        }
        KubeObject wanted;
        try {
            wanted = manifest.kind()
                    .view(merge.of(live, comparison == null ? manifest.json() : comparison.manifest(), cluster));
        } catch (PatchException unfit) {
            throw ApiException.badRequest(String.valueOf(unfit.getMessage()));
        } catch (ApplyConflict conflict) {
            throw ApiException.applyFailed(conflict);
        }
        if (live == null) {
            return WritePath.create(cluster, wanted);
        }
        Written written = WritePath.update(cluster, wanted);
        return content(written.object()).equals(content(live))
                ? new Written(cluster, live, List.of(), written.warnings())
                : written;
    }

    private static JsonObject content(KubeObject object) {
        return object.json()
                .with("metadata", object.metadata().without("resourceVersion").without("managedFields"));
    }

    private Applied close(String description) {
        int reached = counts.entrySet().stream()
                .filter(each -> each.getKey() != Result.PRUNED && each.getKey() != Result.KEPT)
                .mapToInt(Map.Entry::getValue)
                .sum();
        if (reached < delivery.objects().size()) {
            counts.put(Result.UNREACHED, delivery.objects().size() - reached);
        }
        Map<String, Integer> named = new LinkedHashMap<>();
        counts.forEach((result, count) -> named.put(result.name().toLowerCase(Locale.ROOT), count));
        List<String> shown =
                new ArrayList<>(warnings.stream().limit(MOST_WARNINGS).toList());
        if (warnings.size() > MOST_WARNINGS) {
            shown.add("and " + (warnings.size() - MOST_WARNINGS) + " more");
        }
        if (!uncompared.isEmpty()) {
            shown.add("The snapshot hides values of "
                    + Words.some(uncompared, Words::named) + ", which are taken as unchanged: "
                    + SnapshotKey.VARIABLE
                    + (delivery.key().isGiven() ? " is not the key that they were hidden with" : " is not set"));
        }
        return new Applied(description, named, shown, rejections.findings(), mayRoll, spared, assumptions);
    }
}
