package dev.berth.engine.plugins.volumes.diagnosis;

import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.StorageClass;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.diagnosis.PodState;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.volumes.Answer;
import dev.berth.engine.plugins.volumes.DriverPods;
import dev.berth.engine.plugins.volumes.Drivers;
import dev.berth.engine.plugins.volumes.ProvisionerHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a class's provisioner has not made a volume for a claim. */
final class Provisioning {
    private static final Duration OVERDUE = Duration.ofMinutes(15);
    private static final String BINDER = "persistentvolume-controller";

    private final Inquiry inquiry;
    private final Cluster cluster;
    private final PersistentVolumeClaim claim;
    private final StorageClass storageClass;
    private final ProvisionerHealth health;

    Provisioning(Inquiry inquiry, PersistentVolumeClaim claim, StorageClass storageClass) {
        this.inquiry = inquiry;
        this.cluster = inquiry.cluster();
        this.claim = claim;
        this.storageClass = storageClass;
        this.health = ProvisionerHealth.of(inquiry.facts(), storageClass.provisioner());
    }

    Explanation explain() {
        Event error = error();
        Explanation found = fault(error);
        if (error != null) {
            found.observed(claim.key(), "", health.name() + " reported " + inquiry.cite(error));
        }
        String servedBy = health.name().equals(storageClass.provisioner())
                ? ""
                : ", a built-in type that Kubernetes hands to the CSI driver " + health.name();
        return found.beneath(new Cause(
                        storageClass.key(),
                        "provisioner",
                        "has the provisioner " + storageClass.provisioner() + servedBy))
                .beneath(new Cause(
                        claim.key(),
                        "spec.storageClassName",
                        "asks class " + storageClass.name() + " for " + claim.request() + ", "
                                + Words.all(claim.accessModes())));
    }

    private Explanation fault(@Nullable Event error) {
        ProvisionerHealth.State state = health.state();
        if (state == ProvisionerHealth.State.ABSENT
                || (state == ProvisionerHealth.State.UNKNOWN && Drivers.isBuiltIn(health.name()))) {
            return absent();
        }
        if (state == ProvisionerHealth.State.CONTROLLER_DOWN) {
            return controllerDown();
        }
        for (String mode : claim.accessModes()) {
            Answer gives = health.gives(mode, claim.volumeMode());
            if (gives == Answer.NO
                    || (gives == Answer.UNKNOWN
                            && error != null
                            && error.message().contains(mode))) {
                return unsupported(mode);
            }
        }
        NodeSelector allowed = storageClass.allowedTopologies();
        if (allowed != null
                && !storageClass.waitsForConsumer()
                && inquiry.knows(Kinds.NODE)
                && cluster.list(Kinds.NODE).stream().noneMatch(allowed::matches)) {
            return Explanation.blocked(
                            Code.STORAGE_TOPOLOGY_CONFLICT,
                            "its class " + storageClass.name() + " provisions only where no node is")
                    .because(storageClass.key(), "allowedTopologies", "allows only " + allowed + ", which no node has")
                    .advise("Correct the class's allowedTopologies, which can be changed in place.");
        }
        if (!claim.selectedNode().isEmpty() && health.isRegisteredOn(claim.selectedNode()) == Answer.NO) {
            return NodePlugin.missing(health, claim.selectedNode());
        }
        return error != null ? failed(error) : silent();
    }

    /** The provisioner's last word on this claim, unless the class has been made anew since. */
    private @Nullable Event error() {
        Event last = inquiry.lastEvent(claim, "ProvisioningFailed", "ProvisioningSucceeded");
        Instant classMade = storageClass.createdAt();
        boolean current = last != null
                && last.reason().equals("ProvisioningFailed")
                && !last.reporter().equals(BINDER)
                && (classMade == null || !classMade.isAfter(last.lastSeen()));
        return current ? last : null;
    }

    private Explanation absent() {
        List<String> installed = ProvisionerHealth.seenIn(cluster).stream()
                .filter(name -> !name.equals(health.name()))
                .toList();
        // A listed driver is spelt right, however like another its name is.
        List<String> listed = Drivers.of(cluster).names();
        String spelling =
                listed.contains(health.name()) ? null : NearMiss.among(health.name(), Lists.concat(installed, listed));
        Explanation found = Explanation.blocked(
                        Code.PROVISIONER_ABSENT,
                        "class " + storageClass.name() + " needs the provisioner " + health.name()
                                + ", which is not installed"
                                + (spelling == null ? "" : "; did you mean " + spelling + "?"))
                .because(
                        storageClass.key(),
                        "provisioner",
                        "nothing shows that " + health.name()
                                + " runs: no CSIDriver, no node that registers it, no event from it"
                                + (health.signs().volumes() == 0 ? ", no volume made by it" : "")
                                + (installed.isEmpty() ? "" : ". The cluster has " + Words.some(installed)));
        return found.advise(
                spelling != null
                        ? "Re-create class " + storageClass.name() + " with the provisioner " + spelling
                                + "; it cannot be changed in place."
                        : "Install " + health.name()
                                + ", and the claim binds by itself. Or re-create the claim, which holds no data, with a class that works.");
    }

