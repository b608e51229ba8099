package dev.berth.engine.plugins.limitranges;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a LimitRange holds against a pod or a claim, and which of the values at fault it filled in itself. */
final class LimitRangeFaults {
    private static final String KEEP = "delete the LimitRange: other workloads rely on its defaults and bounds.";

    private LimitRangeFaults() {}

    static Explanation outOfRange(PodSource source, KubeObject object, OutOfRange fault) {
        String resource = fault.resource();
        String per = object instanceof Pod ? fault.type().toLowerCase(Locale.ROOT) : "claim";
        String rule = switch (fault.bound()) {
            case MIN -> "wants at least " + fault.allowed() + " " + resource + " a " + per;
            case MAX -> "allows at most " + fault.allowed() + " " + resource + " a " + per;
            case RATIO ->
                "allows a " + per + " a " + resource + " limit of at most " + fault.allowed() + " times its request";
        };
        Container written = source.written().container(fault.container());
        String who = fault.container().isEmpty() ? "the " + per : "container " + fault.container();
        boolean defaultsLimit =
                object instanceof Pod && written != null && !written.limits().has(resource);
        boolean defaultsRequest =
                defaultsLimit && written != null && !written.requests().has(resource);
        String values = value("request", resource, fault.request(), defaultsRequest)
                + (object instanceof Pod ? " and " + value("limit", resource, fault.limit(), defaultsLimit) : "");
        String field = written == null ? "" : written.field() + ".resources";
        String sides = object instanceof Pod ? " request and limit" : " request";
        Cause asks = object instanceof Pod
                ? source.at(field, who + " has " + values)
                : new Cause(source.object(), "spec", "claim " + object.name() + " has " + values);
        Quantity request = fault.request();
        String advice = fault.bound() == OutOfRange.Bound.RATIO && request != null
                ? "Give " + who + " a " + resource + " limit of at most "
                        + scaled(request, fault.allowed())
                        + ", or a larger request."
                : "State a " + resource + sides + " for " + who + " within that bound.";
        return Explanation.blocked(
                        Code.LIMIT_RANGE_VIOLATED,
                        "LimitRange " + fault.limitRange().name() + " " + rule + ", and " + who + " has " + values)
                .rootedIn(fault.limitRange())
                .because(asks)
                .because(fault.limitRange(), "spec.limits", rule)
                .advise(advice + source.howToChange())
                .warn(KEEP);
    }

    private static Quantity scaled(Quantity request, Quantity ratio) {
        long millis = request.times(ratio.milliValue()).milliValue() / 1000;
        return request.format() == Quantity.Format.BINARY_SI
                ? Quantity.of(millis / 1000, request.format())
                : Quantity.ofMillis(millis);
    }

    private static String value(String side, String resource, @Nullable Quantity amount, boolean defaulted) {
        String origin = defaulted ? " (the LimitRange's default)" : "";
        return amount == null ? "no " + side : "a " + side + " of " + amount + NearMiss.unit(resource, amount) + origin;
    }

    /** A request above the limit that a LimitRange filled in. Null if the pod is invalid for another reason. */
    static @Nullable Explanation belowRequest(Cluster cluster, PodSource source, Invalid invalid) {
        for (Container written : source.written().allContainers()) {
            for (LimitRange range : invalid.field().startsWith("spec." + written.field() + ".resources")
                    ? cluster.list(Kinds.LIMIT_RANGE, source.pod().namespace())
                    : List.<LimitRange>of()) {
                for (LimitRange.Limit limit : range.limits()) {
                    Resources defaults = limit.defaultLimits();
                    Resources over = written.requests()
                            .only(name -> defaults.has(name)
                                    && !written.limits().has(name)
                                    && written.requests().get(name).exceeds(defaults.get(name)));
                    if (!over.isEmpty()) {
                        String given = Words.amounts(defaults.only(over::has));
                        return Explanation.blocked(
                                        Code.LIMIT_RANGE_VIOLATED,
                                        "LimitRange " + range.name() + " gives container " + written.name()
                                                + " a limit of " + given + ", below its own request")
                                .rootedIn(range.key())
                                .because(source.at(
                                        written.field() + ".resources",
                                        "container " + written.name() + " requests " + Words.amounts(over)
                                                + " and states no limit"))
                                .because(
                                        range.key(),
                                        "spec.limits",
                                        "fills in the default limit " + given
                                                + ", and a request may not exceed its limit")
                                .advise("Give container " + written.name() + " a limit of at least "
                                        + Words.amounts(over) + "." + source.howToChange())
                                .warn(KEEP);
                    }
                }
            }
        }
        return null;
    }
}
