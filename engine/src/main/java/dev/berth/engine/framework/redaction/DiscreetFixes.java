package dev.berth.engine.framework.redaction;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import java.util.List;
import java.util.stream.Stream;

/** Fixes for the reports that end up in logs. Only {@code berth fix} prints a command that holds a hidden value. */
public final class DiscreetFixes {
    private DiscreetFixes() {}

    /** A predicted report is about a cluster that does not exist yet, so {@code berth fix} cannot simply read it. */
    public static Report of(Report report, ControlPlane controlPlane, boolean isPredicted) {
        List<Finding> findings = report.findings().stream()
                .map(finding -> finding.withFixes(finding.fixes().stream()
                        .map(fix -> fix.steps().stream().anyMatch(step -> holdsValues(controlPlane, step))
                                ? withheld(controlPlane, fix, finding, isPredicted)
                                : fix)
                        .toList()))
                .toList();
        return report.withFindings(findings);
    }

    private static Fix withheld(ControlPlane controlPlane, Fix fix, Finding finding, boolean isPredicted) {
        List<Step> steps;
        if (finding.code() == Code.APPLY_REFUSED) {
            // The object does not exist, and the user has its manifest.
            Step again = new Step.Manual("Apply your manifest of " + Words.named(finding.object())
                    + " again, with any change that this fix names.");
            steps = fix.steps().stream()
                    .map(step -> holdsValues(controlPlane, step) ? again : step)
                    .toList();
        } else {
            // All steps go: the others alone could delete an object and not bring it back.
            String command = "berth fix " + ShellText.argumentsFor(finding.object());
            steps = List.of(new Step.Manual("Its commands hold values that may be secret. For them, "
                    + (isPredicted
                            ? "add --save FILE to this plan, and run: " + command + " --from FILE"
                            : "run: " + command)));
        }
        return new Fix(fix.summary(), fix.proven(), fix.safe(), List.of(), steps, fix.notes(), fix.assumptions());
    }

    private static boolean holdsValues(ControlPlane controlPlane, Step step) {
        if (!(step instanceof Step.Kubectl command)) {
            return false;
        }
        if (!command.stdin().isEmpty()) {
            JsonObject manifest = JsonText.parseObject(command.stdin());
            return Redaction.hidesAny(Kept.in(manifest), manifest);
        }
        List<String> words = command.arguments();
        if (!words.contains("-p")) {
            return false;
        }
        Kept root = controlPlane.kinds().stream()
                .filter(kind -> kind.isCalled(words.get(1).split("/", 2)[0]))
                .findFirst()
                .map(kind -> Kept.in(kind.view(kind.skeleton("", ""))))
                .orElse(Kept.in(JsonObject.EMPTY));
        Json patch = JsonText.parse(words.get(words.indexOf("-p") + 1));
        return patch instanceof JsonArray operations
                ? operations.objects().stream().anyMatch(operation -> holdsValues(root, operation))
                : Redaction.hidesAny(root, patch);
    }

    /** One operation of a JSON patch. */
    private static boolean holdsValues(Kept root, JsonObject operation) {
        List<Object> steps = Stream.of(operation.string("path").split("/"))
                .skip(1)
                .<Object>map(step -> step.matches("-|\\d+")
                        ? (Object) 0
                        : step.replace("~1", "/").replace("~0", "~"))
                .toList();
        Json value = operation.get("value");
        return value != null && Redaction.hidesAny(root.at(steps), value);
    }
}
