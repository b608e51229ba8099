package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.VolumeMismatch;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.VolumeMatcher;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Why each existing volume fails a claim. */
final class StaticBinding {
    /** Claims with one spec have the same nearest volumes, and a StatefulSet may have thousands of them. */
    private static final Function<Cluster, Map<JsonObject, List<PersistentVolume>>> NEAREST =
            cluster -> new HashMap<>();

    private static final int MOST_VOLUMES = 4;

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PersistentVolumeClaim claim;
    private final VolumeMatcher matcher;

    StaticBinding(Inquiry inquiry, PersistentVolumeClaim claim) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.claim = claim;
        this.matcher = VolumeMatcher.of(cluster, claim);
    }

    static Explanation aboutToBind(PersistentVolumeClaim claim, PersistentVolume volume) {
        return Explanation.waiting(
                        Code.BINDING_PENDING, "it has yet to be bound to volume " + volume.name() + ", which fits")
                .because(volume.key(), "fits claim " + claim.name() + ", and the binder runs every 15 seconds");
    }

    /** For a claim that sets {@code volumeName}. */
    Explanation named() {
        Key key = Kinds.VOLUME.key("", claim.volumeName());
        Cause names =
                new Cause(claim.key(), "spec.volumeName", "names volume " + key.name() + ", and will take no other");
        if (!(cluster.get(key) instanceof PersistentVolume volume)) {
            return Explanation.blocked(
                            Code.NAMED_VOLUME_UNUSABLE, "the volume that it names, " + key.name() + ", does not exist")
                    .rootedIn(key)
                    .because(names)
                    .because(key, "does not exist" + NearMiss.hint(cluster, key))
                    .advise("Create volume " + key.name()
                            + ", or re-create the claim, which holds no data, with the right volumeName.");
        }
        if (matcher.mismatches(volume).isEmpty()) {
            return aboutToBind(claim, volume);
        }
        Explanation found = Explanation.blocked(
                        Code.NAMED_VOLUME_UNUSABLE, "the volume that it names, " + key.name() + ", " + faults(volume))
                .because(names);
        return describe(found.rootedIn(key), List.of(volume))
                .warn("drop volumeName from the claim: it would get another volume, without this one's data.");
    }

    /** For a claim that only an existing volume can serve. It is waiting if one fits on some node. */
    Explanation unmatched() {
        List<PersistentVolume> nearest = nearest();
        if (!nearest.isEmpty() && matcher.mismatches(nearest.get(0)).isEmpty()) {
            return aboutToBind(claim, nearest.get(0));
        }
        String group = claim.className().isEmpty() ? "without a class" : "of class " + claim.className();
        String headline = nearest.isEmpty()
                ? "there is no volume " + group + ", and nothing makes one"
                : "no volume fits it; the nearest, " + nearest.get(0).name() + ", " + faults(nearest.get(0));
        Explanation found = Explanation.blocked(Code.NO_MATCHING_VOLUME, headline)
                .rootedIn("class " + claim.className())
                .sharing(nearest.isEmpty() ? group : nearest.get(0).key().toString())
                .because(
                        claim.key(),
                        "spec",
                        "asks for " + claim.request() + NearMiss.unit(Resources.STORAGE, claim.request()) + ", "
                                + Words.all(claim.accessModes()) + ", volumeMode " + claim.volumeMode()
                                + ", from a volume " + group
                                + (claim.selector().selectsEverything() ? "" : " that has " + claim.selector()));
        return describe(found, nearest).advise("A new volume " + group + " that fits the claim would bind by itself.");
    }

    /**
     * For a claim whose class does not exist or is not set. Volumes made by hand need no class object, so where some
     * seem meant for the claim, their faults are the cause.
     */
    Explanation orNoVolumeFits(Explanation classProblem, boolean anotherClassWorks) {
        List<PersistentVolume> nearest = nearest();
        PersistentVolume held = Lists.find(
                nearest,
                volume -> matcher.mismatches(volume).stream().allMatch(VolumeMismatch.Taken.class::isInstance));
        boolean meantForIt = !claim.selector().selectsEverything()
                || (held != null && !anotherClassWorks)
                || nearest.stream().anyMatch(volume -> {
                    ClaimReference holder = volume.claimRef();
                    return volume.className().equals(claim.className())
                            && (holder == null
                                    || holder.hasNameOf(claim)
                                    || !claim.className().isEmpty());
                });
        if (meantForIt) {
            return unmatched()
                    .because(
                            claim.key(),
                            "spec.storageClassName",
                            "gets no new volume, since " + classProblem.headline());
        }
        if (held != null) {
            classProblem.because(held.key(), "spec.claimRef", "would fit, but " + faults(held));
        }
        List<PersistentVolume> almost =
                nearest.stream().filter(volume -> volume.claimRef() == null).toList();
        if (almost.isEmpty()) {
            return classProblem;
        }
        PersistentVolume first = almost.get(0);
        classProblem.why(classProblem.headline() + "; volume " + first.name() + " " + faults(first));
        return describe(classProblem.sharing(""), almost);
    }

    /** Those of its class, and those that only their class keeps from fitting. */
    private List<PersistentVolume> nearest() {
        Comparator<PersistentVolume> nearestFirst = Comparator.comparingInt(this::distance);
        List<PersistentVolume> shared = inquiry.facts()
                .get(NEAREST)
                .computeIfAbsent(
                        claim.specJson().with("storageClassName", claim.className()),
                        spec -> cluster.list(Kinds.VOLUME).stream()
                                .filter(volume -> volume.className().equals(claim.className())
                                        || matcher.mismatches(volume).size() == 1)
                                .sorted(nearestFirst)
                                .toList());
        List<PersistentVolume> reserved = cluster.find(Kinds.VOLUME, Index.VOLUMES_BY_CLAIM, claim.key());
        return Stream.concat(reserved.stream(), shared.stream().limit(2 * MOST_VOLUMES))
                .distinct()
                .sorted(nearestFirst)
                .toList();
    }

    private int distance(PersistentVolume volume) {
        int distance = 0;
        for (VolumeMismatch mismatch : matcher.mismatches(volume)) {
            if (mismatch instanceof VolumeMismatch.Taken taken) {
                int ofAnother = claim.selector().selectsEverything() ? 10 : 2;
                distance += taken.holder().hasNameOf(claim) ? 1 : ofAnother;
            } else {
                distance += mismatch instanceof VolumeMismatch.OtherClass ? 5 : 3;
            }
        }
        return distance;
    }

    private Explanation describe(Explanation found, List<PersistentVolume> volumes) {
        SortedMap<Key, List<VolumeMismatch>> mismatches = new TreeMap<>();
        for (PersistentVolume volume : volumes.subList(0, Math.min(MOST_VOLUMES, volumes.size()))) {
            List<VolumeMismatch> faults = matcher.mismatches(volume);
            mismatches.put(volume.key(), faults);
            found.because(volume.key(), field(faults.get(0)), faults(volume));
        }
        if (volumes.size() > MOST_VOLUMES) {
            found.because(claim.key(), "the other volumes are further from fitting");
        }
        if (!volumes.isEmpty()) {
            matcher.mismatches(volumes.get(0)).forEach(mismatch -> advise(found, volumes.get(0), mismatch));
        }
        return found.facing(new Obstacle.ClaimStuck(claim.key(), found.code(), mismatches));
    }

    private String faults(PersistentVolume volume) {
        return String.join(
                "; ",
                matcher.mismatches(volume).stream()
                        .map(mismatch -> words(volume, mismatch))
                        .toList());
    }

    private String words(PersistentVolume volume, VolumeMismatch mismatch) {
        if (mismatch instanceof VolumeMismatch.OtherClass other) {
            return "has " + className(other.actual()) + ", while the claim has " + className(other.wanted());
        } else if (mismatch instanceof VolumeMismatch.OtherAttributesClass other) {
            return "has the volumeAttributesClassName \"" + other.actual() + "\", not \"" + other.wanted() + "\"";
        } else if (mismatch instanceof VolumeMismatch.TooSmall small) {
            return "holds " + small.capacity() + NearMiss.unit(Resources.STORAGE, small.capacity()) + ", less than the "
                    + small.wanted() + " asked for" + NearMiss.decimalAgainstBinary(small.wanted(), small.capacity());
        } else if (mismatch instanceof VolumeMismatch.LacksAccessModes lacks) {
            return "offers " + Words.all(volume.accessModes()) + ", not " + Words.all(lacks.missing());
        } else if (mismatch instanceof VolumeMismatch.OtherVolumeMode other) {
            return "has volumeMode " + other.actual() + ", not " + other.wanted()
                    + (other.wanted().equals(PersistentVolumeClaim.FILESYSTEM) ? " (the default)" : "");
        } else if (mismatch instanceof VolumeMismatch.NotSelected unselected) {
            return "does not have " + Words.all(unselected.unmet())
                    + (volume.labels().isEmpty()
                            ? ""
                            : " (its labels are "
                                    + Words.shortened(volume.labels().toString(), 120) + ")");
        } else if (mismatch instanceof VolumeMismatch.Taken taken) {
            return taken(volume, taken.holder());
        } else if (mismatch instanceof VolumeMismatch.NotAvailable unavailable) {
            return "is " + unavailable.phase();
        } else if (mismatch instanceof VolumeMismatch.Terminating) {
            return "is being deleted";
        }
        throw new IllegalStateException("no words for " + mismatch);
    }

    private String taken(PersistentVolume volume, ClaimReference holder) {
        if (holder.hasNameOf(claim)) {
            return "is " + volume.phase() + ": its claimRef still holds the uid of a deleted claim of the same name";
        }
        if (holder.uid().isEmpty()) {
            return "is reserved by its claimRef for claim " + holder.key().path();
        }
        return volume.phase().equals("Bound")
                ? "is already bound to claim " + holder.key().path()
                : "is " + volume.phase() + ": its claimRef still names the deleted claim "
                        + holder.key().path();
    }

    private static String className(String name) {
        return name.isEmpty() ? "no class" : "class " + name;
    }

    private static String field(VolumeMismatch mismatch) {
        if (mismatch instanceof VolumeMismatch.Taken) {
            return "spec.claimRef";
        } else if (mismatch instanceof VolumeMismatch.OtherClass) {
            return "spec.storageClassName";
        } else if (mismatch instanceof VolumeMismatch.TooSmall) {
            return "spec.capacity.storage";
        } else if (mismatch instanceof VolumeMismatch.LacksAccessModes) {
            return "spec.accessModes";
        } else if (mismatch instanceof VolumeMismatch.OtherVolumeMode) {
            return "spec.volumeMode";
        }
        return mismatch instanceof VolumeMismatch.NotSelected ? "metadata.labels" : "";
    }

    private void advise(Explanation found, PersistentVolume volume, VolumeMismatch mismatch) {
        String recreate = "Re-create the claim, which holds no data, ";
        if (mismatch instanceof VolumeMismatch.Taken taken) {
            adviseOnTaken(found, volume, taken.holder());
        } else if (mismatch instanceof VolumeMismatch.OtherClass other) {
            found.advise("To use volume " + volume.name()
                    + ", give the claim and the volume the same storageClassName (\"" + other.actual() + "\").");
        } else if (mismatch instanceof VolumeMismatch.TooSmall small) {
            found.advise(recreate + "asking for at most " + small.capacity() + ".");
        } else if (mismatch instanceof VolumeMismatch.LacksAccessModes) {
            found.advise(recreate + "with " + Words.either(volume.accessModes()) + ", if that is enough for its pods.");
        } else if (mismatch instanceof VolumeMismatch.OtherVolumeMode other) {
            found.advise("Re-create the unused volume with volumeMode " + other.wanted()
                            + "; the mode cannot be changed in place.")
                    .warn(
                            "switch the claim to " + other.actual()
                                    + " unless the container changes too: Block needs volumeDevices, and Filesystem volumeMounts.");
        } else if (mismatch instanceof VolumeMismatch.NotSelected unselected) {
            found.advise("Label volume " + volume.name() + " so that it has " + Words.all(unselected.unmet())
                    + ", or re-create the claim without its selector.");
        }
    }

    private void adviseOnTaken(Explanation found, PersistentVolume volume, ClaimReference holder) {
        if (holder.hasNameOf(claim)) {
            found.advise("If the data is this claim's, " + DataFate.rebind(volume) + ".");
        } else if (!volume.phase().equals("Bound")
                || !claim.selector().selectsEverything()
                || !claim.volumeName().isEmpty()) {
            found.advise("If volume " + volume.name() + " was meant for this claim, agree that with the owner of claim "
                    + holder.key().path()
                    + ", make sure that its policy is Retain, and once that claim is gone point its claimRef at "
                    + claim.key().path() + ".");
        } else {
            found.warn("delete a bound claim to free its volume: the volume holds that claim's data.");
            return;
        }
        found.warn("delete volume " + volume.name()
                + ", or clear its whole claimRef: any waiting claim could then take it, with its data.");
    }
}
