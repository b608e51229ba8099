package dev.berth.report;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.AssumptionWording;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Location;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report as a SARIF 2.1.0 log, for code scanning and for editors: a result for each finding. */
public final class Sarif {
    private Sarif() {}

    public static String of(String command, String version, Report report, Locations locations) {
        List<JsonObject> rules = report.findings().stream()
                .map(Finding::code)
                .distinct()
                .map(Sarif::rule)
                .toList();
        List<JsonObject> remarks = Stream.concat(
                        AssumptionWording.lines(report.assumptions()).stream()
                                .map(line -> remark("warning", ReportText.ASSUMED + ": " + line)),
                        ReportText.withAdvice(report.assumptions(), report.notes()).stream()
                                .map(note -> remark("note", note)))
                .toList();
        JsonObject driver = JsonObject.of("name", "berth " + command, "version", version, "rules", rules);
        JsonObject run = JsonObject.of("tool", JsonObject.of("driver", driver))
                .with(
                        "invocations",
                        List.of(JsonObject.of("executionSuccessful", true, "toolExecutionNotifications", remarks)))
                .with(
                        "results",
                        report.findings().stream()
                                .map(finding -> result(finding, report, locations))
                                .toList());
        return DataOutput.json(JsonObject.of("version", "2.1.0", "runs", List.of(run)));
    }

    private static JsonObject rule(Code code) {
        CodePage page = CodePage.of(code);
        JsonObject gist = JsonObject.of("text", page.gist());
        return JsonObject.of("id", code.id(), "shortDescription", gist, "fullDescription", gist)
                .with("help", JsonObject.of("text", page.markdown(), "markdown", page.markdown()));
    }

    private static JsonObject remark(String level, String text) {
        return JsonObject.of("level", level, "message", message(List.of(text)));
    }

    /** It stands at the first link of its chain that the user wrote. The other links are related locations. */
    private static JsonObject result(Finding finding, Report report, Locations locations) {
        Map<JsonObject, List<String>> written = new LinkedHashMap<>();
        List<String> lines = new ArrayList<>(List.of(finding.summary()));
        for (Cause cause : finding.causes()) {
            String line = Words.named(cause.object()) + " " + cause.brief();
            lines.add("- " + line);
            JsonObject place = physical(locations.at(cause.object(), cause.field()));
            if (place != null) {
                written.computeIfAbsent(place, first -> new ArrayList<>()).add(line);
            }
        }
        finding.advice().forEach(advice -> lines.add("Do: " + advice));
        finding.avoid().forEach(warning -> lines.add("Do not " + warning));
        finding.fixes().stream()
                .limit(1)
                .forEach(fix -> lines.add("Fix: " + fix.summary() + " (" + String.join(", ", FixText.tags(fix)) + ")"));

        String object = finding.object().toString();
        // GitHub refuses a whole log if one result has no file, so an object that is in none stands for its own.
        JsonObject place = written.keySet().stream()
                .findFirst()
                .or(() -> Optional.ofNullable(physical(locations.at(finding.object(), ""))))
                .orElseGet(() -> physical("cluster/" + object, 1));
        List<JsonObject> logical = List.of(JsonObject.of("fullyQualifiedName", object, "kind", "resource"));
        return JsonObject.of(
                        "ruleId",
                        finding.code().id(),
                        "level",
                        level(finding, report.rule()),
                        "message",
                        message(lines))
                .with("locations", List.of(JsonObject.of("physicalLocation", place, "logicalLocations", logical)))
                .with(
                        "relatedLocations",
                        written.entrySet().stream()
                                .skip(1)
                                .map(link -> JsonObject.of(
                                        "physicalLocation", link.getKey(), "message", message(link.getValue())))
                                .toList())
                .with("partialFingerprints", JsonObject.of("object/v1", object))
                .with("properties", JsonObject.of("status", finding.status().id()));
    }

    private static String level(Finding finding, FailureRule rule) {
        if (rule.fails(finding)) {
            return "error";
        }
        return rule.allows(finding) || finding.status() == Status.WAITING ? "note" : "warning";
    }

    /** The lines of a stream are those of no file, but Helm says which template each object came from. */
    private static @Nullable JsonObject physical(@Nullable Location location) {
        if (location == null) {
            return null;
        }
        if (location.isInFile()) {
            return physical(location.file(), location.line());
        }
        return location.template().isEmpty() ? null : physical(location.template(), 1);
    }

    private static JsonObject physical(String file, int line) {
        return JsonObject.of(
                "artifactLocation",
                JsonObject.of("uri", uri(file)),
                "region",
                JsonObject.of("startLine", Math.max(1, line)));
    }

    /** Relative to the working folder, which in CI is the repository, if the file lies in it. */
    private static String uri(String file) {
        Path here = Path.of("").toAbsolutePath();
        URI uri = here.toUri().relativize(new File(file).toURI().normalize());
        // A colon in a relative path's first part would read as a scheme.
        return uri.isAbsolute() ? uri.toASCIIString() : uri.toASCIIString().replace(":", "%3A");
    }

    /** In SARIF's plain text, braces mark an argument and {@code [a](b)} is a link. */
    private static JsonObject message(List<String> lines) {
        String text = lines.stream().map(Terminal::safe).collect(Collectors.joining("\n"));
        return JsonObject.of("text", text.replace("{", "{{").replace("}", "}}").replace("](", "] ("));
    }
}
