package dev.berth.engine.plugins.devices;

import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.PodReason;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import java.util.List;

/** Why a pod gets no devices on any node. */
sealed interface DeviceReason extends PodReason {
    PodClaim claim();

    /** Neither the claim nor its template exists. */
    record Missing(PodClaim claim) implements DeviceReason, PodReason.BeforePlugins {
        @Override
        public String describe() {
            return "it needs " + Words.named(claim.declaration()) + ", which does not exist";
        }

        @Override
        public String complaint() {
            return claim.isFromTemplate()
                    ? "ResourceClaim not created yet"
                    : "could not find ResourceClaim \"" + claim.declaration().path() + '"';
        }
    }

    /** Admission refuses the claim that is to be made for the pod. */
    record Refused(PodClaim claim, List<Refusal> refusals) implements DeviceReason, PodReason.BeforePlugins {
        @Override
        public String describe() {
            return "its claim from " + Words.named(claim.declaration()) + " is refused: "
                    + refusals.get(0).message();
        }

        @Override
        public String complaint() {
            return "ResourceClaim not created yet";
        }
    }

    record Terminating(PodClaim claim) implements DeviceReason, PodReason.BeforePlugins {
        @Override
        public String describe() {
            return "it needs " + Words.named(claim.get().key()) + ", which is being deleted";
        }

        @Override
        public String complaint() {
            return "resourceclaim \"" + claim.get().name() + "\" is being deleted";
        }
    }

    record Full(PodClaim claim) implements DeviceReason {
        @Override
        public String describe() {
            return "it needs " + Words.named(claim.get().key()) + ", which already serves the "
                    + ResourceClaim.MOST_CONSUMERS + " pods that one claim can";
        }

        @Override
        public String complaint() {
            return "resourceclaim in use";
        }
    }

    record NoClass(PodClaim claim, Need need) implements DeviceReason {
        @Override
        public String describe() {
            return claim.name(need) + " asks for DeviceClass " + need.className() + ", which does not exist";
        }

        @Override
        public String complaint() {
            return "request " + need.name() + ": device class " + need.className() + " does not exist";
        }
    }

    /**
     * The search fails on one node, for which the scheduler gives up on all.
     *
     * @param fault follows the request's name
     * @param words the scheduler's
     */
    record Broken(Ask ask, String fault, String words, Cause evidence, String advice)
            implements DeviceReason, PodReason.Abort {
        static Broken selector(Ask ask, int index, Device device, String error) {
            int own = index - ask.deviceClass().selectors().size();
            return new Broken(
                    ask,
                    "has a selector"
                            + (own < 0 ? " in its class " + ask.deviceClass().name() : "") + " that fails on a device: "
                            + Words.quote(ask.selectors().get(index)) + " gives " + Words.quote(error),
                    (own < 0
                                    ? "class " + ask.deviceClass().name() + ": selector #" + index
                                    : "claim " + ask.claimPath() + ": selector #" + own)
                            + ": " + error,
                    new Cause(
                            device.slice(),
                            "spec.devices",
                            "device " + device.id().name() + " has "
                                    + (device.properties().isEmpty()
                                            ? "no attributes"
                                            : Words.shortened(
                                                    Words.all(
                                                            device.properties().keySet()),
                                                    300))),
                    "Correct the selector. One that reads an attribute which some devices lack must first test it with has().");
        }

        static Broken incomplete(Ask ask, Inventory.Pool pool) {
            return new Broken(
                    ask,
                    "asks for all devices, and the pool " + pool.name() + " is incomplete",
                    "claim " + ask.claimPath() + ", request " + ask.need().ownName()
                            + ": asks for all devices, but resource pool " + pool.name()
                            + " is currently being updated",
                    new Cause(
                            pool.slices().get(0).key(),
                            "spec.pool",
                            "its pool has " + pool.slices().size() + " of "
                                    + Words.count(pool.slices().get(0).slicesInPool(), "slice")),
                    "See why the driver " + pool.slices().get(0).driver()
                            + " has not published the whole pool, or ask for a count of devices.");
        }

        static Broken constrained(Ask ask, Device device) {
            return new Broken(
                    ask,
                    "asks for all devices, and one of them breaks a constraint of the claim",
                    "claim " + ask.claimPath() + ", request " + ask.need().ownName() + ": cannot add device "
                            + device.id() + " because a claim constraint would not be satisfied",
                    new Cause(
                            device.slice(),
                            "spec.devices",
                            "has the device " + device.id().name() + ", which breaks it"),
                    "Ask for a count of devices, or take the request out of the constraint.");
        }

        static Broken tooMany(Ask ask, long total) {
            return new Broken(
                    ask,
                    "brings its claim to " + total + " devices",
                    "claim " + ask.claimPath() + ": number of requested devices " + total
                            + " exceeds the claim limit of " + Need.MOST_DEVICES,
                    new Cause(ask.claim().declaration(), "one claim holds at most " + Need.MOST_DEVICES + " devices"),
                    "Ask for fewer devices, or split the claim.");
        }

        @Override
        public PodClaim claim() {
            return ask.claim();
        }

        @Override
        public String describe() {
            return ask.name() + " " + fault;
        }

        @Override
        public String complaint() {
            return "running \"DynamicResources\" filter plugin: " + words;
        }
    }
}
