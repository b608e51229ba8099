package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.LabelSelector;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.workload.Owners;
import dev.berth.engine.framework.workload.Workloads;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Words Kueue's decision on one Workload. */
final class QueueExplanation {
    private static final int MOST_HOLDERS = 3;
    private static final String LABEL_FIELD = "metadata.labels";

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final QueuedWorkload workload;

    QueueExplanation(Inquiry inquiry, QueuedWorkload workload) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.workload = workload;
    }

    Explanation explain() {
        Decision decision = Kueue.isPlayed(cluster) ? line().on(workload) : null;
        Explanation found = workload.holdsQuota() ? reserved() : of(decision);
        Condition evicted = workload.condition("Evicted");
        if (evicted != null && evicted.isTrue()) {
            found.observed(
                    workload.key(),
                    "status.conditions",
                    "was evicted (" + evicted.reason() + "): " + Words.quote(evicted.message()));
        }
        return found.facing(new Held(workload, decision))
                .warn("start it by hand or take its queue's label off: that jumps the queue, or Kueue stops it again.");
    }

    private Line line() {
        return inquiry.facts().get(Line.OF);
    }

    private Explanation of(@Nullable Decision decision) {
        if (decision instanceof Decision.Missing missing) {
            return missing(missing);
        } else if (decision instanceof Decision.Inactive off) {
            return Explanation.blocked(
                            Code.QUEUE_INACTIVE,
                            Words.named(off.object()) + " " + off.state() + ", so Kueue does not admit it")
                    .rootedIn(off.object())
                    .because(off.object(), off.field(), off.state())
                    .advise("Ask the owner of " + Words.named(off.object()) + " why, and to make it active again.");
        } else if (decision instanceof Decision.NotSelected refused) {
            return notSelected(refused.queue());
        } else if (decision instanceof Decision.Uncovered uncovered) {
            List<String> covered = uncovered.queue().resources();
            return via(
                            Explanation.blocked(
                                    Code.QUEUE_UNSUITABLE,
                                    "it asks for " + uncovered.resource() + ", for which "
                                            + Words.named(uncovered.queue().key()) + " has no quota"),
                            uncovered.queue())
                    .because(
                            uncovered.queue().key(),
                            "spec.resourceGroups",
                            "covers " + (covered.isEmpty() ? "nothing" : "only " + Words.all(covered))
                                    + NearMiss.hint(uncovered.resource(), covered))
                    .advise("Use a queue that covers " + uncovered.resource()
                            + ", drop the request, or have the resource added to this one.");
        } else if (decision instanceof Decision.NoFlavor none) {
            return noFlavor(none);
        } else if (decision instanceof Decision.Behind behind) {
            String head = Words.namedInFull(behind.head().owner());
            return via(
                            new Explanation(
                                    Code.QUEUED,
                                    behind.isFinal() ? Status.BLOCKED : Status.WAITING,
                                    "it is behind " + head + " in "
                                            + Words.named(behind.queue().key())
                                            + (behind.isFinal()
                                                    ? ", and that one can never be admitted"
                                                    : ", which waits for quota")),
                            behind.queue())
                    .sharing(behind.head().key().toString())
                    .because(behind.queue().key(), "spec.queueingStrategy", "is StrictFIFO, so nothing passes " + head)
                    .advise(behind.isFinal() ? "Mend or delete " + head + "." : "Wait for its turn.");
        } else if (decision instanceof Decision.BackOff backOff) {
            return Explanation.waiting(
                            Code.QUEUED,
                            "Kueue puts it back in line in "
                                    + Words.duration(Duration.between(cluster.now(), backOff.until())))
                    .because(workload.key(), "status.requeueState", "is backing off after an eviction")
                    .advise("Wait, and look at why it was evicted.");
        }
        return decision instanceof Decision.Admit admit ? fits(admit) : unread();
    }

    private Explanation missing(Decision.Missing missing) {
        Key key = missing.missing();
        if (!cluster.coverage().knows(key.kind(), key.namespace())) {
            return unread();
        }
        List<String> present = cluster.list(key.kind(), key.namespace()).stream()
                .map(KubeObject::name)
                .toList();
        String hint = NearMiss.hint(key.name(), present);
        String there = present.size() == 1 ? "; there is " : "; there are ";
        String others = hint.isEmpty() && !present.isEmpty() ? there + Words.some(present) : hint;
        if (key.kind().equals(ResourceFlavor.KIND)) {
            return via(
                            Explanation.blocked(
                                    Code.QUEUE_INACTIVE,
                                    Words.named(missing.referrer()) + " admits nothing, since its " + Words.named(key)
                                            + " does not exist" + others),
                            (ClusterQueue) Objects.requireNonNull(cluster.get(missing.referrer())))
                    .rootedIn(key)
                    .because(missing.referrer(), "spec.resourceGroups", "names the flavor " + key.name())
                    .because(key, "does not exist")
                    .advise("Name a flavor that exists in the ClusterQueue, or create " + Words.named(key) + ".");
        }
        if (key.name().isEmpty()) {
            return Explanation.blocked(Code.QUEUE_MISSING, "Kueue manages it, and it names no queue" + others)
                    .because(missing.referrer(), LABEL_FIELD, "lacks the label " + Kueue.QUEUE_LABEL)
                    .advise("Name a LocalQueue of its namespace in the label " + Kueue.QUEUE_LABEL + ".");
        }
        boolean isLocal = missing.referrer().kind().equals(LocalQueue.KIND);
        List<String> elsewhere = cluster.list(key.kind()).stream()
                .filter(each -> each.name().equals(key.name()))
                .map(KubeObject::namespace)
                .toList();
        return Explanation.blocked(
                        Code.QUEUE_MISSING,
                        (isLocal ? "its " + Words.named(missing.referrer()) + " leads to " : "it names ")
                                + Words.named(key) + ", which does not exist"
                                + (key.namespace().isEmpty() ? "" : " in namespace " + key.namespace()) + others)
                .rootedIn(key)
                .because(missing.referrer(), isLocal ? "spec.clusterQueue" : LABEL_FIELD, "names " + Words.named(key))
                .because(
                        key,
                        "does not exist"
                                + (elsewhere.isEmpty()
                                        ? ""
                                        : "; one of that name is in namespace " + Words.some(elsewhere)
                                                + ", and serves only that"))
                .advise("Correct the name, or have " + Words.named(key) + " created.");
    }

    private Explanation notSelected(ClusterQueue queue) {
        LabelSelector selector = queue.namespaceSelector();
        String rule = selector.selectsNothing()
                ? "has no namespaceSelector, and so selects no namespace"
                : "selects only namespaces with " + selector;
        return via(
                        Explanation.blocked(
                                Code.QUEUE_UNSUITABLE,
                                Words.named(queue.key()) + " does not serve namespace " + workload.namespace() + ": it "
                                        + rule),
                        queue)
                .sharing(queue.key() + "/" + workload.namespace())
                .because(queue.key(), "spec.namespaceSelector", rule)
                .advise(
                        selector.selectsNothing()
                                ? "Have its owner set namespaceSelector; {} selects all."
                                : "Use another queue, or ask its owner to let the namespace in.");
    }

    private Explanation noFlavor(Decision.NoFlavor none) {
        ClusterQueue queue = none.queue();
        String name = Words.named(queue.key());
        Decision.Shortage nearest = none.shortages().stream()
                .min(Comparator.comparing(Decision.Shortage::isFinal)
                        .thenComparing(Decision.Shortage::most, Comparator.reverseOrder()))
                .orElse(null);
        Explanation found;
        if (nearest == null) {
            found = Explanation.blocked(
                            Code.QUEUE_UNSUITABLE,
                            "no flavor of " + name + " suits its pods: "
                                    + Words.some(
                                            none.unsuited().entrySet(), each -> each.getKey() + " " + each.getValue()))
                    .advise(
                            "Give the pods the toleration or the node selector of one of the flavors, or use another queue.");
        } else if (nearest.isFinal()) {
            found = Explanation.blocked(
                            Code.QUEUE_TOO_SMALL,
                            needs(nearest) + ", and " + name + " can never give more than "
                                    + Words.amount(nearest.most()))
                    .advise(
                            "Ask for less at once, with fewer pods or smaller requests, or have the quota raised. Waiting does not help.");
        } else {
            List<QueuedWorkload> left = line().leftIn(queue);
            int ahead = Collections.binarySearch(left, workload, QueuedWorkload.FIRST_IN_LINE);
            List<String> holders = line().inTheWay(queue, nearest).owners();
            found = Explanation.waiting(
                            Code.QUEUED,
                            needs(nearest) + ", and " + name + " has " + Words.amount(nearest.free()) + " free"
                                    + (holders.isEmpty() ? "" : "; the rest is held by " + Words.some(holders))
                                    + (ahead > 0 ? "; " + Words.count(ahead, "workload") + " ahead in line" : ""))
                    .sharing(queue.key().toString())
                    .advise("Wait: Kueue admits it when enough quota is given back. Free nodes make no difference.");
            Key top = Owners.topOf(cluster, workload.owner());
            if (Workloads.isInterchangeable(cluster, top)
                    && none.shortages().stream().allMatch(each -> each.isFinal() || isHeldOnlyBy(top, queue, each))) {
                found.restated(Code.QUEUE_TOO_SMALL, Status.BLOCKED, found.headline())
                        .adviseInstead(
                                "Its own pods hold the quota, and do not end. Run fewer, let a rollout take one down first, or have the quota raised.");
            }
        }
        via(found, queue);
        none.shortages().forEach(shortage -> account(found, queue, shortage));
        none.unsuited()
                .forEach((flavor, objection) -> found.because(ResourceFlavor.KIND.key("", flavor), "spec", objection));
        return line().mayPreempt(workload)
                ? found.because(
                        queue.key(),
                        "spec.preemption",
                        "may let it preempt those who hold the quota, which berth does not model")
                : found;
    }

    private boolean isHeldOnlyBy(Key top, ClusterQueue queue, Decision.Shortage shortage) {
        return holders(queue, shortage).stream()
                .allMatch(each -> cluster.get(each.workload().owner()) instanceof Pod pod
                        && pod.isActive()
                        && Owners.topOf(cluster, pod).equals(top));
    }

    private String needs(Decision.Shortage shortage) {
        int pods = workload.podSets().stream()
                .mapToInt(QueuedWorkload.PodSet::fewest)
                .sum();
        return (pods == 1 ? "it needs " : "its " + pods + " pods together need ")
                + shortage.pool().resource() + "=" + Words.amount(shortage.wanted()) + " of flavor "
                + shortage.pool().flavor();
    }

    private void account(Explanation found, ClusterQueue queue, Decision.Shortage shortage) {
        QuotaOwner.Pool pool = shortage.pool();
        QuotaOwner.Share share = queue.share(pool);
        String limit = share.borrowingLimit() == null ? "what is unused" : "at most " + share.borrowingLimit();
        found.because(
                queue.key(),
                "spec.resourceGroups",
                "has " + pool.resource() + "=" + share.nominal() + " of flavor " + pool.flavor()
                        + (queue.cohort().isEmpty()
                                ? ", and no cohort to borrow from"
                                : ", and may borrow " + limit + " in cohort " + queue.cohort()));
        line().quotas().limitedLenders(queue.key(), pool).stream()
                .limit(MOST_HOLDERS)
                .forEach(lender -> found.because(
                        lender,
                        "spec.resourceGroups",
                        "lends at most " + pool.resource() + "="
                                + line().quotas().share(lender, pool).lendingLimit() + " of flavor " + pool.flavor()));
        holders(queue, shortage).stream()
                .limit(shortage.isFinal() ? 0 : MOST_HOLDERS)
                .forEach(holder -> {
                    String borrows = line().quotas().borrows(holder.queue(), pool) ? ", which borrows" : "";
                    String through = holder.queue().equals(queue.key())
                            ? ""
                            : " through " + Words.named(holder.queue()) + borrows;
                    found.because(
                            holder.workload().owner(),
                            (holder.workload().holdsQuota() ? "holds " : "is about to get ") + pool.resource() + "="
                                    + Words.amount(holder.amount()) + " of flavor " + pool.flavor() + through);
                });
    }

    private List<Quotas.Holding> holders(ClusterQueue queue, Decision.Shortage shortage) {
        return line().inTheWay(queue, shortage).holdings();
    }

    private Explanation via(Explanation found, ClusterQueue queue) {
        return found.because(workload.localQueue(), "spec.clusterQueue", "leads to " + Words.named(queue.key()));
    }

    private Explanation reserved() {
        List<QueuedWorkload.Check> open = workload.openChecks();
        if (workload.isAdmitted() || open.isEmpty()) {
            return lingering(
                    "it has its quota in " + Words.named(workload.reservedIn()) + ", and Kueue has yet to start it",
                    workload.condition(QueuedWorkload.RESERVED));
        }
        boolean isRejected = open.stream().anyMatch(check -> check.state().equals("Rejected"));
        Explanation found = new Explanation(
                Code.QUEUED,
                isRejected ? Status.BLOCKED : Status.WAITING,
                "it has its quota in " + Words.named(workload.reservedIn()) + ", but the admission check "
                        + Words.some(open, check -> check.name() + " is " + check.state()));
        open.forEach(check -> found.observed(
                workload.key(),
                "status.admissionChecks",
                check.name() + " is " + check.state() + Words.saying(check.message())));
        return found.advise(
                "Look at the controller of that check, such as the autoscaler behind a ProvisioningRequest.");
    }

    private Explanation fits(Decision.Admit admit) {
        Condition refusal = workload.refusal();
        String room = Words.named(admit.queue().key()) + " has quota for it";
        if (refusal == null) {
            return lingering(room + ", and Kueue has yet to admit it", null);
        }
        return quoted(refusal)
                .because(
                        admit.queue().key(),
                        "has quota for it by berth's count, so either that has just changed, or a topology or a setting of Kueue's decides");
    }

    private Explanation lingering(String state, @Nullable Condition since) {
        KubeObject owner = Objects.requireNonNullElse(cluster.get(workload.owner()), workload);
        boolean isOverdue = inquiry.isOlder(since == null ? owner.createdAt() : since.since(), Inquiry.GRACE);
        return new Explanation(Code.QUEUED, isOverdue ? Status.UNKNOWN : Status.WAITING, state)
                .because(workload.owner(), "waits for Kueue")
                .advise(
                        isOverdue
                                ? "Check that Kueue's controller runs, and that it manages this namespace and kind."
                                : "Wait a moment.");
    }

    private Explanation quoted(Condition refusal) {
        boolean isFinal = List.of("Inadmissible", "Misconfigured", "ExceedsMaxQuota", "NoMatchingFlavor")
                .contains(refusal.reason());
        String words = "Kueue says " + Words.quote(refusal.message());
        return new Explanation(Code.QUEUED, isFinal ? Status.BLOCKED : Status.WAITING, words)
                .observed(workload.key(), "status.conditions", words);
    }

    private Explanation unread() {
        Condition refusal = workload.refusal();
        return (refusal != null
                        ? quoted(refusal)
                        : Explanation.unknown(
                                        Code.INCOMPLETE_INPUT, "it waits for Kueue, whose queues berth did not see")
                                .because(workload.owner(), LABEL_FIELD, "names " + Words.named(workload.localQueue())))
                .advise("For the cause, give berth Kueue's objects too: `kubectl get "
                        + String.join(
                                ",",
                                Kueue.NEEDED.stream().map(Kind::qualifiedPlural).toList()) + " -A -o yaml`.");
    }
}
