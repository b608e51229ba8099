package dev.berth.engine.framework.finding;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The way from an object's root to a field or to a list's item. */
public record Place(List<Part> parts) {
    public static final Place ROOT = new Place(List.of());

    public sealed interface Part {}

    public record Field(String name) implements Part {}

    /**
     * A list's item. A manifest's list need not be in the live object's order, so the item is the one that has all the
     * fields of {@code having}, such as its name. Where several do, it is the one at {@code index}.
     */
    public record Item(int index, JsonObject having) implements Part {
        /** Its index in this list, or -1 if it is not there or cannot be told from another. */
        public int in(JsonArray list) {
            int[] matching = IntStream.range(0, list.size())
                    .filter(i -> matches(list.get(i)))
                    .toArray();
            if (matching.length == 1) {
                return matching[0];
            }
            return index < list.size() && matches(list.get(index)) ? index : -1;
        }

        private boolean matches(Json item) {
            return having.isEmpty()
                    || (item instanceof JsonObject object
                            && object.withAll(having).equals(object));
        }
    }

    public Place field(String... names) {
        List<Part> longer = new ArrayList<>(parts);
        for (String name : names) {
            longer.add(new Field(name));
        }
        return new Place(List.copyOf(longer));
    }

    public Place item(int index, JsonObject having) {
        return new Place(Lists.plus(parts, new Item(index, having)));
    }

    /** Null if the object has nothing here. */
    public @Nullable Json in(JsonObject object) {
        Json value = object;
        for (Part part : parts) {
            if (part instanceof Field field && value instanceof JsonObject fields) {
                value = fields.get(field.name());
            } else if (part instanceof Item item && value instanceof JsonArray list && item.in(list) >= 0) {
                value = list.get(item.in(list));
            } else {
                return null;
            }
        }
        return value;
    }

    /** {@code spec.containers[0].image}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            String dot = text.isEmpty() ? "" : ".";
            text.append(part instanceof Field field ? dot + field.name() : "[" + ((Item) part).index() + "]");
        }
        return text.toString();
    }

    /** Whether the way leads through these fields, one straight after the other. */
    public boolean passes(String... fields) {
        return Collections.indexOfSubList(parts, ROOT.field(fields).parts) >= 0;
    }
}
