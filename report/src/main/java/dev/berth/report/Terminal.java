package dev.berth.report;

import java.util.ArrayList;
import java.util.List;

/** Lays text out for a terminal. All text passes through {@link #safe}, so nothing from a cluster can steer it. */
public final class Terminal {
    private static final int NARROWEST_TEXT = 24;
    private static final int GAP = 2;

    public enum Style {
        PLAIN(""),
        BOLD("1"),
        FAINT("2"),
        RED("1;31"),
        GREEN("32"),
        YELLOW("1;33"),
        BLUE("1;34"),
        MAGENTA("1;35");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    private final StringBuilder text = new StringBuilder();
    private final int width;
    private final boolean colour;
    private final Detail detail;

    public Terminal(int width, boolean colour) {
        this(width, colour, Detail.FULL);
    }

    public Terminal(int width, boolean colour, Detail detail) {
        this.width = width;
        this.colour = colour;
        this.detail = detail;
    }

    Detail detail() {
        return detail;
    }

    /** Shows control and invisible formatting characters as escapes. */
    public static String safe(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int point = text.codePointAt(i);
            switch (Character.getType(point)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR,
                        Character.SURROGATE -> shown.append(String.format("\\u%04x", point));
                default -> shown.appendCodePoint(point);
            }
        }
        return shown.toString();
    }

    /** One empty line between blocks, however often it is asked for. */
    public Terminal blank() {
        if (!text.isEmpty() && text.lastIndexOf("\n\n") != text.length() - 2) {
            text.append('\n');
        }
        return this;
    }

    public Terminal paragraph(int indent, String words) {
        return paragraph(indent, Style.PLAIN, words);
    }

    public Terminal paragraph(int indent, Style style, String words) {
        for (String line : wrapped(safe(words), width - indent)) {
            text.append(" ".repeat(indent)).append(styled(style, line)).append('\n');
        }
        return this;
    }

    /** A label, and text that wraps beside it. */
    public Terminal labelled(int indent, Style labelStyle, String label, Style style, String words) {
        String shown = safe(label);
        hanging(" ".repeat(indent) + styled(labelStyle, shown) + " ", indent + shown.length() + 1, style, safe(words));
        return this;
    }

    /** Text to copy, never wrapped. Only its first line is indented, since a here-document must end in column one. */
    public Terminal verbatim(int indent, Style style, String lines) {
        text.append(" ".repeat(indent));
        lines.lines().forEach(line -> text.append(styled(style, safe(line))).append('\n'));
        return this;
    }

    /** Aligned columns, of which the last wraps. A cell that would crowd it out gets a line of its own. */
    public Terminal table(int indent, List<List<String>> rows) {
        return table(indent, rows, 3);
    }

    /** The same, where a cell may take one in {@code parts} of the width. */
    Terminal table(int indent, List<List<String>> rows, int parts) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Terminal::safe).toList())
                .toList();
        int[] widths = new int[cells.stream().mapToInt(List::size).max().orElse(1) - 1];
        for (List<String> row : cells) {
            for (int column = 0; column < row.size() - 1; column++) {
                int length = row.get(column).length();
                widths[column] = length > width / parts ? widths[column] : Math.max(widths[column], length);
            }
        }
        cells.forEach(row -> row(indent, row, widths));
        return this;
    }

    private void row(int indent, List<String> row, int[] widths) {
        StringBuilder start = new StringBuilder(" ".repeat(indent));
        int position = indent;
        for (int column = 0; column < row.size() - 1; column++) {
            String cell = row.get(column);
            position += widths[column] + GAP;
            start.append(column == 0 ? styled(Style.BOLD, cell) : cell);
            start.append(
                    cell.length() > widths[column]
                            ? "\n" + " ".repeat(position)
                            : " ".repeat(widths[column] + GAP - cell.length()));
        }
        hanging(start.toString(), position, Style.PLAIN, row.get(row.size() - 1));
    }

    private void hanging(String start, int indent, Style style, String words) {
        String lead = start;
        for (String line : wrapped(words, width - indent)) {
            text.append((lead + styled(style, line)).stripTrailing()).append('\n');
            lead = " ".repeat(indent);
        }
    }

    /** Breaks at spaces only, so that a name can be copied whole. */
    private static List<String> wrapped(String words, int room) {
        int longest = Math.max(NARROWEST_TEXT, room);
        List<String> lines = new ArrayList<>();
        String rest = words;
        while (rest.length() > longest) {
            int space = rest.lastIndexOf(' ', longest);
            space = space > 0 ? space : rest.indexOf(' ', longest);
            if (space < 0) {
                break;
            }
            lines.add(rest.substring(0, space).stripTrailing());
            rest = rest.substring(space).stripLeading();
        }
        lines.add(rest);
        return lines;
    }

    private String styled(Style style, String words) {
        return colour && style != Style.PLAIN && !words.isEmpty()
                ? "\u001b[" + style.code + "m" + words + "\u001b[0m"
                : words;
    }

    /** All that was laid out. */
    @Override
    public String toString() {
        return text.toString();
    }
}
