package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PendingPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.PodReason;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.scheduler.Scheduler;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.List;

/** Explains, and where a slip is plain mends, what keeps a pod from devices on every node. */
public final class DeviceClaims implements PendingPodExaminer, Remedy {
    private record Stuck(DeviceReason reason) implements Obstacle {
        @Override
        public List<Key> explains() {
            return reason instanceof DeviceReason.Broken broken
                    ? List.of(broken.ask().claim().get().key())
                    : List.of();
        }
    }

    @Override
    public List<Explanation> unmetNeeds(Inquiry inquiry, PodSource source) {
        Cluster cluster = inquiry.cluster();
        if (source.spec().deviceClaims().isEmpty()
                && ExtendedResources.of(cluster, Footprint.askedBy(source.spec()))
                        .isEmpty()) {
            return List.of();
        }
        List<Explanation> found = new ArrayList<>();
        for (PodReason reason : Scheduler.explain(cluster, source.pod()).podReasons()) {
            if (reason instanceof DeviceReason stuck) {
                found.add(explain(cluster, source, stuck)
                        .beneath(asks(source, stuck.claim()))
                        .facing(new Stuck(stuck)));
            }
        }
        return found;
    }

    static Cause asks(PodSource source, PodClaim claim) {
        return source.at(
                claim.field(),
                claim.isExtended()
                        ? "asks for " + Words.all(claim.resources()) + ", which a DeviceClass serves"
                        : "claims devices through " + Words.named(claim.declaration()));
    }

    /** A cause in the object that holds the request. */
    static Cause at(Cluster cluster, PodClaim claim, Need need, String detail) {
        if (claim.isExtended()) {
            return new Cause(DeviceClass.KIND.key("", need.className()), "the request " + detail);
        }
        return claim.isOutdated(cluster)
                ? new Cause(
                        claim.get().key(),
                        "spec." + need.place(),
                        detail + "; it was made from an earlier " + Words.named(claim.declaration()))
                : new Cause(claim.declaration(), claim.at(need.place()).toString(), detail);
    }

    /** For advice that follows "Correct the request." */
    static String howToChange(Cluster cluster, PodClaim claim) {
        if (claim.isOutdated(cluster) && cluster.get(claim.declaration()) != null) {
            return " Its template has changed since, and a pod keeps its claim, so re-create the Pending pods.";
        }
        if (claim.isExtended()) {
            return "";
        }
        return " (A change means re-creating " + Words.named(claim.declaration())
                + (claim.isFromTemplate() ? " and the Pending pods.)" : ".)");
    }

