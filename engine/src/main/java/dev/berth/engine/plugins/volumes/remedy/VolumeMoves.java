package dev.berth.engine.plugins.volumes.remedy;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Requirement;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.VolumeMismatch;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Candidates;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.plugins.volumes.ModeMismatch;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Ways to bring a claim and an existing volume together, and to keep a volume's data. */
public record VolumeMoves(Situation situation, PersistentVolumeClaim claim, ClaimSource source) {
    private static final Place SPEC = Place.ROOT.field("spec");

    /** For a volume that is a finding's subject. */
    public static List<Move> forVolume(Situation situation, PersistentVolume volume, Finding finding) {
        ClaimReference holder = volume.claimRef();
        List<Edit> retain = retaining(volume);
        if (volume.phase().equals("Failed") || volume.isTerminating()) {
            Move keep = Move.of(
                            Cost.BY_HAND,
                            retain.isEmpty() ? "see to its data by hand" : "keep its data, and see to it by hand",
                            retain)
                    .then(
                            List.of(
                                    new Step.Manual(
                                            volume.isTerminating()
                                                    ? "Save the volume's manifest, so that it can be made again for the same disk once it has gone."
                                                    : "Save or remove the files on its disk, then delete the volume and apply it again. Files that stay would be there for the next claim to see.")))
                    .ifAgreedBy(volume.key(), "it still holds data");
            return List.of(keep);
        }
        if (holder == null
                || finding.code() != Code.VOLUME_RELEASED
                || situation.cluster().get(holder.key()) != null) {
            return List.of();
        }
        return List.of(Move.of(
                        Cost.GRANT,
                        "keep volume " + volume.name() + " reserved for a new claim "
                                + holder.key().path(),
                        reserving(volume))
                .ifAgreedBy(volume.key(), "whoever creates a claim of that name gets its data"));
    }

    static List<Edit> retaining(PersistentVolume volume) {
        return volume.reclaimPolicy().equals(PersistentVolume.RETAIN)
                ? List.of()
                : List.of(new Edit.Put(
                        volume.key(), SPEC.field("persistentVolumeReclaimPolicy"), Json.of(PersistentVolume.RETAIN)));
    }

    /** Its claimRef keeps the claim's name, so that no other claim can take the data. */
    static List<Edit> reserving(PersistentVolume volume) {
        List<Edit> edits = new ArrayList<>(retaining(volume));
        edits.add(new Edit.Remove(volume.key(), SPEC.field("claimRef", "uid")));
        edits.add(new Edit.Remove(volume.key(), SPEC.field("claimRef", "resourceVersion")));
        return edits;
    }

    List<Move> forMismatches(SortedMap<Key, List<VolumeMismatch>> volumes) {
        List<Move> moves = new ArrayList<>();
        volumes.forEach((key, mismatches) -> {
            if (situation.cluster().get(key) instanceof PersistentVolume volume) {
                Candidates.combinations(mismatches.stream()
                                .map(mismatch -> answers(volume, mismatch))
                                .toList())
                        .forEach(way -> moves.add(Move.together(way)));
            }
        });
        Key named = Kinds.VOLUME.key("", claim.volumeName());
        String meant =
                claim.volumeName().isEmpty() || situation.cluster().get(named) != null ? null : situation.meant(named);
        if (meant != null) {
            moves.add(source.move(
                            Cost.CORRECTION,
                            "correct the volumeName " + named.name() + " to " + meant,
                            List.of(source.put(meant, "volumeName")))
                    .ifAgreedBy(Kinds.VOLUME.key("", meant), "the claim gets what is on it"));
        }
        return moves;
    }

    private List<Move> answers(PersistentVolume volume, VolumeMismatch mismatch) {
        String of = source.name();
        if (mismatch instanceof VolumeMismatch.Taken taken) {
            return !taken.holder().hasNameOf(claim)
                    ? List.of()
                    : List.of(Move.of(
                                    Cost.CORRECTION,
                                    "let " + of + " have its Released volume " + volume.name() + " again",
                                    reserving(volume))
                            .ifAgreedBy(volume.key(), "it holds the data of an earlier claim of that name"));
        } else if (mismatch instanceof VolumeMismatch.OtherClass other) {
            return List.of(source.move(
                            claim.volumeName().isEmpty() ? Cost.GRANT : Cost.CORRECTION,
                            "give " + of + " the class \"" + other.actual() + "\" of volume " + volume.name(),
                            List.of(source.put(other.actual(), "storageClassName")))
                    .ifAgreedBy(volume.key(), "the claim takes it, with whatever is on it"));
        } else if (mismatch instanceof VolumeMismatch.TooSmall small) {
            return List.of(source.move(
                            Cost.CONCESSION,
                            "have " + of + " ask for the " + small.capacity() + " of volume " + volume.name(),
                            List.of(source.size(small.capacity())))
                    .ifAgreedBy(claim.key(), "it asked for " + small.wanted()));
        } else if (mismatch instanceof VolumeMismatch.LacksAccessModes) {
            return accessModes(volume);
        } else if (mismatch instanceof VolumeMismatch.OtherVolumeMode) {
            return volumeMode(volume);
        } else if (mismatch instanceof VolumeMismatch.NotSelected unselected) {
            return selector(volume, unselected.unmet());
        }
        return List.of();
    }

