package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Funnel;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.remedy.Situation;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Objects;

/** Explains nodes whose devices would not do even if all were free. */
public final class DeviceMatchConstraint implements PlacementRemedy {
    @Override
    public Scope scope() {
        return new Scope(
                Nature.RULE,
                List.of(
                        DeviceShortage.TooFew.class,
                        DeviceShortage.NotTogether.class,
                        DeviceShortage.Elsewhere.class,
                        DeviceShortage.InUse.class),
                "cannot allocate all claims",
                "resourceclaim not available");
    }

    /** The scheduler has the same words for devices that are in use, which have a constraint of their own. */
    @Override
    public boolean covers(Cluster cluster, NodeReason reason) {
        return !(reason instanceof DeviceShortage.InUse) && PlacementRemedy.super.covers(cluster, reason);
    }

    /** How near a node comes. */
    private static long nearness(DeviceShortage reason) {
        return reason instanceof DeviceShortage.TooFew few
                ? Integer.signum(few.ofClass()) + Integer.signum(few.selected()) + (long) few.usable()
                : Integer.MAX_VALUE;
    }

    @Override
    public Explanation explain(Funnel funnel) {
        Cluster cluster = funnel.cluster();
        DeviceShortage nearest = null;
        String node = "";
        for (NodeGroup group : funnel.groupsFor(this)) {
            for (DeviceShortage reason : Funnel.reasons(List.of(group), DeviceShortage.class)) {
                if (covers(cluster, reason) && (nearest == null || nearness(reason) > nearness(nearest))) {
                    nearest = reason;
                    node = group.nodes().get(0);
                }
            }
        }
        if (nearest instanceof DeviceShortage.TooFew few) {
            return tooFew(funnel, few, node);
        }
        if (nearest instanceof DeviceShortage.Elsewhere elsewhere) {
            ResourceClaim claim = elsewhere.claim().get();
            String where =
                    Words.some(cluster.nodes().names(cluster.nodes().matching(Objects.requireNonNull(claim.reach()))));
            String place = where.isEmpty() ? "a node that is gone" : where;
            return Explanation.blocked(
                            Code.NO_MATCHING_DEVICE,
                            Words.named(claim.key()) + " has its devices on " + place + ", where the pod cannot run")
                    .because(DeviceClaims.asks(funnel.source(), elsewhere.claim()))
                    .because(
                            claim.key(),
                            "status.allocation",
                            "has devices on " + place + ", so all its pods must run there")
                    .advise(
                            "Give each pod a claim of its own through a ResourceClaimTemplate, or let the pod run beside the claim's other pods.");
        }
        Ask ask = ((DeviceShortage.NotTogether) Objects.requireNonNull(nearest)).likeliest();
        return Explanation.blocked(
                        Code.NO_MATCHING_DEVICE,
                        "no node that it may use has devices for "
                                + Words.named(ask.claim().declaration()) + ": the nearest, " + node + ", "
                                + nearest.describe())
                .because(DeviceClaims.asks(funnel.source(), ask.claim()))
                .because(Kinds.NODE.key("", node), nearest.describe())
                .advise("Ask for fewer devices, loosen the claim's constraints, or add a node with such devices."
                        + DeviceClaims.howToChange(cluster, ask.claim()));
    }

