package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonBoolean;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.TreeBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a long list on several cores as it streams in. It is cut where an item seems to start, and the usual parser
 * reads each part as a list of its own: the text's head, the part, and a closing item {@code true}. After a wrong cut
 * that item is not where it belongs. From the first such part on, and at the end, the rest is read in one piece, which
 * also reports any fault.
 */
final class SplitList {
    private static final int LONGEST_HEAD = 4096;
    private static final int MOST_THREADS = 8;
    private static final ThreadLocal<TreeBuilder> TREES = ThreadLocal.withInitial(TreeBuilder::new);

    /**
     * A way in which kubectl, jq or berth writes a list.
     *
     * @param head matches the text up to its first item
     * @param between leads from one item to the next
     * @param opening starts an item
     */
    private record Layout(boolean isJson, Pattern head, String between, String opening) {
        static final List<Layout> ALL = List.of(
                json(" ".repeat(8)),
                json(" ".repeat(4)),
                json(""),
                new Layout(false, Pattern.compile("apiVersion: v1\nitems:\n(?=- )"), "\n", "- "));

        static Layout json(String indent) {
            Pattern head = Pattern.compile("(?s)\\{.*?\"items\": ?\\[\n" + indent + "(?=\\{)");
            return new Layout(true, head, "},\n" + indent, "{");
        }

        byte[] closing() {
            return (isJson ? "true]}" : "- true\n").getBytes(StandardCharsets.UTF_8);
        }

        /** Where the last item between those offsets starts; {@code from} if only the first does. */
        int lastItem(byte[] text, int from, int to) {
            byte[] sought = (between + opening).getBytes(StandardCharsets.UTF_8);
            for (int at = to - sought.length; at >= from; at--) {
                if (text[at] == sought[0] && Arrays.equals(text, at, at + sought.length, sought, 0, sought.length)) {
                    return at + between.length();
                }
            }
            return from;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // A buffer, which is used again once its items are taken.
    private record Part(byte[] text, int end, CompletableFuture<@Nullable Document> list) {}

    private final Layout layout;
    private final byte[] head;
    private final byte[] closing;
    private final int partSize;
    private final Deque<Part> parsing = new ArrayDeque<>();
    private final Deque<byte[]> spare = new ArrayDeque<>();
    private final List<Json> items = new ArrayList<>();
    private final List<Lines> itemLines = new ArrayList<>();
    private int linesTaken;

    private SplitList(Layout layout, byte[] head, int partSize) {
        this.layout = layout;
        this.head = head;
        this.closing = layout.closing();
        this.partSize = partSize;
    }

    /**
     * Gives what {@code inOnePiece} would give for the whole text, but for the lines of the items' own fields.
     *
     * @param start the bytes that have been taken from {@code rest}
     */
    static Parsed read(byte[] start, InputStream rest, int partSize, IOFunction<InputStream, Parsed> inOnePiece)
            throws IOException {
        // One character a byte, so that an index is an offset.
        String text = new String(start, 0, Math.min(start.length, LONGEST_HEAD), StandardCharsets.ISO_8859_1);
        for (Layout layout : Layout.ALL) {
            Matcher head = layout.head().matcher(text);
            if (head.lookingAt()) {
                InputStream items = new ByteArrayInputStream(start, head.end(), start.length);
                return new SplitList(layout, Arrays.copyOf(start, head.end()), partSize)
                        .read(new SequenceInputStream(items, rest), inOnePiece);
            }
        }
        return inOnePiece.apply(new SequenceInputStream(new ByteArrayInputStream(start), rest));
    }

    private Parsed read(InputStream text, IOFunction<InputStream, Parsed> inOnePiece) throws IOException {
        List<InputStream> rest = new ArrayList<>(List.of(new ByteArrayInputStream(head)));
        Document empty = parse(buffer(0), head.length);
        if (empty == null || !itemsOf(empty).equals(List.of(JsonBoolean.TRUE))) {
            return inOnePiece.apply(new SequenceInputStream(rest.get(0), text));
        }
        InputStream uncut = takeParts(text, empty);
        parsing.forEach(part -> rest.add(itemsIn(part.text(), part.end())));
        rest.addAll(List.of(uncut, text));
        return joined(inOnePiece.apply(new SequenceInputStream(Collections.enumeration(rest))), firstLine(empty));
    }

    /** Gives the bytes that it read after the last cut. The parts before it that were not taken stay in the queue. */
    private InputStream takeParts(InputStream text, Document empty) throws IOException {
        int count = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            byte[] buffer = buffer(partSize);
            int end = fill(buffer, head.length, text);
            boolean isSound = true;
            while (isSound && end == buffer.length - closing.length && end <= Limits.SCALAR_LENGTH * 4) {
                byte[] part = buffer;
                int cut = layout.lastItem(part, head.length, end);
                int left = end - cut;
                buffer = 2 * left > partSize || spare.isEmpty() ? buffer(Math.max(partSize, 2 * left)) : spare.remove();
                System.arraycopy(part, cut, buffer, head.length, left);
                if (cut > head.length) {
                    parsing.add(new Part(part, cut, CompletableFuture.supplyAsync(() -> parse(part, cut), threads)));
                }
                end = fill(buffer, head.length + left, text);
                isSound = parsing.size() <= 4 * count || takeOldest(empty);
            }
            while (isSound && !parsing.isEmpty()) {
                isSound = takeOldest(empty);
            }
            return itemsIn(buffer, end);
        } finally {
            threads.shutdownNow();
        }
    }

