package dev.berth.engine.framework.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays the writes under recordings/admission, and expects the real API server's answers. */
class RecordedAdmissionTest {
    /** What the server draws at random or reads from a clock. */
    private static final Pattern CHANCE = Pattern.compile(String.join(
            "|",
            "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            "\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z",
            "(?<=kube-api-access-)\\w{5}",
            "(?<=\"resourceVersion\":\")\\d+",
            "(?<=\"nodePort\":)\\d+",
            "10\\.96\\.\\d+\\.\\d+"));

    static List<Named<JsonObject>> cases() throws IOException {
        List<Named<JsonObject>> cases = new ArrayList<>();
        for (Path file : Fixtures.recordings("admission")) {
            for (String line : file.toString().endsWith(".jsonl") ? Files.readAllLines(file) : List.<String>of()) {
                JsonObject recorded = JsonText.parseObject(line);
                cases.add(Named.of(recorded.string("case"), recorded));
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void answersAsKubernetesDid(JsonObject recorded) {
        JsonObject expected = recorded.object("answer");
        try {
            Written written = play(Fixtures.configured(Standard.CONTROL_PLANE, recorded), recorded.objects("steps"));
            assertThat(steady(written.object().json())).isEqualTo(steady(expected));
            assertThat(written.warnings()).containsExactlyInAnyOrderElementsOf(recorded.strings("warnings"));
        } catch (ApiException refusal) {
            assertThat(steady(refusal.getMessage())).isEqualTo(steady(expected.string("message")));
            assertThat(steady(withoutRepeats(refusal.toStatus()))).isEqualTo(steady(withoutRepeats(expected)));
        }
    }

    private static Written play(ControlPlane plane, List<JsonObject> steps) {
        Written last = WritePath.create(
                Cluster.empty(plane).withCoverage(Coverage.SIMULATED).at(Fixtures.NOW),
                Kinds.view(steps.get(0).object("create")));
        for (JsonObject step : steps.subList(1, steps.size())) {
            String verb = step.keyAt(0);
            last = switch (verb) {
                case "create" -> WritePath.create(last.cluster(), Kinds.view(step.object(verb)));
                case "update" -> WritePath.update(last.cluster(), changed(last.object(), step.object(verb)));
                case "status" -> WritePath.updateStatus(last.cluster(), changed(last.object(), step.object(verb)));
                default -> WritePath.resize(last.cluster(), Kinds.POD.cast(changed(last.object(), step.object(verb))));
            };
        }
        return last;
    }

    private static KubeObject changed(KubeObject stored, JsonObject patch) {
        return stored.kind().view(patched(stored.json(), patch));
    }

    /** As the recorder applies a patch: by merging, where a map with whole numbers for keys patches items of a list. */
    private static JsonObject patched(JsonObject base, JsonObject patch) {
        JsonObject result = base;
        for (String key : patch.keys()) {
            result = result.with(
                    key, patch.has(key) ? patched(base.get(key), Objects.requireNonNull(patch.get(key))) : null);
        }
        return result;
    }

    private static Json patched(@Nullable Json base, Json patch) {
        if (!(patch instanceof JsonObject fields)) {
            return patch;
        }
        if (base instanceof JsonArray items) {
            return JsonArray.of(IntStream.range(0, items.size())
                    .mapToObj(i -> patched(items.get(i), fields.object(Integer.toString(i))))
                    .toList());
        }
        return patched(base instanceof JsonObject object ? object : JsonObject.EMPTY, fields);
    }

    /** Upstream runs some rules twice. Its message tells each fault once, and its list of causes does not. */
    private static JsonObject withoutRepeats(JsonObject status) {
        return status.edit(
                "details",
                details -> details.has("causes")
                        ? details.with(
                                "causes",
                                details.objects("causes").stream().distinct().toList())
                        : details);
    }

    private static String steady(Object text) {
        return CHANCE.matcher(text.toString()).replaceAll("*");
    }
}
