package dev.berth.engine.framework.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts complaints over nodes, and words them as kube-scheduler does. */
public final class Histogram {
    private final Map<String, int[]> counts = new HashMap<>();

    public void add(String complaint, int nodes) {
        if (nodes > 0) {
            counts.computeIfAbsent(complaint, unused -> new int[1])[0] += nodes;
        }
    }

    /** The entries sort as text, so 10 comes before 2. */
    public String sentence(int nodes) {
        List<String> entries = new ArrayList<>();
        counts.forEach((complaint, count) -> entries.add(count[0] + " " + complaint));
        entries.sort(null);
        return sentence(nodes, String.join(", ", entries));
    }

    public static String sentence(int nodes, String why) {
        return "0/" + nodes + " nodes are available: " + why + ".";
    }
}
