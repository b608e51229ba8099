package dev.berth.sources.machines;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import java.util.regex.Pattern;

/** {@code gcloud compute machine-types list --format=json}, which has an entry for each type in each zone. */
final class GoogleFormat implements Format {
    /** For lists that are older than the field {@code architecture}. */
    private static final Pattern ARM_FAMILY = Pattern.compile("[a-z][0-9]a|a4x");

    /** What GKE keeps back on E2 machines that share their cores. */
    private static final long SHARED_CORE_MILLIS = 1060;

    @Override
    public boolean recognizes(JsonObject entry) {
        return entry.has("guestCpus") || entry.string("kind").equals("compute#machineType");
    }

    @Override
    public MachineType read(JsonObject entry) {
        Draft type = new Draft(entry.string("name"));
        long cpus = type.whole("guestCpus", entry.get("guestCpus"));
        long memory = type.whole("memoryMb", entry.get("memoryMb"));
        String family = entry.string("name").split("-", 2)[0];
        String zone = entry.string("zone");
        boolean sharesCores = entry.bool("isSharedCpu") && family.equals("e2");
        type.architecture(
                        entry.has("architecture")
                                ? entry.string("architecture").equals("ARM64")
                                : ARM_FAMILY.matcher(family).matches())
                .label("cloud.google.com/machine-family", family)
                .cpus(cpus, sharesCores ? SHARED_CORE_MILLIS : Reservations.milliCpus(cpus))
                // The nodes of GKE report 2 to 3% less than is rented.
                .memory(memory * 975 / 1000, Reservations.mebibytes(memory) + Reservations.EVICTION_THRESHOLD)
                .count(Resources.PODS, 110)
                .offer(zone.substring(zone.lastIndexOf('/') + 1), "", null);
        for (JsonObject accelerator : entry.objects("accelerators")) {
            String model = accelerator.string("guestAcceleratorType");
            boolean isGpu = model.startsWith("nvidia");
            type.count(isGpu ? Draft.NVIDIA_GPU : "google.com/tpu", accelerator.integer("guestAcceleratorCount", 0));
            if (isGpu) {
                type.label("cloud.google.com/gke-accelerator", model);
            }
        }
        return type.type();
    }
}
