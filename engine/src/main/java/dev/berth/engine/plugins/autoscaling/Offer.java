package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node that a pool could start.
 *
 * @param labels all but the hostname
 * @param taints those that stay once the node has started
 * @param allocatable before the DaemonSets take their share
 * @param price for an hour
 * @param doubt what nothing shows to exist, to follow "can start", such as {@code a machine with 64 CPUs}; else empty
 */
public record Offer(
        Labels labels,
        List<Taint> taints,
        Resources capacity,
        Resources allocatable,
        @Nullable BigDecimal price,
        String doubt) {}
