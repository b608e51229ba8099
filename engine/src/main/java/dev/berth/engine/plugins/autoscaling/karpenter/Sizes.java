package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How large a NodePool's machines are: the known types as its node class sets them up, and those that may exist besides. */
final class Sizes {
    private static final List<Long> CPUS = LongStream.of(
                    1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 72, 96, 128, 192, 256, 384, 448)
            .boxed()
            .toList();
    /** The few machines with more CPUs than that are made for pods that need terabytes of memory. */
    private static final List<Long> CPUS_OF_GIANTS = List.of(896L, 1920L);

    private static final long GIANT_MEBIBYTES = 2L << 20;
    private static final long MOST_MEBIBYTES = 32L << 20;
    private static final List<Long> MEBIBYTES_PER_CPU = List.of(2048L, 4096L, 8192L, 16_384L, 32_768L);
    private static final long MOST_ACCELERATORS = 16;
    /** Small pods share a machine that berth has not seen up to this size, which every cloud has. */
    private static final long USUAL_CPUS = 16;

    private static final long USUAL_PODS = 110;
    private static final Resources RESERVED =
            Resources.NONE.with(Resources.CPU, Quantity.ofMillis(60)).with(Resources.MEMORY, mebibytes(355));
    private static final String POD_INTERFACES = "vpc.amazonaws.com/pod-eni";

    private final Cloud cloud;
    private final @Nullable NodeClass nodeClass;
    private final boolean hasOverlays;
    /** What the disk leaves for pods. */
    private final Quantity disk;

    Sizes(Cluster cluster, Cloud cloud, @Nullable NodeClass nodeClass, List<Node> own) {
        this.cloud = cloud;
        this.nodeClass = nodeClass;
        this.hasOverlays = cluster.count(Karpenter.OVERLAY) > 0;
        Quantity stated = nodeClass == null ? null : nodeClass.disk();
        this.disk = stated != null
                ? usable(stated)
                : own.stream()
                        .filter(node -> AddedNode.poolOf(node).isEmpty()
                                && node.allocatable().has(Resources.EPHEMERAL_STORAGE))
                        .map(node -> node.allocatable().get(Resources.EPHEMERAL_STORAGE))
                        .max(Quantity::compareTo)
                        .orElseGet(() -> usable(Quantity.parse(
                                switch (cloud) {
                                    case AWS, OTHER -> "20Gi";
                                    case AUTO_MODE -> "80Gi";
                                    case AZURE -> "128G";
                                })));
    }

    /** The kubelet evicts pods before the last tenth is used. */
    private static Quantity usable(Quantity disk) {
        return mebibytes((disk.value() >> 20) * 9 / 10);
    }

    private static Quantity mebibytes(long count) {
        return Quantity.of(count << 20, Quantity.Format.BINARY_SI);
    }

    /** Whether only a NodeOverlay could give a machine what is asked for, and there is one. */
    boolean needsOverlay(Resources requests) {
        return hasOverlays && !requests.names().stream().allMatch(cloud::knowsResource);
    }

    MachineType fitted(MachineType type) {
        long usual = type.capacity().has(Resources.PODS)
                ? type.capacity().get(Resources.PODS).value()
                : USUAL_PODS;
        Resources set = Resources.NONE.with(
                Resources.PODS,
                Quantity.of(
                        nodeClass == null
                                ? usual
                                : nodeClass.mostPods(
                                        type.capacity().get(Resources.CPU).value(), usual)));
        List<String> local = type.labels().getOrDefault(cloud.typePrefix + "local-nvme", List.of());
        if (nodeClass != null
                && nodeClass.usesLocalDisks()
                && !local.isEmpty()
                && local.get(0).matches("[0-9]{1,9}")) {
            set = set.with(Resources.EPHEMERAL_STORAGE, disk.max(usable(Quantity.parse(local.get(0) + "G"))));
        } else if (nodeClass != null || !type.allocatable().has(Resources.EPHEMERAL_STORAGE)) {
            set = set.with(Resources.EPHEMERAL_STORAGE, disk);
        }
        // No list says how many a type has, and the smallest that has any has this many.
        Resources unlisted = cloud == Cloud.AWS ? Resources.NONE.with(POD_INTERFACES, Quantity.of(4)) : Resources.NONE;
        return new MachineType(
                type.name(),
                set.orElse(type.capacity().only(cloud::knowsResource)),
                set.orElse(type.allocatable().only(cloud::knowsResource)).orElse(unlisted),
                type.labels(),
                type.offerings());
    }

