package dev.berth.engine.framework.finding;

import java.util.List;

/** Nodes that fail the same checks, with every reason that the first of them has. The others' figures may differ. */
public record NodeGroup(List<String> nodes, List<NodeReason> reasons) {}
