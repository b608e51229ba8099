package dev.berth.engine.plugins.volumes.remedy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.PodVolume;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.remedy.Commands;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.plugins.volumes.ProvisionerHealth;
import java.util.ArrayList;
import java.util.List;

/** For a pod that mounts a claim that does not exist. */
final class MissingClaimMoves {
    private static final String SMALL = "1Gi";

    private MissingClaimMoves() {}

    static List<Move> of(Situation situation, Template template, Key missing) {
        Cluster cluster = situation.cluster();
        for (PersistentVolume volume : cluster.find(Kinds.VOLUME, Index.VOLUMES_BY_CLAIM, missing)) {
            if (!volume.isTerminating()) {
                return List.of(revived(missing, volume));
            }
        }
        String meant = situation.meant(missing);
        if (meant != null
                && cluster.podsUsing(Kinds.CLAIM.key(missing.namespace(), meant)).stream()
                        .allMatch(pod -> situation.owns(pod.key()))) {
            return renamed(template, missing, meant);
        }
        List<String> modes = List.of(PersistentVolumeClaim.READ_WRITE_ONCE);
        return ProvisionerHealth.workingClasses(
                        situation.cluster(), situation.baseline().facts(), modes, PersistentVolumeClaim.FILESYSTEM)
                .map(each -> Move.of(
                                Cost.INTRUSION,
                                "create an empty claim " + missing.name() + " of " + SMALL + " in class " + each.name(),
                                creation(missing, spec(each.name(), modes, SMALL)))
                        .ifAgreedBy(situation.subject(), "its size is a guess, and the pods start without any data"))
                .toList();
    }

    /** The volume that the claim once had, or that is reserved for it, still has its data. */
    private static Move revived(Key missing, PersistentVolume volume) {
        JsonObject spec = spec(
                        volume.className(),
                        volume.accessModes(),
                        volume.capacity().toString())
                .with("volumeMode", volume.volumeMode())
                .with("volumeName", volume.name());
        List<Edit> edits = new ArrayList<>(VolumeMoves.reserving(volume));
        edits.add(creation(missing, spec));
        return Move.of(Cost.COMPLETION, "create claim " + missing.name() + " on its volume " + volume.name(), edits)
                .then(List.of(Commands.await(missing, "status", "phase", "Bound")))
                .ifAgreedBy(volume.key(), "the new claim gets the data that is on it");
    }

    private static List<Move> renamed(Template template, Key missing, String meant) {
        List<PodVolume> volumes = template.spec().volumes();
        List<Edit> edits = new ArrayList<>();
        for (int i = 0; i < volumes.size(); i++) {
            JsonObject volume = volumes.get(i).json();
            if (volume.object("persistentVolumeClaim").string("claimName").equals(missing.name())) {
                Place entry = Template.item(template.at("volumes"), i, volume, "name");
                edits.add(template.put(entry.field("persistentVolumeClaim", "claimName"), meant));
            }
        }
        return List.of(Move.of(Cost.CORRECTION, "correct the claimName " + missing.name() + " to " + meant, edits)
                .ifAgreedBy(Kinds.CLAIM.key(missing.namespace(), meant), "the pods get its data"));
    }

    private static JsonObject spec(String className, List<String> accessModes, String size) {
        return JsonObject.of("storageClassName", className)
                .with("accessModes", accessModes)
                .with("resources", JsonObject.of("requests", JsonObject.of(Resources.STORAGE, size)));
    }

    private static Edit creation(Key claim, JsonObject spec) {
        return new Edit.Create(
                claim, Kinds.CLAIM.skeleton(claim.namespace(), claim.name()).with("spec", spec));
    }
}
