package dev.berth.sources.text;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonContainer;
import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.TreeBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds trees from the YAML library's events, with anchors and merge keys. */
final class YamlTrees {
    private static final int CHARACTERS_A_VALUE = 32;

    /** An anchored value, with the size and depth that each alias of it adds. */
    private record Anchored(Json value, long size, int height) {}

    private final TreeBuilder trees;
    private final LineBudget budget;
    private final boolean isPart;
    private long size;
    private long aliased;

    private YamlTrees(TreeBuilder trees, LineBudget budget, boolean isPart) {
        this.trees = trees;
        this.budget = budget;
        this.isPart = isPart;
    }

    static YamlTrees ofFile(TreeBuilder trees, LineBudget budget) {
        return new YamlTrees(trees, budget, false);
    }

    /** Takes no anchors, since a later part may have their aliases. */
    static YamlTrees ofPart(TreeBuilder trees, LineBudget budget) {
        return new YamlTrees(trees, budget, true);
    }

    boolean isPart() {
        return isPart;
    }

    /** Empty documents are left out. */
    List<Document> read(YamlText text) {
        return new Pass(text).documents();
    }

    private final class Pass {
        private final YamlText text;
        private final Parser parser;
        private final Map<String, Anchored> anchors = new HashMap<>();
        private int deepest;

        Pass(YamlText text) {
            LoadSettings settings = LoadSettings.builder()
                    .setCodePointLimit(Integer.MAX_VALUE)
                    .setBufferSize(text.bufferSize())
                    .build();
            this.text = text;
            this.parser = new ParserImpl(settings, new StreamReader(settings, text));
        }

        List<Document> documents() {
            List<Document> documents = new ArrayList<>(1);
            for (Event event = next(); event.getEventId() != Event.ID.StreamEnd; event = next()) {
                if (event instanceof NodeEvent) {
                    Lines lines = new Lines("", lineOf(event));
                    Json value = value(event, lines, 0);
                    if (value != JsonNull.NULL) {
                        documents.add(new Document(value, lines, text.template()));
                    }
                }
            }
            return documents;
        }

        private Event next() {
            text.progressed();
            return parser.next();
        }

        private Json value(Event event, @Nullable Lines lines, int depth) {
            if (event instanceof AliasEvent alias) {
                return resolve(alias, depth);
            }
            long sizeBefore = size++;
            int deepestBefore = deepest;
            deepest = depth;
            Json value = switch (event.getEventId()) {
                case MappingStart -> mapping(lines, depth + 1);
                case SequenceStart -> sequence(lines, depth + 1);
                default -> scalar((ScalarEvent) event);
            };
            NodeEvent node = (NodeEvent) event;
            if (node.getAnchor().isPresent()) {
                if (isPart) {
                    throw new Unreadable(lineOf(event), "an anchor in a part");
                }
                anchors.put(node.getAnchor().get().getValue(), new Anchored(value, size - sizeBefore, deepest - depth));
            }
            deepest = Math.max(deepest, deepestBefore);
            return value;
        }

        private Json scalar(ScalarEvent event) {
            size += event.getValue().length() / CHARACTERS_A_VALUE;
            try {
                return YamlScalars.resolve(
                        event.getValue(), event.isPlain(), event.getTag().orElse(""), trees);
            } catch (IllegalArgumentException unfit) {
                throw new Unreadable(lineOf(event), String.valueOf(unfit.getMessage()));
            }
        }

        private Json resolve(AliasEvent alias, int depth) {
            String name = alias.getAlias().getValue();
            Anchored anchored = anchors.get(name);
            if (anchored == null) {
                throw new Unreadable(
                        lineOf(alias),
                        "the word after * names no anchor above it in this document; quote it if it is text");
            }
            size += anchored.size;
            aliased += anchored.size;
            deepest = Math.max(deepest, depth + anchored.height);
            if (aliased > Limits.ALIASED_VALUES) {
                throw new Unreadable.OverLimit(
                        lineOf(alias),
                        "aliases expand to more than " + Limits.ALIASED_VALUES + " values, which is berth's limit");
            }
            if (deepest > Limits.NESTING) {
                throw new Unreadable.OverLimit(lineOf(alias), Limits.TOO_DEEP);
            }
            return anchored.value;
        }

        private Json mapping(@Nullable Lines lines, int depth) {
            int begin = trees.begin();
            for (Event event = next(); event.getEventId() != Event.ID.MappingEnd; event = next()) {
                check(event, depth, begin);
                if (event instanceof ScalarEvent plain
                        && plain.isPlain()
                        && plain.getValue().equals("<<")) {
                    merge(value(next(), null, depth), event);
                } else {
                    String key = key(event, depth);
                    trees.add(key, value(next(), part(lines, key, event, depth), depth));
                }
            }
            return trees.endObject(begin);
        }

        private String key(Event event, int depth) {
            Json key = value(event, null, depth);
            if (key instanceof JsonContainer || key == JsonNull.NULL) {
                throw new Unreadable(lineOf(event), "a key must be text");
            }
            return key.plain();
        }

        /** As in kubectl, merged keys replace those written before them; of several maps, the first wins. */
        private void merge(Json merged, Event event) {
            List<Json> maps = merged instanceof JsonArray several ? several.items() : List.of(merged);
            for (int i = maps.size() - 1; i >= 0; i--) {
                if (!(maps.get(i) instanceof JsonObject map)) {
                    throw new Unreadable(lineOf(event), "<< merges only a map or a list of maps");
                }
                map.forEach(trees::add);
            }
        }

        private Json sequence(@Nullable Lines lines, int depth) {
            int begin = trees.begin();
            for (Event event = next(); event.getEventId() != Event.ID.SequenceEnd; event = next()) {
                check(event, depth, begin);
                trees.add(value(event, part(lines, "", event, depth), depth));
            }
            return trees.endArray(begin);
        }

        private void check(Event event, int depth, int begin) {
            if (depth > Limits.NESTING || trees.countSince(begin) >= Limits.ENTRIES) {
                throw new Unreadable.OverLimit(
                        lineOf(event), depth > Limits.NESTING ? Limits.TOO_DEEP : Limits.TOO_MANY);
            }
        }

        private @Nullable Lines part(@Nullable Lines whole, String key, Event event, int depth) {
            return whole != null && budget.allows(depth) ? whole.add(key, lineOf(event)) : null;
        }

        private int lineOf(Event event) {
            return text.firstLine()
                    + (event.getStartMark().isPresent()
                            ? event.getStartMark().get().getLine()
                            : 0);
        }
    }
}
