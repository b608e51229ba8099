package dev.berth.sources;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Coverage.Gap;
import dev.berth.engine.framework.admission.KindSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out how much of its cluster a dump shows. */
final class PartialDump {
    private static final String SYSTEM = "kube-system";

    private final Cluster dump;
    private final Contents contents;

    private final DumpSurvey survey;
    private final String version;

    PartialDump(Cluster dump, Contents contents, DumpSurvey survey, String version) {
        this.version = version;
        this.survey = survey;
        this.dump = dump;
        this.contents = contents;
    }

    Coverage coverage() {
        Coverage coverage = contents.snapshots.isEmpty() ? inferred() : recorded();
        coverage = coverage.withNotShown(notShown(coverage)
                .filter(coverage::knows)
                .filter(kind -> !has(kind))
                .toList());
        return coverage.withNotes(dump.controlPlane().gates().notes()).withNotes(List.copyOf(contents.remarks.notes()));
    }

    /** A snapshot says what it lacks; another file may have supplied it. */
    private Coverage recorded() {
        Coverage coverage = Snapshot.coverageOf(
                contents.snapshots.get(contents.snapshots.size() - 1).json(), dump.controlPlane());
        Coverage remaining = Coverage.COMPLETE
                .withListed(coverage.listed())
                .withNamespaces(coverage.namespaces())
                .withVersion(coverage.version())
                .withNotShown(coverage.notShown());
        Set<String> snapshotFiles = contents.snapshots.stream().map(Entry::file).collect(Collectors.toSet());
        for (Map.Entry<Kind<?>, Gap> gap : coverage.unknownKinds().entrySet()) {
            if (contents.entries.stream()
                    .noneMatch(entry -> !snapshotFiles.contains(entry.file())
                            && entry.json().string("kind").equals(gap.getKey().name()))) {
                remaining = remaining.withUnknown(gap.getKey(), gap.getValue());
            }
        }
        return remaining;
    }

    private Coverage inferred() {
        Coverage coverage = Coverage.COMPLETE.withNamespaces(namespaces()).withVersion(version);
        for (Kind<?> kind : survey.provenKinds(isThorough())) {
            if (!has(kind)) {
                coverage = coverage.withUnknown(kind, Gap.NOT_DUMPED);
            }
        }
        for (KindSpec<?> spec : KindSpec.all(dump.controlPlane())) {
            if (!has(spec.kind()) && spec.isProvenIn(dump)) {
                coverage = coverage.withUnknown(spec.kind(), Gap.NOT_DUMPED);
            }
        }
        for (Map.Entry<Kind<?>, Gap> gap : contents.gaps.entrySet()) {
            coverage = coverage.withUnknown(gap.getKey(), gap.getValue());
        }
        return coverage;
    }

    private boolean has(Kind<?> kind) {
        return dump.kinds().contains(kind)
                || contents.knownEmpty.contains(kind.name())
                || contents.listings.stream().anyMatch(listing -> listing.kind().equals(kind));
    }

    private boolean isSupportBundle() {
        return !contents.version.isEmpty();
    }

    /** Every cluster has two priority classes, which only a dump of everything bothers to hold. */
    private boolean isThorough() {
        return dump.get(Kinds.PRIORITY_CLASS, "system-node-critical") != null
                && has(Kinds.NAMESPACE)
                && !isSupportBundle();
    }

    /**
     * The kinds whose absence would prove nothing. A person who writes a cluster by hand means it whole.
     */
    private Stream<Kind<?>> notShown(Coverage recorded) {
        if (!contents.snapshots.isEmpty()) {
            return recorded.notShown().stream();
        }
        if (contents.savedAt != null) {
            return unshown(false);
        }
        if (contents.entries.stream().noneMatch(Entry::wasStored)) {
            return Stream.empty();
        }
        return unshown(isThorough());
    }

    private Stream<Kind<?>> unshown(boolean isThorough) {
        return KindSpec.all(dump.controlPlane()).stream()
                .filter(spec -> switch (spec.absence()) {
                    case TRACED -> false;
                    case TRACELESS -> !isThorough;
                    case OFTEN_LEFT_OUT -> true;
                })
                .map(KindSpec::kind);
    }

    /** The only namespaces that were dumped; empty if all were. */
    private List<String> namespaces() {
        TreeSet<String> seen = new TreeSet<>();
        for (Kind<?> kind : dump.kinds()) {
            for (String namespace : dump.namespacesWith(kind)) {
                // A person who writes a cluster by hand means it whole.
                if (!namespace.isEmpty()
                        && !seen.contains(namespace)
                        && dump.list(kind, namespace).stream()
                                .anyMatch(object -> !object.uid().isEmpty())) {
                    seen.add(namespace);
                }
            }
        }
        List<Contents.Listing> podLists = contents.listings.stream()
                .filter(listing -> listing.kind().equals(Kinds.POD))
                .toList();
        if (podLists.size() > 1
                || podLists.stream().anyMatch(listing -> !listing.namespace().isEmpty())) {
            podLists.stream()
                    .map(Contents.Listing::namespace)
                    .filter(name -> !name.isEmpty())
                    .forEach(seen::add);
            return listsEveryNamespace(podLists, seen) ? List.of() : List.copyOf(seen);
        }
        return seen.size() == 1 && othersMayHavePods(seen.first()) ? List.copyOf(seen) : List.of();
    }

    /** For a dump with a list for each namespace. Only one of all namespaces includes kube-public, which has no pods. */
    private static boolean listsEveryNamespace(List<Contents.Listing> podLists, Set<String> seen) {
        if (podLists.stream().anyMatch(listing -> listing.namespace().isEmpty())) {
            return podLists.size() > 2 && podLists.stream().anyMatch(listing -> listing.size() == 0);
        }
        return seen.contains(SYSTEM) && seen.contains("kube-public");
    }

    /** Where all namespaces are listed, one with all the objects is believable, unless a real kubelet implies system pods. */
    private boolean othersMayHavePods(String only) {
        return dump.count(Kinds.NAMESPACE, "") <= 1
                || (!only.equals(SYSTEM) && !contents.kubeletVersion().isEmpty());
    }
}
