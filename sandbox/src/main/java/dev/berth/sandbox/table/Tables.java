package dev.berth.sandbox.table;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The table of one kind. */
public final class Tables {
    private final List<Column> columns;

    private Tables(List<Column> columns) {
        this.columns = columns;
    }

    public static Tables ofBuiltIn(String kind) {
        for (Function<String, List<Column>> family : List.<Function<String, List<Column>>>of(
                WorkloadColumns::of,
                StorageColumns::of,
                ClusterColumns::of,
                NetworkColumns::of,
                ConfigColumns::of,
                ExtensionColumns::of)) {
            List<Column> columns = family.apply(kind);
            if (!columns.isEmpty()) {
                return new Tables(columns);
            }
        }
        return new Tables(List.of(Column.NAME, Column.CREATED_AT));
    }

    /** From a custom resource's {@code additionalPrinterColumns}. */
    public static Tables ofCustom(List<JsonObject> definitions) {
        List<Column> columns = new ArrayList<>(List.of(Column.NAME));
        for (JsonObject definition : definitions) {
            String type = definition.string("type");
            columns.add(new Column(definition.string("name"), type, definition.integer("priority", 0), row -> {
                Json value = SimplePath.first(row.json(), definition.string("jsonPath"));
                if (value == null || !(type.equals("date") || type.equals("string"))) {
                    return value;
                }
                return type.equals("date") ? row.since(Row.plain(value, "")) : Row.plain(value, "");
            }));
        }
        return new Tables(definitions.isEmpty() ? List.of(Column.NAME, Column.AGE) : columns);
    }

    public List<JsonObject> columnDefinitions() {
        return columns.stream().map(Column::definition).toList();
    }

    public JsonArray cells(JsonObject object, Instant now) {
        Row row = new Row(object, now);
        return JsonArray.of(columns.stream()
                .map(column -> Json.of(column.cell().apply(row)))
                .toList());
    }
}
