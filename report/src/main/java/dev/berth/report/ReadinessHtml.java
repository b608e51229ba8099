package dev.berth.report;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** A chart of each workload's ready pods during a plan. */
final class ReadinessHtml {
    private static final String TITLE = "Ready pods over time";
    private static final int CHARTS_AT_FIRST = 4;
    /** A chart is this many units wide and high, and is stretched to its box. */
    private static final int SIZE = 1000;
    /** The first and last counts get a stretch of their own on either side. */
    private static final int MARGIN = 100;

    private static final int ROOM_FOR_A_TIME = 200;

    private ReadinessHtml() {}

    /** Those that fall furthest come first. */
    static void write(Html html, List<Plan.WorkloadChange> workloads) {
        List<Plan.WorkloadChange> changing = workloads.stream()
                .filter(change -> change.readiness().size() > 1)
                .sorted(Comparator.comparing((Plan.WorkloadChange change) -> change.stuck() == 0)
                        .thenComparingDouble(ReadinessHtml::shareKept))
                .toList();
        if (changing.isEmpty()) {
            return;
        }
        html.open("section.charts").element("h2", TITLE);
        TableHtml.writePaged(
                html, "table", TITLE, List.of("Workload", "Ready pods"), changing, CHARTS_AT_FIRST, (table, change) -> {
                    table.openName().text(Words.namedInFull(change.object())).close();
                    chart(table.openCell("td." + tone(change)), change).close();
                });
        html.element(
                        "p.note",
                        "The dashed line is the number wanted. Time is simulated and not to scale: a pod starts at once, so a real rollout takes longer.")
                .close();
    }

    /** The least that stays ready, of the pods that it has both before and after. */
    private static double shareKept(Plan.WorkloadChange change) {
        int kept = Math.min(change.readiness().get(0).pods(), Objects.requireNonNullElse(change.wanted(), 0));
        return kept == 0 ? 1 : (double) change.lowestReady() / kept;
    }

    private static String tone(Plan.WorkloadChange change) {
        if (change.stuck() > 0) {
            return "blocked";
        } else if (change.ready() == 0) {
            return "plain";
        }
        return shareKept(change) < 1 ? "risk" : "clear";
    }

    private static Html chart(Html html, Plan.WorkloadChange change) {
        List<Plan.Readiness> steps = change.readiness();
        int wanted = Objects.requireNonNullElse(change.wanted(), 0);
        int top = Math.max(
                wanted, steps.stream().mapToInt(Plan.Readiness::pods).max().orElseThrow());
        StringBuilder line = new StringBuilder("M0 " + y(steps.get(0).pods(), top));
        for (int i = 1; i < steps.size(); i++) {
            line.append('H')
                    .append(x(steps, i))
                    .append('V')
                    .append(y(steps.get(i).pods(), top));
        }
        line.append('H').append(SIZE);
        String words = steps.get(0).pods() + " before, " + change.lowestReady() + " at the lowest, "
                + (change.wanted() == null ? "then deleted" : change.ready() + " of " + wanted + " after");
        html.element("p", words)
                .open("div.chart", "aria-hidden", "true")
                .open("div.counts")
                .element("span", String.valueOf(top))
                .element("span", "0")
                .close()
                .open("svg", "viewBox", "0 0 " + SIZE + " " + SIZE, "preserveAspectRatio", "none")
                .element("path.area", "", "d", line + "V" + SIZE + "H0Z")
                .element("path.wanted", "", "d", "M0 " + y(wanted, top) + "H" + SIZE)
                .element("path.line", "", "d", line.toString())
                .close()
                .open("div.times");
        // From the right, so that the last moment always has its label.
        int free = SIZE;
        for (int i = steps.size() - 1; i > 0; i--) {
            String elapsed = Words.duration(steps.get(i).elapsed());
            if ((i == 1 || !elapsed.equals(Words.duration(steps.get(i - 1).elapsed()))) && x(steps, i) <= free) {
                html.element("span", "+" + elapsed, "style", "left:" + x(steps, i) * 100.0 / SIZE + "%");
                free = x(steps, i) - ROOM_FOR_A_TIME;
            }
        }
        return html.close().close();
    }

    /** Many steps share one moment, so half of the width goes to their order, and half to the time between them. */
    private static int x(List<Plan.Readiness> steps, int step) {
        int last = steps.size() - 1;
        double byOrder = last == 1 ? 0.5 : (step - 1.0) / (last - 1);
        Duration first = steps.get(1).elapsed();
        double span = steps.get(last).elapsed().minus(first).toMillis();
        double byTime =
                span == 0 ? byOrder : steps.get(step).elapsed().minus(first).toMillis() / span;
        return MARGIN + (int) Math.round((SIZE - 2 * MARGIN) * (byOrder + byTime) / 2);
    }

    private static int y(int pods, int top) {
        return SIZE - (int) ((long) SIZE * pods / top);
    }
}
