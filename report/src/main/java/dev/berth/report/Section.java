package dev.berth.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;

/** A titled table that every format for people prints. */
record Section(String title, List<String> header, List<Row> rows) {
    private static final int MOST_ROWS = 40;

    /** @param isTrouble whether a page should make it stand out; its cells say the same in words */
    record Row(List<String> cells, boolean isTrouble) {}

    static <T> Section of(String title, List<String> header, List<T> items, Function<T, List<String>> row) {
        return of(title, header, items, row, item -> false);
    }

    static <T> Section of(
            String title, List<String> header, List<T> items, Function<T, List<String>> row, Predicate<T> isTrouble) {
        return new Section(
                title,
                header,
                items.stream()
                        .map(item -> new Row(row.apply(item), isTrouble.test(item)))
                        .toList());
    }

    /** For the terminal and Markdown, which cannot fold the rows past a few away. */
    Section abridged() {
        return rows.size() <= MOST_ROWS
                ? this
                : new Section(
                        title + " (the first " + MOST_ROWS + " of " + rows.size() + "; -o json lists all)",
                        header,
                        rows.subList(0, MOST_ROWS));
    }

    void print(Terminal terminal) {
        if (!rows.isEmpty()) {
            Section shown = abridged();
            List<List<String>> table = new ArrayList<>();
            table.add(header.stream().map(cell -> cell.toUpperCase(Locale.ROOT)).toList());
            shown.rows.forEach(row -> table.add(row.cells));
            terminal.blank().paragraph(0, Terminal.Style.BOLD, shown.title).table(2, table, 2);
        }
    }
}
