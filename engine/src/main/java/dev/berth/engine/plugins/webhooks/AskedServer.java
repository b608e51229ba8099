package dev.berth.engine.plugins.webhooks;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Defaults;
import dev.berth.engine.framework.admission.DryRuns;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.PodOracle;
import dev.berth.engine.plugins.hooks.Hook;
import dev.berth.engine.plugins.hooks.MatchResources;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a live cluster's webhooks by asking its API server, once for each object and each template of pods. It
 * comes last in the chain, since the answer holds the work of all the plugins before it.
 */
public final class AskedServer implements AdmissionPlugin, RequestCheck, PodOracle {
    static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** Controllers change these too, and a webhook may allow them what it would refuse the user who asks. */
    private static final List<Kind<?>> SHARED_WITH_CONTROLLERS =
            List.of(Kinds.CLAIM, Kinds.VOLUME, Kinds.NODE, Kinds.NAMESPACE, Kinds.JOB);

    private final Cluster live;
    private final DryRuns server;
    private final Consumer<String> unanswered;
    private final Map<List<?>, DryRun> runs = new ConcurrentHashMap<>();

    /** What the server let in, as it then was, by which a stored object is known to have been asked about. */
    private final Set<List<?>> admitted = ConcurrentHashMap.newKeySet();

    /** {@code unanswered} hears, from any thread, of each question that stays open, and why. */
    public AskedServer(Cluster live, DryRuns server, Consumer<String> unanswered) {
        this.live = live;
        this.server = server;
        this.unanswered = unanswered;
    }

    @Override
    public void mutate(AdmissionRequest request) {
        DryRun run = ask(request);
        if (run != null && run.isAdmitted()) {
            KubeObject result = Hook.concerns(request.cluster(), Write.creation(request.sent()), true)
                    ? Defaults.apply(request.cluster().controlPlane(), run.applyTo(request.sent(), request.object()))
                    : request.object();
            request.replace(result);
            admitted.add(DryRun.essence(result, true));
        }
    }

    @Override
    public void validate(AdmissionRequest request) {
        DryRun run = ask(request);
        ServerRefusal refusal = run == null ? null : run.refusal();
        // Where berth has a reason of its own, that one comes with more explanation, and with fixes.
        if (refusal != null && (refusal.isDenial() || !request.isRefused())) {
            request.refuse(refusal);
        }
    }

    @Override
    public List<String> check(Write write, Cluster cluster) {
        DryRun run = ask(write, cluster);
        ServerRefusal refusal = run == null ? null : run.refusal();
        if (refusal != null) {
            throw ApiException.refusing(write.object().key(), List.of(refusal));
        }
        return List.of();
    }

    @Override
    public boolean answersFor(Cluster cluster, Pod submitted) {
        return isDecisive(ask(Write.creation(submitted), cluster));
    }

    /** Whether all that the webhooks would do to this write has been played. */
    boolean settles(Write write, Cluster cluster) {
        KubeObject object = write.object();
        if (!canAsk(write)) {
            return false;
        }
        if (!write.removes()
                && admitted.contains(DryRun.essence(object, true))
                && Dependencies.changed(live, cluster, write) == null) {
            return true;
        }
        DryRun run = ask(write, cluster);
        if (object.uid().isEmpty()) {
            // It is only imagined, so whatever the server says is in the finding about it.
            return isDecisive(run);
        }
        return run != null && run.isAdmitted() && run.applyTo(object, object).equals(object);
    }

    private static boolean isDecisive(@Nullable DryRun run) {
        ServerRefusal refusal = run == null ? null : run.refusal();
        return run != null
                && (run.isAdmitted() || (refusal != null && !refusal.webhook().isEmpty()));
    }

    private @Nullable DryRun ask(AdmissionRequest request) {
        KubeObject before = request.oldObject();
        KubeObject sent = request.sent();
        boolean isControllers = before == null
                ? sent instanceof PersistentVolume volume
                        && !volume.provisionedBy().isEmpty()
                : !isByUser(before, sent);
        return isControllers
                ? null
                : ask(
                        new Write(
                                before == null ? Write.Operation.CREATE : Write.Operation.UPDATE,
                                request.subresource(),
                                before,
                                sent,
                                false),
                        request.cluster(),
                        request.object());
    }

    private static boolean isByUser(KubeObject before, KubeObject after) {
        return !before.annotations()
                        .getOrEmpty(LAST_APPLIED)
                        .equals(after.annotations().getOrEmpty(LAST_APPLIED))
                || (after.controller() == null
                        && !SHARED_WITH_CONTROLLERS.contains(after.kind())
                        && !(before.labels().equals(after.labels())
                                && before.json()
                                        .without("metadata")
                                        .equals(after.json().without("metadata"))));
    }

    private @Nullable DryRun ask(Write write, Cluster cluster) {
        return ask(write, cluster, write.object());
    }

    /** Null if there is no need to ask, or no point. Webhooks are matched against the object as it is {@code sofar}, too. */
    private @Nullable DryRun ask(Write write, Cluster cluster, KubeObject sofar) {
        KubeObject object = write.object();
        if (!canAsk(write)
                || !(mayMeetWebhook(write, cluster)
                        || mayMeetWebhook(
                                new Write(write.operation(), write.subresource(), write.before(), sofar, false),
                                cluster))) {
            return null;
        }
        Key changed = Dependencies.changed(live, cluster, write);
        if (changed != null) {
            unanswered.accept(DryRun.subject(object) + ": the answer depends on " + Words.named(changed)
                    + ", which the cluster does not have in that form yet");
            return null;
        }
        boolean replaces = !write.creates() && live.get(object.key()) != null;
        return runs.computeIfAbsent(
                List.of(replaces, write.removes(), write.subresource(), DryRun.essence(object, false)),
                unused -> DryRun.of(server, live, write, unanswered));
    }

    private static boolean canAsk(Write write) {
        KubeObject object = write.object();
        if (write.operation() == Write.Operation.DELETE) {
            return write.byUser();
        }
        return (write.subresource().isEmpty() || write.subresource().equals(Write.SCALE))
                && !(object instanceof Event)
                && (write.creates() || !(object instanceof Pod));
    }

    private static boolean mayMeetWebhook(Write write, Cluster cluster) {
        return Hook.concerns(cluster, write, false)
                && Stream.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS)
                        .anyMatch(kind -> !cluster.coverage().knows(kind)
                                || cluster.list(kind).stream()
                                        .flatMap(each -> each.webhooks().stream())
                                        .anyMatch(webhook ->
                                                MatchResources.of(webhook).matches(write, cluster)));
    }
}
