package dev.berth.sandbox.table;

import static dev.berth.sandbox.table.Column.AGE;
import static dev.berth.sandbox.table.Column.NAME;
import static dev.berth.sandbox.table.Column.text;
import static dev.berth.sandbox.table.Column.wide;

import java.util.List;
import java.util.stream.Collectors;

final class ConfigColumns {
    private static final Column DATA = text(
            "Data",
            row -> row.json().object("data").size()
                    + row.json().object("binaryData").size());

    private ConfigColumns() {}

    static List<Column> of(String kind) {
        return switch (kind) {
            case "ConfigMap" -> List.of(NAME, DATA, AGE);
            case "Secret" -> List.of(NAME, text("Type", row -> row.json().string("type")), DATA, AGE);
            case "ServiceAccount" ->
                List.of(NAME, text("Secrets", row -> row.json().array("secrets").size()), AGE);
            case "RoleBinding", "ClusterRoleBinding" ->
                List.of(
                        NAME,
                        text("Role", row -> Row.path(row.json().object("roleRef"), "kind", "name")),
                        AGE,
                        subjects("User"),
                        subjects("Group"),
                        subjects("ServiceAccount"));

            default -> List.of();
        };
    }

    private static Column subjects(String kind) {
        return wide(
                kind + "s",
                row -> row.json().objects("subjects").stream()
                        .filter(subject -> subject.string("kind").equals(kind))
                        .map(subject -> (kind.equals("ServiceAccount") ? subject.string("namespace") + "/" : "")
                                + subject.string("name"))
                        .collect(Collectors.joining(", ")));
    }
}
