package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Assumption;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Assumptions in words, the same for every command and format. */
public final class AssumptionWording {
    private AssumptionWording() {}

    /** What is taken to be true, and why that is open, to follow "berth assumes that". */
    public static String claim(Assumption assumption) {
        return claim(assumption, List.of(assumption.subject().kind().plural()));
    }

    private static String claim(Assumption assumption, List<String> kinds) {
        Key subject = assumption.subject();
        String detail = assumption.detail();
        String claim = switch (assumption.why()) {
            case FORBIDDEN, UNREADABLE, NOT_DUMPED -> "the cluster's " + Words.all(kinds) + " make no difference";
            case NOT_SHOWN -> "the cluster has no " + Words.either(kinds);
            case OTHER_NAMESPACES -> "the " + Words.all(kinds) + " of other namespaces make no difference";
            case MAY_REFUSE -> hook(assumption) + " admits what is written";
            case MAY_CHANGE -> hook(assumption) + " changes nothing that matters";
            case OPERATOR_MAY_UNDO -> "the operator of " + Words.named(subject) + " does not undo the change";
            case OPERATOR_MAY_MAKE_PODS -> Words.named(subject) + " makes no pods";
            case OPERATOR_REPLACES_PODS ->
                "the operator of " + Words.named(subject) + " replaces a lost pod with a like one";
            case DEFINITION_UNSEEN ->
                "the cluster serves " + subject.kind().qualifiedPlural() + ", and their schema admits what is written";
            case RULE_UNDECIDED -> Words.named(subject) + " meets its schema's rule on " + detail;
            case STORED_UNSEEN -> "nothing immutable changes in " + Words.named(subject);
            case COUNT_UNSEEN -> Words.named(subject) + " has room for the " + detail + " that are new";
            case OTHER_SCHEDULER -> "the scheduler " + subject.name() + " places pods as the default one does";
            case QUEUE_ADMITS -> Words.named(subject) + " admits its workloads at once, and as they are";
            case QUEUE_RULE -> "in " + Words.named(subject) + ", " + detail + " changes nothing";
            case NOT_EVALUATED -> Words.named(subject) + " " + detail;
            case NEWER_RELEASE -> "Kubernetes " + subject.name() + " behaves like " + detail;
            case PROVISIONER_UNSEEN -> "the provisioner " + detail + " runs";
            case ACCESS_MODE_UNKNOWN -> Words.named(subject) + " gives " + detail;
            case DATA_SOURCE -> Words.named(subject) + " can be filled from its data source";
            case BINDS_IMMEDIATELY -> Words.named(subject) + " puts the volume where the pod can run";
            case CLAIM_NOT_BOUND -> Words.named(subject) + " gets a volume that the node can reach";
            case REFERENCE_UNSEEN -> Words.named(subject) + (detail.isEmpty() ? " exists" : " has the key " + detail);
            case FAILS_NOW -> "the new pods of " + Words.named(subject) + " become ready and stay so";
            case NOT_WORKING -> detail + " is working again";
            case MACHINE_UNSEEN -> detail;
            case LIKE_TEMPLATES ->
                "the pods of other namespaces have the anti-affinity that their ReplicaSets give them";
            case IN_STOCK -> "the cloud has machines for " + detail;
            case REFERENCE_MAY_BE_MADE -> detail + " makes " + Words.named(subject);
        };
        return claim + " (" + lack(assumption) + ")";
    }

    /** Why berth does not know. */
    public static String lack(Assumption assumption) {
        return switch (assumption.why()) {
            case FORBIDDEN -> "listing them is forbidden";
            case UNREADABLE -> "listing them failed";
            case NOT_DUMPED -> "the dump lacks them, but shows that some exist";
            case NOT_SHOWN -> "the dump may have left them out";
            case OTHER_NAMESPACES -> "berth read only " + assumption.detail();
            case MAY_REFUSE ->
                isOfPolicy(assumption) ? "it depends on " + assumption.detail() : "it matches, and is not evaluated";
            case MAY_CHANGE ->
                isOfPolicy(assumption)
                        ? "it depends on " + assumption.detail()
                        : "it matches, and no live pod shows its effect";
            case OPERATOR_MAY_UNDO, OPERATOR_REPLACES_PODS -> "berth does not run it";
            case OPERATOR_MAY_MAKE_PODS -> "it reads like a workload, and berth does not run its operator";
            case QUEUE_ADMITS -> assumption.detail();
            case QUEUE_RULE -> "berth does not model it";
            case DEFINITION_UNSEEN -> "berth did not see a CustomResourceDefinition for them";
            case RULE_UNDECIDED -> "berth cannot evaluate it";
            case STORED_UNSEEN -> "berth did not read what is stored";
            case COUNT_UNSEEN -> "berth did not see which exist";
            case OTHER_SCHEDULER, DATA_SOURCE -> "berth does not model it";
            case NOT_EVALUATED -> "berth did not evaluate that";
            case NEWER_RELEASE -> "the newest that berth models";
            case PROVISIONER_UNSEEN -> "nothing shows it";
            case ACCESS_MODE_UNKNOWN -> "berth does not know its provisioner's modes";
            case BINDS_IMMEDIATELY -> "it binds at once, without regard to the pod";
            case CLAIM_NOT_BOUND -> "it does not exist yet";
            case REFERENCE_UNSEEN ->
                assumption.detail().isEmpty()
                        ? "berth did not see which do, and no ready pod uses it"
                        : "berth reads no Secret's content, and no ready pod uses that key";
            case FAILS_NOW -> assumption.detail() + ", and berth pulls no image and runs no container";
            case MACHINE_UNSEEN -> "nothing that berth read shows that";
            case LIKE_TEMPLATES -> "berth read only those that the answer needs; --all-namespaces reads all";
            case IN_STOCK -> "its stock and the account's quotas do not show in a cluster";
            case NOT_WORKING -> "it has stopped, as berth why shows";
            case REFERENCE_MAY_BE_MADE -> "it names it or may create it, and berth does not run it";
        };
    }

