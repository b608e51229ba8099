package dev.berth.cli;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.json.Shipped;
import dev.berth.report.Detail;
import dev.berth.sources.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tools of mcp.json. A call becomes a command line and runs as one, so an assistant gets the answer that a person
 * would. Only the options named here and there can be reached, and none of them takes a path.
 */
final class McpTools {
    private static final JsonObject DECLARED = JsonText.parseObject(Shipped.text(McpTools.class, "mcp.json"));

    private final WarmCluster cluster;
    private final Map<String, String> environment;
    private final @Nullable String namespace;

    /** @param namespace that of a call which names none; null for all */
    McpTools(WarmCluster cluster, Console console, @Nullable String namespace) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.environment = new HashMap<>(console.environment());
        // Wrapped lines would cost an assistant their indents, and help it in nothing.
        environment.put("COLUMNS", "400");
    }

    String instructions() {
        return DECLARED.string("instructions");
    }

    List<JsonObject> all() {
        return DECLARED.objects("tools");
    }

    JsonObject schemaOf(JsonObject tool) {
        JsonObject properties = JsonObject.EMPTY;
        for (String name : tool.strings("arguments")) {
            properties = properties.with(name, DECLARED.at("arguments", name).without("option"));
        }
        return JsonObject.of("type", "object", "properties", properties, "additionalProperties", false);
    }

    /** The arguments meet {@link #schemaOf}. */
    McpAnswer call(JsonObject tool, JsonObject arguments) {
        // Some assistants fill in every argument, and mean nothing by an empty one.
        JsonObject given = withoutBlanks(arguments);
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            Console console = new Console(
                    new ByteArrayInputStream(given.string("manifests").getBytes(StandardCharsets.UTF_8)),
                    out,
                    err,
                    environment);
            console.show(given.string("detail", "brief").equals("brief") ? Detail.BRIEF : Detail.FULL);
            int exit =
                    Main.run(console, cluster::lendTo, commandLine(tool, given).toArray(String[]::new));
            String text = out.toString(StandardCharsets.UTF_8) + err.toString(StandardCharsets.UTF_8);
            return McpAnswer.of(exit, text, isAboutCluster(tool), given.integer("page", 1));
        } catch (BadInputException bad) {
            return new McpAnswer(String.join("\n", bad.problems()), true);
        }
    }

    private static JsonObject withoutBlanks(JsonObject arguments) {
        return arguments.withoutAll(arguments.keys().stream()
                .filter(name -> word(arguments, name).isBlank())
                .toList());
    }

    private static boolean isAboutCluster(JsonObject tool) {
        return tool.strings("arguments").contains("namespace");
    }

    /** Each value is joined to its option, or may not start with a dash, so none can be taken for an option. */
    private List<String> commandLine(JsonObject tool, JsonObject given) {
        List<String> words = new ArrayList<>(List.of(tool.string("name")));
        words.addAll(tool.strings("options"));
        for (String name : given.keys()) {
            String option = DECLARED.at("arguments", name).string("option");
            if (!option.isEmpty()) {
                words.add(option + "=" + word(given, name));
            }
        }
        if (isAboutCluster(tool) && !given.has("namespace")) {
            words.add(namespace == null ? "--all-namespaces" : "--namespace=" + namespace);
        }
        if (given.string("detail").equals("json")) {
            words.add("--output=json");
        }
        if (given.has("manifests") && given.has("prune")) {
            words.add(given.bool("prune") ? "--prune" : "--no-prune");
        }
        words.addAll(changes(given));
        if (words.get(0).equals("plan") && changes(given).isEmpty()) {
            throw new BadInputException("Give manifests or steps: there is no change to play.");
        }
        words.add("--");
        words.addAll(given.has("code") ? List.of(given.string("code")) : given.strings("objects"));
        return words;
    }

    private static List<String> changes(JsonObject given) {
        List<JsonObject> steps = new ArrayList<>(given.objects("steps"));
        long applies = steps.stream()
                .filter(step -> step.string("action").equals("apply"))
                .count();
        if (applies > (given.has("manifests") ? 1 : 0)) {
            throw new BadInputException("The step apply needs the argument manifests, and can be given once.");
        }
        if (applies == 0 && given.has("manifests")) {
            steps.add(0, JsonObject.of("action", "apply"));
        }
        return steps.stream()
                .flatMap(step -> change(withoutBlanks(step)).stream())
                .toList();
    }

    private static List<String> change(JsonObject step) {
        String option = "--" + step.string("action") + "=";
        return switch (step.string("action")) {
            case "apply" -> List.of("--filename=-");
            case "scale" -> List.of(option + needed(step, "target") + "=" + needed(step, "value"));
            case "restart", "delete", "drain", "cordon", "fail" -> List.of(option + needed(step, "target"));
            case "label", "taint" -> List.of(option + needed(step, "target"), needed(step, "value"));
            case "upgrade-to" -> List.of(option + needed(step, "value"));
            case "add-nodes" ->
                step.has("target")
                        ? List.of(option + needed(step, "value"), "--like=" + step.string("target"))
                        : List.of(option + needed(step, "value"));
            default -> throw new IllegalArgumentException("mcp.json has an action with no option: " + option);
        };
    }

    private static String needed(JsonObject step, String name) {
        if (!step.has(name)) {
            throw new BadInputException("The step " + step.string("action") + " needs a " + name + ".");
        }
        return word(step, name);
    }

    private static String word(JsonObject object, String name) {
        return object.string(name, String.valueOf(object.get(name)));
    }
}
