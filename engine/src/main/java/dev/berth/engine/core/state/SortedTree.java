package dev.berth.engine.core.state;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sorted set. It is a tree of wide nodes, so a change copies three or four short arrays, and a sorted list
 * becomes one with no comparisons. Nodes that shrink are not merged: one goes when it is empty.
 */
final class SortedTree<E extends Comparable<? super E>> extends AbstractSet<E> {
    private static final int WIDEST = 32;
    private static final SortedTree<?> EMPTY = new SortedTree<String>(new Object[0], null, 0);

    /** The elements of a leaf, or else for each child a bound that none of its elements is below. */
    private final Object[] items;

    private final Object @Nullable [] children;
    private final int size;

    private SortedTree(Object[] items, Object @Nullable [] children, int size) {
        this.items = items;
        this.children = children;
        this.size = size;
    }

    @SuppressWarnings("unchecked") // It has no elements.
    static <E extends Comparable<? super E>> SortedTree<E> empty() {
        return (SortedTree<E>) EMPTY;
    }

    /** The elements are distinct and ascending. */
    static <E extends Comparable<? super E>> SortedTree<E> of(List<E> sorted) {
        if (sorted.size() <= WIDEST) {
            return new SortedTree<>(sorted.toArray(new Object[sorted.size()]), null, sorted.size());
        }
        int each = WIDEST;
        while (each < (sorted.size() + WIDEST - 1) / WIDEST) {
            each *= WIDEST;
        }
        Object[] children = new Object[(sorted.size() + each - 1) / each];
        for (int i = 0; i < children.length; i++) {
            children[i] = of(sorted.subList(i * each, Math.min(sorted.size(), (i + 1) * each)));
        }
        return over(children);
    }

    private static <E extends Comparable<? super E>> SortedTree<E> over(Object[] children) {
        Object[] bounds = new Object[children.length];
        int size = 0;
        for (int i = 0; i < children.length; i++) {
            SortedTree<?> child = (SortedTree<?>) children[i];
            bounds[i] = child.items[0];
            size += child.size;
        }
        return new SortedTree<>(bounds, children, size);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    @SuppressWarnings("unchecked") // As in any sorted set, it must be comparable with the elements.
    public boolean contains(Object element) {
        int at = position((E) element);
        return children == null ? at >= 0 : child(childAt(at)).contains(element);
    }

    SortedTree<E> plus(E element) {
        SortedTree<E> grown = grown(element);
        return grown.items.length > WIDEST ? over(new Object[] {grown.half(0), grown.half(1)}) : grown;
    }

    /** It may be one too wide, which its parent puts right. */
    @SuppressWarnings("ReferenceEquality") // A tree that does not change is the same instance.
    private SortedTree<E> grown(E element) {
        int found = position(element);
        if (children == null) {
            return found >= 0 ? this : new SortedTree<>(inserted(items, -found - 1, element), null, size + 1);
        }
        int at = childAt(found);
        SortedTree<E> child = child(at).grown(element);
        if (child == children[at]) {
            return this;
        }
        Object[] bounds = found == -1 ? replaced(items, 0, element) : items;
        if (child.items.length <= WIDEST) {
            return new SortedTree<>(bounds, replaced(children, at, child), size + 1);
        }
        SortedTree<E> upper = child.half(1);
        return new SortedTree<>(
                inserted(bounds, at + 1, upper.items[0]),
                inserted(replaced(children, at, child.half(0)), at + 1, upper),
                size + 1);
    }

    private SortedTree<E> half(int which) {
        int from = which * items.length / 2;
        int to = (which + 1) * items.length / 2;
        return children == null
                ? new SortedTree<>(Arrays.copyOfRange(items, from, to), null, to - from)
                : over(Arrays.copyOfRange(children, from, to));
    }

    @SuppressWarnings("ReferenceEquality") // A tree that does not change is the same instance.
    SortedTree<E> minus(E element) {
        int found = position(element);
        if (children == null) {
            return found < 0 ? this : new SortedTree<>(removed(items, found), null, size - 1);
        }
        int at = childAt(found);
        SortedTree<E> child = child(at).minus(element);
        if (child == children[at]) {
            return this;
        }
        if (child.size > 0) {
            return new SortedTree<>(items, replaced(children, at, child), size - 1);
        }
        return size == 1 ? child : new SortedTree<>(removed(items, at), removed(children, at), size - 1);
    }

    @Override
    public Iterator<E> iterator() {
        return new Iterator<>() {
            private Object[] leaf = EMPTY.items;
            private int inLeaf;
            private int given;

            @Override
            public boolean hasNext() {
                return given < size;
            }

            @Override
            @SuppressWarnings("unchecked") // A leaf holds only elements.
            public E next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                if (inLeaf == leaf.length) {
                    leaf = leafAfter(given);
                    inLeaf = 0;
                }
                given++;
                return (E) leaf[inLeaf++];
            }
        };
    }

    /** The leaf that has so many elements before it. */
    private Object[] leafAfter(int elements) {
        if (children == null) {
            return items;
        }
        int at = 0;
        int left = elements;
        while (left >= child(at).size) {
            left -= child(at++).size;
        }
        return child(at).leafAfter(left);
    }

    private int position(E element) {
        return Arrays.binarySearch(items, element);
    }

    private static int childAt(int position) {
        return position >= 0 ? position : Math.max(0, -position - 2);
    }

    @SuppressWarnings("unchecked") // Children are trees of the same elements.
    private SortedTree<E> child(int at) {
        return (SortedTree<E>) Objects.requireNonNull(children)[at];
    }

    private static Object[] replaced(Object[] all, int at, Object item) {
        Object[] copy = new Object[all.length];
        System.arraycopy(all, 0, copy, 0, all.length);
        copy[at] = item;
        return copy;
    }

    private static Object[] inserted(Object[] all, int at, Object item) {
        Object[] more = new Object[all.length + 1];
        System.arraycopy(all, 0, more, 0, at);
        System.arraycopy(all, at, more, at + 1, all.length - at);
        more[at] = item;
        return more;
    }

    private static Object[] removed(Object[] all, int at) {
        Object[] fewer = new Object[all.length - 1];
        System.arraycopy(all, 0, fewer, 0, at);
        System.arraycopy(all, at + 1, fewer, at, fewer.length - at);
        return fewer;
    }
}
