package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.PodSource;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.workload.Readiness;
import dev.berth.engine.framework.workload.WorkloadModel;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Pods that a kubelet evicts, and whose replacements it evicts again. */
public final class RepeatedEvictions implements SubjectExaminer {
    private static final Duration RECENT = Duration.ofHours(1);
    private static final Pattern LOW_ON = Pattern.compile("low on resource: \\[?([\\w-]+)|had condition: \\[(\\w+)");
    private static final Pattern VOLUME =
            Pattern.compile("EmptyDir volume \"([^\"]+)\" exceeds the limit \"([^\"]+)\"");
    private static final String STORAGE = "ephemeral-storage";

    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        if (subject.object() instanceof Pod pod
                && pod.isEvicted()
                && pod.restartPolicy().equals("Always")) {
            ledger.add(
                    explain(inquiry, subject, pod, Status.BLOCKED)
                            .advise("Create it again, under a Deployment: nothing replaces a bare pod."),
                    "was evicted",
                    1,
                    evictedAt(pod));
            return;
        }
        List<Pod> evicted = subject.pods().stream()
                .filter(pod -> isRecent(inquiry.cluster(), pod))
                .sorted(Comparator.comparing(RepeatedEvictions::evictedAt))
                .toList();
        if (evicted.size() < 2 || (subject.object() instanceof Workload done && done.isFinished())) {
            return;
        }
        Pod last = evicted.get(evicted.size() - 1);
        Instant first = evictedAt(evicted.get(0));
        // Pods that one shortage evicted together have not been evicted again. Nor has a template that was changed
        // since.
        boolean isMended = subject.object() instanceof Workload workload
                && WorkloadModel.of(inquiry.cluster(), workload).outdated().test(last);
        if (isMended || last.createdAt() == null || last.createdAt().isBefore(first)) {
            return;
        }
        Readiness readiness = subject.object() instanceof Workload workload
                ? Readiness.of(inquiry.cluster(), workload)
                : new Readiness(1, subject.pods().stream().anyMatch(Pod::isReady) ? 1 : 0, null);
        boolean goesOn =
                readiness.isShort() || (evicted.size() > 2 && !inquiry.isOlder(evictedAt(last), StartingPod.NORMAL));
        ledger.add(
                explain(inquiry, subject, last, goesOn ? Status.BLOCKED : Status.RISK),
                "has had " + evicted.size() + " pods evicted, one after another",
                Math.max(0, readiness.wanted() - readiness.ready()),
                first);
    }

    static boolean isRecent(Cluster cluster, Pod pod) {
        return pod.isEvicted() && evictedAt(pod).plus(RECENT).isAfter(cluster.now());
    }

    private static Instant evictedAt(Pod pod) {
        return Stream.concat(pod.conditions().stream().map(Condition::since), Stream.of(pod.createdAt()))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    private static Explanation explain(Inquiry inquiry, Subject subject, Pod pod, Status status) {
        StartingPod evicted = new StartingPod(inquiry, PodSource.of(inquiry.cluster(), subject, pod));
        Event event = inquiry.lastEvent(pod, "Evicted");
        String message = pod.message().isEmpty() && event != null ? event.message() : pod.message();
        Explanation found = new Explanation(Code.EVICTED, status, "");
        Matcher volume = VOLUME.matcher(message);
        Matcher low = LOW_ON.matcher(message);
        List<Container> limited = pod.spec().allContainers().stream()
                .filter(each -> !each.limits().get(STORAGE).isZero())
                .toList();
        if (volume.find()) {
            found.why("it writes more to its emptyDir " + volume.group(1) + " than the sizeLimit of " + volume.group(2))
                    .because(evicted.source()
                            .at("volumes", "limits volume " + volume.group(1) + " to " + volume.group(2)))
                    .advise("Raise the sizeLimit, or keep less there.");
        } else if (low.find()) {
            String lack = low.group(1) != null ? "ran low on " + low.group(1) : "has " + low.group(2);
            found.why("node " + pod.nodeName() + " " + lack)
                    .because(
                            Kinds.NODE.key("", pod.nodeName()),
                            lack + ", and its kubelet first evicts the pods that use more than they request")
                    .advise(
                            "Request what the pod really uses, so that it gets a node which has that much, and see what else fills "
                                    + pod.nodeName() + ".");
        } else if (!limited.isEmpty() && (message.isEmpty() || message.contains("ephemeral"))) {
            Container container = limited.stream()
                    .filter(each -> message.contains("Container " + each.name() + " "))
                    .findFirst()
                    .orElse(limited.get(0));
            Quantity limit = container.limits().get(STORAGE);
            found.why("it " + (message.isEmpty() ? "probably " : "") + "writes more than its " + STORAGE + " limit of "
                            + (message.startsWith("Container")
                                    ? limit
                                    : pod.spec().limits().get(STORAGE)))
                    .because(evicted.at(
                            container,
                            "resources.limits." + STORAGE,
                            "limits " + StartingPod.named(container) + " to " + limit
                                    + ", for its own files, its log and emptyDir volumes"))
                    .facing(new Correction(
                            container.name(),
                            List.of("resources", "limits", STORAGE),
                            Json.of(limit.times(2).toString()),
                            Cost.COMPLETION,
                            "raise the " + STORAGE + " limit of " + container.name() + " from " + limit + " to "
                                    + limit.times(2)))
                    .advise("Raise the limit, write less, or give the data a volume of its own.")
                    .warn("enlarge the nodes' disks for this: the limit holds however much they have.");
        } else {
            found.why("the kubelet of " + pod.nodeName() + " evicts it, and berth cannot name the cause")
                    .advise("See " + evicted.describe() + ", and that node's conditions.");
        }
        return found.because(evicted.reported(
                "was evicted from " + pod.nodeName() + " " + inquiry.ago(evictedAt(pod)) + Words.saying(message)));
    }
}
