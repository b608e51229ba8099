package dev.berth.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Ecosystem;
import dev.berth.engine.plugins.Standard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RoleTest {
    private static final Pattern WATCHED = Pattern.compile(
            "apiGroups: \\[\"?([^\\]\"]*)\"?]\\s+(?:resourceNames: \\S+\\s+)?resources:([^:]*)verbs: \\[[^\\]]*list, watch");

    @Test
    void theChartLetsGuardWatchWhatItMirrorsAndNoMore() throws IOException {
        List<String> allowed = new ArrayList<>();
        for (Matcher rule = WATCHED.matcher(Files.readString(Path.of("chart/templates/rbac.yaml"))); rule.find(); ) {
            String group = rule.group(1).isEmpty() ? "" : "." + rule.group(1);
            Pattern.compile("\\w+")
                    .matcher(rule.group(2))
                    .results()
                    .forEach(plural -> allowed.add(plural.group() + group));
        }

        assertThat(new Tallies(Standard.CONTROL_PLANE, Ecosystem.BUILT_IN, Clock.systemUTC())
                        .mirror()
                        .feeds())
                .extracting(spec -> spec.kind().qualifiedPlural())
                .containsExactlyInAnyOrderElementsOf(allowed);
    }
}
