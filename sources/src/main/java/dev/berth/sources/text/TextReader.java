package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.TreeBuilder;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads YAML or JSON, telling them apart by their content. Files read by one reader share their equal subtrees. */
public final class TextReader {
    private static final int HEAD = 1 << 20;
    private static final int SHORTEST_SPLIT = 8 << 20;
    private static final int PART = 1 << 19;
    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\[\\s*+)?(\\{\\s*+[\"}]|])");
    private static final Pattern CLUSTER_INFO = Pattern.compile("\\s*+\\{\\s++\"kind\": \"NodeList\"");

    private final TreeBuilder trees = new TreeBuilder();
    private final LineBudget budget = new LineBudget();

    /** The one value in a YAML or JSON text. Throws {@link IllegalArgumentException} with the line of a fault. */
    public static Json valueOf(byte[] text) {
        try {
            return only(new TextReader().read(new ByteArrayInputStream(text)));
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Whether YAML takes this word for text without quotes, as it does not {@code yes} or {@code 1e3}. */
    public static boolean isTextUnquoted(String word) {
        return YamlScalars.isText(word);
    }

    /** As {@link #valueOf}, for an API server's reply, which is JSON in UTF-8. */
    public Json reply(InputStream json) throws IOException {
        Parsed parsed = new Parsed(new ArrayList<>(), new ArrayList<>(), true);
        new JsonTrees(trees, null).read(json, parsed.documents(), parsed.problems());
        return only(parsed);
    }

    private static Json only(Parsed parsed) {
        if (!parsed.problems().isEmpty()) {
            Problem first = parsed.problems().get(0);
            throw new IllegalArgumentException("line " + first.line() + ": " + first.message());
        }
        if (parsed.documents().size() != 1) {
            throw new IllegalArgumentException(
                    "expected one document, found " + parsed.documents().size());
        }
        return parsed.documents().get(0).value();
    }

    /** Leaves the stream open. */
    public Parsed read(InputStream bytes) throws IOException {
        byte[] start = bytes.readNBytes(SHORTEST_SPLIT);
        return start.length < SHORTEST_SPLIT
                ? inOnePiece(new ByteArrayInputStream(start))
                : SplitList.read(start, CloseShieldInputStream.wrap(bytes), PART, this::inOnePiece);
    }

    Parsed inOnePiece(InputStream bytes) throws IOException {
        Reader text = new BufferedReader(decoded(bytes));
        text.mark(HEAD + 1);
        StringWriter start = new StringWriter();
        boolean whole = IOUtils.copyLarge(text, start, 0, HEAD) < HEAD;
        text.reset();
        String head = start.toString();
        boolean aboutKubernetes =
                head.contains("apiVersion") || head.contains("\"metadata\"") || Mistakes.isToolOutput(head);
        List<Document> documents = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        if (head.lastIndexOf('\0', 100) >= 0) {
            problems.add(new Problem(0, "this is not text in UTF-8, or in UTF-16 with a byte order mark"));
        } else if (!JSON_START.matcher(head).lookingAt()) {
            new YamlStream(YamlTrees.ofFile(trees, budget)).read(text, documents, problems);
        } else {
            Reader json = CLUSTER_INFO.matcher(head).lookingAt() ? new TextLines(text).asReader() : text;
            new JsonTrees(trees, budget).read(json, documents, problems);
            if (!problems.isEmpty() && whole) {
                return asYaml(head, new Parsed(documents, problems, aboutKubernetes));
            }
        }
        return new Parsed(documents, problems, aboutKubernetes);
    }

    /** UTF-8 unless a byte order mark says otherwise. As in kubectl, a stray byte becomes U+FFFD. */
    public static XmlStreamReader decoded(InputStream bytes) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes).get();
    }

    /** kubectl takes JSON with comments, trailing commas or {@code ---} lines, since that is still YAML. */
    private Parsed asYaml(String text, Parsed asJson) throws IOException {
        Parsed asYaml = new Parsed(new ArrayList<>(), new ArrayList<>(), true);
        new YamlStream(YamlTrees.ofFile(trees, budget))
                .read(new StringReader(text), asYaml.documents(), asYaml.problems());
        if (asYaml.problems().isEmpty()) {
            return asYaml;
        }
        List<Problem> pasted = Mistakes.pastedIn(text.lines().toList(), 1);
        return pasted.isEmpty() ? asJson : new Parsed(asJson.documents(), pasted, true);
    }
}
