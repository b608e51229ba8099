package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Release;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that could change an answer, and that berth did not read or did not evaluate.
 *
 * @param subject an object, or one named {@code *} for a kind as a whole
 * @param detail the part of the subject that is meant, such as one webhook of a configuration; may be empty
 */
public record Assumption(Key subject, Why why, String detail) implements Comparable<Assumption> {
    /** Stands for a scheduler, which is no object of the API. */
    public static final Kind<?> SCHEDULER = Kind.other("berth/v1", "Scheduler", "schedulers", false);

    /** Stands for a release of Kubernetes. */
    public static final Kind<?> RELEASE = Kind.other("berth/v1", "Release", "releases", false);

    public enum Why {
        /** The user may not list the kind. */
        FORBIDDEN,
        /** Listing it failed for another reason. */
        UNREADABLE,
        /** The dump lacks the kind, and shows that it must exist. */
        NOT_DUMPED,
        /** The dump holds none of the kind, and does not show whether it was asked for. */
        NOT_SHOWN,
        /** The kind was read only in the namespaces that the detail names. */
        OTHER_NAMESPACES,
        /** A validating policy or webhook matches a write. */
        MAY_REFUSE,
        /** A mutating policy or webhook matches a write. */
        MAY_CHANGE,
        /** The subject controls an object that the user changes. */
        OPERATOR_MAY_UNDO,
        /** The subject is of a kind that berth does not model, and reads like a workload. */
        OPERATOR_MAY_MAKE_PODS,
        /** The subject controls pods that are put off their nodes, and is of a kind that berth does not model. */
        OPERATOR_REPLACES_PODS,
        OTHER_SCHEDULER,
        /** The subject is a custom kind whose definition was not read. */
        DEFINITION_UNSEEN,
        /** The subject is a custom resource, and the detail a field whose CEL rule berth cannot evaluate. */
        RULE_UNDECIDED,
        /** Parts of the subject may not change, and its stored content was not read. */
        STORED_UNSEEN,
        /** The subject is a quota, and the detail a kind that it counts and that was not read. */
        COUNT_UNSEEN,
        /** The subject's plugin says in the detail what it takes to be true, and leaves unevaluated. */
        NOT_EVALUATED,
        NEWER_RELEASE,

        /** The subject is a queue that is not played, and the detail says why. */
        QUEUE_ADMITS,
        /** The subject is a queue or a flavor, and the detail a rule of it that is not played. */
        QUEUE_RULE,
        /** The subject is a class, and the detail its provisioner. */
        PROVISIONER_UNSEEN,
        /** The subject is a class, and the detail the access modes that a claim asks of it. */
        ACCESS_MODE_UNKNOWN,
        /** The subject is a claim that is to be filled from a snapshot or another claim. */
        DATA_SOURCE,
        /** The subject is a class that picks a zone or a node without regard to the pod. */
        BINDS_IMMEDIATELY,
        /** The subject is a claim that is yet to be made, and will be bound at once. */
        CLAIM_NOT_BOUND,
        /** The subject is a ConfigMap or a Secret that a new pod needs, and the detail the key, if only that is unseen. */
        REFERENCE_UNSEEN,
        /** The subject is a ConfigMap or a Secret that is missing, and the detail what may make it. */
        REFERENCE_MAY_BE_MADE,
        /** The subject is a node, or the Lease of a component, that does not do its work now. The detail says which. */
        NOT_WORKING,
        /** The subject gets new pods, and the detail says how one that it has fails on its node. */
        FAILS_NOW,
        /** The subject is a pool that adds a node, and the detail says which machine it would need. */
        MACHINE_UNSEEN,
        /** The detail names a pool that adds a node. Nothing could settle this one, so it leaves no answer in doubt. */
        IN_STOCK,
        /** The unread pods of other namespaces were counted, and are known by the templates of their ReplicaSets. */
        LIKE_TEMPLATES;

        /** The others are only stated. */
        public boolean leavesDoubt() {
            return this != IN_STOCK && this != LIKE_TEMPLATES;
        }

        /** Whether it bears only on what happens once a pod has its node. */
        public boolean isAboutStart() {
            return this == REFERENCE_UNSEEN || this == REFERENCE_MAY_BE_MADE || this == FAILS_NOW;
        }

        /** Whether more input would settle it, as opposed to a model that knows more. */
        public boolean isAboutInput() {
            return compareTo(OTHER_NAMESPACES) <= 0;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Assumption(Key subject, Why why) {
        this(subject, why, "");
    }

    /** Empty for a release that berth knows. */
    public static Optional<Assumption> ofRelease(Release release) {
        return release.isNewerThanKnown()
                ? Optional.of(
                        new Assumption(RELEASE.key("", release.toString()), Why.NEWER_RELEASE, "1." + release.played()))
                : Optional.empty();
    }

    public static Assumption ofKind(Kind<?> kind, Why why, String detail) {
        return new Assumption(kind.key("*", "*"), why, detail);
    }

    @Override
    public int compareTo(Assumption other) {
        return Comparator.comparing(Assumption::why)
                .thenComparing(Assumption::subject)
                .thenComparing(Assumption::detail)
                .compare(this, other);
    }
}