    private Explanation controllerDown() {
        DriverPods controller = health.signs().controller();
        Key key = controller.workloads().isEmpty()
                ? controller.pods().get(0).key()
                : controller.workloads().get(0).key();
        return Explanation.blocked(
                        Code.PROVISIONER_DOWN, "the controller of its provisioner " + health.name() + " is down")
                .because(key, "is the controller of " + health.name() + ", and " + PodState.of(controller.pods()))
                .advise("Get " + Words.namedInFull(key) + " running, and the claim binds by itself.")
                .warn("re-create the claim: a new one would wait for the same controller.");
    }

    private Explanation unsupported(String mode) {
        return Explanation.blocked(
                        Code.ACCESS_MODE_UNSUPPORTED,
                        "it asks for " + mode + ", which " + health.name() + " cannot give")
                .because(
                        claim.key(),
                        "spec.accessModes",
                        "needs " + mode + ", and the volumes of " + health.name() + " do not offer that")
                .advise(
                        "Re-create the claim, which holds no data, with ReadWriteOnce if its pods can share one node; or use a class of shared storage, such as NFS.");
    }

    private Explanation failed(Event error) {
        Explanation found = Explanation.blocked(
                Code.PROVISIONING_FAILED,
                "its provisioner " + health.name() + " fails: " + Words.quote(error.message()));
        List<String> blamed = new ArrayList<>();
        String message = error.message().replace(storageClass.name(), "").toLowerCase(Locale.ROOT);
        storageClass.parameters().forEach((key, value) -> {
            if (mentions(message, key) || mentions(message, value)) {
                blamed.add(key);
                found.because(
                        storageClass.key(),
                        "parameters." + key,
                        "has the parameter " + key + ", which the error names");
            }
        });
        return found.advise(
                blamed.isEmpty()
                        ? "Remove the cause that the provisioner names; it keeps trying by itself."
                        : "Re-create class " + storageClass.name() + " with " + Words.all(blamed)
                                + " corrected; parameters cannot be changed in place.");
    }

    private static boolean mentions(String message, String word) {
        return word.length() > 2
                && Pattern.compile("(?<![\\w-])" + Pattern.quote(word.toLowerCase(Locale.ROOT)) + "(?![\\w-])")
                        .matcher(message)
                        .find();
    }

    private Explanation silent() {
        String waits = "its provisioner " + health.name() + " has yet to make the volume";
        if (storageClass.waitsForConsumer() && claim.selectedNode().isEmpty()) {
            return Explanation.waiting(Code.BINDING_PENDING, waits);
        }
        String doubtful =
                Lists.find(claim.accessModes(), mode -> health.gives(mode, claim.volumeMode()) == Answer.UNKNOWN);
        if (health.state() == ProvisionerHealth.State.UNKNOWN || doubtful != null) {
            return Explanation.unknown(
                            Code.NOT_MODELLED,
                            waits + ", and nothing shows whether it "
                                    + (doubtful == null ? "runs" : "gives " + doubtful))
                    .advise("Look at the logs of " + health.name() + ".");
        }
        if (!inquiry.isOlder(handedOver(), OVERDUE)) {
            return Explanation.waiting(Code.BINDING_PENDING, waits);
        }
        String source = claim.specJson().object("dataSource").string("name");
        Status status = source.isEmpty() && inquiry.knows(Kinds.EVENT) ? Status.BLOCKED : Status.UNKNOWN;
        return new Explanation(
                        Code.PROVISIONER_DOWN,
                        status,
                        waits + " after more than " + Words.duration(OVERDUE)
                                + ", and no error of its own is to be seen")
                .advise("Check that the controller of " + health.name() + " runs, and read its logs."
                        + (source.isEmpty() ? "" : " It may still be copying " + source + "."));
    }

    /** A delayed claim may be far older than the pod for which it is being provisioned. */
    private @Nullable Instant handedOver() {
        Stream<? extends KubeObject> consumers =
                storageClass.waitsForConsumer() ? cluster.podsUsing(claim.key()).stream() : Stream.empty();
        return Times.latest(
                Stream.concat(Stream.of(claim, storageClass), consumers).map(KubeObject::createdAt));
    }
}
