package dev.berth.engine.plugins.podsecurity;

import java.util.Map;
import java.util.function.IntPredicate;

/** The sysctls that every kubelet sets for a pod, and that the baseline standard therefore allows. */
public final class Sysctls {
    /** Each with the minor release that first allowed it. */
    private static final Map<String, Integer> SAFE = Map.ofEntries(
            Map.entry("kernel.shm_rmid_forced", 0),
            Map.entry("net.ipv4.ip_local_port_range", 0),
            Map.entry("net.ipv4.ip_unprivileged_port_start", 0),
            Map.entry("net.ipv4.ping_group_range", 0),
            Map.entry("net.ipv4.tcp_syncookies", 0),
            Map.entry("net.ipv4.ip_local_reserved_ports", 27),
            Map.entry("net.ipv4.tcp_fin_timeout", 29),
            Map.entry("net.ipv4.tcp_keepalive_intvl", 29),
            Map.entry("net.ipv4.tcp_keepalive_probes", 29),
            Map.entry("net.ipv4.tcp_keepalive_time", 29),
            Map.entry("net.ipv4.tcp_rmem", 32),
            Map.entry("net.ipv4.tcp_wmem", 32),
            Map.entry("net.ipv4.tcp_notsent_lowat", 37),
            Map.entry("net.ipv4.tcp_slow_start_after_idle", 37));

    private Sysctls() {}

    public static boolean isSafe(String name, IntPredicate isAtLeast) {
        return SAFE.containsKey(name) && isAtLeast.test(SAFE.get(name));
    }
}