    static Explanation explain(Cluster cluster, PodSource source, DeviceReason reason) {
        PodClaim claim = reason.claim();
        Key declaration = claim.declaration();
        if (reason instanceof DeviceReason.NoClass missing) {
            Key key = DeviceClass.KIND.key("", missing.need().className());
            List<String> classes = cluster.list(DeviceClass.KIND).stream()
                    .map(DeviceClass::name)
                    .toList();
            return Explanation.blocked(Code.DEVICE_CLASS_MISSING, reason.describe())
                    .rootedIn(key)
                    .because(at(
                            cluster,
                            claim,
                            missing.need(),
                            "asks for " + Words.named(key)
                                    + (missing.need().name().contains("/")
                                            ? "; every alternative's class must exist"
                                            : "")))
                    .because(
                            key,
                            "does not exist; the cluster has "
                                    + (classes.isEmpty() ? "no DeviceClass" : Words.some(classes))
                                    + NearMiss.hint(key.name(), classes))
                    .advise("Install the driver that brings " + Words.named(key) + ", or ask for a class that exists."
                            + howToChange(cluster, claim));
        }
        if (reason instanceof DeviceReason.Broken broken) {
            return Explanation.blocked(Code.DEVICE_REQUEST_BROKEN, reason.describe())
                    .rootedIn(declaration)
                    .because(at(
                            cluster,
                            claim,
                            broken.ask().need(),
                            broken.fault() + ", so the scheduler gives up on every node"))
                    .because(broken.evidence())
                    .advise(broken.advice() + howToChange(cluster, claim));
        }
        if (reason instanceof DeviceReason.Refused refused) {
            Refusal first = refused.refusals().get(0);
            return Explanation.blocked(first.code(), reason.describe())
                    .rootedIn(declaration)
                    .because(declaration, "spec", "a claim from it is refused: " + first.message())
                    .advise(
                            first.code() == Code.QUOTA_EXCEEDED
                                    ? "Raise the quota, or end pods whose claims use it up. A claim counts from the moment it is made."
                                    : "Correct the template, or what refuses it.");
        }
        Explanation found = Explanation.blocked(Code.DEVICE_CLAIM_UNUSABLE, reason.describe())
                .rootedIn(declaration);
        if (reason instanceof DeviceReason.Missing && wasMadeFor(source.pod(), claim)) {
            return found.because(declaration, "was made for the pod from its template, and has been deleted")
                    .advise("Re-create the pod, so that it gets a new claim.");
        }
        if (reason instanceof DeviceReason.Missing) {
            return found.because(
                            declaration,
                            "does not exist in namespace " + declaration.namespace()
                                    + NearMiss.hint(cluster, declaration)
                                    + "; the scheduler does not look at a pod until its claims exist")
                    .advise("Create " + Words.named(declaration) + " in namespace " + declaration.namespace()
                            + ", or correct the name." + source.howToChange());
        }
        List<String> users = claim.get().consumers().stream()
                .map(consumer -> consumer.string("name"))
                .toList();
        return found.because(
                        claim.get().key(),
                        "status.reservedFor",
                        users.isEmpty() ? "is being deleted" : "is in use by " + Words.some(users))
                .advise(
                        reason instanceof DeviceReason.Full
                                ? "Spread the pods over several claims."
                                : "Create the claim again once the pods that use it have ended and it is gone.");
    }

    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        return Remedy.forObstacles(finding, Stuck.class, stuck -> Remedy.each(moves(situation, stuck.reason())));
    }

    private static List<Move> moves(Situation situation, DeviceReason reason) {
        PodClaim claim = reason.claim();
        if (reason instanceof DeviceReason.NoClass missing) {
            String meant =
                    situation.meant(DeviceClass.KIND.key("", missing.need().className()));
            return claim.isOutdated(situation.cluster()) || meant == null
                    ? renewal(situation, claim)
                    : List.of(correction(
                            situation,
                            claim,
                            missing.need().place().field("deviceClassName"),
                            meant,
                            "correct DeviceClass " + missing.need().className() + " to " + meant));
        }
        Template template = Template.of(situation.cluster(), situation.subject());
        String meant = reason instanceof DeviceReason.Missing ? situation.meant(claim.declaration()) : null;
        if (template == null || meant == null) {
            return renewal(situation, claim);
        }
        Place entry = template.at("resourceClaims").item(0, JsonObject.of("name", claim.entry()));
        return List.of(Move.of(
                        Cost.CORRECTION,
                        "correct " + Words.named(claim.declaration()) + " to " + meant,
                        template.put(
                                entry.field(claim.isFromTemplate() ? "resourceClaimTemplateName" : "resourceClaimName"),
                                meant))
                .ifAgreedBy(situation.subject(), "a like name may stand for other hardware"));
    }

    /** Rewrites one value of a request. */
    static Move correction(Situation situation, PodClaim claim, Place inSpec, String value, String summary) {
        return Move.of(Cost.CORRECTION, summary, new Edit.Put(claim.declaration(), claim.at(inSpec), Json.of(value)))
                .discarding(podsWith(situation, claim))
                .ifAgreedBy(claim.declaration(), "its pods then get other hardware than it names now");
    }

    private static boolean wasMadeFor(Pod pod, PodClaim claim) {
        return !claim.isFromTemplate()
                && pod.spec().deviceClaims().stream()
                        .anyMatch(each -> each.name().equals(claim.entry())
                                && each.claimName().isEmpty());
    }

    /** Has the pods made anew, if their template has changed since. */
    static List<Move> renewal(Situation situation, PodClaim claim) {
        List<Key> pods = podsWith(situation, claim);
        return pods.isEmpty()
                        || !claim.isOutdated(situation.cluster())
                        || situation.cluster().get(claim.declaration()) == null
                ? List.of()
                : List.of(Move.of(
                                Cost.NUDGE,
                                "replace the Pending pods, so that they get claims from the present "
                                        + Words.named(claim.declaration()))
                        .discarding(pods));
    }

    /** The subject's Pending pods that have a claim from the same template, and a controller to replace them. */
    private static List<Key> podsWith(Situation situation, PodClaim like) {
        Cluster cluster = situation.baseline().start();
        return cluster.podsWithoutNode().stream()
                .filter(pod -> pod.isActive()
                        && pod.controller() != null
                        && Owners.topOf(cluster, pod).equals(situation.subject()))
                .filter(pod -> PodClaim.allOf(cluster, pod).stream()
                        .anyMatch(each -> each.isFromTemplate()
                                && each.exists()
                                && each.declaration().equals(like.declaration())))
                .map(Pod::key)
                .toList();
    }
}
