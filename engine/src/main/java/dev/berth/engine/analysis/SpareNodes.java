package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.diagnosis.Pin;
import dev.berth.engine.framework.finding.Report;
import java.util.List;
import java.util.SortedMap;

/**
 * Nodes that could go together, and what keeps each of the others.
 *
 * @param spare in the order in which their drain was played
 * @param freed their capacity
 * @param moved how many pods the drain moves
 * @param interrupted the workloads that have no ready pod for a moment on the way
 */
public record SpareNodes(
        List<String> spare,
        Resources freed,
        int moved,
        List<Key> interrupted,
        SortedMap<String, List<Pin>> kept,
        Report report) {}
