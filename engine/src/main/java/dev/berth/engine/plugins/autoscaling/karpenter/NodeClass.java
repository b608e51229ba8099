package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Quantity;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cloud's settings for a NodePool's machines. Each cloud has a kind of its own. */
final class NodeClass extends KubeObject {
    static final Kind<NodeClass> EC2 = kind(
            "karpenter.k8s.aws/v1",
            "EC2NodeClass",
            "spec.amiFamily spec.amiSelectorTerms.alias spec.kubelet.maxPods spec.kubelet.podsPerCore spec.instanceStorePolicy spec.blockDeviceMappings.ebs.volumeSize "
                    + "status.amis.requirements.key status.amis.requirements.operator status.amis.requirements.values status.capacityReservations.state");
    static final Kind<NodeClass> AUTO_MODE =
            kind("eks.amazonaws.com/v1", "NodeClass", "spec.ephemeralStorage.size status.capacityReservations.state");
    static final Kind<NodeClass> AKS =
            kind("karpenter.azure.com/v1beta1", "AKSNodeClass", "spec.imageFamily spec.maxPods spec.osDiskSizeGB");

    private NodeClass(Kind<NodeClass> kind, JsonObject json) {
        super(kind, json);
    }

    private static Kind<NodeClass> kind(String apiVersion, String name, String kept) {
        return Kind.global(
                        apiVersion,
                        name,
                        NodeClass.class,
                        json -> new NodeClass(Cloud.of(Kind.groupOf(apiVersion)).classKind(), json))
                .keeping(kept + " status.subnets.zone status.subnets.zoneID status.conditions:Conditions");
    }

    /** The zones of its subnets, each with its id or an empty one. None if it does not say. */
    SortedMap<String, String> zones() {
        SortedMap<String, String> zones = new TreeMap<>();
        statusJson().objects("subnets").forEach(subnet -> zones.put(subnet.string("zone"), subnet.string("zoneID")));
        zones.remove("");
        return zones;
    }

    /** Those that it has an image for; none if it does not say. */
    List<String> architectures() {
        List<List<String>> ofEach = statusJson()
                .array("amis")
                .map(image -> image.objects("requirements").stream()
                        .filter(each -> each.string("key").equals(Cloud.ARCH))
                        .flatMap(each -> each.strings("values").stream())
                        .toList());
        return ofEach.stream().anyMatch(List::isEmpty)
                ? List.of()
                : ofEach.stream().flatMap(List::stream).toList();
    }

    /** Null for an image of the user's own, which may be either. */
    @Nullable
    String system() {
        List<String> families = Stream.concat(
                        Stream.of(specJson().string("amiFamily"), specJson().string("imageFamily")),
                        specJson().objects("amiSelectorTerms").stream().map(term -> term.string("alias")))
                .map(family -> family.toLowerCase(Locale.ROOT))
                .toList();
        if (families.contains("custom")) {
            return null;
        }
        return families.stream().anyMatch(family -> family.startsWith("windows")) ? "windows" : "linux";
    }

    boolean hasReservations() {
        return !statusJson().array("capacityReservations").isEmpty();
    }

    /** The kubelet's limit on a machine of so many CPUs, where its type gives {@code usual}. */
    long mostPods(long cpus, long usual) {
        JsonObject kubelet = specJson().object("kubelet");
        long most = kubelet.number("maxPods", specJson().number("maxPods", usual));
        long perCore = kubelet.number("podsPerCore", 0);
        return perCore > 0 ? Math.min(most, perCore * cpus) : most;
    }

    /** The size of the disk that holds the pods' files, if it states one. */
    @Nullable
    Quantity disk() {
        return Stream.concat(
                        Stream.of(
                                specJson().object("ephemeralStorage").string("size"),
                                specJson().has("osDiskSizeGB") ? specJson().number("osDiskSizeGB", 0) + "G" : ""),
                        specJson().objects("blockDeviceMappings").stream()
                                .map(device -> device.object("ebs").string("volumeSize")))
                .filter(size -> size.matches("[0-9]{1,9}[MGT]i?"))
                .map(Quantity::parse)
                .max(Quantity::compareTo)
                .orElse(null);
    }

    /** Whether a machine's own disks may take the place of that one. */
    boolean usesLocalDisks() {
        return specJson().has("instanceStorePolicy") || kind().equals(AUTO_MODE);
    }

    /** The first condition that says why it is not ready. */
    @Nullable
    Condition fault() {
        Condition ready = condition("Ready");
        return ready == null || !ready.status().equals("False")
                ? null
                : conditions().stream()
                        .filter(each ->
                                each.status().equals("False") && !each.type().equals("Ready"))
                        .findFirst()
                        .orElse(ready);
    }
}
