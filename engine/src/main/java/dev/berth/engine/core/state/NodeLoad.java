package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Pod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods that hold room on one node, with their totals. A node's own load has them in key order; a what-if, in any. */
public final class NodeLoad {
    private final Resident[] residents;
    private final Footprint requested;
    private final int disks;
    private final int lowestPriority;
    private final @Nullable NodeLoad earlier;

    // Made on first use. A race only repeats the work.
    private volatile NodeLoad @Nullable [] byImportance;
    private volatile @Nullable Sum sum;
    private volatile @Nullable Object lastEviction;

    private record Sum(NodeLoad added, NodeLoad total) {}

    private NodeLoad(Resident[] residents, Footprint requested, int disks, @Nullable NodeLoad earlier) {
        this.residents = residents;
        this.requested = requested;

        this.disks = disks;
        this.earlier = earlier;
        int lowest = earlier == null ? Integer.MAX_VALUE : earlier.lowestPriority;
        for (int i = earlier == null ? 0 : earlier.size(); i < residents.length; i++) {
            lowest = Math.min(lowest, residents[i].priority());
        }
        this.lowestPriority = lowest;
    }

    public static NodeLoad of(List<Resident> residents) {
        Footprint requested = Footprint.NONE;

        int disks = 0;
        for (Resident resident : residents) {
            requested = requested.plus(resident.footprint());

            disks += resident.disks();
        }
        return new NodeLoad(residents.toArray(new Resident[0]), requested, disks, null);
    }

    public int size() {
        return residents.length;
    }

    public List<Resident> residents() {
        return Collections.unmodifiableList(Arrays.asList(residents));
    }

    public Resident resident(int place) {
        return residents[place];
    }

    /** A what-if with only so many of its pods, the most important first. Each preemptor asks this of hundreds of nodes, and changes one. */
    public NodeLoad mostImportant(int count) {
        NodeLoad[] known = byImportance;
        if (known == null) {
            List<Resident> sorted = new ArrayList<>(Arrays.asList(residents));
            sorted.sort(Resident.BY_IMPORTANCE);
            known = new NodeLoad[size() + 1];
            known[0] = of(List.of());
            for (int i = 0; i < size(); i++) {
                known[i + 1] = known[i].plus(sorted.get(i));
            }
            byImportance = known;
        }
        return known[count];
    }

    /** What the last search for victims found here, with all that it went by. */
    public @Nullable Object lastEviction() {
        return lastEviction;
    }

    public void remember(Object eviction) {
        lastEviction = eviction;
    }

    public List<Pod> pods() {
        return Arrays.stream(residents).map(Resident::pod).toList();
    }

    public Footprint requested() {
        return requested;
    }

    /** {@link Integer#MAX_VALUE} on an empty node. */
    public int lowestPriority() {
        return lowestPriority;
    }

    /** The most volumes that its pods can have attached. */
    public int disks() {
        return disks;
    }

    /** A what-if with one more pod, which comes last. */
    public NodeLoad plus(Resident resident) {
        return inserted(residents.length, resident, this);
    }

    /** The same with all of another's. Each Pending pod asks this of every node that has nominees, so the last answer is kept. */
    public NodeLoad plus(NodeLoad others) {
        Sum known = sum;
        if (known == null || !known.added.equals(others)) {
            NodeLoad total = this;
            for (Resident resident : others.residents) {
                total = total.plus(resident);
            }
            known = new Sum(others, total);
            sum = known;
        }
        return known.total;
    }

    /** The load to which {@link #plus} added the last resident, so that a count over it need not be made again. */
    public @Nullable NodeLoad earlier() {
        return earlier;
    }

    /** Takes the place of a pod with the same key. */
    @SuppressWarnings("ReferenceEquality") // Most writes leave a pod with the footprint that it shares.
    NodeLoad with(Resident resident) {
        int at = position(resident.pod().key());
        if (at < 0) {
            return inserted(-at - 1, resident, null);
        }
        Resident old = residents[at];
        Resident[] changed = new Resident[size()];
        System.arraycopy(residents, 0, changed, 0, size());
        changed[at] = resident;
        Footprint total = old.footprint() == resident.footprint()
                ? requested
                : requested.minus(old.footprint()).plus(resident.footprint());
        return new NodeLoad(changed, total, disks - old.disks() + resident.disks(), null);
    }

    NodeLoad without(Key pod) {
        return removed(position(pod));
    }

    private NodeLoad inserted(int at, Resident resident, @Nullable NodeLoad from) {
        Resident[] more = new Resident[size() + 1];
        System.arraycopy(residents, 0, more, 0, at);
        System.arraycopy(residents, at, more, at + 1, size() - at);
        more[at] = resident;
        return new NodeLoad(more, requested.plus(resident.footprint()), disks + resident.disks(), from);
    }

    private NodeLoad removed(int at) {
        Resident old = residents[at];
        Resident[] fewer = new Resident[size() - 1];
        System.arraycopy(residents, 0, fewer, 0, at);
        System.arraycopy(residents, at + 1, fewer, at, fewer.length - at);
        return new NodeLoad(fewer, requested.minus(old.footprint()), disks - old.disks(), null);
    }

    private int position(Key pod) {
        return SortedArrays.search(residents, resident -> resident.pod().key().compareTo(pod));
    }
}
