package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.workload.LiveGains;
import dev.berth.engine.framework.workload.Workloads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the root cause of everything that is stuck in a cluster. */
public final class Diagnosis {
    private final Inquiry inquiry;
    private final Cluster cluster;
    private final List<Finding> findings = new ArrayList<>();
    private int examined;

    private Diagnosis(Cluster given) {
        this(given, LiveGains.of(given));
    }

    private Diagnosis(Cluster given, LiveGains gains) {
        // A quota's status trails its spec by moments, and a diagnosis is about what will stay stuck.
        this.cluster = Room.caughtUp(given);
        this.inquiry = new Inquiry(cluster, gains);
    }

    public static Report of(Cluster cluster) {
        return matching(cluster, object -> true);
    }

    /** Of the claims and volumes that pass the test, and of the workloads of which any part does. */
    public static Report matching(Cluster cluster, Predicate<KubeObject> wanted) {
        return matching(cluster, wanted, Workers.ONE);
    }

    /** The same report, sooner. */
    public static Report matching(Cluster cluster, Predicate<KubeObject> wanted, Workers workers) {
        return new Diagnosis(cluster).ofAll(wanted, workers);
    }

    /** Of a simulated state, whose pods show nothing of what webhooks do. */
    public static Report ofPrediction(Cluster predicted, LiveGains observed) {
        return new Diagnosis(predicted, observed).ofAll(object -> true, Workers.ONE);
    }

    private Report ofAll(Predicate<KubeObject> wanted, Workers workers) {
        examineAll(
                Subject.all(cluster).stream()
                        .filter(subject -> subject.anyMember(wanted))
                        .toList(),
                workers);
        examineOthers(wanted);
        return report();
    }

    /**
     * Of these objects alone. A pod or a ReplicaSet stands for its owner. For what cannot itself be stuck, such as a
     * node or a quota, it gives the findings whose causes name it.
     */
    public static Report of(Cluster cluster, Collection<Key> asked) {
        Set<Key> keys = new TreeSet<>(asked);
        if (keys.stream()
                .anyMatch(key -> cluster.controlPlane().models(key.kind()) && !canBeStuck(cluster, key.kind()))) {
            Report all = of(cluster);
            Diagnosis own = new Diagnosis(cluster);
            keys.stream()
                    .map(cluster::get)
                    .filter(Objects::nonNull)
                    .forEach(object -> own.examineOther(object, false, true));
            return all.withFindings(Stream.concat(
                            own.findings.stream(), all.findings().stream().filter(finding -> concerns(finding, keys)))
                    .distinct()
                    .sorted(Finding.WORST_FIRST)
                    .toList());
        }
        Diagnosis diagnosis = new Diagnosis(cluster);

        for (Subject subject : Subject.around(diagnosis.cluster, keys)) {
            if (keys.contains(subject.key())
                    || subject.anyMember(member -> keys.contains(member.key()) || waitsFor(member, keys))) {
                diagnosis.examineAsked(subject);
            }
        }
        keys.stream()
                .map(diagnosis.cluster::get)
                .filter(Objects::nonNull)
                .forEach(object -> diagnosis.examineOther(object, false, true));
        return diagnosis.report();
    }

    /** Of what keeps these objects from becoming ready. None stands for its owner. */
    public static Report ofRollouts(Cluster cluster, Collection<Key> keys) {
        Diagnosis diagnosis = new Diagnosis(cluster);
        for (Key key : keys) {
            KubeObject object = diagnosis.cluster.get(key);
            if (object instanceof Workload workload) {
                diagnosis.examineAsked(Subject.ofRollout(diagnosis.inquiry, workload));
            } else if (object instanceof Pod pod) {
                diagnosis.examineAsked(new Subject(key, pod, List.of(), List.of(pod)));
            } else if (object != null) {
                diagnosis.examineOther(object, false, true);
            }
        }
        return diagnosis.report();
    }

    private static boolean canBeStuck(Cluster cluster, Kind<?> kind) {
        ObjectExaminer examiner = ObjectExaminer.of(cluster, kind);
        return kind.equals(Kinds.POD)
                || (examiner != null && !examiner.holdsOthers())
                || Workloads.kindOf(cluster, kind) != null;
    }

    private static boolean concerns(Finding finding, Set<Key> keys) {
        return keys.contains(finding.object())
                || keys.contains(Kinds.NAMESPACE.key("", finding.object().namespace()))
                || finding.causes().stream().anyMatch(cause -> keys.contains(cause.object()));
    }

    /** A claim that waits for its consumer is stuck for whatever reason that pod is. */
    private static boolean waitsFor(KubeObject member, Set<Key> claims) {
        return member instanceof Pod pod
                && pod.isActive()
                && !pod.hasNode()
                && pod.claimKeys().stream().anyMatch(claims::contains);
    }

    private void examineAll(List<Subject> subjects, Workers workers) {
        workers.<Subject, List<Finding>>mapWith(subjects, () -> {
                    Inquiry own = workers.count() == 1 ? inquiry : new Inquiry(cluster, inquiry.gains());
                    return subject -> SubjectDiagnosis.of(own, subject, false);
                })
                .forEach(findings::addAll);
        examined += subjects.size();
    }

    private void examineAsked(Subject subject) {
        examined++;
        findings.addAll(SubjectDiagnosis.of(inquiry, subject, true));
    }

    /** An object that an earlier finding already blames gets none of its own. */
    private void examineOthers(Predicate<KubeObject> wanted) {
        for (ObjectExaminer examiner : cluster.plugins(ObjectExaminer.class)) {
            Set<Key> blamed = findings.stream()
                    .filter(finding -> finding.status() != Status.RISK)
                    .flatMap(finding -> finding.obstacles().stream())
                    .flatMap(obstacle -> obstacle.explains().stream())
                    .collect(Collectors.toSet());
            cluster.list(examiner.kind()).stream()
                    .filter(wanted)
                    .forEach(object -> examineOther(object, blamed.contains(object.key()), false));
        }
    }

    private void examineOther(KubeObject object, boolean isBlamed, boolean asked) {
        ObjectExaminer examiner = ObjectExaminer.of(cluster, object.kind());
        if (examiner != null) {
            examined += examiner.holdsOthers() ? 0 : 1;
            Finding found = examiner.examine(inquiry, object, isBlamed, asked);
            if (found != null) {
                findings.add(found);
            }
        }
    }

    private Report report() {
        findings.sort(Finding.WORST_FIRST);
        return Report.of(List.copyOf(findings), cluster.coverage().notes(), examined, cluster.now());
    }
}