    private Explanation tooFew(Funnel funnel, DeviceShortage.TooFew few, String node) {
        Cluster cluster = funnel.cluster();
        Ask ask = few.ask();
        Explanation found = Explanation.blocked(Code.NO_MATCHING_DEVICE, "")
                .because(DeviceClaims.asks(funnel.source(), ask.claim()));
        for (Ask way : few.ways()) {
            Need need = way.need();
            String where = need.selectors().isEmpty() ? "" : " where " + Words.all(need.selectors(), Words::quote);
            String with = need.capacity().isEmpty() ? "" : " with " + Words.amounts(need.capacity());
            found.because(DeviceClaims.at(cluster, way.claim(), need, "asks for " + way.wanted() + where + with));
        }
        if (!funnel.root().equals(this)) {
            List<String> lacking = funnel.names(funnel.groupsFor(this));
            return found.because(
                            Kinds.NODE.key("", node),
                            few.describe()
                                    + (lacking.size() > 1 ? "; " + Words.some(lacking) + " all lack such devices" : ""))
                    .advise("Ask for devices that the node has.");
        }
        String change = DeviceClaims.howToChange(cluster, ask.claim());
        String others = few.ways().size() > 1 ? "; no other alternative can be met either" : "";
        List<Device> all = Inventory.of(cluster).all();
        SelectorMiss miss = SelectorMiss.among(ask, all);
        if (miss != null && miss.ownIndex() >= 0) {
            SelectorMiss.Slip slip = miss.slip();
            String hint = slip == null ? "" : NearMiss.hint(slip.written(), List.of(slip.meant()));
            return found.why("no device meets the selector " + Words.quote(miss.expression()) + " of " + ask.name()
                            + ": " + miss.found() + others)
                    .sharing(ask.claim().declaration().toString())
                    .because(miss.devices().get(0).slice(), "spec.devices", miss.found() + hint)
                    .advise("Correct the selector"
                            + (slip == null
                                    ? ", or add devices that meet it."
                                    : " to " + Words.quote(slip.corrected()) + ".")
                            + change)
                    .warn("add nodes of the same kind: their devices would not meet the selector either.");
        }
        if (miss != null || all.isEmpty()) {
            String published = miss == null
                    ? "the cluster has no ResourceSlice with a device"
                    : "no device meets its selector " + Words.quote(miss.expression()) + ": " + miss.found();
            return found.why(ask.name() + " asks for class " + ask.deviceClass().name()
                            + ", of which no driver publishes a device" + others)
                    .sharing(ask.deviceClass().key().toString())
                    .because(ask.deviceClass().key(), "spec.selectors", published)
                    .advise(
                            "Check that the class's driver runs on the nodes that have the hardware: `kubectl get resourceslices` lists what it publishes.");
        }
        Stock stock = new Stock(cluster, true);
        List<Device> here = stock.inventory().on(Objects.requireNonNull(cluster.get(Kinds.NODE, node)));
        found.why("no node that it may use can meet " + ask.name() + ": the nearest, " + node + ", " + few.describe())
                .because(Kinds.NODE.key("", node), few.describe());
        for (Device device : here) {
            Taint taint = ask.selects(device) ? stock.barring(ask.need(), device) : null;
            if (taint != null) {
                return found.because(
                                device.slice(),
                                "spec.devices",
                                "device " + device.id().name() + " has the taint " + taint
                                        + ", which the request does not tolerate")
                        .advise("Find out why the device is tainted, and mend it or add another.");
            }
        }
        if (few.selected() == 0) {
            Device elsewhere = all.stream().filter(ask::selects).findFirst().orElseThrow();
            String where = elsewhere.reach().nodeName().isEmpty()
                    ? "for other nodes"
                    : "on " + elsewhere.reach().nodeName();
            return found.because(elsewhere.slice(), "spec", "has a device that would do, " + where)
                    .advise("Let the pod run where such devices are, or add a node that has them.");
        }
        return found.advise(
                "Ask for less, or add a node with more such devices: all of a pod's devices must be reachable from one node."
                        + change);
    }

    @Override
    public List<Move> moves(Target target, NodeReason reason) {
        if (!(reason instanceof DeviceShortage.TooFew few)) {
            return List.of();
        }
        Situation situation = target.situation();
        Ask ask = few.ask();
        if (ask.claim().isOutdated(situation.cluster())) {
            return DeviceClaims.renewal(situation, ask.claim());
        }
        SelectorMiss miss =
                SelectorMiss.among(ask, Inventory.of(situation.cluster()).all());
        SelectorMiss.Slip slip = miss == null || miss.ownIndex() < 0 ? null : miss.slip();
        if (miss == null || slip == null) {
            return List.of();
        }
        Place place = ask.need()
                .place()
                .field("selectors")
                .item(miss.ownIndex(), JsonObject.EMPTY)
                .field("cel", "expression");
        return List.of(DeviceClaims.correction(
                situation,
                ask.claim(),
                place,
                slip.corrected(),
                "correct " + Words.quote(slip.written()) + " to " + Words.quote(slip.meant()) + " in "
                        + Words.named(ask.claim().declaration())));
    }
}
