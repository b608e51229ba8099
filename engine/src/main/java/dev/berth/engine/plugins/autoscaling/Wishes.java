package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Resources;
import java.util.List;
import java.util.SortedSet;

/**
 * What the waiting pods ask of a node. It only tells a pool which offers are worth making.
 *
 * @param topologyKeys the labels over whose values pods spread, or by which they seek or avoid others
 */
public record Wishes(List<Wish> all, SortedSet<String> topologyKeys) {
    /** One way to content one pod. */
    public record Wish(Requirements labels, Resources requests) {}
}
