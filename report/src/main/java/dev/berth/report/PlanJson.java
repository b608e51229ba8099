package dev.berth.report;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.finding.Locations;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan as a {@code berth/v1} report, with what the change does under {@code plan}. */
public final class PlanJson {
    private PlanJson() {}

    public static JsonObject of(Plan plan, Locations locations) {
        return ReportJson.of(plan.report(), locations)
                .with(
                        "plan",
                        JsonObject.of("steps", each(plan.actions(), PlanJson::of))
                                .with("workloads", each(plan.workloads(), PlanJson::of))
                                .with("claims", each(plan.claims(), PlanJson::of))
                                .with("deletedVolumes", each(plan.deletedVolumes(), PlanJson::of))
                                .with("quotas", each(plan.quotas(), PlanJson::of))
                                .with("newNodes", NewNodesText.json(plan.newNodes()))
                                .with("darkServices", each(plan.interruptions(), PlanJson::of))
                                .with("unblocked", each(plan.unblocked(), Key::toString))
                                .with("olderTrouble", each(plan.olderTrouble(), Key::toString))
                                .with("seedsTried", plan.seedsTried()));
    }

    private static <T> List<Object> each(List<T> items, Function<T, Object> form) {
        return items.stream().map(form).toList();
    }

    private static JsonObject of(Plan.Action action) {
        return JsonObject.of(
                "description", action.description(), "objects", action.objects(), "warnings", action.warnings());
    }

    private static JsonObject of(Plan.WorkloadChange change) {
        return JsonObject.of("object", change.object().toString())
                .with("readyBefore", change.readyBefore())
                .with("wanted", change.wanted())
                .with("ready", change.ready())
                .with("lowestReady", change.lowestReady())
                .with("stuck", change.stuck())
                .with("placed", change.placed())
                .with("moved", change.moved().size())
                .with("preempted", departures(change, Plan.Departure.Why.PREEMPTED))
                .with("evicted", departures(change, Plan.Departure.Why.EVICTED))
                .with("removed", change.removedInAll());
    }

    private static List<JsonObject> departures(Plan.WorkloadChange change, Plan.Departure.Why why) {
        return change.departures().stream()
                .filter(departure -> departure.why() == why)
                .map(each -> JsonObject.of("pod", each.pod())
                        .with("node", each.node())
                        .with("movedTo", each.movedTo())
                        .withNonEmpty("emptyDirs", each.emptyDirs()))
                .toList();
    }

    private static JsonObject of(Plan.ClaimChange change) {
        PersistentVolume volume = change.volume();
        return JsonObject.of("object", change.claim().key().toString())
                .with("phase", change.isDeleted() ? "Deleted" : change.claim().phase())
                .with("volume", volume == null ? null : volume.name())
                .with("provisioned", change.isProvisioned());
    }

    private static JsonObject of(Plan.DeletedVolume deleted) {
        PersistentVolume volume = deleted.volume();
        ClaimReference claim = volume.claimRef();
        return JsonObject.of(
                "object", volume.key().toString(),
                "capacity", volume.capacity().toString(),
                "claim", claim == null ? null : claim.key().toString(),
                "losesData", deleted.losesData());
    }

    private static JsonObject of(Interruption gap) {
        Duration duration = gap.duration();
        return JsonObject.of("object", gap.service().toString())
                .with("backend", gap.backend().toString())
                .with("recovers", duration != null)
                .with("seconds", duration == null ? null : duration.toSeconds())
                .with("affected", each(gap.affected(), Key::toString));
    }

    private static JsonObject of(Plan.QuotaChange change) {
        return JsonObject.of(
                "object", change.quota().toString(), "before", of(change.before()), "after", of(change.after()));
    }

    private static @Nullable JsonObject of(@Nullable ResourceQuota quota) {
        return quota == null
                ? null
                : JsonObject.of(
                        "hard", quota.specHard().toJson(), "used", quota.used().toJson());
    }
}
