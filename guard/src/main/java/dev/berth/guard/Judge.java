package dev.berth.guard;

import dev.berth.engine.analysis.guard.Concern;
import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.analysis.guard.WriteVerdict;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.remedy.WorkloadMoves;
import dev.berth.engine.framework.workload.Workloads;
import dev.berth.engine.plugins.Standard;
import dev.berth.guard.Settings.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Asks the engine about a write, and decides what its writer gets to hear. */
record Judge(Settings settings, SecondLook secondLook) {
    static final String MODE_LABEL = "berth/guard";
    static final String CONTROLLER_MANAGER = "system:kube-controller-manager";
    static final String SYSTEM_ACCOUNTS = "system:serviceaccount:kube-system:";

    /** Gives the mirror with the newest state of a namespace's rules and of these objects. */
    interface SecondLook {
        Tally at(String namespace, Set<Key> objects) throws InterruptedException;
    }

    /** Whether the write needs no verdict, whatever the state of the cluster. */
    boolean skips(WriteRequest request) {
        Key target = request.target();
        return target == null
                || settings.spared().contains(target.namespace())
                || request.user().equals(CONTROLLER_MANAGER)
                || request.user().equals("system:kube-scheduler")
                || (request.isScale() && request.replicasAfter() <= request.replicasBefore())
                || (!request.isScale()
                        && Workloads.replicaKeepers(Standard.CONTROL_PLANE).contains(target.kind())
                        && target.kind().view(request.object()).controller() != null);
    }

    Answer answer(Tally mirrored, WriteRequest request) throws InterruptedException {
        Key target = Objects.requireNonNull(request.target());
        // The rest of the budget is for the diagnosis and the answer.
        long deadline = System.nanoTime() + settings.budget().toNanos() * 3 / 4;
        BooleanSupplier isOutOfTime = () -> System.nanoTime() - deadline > 0;
        Set<Key> doubtful = new TreeSet<>();
        List<Concern> suspected = List.of();
        if (!request.isScale() || isMirrored(mirrored.cluster().get(target), request)) {
            suspected = concerns(mirrored, request, target, isOutOfTime);
            if (suspected.isEmpty()) {
                return Answer.ALLOWED;
            }
            suspected.forEach(concern -> doubtful.addAll(concern.absent()));
        }
        if (request.isScale()) {
            doubtful.add(target);
        }
        Tally latest = secondLook.at(target.namespace(), doubtful);
        Mode mode = modeOf(latest.cluster().get(Kinds.NAMESPACE, target.namespace()));
        if (mode == Mode.OFF) {
            return Answer.ALLOWED;
        }
        List<Concern> concerns = concerns(latest, request, target, isOutOfTime);
        if (!suspected.isEmpty() && concerns.stream().anyMatch(Concern::isUnfinished)) {
            concerns = suspected.stream().map(Concern::asWarning).toList();
        }
        return Answer.of(concerns, mode == Mode.DENY && !isAutomatic(latest.cluster(), request, target));
    }

    /** A Scale holds no template, so the workload comes from the mirror. */
    private static boolean isMirrored(@Nullable KubeObject mirrored, WriteRequest request) {
        return mirrored != null
                && mirrored.uid().equals(request.object().object("metadata").string("uid"));
    }

    private static List<Concern> concerns(Tally tally, WriteRequest request, Key target, BooleanSupplier isOutOfTime) {
        JsonObject old = request.oldObject();
        KubeObject before = old == null ? null : target.kind().view(old);
        KubeObject after = target.kind().view(request.object());
        if (request.isScale()) {
            KubeObject stored = tally.cluster().get(target);
            if (stored == null) {
                return List.of();
            }
            before = WriteVerdict.scaled(stored, request.replicasBefore());
            after = WriteVerdict.scaled(stored, request.replicasAfter());
        }
        return Lists.concat(
                WriteVerdict.of(tally, before, after, isOutOfTime),
                WriteVerdict.assumptions(tally.cluster(), before, after));
    }

    private Mode modeOf(@Nullable Namespace namespace) {
        String label = namespace == null ? "" : namespace.labels().getOrEmpty(MODE_LABEL);
        return Arrays.stream(Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(label))
                .findFirst()
                .orElse(settings.mode());
    }

    /** A denied controller fails in silence, and a denied autoscaler gets none of the replicas that would fit. */
    private boolean isAutomatic(Cluster cluster, WriteRequest request, Key target) {
        KubeObject written =
                request.isScale() ? cluster.get(target) : target.kind().view(request.object());
        return request.user().startsWith(SYSTEM_ACCOUNTS)
                || settings.exemptUsers().contains(request.user())
                || (written != null && written.controller() != null)
                || (request.isScale() && WorkloadMoves.isAutoscaled(cluster, target));
    }
}
