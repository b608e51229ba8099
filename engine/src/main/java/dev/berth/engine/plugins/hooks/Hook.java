package dev.berth.engine.plugins.hooks;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.LiveGains;
import java.util.List;
import java.util.function.Predicate;

/**
 * A webhook, or a policy under one of its bindings: a rule of admission that berth cannot run.
 *
 * @param assumption what is assumed of a write that it matches
 * @param matchers all must match
 * @param wasInForce whether it stood as it does now when a live pod was created
 */
public record Hook(Assumption assumption, List<MatchResources> matchers, Predicate<Pod> wasInForce) {
    private static final String SECTION = "admission";

    /** Whether any hook could matter to the write. A Service makes no pods. */
    public static boolean concerns(Cluster cluster, Write write, boolean mutating) {
        Kind<?> kind = write.object().kind();
        return !kind.group().equals(Kinds.VALIDATING_POLICY.group())
                && (!mutating || (cluster.controlPlane().models(kind) && !kind.equals(Kinds.SERVICE)));
    }

    /** Records the assumption, unless the hook cannot match, a live pod shows its effect, or it is known to be harmless. */
    public void weigh(Write write, Premises premises) {
        if (matches(write, premises.cluster()) && !isHarmless(write, premises) && !isShown(write, premises)) {
            premises.assume(assumption);
        }
    }

    private boolean matches(Write write, Cluster cluster) {
        return matchers.stream().allMatch(matcher -> matcher.matches(write, cluster));
    }

    private boolean isShown(Write write, Premises premises) {
        boolean binds = write.subresource().equals(Write.BINDING);
        if (!(write.object() instanceof Pod pod) || !(write.creates() || binds || write.isReport())) {
            return false;
        }
        LiveGains gains = premises.gains();
        Pod live = assumption.why() == Assumption.Why.MAY_CHANGE
                ? gains.sibling(pod)
                : gains.twin(premises.cluster(), pod);
        return live != null
                && (!binds || live.hasNode())
                && (!write.isReport() || live.isReady() || live.isFinished())
                && wasInForce.test(live)
                && matches(new Write(write.operation(), write.subresource(), null, live, false), gains.observed());
    }

    /** By {@code ecosystem/admission.json}, which lists what managed clusters come with, and the little that each refuses. */
    private boolean isHarmless(Write write, Premises premises) {
        Ecosystem ecosystem = premises.cluster().coverage().ecosystem();
        JsonObject entry = ecosystem.entry(SECTION, assumption.subject().name());
        if (entry == null && !assumption.detail().isEmpty()) {
            entry = ecosystem.entry(SECTION, assumption.detail());
        }
        if (entry == null) {
            return false;
        }
        String strictOn = entry.string("unlessNodeNamePrefix");
        boolean isStrict = !strictOn.isEmpty()
                && premises.learn(
                        Boolean.class,
                        "a node named " + strictOn,
                        // Autopilot goes down to no nodes.
                        read -> read.count(Kinds.NODE) == 0
                                || read.list(Kinds.NODE).stream()
                                        .anyMatch(node -> node.name().startsWith(strictOn)));
        boolean isProtected =
                (entry.strings("protectsNamespaces").contains(write.object().namespace())
                                && !write.subresource().equals(Write.EVICTION))
                        || (entry.bool("protectsNodeMarks") && takesMarkAway(write));
        return !isStrict && !(write.byUser() && isProtected);
    }

    /** Whether it removes or alters a node's label or taint. */
    private static boolean takesMarkAway(Write write) {
        return write.before() instanceof Node was
                && write.object() instanceof Node now
                && !(now.taints().containsAll(was.taints())
                        && LabelSelector.matching(was.labels()).matches(now.labels()));
    }
}
