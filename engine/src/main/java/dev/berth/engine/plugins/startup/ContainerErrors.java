package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.plugins.nodes.Defect;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Why the kubelet or the runtime will not make or start a container whose image it has. */
final class ContainerErrors {
    static final String HOOK = "PostStartHookError";

    private static final Pattern NAMED_USER = Pattern.compile("non-numeric user \\(([^)]*)\\)");
    private static final int NOBODY = 65534;
    private static final int NONROOT = 65532;

    private ContainerErrors() {}

    static Explanation explain(
            StartingPod starting, Container container, String reason, String message, Status status) {
        Explanation found = message.contains("runAsNonRoot") || message.contains("non-root policy")
                ? asRoot(starting, container, message)
                : byRuntime(starting, container, reason, message, status);
        return found.rootedIn(container.name())
                .because(starting.reported(reason + " on " + starting.pod().nodeName() + Words.saying(message)));
    }

    private static Explanation asRoot(StartingPod starting, Container container, String message) {
        String name = StartingPod.named(container);
        Matcher user = NAMED_USER.matcher(message);
        String named = user.find() ? user.group(1) : "";
        String conflict = named.isEmpty()
                ? "its image " + container.image() + " runs as root"
                : "its image " + container.image() + " names its user (" + named
                        + "), and the kubelet can check only a number";
        int uid = named.equals("nobody") ? NOBODY : NONROOT;
        String detail = "forbids " + name + " to run as root";
        return Explanation.blocked(
                        Code.CONTAINER_CANNOT_START,
                        name + " has runAsNonRoot, but "
                                + (message.contains("non-root policy") ? "its runAsUser is 0" : conflict))
                .because(
                        container.json().object("securityContext").has("runAsNonRoot")
                                ? starting.at(container, "securityContext.runAsNonRoot", detail)
                                : starting.source().at("securityContext.runAsNonRoot", detail))
                .facing(new Correction(
                        container.name(),
                        List.of("securityContext", "runAsUser"),
                        Json.of(uid),
                        Cost.COMPLETION,
                        "run " + container.name() + " as user " + uid))
                .advise(
                        named.isEmpty()
                                ? "Set runAsUser to a user other than 0 that may read the image's files, or use an image that is built for one."
                                : "Set runAsUser to the number that " + named + " has in the image.")
                .warn("remove runAsNonRoot unless the program needs root.");
    }

    private static Explanation byRuntime(
            StartingPod starting, Container container, String reason, String message, Status status) {
        String name = StartingPod.named(container);
        Function<String, Explanation> since =
                cause -> new Explanation(Code.CONTAINER_CANNOT_START, status, name + " cannot start: " + cause);
        if (reason.equals(HOOK)) {
            return since.apply("its postStart hook fails, so the kubelet stops it")
                    .because(starting.at(container, "lifecycle.postStart", name + " has a postStart hook"))
                    .advise("Mend the hook. It runs beside the main process, and may come before that is up.");
        }
        if (message.startsWith(Defect.UNSET)) {
            String names = message.substring(Defect.UNSET.length());
            return since.apply("a subPathExpr uses " + names + ", which its env does not set or leaves empty")
                    .because(starting.at(
                            container, "volumeMounts", name + " has a mount whose subPathExpr uses " + names))
                    .advise("Set " + names
                            + " under the container's env. A variable of the image or the shell does not count.");
        }
        if (message.contains("exec format error")) {
            return since.apply("its program is not built for the processor of "
                            + starting.pod().nodeName())
                    .because(starting.at(container, "image", name + " runs " + container.image()))
                    .advise(
                            "Publish the image for that architecture, or select nodes by kubernetes.io/arch. A script gets this error if it lacks a #! line.");
        }
        if (message.matches("(?s).*(exec: |executable file|no command specified).*")) {
            return since.apply(
                            message.contains("permission denied")
                                    ? "its command may not be run"
                                    : "its command is not in the image " + container.image())
                    .because(starting.at(
                            container,
                            "command",
                            container.json().has("command")
                                    ? name + " replaces the image's entry point"
                                    : name + " has no command, so the image's own counts, or else its first argument"))
                    .advise(
                            "Correct the command or the image. Each argument is an item of its own, and no shell reads them.");
        }
        if (message.matches("(?s).*(memory limit .{0,20}too low|[Mm]inimum memory limit).*")) {
            return Explanation.blocked(
                            Code.CONTAINER_CANNOT_START,
                            name + " cannot start: its memory limit of "
                                    + container.limits().get(Resources.MEMORY) + " is too low for any program")
                    .because(starting.at(
                            container,
                            "resources.limits.memory",
                            "has a limit that is read as bytes unless it has a unit; m means thousandths"))
                    .advise("Raise the limit, or give it the unit that was meant, such as Mi.");
        }
        if (message.matches("(?s).*(error mounting|subPath|mountpoint).*")) {
            return since.apply("one of its volumes cannot be mounted at its path")
                    .because(starting.at(container, "volumeMounts", "says where " + name + " mounts its volumes"))
                    .advise(
                            "Check that a file is mounted on a file and a folder on a folder, that each subPath exists, and that the path is not inside a read-only volume.");
        }
        return since.apply(message.isEmpty() ? reason : Words.quote(message))
                .advise("Remove the cause that the message names; the kubelet keeps trying by itself. "
                        + starting.describe() + " shows its events.");
    }
}
