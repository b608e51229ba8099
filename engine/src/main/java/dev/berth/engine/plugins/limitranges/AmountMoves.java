package dev.berth.engine.plugins.limitranges;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Template;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Requests and limits that a LimitRange accepts. */
public final class AmountMoves {
    private static final String REQUESTS = "requests";
    private static final String LIMITS = "limits";
    /** For a container of which nothing is known. */
    public static final Resources MODEST = Resources.from(JsonObject.of("cpu", "100m", "memory", "128Mi"));

    private final Template template;
    private final Pod admitted;

    AmountMoves(Template template, Pod admitted) {
        this.template = template;
        this.admitted = admitted;
    }

    List<Move> within(OutOfRange range) {
        String resource = range.resource();
        Container container = admitted.spec().allContainers().stream()
                .filter(each -> range.container().isEmpty()
                        ? !each.isInit()
                        : each.name().equals(range.container()))
                .max(Comparator.comparing(
                        each -> each.limits().get(resource).max(each.requests().get(resource))))
                .orElse(null);
        Container written = container == null ? null : template.container(container.name());
        if (container == null || written == null) {
            return List.of();
        }
        Quantity request = container.requests().get(resource);
        Quantity limit = container.limits().get(resource);
        // Where the bound is on the whole pod, its largest container makes up the difference.
        Quantity otherRequests =
                Objects.requireNonNullElse(range.request(), Quantity.ZERO).minus(request);
        Quantity otherLimits =
                Objects.requireNonNullElse(range.limit(), Quantity.ZERO).minus(limit);
        Bounds bounds = new Bounds(template, written, resource, request, limit);
        return switch (range.bound()) {
            case MIN -> {
                Quantity least = request.max(range.allowed().minus(otherRequests));
                yield bounds.to(least, limit.isZero() ? limit : limit.max(least), range);
            }
            case MAX -> {
                Quantity most = range.allowed().minus(otherLimits);
                yield bounds.to(request.exceeds(most) ? most : request, most, range);
            }
            case RATIO -> {
                Quantity base = request.isZero() ? limit.max(MODEST.get(resource)) : request;
                Quantity most = multiple(base.plus(otherRequests), range.allowed(), resource)
                        .minus(otherLimits);
                yield Stream.concat(
                                bounds.to(base, most, range).stream(),
                                limit.isZero() ? Stream.empty() : bounds.to(limit, limit, range).stream())
                        .toList();
            }
        };
    }

    private static Quantity multiple(Quantity amount, Quantity ratio, String resource) {
        BigDecimal product = amount.amount().multiply(ratio.amount());
        return resource.equals(Resources.CPU)
                ? Quantity.ofMillis(product.movePointRight(3).longValue())
                : Quantity.of(product.longValue(), amount.format());
    }

    /** One container's request and limit of one resource, as admission filled them in. */
    private record Bounds(Template template, Container written, String resource, Quantity request, Quantity limit) {

        List<Move> to(Quantity newRequest, Quantity newLimit, OutOfRange range) {
            List<Edit> edits = new ArrayList<>();
            List<String> words = new ArrayList<>();
            // A stated limit would become the request too, unless that is stated.
            if (!newRequest.isZero()
                    && (!newRequest.equals(request)
                            || (!written.requests().has(resource) && !newRequest.equals(newLimit)))) {
                edits.add(template.amount(written, REQUESTS, resource, newRequest));
                words.add("request of " + newRequest);
            }
            if (!newLimit.equals(limit)) {
                edits.add(template.amount(written, LIMITS, resource, newLimit));
                words.add("limit of " + newLimit);
            }
            if (edits.isEmpty() || newLimit.signum() < 0) {
                return List.of();
            }
            String summary = "give container " + written.name() + " a " + resource + " " + Words.all(words) + ", as "
                    + Words.named(range.limitRange()) + " demands";
            boolean getsLess = written.requests().get(resource).exceeds(newRequest)
                    || written.limits().get(resource).exceeds(newLimit);
            Cost cost = range.bound() == OutOfRange.Bound.RATIO && newRequest.exceeds(request)
                    ? Cost.GRANT
                    : Cost.COMPLETION;
            return List.of(
                    getsLess
                            ? Move.of(Cost.CONCESSION, summary, edits)
                                    .ifAgreedBy(template.key(), "the container must make do with less " + resource)
                            : Move.of(cost, summary, edits));
        }
    }
}
