package dev.berth.sandbox.table;

import static dev.berth.sandbox.table.Column.AGE;
import static dev.berth.sandbox.table.Column.NAME;
import static dev.berth.sandbox.table.Column.flag;
import static dev.berth.sandbox.table.Column.integer;
import static dev.berth.sandbox.table.Column.text;
import static dev.berth.sandbox.table.Column.wide;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.OwnerReference;
import dev.berth.engine.core.model.Times;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class WorkloadColumns {
    private static final Column CONTAINERS = wide("Containers", row -> containers(row, "name"));
    private static final Column IMAGES = wide("Images", row -> containers(row, "image"));
    private static final Column SELECTOR =
            wide("Selector", row -> Row.selector(workloadSpec(row).object("selector")));
    private static final Column READY =
            text("Ready", row -> row.count("readyReplicas") + "/" + row.spec().number("replicas", 1));

    private WorkloadColumns() {}

    static List<Column> of(String kind) {
        return switch (kind) {
            case "Pod" -> PodColumns.ALL;
            case "Deployment" ->
                List.of(
                        NAME,
                        READY,
                        text("Up-to-date", row -> row.count("updatedReplicas")),
                        text("Available", row -> row.count("availableReplicas")),
                        AGE,
                        CONTAINERS,
                        IMAGES,
                        SELECTOR);
            case "ReplicaSet" -> replicas(SELECTOR);
            case "ReplicationController" ->
                replicas(wide("Selector", row -> Row.labels(row.spec().object("selector"))));
            case "StatefulSet" -> List.of(NAME, READY, AGE, CONTAINERS, IMAGES);
            case "DaemonSet" ->
                List.of(
                        NAME,
                        counter("Desired", "desiredNumberScheduled"),
                        counter("Current", "currentNumberScheduled"),
                        counter("Ready", "numberReady"),
                        counter("Up-to-date", "updatedNumberScheduled"),
                        counter("Available", "numberAvailable"),
                        text("Node Selector", row -> Row.labels(row.spec().at("template", "spec", "nodeSelector"))),
                        AGE,
                        CONTAINERS,
                        IMAGES,
                        SELECTOR);
            case "Job" ->
                List.of(
                        NAME,
                        text("Status", WorkloadColumns::jobStatus),
                        text("Completions", WorkloadColumns::completions),
                        text("Duration", WorkloadColumns::duration),
                        AGE,
                        CONTAINERS,
                        IMAGES,
                        SELECTOR);
            case "CronJob" -> cronJob();
            case "PodTemplate" ->
                List.of(
                        NAME,
                        text("Containers", CONTAINERS.cell()),
                        text("Images", IMAGES.cell()),
                        text("Pod Labels", row -> Row.labels(row.json().at("template", "metadata", "labels"))));
            case "ControllerRevision" ->
                List.of(
                        NAME,
                        text("Controller", WorkloadColumns::controller),
                        text("Revision", row -> row.json().number("revision", 0)),
                        AGE);
            case "HorizontalPodAutoscaler" -> autoscaler();
            case "PodDisruptionBudget" ->
                List.of(
                        NAME,
                        text("Min Available", row -> Row.plain(row.spec().get("minAvailable"), "N/A")),
                        text("Max Unavailable", row -> Row.plain(row.spec().get("maxUnavailable"), "N/A")),
                        counter("Allowed Disruptions", "disruptionsAllowed"),
                        AGE);
            default -> List.of();
        };
    }

    private static List<Column> replicas(Column selector) {
        return List.of(
                NAME,
                integer("Desired", row -> row.spec().number("replicas", 1)),
                counter("Current", "replicas"),
                counter("Ready", "readyReplicas"),
                AGE,
                CONTAINERS,
                IMAGES,
                selector);
    }

    private static List<Column> cronJob() {
        return List.of(
                NAME,
                text("Schedule", row -> row.spec().string("schedule")),
                text("Timezone", row -> row.spec().string("timeZone", Row.NONE)),
                flag("Suspend", row -> row.spec().bool("suspend") ? "True" : "False"),
                integer("Active", row -> row.status().array("active").size()),
                text(
                        "Last Schedule",
                        row -> row.status().has("lastScheduleTime")
                                ? row.since(row.status().string("lastScheduleTime"))
                                : Row.NONE),
                AGE,
                CONTAINERS,
                IMAGES,
                SELECTOR);
    }

    private static List<Column> autoscaler() {
        return List.of(
                NAME,
                text("Reference", row -> Row.path(row.spec().object("scaleTargetRef"), "kind", "name")),
                text(
                        "Targets",
                        row -> Row.orNone(row.spec().objects("metrics").stream()
                                .map(WorkloadColumns::target)
                                .collect(Collectors.joining(", ")))),
                text("MinPods", row -> Row.plain(row.spec().get("minReplicas"), Row.UNSET)),
                text("MaxPods", row -> row.spec().number("maxReplicas", 0)),
                text("Replicas", row -> row.count("currentReplicas")),
                AGE);
    }

    /** There are no metrics here, so the current value is always unknown. */
    private static String target(JsonObject metric) {
        JsonObject source = metric.keys().stream()
                .map(metric::object)
                .filter(field -> field.has("target"))
                .findFirst()
                .orElse(JsonObject.EMPTY);
        JsonObject target = source.object("target");
        String wanted = target.has("averageUtilization")
                ? target.get("averageUtilization") + "%"
                : target.string("averageValue", target.string("value"));
        return (source.has("name") ? source.string("name") + ": " : "") + Row.UNKNOWN + "/" + wanted;
    }

    private static Column counter(String name, String field) {
        return integer(name, row -> row.count(field));
    }

    private static JsonObject workloadSpec(Row row) {
        JsonObject spec = row.json().has("template") ? row.json() : row.spec();
        return spec.has("jobTemplate") ? spec.at("jobTemplate", "spec") : spec;
    }

    private static String containers(Row row, String field) {
        return Row.joined(
                workloadSpec(row).at("template", "spec").objects("containers"), container -> container.string(field));
    }

    private static String jobStatus(Row row) {
        return Stream.of("Complete", "Failed", "Terminating", "Suspended", "FailureTarget", "SuccessCriteriaMet")
                .filter(state -> state.equals("Terminating") ? row.isTerminating() : row.is(state))
                .findFirst()
                .orElse("Running");
    }

    private static String completions(Row row) {
        long parallelism = row.spec().number("parallelism", 1);
        return row.count("succeeded") + "/"
                + Row.plain(row.spec().get("completions"), parallelism > 1 ? "1 of " + parallelism : "1");
    }

    private static String duration(Row row) {
        Instant end = Objects.requireNonNullElse(Times.parse(row.status().string("completionTime")), row.now());
        return row.status().has("startTime")
                ? new Row(row.json(), end).since(row.status().string("startTime"))
                : "";
    }

    private static String controller(Row row) {
        OwnerReference owner = Kinds.view(row.json()).controller();
        if (owner == null) {
            return Row.NONE;
        }
        Kind<?> kind = owner.key("").kind();
        return kind.name().toLowerCase(Locale.ROOT) + (kind.group().isEmpty() ? "" : "." + kind.group()) + "/"
                + owner.name();
    }
}
