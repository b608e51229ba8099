package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Admission for the requests that no {@code AdmissionPlugin} sees: deletions, evictions, bindings and writes of a status. */
public interface RequestCheck extends Plugin {
    /** Gives the warnings, or throws {@link ApiException}. The cluster is the one that the request was made to. */
    List<String> check(Write write, Cluster cluster);

    static boolean covers(Write write) {
        return write.removes()
                || write.subresource().equals(Write.BINDING)
                || write.subresource().equals(Write.STATUS);
    }

    /** What the first check that refuses it has against it. */
    static List<Refusal> refusals(Write write, Cluster cluster) {
        try {
            cluster.plugins(RequestCheck.class).forEach(check -> check.check(write, cluster));
            return List.of();
        } catch (ApiException refused) {
            return refused.refusals();
        }
    }

    /** The outcome of a user's request with the warnings of every check, if none refuses. */
    static Written passed(Cluster before, Written written) {
        return passed(before, written, true);
    }

    static Written passed(Cluster before, Written written, boolean byUser) {
        Write write = Write.of(written, byUser);
        if (write == null || !covers(write)) {
            return written;
        }
        List<String> warnings = new ArrayList<>(written.warnings());
        before.plugins(RequestCheck.class).forEach(check -> warnings.addAll(check.check(write, before)));
        return new Written(written.cluster(), written.object(), written.changes(), warnings, written.subresource());
    }
}
