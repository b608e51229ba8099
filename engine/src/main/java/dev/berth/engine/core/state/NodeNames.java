package dev.berth.engine.core.state;

import java.util.AbstractList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a table's nodes, by name. Most readers want only the count, the first or the set, so the rest are put in order when asked for. */
final class NodeNames extends AbstractList<String> implements RandomAccess {
    final NodeNumbering numbering;
    final BitSet members;
    private final int size;
    private final int first;
    private final Supplier<int[]> order;

    // A race only repeats the work.
    private volatile int @Nullable [] ordered;

    NodeNames(NodeNumbering numbering, BitSet members, int first, Supplier<int[]> order) {
        this.numbering = numbering;
        this.members = members;
        this.size = members.cardinality();
        this.first = first;
        this.order = order;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String get(int index) {
        if (Objects.checkIndex(index, size) == 0) {
            return numbering.names[first];
        }
        int[] known = ordered;
        if (known == null) {
            known = order.get();
            ordered = known;
        }
        return numbering.names[known[index]];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof List<?> list && list.size() == size && super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
