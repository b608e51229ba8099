package dev.berth.cli;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.plugins.Standard;
import java.util.concurrent.CountDownLatch;

/** Has another core build the plugins and read the tables, while the main thread parses arguments and input. */
final class HeadStart {
    private final CountDownLatch pluginsBuilt = new CountDownLatch(1);

    HeadStart() {
        Thread thread = new Thread(this::load, "berth-head-start");
        thread.setDaemon(true);
        thread.start();
    }

    private void load() {
        try {
            var unused = Standard.CONTROL_PLANE;
        } finally {
            pluginsBuilt.countDown();
        }
        var unused = Kept.in(JsonObject.EMPTY);
    }

    /** The kinds and plugins refer to each other, so two threads that initialised their classes could deadlock. */
    void awaitPlugins() {
        try {
            pluginsBuilt.await();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}
