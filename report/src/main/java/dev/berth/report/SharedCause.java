package dev.berth.report;

import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The findings of one cause, which a person reads as one: the first in full, and the others as a list. */
record SharedCause(List<Finding> findings) {
    private static final int MOST_ROWS = 12;
    private static final int MOST_NAMES = 40;

    static List<SharedCause> in(Report report) {
        return Finding.byCause(report.withoutRepeats().findings()).stream()
                .map(SharedCause::new)
                .toList();
    }

    Finding first() {
        return findings.get(0);
    }

    List<Finding> others() {
        return findings.subList(1, findings.size());
    }

    String title() {
        return "The same cause holds up " + others().size() + " more. The details and advice below the list are for "
                + Words.named(first().object()) + " alone.";
    }

    /** A line for the objects of which the same is said. */
    List<String> lines() {
        Map<String, List<Finding>> alike = Lists.groupBy(others(), Finding::headline);
        List<String> lines = new ArrayList<>();
        int unlisted = others().size();
        for (List<Finding> same : alike.values().stream().limit(MOST_ROWS).toList()) {
            List<String> names = same.stream()
                    .limit(MOST_NAMES)
                    .map(each -> Words.subject(each.object()))
                    .toList();
            String headline = same.get(0).headline();
            lines.add(Words.all(names) + (headline.equals(first().headline()) ? "" : ": " + headline));
            unlisted -= names.size();
        }
        if (unlisted > 0) {
            lines.add("and " + unlisted + " more; -o json lists all");
        }
        return lines;
    }

    /** The others' first fixes, where they have something to run that the first one's does not. */
    List<Finding> withOwnFix() {
        return others().stream()
                .filter(each -> !each.fixes().isEmpty()
                        && !ShellText.script(each.fixes().get(0).steps()).isEmpty())
                .toList();
    }
}
