package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.ResourceQuota;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The quotas that a namespace needs for every workload to roll out at its autoscaler's maximum.
 *
 * @param isProven whether that was played under the smallest quotas, and every workload got through
 */
public record QuotaNeed(String namespace, List<Member> workloads, List<Sized> quotas, boolean isProven, Report report) {

    /**
     * A workload at its maximum.
     *
     * @param pods the most that it has at rest
     * @param surge how many more it may have while it rolls out
     * @param needsSurge whether it may take none away before it has one more
     * @param each what one pod and the claims that go with it are charged
     */
    public record Member(
            Key object, int pods, @Nullable Key autoscaler, int surge, boolean needsSurge, Resources each) {}

    /**
     * The lists hold only the resources that workloads use: those of pods and claims, and the counts of what they keep.
     *
     * @param smallest with the limits on other objects as they were
     * @param today null for a quota that does not exist yet
     * @param atMaximum what is used at rest
     * @param fullSurge what is used when all workloads roll out at once and at full speed
     */
    public record Sized(
            ResourceQuota smallest,
            @Nullable Resources today,
            Resources used,
            Resources atMaximum,
            Resources fullSurge) {}
}
