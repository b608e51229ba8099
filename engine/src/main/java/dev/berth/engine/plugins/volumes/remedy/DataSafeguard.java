package dev.berth.engine.plugins.volumes.remedy;

import dev.berth.engine.core.model.ClaimReference;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.remedy.Safeguard;
import dev.berth.engine.plugins.volumes.Reclaim;
import org.jspecify.annotations.Nullable;

/** No fix loses data, hands it to another claim, or parts a pod from it. */
public final class DataSafeguard implements Safeguard {
    @Override
    public @Nullable String brokenBy(Change change, Cluster before, Cluster after) {
        if (change.before() instanceof PersistentVolumeClaim claim) {
            return claim.isBound() && !claim.isTerminating() && !Safeguard.survives(claim, change.after())
                    ? "deletes a bound claim"
                    : null;
        }
        return change.before() instanceof PersistentVolume volume
                ? volume(volume, (PersistentVolume) change.after(), before, after)
                : null;
    }

    @Override
    public @Nullable String brokenBy(Pod was, Pod now, Cluster before) {
        boolean dropsData = before.claimsOf(was).stream()
                .anyMatch(claim -> claim.isBound() && !now.claimNames().contains(claim.name()));
        return dropsData ? "parts a pod from its data" : null;
    }

    /** A volume that no claim ever had may be made again on the same disk. */
    private static @Nullable String volume(
            PersistentVolume was, @Nullable PersistentVolume now, Cluster before, Cluster after) {
        ClaimReference holder = was.claimRef();
        if (now == null || !now.source().equals(was.source()) || (holder != null && !Safeguard.survives(was, now))) {
            return "deletes a volume";
        }
        ClaimReference heir = now.claimRef();
        if (holder != null && (heir == null || !heir.key().equals(holder.key()))) {
            return "offers one claim's data to another";
        }
        boolean isDoomed = Reclaim.of(after, now).losesData()
                && (!Reclaim.of(before, was).losesData()
                        || (was.phase().equals("Bound") && !now.phase().equals("Bound")));
        return isDoomed ? "has a volume's data destroyed" : null;
    }
}
