package dev.berth.engine.core.state;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some of a table's nodes, by name. Most readers want only the count, the first or the set, so the rest are put in order when asked for. */
final class NodeNames extends AbstractList<String> implements RandomAccess {
    final NodeNumbering numbering;
    final BitSet members;
    private final int size;
    private final int first;
    private final Supplier<IntSupplier> order;
    private final List<String> ordered = new ArrayList<>(0);
    private @Nullable IntSupplier rest;

    NodeNames(NodeNumbering numbering, BitSet members, int first, Supplier<IntSupplier> order) {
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
        return Objects.checkIndex(index, size) == 0 ? numbering.names[first] : inOrder(index);
    }

    private synchronized String inOrder(int index) {
        rest = rest == null ? order.get() : rest;
        while (ordered.size() <= index) {
            ordered.add(numbering.names[rest.getAsInt()]);
        }
        return ordered.get(index);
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
