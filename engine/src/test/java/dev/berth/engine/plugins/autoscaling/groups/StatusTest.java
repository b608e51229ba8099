package dev.berth.engine.plugins.autoscaling.groups;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest {
    private static final Instant PROBED = Instant.parse("2026-01-05T12:00:00Z");

    private static Status expected(String error) {
        return new Status(
                true,
                false,
                PROBED,
                List.of(
                        new Status.Group(
                                "https://x/zones/z/instanceGroups/a",
                                1,
                                7,
                                4,
                                3,
                                1,
                                1,
                                true,
                                "Backoff",
                                PROBED.minusSeconds(60),
                                error),
                        new Status.Group("b", 0, 2, 0, 0, 0, 0, false, "NoActivity", null, "")));
    }

    @Test
    void readsTheText() {
        assertThat(Status.parse("""
                Cluster-autoscaler status at 2026-01-05 12:00:00.546750398 +0000 UTC:
                Cluster-wide:
                  Health:      Unhealthy (ready=2 unready=9 (resourceUnready=0) notStarted=0 longNotStarted=0 registered=11 longUnregistered=0)
                               LastProbeTime:      2026-01-05 13:00:00.408724799 +0100 CET m=+48988.192673876
                  ScaleUp:     NoActivity (ready=7 registered=7)

                NodeGroups:
                  Name:        https://x/zones/z/instanceGroups/a
                  Health:      Healthy (ready=2 unready=0 (resourceUnready=0) notStarted=1 longNotStarted=0 registered=3 longUnregistered=1 cloudProviderTarget=4 (minSize=1, maxSize=7))
                               LastTransitionTime: 2026-01-01 00:00:00.0 +0000 UTC m=+1.0
                  ScaleUp:     Backoff (ready=2 cloudProviderTarget=4)
                               LastTransitionTime: 2026-01-05 11:59:00.1 +0000 UTC m=+10.7

                  Name:        b
                  Health:      Unhealthy (ready=0 registered=0 cloudProviderTarget=0 (minSize=0, maxSize=2))
                  ScaleUp:     NoActivity (ready=0 cloudProviderTarget=0)
                               LastTransitionTime: 0001-01-01 00:00:00 +0000 UTC
                """)).isEqualTo(expected(""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void readsTheYaml(String lineEnd) {
        assertThat(Status.parse("""
                time: 2026-01-05 12:00:00.558615784 +0000 UTC
                autoscalerStatus: Running
                clusterWide:
                  health:
                    status: Unhealthy
                    lastProbeTime: "2026-01-05T12:00:00Z"
                nodeGroups:
                - name: https://x/zones/z/instanceGroups/a
                  health:
                    status: Healthy
                    nodeCounts:
                      registered:
                        total: 3
                        notStarted: 1
                        unready:
                          total: 9
                      longUnregistered: 1
                    cloudProviderTarget: 4
                    minSize: 1
                    maxSize: 7
                  scaleUp:
                    status: Backoff
                    backoffInfo:
                      errorCode: QUOTA_EXCEEDED
                      errorMessage: 'Quota ''CPUS'' exceeded.
                        Limit: 24.0'
                    lastTransitionTime: "2026-01-05T11:59:00Z"
                - health:
                    maxSize: 2
                    status: Unhealthy
                  name: b
                  scaleUp:
                    status: NoActivity
                    lastTransitionTime: null
                """.replace("\n", lineEnd)))
                .isEqualTo(expected("QUOTA_EXCEEDED: Quota 'CPUS' exceeded. Limit: 24.0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "cmVkYWN0ZWQ=", "nodeGroups:\n- name: a\n", "- - :\n\t:"})
    void findsNoGroupInOtherText(String text) {
        assertThat(Status.parse(text).groups()).isEmpty();
    }
}
