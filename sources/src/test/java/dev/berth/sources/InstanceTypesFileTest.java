package dev.berth.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.MachineType.Offering;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.plugins.Standard;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstanceTypesFileTest {
    private static final String AWS = """
            {"InstanceTypes": [
              {"InstanceType": "m5.large", "SupportedUsageClasses": ["on-demand", "spot"], "Hypervisor": "nitro",
               "ProcessorInfo": {"SupportedArchitectures": ["x86_64"], "Manufacturer": "Intel"}, "VCpuInfo": {"DefaultVCpus": 2},
               "MemoryInfo": {"SizeInMiB": 8192}, "NetworkInfo": {"MaximumNetworkInterfaces": 3, "Ipv4AddressesPerInterface": 10}},
              {"InstanceType": "g5g.xlarge", "ProcessorInfo": {"SupportedArchitectures": ["arm64"]}, "VCpuInfo": {"DefaultVCpus": 4},
               "MemoryInfo": {"SizeInMiB": 8192}, "GpuInfo": {"Gpus": [{"Name": "T4g", "Manufacturer": "NVIDIA", "Count": 1}]}},
              {"InstanceType": "mac1.metal", "ProcessorInfo": {"SupportedArchitectures": ["x86_64_mac"]}, "VCpuInfo": {"DefaultVCpus": 12},
               "MemoryInfo": {"SizeInMiB": 32768}}]}""";
    private static final String GOOGLE = """
            [{"name": "e2-standard-4", "guestCpus": 4, "memoryMb": 16384, "zone": "europe-west1-b"},
             {"name": "e2-standard-4", "guestCpus": 4, "memoryMb": 16384, "zone": "europe-west10-a"},
             {"name": "t2a-standard-1", "guestCpus": 1, "memoryMb": 4096, "zone": "us-central1-a"}]""";

    @TempDir
    Path folder;

    private Cluster cluster(byte[] content) throws IOException {
        Path file = Files.write(folder.resolve("types.json"), content);
        return Cluster.empty(InstanceTypesFile.addTo(Standard.CONTROL_PLANE, List.of(file.toString())));
    }

    private List<MachineType> read(String text) throws IOException {
        return MachineTypes.of(cluster(text.getBytes(StandardCharsets.UTF_8))).all();
    }

    @Test
    void readsAws() throws IOException {
        List<MachineType> types = read(AWS);

        assertThat(types).extracting(MachineType::name).containsExactly("g5g.xlarge", "m5.large");
        assertThat(types.get(1).allocatable()).hasToString("cpu=1930m,memory=6903Mi,pods=29");
        assertThat(types.get(1).offerings()).extracting(Offering::capacityType).containsExactly("on-demand", "spot");
        assertThat(types.get(1).labels())
                .containsEntry("karpenter.k8s.aws/instance-category", List.of("m"))
                .containsEntry("eks.amazonaws.com/instance-generation", List.of("5"))
                .containsEntry("karpenter.k8s.aws/instance-gpu-name", List.of());
        assertThat(types.get(0).labels())
                .containsEntry("kubernetes.io/arch", List.of("arm64"))
                .containsEntry("karpenter.k8s.aws/instance-gpu-name", List.of("t4g"));
        assertThat(types.get(0).allocatable().get("nvidia.com/gpu").value()).isEqualTo(1);
    }

    @Test
    void readsWhatPowerShellSaves() throws IOException {
        assertThat(MachineTypes.of(cluster(AWS.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16)))
                        .all())
                .isEqualTo(read(AWS));
    }

    @Test
    void joinsGooglesZones() throws IOException {
        List<MachineType> types = read(GOOGLE);

        assertThat(types.get(0).offerings())
                .extracting(Offering::zone)
                .containsExactly("europe-west1-b", "europe-west10-a");
        assertThat(types.get(0).allocatable().get("cpu")).hasToString("3920m");
        assertThat(types.get(1).labels()).containsEntry("kubernetes.io/arch", List.of("arm64"));
    }

    @Test
    void keepsToTheRegionAndBelievesARealNode() throws IOException {
        Node node = Kinds.NODE.view(Kinds.NODE
                .skeleton("", "a")
                .withIn(
                        "metadata",
                        "labels",
                        JsonObject.of(Labels.REGION, "europe-west1", MachineType.LABEL, "e2-standard-4"))
                .withIn("status", "allocatable", JsonObject.of("cpu", "3900m", "memory", "12Gi", "pods", "32")));

        List<MachineType> types = MachineTypes.of(
                        cluster(GOOGLE.getBytes(StandardCharsets.UTF_8)).with(node))
                .all();

        assertThat(types).hasSize(1);
        assertThat(types.get(0).offerings()).extracting(Offering::zone).containsExactly("europe-west1-b");
        assertThat(types.get(0).allocatable()).hasToString("cpu=3900m,memory=12Gi,pods=32");
    }

    @Test
    void readsAzureLessWhatIsRestricted() throws IOException {
        List<MachineType> types = read("""
                [{"resourceType": "disks", "name": "Premium_LRS"},
                 {"resourceType": "virtualMachines", "name": "Standard_B2s", "restrictions": [{"type": "Location"}]},
                 {"resourceType": "virtualMachines", "name": "Standard_NC4as_T4_v3",
                  "locationInfo": [{"location": "WestEurope", "zones": ["1", "3"]}],
                  "restrictions": [{"type": "Zone", "restrictionInfo": {"zones": ["3"]}}],
                  "capabilities": [{"name": "vCPUs", "value": "4"}, {"name": "MemoryGB", "value": "28"}, {"name": "GPUs", "value": "1"},
                    {"name": "LowPriorityCapable", "value": "False"}]}]""");

        assertThat(types).hasSize(1);
        assertThat(types.get(0).offerings()).containsExactly(new Offering("westeurope-1", "on-demand", null));
        assertThat(types.get(0).allocatable().only(name -> !name.equals("memory")))
                .hasToString("cpu=3860m,nvidia.com/gpu=1,pods=110");
        assertThat(types.get(0).labels())
                .containsEntry("karpenter.azure.com/sku-family", List.of("N"))
                .containsEntry("karpenter.azure.com/sku-version", List.of("3"));
    }

    @Test
    void readsBothSpellingsOfKwoksOfferings() throws IOException {
        List<MachineType> types = read("""
                [{"name": "c-2x", "resources": {"cpu": "2", "memory": "4Gi"}, "offerings": [
                  {"zone": "a", "capacityType": "spot", "price": 0.25},
                  {"Price": 0.5, "Requirements": [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["b"]}]}]}]""");

        assertThat(types.get(0).allocatable()).hasToString("cpu=1900m,memory=4086Mi,pods=110");
        assertThat(types.get(0).offerings())
                .containsExactly(
                        new Offering("a", "spot", new BigDecimal("0.25")),
                        new Offering("b", "", new BigDecimal("0.5")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                              | holds no machine type
            NAME ZONE CPUS MEMORY_GB                                        | no list of machine types
            {"kind": "Pod"}                                                 | is no machine type
            {"InstanceTypes": [], "NextToken": "abc"}                       | one page of a longer list
            [{"InstanceType": "m5.large"}]                                  | m5.large has no VCpuInfo.DefaultVCpus
            [{"name": "a", "guestCpus": -1, "memoryMb": 1}]                 | a positive number for guestCpus
            [{"name": "a b", "guestCpus": 1, "memoryMb": 1}]                | a name that is a label value
            [{"name": "a", "resources": {"cpu": "1", "memory": "4GB"}}]     | no quantities
            [{"name": "a", "guestCpus": 1, "memoryMb": 1, "zone": "a, b"}]  | cannot be the value of a label
            [{"name": "a", "resources": {"cpu": "1"}}]                      | has no resources.memory
            """)
    void refusesWhatIsNoList(String text, String phrase) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(phrase);
    }
}
