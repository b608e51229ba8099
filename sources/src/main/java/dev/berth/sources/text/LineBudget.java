package dev.berth.sources.text;

/** Keeps the line of every value at first, and then only those of objects, so that a large dump stays small. */
final class LineBudget {
    private static final int VALUES = 400_000;
    static final int DEPTH_OF_LIST_ITEMS = 2;

    private int left = VALUES;

    static LineBudget spent() {
        LineBudget budget = new LineBudget();
        budget.left = 0;
        return budget;
    }

    boolean allows(int depth) {
        if (left > 0) {
            left--;
            return true;
        }
        return depth <= DEPTH_OF_LIST_ITEMS;
    }
}
