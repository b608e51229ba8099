package dev.berth.report;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Report;
import java.util.List;

/** How much of a report its text shows. */
public enum Detail {
    FULL,
    /** Of more than a few findings, only the worst has its causes and its fix. Each other cause gets a line. */
    BRIEF;

    private static final int FEW = 3;

    boolean abridges(Report report) {
        return this == BRIEF && report.withoutRepeats().findings().size() > FEW;
    }

    /** The findings whose fixes the text would show. */
    public List<Finding> withFixes(Report report) {
        if (!abridges(report)) {
            return report.findings();
        }
        Key worst = SharedCause.in(report).get(0).first().object();
        return report.findings().stream()
                .filter(finding -> finding.object().equals(worst))
                .toList();
    }
}
