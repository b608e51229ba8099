package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.framework.remedy.Cost;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of a container's probes. */
record Probe(Container container, Type type, JsonObject json) {
    enum Type {
        STARTUP,
        LIVENESS,
        READINESS;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final List<String> WITH_PORT = List.of("httpGet", "tcpSocket", "grpc");

    static @Nullable Probe of(Container container, Type type) {
        JsonObject json = container.json().objectOrNull(type.word() + "Probe");
        return json == null ? null : new Probe(container, type, json);
    }

    /** How long the container's probes say that it may take to start. */
    static Duration declaredStart(Container container) {
        return Stream.of(of(container, Type.STARTUP), of(container, Type.READINESS))
                .filter(Objects::nonNull)
                .map(Probe::patience)
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** How long after the start it gives up. */
    Duration patience() {
        return Duration.ofSeconds(json.integer("initialDelaySeconds", 0)
                + (long) json.integer("failureThreshold", 3) * json.integer("periodSeconds", 10));
    }

    @Nullable
    Event lastFailure(StartingPod starting) {
        return starting.event(
                container, "Unhealthy", message -> message.startsWith(Words.capitalized(type.word()) + " probe"));
    }

    /** {@code readiness probe (GET /ready on port 8080)}. A command, or a path that could hold a token, is not shown. */
    String describe(Pod pod) {
        String path = json.object("httpGet").string("path", "/");
        String action = switch (handler()) {
            case "httpGet" ->
                "GET" + (Redaction.hiddenIn(pod.json()).contains(path) || !path.startsWith("/") ? "" : " " + path)
                        + " on port " + port();
            case "tcpSocket" -> "TCP on port " + port();
            case "grpc" -> "gRPC on port " + port();
            default -> "a command";
        };
        return type.word() + " probe (" + action + ")";
    }

    /** Adds the probe, what the kubelet said of it, and what to do about that. */
    Explanation explain(StartingPod starting, Explanation found, boolean hasRestarted) {
        Event event = lastFailure(starting);
        found.rootedIn(container.name())
                .because(starting.at(
                        container,
                        type.word() + "Probe",
                        StartingPod.named(container) + " has a " + describe(starting.pod())));
        if (event != null) {
            found.because(starting.said(event));
        }
        String message = event == null ? "" : event.message().toLowerCase(Locale.ROOT);
        List<JsonObject> ports = container.json().objects("ports");
        List<String> declared = ports.stream()
                .map(port -> String.valueOf(port.integer("containerPort", 0)))
                .toList();
        boolean isUndeclared = !handler().isEmpty()
                && !ports.isEmpty()
                && !declared.contains(port())
                && ports.stream().noneMatch(port -> port.string("name").equals(port()));
        // Ports need not be declared, so an answer from this one clears it.
        if (isUndeclared && !message.contains("statuscode")) {
            found.because(starting.at(
                            container,
                            "ports",
                            "declares port " + Words.all(declared) + ", and the probe asks port " + port()))
                    .advise("Check the probe's port: the container declares " + Words.all(declared) + ".");
            if (declared.size() == 1) {
                found.facing(new Correction(
                        container.name(),
                        List.of(type.word() + "Probe", handler(), "port"),
                        Json.of(ports.get(0).integer("containerPort", 0)),
                        Cost.CORRECTION,
                        "probe port " + declared.get(0) + " and not " + port()));
            }
        }
        return found.advise(advice(message) + " " + starting.logs(container, hasRestarted) + " shows its log.")
                .warn("remove the probe to make it pass: a pod that does not work would then get traffic, or stay up.");
    }

    /** What the kubelet got, to follow a colon; empty if no event tells. */
    String outcome(StartingPod starting) {
        Event event = lastFailure(starting);
        if (event == null) {
            return "";
        }
        Matcher status = Pattern.compile("statuscode: (\\d+)").matcher(event.message());
        return status.find()
                ? ": it is answered with " + status.group(1)
                : ": "
                        + Words.quote(Words.shortened(
                                event.message().replaceFirst("^\\w+ probe \\w+:? *(Get \"[^\"]*\": )?", ""), 160));
    }

    private String advice(String message) {
        if (message.matches("(?s).*statuscode: 40[1345].*")) {
            return "The program answers, but not to this request: correct the probe's path, or let it pass without credentials.";
        }
        if (message.contains("http response to https")
                || message.contains("malformed http")
                || message.contains("statuscode: 400")) {
            return "The port speaks another protocol: check the probe's type and scheme.";
        }
        if (message.contains("connection refused")) {
            return "Nothing listens there yet: check the port, that the program binds more than localhost, and that the probe leaves it time to start.";
        }
        if (message.matches("(?s).*(timeout|timed out|deadline exceeded|within \\d).*")) {
            return "It did not answer within timeoutSeconds (" + json.integer("timeoutSeconds", 1)
                    + "): check the port, and whether it is overloaded or held by its CPU limit.";
        }
        return "Find out why the program fails the check; often something that it depends on is down.";
    }

    private String handler() {
        return WITH_PORT.stream().filter(json::has).findFirst().orElse("");
    }

    String port() {
        JsonObject action = json.object(handler());
        return action.get("port") instanceof JsonString name ? name.value() : String.valueOf(action.integer("port", 0));
    }
}
