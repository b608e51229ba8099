package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;

/** A need of one of a pod's claims, with its class. {@code selectors} are the class's, and then its own. */
record Ask(PodClaim claim, Need need, DeviceClass deviceClass, List<String> selectors) {
    /** For each request of the claims, the ways to meet it. One whose class is missing is left out. */
    static List<List<Ask>> allOf(Cluster cluster, List<PodClaim> claims) {
        List<List<Ask>> requests = new ArrayList<>();
        for (PodClaim claim : claims) {
            for (List<Need> request : claim.get().spec().requests()) {
                List<Ask> ways = new ArrayList<>(request.size());
                for (Need need : request) {
                    DeviceClass named = cluster.get(DeviceClass.KIND, need.className());
                    if (named != null) {
                        ways.add(new Ask(claim, need, named, Lists.concat(named.selectors(), need.selectors())));
                    }
                }
                if (ways.size() == request.size()) {
                    requests.add(ways);
                }
            }
        }
        return requests;
    }

    @SuppressWarnings("ReferenceEquality") // The search asks this often, and a pod's claims are made once.
    boolean sharesClaimWith(Ask other) {
        return claim == other.claim;
    }

    boolean selects(Device device) {
        return device.firstUnmet(selectors) < 0;
    }

    boolean isOfClass(Device device) {
        return device.firstUnmet(deviceClass.selectors()) < 0;
    }

    String name() {
        return claim.name(need);
    }

    /** {@code 2 devices of class gpu}. */
    String wanted() {
        return (need.wantsAll() ? "all devices" : Words.count(need.count(), "device")) + " of class "
                + deviceClass.name();
    }

    /** The claim as the scheduler names it. */
    String claimPath() {
        ResourceClaim made = claim.get();
        return made.namespace() + "/" + (claim.exists() ? made.name() : made.generateName());
    }
}
