package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster's own word on why a controller cannot create or delete pods, for the refusals that berth cannot derive. */
public final class ObservedRefusal {
    /** A refused controller tries at least this often, and events are kept about as long. */
    private static final Duration LONGEST_SILENCE = Duration.ofHours(1);

    private final Inquiry inquiry;

    private final Workload creator;
    private final String message;

    private ObservedRefusal(Inquiry inquiry, Workload creator, String message) {
        this.inquiry = inquiry;

        this.creator = creator;
        this.message = message;
    }

    /** Null if the controller has not been refused since it last succeeded. */
    static @Nullable ObservedRefusal of(Inquiry inquiry, Workload creator) {
        return latest(
                inquiry,
                creator,
                false,
                inquiry.lastEvent(creator, "FailedCreate", "SuccessfulCreate", "ReplicaSetCreateError"));
    }

    /** The same for its deletion of pods. One pod may go while another is refused, so a success says nothing. */
    static @Nullable ObservedRefusal ofDeletion(Inquiry inquiry, Workload creator) {
        return latest(inquiry, creator, true, inquiry.lastEvent(creator, Workload.FAILED_DELETE));
    }

    private static @Nullable ObservedRefusal latest(
            Inquiry inquiry, Workload creator, boolean deletes, @Nullable Event event) {
        // A ReplicaSet keeps the words of its first failure, so a later event knows better.
        if (event != null && event.isWarning() && !inquiry.isOlder(event.lastSeen(), LONGEST_SILENCE)) {
            return new ObservedRefusal(inquiry, creator, event.message());
        }
        Condition failure = condition(creator);
        return failure == null || failure.reason().equals(Workload.FAILED_DELETE) != deletes
                ? null
                : new ObservedRefusal(inquiry, creator, failure.message());
    }

    static @Nullable Instant since(Inquiry inquiry, Workload creator) {
        Condition failure = condition(creator);
        Event event = inquiry.lastEvent(creator, "FailedCreate");
        if (failure != null) {
            return failure.since();
        }
        return event == null ? null : Times.parse(event.json().string("firstTimestamp"));
    }

    static @Nullable Condition condition(Workload creator) {
        return Lists.find(
                creator.conditions(),
                each -> (each.type().equals("ReplicaFailure") && each.isTrue())
                        || each.reason().equals("ReplicaSetCreateError"));
    }

    public Inquiry inquiry() {
        return inquiry;
    }

    public Workload creator() {
        return creator;
    }

    public String namespace() {
        return creator.namespace();
    }

    public String message() {
        return message;
    }

    /** Whether it names a cause that berth can see, and that is no longer there. */
    boolean isStale() {
        return message.isEmpty() || explainers().anyMatch(plugin -> plugin.isLifted(this));
    }

    private Stream<AdmissionExplainer> explainers() {
        return inquiry.cluster().plugins(AdmissionExplainer.class).stream();
    }

    /** A dump that is partial anyway may just as well have left this kind out. */
    public boolean canSee(Kind<?> kind) {
        return inquiry.knows(kind)
                && (inquiry.cluster().kinds().contains(kind)
                        || inquiry.cluster().gaps().stream()
                                .allMatch(gap -> gap.why() == Assumption.Why.OTHER_NAMESPACES));
    }

    Explanation asBackOff() {
        Explanation found = Explanation.waiting(
                        Code.CONTROLLER_PENDING,
                        "nothing refuses its pods any more, but its controller is still backing off")
                .because(
                        creator.key(),
                        "was refused earlier; admission would now let it in, and it tries again within 17 minutes")
                .advise("Wait, or wake it at once by changing any annotation on " + Words.named(creator.key()) + ".");
        return message.isEmpty()
                ? found
                : found.observed(
                        creator.key(), "", "its last refusal, which no longer holds, was " + Words.quote(message));
    }

    Explanation asCause() {
        return explainers()
                .map(plugin -> plugin.explain(this))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(
                        () -> refused("the API server says " + Words.quote(message))
                                .advise(
                                        "Act on what the API server says. With a full berth snapshot, berth may be able to say more."))
                .beneath(new Cause(creator.key(), "", "is refused: " + Words.quote(message), true));
    }

    public static Explanation refused(String headline) {
        return Explanation.blocked(Code.REFUSAL_OBSERVED, headline);
    }
}
