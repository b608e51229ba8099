package dev.berth.engine.framework.controller;

/**
 * How a simulation differs from upstream on purpose.
 *
 * @param served for a cluster that people use as time passes, not a forecast. A refused controller then tries again as
 *     soon as anything has changed, a quota's new limits hold at once, and {@code activeDeadlineSeconds} ends pods and
 *     Jobs, which a forecast lets run since it cannot know how long they need
 * @param evicts whether the annotation {@code berth/required-during-execution} is enforced, as guard does
 * @param mostNormalEvents how many events of type Normal are recorded. Those of claims, which findings read, do not count
 * @param isBrief see {@link #brief}
 */
public record Options(boolean served, boolean evicts, long mostNormalEvents, boolean isBrief) {
    /** As upstream behaves. */
    public static final Options DEFAULT = new Options(false, false, 1_000, false);

    public static final Options SERVE = new Options(true, true, Long.MAX_VALUE, false);

    public Options withEvictor() {
        return new Options(served, true, mostNormalEvents, isBrief);
    }

    /** For a caller that looks only at objects and findings. A pod that was Pending at load keeps its message. */
    public Options quiet() {
        return new Options(served, evicts, 0, isBrief);
    }

    public boolean isQuiet() {
        return mostNormalEvents == 0;
    }

    /**
     * For a caller that tries a small change on a large cluster, and pays only for what that touches. A loaded workload
     * whose counters show it complete is taken to be at rest, and Pending pods keep the message of their last attempt.
     */
    public Options brief() {
        return new Options(served, evicts, 0, true);
    }
}
