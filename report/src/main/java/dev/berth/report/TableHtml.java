package dev.berth.report;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A table that never scrolls sideways: where its columns do not fit, each row becomes a list of labelled cells. */
final class TableHtml {
    private final Html html;
    private final List<String> headings;
    private int column;

    private TableHtml(Html html, List<String> headings) {
        this.html = html;
        this.headings = headings;
    }

    /** {@code cells} writes one item's row. */
    static <T> void write(
            Html html,
            String element,
            String caption,
            List<String> headings,
            List<T> items,
            BiConsumer<TableHtml, T> cells) {
        html.open("div.table", "style", "--columns:" + headings.size())
                .open(element, "aria-label", caption)
                .open("thead")
                .open("tr");
        headings.forEach(heading -> html.element("th", heading, "scope", "col"));
        html.close().close().open("tbody");
        for (T item : items) {
            html.open("tr");
            cells.accept(new TableHtml(html, headings), item);
            html.close();
        }
        html.close().close().close();
    }

    /**
     * Every row is in the file, and those past the {@code first} are folded away. That needs no script; the page's script
     * takes them over to filter them, and to show them a few at a time.
     */
    static <T> void writePaged(
            Html html,
            String element,
            String caption,
            List<String> headings,
            List<T> items,
            int first,
            BiConsumer<TableHtml, T> cells) {
        html.open("div.rows");
        write(html, element, caption, headings, items.subList(0, Math.min(first, items.size())), cells);
        if (items.size() > first) {
            html.open("details.rest").element("summary", "Show the other " + (items.size() - first));
            write(html, element, caption, headings, items.subList(first, items.size()), cells);
            html.close();
        }
        html.close();
    }

    /** Opens a cell that says which row this is. */
    Html openName() {
        column++;
        return html.open("th", "scope", "row");
    }

    /** Opens the next cell. Attributes are alternating names and values. */
    Html openCell(String element, String... attributes) {
        return html.open(
                element,
                Stream.concat(Stream.of("data-label", headings.get(column++)), Stream.of(attributes))
                        .toArray(String[]::new));
    }
}