    private List<Move> accessModes(PersistentVolume volume) {
        boolean writes = !claim.accessModes().equals(List.of(PersistentVolumeClaim.READ_ONLY_MANY));
        return Stream.of(
                        PersistentVolumeClaim.READ_WRITE_MANY,
                        PersistentVolumeClaim.READ_WRITE_ONCE,
                        PersistentVolumeClaim.READ_WRITE_ONCE_POD,
                        PersistentVolumeClaim.READ_ONLY_MANY)
                .filter(mode -> volume.accessModes().contains(mode)
                        && !(writes && mode.equals(PersistentVolumeClaim.READ_ONLY_MANY)))
                .limit(1)
                .map(mode -> source.move(
                                Cost.CONCESSION,
                                "make " + source.name() + " " + mode + ", as volume " + volume.name() + " is",
                                List.of(source.put(List.of(mode), "accessModes")))
                        .ifAgreedBy(claim.key(), "it asked for " + Words.all(claim.accessModes())))
                .toList();
    }

    /** A claim's mode must go with how its containers use it, or it binds and then cannot be mounted. */
    private List<Move> volumeMode(PersistentVolume volume) {
        boolean isBlock = !volume.volumeMode().equals(PersistentVolumeClaim.FILESYSTEM);
        boolean suitsPods = situation.cluster().podsUsing(claim.key()).stream()
                .noneMatch(pod -> ModeMismatch.wouldArise(pod, claim.name(), volume.volumeMode()));
        if (suitsPods) {
            return List.of(source.move(
                            Cost.CONCESSION,
                            "give " + source.name() + " the volumeMode " + volume.volumeMode(),
                            List.of(source.put(volume.volumeMode(), "volumeMode")))
                    .ifAgreedBy(
                            claim.key(), "its pods must use it as " + (isBlock ? "a raw device" : "a file system")));
        }
        return volume.claimRef() != null
                ? List.of()
                : List.of(Move.of(
                                Cost.DISRUPTION,
                                "give the unused volume " + volume.name() + " the volumeMode " + claim.volumeMode(),
                                new Edit.Put(volume.key(), SPEC.field("volumeMode"), Json.of(claim.volumeMode())))
                        .first(List.of(new Step.Manual("Make sure that the disk of volume " + volume.name()
                                + " holds nothing of value: it may be formatted or overwritten.")))
                        .ifAgreedBy(volume.key(), "what is on its disk would be lost"));
    }

    private List<Move> selector(PersistentVolume volume, List<Requirement> unmet) {
        List<Move> moves = new ArrayList<>();
        List<Edit> labels = new ArrayList<>();
        for (Requirement each : unmet) {
            String actual = volume.labels().get(each.key());
            String wanted = source.written().at("selector", "matchLabels").stringOrNull(each.key());
            if (actual == null && each.operator() == Requirement.Operator.IN) {
                labels.add(new Edit.Put(
                        volume.key(),
                        Place.ROOT.field("metadata", "labels", each.key()),
                        Json.of(each.values().get(0))));
            } else if (actual != null && wanted != null && NearMiss.among(wanted, List.of(actual)) != null) {
                moves.add(source.move(
                                Cost.CORRECTION,
                                "correct the selector " + each + " of claim " + claim.name() + " to " + actual,
                                List.of(source.put(actual, "selector", "matchLabels", each.key())))
                        .ifAgreedBy(volume.key(), "the claim takes it, with whatever is on it"));
            }
        }
        if (labels.size() == unmet.size()) {
            moves.add(Move.of(Cost.INTRUSION, "label volume " + volume.name() + " with " + Words.all(unmet), labels)
                    .ifAgreedBy(volume.key(), "the label must be true of it"));
        }
        moves.add(source.move(
                        Cost.CONCESSION, "drop the selector of " + source.name(), List.of(source.remove("selector")))
                .ifAgreedBy(claim.key(), "it then takes any volume of its class"));
        return moves;
    }
}
