package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.workload.Owners;
import java.lang.annotation.Target;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Explains nodes whose devices would do, and says who holds them. */
public final class DeviceUseConstraint implements PlacementRemedy {
    private static final int MOST_HOLDERS = 4;

    @Override
    public Scope scope() {
        return new Scope(
                Nature.RULE,
                List.of(DeviceShortage.InUse.class, DeviceShortage.Undecided.class, DeviceShortage.Failing.class));
    }

    @Override
    public Explanation explain(Funnel funnel) {
        Cluster cluster = funnel.cluster();
        List<NodeGroup> groups = funnel.groupsFor(this);
        List<DeviceShortage.Undecided> open = Funnel.reasons(groups, DeviceShortage.Undecided.class);
        if (!open.isEmpty()) {
            Ask ask = open.get(0).ask();
            return Explanation.unknown(
                            Code.NOT_MODELLED,
                            "berth cannot tell whether " + ask.name() + " can be met: "
                                    + open.get(0).why())
                    .because(DeviceClaims.asks(funnel.source(), ask.claim()))
                    .advise("See what the scheduler says in the pod's events.");
        }
        List<DeviceShortage.InUse> held = Funnel.reasons(groups, DeviceShortage.InUse.class);
        if (held.isEmpty()) {
            return DeviceClaims.explain(
                    cluster,
                    funnel.source(),
                    Funnel.reasons(groups, DeviceShortage.Failing.class).get(0).reason());
        }
        DeviceShortage.InUse used = held.get(0);
        Ask ask = used.ask();
        Set<Key> claims = new LinkedHashSet<>(used.holders());
        funnel.names(groups)
                .forEach(node -> claims.addAll(AllocationCheck.holders(
                        cluster, List.of(ask), Objects.requireNonNull(cluster.get(Kinds.NODE, node)))));
        Map<Key, List<Key>> byHolder = Lists.groupBy(claims, claim -> holder(cluster, claim));
        List<Key> holders = byHolder.keySet().stream()
                .sorted(Comparator.comparingInt(
                        key -> -byHolder.getOrDefault(key, List.of()).size()))
                .toList();
        Explanation found = Explanation.blocked(
                        Code.DEVICES_IN_USE,
                        ask.name() + " wants " + ask.wanted() + ", and those that would do are held by "
                                + Words.some(holders, Words::namedInFull))
                .sharing(funnel.sharedCause(ask.deviceClass().key()))
                .because(DeviceClaims.asks(funnel.source(), ask.claim()))
                .because(DeviceClaims.at(
                        cluster,
                        ask.claim(),
                        ask.need(),
                        "asks for " + ask.wanted() + ", and too few are free on " + Words.some(funnel.names(groups))));
        holders.stream()
                .limit(MOST_HOLDERS)
                .forEach(holder -> found.because(
                        holder,
                        holder.kind().equals(ResourceClaim.KIND)
                                ? "holds such devices, though berth sees no pod that uses it"
                                : "holds such devices through ResourceClaim "
                                        + Words.some(byHolder.getOrDefault(holder, List.of()), Key::name)));
        return found.advise("End or scale down a workload that holds them, or add a node with such devices.")
                .warn("raise its priority: the scheduler never evicts a pod to free a device.");
    }

    /** The workload of the claim's first pod, or else the claim. */
    private static Key holder(Cluster cluster, Key key) {
        ResourceClaim claim = ResourceClaim.KIND.cast(Objects.requireNonNull(cluster.get(key)));
        return Stream.<KubeObject>concat(
                        claim.consumers().stream()
                                .map(claim::podOf)
                                .filter(Objects::nonNull)
                                .map(cluster::get)
                                .filter(Objects::nonNull),
                        ClaimController.podsUsing(cluster, key).stream().filter(Pod::hasNode))
                .findFirst()
                .map(pod -> Owners.topOf(cluster, pod))
                .orElse(key);
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        return List.of();
    }
}