    /** The smallest few machines that could hold the requests within these requirements; or else the largest. */
    List<MachineType> unseen(Requirements way, Resources requests) {
        Resources needed = requests.plus(RESERVED);
        long cpus = needed.get(Resources.CPU).value();
        long memory = Math.floorDiv(needed.get(Resources.MEMORY).value() - 1, 1 << 20) + 1;
        List<Long> allCpus = allowed(
                way,
                "cpu",
                Stream.concat(CPUS.stream(), memory > GIANT_MEBIBYTES ? CPUS_OF_GIANTS.stream() : Stream.empty()));
        List<MachineType> found = new ArrayList<>();
        int rungs = 0;
        for (long count : allCpus) {
            List<Long> memories = memories(way, count).stream()
                    .filter(each -> each >= memory)
                    .limit(3)
                    .toList();
            if (count >= cpus && !memories.isEmpty() && (rungs++ < 2 || count <= USUAL_CPUS)) {
                memories.forEach(each -> found.add(machine(way, count, each, requests)));
            }
        }
        for (int i = allCpus.size() - 1; i >= 0 && found.isEmpty(); i--) {
            List<Long> memories = memories(way, allCpus.get(i));
            if (!memories.isEmpty()) {
                found.add(machine(way, allCpus.get(i), memories.get(memories.size() - 1), requests));
            }
        }
        return found;
    }

    private List<Long> memories(Requirements way, long cpus) {
        return allowed(way, "memory", MEBIBYTES_PER_CPU.stream().map(each -> Math.min(MOST_MEBIBYTES, each * cpus)));
    }

    /** The usual values that the label may have, and any that the requirements name or end at. */
    private List<Long> allowed(Requirements way, String suffix, Stream<Long> usual) {
        ValueSet values = way.get(cloud.typePrefix + suffix);
        List<Long> met =
                usual.filter(each -> values.has(each.toString())).distinct().toList();
        return !values.isFinite() && !met.isEmpty()
                ? met
                : Stream.concat(
                                values.named().stream(),
                                Stream.ofNullable(
                                        values.least() > 0 ? values.example() : String.valueOf(values.most())))
                        .filter(each -> each.matches("[1-9][0-9]{0,8}") && values.has(each))
                        .map(Long::valueOf)
                        .sorted()
                        .toList();
    }

    private MachineType machine(Requirements way, long cpus, long memory, Resources requests) {
        Resources devices = requests.only(name -> (name.contains("/") || Resources.isHugePages(name))
                && !requests.get(name).isZero()
                && (cloud.knowsResource(name) || hasOverlays)
                && cloud.mayHave(way, name));
        for (String name : devices.only(each -> each.endsWith("/gpu")).names()) {
            devices = devices.with(
                    name,
                    Quantity.of(Math.min(MOST_ACCELERATORS, devices.get(name).value())));
        }
        Quantity files = nodeClass == null || nodeClass.usesLocalDisks()
                ? disk.max(requests.get(Resources.EPHEMERAL_STORAGE))
                : disk;
        Resources capacity = devices.with(Resources.CPU, Quantity.of(cpus))
                .with(Resources.MEMORY, mebibytes(memory))
                .with(Resources.EPHEMERAL_STORAGE, files)
                .with(
                        Resources.PODS,
                        Quantity.of(nodeClass == null ? USUAL_PODS : nodeClass.mostPods(cpus, USUAL_PODS)));
        return new MachineType(
                "",
                capacity,
                capacity.minus(RESERVED),
                Map.of(
                        cloud.typePrefix + "cpu",
                        List.of(String.valueOf(cpus)),
                        cloud.typePrefix + "memory",
                        List.of(String.valueOf(memory))),
                List.of());
    }

    /** Whether the requests go past any machine, and not just past those that the pool allows. */
    static boolean isLargest(MachineType type, Resources requests) {
        return type.capacity().get(Resources.CPU).value() >= CPUS.get(CPUS.size() - 1)
                && Stream.of(Resources.CPU, Resources.MEMORY)
                        .anyMatch(name ->
                                requests.get(name).exceeds(type.allocatable().get(name)));
    }

    static String describe(MachineType type) {
        return "a machine with "
                + Words.amounts(type.capacity()
                        .only(name -> !name.equals(Resources.PODS) && !name.equals(Resources.EPHEMERAL_STORAGE)));
    }
}
