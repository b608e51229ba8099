package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.diagnosis.Holders;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Requests;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Workloads;
import java.util.List;

/** One quota that is too small: by how much, who uses it, and what would be enough. */
final class QuotaShortage {
    private final Cluster cluster;
    private final PodSource source;
    private final KubeObject wanted;
    private final Room.Shortfall shortfall;
    private final ResourceQuota quota;

    QuotaShortage(Cluster cluster, PodSource source, KubeObject wanted, Room.Shortfall shortfall) {
        this.cluster = cluster;
        this.source = source;
        this.wanted = wanted;
        this.shortfall = shortfall;
        this.quota = Kinds.QUOTA.cast(shortfall.limit());
    }

    Explanation explain(long count) {
        String noun = wanted.kind().noun();
        String resource = shortfall.each().names().iterator().next();
        Explanation found = Explanation.blocked(
                        Code.QUOTA_EXCEEDED,
                        "quota " + quota.name() + " allows " + Words.amounts(shortfall.hard()) + ", and "
                                + Words.count(count, "more " + noun) + " would bring it to "
                                + Words.amounts(shortfall.needed()))
                .rootedIn(quota.key());
        shortfall.each().names().stream().limit(3).forEach(name -> charge(name).forEach(found::because));
        List<String> uses = shortfall.hard().names().stream()
                .map(name ->
                        shortfall.used().get(name) + " of " + shortfall.hard().get(name) + " " + name
                                + NearMiss.unit(name, shortfall.hard().get(name)))
                .toList();
        found.because(
                quota.key(),
                "spec.hard." + resource,
                scope() + "has " + Words.all(uses) + " in use: room for "
                        + (shortfall.fits() == 0
                                ? "no further " + noun
                                : Words.count(shortfall.fits(), "more " + noun)));
        List<Holders.Holder> holders = Holders.of(
                cluster,
                QuotaUsage.users(cluster, quota, resource),
                user -> QuotaCharges.of(user, cluster.now()).get(resource));
        if (!holders.isEmpty()) {
            found.because(
                    quota.key(),
                    "status.used." + resource,
                    "counts the " + resource + " of "
                            + Holders.describe(
                                    holders,
                                    holder -> holder.pending() == 0
                                            ? ""
                                            : ", with " + Words.count(holder.pending(), "Pending pod")));
        }
        holders.stream()
                .filter(holder -> holder.pending() > 0 && !holder.owner().equals(source.object()))
                .limit(1)
                .forEach(holder -> found.advise("Pending pods hold quota while they run nothing: fix or stop "
                        + Words.named(holder.owner()) + " first."));
        if (Workloads.replicaKeepers(cluster.controlPlane()).contains(wanted.kind())) {
            found.advise("Old, empty ReplicaSets count too: delete one, or lower revisionHistoryLimit.");
        }
        return found.advise("Ask the quota's owner to raise it to at least " + Words.amounts(shortfall.needed())
                        + ", or use less. A refused controller backs off for up to"
                        + " 17 minutes; changing an annotation on "
                        + (source.object().kind().equals(Kinds.DEPLOYMENT) && wanted instanceof Pod
                                ? "the ReplicaSet"
                                : "it")
                        + " wakes it at once.")
                .warn("delete the quota"
                        + (quota.scopes().isEmpty() ? "" : ", or change the pods to slip out of its scope")
                        + ": it guards the other tenants' share.");
    }

    private String scope() {
        List<String> scopes = quota.scopes().stream().map(Requirement::toString).toList();
        return scopes.isEmpty() ? "" : "covers pods with " + Words.all(scopes) + ", and ";
    }

    private List<Cause> charge(String name) {
        String side = name.startsWith("limits.") ? "limits" : "requests";
        String resource = name.replaceFirst("^(limits|requests)\\.", "");
        if (wanted instanceof Pod pod
                && (side.equals("limits") ? pod.spec().limits() : pod.spec().requests()).has(resource)) {
            return Requests.makeUp(cluster, source, side, resource);
        }
        String other = wanted instanceof PersistentVolumeClaim
                ? "claim " + wanted.name()
                : "its new " + wanted.kind().noun();
        String which = wanted instanceof Pod ? "each pod" : other;
        String field = wanted instanceof PersistentVolumeClaim
                        && source.object().kind().equals(Kinds.STATEFUL_SET)
                ? "spec.volumeClaimTemplates"
                : "";
        return List.of(new Cause(
                source.object(), field, which + " adds " + shortfall.each().get(name) + " to the quota's " + name));
    }
}
