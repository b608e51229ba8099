package dev.berth.engine.plugins.podsecurity;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Place;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A security context that the namespace accepts. The namespace's level is never touched. */
final class SecurityMoves {
    private static final String CONTEXT = "securityContext";
    private static final List<String> HOST_NAMESPACES = List.of("hostNetwork", "hostPID", "hostIPC");

    private final Template template;
    private final List<Edit> edits = new ArrayList<>();

    private SecurityMoves(Template template) {
        this.template = template;
    }

    static List<Move> of(Template template, Insecure refusal) {
        SecurityMoves moves = new SecurityMoves(template);
        if (!refusal.violations().stream().allMatch(moves::mend)) {
            return List.of(Move.byHand(
                    "meet the Pod Security level " + refusal.policy(),
                    "Change the pods so that none of this holds, or run them in a namespace that is meant for privileged work: "
                            + Words.all(
                                    refusal.violations(),
                                    violation -> violation.check().toString())
                            + "."));
        }
        return List.of(
                Move.of(Cost.COMPLETION, "give the pods a security context that meets " + refusal.policy(), moves.edits)
                        .ifAgreedBy(template.key(), "its images must be able to run that way"));
    }

    /** False for what the pod cannot simply do without, such as a hostPath volume. */
    private boolean mend(Violation violation) {
        List<Container> containers = violation.containers().stream()
                .map(template::container)
                .filter(Objects::nonNull)
                .toList();
        switch (violation.check()) {
            case PRIVILEGE_ESCALATION ->
                containers.forEach(each -> edits.add(template.put(in(each, "allowPrivilegeEscalation"), false)));
            case PRIVILEGED -> containers.forEach(each -> edits.add(template.put(in(each, "privileged"), false)));
            case KEPT_CAPABILITIES -> containers.forEach(this::dropCapabilities);
            case ADDED_CAPABILITIES ->
                containers.forEach(each ->
                        edits.add(template.remove(in(each, "capabilities").field("add"))));
            case RUN_AS_NON_ROOT -> forWholePod(containers, "runAsNonRoot", Json.of(true));
            case SECCOMP -> forWholePod(containers, "seccompProfile", JsonObject.of("type", "RuntimeDefault"));
            case RUN_AS_USER ->
                unset(
                        containers,
                        "runAsUser",
                        template.spec().json().object(CONTEXT).number("runAsUser", -1) == 0);
            case PROC_MOUNT -> unset(containers, "procMount", false);
            case HOST_NAMESPACES ->
                HOST_NAMESPACES.stream()
                        .filter(template.spec().json()::bool)
                        .forEach(field -> edits.add(template.remove(template.at(field))));
            case HOST_PORT -> containers.forEach(each -> edits.addAll(template.withoutHostPorts(each, port -> true)));
            case HOST_PATH, HOST_PROBE, HOST_PROCESS, APP_ARMOR, APP_ARMORS, SE_LINUX, SYSCTLS, VOLUME_TYPES -> {
                return false;
            }
        }
        return true;
    }

    private Place in(Container container, String field) {
        return template.at(container).field(CONTEXT, field);
    }

    /** Containers inherit it from the pod, unless they state their own. */
    private void forWholePod(List<Container> containers, String field, Json value) {
        edits.add(template.put(template.at(CONTEXT, field), value));
        containers.stream()
                .filter(each -> each.json().object(CONTEXT).has(field))
                .forEach(each -> edits.add(template.put(in(each, field), value)));
    }

    private void unset(List<Container> containers, String field, boolean inPodToo) {
        containers.forEach(each -> edits.add(template.remove(in(each, field))));
        if (inPodToo) {
            edits.add(template.remove(template.at(CONTEXT, field)));
        }
    }

    private void dropCapabilities(Container container) {
        JsonObject written = container.json().at(CONTEXT, "capabilities");
        Place place = in(container, "capabilities");
        if (!written.strings("drop").contains("ALL")) {
            edits.add(template.put(place.field("drop"), List.of("ALL")));
        }
        List<String> kept = written.strings("add").stream()
                .filter("NET_BIND_SERVICE"::equals)
                .toList();
        if (!kept.equals(written.strings("add"))) {
            edits.add(kept.isEmpty() ? template.remove(place.field("add")) : template.put(place.field("add"), kept));
        }
    }
}
