package dev.berth.engine.analysis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.FailureRule;
import dev.berth.engine.framework.finding.Report;
import java.util.List;
import java.util.Map;

/**
 * What runs now and would not come back.
 *
 * @param newNodes by question, what an autoscaler would add in the trial that needs the most
 */
public record Audit(Report report, List<Check> checks, List<Key> examined, Map<Question, List<NewNodes>> newNodes) {
    public Audit judgedBy(FailureRule rule) {
        return new Audit(report.judgedBy(rule), checks, examined, newNodes);
    }

    /**
     * One question, asked of several things.
     *
     * @param notTried why it could not be asked; empty if it was
     * @param doubt why those that did not fail may yet; empty if nothing was left out
     * @param fatal for each object, all the nodes or zones with which it fails
     */
    public record Check(
            Question question, int tried, int failed, String notTried, String doubt, Map<Key, List<String>> fatal) {
        static Check of(Question question, int tried, int failed) {
            return new Check(question, tried, failed, "", "", Map.of());
        }

        static Check of(Question question, int tried, Map<Key, List<String>> fatal) {
            int failed = (int)
                    fatal.values().stream().flatMap(List::stream).distinct().count();
            return new Check(question, tried, failed, "", "", fatal);
        }

        static Check skipped(Question question, String why) {
            return new Check(question, 0, 0, why, "", Map.of());
        }

        Check doubted(String why) {
            return tried > failed ? new Check(question, tried, failed, notTried, why, fatal) : this;
        }
    }

    public enum Question {
        RESTART,
        NODE_LOSS,
        ZONE_LOSS,
        DRAIN,
        QUOTA,
        STORAGE
    }
}
