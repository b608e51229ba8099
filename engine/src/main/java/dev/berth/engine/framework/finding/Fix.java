package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Lists;
import java.util.List;

/**
 * A change that would clear a finding.
 *
 * @param proven whether its steps were played on a fork, where the workload then ran and nothing got worse
 * @param safe whether it changes only the user's own stuck workload, to the only thing that can have been meant
 * @param edits what it changes in the objects' manifests, to be applied in order
 * @param notes what the proof showed or why there is none, who must agree, and where the change belongs
 * @param assumptions what its trial assumed; any of them leaves it unproven
 */
public record Fix(
        String summary,
        boolean proven,
        boolean safe,
        List<Edit> edits,
        List<Step> steps,
        List<String> notes,
        Assumptions assumptions) {
    public Fix withNote(String note) {
        return new Fix(summary, proven, safe, edits, steps, Lists.plus(notes, note), assumptions);
    }
}
