package dev.berth.engine.plugins.references;

import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PlacedPodExaminer;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remedy;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.workload.TemplatePods;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod that waits for a ConfigMap, a Secret or a key, or that would if it started again. */
public final class MissingReferences implements PlacedPodExaminer, SubjectExaminer, Remedy {
    private static final int MOST_TOLD = 3;

    @Override
    public @Nullable Explanation notRunning(Inquiry inquiry, PodSource source) {
        Cluster cluster = inquiry.cluster();
        Pod pod = source.pod();
        Key node = Kinds.NODE.key("", pod.nodeName());
        if (inquiry.lacks(node) || (cluster.get(node) instanceof Node found && found.isDown())) {
            return null;
        }
        Reference withheld = PodState.hasStarted(pod)
                ? null
                : RootCa.withheldFrom(pod, cluster, inquiry.gains().observed());
        if (withheld != null) {
            return RootCa.explain(cluster, pod, withheld);
        }
        List<Reference> awaited = Reference.requiredBy(pod).stream()
                .filter(each -> isAwaited(pod, each))
                .toList();
        List<String> messages = awaited.isEmpty() ? List.of() : messages(cluster, pod);
        List<Unmet> unmet = new ArrayList<>();
        String evidence = null;
        for (Reference reference : awaited) {
            Unmet found = Unmet.derived(cluster, reference);
            for (String message : messages) {
                Unmet reported = Unmet.reported(cluster, reference, message);
                if (found == null && reported != null) {
                    found = reported;
                    evidence = message;
                }
            }
            if (found != null) {
                unmet.add(found);
            }
        }
        // Any other error of the kubelet's is what stops the pod first.
        String failure = PodState.failure(pod);
        if (unmet.isEmpty() || (failure != null && !failure.equals(ContainerStatus.CONFIG_ERROR))) {
            return null;
        }
        // Another tool may be about to make it. A report without a time is the simulated kubelet's, at rest.
        boolean hasLasted = pod.startedAt() == null
                ? !pod.containerStatuses().isEmpty() || inquiry.isOlder(pod.createdAt(), Inquiry.GRACE)
                : inquiry.isOlder(pod.startedAt(), Inquiry.GRACE);
        Explanation found = explain(cluster, source, unmet, hasLasted ? Status.BLOCKED : Status.WAITING);
        return evidence == null
                ? found
                : found.observed(pod.key(), "status", "its kubelet says " + Words.quote(evidence));
    }

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        if (!(subject.object() instanceof Workload workload)
                || workload.is("Complete")
                || ledger.has(Code.CONFIG_MISSING)) {
            return;
        }
        PodSpec template = workload.template().spec();
        List<Unmet> unmet = Reference.allIn(workload.namespace(), template).stream()
                .filter(each -> each.use() != Reference.Use.PULL && References.isBroken(cluster, each))
                .map(each -> Objects.requireNonNull(Unmet.derived(cluster, each)))
                .toList();
        // A Job deletes its pods when its deadline passes, though they never started.
        boolean isIdle = workload.isFinished()
                ? !subject.pods().isEmpty() || workload.reported("succeeded") > 0
                : WorkloadModel.of(cluster, workload).target().pods() == 0;
        if (unmet.isEmpty() || isIdle) {
            return;
        }
        PodSource source = new PodSource(
                TemplatePods.sample(cluster, workload), workload.key(), workload.templateField() + ".spec", template);
        if (subject.pods().stream().anyMatch(Pod::isReady)) {
            ledger.addRisk(
                    explain(cluster, source, unmet, Status.RISK).warn("delete or evict its running pods before then."),
                    null);
        } else {
            ledger.add(
                    explain(
                            cluster,
                            source,
                            unmet,
                            ledger.isBlocked() || workload.isFinished() ? Status.BLOCKED : Status.RISK),
                    workload.isFinished() ? "failed, and no pod of it can start" : "would not start its next pod",
                    0,
                    null);
        }
    }

    @Override
    public List<List<Move>> candidates(Situation situation, Finding finding) {
        Template template = finding.obstacles().stream().anyMatch(Unmet.class::isInstance)
                ? Template.of(situation.cluster(), situation.subject())
                : null;
        if (template == null) {
            return List.of();
        }
        List<Reference> written = Reference.allIn(template.key().namespace(), template.spec());
        Map<String, List<Edit>> corrections = new LinkedHashMap<>();
        for (Obstacle obstacle : finding.obstacles().stream().distinct().toList()) {
            if (obstacle instanceof Unmet unmet && written.contains(unmet.reference())) {
                Reference reference = unmet.reference();
                String meant = unmet.meant(situation.cluster());
                if (meant != null) {
                    Place place = unmet.lacksKey() ? reference.keyPlace() : reference.namePlace();
                    String summary = unmet.lacksKey()
                            ? "read the key " + meant + " and not " + reference.key()
                            : "use " + reference.object().kind().name() + " " + meant + " and not "
                                    + reference.object().name();
                    corrections
                            .computeIfAbsent(summary, unused -> new ArrayList<>())
                            .add(template.put(
                                    new Place(Lists.concat(template.place().parts(), place.parts())), meant));
                }
            }
        }
        List<Move> moves = new ArrayList<>();
        corrections.forEach((summary, edits) -> moves.add(
                Move.of(Cost.CORRECTION, summary, edits.stream().distinct().toList())));
        return moves.isEmpty() ? List.of() : List.of(moves);
    }

    /** Whether the pod's kubelet says that it lacks a ConfigMap, a Secret or a key. */
    public static boolean isHeld(Cluster cluster, Pod pod) {
        return !reportedMissing(cluster, pod).isEmpty()
                || (ContainerStatus.CONFIG_ERROR.equals(PodState.failure(pod))
                        && References.holding(cluster, pod) != null);
    }

    static List<Reference> reportedMissing(Cluster cluster, Pod pod) {
        List<String> messages = messages(cluster, pod);
        return Reference.requiredBy(pod).stream()
                .filter(each -> messages.stream().anyMatch(message -> Unmet.reported(cluster, each, message) != null))
                .toList();
    }

    /** The pull secrets of the pod that do not exist. */
    public static List<Unmet> pullSecrets(Inquiry inquiry, Pod pod) {
        Event event = inquiry.lastEvent(pod, "FailedToRetrieveImagePullSecret");
        List<String> named = event == null ? List.of() : List.of(event.message().split("[(), ]+"));
        return Reference.allIn(pod.namespace(), pod.spec()).stream()
                .filter(each -> each.use() == Reference.Use.PULL)
                .filter(each -> References.stateOf(inquiry.cluster(), each) == References.State.OBJECT_MISSING
                        || (inquiry.cluster().get(each.object()) == null
                                && named.contains(each.object().name())))
                .map(each -> new Unmet(each, false))
                .toList();
    }

    private static boolean isAwaited(Pod pod, Reference reference) {
        if (!PodState.hasStarted(pod)) {
            return true;
        }
        return reference.use() == Reference.Use.ENVIRONMENT
                && ContainerStatus.CONFIG_ERROR.equals(PodState.failure(pod));
    }

    private static List<String> messages(Cluster cluster, Pod pod) {
        Stream<String> waiting = pod.allContainerStatuses().stream()
                .map(ContainerStatus::waiting)
                .filter(Objects::nonNull)
                .map(ContainerStatus.Waiting::message);
        Stream<String> mounts = cluster.eventsAbout(pod).stream()
                .filter(event -> event.reason().equals("FailedMount") && !PodState.hasStarted(pod))
                .map(Event::message);
        return Stream.concat(waiting, mounts).toList();
    }

    private static Explanation explain(Cluster cluster, PodSource source, List<Unmet> all, Status status) {
        Map<List<?>, Unmet> distinct = new LinkedHashMap<>();
        all.forEach(each -> distinct.putIfAbsent(
                List.of(
                        each.reference().object(),
                        each.lacksKey() ? each.reference().key() : ""),
                each));
        Unmet first = all.get(0);
        String more = distinct.size() == 1 ? "" : " (and " + (distinct.size() - 1) + " more that it names)";
        Explanation found = new Explanation(
                        Code.CONFIG_MISSING,
                        status,
                        Words.named(first.reference().object()) + more + " " + first.describe(cluster))
                .rootedIn(first.reference().object());
        for (Unmet unmet : distinct.values().stream().limit(MOST_TOLD).toList()) {
            Reference reference = unmet.reference();
            String needs = (reference.use() == Reference.Use.VOLUME ? "volume " : "container ") + reference.user()
                    + " needs " + (unmet.lacksKey() ? "the key " + reference.key() + " of " : "")
                    + Words.named(reference.object());
            String field = (unmet.lacksKey() ? reference.keyPlace() : reference.namePlace()).toString();
            boolean isWritten =
                    Reference.allIn(source.pod().namespace(), source.written()).contains(reference);
            found.because(
                            isWritten
                                    ? source.at(field, needs)
                                    : new Cause(source.pod().key(), "spec." + field, needs))
                    .because(reference.object(), unmet.describe(cluster));
        }
        all.forEach(found::facing);
        advise(cluster, source, first, found);
        return found.warn(
                "mark the reference optional unless the program can do without it: the pod would start without that setting.");
    }

    private static void advise(Cluster cluster, PodSource source, Unmet unmet, Explanation found) {
        Key object = unmet.reference().object();
        String meant = unmet.meant(cluster);
        if (meant != null) {
            found.advise("If " + meant + " was meant, write that in the spec." + source.howToChange());
        }
        KubeObject maker = References.makerOf(cluster, object);
        if (maker != null && Makers.isKnown(cluster, maker)) {
            Condition failure = Makers.failureOf(maker);
            found.because(maker.key(), "should make it");
            if (failure != null) {
                found.observed(
                        maker.key(),
                        "status.conditions",
                        failure.type() + " is " + failure.status() + Words.saying(failure.message()));
            }
            found.advise("Mend what keeps " + Words.named(maker.key()) + " from making it: `kubectl describe "
                    + maker.kind().qualifiedPlural() + " " + maker.name()
                    + (maker.namespace().isEmpty() ? "" : " -n " + maker.namespace())
                    + "`. The kubelet keeps trying by itself.");
            return;
        }
        if (maker != null) {
            found.because(maker.key(), "names it, and may be what should make it")
                    .advise("See why " + Words.named(maker.key()) + " has not made it.");
        }
        KubeObject owner = cluster.get(source.object());
        String hook = owner == null ? "" : owner.annotations().getOrEmpty("helm.sh/hook");
        if (hook.contains("pre-install") || hook.contains("pre-upgrade")) {
            found.because(
                            source.object(),
                            "metadata.annotations",
                            "is a " + hook
                                    + " hook, and Helm applies the chart's other objects only after it has finished")
                    .advise("If the same chart holds " + object.name()
                            + ", make that a hook of a lower weight, or run this one after the install.");
        }
        String type = object.kind().equals(Secret.KIND) ? "secret generic " : "configmap ";
        String key =
                unmet.reference().key().isEmpty() ? "KEY" : unmet.reference().key();
        found.advise((unmet.lacksKey()
                        ? "Add the key " + key + " to the data of " + Words.named(object) + ", or name one that it has."
                        : "Create it, with every key that the pod reads: `kubectl create " + type + object.name()
                                + " -n " + object.namespace() + " --from-file=" + key + "=FILE`.")
                + " The kubelet keeps trying by itself.");
    }
}
