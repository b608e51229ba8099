package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many replicas of one workload the cluster takes.
 *
 * @param running how many run now
 * @param most how many can run; with the limit {@code NONE}, how many were tried
 * @param why the finding for one replica more; null where nothing stopped it
 * @param asked the user's number of replicas, if they gave one
 * @param onNewNodes how many of the most run on the {@code newNodes}, which an autoscaler would add
 * @param growth what more nodes would do, if the user named one to copy
 */
public record Capacity(
        Key object,
        int running,
        int most,
        Limit limit,
        @Nullable Finding why,
        @Nullable Integer asked,
        @Nullable MoreNodes growth,
        int onNewNodes,
        List<NewNodes> newNodes,
        Assumptions assumptions) {

    /** What ends it. */
    public enum Limit {
        QUOTA,
        ADMISSION,
        NODES,
        SPREAD,
        VOLUMES,
        OTHER,
        /** What would tell was not read. */
        UNKNOWN,
        NONE;

        static Limit of(Finding finding) {
            return switch (finding.code()) {
                case QUOTA_EXCEEDED, QUOTA_NEEDS_RESOURCES -> QUOTA;
                case SPREAD_UNSATISFIABLE, POD_ANTI_AFFINITY, POD_AFFINITY_UNMET -> SPREAD;
                case VOLUME_NODE_CONFLICT,
                        VOLUME_IN_USE,
                        ATTACH_LIMIT,
                        VOLUME_ATTACHED_ELSEWHERE,
                        STORAGE_TOPOLOGY_CONFLICT,
                        NO_STORAGE_CAPACITY,
                        NO_MATCHING_VOLUME -> VOLUMES;
                default -> byObstacle(finding);
            };
        }

        private static Limit byObstacle(Finding finding) {
            if (finding.faces(Obstacle.Refused.class)) {
                return ADMISSION;
            } else if (finding.faces(Obstacle.ClaimStuck.class)) {
                return VOLUMES;
            }
            return finding.faces(Obstacle.Unplaceable.class) ? NODES : OTHER;
        }
    }

    /**
     * What copies of a node would do.
     *
     * @param fewest the fewest nodes with which the replicas asked for run; null if no number of them is enough
     * @param reached how many replicas run with them, or with as many as help
     * @param why what stops the rest, if no number is enough
     */
    public record MoreNodes(
            NodeModel like,
            @Nullable Integer fewest,
            int reached,
            @Nullable Finding why) {}

    public int more() {
        return Math.max(0, most - running);
    }

    /** Whether the user asked for more than fits. */
    public boolean fallsShort() {
        return asked != null && most < asked;
    }
}
