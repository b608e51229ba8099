package dev.berth.sources.edit;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.finding.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the first place where a document differs from what is wanted, and makes the smallest change of text there. */
final class Difference {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{|\\$\\{");

    private final Text text;
    private final Style style;
    private final Span root;

    Difference(Text text, Span root) {
        this.text = text;
        this.style = Style.of(text, root);
        this.root = root;
    }

    Text mendFirst(Json old, Json wanted) {
        return within(root, old, wanted, "");
    }

    private Text within(Span span, Json old, Json wanted, String path) {
        if (old instanceof JsonObject oldMap && wanted instanceof JsonObject wantedMap) {
            return inMap(span, oldMap, wantedMap, path);
        }
        if (old instanceof JsonArray oldList
                && wanted instanceof JsonArray wantedList
                && span.members().size() == oldList.size()) {
            return inList(span, oldList, wantedList, path);
        }
        throw Unsafe.layout();
    }

    /** Adds before it removes, so that a map is never empty in between. */
    private Text inMap(Span map, JsonObject old, JsonObject wanted, String path) {
        List<String> gone =
                old.keys().stream().filter(key -> wanted.get(key) == null).toList();
        for (int i = 0; i < wanted.size(); i++) {
            String name = wanted.keyAt(i);
            Json before = old.get(name);
            Json value = wanted.valueAt(i);
            if (before == null) {
                String renamed = Lists.find(gone, key -> value.equals(old.get(key)) && map.indexOf(key) >= 0);
                return renamed == null
                        ? layoutOf(map).insert(map, map.members().size(), name, value)
                        : rename(map.members().get(map.indexOf(renamed)), name);
            }
            if (!before.equals(value)) {
                return change(map, writtenIndex(map, name, path), before, value, join(path, name));
            }
        }
        String name = gone.get(0);
        return delete(map, writtenIndex(map, name, path), Objects.requireNonNull(old.get(name)), join(path, name));
    }

    private Text rename(Span.Member member, String name) {
        return text.replace(
                member.start(), member.labelEnd(), style.scalar(new JsonString(name), text.at(member.start())));
    }

    /** As in kubectl, what a {@code <<} brings replaces the fields above it. */
    private int writtenIndex(Span map, String name, String path) {
        int index = map.indexOf(name);
        if (index < 0 && map.indexOf("<<") >= 0) {
            throw new Unsafe(join(path, name) + " is merged in from a shared anchor");
        }
        if (index < 0) {
            throw Unsafe.layout();
        }
        return index;
    }

    private Text inList(Span list, JsonArray old, JsonArray wanted, String path) {
        AbstractDelta<Json> first =
                DiffUtils.diff(old.items(), wanted.items()).getDeltas().get(0);
        int index = first.getSource().getPosition();
        List<Json> before = first.getSource().getLines();
        List<Json> after = first.getTarget().getLines();
        if (before.size() > after.size() && old.size() > 1) {
            index += leastLike(before, after);
            return delete(list, index, old.get(index), path + "[" + index + "]");
        }
        if (before.size() < after.size()) {
            int added = leastLike(after, before);
            return layoutOf(list).insert(list, index + Math.min(added, before.size()), null, after.get(added));
        }
        return after.isEmpty()
                ? layoutOf(list).insert(list, 1, null, wanted.get(0))
                : change(list, index, before.get(0), after.get(0), path + "[" + index + "]");
    }

    /** The item that has no counterpart: the others were changed, and keep their comments. */
    private static int leastLike(List<Json> items, List<Json> others) {
        return IntStream.range(0, items.size())
                .boxed()
                .min(Comparator.comparingLong(i -> others.stream()
                        .mapToLong(other -> equalFields(items.get(i), other))
                        .max()
                        .orElse(0)))
                .orElseThrow();
    }

    private static long equalFields(Json one, Json other) {
        return one instanceof JsonObject left && other instanceof JsonObject right
                ? left.keys().stream()
                        .filter(key -> Objects.equals(left.get(key), right.get(key)))
                        .count()
                : 0;
    }

    private Text change(Span parent, int index, Json old, Json wanted, String path) {
        Span.Member member = parent.members().get(index);
        Span span = member.value();
        if (span.form() == Span.Form.ALIAS) {
            throw new Unsafe(path + " repeats the shared anchor &" + span.anchor());
        }
        refuseIfShared(span, span, path);
        if (old.getClass() == wanted.getClass() && Style.hasMembers(old) && Style.hasMembers(wanted)) {
            return within(span, old, wanted, path);
        }
        refuseToDrop(span, old, path);
        return layoutOf(parent).replace(member, wanted);
    }

    private Text delete(Span parent, int index, Json old, String path) {
        if (parent.members().size() == 1) {
            throw Unsafe.layout();
        }
        refuseToDrop(parent.members().get(index).value(), old, path);
        return layoutOf(parent).delete(parent, index);
    }

    private void refuseToDrop(Span span, Json old, String path) {
        if (span.all().stream()
                .anyMatch(part -> part.members().isEmpty()
                        && PLACEHOLDER
                                .matcher(text.between(part.start(), part.end()))
                                .find())) {
            throw new Unsafe(path + " is a template's placeholder: " + Words.shortened(old.toString(), 60));
        }
        span.all().forEach(part -> refuseIfShared(part, span, path));
    }

    private void refuseIfShared(Span span, Span changed, String path) {
        if (span.form() != Span.Form.ALIAS
                && !span.anchor().isEmpty()
                && root.all().stream()
                        .anyMatch(other -> other.form() == Span.Form.ALIAS
                                && other.anchor().equals(span.anchor())
                                && other.start() >= changed.end())) {
            throw new Unsafe(path + " defines the shared anchor &" + span.anchor()
                    + ", so a change would reach other places too");
        }
    }

    private Layout layoutOf(Span parent) {
        return parent.form() == Span.Form.FLOW ? new FlowLayout(text, style) : new BlockLayout(text, style);
    }

    private static String join(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
