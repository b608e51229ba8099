package dev.berth.engine.plugins.quota;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Baseline;
import dev.berth.engine.framework.remedy.Draft;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.ShortageRemedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Trial;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Write;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ResourceQuota plugin, with its arithmetic, its explanations and its remedies. */
public final class ResourceQuotaAdmission implements ShortageRemedy, AdmissionExplainer, Assumer, Guarantor {
    private static final Pattern EXCEEDED =
            Pattern.compile("exceeded quota: ([^,]+), requested: .*, used: (\\S+), limited: (\\S+)");

    @Override
    public void validate(AdmissionRequest request) {
        QuotaAdmission.charge(request);
    }

    @Override
    public Kind<?> kind() {
        return Kinds.QUOTA;
    }

    @Override
    public List<Room.Account> accounts(Cluster cluster, List<? extends KubeObject> together) {
        Map<Key, QuotaAccount> accounts = new LinkedHashMap<>();
        for (KubeObject admitted : together) {
            Resources charge = charge(admitted, cluster.now());
            for (ResourceQuota quota : QuotaAdmission.applying(cluster, admitted)) {
                accounts.merge(
                        quota.key(),
                        new QuotaAccount(this, quota, QuotaAdmission.limitedPart(quota, charge)),
                        (first, next) ->
                                new QuotaAccount(this, quota, first.each().plus(next.each())));
            }
        }
        return List.copyOf(accounts.values());
    }

    @Override
    public boolean covers(KubeObject limit, KubeObject object) {
        return QuotaUsage.covers(Kinds.QUOTA.cast(limit), object);
    }

    @Override
    public Resources charge(KubeObject object, Instant now) {
        return QuotaCharges.of(object, now);
    }

    @Override
    public KubeObject counted(KubeObject limit, Resources used) {
        ResourceQuota quota = Kinds.QUOTA.cast(limit);
        return QuotaUsage.counted(
                quota, used.only(quota.specHard()::has).orElse(quota.specHard().times(0)));
    }

    @Override
    public Resources recount(Cluster cluster, KubeObject limit) {
        return QuotaUsage.recount(cluster, Kinds.QUOTA.cast(limit));
    }

    @Override
    public boolean isBehind(KubeObject limit) {
        ResourceQuota quota = Kinds.QUOTA.cast(limit);
        return !quota.statusHard().equals(quota.specHard())
                || !quota.used().names().containsAll(quota.specHard().names());
    }

    @Override
    public Explanation explain(
            Cluster cluster, PodSource source, KubeObject wanted, Room.Shortfall shortfall, long count) {
        return new QuotaShortage(cluster, source, wanted, shortfall).explain(count);
    }

    @Override
    public Cause hasRoom(KubeObject limit) {
        return new Cause(
                limit.key(),
                "spec.hard",
                "now has room for them, within "
                        + Words.amounts(Kinds.QUOTA.cast(limit).specHard()));
    }

    @Override
    public @Nullable Explanation explain(ObservedRefusal observed) {
        return observed.message().contains("insufficient quota to match these scopes")
                ? ObservedRefusal.refused(
                                "the cluster admits pods of that priority class only in a namespace that has a quota scoped to it")
                        .advise(
                                "Add a ResourceQuota whose scopeSelector names the priority class, or use an ordinary class.")
                : null;
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        String message = observed.message();
        Matcher exceeded = EXCEEDED.matcher(message);
        if (exceeded.find()) {
            ResourceQuota quota =
                    observed.inquiry().cluster().get(Kinds.QUOTA, observed.namespace(), exceeded.group(1));
            // The same figures as then mean that the pod grows on its way in, by a webhook that berth cannot see.
            return quota == null
                    ? observed.canSee(Kinds.QUOTA)
                    : !(states(quota.used(), exceeded.group(2)) && states(quota.specHard(), exceeded.group(3)));
        }
        return (message.contains("failed quota:") || message.contains("status unknown for quota"))
                && observed.canSee(Kinds.QUOTA)
                && observed.canSee(Kinds.LIMIT_RANGE);
    }

    private static boolean states(Resources now, String then) {
        return now.names().stream()
                .map(name -> name + "=" + now.get(name))
                .toList()
                .containsAll(Arrays.asList(then.split(",")));
    }

    @Override
    public List<Move> raises(Situation situation, Obstacle.Refused refused, KubeObject admitted) {
        return QuotaMoves.raises(situation, refused, admitted);
    }

    @Override
    public List<Move> forNextRollout(Baseline baseline, Key subject, Draft draft, Trial trial) {
        return QuotaMoves.forNextRollout(baseline, subject, draft, trial);
    }

    /** A quota may count any new object of its namespace, and a limit range bounds pods and claims. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        KubeObject object = write.object();
        String namespace = object.namespace();
        boolean isResize = write.subresource().equals(Write.RESIZE)
                || (object instanceof PersistentVolumeClaim && write.byUser() && !write.removes());
        if (!namespace.isEmpty() && (write.creates() || isResize)) {
            premises.need(namespace, Kinds.QUOTA);
            if (object instanceof Pod || object instanceof PersistentVolumeClaim) {
                premises.need(namespace, Kinds.LIMIT_RANGE);
            }
        }
        if (write.byUser()
                && write.creates()
                && !premises.cluster().controlPlane().models(object.kind())) {
            ofUncounted(object.kind(), namespace, premises);
        }
        // An autoscaler needs room in the quota to grow into.
        if (write.byUser()
                && !write.removes()
                && (object instanceof Workload || object instanceof ResourceQuota)
                && premises.cluster().count(Kinds.QUOTA, namespace) > 0) {
            premises.need(namespace, Kinds.AUTOSCALER, Kinds.POD);
        }
    }

    /** A quota's own figure serves where it counted the kind before the plan, and has room even if every object is new. */
    private static void ofUncounted(Kind<?> kind, String namespace, Premises premises) {
        for (ResourceQuota quota : premises.cluster().list(Kinds.QUOTA, namespace)) {
            Resources limits = QuotaUsage.limitsOn(kind, quota.specHard());
            boolean wasCounted = premises.gains().observed().get(quota.key()) instanceof ResourceQuota before
                    && before.used().names().containsAll(limits.names());
            boolean isOver = limits.names().stream()
                    .anyMatch(name -> quota.used().get(name).exceeds(limits.get(name)));
            if (!limits.isEmpty()
                    && (isOver || !wasCounted)
                    && !QuotaUsage.isCountable(premises.cluster(), kind.qualifiedPlural(), namespace)) {
                premises.assume(new Assumption(quota.key(), Assumption.Why.COUNT_UNSEEN, kind.qualifiedPlural()));
            }
        }
    }

    @Override
    public boolean vouchesFor(Turnover turnover) {
        return turnover.cluster().count(Kinds.QUOTA, turnover.workload().namespace()) == 0;
    }
}
