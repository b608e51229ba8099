package dev.berth.engine.framework.simulation;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Names;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what controllers report into Event objects, folding repeats and long series as upstream's recorder does. */
final class Events {
    /** {@code type} is Normal or Warning. */
    record Notice(KubeObject subject, String component, String type, String reason, String message) {}

    private static final int DISTINCT_MESSAGES = 9;
    private static final int LONGEST_STEM = 236;
    private static final String COMBINED = "(combined from similar events): ";

    private Events() {}

    /** Events need no admission. Null where the server would refuse one: in a namespace that is going or gone. */
    static @Nullable Written record(Cluster cluster, Notice notice) {
        KubeObject subject = notice.subject();
        Namespace namespace = cluster.get(Kinds.NAMESPACE, subject.namespace());
        if (namespace == null
                ? subject.kind().isNamespaced() && cluster.coverage().simulated()
                : namespace.isTerminating()) {
            return null;
        }
        List<Event> similar = cluster.eventsAbout(subject);
        similar.removeIf(event -> !event.reason().equals(notice.reason()));
        Event earlier = Lists.find(similar, event -> event.message().equals(notice.message()));
        String message = notice.message();
        if (earlier == null && similar.size() >= DISTINCT_MESSAGES) {
            earlier = Lists.find(similar, event -> event.message().startsWith(COMBINED));
            message = COMBINED + message;
        }
        JsonObject event =
                earlier == null ? first(cluster, notice) : earlier.json().without("series");
        Transaction transaction = new Transaction(cluster);
        JsonObject counted = event.with("message", message)
                .with("count", event.number("count", earlier == null ? 0 : 1) + 1)
                .with("lastTimestamp", Times.format(cluster.now()));
        return transaction.commit(transaction.put(earlier, Kinds.EVENT, counted), List.of());
    }

    private static JsonObject first(Cluster cluster, Notice notice) {
        KubeObject subject = notice.subject();
        String now = Times.format(cluster.now());
        // Like upstream's, the names of one object's events sort by time.
        String serial =
                HexFormat.of().toHexDigits(cluster.now().getEpochSecond() * 1_000_000_000L + cluster.revision());
        String name = Names.cut(subject.name(), LONGEST_STEM) + "." + serial;
        Key key = Kinds.EVENT.key(subject.kind().isNamespaced() ? subject.namespace() : "default", name);
        JsonObject about = JsonObject.of(
                        "apiVersion",
                        subject.kind().apiVersion(),
                        "kind",
                        subject.kind().name(),
                        "name",
                        subject.name())
                .withAll(subject.metadata().only(List.of("namespace", "uid", "resourceVersion")));
        return Kinds.EVENT
                .skeleton(key.namespace(), name)
                .edit(
                        "metadata",
                        meta -> meta.with("uid", WritePath.uid(cluster, key)).with("creationTimestamp", now))
                .with("involvedObject", about)
                .with("type", notice.type())
                .with("reason", notice.reason())
                .with("source", JsonObject.of("component", notice.component()))
                .with("reportingComponent", notice.component())
                .with("reportingInstance", "")
                .with("eventTime", JsonNull.NULL)
                .with("firstTimestamp", now);
    }
}
