package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.controller.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes of one request. Each takes the cluster's next revision as its resource version. */
final class Transaction {
    private final List<Change> changes = new ArrayList<>(2);
    private Cluster cluster;

    Transaction(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Stores the tree in the place of {@code before}, unless they are equal. */
    KubeObject put(@Nullable KubeObject before, Kind<?> kind, JsonObject json) {
        if (before != null && before.json().equals(json)) {
            return before;
        }
        KubeObject after = nextVersion(kind, json);
        cluster = cluster.with(after);
        changes.add(new Change(before, after));
        return after;
    }

    /** A removed object carries the version of its removal, by which watchers resume. */
    KubeObject remove(Kind<?> kind, JsonObject lastState) {
        KubeObject last = nextVersion(kind, lastState);
        cluster = cluster.without(last.key());
        changes.add(new Change(last, null));
        return last;
    }

    void charge(Review review) {
        review.charged().forEach(limit -> put(cluster.get(limit.key()), limit.kind(), limit.json()));
    }

    Written commit(KubeObject object, List<String> warnings) {
        return new Written(cluster, object, changes, warnings);
    }

    private KubeObject nextVersion(Kind<?> kind, JsonObject json) {
        cluster = cluster.withRevision(cluster.revision() + 1);
        return kind.view(json.withIn("metadata", "resourceVersion", Long.toString(cluster.revision())));
    }
}
