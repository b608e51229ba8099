package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.state.Plugin;

/** Looks at one workload or bare pod as a whole. Examiners take turns, and each sees what the earlier ones entered. */
public interface SubjectExaminer extends Plugin {
    /** The user has {@code asked} for a subject by naming it, and then hears even of what is idle by design. */
    void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger);

    /** Whether it is also asked about a workload that is being deleted, and so wants no pods. */
    default boolean examinesDeleted() {
        return false;
    }
}
