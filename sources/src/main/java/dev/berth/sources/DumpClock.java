package dev.berth.sources;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.plugins.controlplane.Lease;
import java.time.Instant;
import java.util.List;

/** A dump that records no time was taken, as far as anyone can tell, when the last thing in it happened. */
final class DumpClock {
    /** The time of a cluster that shows none. It is fixed, so that the same input gives the same output. */
    static final Instant UNDATED = Instant.ofEpochSecond(1_767_225_600);

    private static final List<String> STATUS_TIMES =
            List.of("startTime", "completionTime", "lastScheduleTime", "lastPhaseTransitionTime");
    private static final List<String> CONDITION_TIMES =
            List.of("lastTransitionTime", "lastUpdateTime", "lastHeartbeatTime", "lastProbeTime");
    private static final int USUAL_LENGTH = "2026-01-05T08:00:00Z".length();

    private Instant newest = Instant.EPOCH;
    private String newestText = "";

    /** The epoch if the objects showed no time at all. */
    Instant newest() {
        return newest;
    }

    void see(KubeObject object) {
        JsonObject metadata = object.metadata();
        see(metadata.string("creationTimestamp"));
        seeEach(metadata.array("managedFields"), List.of("time"));
        // A deletion's timestamp is the end of its grace period, which may lie ahead.
        Instant deadline = object.deletionDeadline();
        if (deadline != null) {
            see(deadline.minusSeconds(Math.max(0, metadata.integer("deletionGracePeriodSeconds", 0))));
        }
        if (object instanceof Event event) {
            see(event.lastSeen());
        }
        if (object instanceof Lease) {
            see(object.specJson().string("renewTime"));
        }
        JsonObject status = object.statusJson();
        for (String field : STATUS_TIMES) {
            see(status.string(field));
        }
        seeEach(status.array("conditions"), CONDITION_TIMES);
        for (Json container : status.array("containerStatuses")) {
            if (container instanceof JsonObject states) {
                see(states.object("state").object("running").string("startedAt"));
                see(states.object("state").object("terminated").string("finishedAt"));
                see(states.object("lastState").object("terminated").string("finishedAt"));
            }
        }
    }

    private void seeEach(JsonArray items, List<String> fields) {
        for (int i = 0; i < items.size(); i++) {
            for (int j = 0; j < fields.size() && items.get(i) instanceof JsonObject item; j++) {
                see(item.string(fields.get(j)));
            }
        }
    }

    /** Times in the usual form sort as text, which spares parsing a million of them. */
    private void see(String text) {
        boolean usual = text.length() == USUAL_LENGTH;
        Instant time = usual && text.compareTo(newestText) <= 0 ? null : Times.parse(text);
        if (time != null) {
            newestText = usual ? text : newestText;
            see(time);
        }
    }

    private void see(Instant time) {
        newest = time.isAfter(newest) ? time : newest;
    }
}
