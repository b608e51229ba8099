package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * What is known of the real cluster. A kind that could not be read is not empty.
 *
 * @param unknownKinds for each kind that may have objects which were not read, why
 * @param notShown the kinds that are taken to have no objects, since a dump holds none, though it may have left them out
 * @param namespaces the only namespaces that were read; empty if all were
 * @param version the cluster's Kubernetes version, or empty
 * @param notes what the user should know about the input
 * @param simulated true for a cluster that began empty, in which berth also plays the provisioners
 * @param listed what was read of the kinds that are read only on demand, each as {@code PLURAL.GROUP/PART}
 * @param drained the nodes that the plan which is being played cordons or drains
 * @param witnesses where only some namespaces were read, the nodes whose pods were read in all. If there are any, the
 *     scheduler is held to them
 */
public record Coverage(
        SortedMap<Kind<?>, Gap> unknownKinds,
        SortedSet<Kind<?>> notShown,
        List<String> namespaces,
        String version,
        List<String> notes,
        boolean simulated,
        Ecosystem ecosystem,
        SortedSet<String> listed,
        Set<String> drained,
        Set<String> witnesses) {
    /** A real cluster of which everything was read. */
    public static final Coverage COMPLETE = new Coverage(
            TreePMap.<Kind<?>, Gap>empty(),
            Collections.emptySortedSet(),
            List.of(),
            "",
            List.of(),
            false,
            Ecosystem.BUILT_IN,
            TreePSet.empty(),
            Set.of(),
            Set.of());

    public static final Coverage SIMULATED = new Coverage(
            COMPLETE.unknownKinds,
            COMPLETE.notShown,
            List.of(),
            "",
            List.of(),
            true,
            Ecosystem.BUILT_IN,
            TreePSet.empty(),
            Set.of(),
            Set.of());

    public enum Gap {
        /** The user may not list the kind. */
        FORBIDDEN,
        /** Listing it failed for another reason. */
        UNREADABLE,
        /** The dump lacks the kind, and shows that it must exist. */
        NOT_DUMPED
    }

    public boolean knows(Kind<?> kind) {
        return !unknownKinds.containsKey(kind);
    }

    /** Whether an object's absence from the cluster value means that it does not exist. */
    public boolean knows(Kind<?> kind, String namespace) {
        return knows(kind) && (!kind.isNamespaced() || namespaces.isEmpty() || namespaces.contains(namespace));
    }

    /** Free room on a node is known only if all of its pods are. */
    public boolean knowsAllPods() {
        return knows(Kinds.POD) && namespaces.isEmpty();
    }

    /** What is assumed by a rule that reads the kind's objects in a namespace, or in all if that is empty. */
    public Optional<Assumption> assumed(Kind<?> kind, String namespace) {
        Gap gap = unknownKinds.get(kind);
        if (gap != null) {
            Assumption.Why why = switch (gap) {
                case FORBIDDEN -> Assumption.Why.FORBIDDEN;
                case UNREADABLE -> Assumption.Why.UNREADABLE;
                case NOT_DUMPED -> Assumption.Why.NOT_DUMPED;
            };
            return Optional.of(Assumption.ofKind(kind, why, ""));
        }
        if (!knows(kind, namespace)) {
            String read = namespaces.size() == 1 ? "namespace " + namespaces.get(0) : namespaces.size() + " namespaces";
            return Optional.of(Assumption.ofKind(kind, Assumption.Why.OTHER_NAMESPACES, read));
        }
        return notShown.contains(kind)
                ? Optional.of(Assumption.ofKind(kind, Assumption.Why.NOT_SHOWN, ""))
                : Optional.empty();
    }

    /** What is known to be missing from the input, whatever is asked of it. */
    public List<Assumption> gaps() {
        return Stream.concat(unknownKinds.keySet().stream(), Stream.of(Kinds.POD))
                .filter(kind -> !knows(kind, ""))
                .distinct()
                .flatMap(kind -> kind.equals(Kinds.POD) && !witnesses.isEmpty()
                        ? Stream.of(Assumption.ofKind(kind, Assumption.Why.LIKE_TEMPLATES, ""))
                        : assumed(kind, "").stream())
                .toList();
    }

    public Coverage withNotShown(Collection<Kind<?>> kinds) {
        return new Coverage(
                unknownKinds,
                new TreeSet<>(kinds),
                namespaces,
                version,
                notes,
                simulated,
                ecosystem,
                listed,
                drained,
                witnesses);
    }

    public Coverage withUnknown(Kind<?> kind, Gap gap) {
        return new Coverage(
                TreePMap.fromSortedMap(unknownKinds).plus(kind, gap),
                notShown,
                namespaces,
                version,
                notes,
                simulated,
                ecosystem,
                listed,
                drained,
                witnesses);
    }

    public Coverage withNamespaces(List<String> only) {
        return new Coverage(
                unknownKinds,
                notShown,
                List.copyOf(only),
                version,
                notes,
                simulated,
                ecosystem,
                listed,
                drained,
                witnesses);
    }

    public Coverage withVersion(String clusterVersion) {
        return new Coverage(
                unknownKinds,
                notShown,
                namespaces,
                clusterVersion,
                notes,
                simulated,
                ecosystem,
                listed,
                drained,
                witnesses);
    }

    public Coverage withNotes(List<String> more) {
        return new Coverage(
                unknownKinds,
                notShown,
                namespaces,
                version,
                Stream.concat(notes.stream(), more.stream()).toList(),
                simulated,
                ecosystem,
                listed,
                drained,
                witnesses);
    }

    public Coverage withNote(String note) {
        return withNotes(List.of(note));
    }

    public Coverage withEcosystem(Ecosystem extended) {
        return new Coverage(
                unknownKinds, notShown, namespaces, version, notes, simulated, extended, listed, drained, witnesses);
    }

    public Coverage withDrained(Set<String> nodes) {
        return new Coverage(
                unknownKinds,
                notShown,
                namespaces,
                version,
                notes,
                simulated,
                ecosystem,
                listed,
                Set.copyOf(nodes),
                witnesses);
    }

    public Coverage withWitnesses(Collection<String> nodes) {
        return new Coverage(
                unknownKinds,
                notShown,
                namespaces,
                version,
                notes,
                simulated,
                ecosystem,
                listed,
                drained,
                Set.copyOf(nodes));
    }

    /** A part is a namespace, or the name of an object that has none. An empty one stands for all. */
    public static String part(Kind<?> kind, String part) {
        return kind.qualifiedPlural() + "/" + part;
    }

    public boolean hasListed(Kind<?> kind, String part) {
        return listed.contains(part(kind, part)) || listed.contains(part(kind, ""));
    }

    public Coverage withListed(Collection<String> parts) {
        return new Coverage(
                unknownKinds,
                notShown,
                namespaces,
                version,
                notes,
                simulated,
                ecosystem,
                TreePSet.from(listed).plusAll(parts),
                drained,
                witnesses);
    }
}
