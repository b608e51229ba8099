package dev.berth.engine.plugins.volumes;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.Memo;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Remembers which provisioners are alive, since weighing one costs a scan and a claim must not. */
final class Liveness {
    private static final Memo<TreePMap<String, Verdict>> VERDICTS = new Memo<>(TreePMap.<String, Verdict>empty());

    private enum Verdict {
        DEAD,
        ALIVE,
        /** Shown only by its past work, which may go without taking the provisioner with it. */
        ALIVE_UNSEEN
    }

    private Liveness() {}

    static boolean isAlive(String provisioner, WorkQueue queue) {
        TreePMap<String, Verdict> verdicts = queue.recall(VERDICTS);
        Verdict verdict = verdicts.get(provisioner);
        if (verdict == null) {
            verdict = weigh(ProvisionerHealth.of(queue.cluster(), provisioner));
            queue.remember(VERDICTS, verdicts.plus(provisioner, verdict));
        }
        return verdict != Verdict.DEAD;
    }

    private static Verdict weigh(ProvisionerHealth health) {
        if (health.state() != ProvisionerHealth.State.ALIVE) {
            return Verdict.DEAD;
        }
        boolean isSeen = health.signs().csiDriver() != null
                || health.signs().registeredNodes() > 0
                || health.signs().controller().isSeen();
        return isSeen ? Verdict.ALIVE : Verdict.ALIVE_UNSEEN;
    }

    static boolean dependsOn(Kind<?> kind) {
        return List.of(Kinds.CSI_DRIVER, Kinds.CSI_NODE, Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET)
                .contains(kind);
    }

    /** Forgets what the change may have overturned, and says whether a dead provisioner may have come to life. */
    static boolean observe(Change change, WorkQueue queue) {
        if (change.latest() instanceof Workload && runs(change.before()) == runs(change.after())) {
            return false;
        }
        TreePMap<String, Verdict> verdicts = queue.recall(VERDICTS);
        queue.remember(
                VERDICTS,
                verdicts.minusAll(verdicts.keySet().stream()
                        .filter(name -> verdicts.get(name) != Verdict.ALIVE_UNSEEN)
                        .toList()));
        return verdicts.containsValue(Verdict.DEAD);
    }

    private static boolean runs(@Nullable KubeObject object) {
        return object instanceof Workload workload && workload.readyPods() > 0;
    }
}
