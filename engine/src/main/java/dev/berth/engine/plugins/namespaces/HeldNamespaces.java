package dev.berth.engine.plugins.namespaces;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.ObjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace that stays Terminating. */
public final class HeldNamespaces implements ObjectExaminer {
    private static final Duration USUAL_DELETION = Duration.ofMinutes(5);
    private static final Pattern COUNTED = Pattern.compile("(\\S+) in \\d+ resource instances");

    /** The finalizers that Kubernetes and the clouds handle where no pod shows it. */
    private static final Pattern BUILT_IN = Pattern.compile(
            "foregroundDeletion|orphan|kubernetes|.*\\b(kubernetes\\.io|k8s\\.io|k8s\\.aws|gke\\.io|azure\\.com|amazonaws\\.com)\\b.*");

    @Override
    public Kind<?> kind() {
        return Kinds.NAMESPACE;
    }

    @Override
    public boolean holdsOthers() {
        return true;
    }

    @Override
    public boolean isInOrder(Cluster cluster, KubeObject object) {
        return !object.isTerminating();
    }

    @Override
    public @Nullable Finding examine(Inquiry inquiry, KubeObject namespace, boolean isBlamed, boolean asked) {
        if (!namespace.isTerminating()) {
            return null;
        }
        Cluster cluster = inquiry.cluster();
        List<KubeObject> left = NamespaceController.contents(cluster, Kinds.NAMESPACE.cast(namespace));
        List<KubeObject> held = left.stream()
                .filter(each -> each.isTerminating() && !each.finalizers().isEmpty())
                .toList();
        List<Pod> pods = cluster.list(Kinds.POD, namespace.name());
        Set<String> finalizers = finalizers(namespace, held);
        List<String> ownerless =
                finalizers.stream().filter(each -> hasNoOwner(cluster, each)).toList();
        boolean isStuck = pods.stream()
                        .allMatch(pod -> !pod.isTerminating() || inquiry.isOlder(pod.deletionDeadline(), Duration.ZERO))
                && (inquiry.isOlder(namespace.deletionDeadline(), USUAL_DELETION)
                        || (pods.isEmpty() && !ownerless.isEmpty() && namespace.is("NamespaceFinalizersRemaining")));
        if (!isStuck && !asked) {
            return null;
        }
        Explanation found = isStuck
                ? explain(namespace, finalizers, ownerless, pods)
                : Explanation.waiting(Code.NAMESPACE_TERMINATING, "its contents are being deleted")
                        .advise("Wait.");
        held.stream()
                .limit(3)
                .forEach(each -> found.because(
                        each.key(),
                        "metadata.finalizers",
                        "has been deleted, and is kept by " + Words.all(each.finalizers())));
        if (!namespace.finalizers().isEmpty()) {
            found.because(
                    namespace.key(), "metadata.finalizers", "is itself kept by " + Words.all(namespace.finalizers()));
        }
        namespace.conditions().stream()
                .filter(Condition::isTrue)
                .forEach(each -> found.observed(
                        namespace.key(), "status.conditions", "has " + each.type() + Words.saying(each.message())));
        return found.about(namespace.key(), "is Terminating", 0, namespace.deletionDeadline());
    }

    private static Explanation explain(
            KubeObject namespace, Set<String> finalizers, List<String> ownerless, List<Pod> pods) {
        Explanation found;
        if (namespace.is("NamespaceDeletionDiscoveryFailure")) {
            found = blocked("an aggregated API does not answer, so Kubernetes cannot tell that the namespace is empty")
                    .advise(
                            "Find it with kubectl get apiservices, where it is not Available. Bring its server back, or delete that APIService if it was uninstalled.");
        } else if (!pods.isEmpty()) {
            found = blocked("it waits for " + Words.some(pods, pod -> Words.named(pod.key())) + " to go")
                    .advise("See what keeps that: berth why pod/" + pods.get(0).name() + " -n " + namespace.name());
        } else if (!finalizers.isEmpty()) {
            found = blocked("the finalizer " + Words.some(finalizers) + " has not been removed"
                            + (ownerless.isEmpty()
                                    ? ""
                                    : ", and no running pod looks like the controller of " + Words.some(ownerless)))
                    .advise(
                            "Get the controller that owns the finalizer running, if need be by installing it again, until it has cleaned up.")
                    .advise(
                            "If it is gone for good, clean up what it managed, and remove the finalizer from each object. A webhook that it left behind may refuse that edit, and must go first.");
        } else if (namespace.is("NamespaceDeletionContentFailure")) {
            found = blocked("some of its contents cannot be deleted")
                    .advise(
                            "Mend what the condition names, which is most often a dead admission or conversion webhook.");
        } else {
            found = Explanation.unknown(Code.NAMESPACE_TERMINATING, "berth cannot see what keeps it")
                    .advise(
                            "List what is left of each kind in kubectl api-resources --namespaced, and check that kube-controller-manager runs.");
        }
        return found.warn(
                "clear the namespace's own spec.finalizers: what is left in it would be orphaned, and return with the next namespace of that name.");
    }

    private static Explanation blocked(String headline) {
        return Explanation.blocked(Code.NAMESPACE_TERMINATING, headline);
    }

    /** The condition also counts the kinds that berth does not read. */
    private static Set<String> finalizers(KubeObject namespace, List<KubeObject> held) {
        Set<String> all = new TreeSet<>(namespace.finalizers());
        namespace.specJson().strings("finalizers").stream()
                .filter(each -> !each.equals("kubernetes"))
                .forEach(all::add);
        held.forEach(each -> all.addAll(each.finalizers()));
        Condition remaining = namespace.condition("NamespaceFinalizersRemaining");
        if (remaining != null && remaining.isTrue()) {
            COUNTED.matcher(remaining.message()).results().forEach(match -> all.add(match.group(1)));
        }
        return all;
    }

    /** A controller's namespace, name or image nearly always has a word of its finalizer's domain. */
    private static boolean hasNoOwner(Cluster cluster, String finalizer) {
        List<String> words = Pattern.compile("[./]")
                .splitAsStream(finalizer.replaceFirst("/.*", ""))
                .filter(word -> word.length() > 3 && !word.startsWith("finalizer"))
                .toList();
        return !words.isEmpty()
                && !BUILT_IN.matcher(finalizer).matches()
                && cluster.coverage().assumed(Kinds.POD, "").isEmpty()
                && cluster.list(Kinds.POD).stream()
                        .filter(Pod::isReady)
                        .flatMap(pod -> Stream.concat(
                                Stream.of(pod.key().path()),
                                pod.spec().allContainers().stream().map(Container::image)))
                        .noneMatch(text -> words.stream().anyMatch(text::contains));
    }
}