    /** The webhook or policy that an assumption is about. */
    public static String hook(Assumption assumption) {
        return assumption.detail().isEmpty() || isOfPolicy(assumption)
                ? Words.named(assumption.subject())
                : "the webhook " + assumption.detail();
    }

    /** A line for each assumption. Kinds that were not read for one reason share a line. */
    public static List<String> lines(Assumptions assumptions) {
        return alike(assumptions.all()).stream()
                .map(group -> line(group, assumptions))
                .toList();
    }

    private static String line(List<Assumption> group, Assumptions assumptions) {
        List<String> objects = group.stream()
                .flatMap(each -> Objects.requireNonNull(assumptions.affected().get(each)).stream())
                .filter(object -> !object.equals(group.get(0).subject()))
                .distinct()
                .map(Words::named)
                .toList();
        List<String> kinds =
                group.stream().map(each -> each.subject().kind().plural()).toList();
        return claim(group.get(0), kinds) + (objects.isEmpty() ? "." : ". It bears on " + Words.some(objects) + ".");
    }

    /** How to settle them, where there is a way. */
    public static List<String> advice(List<Assumption> assumptions) {
        return alike(assumptions).stream()
                .flatMap(group -> adviceFor(group).stream())
                .distinct()
                .toList();
    }

    private static Optional<String> adviceFor(List<Assumption> group) {
        String resources = group.stream()
                .map(each -> each.subject().kind().qualifiedPlural())
                .collect(Collectors.joining(","));
        return switch (group.get(0).why()) {
            case FORBIDDEN ->
                Optional.of("An administrator can allow what is forbidden by binding you to this role: "
                        + "`kubectl create clusterrole berth-reader --verb=get,list --resource=" + resources + "`.");
            case UNREADABLE -> Optional.of("To see why listing failed, run `kubectl get " + resources + " -A`.");
            case NOT_DUMPED ->
                Optional.of("Use `berth snapshot`, or add to the dump `kubectl get " + resources + " -A -o yaml`.");
            case NOT_SHOWN ->
                Optional.of("`berth snapshot` holds every kind that berth needs, and records which have no objects.");
            case OTHER_NAMESPACES ->
                Optional.of("Dump all namespaces (-A), or ask for the `view` role across the cluster.");
            case MAY_REFUSE, MAY_CHANGE ->
                Optional.of(
                        "With a live cluster, `--ask-server` has plan, fix and why ask its webhooks by dry runs, also about the pods that a manifest would make.");
            case DEFINITION_UNSEEN, RULE_UNDECIDED, STORED_UNSEEN, COUNT_UNSEEN ->
                Optional.of("`kubectl apply --dry-run=server` asks the cluster itself about a manifest.");
            case OPERATOR_MAY_MAKE_PODS ->
                Optional.of("To allow for an operator's pods, add the workload that it would make to the plan.");
            case MACHINE_UNSEEN ->
                Optional.of("`--instance-types FILE` tells berth which machine types the cloud has.");
            case OPERATOR_MAY_UNDO,
                    OPERATOR_REPLACES_PODS,
                    IN_STOCK,
                    LIKE_TEMPLATES,
                    QUEUE_ADMITS,
                    QUEUE_RULE,
                    REFERENCE_UNSEEN,
                    REFERENCE_MAY_BE_MADE,
                    FAILS_NOW,
                    NOT_WORKING,
                    OTHER_SCHEDULER,
                    NOT_EVALUATED,
                    NEWER_RELEASE,
                    PROVISIONER_UNSEEN,
                    ACCESS_MODE_UNKNOWN,
                    DATA_SOURCE,
                    BINDS_IMMEDIATELY,
                    CLAIM_NOT_BOUND -> Optional.empty();
        };
    }

    private static Collection<List<Assumption>> alike(List<Assumption> assumptions) {
        return Lists.groupBy(assumptions, each -> each.why().isAboutInput() ? List.of(each.why()) : List.of(each))
                .values();
    }

    private static boolean isOfPolicy(Assumption assumption) {
        return List.of(Kinds.VALIDATING_POLICY, Kinds.MUTATING_POLICY)
                .contains(assumption.subject().kind());
    }
}
