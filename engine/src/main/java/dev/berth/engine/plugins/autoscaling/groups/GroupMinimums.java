package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.RemovalExaminer;
import java.util.List;
import java.util.Objects;

/** A node group does not shrink below its minimum size. */
public final class GroupMinimums implements RemovalExaminer {
    @Override
    public Pins in(Cluster cluster) {
        List<GroupPool> groups = ClusterAutoscaler.groups(cluster);
        return (node, gone) -> groups.stream()
                .map(group -> group.pinOf(node, gone))
                .filter(Objects::nonNull)
                .toList();
    }
}
