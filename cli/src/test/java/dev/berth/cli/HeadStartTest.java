package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import org.junit.jupiter.api.Test;

class HeadStartTest {
    @Test
    void itsPodIsScheduled() {
        assertThat(HeadStart.playOnePod().list(Kinds.POD))
                .extracting(Pod::nodeName)
                .containsExactly("a");
    }
}
