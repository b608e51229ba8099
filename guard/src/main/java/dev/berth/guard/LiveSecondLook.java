package dev.berth.guard;

import dev.berth.engine.analysis.guard.Tally;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.sources.live.Feed;
import dev.berth.sources.live.LiveFeed;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One apply may raise a quota, create a service account or shrink another workload milliseconds before the write
 * under review. So before guard objects, it lets the watches catch up, and reads what decides from the API server.
 */
record LiveSecondLook(Tallies tallies, LiveFeed feed) implements Judge.SecondLook {
    private static final Duration CATCH_UP = Duration.ofMillis(100);

    @Override
    public Tally at(String namespace, Set<Key> objects) throws InterruptedException {
        Thread.sleep(CATCH_UP.toMillis());
        Tally tally = tallies.now();
        for (Kind<?> kind : List.of(Kinds.QUOTA, Kinds.LIMIT_RANGE)) {
            Map<Key, KubeObject> live = new HashMap<>();
            feed.list(Feed.of(kind, namespace)).objects().forEach(object -> live.put(object.key(), object));
            for (KubeObject mirrored : tally.cluster().list(kind, namespace)) {
                tally = live.containsKey(mirrored.key()) ? tally : tally.without(mirrored.key());
            }
            for (KubeObject object : live.values()) {
                tally = tally.with(object);
            }
        }
        for (Key key : Stream.concat(Stream.of(Kinds.NAMESPACE.key("", namespace)), objects.stream())
                .toList()) {
            KubeObject live = feed.get(key);
            tally = live == null ? tally.without(key) : tally.with(live);
        }
        return tally;
    }
}
