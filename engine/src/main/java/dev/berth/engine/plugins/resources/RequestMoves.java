package dev.berth.engine.plugins.resources;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.state.Footprint;
import dev.berth.engine.core.state.NodeTable;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Health;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.workload.Lifecycle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;

/** Requests for one resource that are as large as they can be, and still let every replica fit. */
public final class RequestMoves {
    private static final long MEBI = 1 << 20;
    private static final long CPU_GRAIN_MILLIS = 10;
    private static final long CPUS_MEANT_AS_MILLIS = 50;

    private final Situation situation;
    private final Template template;
    private final Pod pod;
    private final String resource;
    /** Amounts are counted in these, so that the result is a round figure. */
    private final Quantity grain;

    public RequestMoves(Situation situation, Template template, Pod pod, String resource) {
        this.situation = situation;
        this.template = template;
        this.pod = pod;
        this.resource = resource;
        Quantity unit = Resources.isExtended(resource) ? Quantity.of(1) : Quantity.of(MEBI, Quantity.Format.BINARY_SI);
        this.grain = resource.equals(Resources.CPU) ? Quantity.ofMillis(CPU_GRAIN_MILLIS) : unit;
    }

    public List<Move> toFit(List<String> nodes) {
        List<Move> moves = new ArrayList<>(unitCorrection());
        Quantity room = grain.times(roomForEach(nodes));
        long cap = largest(
                pod.requests().get(resource).fits(grain),
                grains -> !capped(grain.times(grains)).exceeds(room));
        List<Edit> edits = cap == 0 || Resources.isHugePages(resource) ? List.of() : lowering(grain.times(cap));
        if (!edits.isEmpty()) {
            Quantity wanted = pod.requests().get(resource);
            Quantity given = capped(grain.times(cap));
            boolean isDrastic = wanted.exceeds(given.times(4));
            Cost cost = isDrastic ? Cost.DISRUPTION : Cost.CONCESSION;
            // A request for devices is no estimate: with fewer, the pod does other work than was meant.
            moves.add(Move.of(
                            Resources.isExtended(resource) ? Cost.GIVING_UP : cost,
                            "lower the pod's " + resource + " request from " + wanted + " to " + given,
                            edits)
                    .ifAgreedBy(situation.subject(), "its containers must make do with less " + resource));
        }
        return moves;
    }

    /** 500 CPUs were meant as 500m. */
    private List<Move> unitCorrection() {
        List<Edit> edits = new ArrayList<>();
        for (Container container :
                resource.equals(Resources.CPU) ? template.spec().allContainers() : List.<Container>of()) {
            for (String side : List.of("requests", "limits")) {
                Quantity stated =
                        Resources.from(container.json().at("resources", side)).get(resource);
                boolean fitsNoNode = Arrays.stream(situation.cluster().nodes().allocatable(resource))
                        .allMatch(millis -> millis < stated.milliValue());
                if (stated.value() >= CPUS_MEANT_AS_MILLIS && fitsNoNode) {
                    edits.add(template.amount(container, side, resource, Quantity.ofMillis(stated.value())));
                }
            }
        }
        return edits.isEmpty()
                ? List.of()
                : List.of(Move.of(Cost.CORRECTION, "state the cpu in millicores, not whole CPUs", edits));
    }

    /** In grains. A changed template replaces the pods that run too, so their room counts as free. */
    private long roomForEach(List<String> candidates) {
        NodeTable table = situation.cluster().nodes();
        long[] free = table.left(resource).clone();
        BitSet usable = table.numbers(candidates);
        List<Pod> own = Health.pods(situation.cluster(), template.key()).stream()
                .filter(Pod::isActive)
                .toList();
        boolean isDaemon =
                Lifecycle.PER_NODE.isOf(situation.cluster(), template.key().kind());
        for (Pod each : own) {
            int node = table.indexOf(isDaemon ? each.intendedNode() : each.nodeName());
            if (node >= 0) {
                usable.set(node);
                free[node] += each.hasNode()
                        ? Footprint.amount(resource, each.requests().get(resource))
                        : 0;
            }
        }
        long unit = Footprint.amount(resource, grain);
        long[] grains = usable.stream()
                .mapToLong(node -> Math.max(0, free[node]) / unit)
                .toArray();
        if (isDaemon) {
            return Arrays.stream(grains).min().orElse(0);
        }
        int atOnce = Lifecycle.PERIODIC.isOf(situation.cluster(), template.key().kind()) ? 1 : Math.max(1, own.size());
        long replicas = template.owner() instanceof ReplicatedWorkload set ? set.replicas() : atOnce;
        return largest(Arrays.stream(grains).max().orElse(0), each -> hold(grains, each, replicas));
    }

    private static boolean hold(long[] rooms, long each, long replicas) {
        long held = 0;
        for (int i = 0; i < rooms.length && held < replicas; i++) {
            held += rooms[i] < each ? 0 : rooms[i] / each;
        }
        return held >= replicas;
    }

    /** The largest number from 1 to {@code most} that passes a test which all smaller ones pass too, or 0. */
    private static long largest(long most, LongPredicate passes) {
        long low = 0;
        long high = most;
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (passes.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** What the pod would ask for if none of the template's containers asked for more than the cap. */
    private Quantity capped(Quantity cap) {
        Quantity whole = template.spec().podLevelRequests().get(resource);
        if (!whole.isZero()) {
            return (whole.exceeds(cap) ? cap : whole).plus(pod.spec().overhead().get(resource));
        }
        return pod.spec()
                .requests(container ->
                        isAbove(container, cap) ? container.requests().with(resource, cap) : container.requests())
                .get(resource);
    }

    private boolean isAbove(Container admitted, Quantity cap) {
        return template.container(admitted.name()) != null
                && admitted.requests().get(resource).exceeds(cap);
    }

    private List<Edit> lowering(Quantity cap) {
        List<Edit> edits = new ArrayList<>();
        if (template.spec().podLevelRequests().get(resource).exceeds(cap)) {
            edits.add(template.put(template.at("resources", "requests", resource), cap.toString()));
        }
        for (Container admitted : pod.spec().allContainers()) {
            Container written = template.container(admitted.name());
            if (written != null && isAbove(admitted, cap)) {
                edits.add(template.amount(written, "requests", resource, cap));
                if (Resources.isExtended(resource)) {
                    edits.add(template.amount(written, "limits", resource, cap));
                }
            }
        }
        return edits;
    }
}