    /** It starts with the head, and has room for the closing item after that many bytes. */
    private byte[] buffer(int size) {
        return Arrays.copyOf(head, head.length + size + closing.length);
    }

    /** Gives where the text in the buffer now ends. */
    private int fill(byte[] buffer, int end, InputStream text) throws IOException {
        return end + text.readNBytes(buffer, end, buffer.length - closing.length - end);
    }

    private InputStream itemsIn(byte[] buffer, int end) {
        return new ByteArrayInputStream(buffer, head.length, end - head.length);
    }

    /** @param empty the list with its closing item alone */
    private boolean takeOldest(Document empty) {
        Document part = parsing.element().list().join();
        List<Json> own = part == null ? List.of() : itemsOf(part);
        int count = own.size() - 1;
        if (part == null
                || count < 0
                || items.size() > Limits.ENTRIES
                || !((JsonObject) part.value())
                        .with("items", List.of(own.get(count)))
                        .equals(empty.value())) {
            return false;
        }
        Lines lines = part.lines().field("items");
        items.addAll(own.subList(0, count));
        for (int i = 0; i < count; i++) {
            itemLines.add(new Lines("", linesTaken + lines.item(i).line()));
        }
        linesTaken += lines.item(count).line() - firstLine(empty);
        spare.add(parsing.remove().text());
        return true;
    }

    /** Puts the items that were taken, and their lines, before those of the rest. */
    private Parsed joined(Parsed rest, int firstLine) {
        List<Problem> problems = new ArrayList<>();
        for (Problem problem : rest.problems()) {
            problems.add(
                    new Problem(problem.line() + (problem.line() < firstLine ? 0 : linesTaken), problem.message()));
        }
        List<Document> documents = new ArrayList<>(rest.documents());
        documents.forEach(document -> document.lines().moveDown(firstLine, linesTaken));
        Document first = documents.isEmpty() ? null : documents.get(0);
        // Of two keys "items", the later wins.
        if (first != null
                && first.lines().line() < firstLine
                && first.value() instanceof JsonObject list
                && !first.lines().repeats("items")) {
            items.addAll(itemsOf(first));
            first.lines().field("items").prepend(itemLines);
            documents.set(0, new Document(list.with("items", JsonArray.of(items)), first.lines(), first.template()));
        }
        if (items.size() > Limits.ENTRIES) {
            problems.add(new Problem(firstLine, Limits.TOO_MANY));
        }
        return new Parsed(documents, problems, true);
    }

    /** Puts the closing item at that end. Null unless that is one object without repeated keys. */
    private @Nullable Document parse(byte[] buffer, int end) {
        List<Document> documents = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        System.arraycopy(closing, 0, buffer, end, closing.length);
        int length = end + closing.length;
        try {
            if (layout.isJson()) {
                new JsonTrees(TREES.get(), LineBudget.spent()).read(buffer, length, documents, problems);
            } else {
                InputStream text = new ByteArrayInputStream(buffer, 0, length);
                new YamlStream(YamlTrees.ofPart(TREES.get(), LineBudget.spent()))
                        .read(new InputStreamReader(text, StandardCharsets.UTF_8), documents, problems);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        boolean isSound = problems.isEmpty()
                && documents.size() == 1
                && documents.get(0).value() instanceof JsonObject list
                && list.keys().stream().noneMatch(documents.get(0).lines()::repeats);
        return isSound ? documents.get(0) : null;
    }

    private static List<Json> itemsOf(Document list) {
        return ((JsonObject) list.value()).array("items").items();
    }

    private static int firstLine(Document list) {
        return list.lines().field("items").item(0).line();
    }
}
