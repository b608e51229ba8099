package dev.berth.report;

import java.util.ArrayDeque;
import java.util.Deque;
import org.owasp.encoder.Encode;

/** Writes markup. Tags and attribute names come from berth's code; all text and attribute values are escaped. */
final class Html {
    private final StringBuilder markup = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** Opens {@code tag} or {@code tag.class.class}. Attributes are alternating names and values. */
    Html open(String element, String... attributes) {
        String[] tagAndClasses = element.split("\\.", 2);
        markup.append('<').append(tagAndClasses[0]);
        if (tagAndClasses.length > 1) {
            attribute("class", tagAndClasses[1].replace('.', ' '));
        }
        for (int i = 0; i < attributes.length; i += 2) {
            attribute(attributes[i], attributes[i + 1]);
        }
        markup.append('>');
        open.push(tagAndClasses[0]);
        return this;
    }

    Html close() {
        markup.append("</").append(open.pop()).append('>');
        return this;
    }

    Html text(String text) {
        markup.append(Encode.forHtmlContent(Terminal.safe(text)));
        return this;
    }

    /** Text whose line breaks count. */
    Html lines(String text) {
        text.lines().forEach(line -> text(line).markup.append('\n'));
        return this;
    }

    Html element(String element, String text, String... attributes) {
        return open(element, attributes).text(text).close();
    }

    Html labelled(String element, String label, String text) {
        return open(element).element("b", label + ": ").element("span", text).close();
    }

    Html openDetails(String element, boolean expanded) {
        return expanded ? open(element, "open", "") : open(element);
    }

    private void attribute(String name, String value) {
        markup.append(' ')
                .append(name)
                .append("=\"")
                .append(Encode.forHtmlAttribute(Terminal.safe(value)))
                .append('"');
    }

    @Override
    public String toString() {
        return markup.toString();
    }
}
