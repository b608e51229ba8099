package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** What differs between Karpenter's cloud providers. */
enum Cloud {
    AWS(
            "Karpenter",
            "karpenter.k8s.aws/instance-",
            "topology.ebs.csi.aws.com/zone",
            List.of("karpenter.k8s.aws/", "topology.k8s.aws/")),
    AUTO_MODE(
            "EKS Auto Mode",
            "eks.amazonaws.com/instance-",
            "topology.ebs.csi.eks.amazonaws.com/zone",
            List.of("eks.amazonaws.com/instance-", "eks.amazonaws.com/capacity-reservation", "topology.k8s.aws/")),
    AZURE(
            "AKS node auto-provisioning",
            "karpenter.azure.com/sku-",
            "topology.disk.csi.azure.com/zone",
            List.of("karpenter.azure.com/", "kubernetes.azure.com/")),
    OTHER("Karpenter", "karpenter.kwok.sh/instance-", Labels.ZONE, List.of("karpenter."));

    static final String ARCH = "kubernetes.io/arch";
    static final String ZONE_ID = "topology.k8s.aws/zone-id";

    private static final Set<String> COMMON_LABELS = Set.of(
            ARCH,
            Labels.OS,
            Labels.ZONE,
            Labels.REGION,
            MachineType.LABEL,
            Offer.CAPACITY_TYPE,
            "node.kubernetes.io/windows-build");
    private static final Set<String> ACCELERATORS = Set.of(
            "nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore", "habana.ai/gaudi");
    /** It names a node pool that is not Karpenter's. */
    private static final String AKS_NODE_POOL = "kubernetes.azure.com/agentpool";

    private static final Pattern AWS_NAME = Pattern.compile("([a-z]+)([0-9]+)[^.]*");

    final String autoscaler;
    /** How the labels start that describe a machine type. */
    final String typePrefix;
    /** The label by which its disks' driver knows the zone. */
    final String driverZone;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    private final List<String> prefixes;

    Cloud(String autoscaler, String typePrefix, String driverZone, List<String> prefixes) {
        this.autoscaler = autoscaler;
        this.typePrefix = typePrefix;
        this.driverZone = driverZone;
        this.prefixes = prefixes;
    }

    /** By the API group of the node class. */
    static Cloud of(String group) {
        return switch (group) {
            case "karpenter.k8s.aws" -> AWS;
            case "eks.amazonaws.com" -> AUTO_MODE;
            case "karpenter.azure.com" -> AZURE;
            default -> OTHER;
        };
    }

    /** Not for {@link #OTHER}, whose classes berth does not read. */
    Kind<NodeClass> classKind() {
        return switch (this) {
            case AWS -> NodeClass.EC2;
            case AUTO_MODE -> NodeClass.AUTO_MODE;
            case AZURE -> NodeClass.AKS;
            case OTHER -> throw new IllegalStateException("no kind of node class is known");
        };
    }

    /** Whether a pod may select the label although the pool does not name it. */
    boolean knows(String label) {
        return COMMON_LABELS.contains(label)
                || (prefixes.stream().anyMatch(label::startsWith) && !label.equals(AKS_NODE_POOL));
    }

    /** Karpenter starts no node for a resource that it does not know, even if a device plugin would add it. */
    boolean knowsResource(String resource) {
        return this == OTHER
                || ACCELERATORS.contains(resource)
                || resource.startsWith("vpc.amazonaws.com/")
                || !(resource.contains("/") || Resources.isHugePages(resource));
    }

    /** The labels that all nodes of such a class have. */
    Labels labelsOf(String className) {
        return new Labels(
                switch (this) {
                    case AWS -> JsonObject.of("karpenter.k8s.aws/ec2nodeclass", className);
                    case AUTO_MODE ->
                        JsonObject.of(
                                "eks.amazonaws.com/nodeclass", className, "eks.amazonaws.com/compute-type", "auto");
                    case AZURE -> JsonObject.of("karpenter.azure.com/aksnodeclass", className);
                    case OTHER -> JsonObject.EMPTY;
                });
    }

    private boolean isAws() {
        return this == AWS || this == AUTO_MODE;
    }

    /** With what the names of types and families say: m7i.xlarge is of the family m7i, the category m and the generation 7. */
    Requirements implied(Requirements given) {
        if (!isAws()) {
            return given;
        }
        Requirements all = deriving(given, MachineType.LABEL, "family", type -> type.replaceFirst("\\..*", ""));
        all = deriving(all, MachineType.LABEL, "size", type -> type.replaceFirst(".*\\.", ""));
        ValueSet families = all.get(typePrefix + "family");
        if (!families.named().stream()
                .allMatch(family -> AWS_NAME.matcher(family).matches())) {
            return all;
        }
        all = deriving(
                all,
                typePrefix + "family",
                "category",
                family -> AWS_NAME.matcher(family).replaceFirst("$1"));
        return deriving(
                all,
                typePrefix + "family",
                "generation",
                family -> AWS_NAME.matcher(family).replaceFirst("$2"));
    }

    private Requirements deriving(Requirements given, String from, String suffix, UnaryOperator<String> part) {
        ValueSet values = given.get(from);
        return values.isFinite()
                ? given.and(
                        typePrefix + suffix,
                        ValueSet.of(values.named().stream().map(part).toList()))
                : given;
    }

    /** Whether machines that meet these can have the resource. The clouds set letters aside for those with accelerators. */
    boolean mayHave(Requirements labels, String resource) {
        if (this == OTHER || !ACCELERATORS.contains(resource)) {
            return true;
        }
        ValueSet letters = labels.get(typePrefix + (isAws() ? "category" : "family"));
        return !letters.isFinite()
                || letters.named().stream().anyMatch(each -> each.matches(isAws() ? "g.*|p|inf|trn|dl|f|vt" : "N.*"));
    }
}
