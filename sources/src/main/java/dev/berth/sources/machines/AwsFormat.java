package dev.berth.sources.machines;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code aws ec2 describe-instance-types}, which names neither zones nor prices. */
final class AwsFormat implements Format {
    /** Karpenter and EKS Auto Mode have the same labels, each under its own domain. */
    private static final List<String> DOMAINS = List.of("karpenter.k8s.aws", "eks.amazonaws.com");

    private static final Pattern FAMILY = Pattern.compile("([a-z]+)(?:-[0-9]+tb)?([0-9]+).*");
    private static final Map<String, String> GPUS =
            Map.of("nvidia", Draft.NVIDIA_GPU, "amd", Draft.AMD_GPU, "habana", "habana.ai/gaudi");

    @Override
    public boolean recognizes(JsonObject entry) {
        return entry.has("InstanceType");
    }

    @Override
    public @Nullable MachineType read(JsonObject entry) {
        Draft type = new Draft(entry.string("InstanceType"));
        long cpus = type.whole("VCpuInfo.DefaultVCpus", entry.object("VCpuInfo").get("DefaultVCpus"));
        long memory =
                type.whole("MemoryInfo.SizeInMiB", entry.object("MemoryInfo").get("SizeInMiB"));
        List<String> architectures = entry.object("ProcessorInfo").strings("SupportedArchitectures");
        if (architectures.isEmpty()) {
            throw type.invalid("has no ProcessorInfo.SupportedArchitectures");
        }
        if (!architectures.contains("x86_64") && !architectures.contains("arm64")) {
            return null;
        }
        long pods = pods(entry.object("NetworkInfo"));
        type.architecture(architectures.contains("arm64"))
                .cpus(cpus, Reservations.milliCpus(cpus))
                .memory(Reservations.visible(memory), 255 + 11 * pods + Reservations.EVICTION_THRESHOLD)
                .count(Resources.PODS, pods);
        label(type, "cpu", cpus);
        label(type, "memory", memory);
        nameParts(type, entry.string("InstanceType"));
        hardware(type, entry);
        devices(type, entry);
        entry.strings("SupportedUsageClasses").stream()
                .filter(Draft.SPOT_OR_NOT::contains)
                .forEach(usage -> type.offer("", usage, null));
        return type.type();
    }

    /** Each pod takes an address of a network interface, but for two that use the host's network. */
    private static long pods(JsonObject network) {
        long interfaces = network.objects("NetworkCards").stream()
                .filter(card -> card.integer("NetworkCardIndex", 0) == network.integer("DefaultNetworkCardIndex", 0))
                .findFirst()
                .orElse(network)
                .integer("MaximumNetworkInterfaces", 0);
        long addresses = network.integer("Ipv4AddressesPerInterface", 0);
        return interfaces > 0 && addresses > 0 ? Math.min(10_000, interfaces * (addresses - 1) + 2) : 110;
    }

    private static void nameParts(Draft type, String name) {
        String[] parts = name.split("\\.", 2);
        label(type, "family", parts[0]);
        label(type, "size", parts.length == 2 ? parts[1] : "");
        label(type, "capability-flex", parts[0].contains("-flex"));
        Matcher family = FAMILY.matcher(parts[0]);
        label(type, "category", family.matches() ? family.group(1) : "");
        label(type, "generation", family.matches() ? family.group(2) : "");
    }

    private static void hardware(Draft type, JsonObject entry) {
        JsonObject disks = entry.object("InstanceStorageInfo");
        label(
                type,
                "local-nvme",
                disks.string("NvmeSupport").equals("unsupported") ? "" : text(disks, "TotalSizeInGB"));
        label(type, "hypervisor", entry.string("Hypervisor"));
        if (entry.object("ProcessorInfo").has("Manufacturer")) {
            label(type, "cpu-manufacturer", text(entry.object("ProcessorInfo"), "Manufacturer"));
        }
        if (entry.object("NetworkInfo").has("EncryptionInTransitSupported")) {
            label(
                    type,
                    "encryption-in-transit-supported",
                    text(entry.object("NetworkInfo"), "EncryptionInTransitSupported"));
        }
    }

    private static void devices(Draft type, JsonObject entry) {
        JsonObject gpu = first(entry.object("GpuInfo").objects("Gpus"));
        label(type, "gpu-name", text(gpu, "Name"));
        label(type, "gpu-manufacturer", text(gpu, "Manufacturer"));
        label(type, "gpu-count", text(gpu, "Count"));
        label(type, "gpu-memory", text(gpu.object("MemoryInfo"), "SizeInMiB"));
        String resource = GPUS.get(text(gpu, "Manufacturer"));
        if (resource != null) {
            type.count(resource, gpu.integer("Count", 0));
        }

        JsonObject neuron = first(entry.object("NeuronInfo").objects("NeuronDevices"));
        label(type, "accelerator-name", text(neuron, "Name"));
        label(type, "accelerator-manufacturer", neuron.isEmpty() ? "" : "aws");
        label(type, "accelerator-count", text(neuron, "Count"));
        long chips = neuron.integer("Count", 0);
        type.count("aws.amazon.com/neuron", chips)
                .count(
                        "aws.amazon.com/neuroncore",
                        chips * neuron.object("CoreInfo").integer("Count", 0))
                .count(
                        "vpc.amazonaws.com/efa",
                        entry.at("NetworkInfo", "EfaInfo").integer("MaximumEfaInterfaces", 0));
    }

    private static JsonObject first(List<JsonObject> devices) {
        return devices.isEmpty() ? JsonObject.EMPTY : devices.get(0);
    }

    /** As a label spells it; empty if the field is absent. */
    private static String text(JsonObject object, String field) {
        Json value = object.get(field);
        return value == null
                ? ""
                : value.plain()
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9_.]+", " ")
                        .strip()
                        .replace(" ", "-");
    }

    private static void label(Draft type, String suffix, Object value) {
        DOMAINS.forEach(domain -> type.label(domain + "/instance-" + suffix, value));
    }
}
