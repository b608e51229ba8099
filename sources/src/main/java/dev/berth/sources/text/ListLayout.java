package dev.berth.sources.text;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A way in which kubectl, jq or berth writes a list.
 *
 * @param head matches the file up to its first item
 * @param between the end of one item and the start of the next
 * @param beforeItem how much of {@code between} comes before the next item
 */
record ListLayout(ListSyntax syntax, Pattern head, String between, int beforeItem) {
    static final List<ListLayout> ALL = List.of(
            json(" ".repeat(8)),
            json(" ".repeat(4)),
            json(""),
            new ListLayout(new YamlListSyntax(), Pattern.compile("apiVersion: v1\nitems:\n(?=- )"), "\n- ", 1));

    private static ListLayout json(String indent) {
        String between = "},\n" + indent + "{";
        Pattern head = Pattern.compile("(?s)\\{.{0,4000}?\"items\": ?\\[\n" + indent + "(?=\\{)");
        return new ListLayout(new JsonListSyntax(), head, between, between.length() - 1);
    }
}
