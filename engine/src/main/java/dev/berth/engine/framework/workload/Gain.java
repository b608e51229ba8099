package dev.berth.engine.framework.workload;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.LimitRange;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PodSpec;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.model.Toleration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one live pod has that neither its template nor Kubernetes' own admission gave it. */
final class Gain {
    private static final List<String> POD_FIELDS = List.of("schedulerName", "runtimeClassName", "securityContext");
    private static final List<String> CONTAINER_FIELDS = List.of("resources", "securityContext");
    /** An injected container's mounts and settings are left out: they refer to volumes that are not carried over. */
    private static final List<String> INJECTED_FIELDS =
            List.of("name", "image", "resources", "restartPolicy", "securityContext");

    private final Pod donor;
    private final List<UnaryOperator<JsonObject>> edits = new ArrayList<>();
    private final List<String> description = new ArrayList<>();

    private Gain(Pod donor) {
        this.donor = donor;
    }

    /**
     * @param expected the written spec as Kubernetes' own admission would fill it in
     * @param selectorIsStale whether what the donor selects beyond that is what its RuntimeClass once asked for
     */
    static Gain between(PodSpec written, PodSpec expected, Pod donor, boolean selectorIsStale) {
        Gain gain = new Gain(donor);
        for (String field : POD_FIELDS) {
            UnaryOperator<JsonObject> edit = carried(field, written.json(), expected.json(), donor.specJson());
            if (edit != null) {
                gain.add("another " + field, edit);
            }
        }
        gain.containers(written, expected);
        gain.placement(expected, selectorIsStale);
        return gain;
    }

    Pod donor() {
        return donor;
    }

    List<String> description() {
        return description;
    }

    JsonObject applyTo(JsonObject spec) {
        JsonObject changed = spec;
        for (UnaryOperator<JsonObject> edit : edits) {
            changed = edit.apply(changed);
        }
        return changed;
    }

    private void add(String phrase, UnaryOperator<JsonObject> edit) {
        description.add(phrase);
        edits.add(edit);
    }

    /** Null if the live pod has what was expected. Where the user has since changed the field, their value stands. */
    private static @Nullable UnaryOperator<JsonObject> carried(
            String field, JsonObject written, JsonObject expected, JsonObject live) {
        if (stated(live, field) == null || Objects.equals(stated(expected, field), stated(live, field))) {
            return null;
        }
        return next ->
                Objects.equals(stated(next, field), stated(written, field)) ? next.with(field, live.get(field)) : next;
    }

    private static @Nullable Json stated(JsonObject holder, String field) {
        Json value = holder.get(field);
        if (value instanceof JsonObject object) {
            JsonObject meaning = Templates.meaning(object);
            return meaning.isEmpty() ? null : meaning;
        }
        return value;
    }

    private void containers(PodSpec written, PodSpec expected) {

        for (Container live : donor.spec().allContainers()) {
            Container own = written.container(live.name());
            String list = live.isInit() ? "initContainers" : "containers";
            Container filled = expected.container(live.name());
            if (filled == null) {
                add("the container " + live.name(), spec -> injected(spec, list, live));
            }
            if (filled == null || own == null) {
                continue;
            }
            for (String field : CONTAINER_FIELDS) {
                UnaryOperator<JsonObject> edit = carried(field, own.json(), filled.json(), live.json());
                boolean byEarlierLimitRange =
                        field.equals("resources") && donor.annotations().has(LimitRange.POD_ANNOTATION);
                if (edit != null && !byEarlierLimitRange) {
                    add(
                            "other " + field + " for container " + live.name(),
                            spec -> spec.editEach(
                                    list, each -> each.string("name").equals(live.name()) ? edit.apply(each) : each));
                }
            }
        }
    }

    private static JsonObject injected(JsonObject spec, String list, Container live) {
        if (new PodSpec(spec).container(live.name()) != null) {
            return spec;
        }
        JsonObject container = live.json().only(INJECTED_FIELDS);
        List<JsonObject> containers = new ArrayList<>(spec.objects(list));
        containers.add(live.isInit() ? Math.min(live.index(), containers.size()) : containers.size(), container);
        return spec.with(list, containers);
    }

    private void placement(PodSpec expected, boolean selectorIsStale) {
        for (JsonObject toleration : donor.specJson().objects("tolerations")) {
            Toleration live = Toleration.from(toleration);
            boolean byDefault = live.seconds() != null
                    && (live.key().equals(Taint.NOT_READY) || live.key().equals(Taint.UNREACHABLE));
            if (!byDefault && !expected.tolerations().contains(live)) {
                add(
                        "a toleration for " + (live.key().isEmpty() ? "every taint" : live.key()),
                        spec -> new PodSpec(spec).tolerations().contains(live)
                                ? spec
                                : spec.appending("tolerations", toleration));
            }
        }
        donor.spec().nodeSelector().forEach((key, value) -> {
            if (!selectorIsStale && !expected.nodeSelector().has(key)) {
                add(
                        "the nodeSelector " + key + "=" + value,
                        spec -> spec.edit("nodeSelector", selector -> selector.withDefault(key, value)));
            }
        });
    }
}
