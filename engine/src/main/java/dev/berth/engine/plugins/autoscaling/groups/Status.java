package dev.berth.engine.plugins.autoscaling.groups;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.plugins.references.ConfigMap;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the Cluster Autoscaler writes into its ConfigMap: YAML from 1.30 on, and indented text before. Both are
 * written by a program, with one value to a line, so one reader of indented {@code key: value} lines serves.
 */
record Status(
        boolean isRunning, boolean isHealthy, @Nullable Instant probed, List<Group> groups) {
    static final Key KEY = ConfigMap.AUTOSCALER_STATUS;

    private static final Function<JsonObject, Status> PARSER = data -> parse(data.string("status"));
    private static final Pattern LINE = Pattern.compile("( *+)(- )?([A-Za-z-]++):(?: ++(.*))?");
    private static final Pattern COUNT = Pattern.compile("([A-Za-z]++)=([0-9]++)");
    private static final Pattern GO_TIME = Pattern.compile("([0-9-]{10}) ([0-9:]{8})\\S* ([-+][0-9]{2})([0-9]{2}).*");

    /**
     * One node group.
     *
     * @param lost the machines that never registered in time
     * @param scaleUp such as {@code InProgress} or {@code Backoff}
     * @param since when {@code scaleUp} last changed
     * @param error the cloud's words on why it is in back-off; empty in the older format
     */
    record Group(
            String name,
            int min,
            int max,
            int target,
            int registered,
            int notStarted,
            int lost,
            boolean isHealthy,
            String scaleUp,
            @Nullable Instant since,
            String error) {
        boolean isBackedOff() {
            return scaleUp.equals("Backoff");
        }
    }

    /** Null if the ConfigMap was not read, or its text was not. */
    static @Nullable Status in(Cluster cluster) {
        KubeObject map = cluster.get(KEY);
        Status status = map == null ? null : map.json().object("data").derive(PARSER);
        return status == null || status.groups.isEmpty() ? null : status;
    }

    static Status parse(String text) {
        List<Map<String, String>> sections = sections(text);
        Map<String, String> head = sections.get(0);
        List<Group> groups = new ArrayList<>();
        for (Map<String, String> group : sections.subList(1, sections.size())) {
            if (group.containsKey("name") && group.containsKey("health.maxsize")) {
                groups.add(group(group));
            }
        }
        return new Status(
                head.getOrDefault("autoscalerstatus", "Running").equals("Running"),
                !"Unhealthy".equals(head.get("clusterwide.health.status")),
                time(head.getOrDefault("clusterwide.health.lastprobetime", "")),
                groups);
    }

    private static Group group(Map<String, String> values) {
        String code = values.getOrDefault("scaleup.backoffinfo.errorcode", "");
        String message = values.getOrDefault("scaleup.backoffinfo.errormessage", "");
        return new Group(
                values.getOrDefault("name", ""),
                number(values, "health.minsize"),
                number(values, "health.maxsize"),
                number(values, "health.cloudprovidertarget"),
                number(values, "health.nodecounts.registered.total") + number(values, "health.registered"),
                number(values, "health.nodecounts.registered.notstarted") + number(values, "health.notstarted"),
                number(values, "health.nodecounts.longunregistered") + number(values, "health.longunregistered"),
                !"Unhealthy".equals(values.get("health.status")),
                values.getOrDefault("scaleup.status", ""),
                time(values.getOrDefault("scaleup.lasttransitiontime", "")),
                code.isEmpty() || message.isEmpty() ? code + message : code + ": " + message);
    }

    private record Parent(int indent, String path) {}

    /** The values of the cluster and then of each group, by their paths in lower case. */
    private static List<Map<String, String>> sections(String text) {
        Map<String, String> values = new HashMap<>();
        List<Map<String, String>> sections = new ArrayList<>(List.of(values));
        Deque<Parent> parents = new ArrayDeque<>();
        for (String line : text.lines().toList()) {
            Matcher field = LINE.matcher(line.stripTrailing());
            int indent = line.length() - line.stripLeading().length();
            Parent last = parents.peek();
            if (last != null && last.path().endsWith(".errormessage") && (indent > last.indent() || line.isBlank())) {
                // YAML folds a long message over several lines.
                values.merge(last.path(), line.strip(), (start, rest) -> start + " " + rest);
            } else if (field.matches()) {
                String key = field.group(3).replace("-", "").toLowerCase(Locale.ROOT);
                if (field.group(2) != null || field.group(3).equals("Name")) {
                    values = new HashMap<>();
                    sections.add(values);
                    parents.clear();
                }
                int depth = field.start(3);
                parents.removeIf(
                        parent -> parent.indent() >= depth || parent.path().equals("name"));
                String path = parents.isEmpty() ? key : parents.element().path() + "." + key;
                parents.push(new Parent(depth, path));
                put(values, path, field.group(4) == null ? "" : field.group(4));
            }
        }
        sections.forEach(section -> section.replaceAll((path, value) -> unquoted(value)));
        return sections;
    }

    /** The older format has a condition on one line: {@code Healthy (ready=2 cloudProviderTarget=2 (minSize=1, maxSize=5))}. */
    private static void put(Map<String, String> values, String path, String value) {
        values.put(path, value);
        if (!value.isEmpty() && (path.endsWith("health") || path.endsWith("scaleup"))) {
            values.put(path + ".status", value.split(" ", 2)[0]);
            COUNT.matcher(value)
                    .results()
                    .forEach(count -> values.put(path + "." + count.group(1).toLowerCase(Locale.ROOT), count.group(2)));
        }
    }

    private static String unquoted(String value) {
        String text = value.strip().replaceFirst("^[|>][-+]? ", "");
        if (text.length() > 1 && text.startsWith("'") && text.endsWith("'")) {
            return text.substring(1, text.length() - 1).replace("''", "'");
        }
        boolean isQuoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return isQuoted
                ? text.substring(1, text.length() - 1).replace("\\n", " ").replace("\\\"", "\"")
                : text;
    }

    private static int number(Map<String, String> values, String path) {
        String text = values.getOrDefault(path, "");
        return text.matches("[0-9]{1,18}") ? (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE / 4) : 0;
    }

    private static @Nullable Instant time(String text) {
        Instant time = Times.parse(GO_TIME.matcher(text).replaceFirst("$1T$2$3:$4"));
        return time != null && time.isAfter(Instant.EPOCH) ? time : null;
    }
}
