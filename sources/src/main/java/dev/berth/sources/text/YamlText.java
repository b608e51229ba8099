package dev.berth.sources.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of one YAML document: the lines up to the next {@code ---}. Its start is kept, to explain a mistake. */
final class YamlText extends LineFedReader {

    private static final int LARGEST_BUFFER = 1 << 16;
    private static final String HELM_SOURCE = "# Source: ";

    private final TextLines source;
    private final int firstLine;
    private final List<String> start = new ArrayList<>();
    private int startLength;
    private int served;
    private long sinceProgress;
    private boolean ended;
    private @Nullable String separator;

    /**
     * @param first the document's first line, which {@code source} has just given
     * @param kept about how many characters of its start to keep
     */
    YamlText(TextLines source, String first, int kept) throws IOException {
        this.source = source;
        this.firstLine = source.number();
        for (String line = first; line != null; line = startLength < kept ? pull() : null) {
            start.add(line.startsWith("%YAML ") ? "\n" : line);
            startLength += line.length();
        }
    }

    int firstLine() {
        return firstLine;
    }

    List<String> start() {
        return start;
    }

    /** Small for the many small documents of a stream, and large enough that a long scalar is not copied often. */
    int bufferSize() {
        return Math.min(LARGEST_BUFFER, startLength + 16);
    }

    String template() {
        for (String line : start) {
            if (line.startsWith(HELM_SOURCE)) {
                return line.substring(HELM_SOURCE.length()).strip();
            }
            if (Mistakes.hasContent(line)) {
                break;
            }
        }
        return "";
    }

    /** The parser has given an event, so it is not stuck in one endless scalar. */
    void progressed() {
        sinceProgress = 0;
    }

    /** Skips what is left, and gives the first line of the next document, or null. */
    @Nullable
    String finish() throws IOException {
        while (!ended) {
            pull();
        }
        return separator;
    }

    @Override
    @Nullable
    String nextLine() throws IOException {
        String line = served < start.size() ? start.get(served++) : pull();
        sinceProgress += line == null ? 0 : line.length();
        if (sinceProgress > Limits.SCALAR_LENGTH + LARGEST_BUFFER) {
            throw new Unreadable.OverLimit(source.number(), Limits.TOO_LONG);
        }
        return line;
    }

    private @Nullable String pull() throws IOException {
        String line = ended ? null : source.next();
        if (line != null
                && line.startsWith("---")
                && (line.length() == 3 || line.charAt(3) <= ' ' || line.charAt(3) == '#')) {
            separator = line.startsWith("---#") ? "---\n" : line;
            line = null;
        }
        ended = line == null;
        return line;
    }
}
