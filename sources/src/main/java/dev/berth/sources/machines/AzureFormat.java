package dev.berth.sources.machines;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code az vm list-skus}, which lists disks and hosts too, and each size once for each region. */
final class AzureFormat implements Format {
    private static final String SKU = "karpenter.azure.com/sku-";

    /** The family is the first letter: {@code Standard_NC24ads_A100_v4} is of the family N and the version 4. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z]+_([A-Z]).*?(?:_[vV]([0-9]+))?(?:_Promo)?");

    private static final Pattern HAS_AMD_GPU = Pattern.compile(".*(_NV[0-9]+a?h?s_v4|V620|V710|MI300X).*");
    private static final long EVICTION_THRESHOLD = 750;

    @Override
    public boolean recognizes(JsonObject entry) {
        return entry.has("resourceType");
    }

    @Override
    public @Nullable MachineType read(JsonObject entry) {
        List<String> zones = zones(entry);
        if (!entry.string("resourceType").equals("virtualMachines") || zones.isEmpty()) {
            return null;
        }
        JsonObject can = JsonObject.EMPTY;
        for (JsonObject capability : entry.objects("capabilities")) {
            can = can.with(capability.string("name"), capability.get("value"));
        }
        String name = entry.string("name");
        Draft type = new Draft(name);
        long cpus = type.whole("vCPUs", can.get(can.has("vCPUsAvailable") ? "vCPUsAvailable" : "vCPUs"));
        long memory = type.positive("MemoryGB", can.get("MemoryGB"))
                .multiply(BigDecimal.valueOf(1024))
                .longValue();
        long gpus = can.string("GPUs", "0").equals("0") ? 0 : type.whole("GPUs", can.get("GPUs"));
        boolean isAmd = HAS_AMD_GPU.matcher(name).matches();
        type.architecture(can.string("CpuArchitectureType").equalsIgnoreCase("Arm64"))
                .cpus(cpus, Reservations.milliCpusOnAzure(cpus))
                .memory(Reservations.visible(memory), Reservations.mebibytes(memory) + EVICTION_THRESHOLD)
                .count(Resources.PODS, 110)
                .count(isAmd ? Draft.AMD_GPU : Draft.NVIDIA_GPU, gpus)
                .label(SKU + "name", name)
                .label(SKU + "cpu", cpus)
                .label(SKU + "memory", memory)
                .label(SKU + "gpu-count", gpus)
                .label(SKU + "gpu-manufacturer")
                .label(SKU + "storage-premium-capable", can.string("PremiumIO").equalsIgnoreCase("true"))
                .label(
                        SKU + "networking-accelerated",
                        can.string("AcceleratedNetworkingEnabled").equalsIgnoreCase("true"));
        if (gpus > 0) {
            type.label(SKU + "gpu-manufacturer", isAmd ? "amd" : "nvidia");
        }
        Matcher parts = NAME.matcher(name);
        if (parts.matches()) {
            type.label(SKU + "family", parts.group(1))
                    .label(SKU + "version", parts.group(2) == null ? "1" : parts.group(2));
        }
        List<String> usages =
                can.string("LowPriorityCapable").equalsIgnoreCase("false") ? List.of("on-demand") : Draft.SPOT_OR_NOT;
        zones.forEach(zone -> usages.forEach(usage -> type.offer(zone, usage, null)));
        return type.type();
    }

    /** As nodes name them, such as {@code westeurope-1}, less those that the subscription may not use. */
    private static List<String> zones(JsonObject entry) {
        List<String> barred = new ArrayList<>();
        for (JsonObject restriction : entry.objects("restrictions")) {
            if (restriction.string("type").equals("Location")) {
                return List.of();
            }
            barred.addAll(restriction.object("restrictionInfo").strings("zones"));
        }
        List<String> zones = new ArrayList<>();
        for (JsonObject place : entry.objects("locationInfo")) {
            String region = place.string("location").toLowerCase(Locale.ROOT);
            place.strings("zones").stream()
                    .filter(zone -> !barred.contains(zone))
                    .forEach(zone -> zones.add(region + "-" + zone));
        }
        // A size that no zone offers is still rented outside the zones, where nodes have the zone 0.
        return zones.isEmpty() ? List.of(entry.has("locationInfo") ? "0" : "") : zones;
    }
}
