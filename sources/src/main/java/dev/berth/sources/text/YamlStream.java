package dev.berth.sources.text;

import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads each document of a YAML stream by itself, as kubectl does, so that a fault in one does not hide the next. */
record YamlStream(YamlTrees trees) {
    private static final int MOST_PROBLEMS = 100;
    private static final int KEPT = 1 << 18;

    /** A part with a fault is read again, so none is explained. What is kept would only burden the collector. */
    private static final int KEPT_OF_A_PART = 1 << 13;

    void read(Reader text, List<Document> documents, List<Problem> problems) throws IOException {
        TextLines lines = new TextLines(text);
        try {
            String first = lines.next();
            while (first != null && problems.size() < MOST_PROBLEMS) {
                YamlText document = new YamlText(lines, first, trees.isPart() ? KEPT_OF_A_PART : KEPT);
                problems.addAll(read(document, documents));
                first = document.finish();
            }
        } catch (Unreadable.OverLimit refused) {
            problems.add(refused.problem());
        }
    }

    private List<Problem> read(YamlText text, List<Document> documents) throws IOException {
        // A pasted warning, or kubectl's description of an object, can be valid YAML.
        if (Mistakes.opensWithPaste(text.start())) {
            return Mistakes.pastedIn(text.start(), text.firstLine());
        }
        Problem fault;
        try {
            documents.addAll(trees.read(text));
            return List.of();
        } catch (Unreadable.OverLimit refused) {
            throw refused;
        } catch (Unreadable refused) {
            fault = refused.problem();
        } catch (MarkedYamlEngineException malformed) {
            fault = describe(malformed, text.firstLine());
        } catch (ReaderException control) {
            fault = describe(control, text);
        } catch (YamlEngineException other) {
            if (other.getCause() instanceof IOException failed) {
                throw failed;
            }
            fault = new Problem(text.firstLine(), "not valid YAML: " + other.getMessage());
        }
        return Mistakes.behind(fault, text.start(), text.firstLine());
    }

    private static Problem describe(MarkedYamlEngineException malformed, int firstLine) {
        String problem = malformed.getProblem();
        int line = malformed.getProblemMark().map(Mark::getLine).orElse(0);
        int opened = malformed.getContextMark().map(Mark::getLine).orElse(line);
        if (problem.contains("end of stream") || problem.contains("<stream end>")) {
            return new Problem(firstLine + opened, "a quote or bracket is never closed: is the file truncated?");
        }
        if (problem.contains("could not find expected ':'")) {
            return new Problem(
                    firstLine + opened,
                    "not valid YAML: a key needs a colon and a space after it; is the file truncated?");
        }
        if (problem.startsWith("mapping values are not allowed")) {
            return new Problem(
                    firstLine + line, "not valid YAML: check the indentation, and quote a value that holds \": \"");
        }
        if (problem.startsWith("expected <block end>")) {
            return new Problem(
                    firstLine + line, "not valid YAML: this line is not indented like the others of its block");
        }
        // These two end with text from the file, which may be a credential.
        return new Problem(
                firstLine + line,
                "not valid YAML: " + problem.replaceFirst("(?s)(?<=tag handle) .*|, but found.*", ""));
    }

    private static Problem describe(ReaderException control, YamlText text) {
        int line = 0;
        while (line < text.start().size() - 1 && text.start().get(line).indexOf(control.getCodePoint()) < 0) {
            line++;
        }
        String name = control.getCodePoint() == '\033'
                ? "a terminal's colour code"
                : String.format("the control character U+%04X", control.getCodePoint());
        return new Problem(text.firstLine() + line, "YAML may not hold " + name);
    }
}
