package dev.berth.engine.framework.remedy;

import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Obstacle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The moves that could clear some findings. Each candidate is a list of moves to be made together. */
public final class Candidates {
    /** The wait is by design, berth cannot tell, or the remedy is not to make a planned change. */
    private static final Set<Code> WITHOUT_REMEDY = EnumSet.of(
            Code.PREEMPTION_PENDING,
            Code.QUEUED,
            Code.NOT_YET_SCHEDULED,
            Code.SCALE_UP_PENDING,
            Code.WAITING_FOR_CONSUMER,
            Code.BINDING_PENDING,
            Code.INCOMPLETE_INPUT,
            Code.NOT_MODELLED,
            Code.CONTROL_PLANE_DOWN,
            Code.NAMESPACE_TERMINATING,
            Code.WORKLOAD_TERMINATING,
            Code.DATA_DELETED,
            Code.DEPENDS_ON_TIE,
            Code.NEVER_RESTS,
            Code.UPGRADE_BREAKS,
            Code.NO_CONTROLLER);

    private final Situation situation;
    private final @Nullable Template template;
    private final List<List<Move>> found = new ArrayList<>();

    private Candidates(Situation situation) {
        this.situation = situation;
        this.template = Template.of(situation.cluster(), situation.subject());
    }

    static boolean mayExistFor(Finding finding) {
        return (finding.code() == Code.APPLY_REFUSED || finding.code() == Code.DRAIN_BLOCKED)
                ? !finding.obstacles().isEmpty()
                : !WITHOUT_REMEDY.contains(finding.code());
    }

    static List<List<Move>> of(Situation situation, List<Finding> findings, boolean isFirstRound) {
        Candidates candidates = new Candidates(situation);
        findings.forEach(candidates::forFinding);
        if (findings.size() > 1) {
            // A step by hand ends a search, so it must answer the last thing in the way.
            candidates.found.removeIf(moves -> moves.stream().anyMatch(Move::endsByHand));
        }
        if (isFirstRound && findings.get(0).isBlocked()) {
            candidates.each(WorkloadMoves.fewerReplicas(situation));
        }
        return candidates.found;
    }

    private void forFinding(Finding finding) {

        finding.obstacles().stream().limit(Remedy.MOST_OBSTACLES).forEach(obstacle -> forObstacle(obstacle, finding));
        situation
                .cluster()
                .plugins(Remedy.class)
                .forEach(remedy -> found.addAll(remedy.candidates(situation, finding)));
        if (template != null) {
            each(WorkloadMoves.of(situation, template, finding));
        }
    }

    private void forObstacle(Obstacle obstacle, Finding finding) {
        if (obstacle instanceof Obstacle.Refused refused && finding.code() == Code.APPLY_REFUSED) {
            found.addAll(new AdmissionMoves(situation, Template.of(refused.wanted()), refused).allAtOnce());
        } else if (template != null && obstacle instanceof Obstacle.Unplaceable unplaceable) {
            found.addAll(new PlacementMoves(situation, template, unplaceable, finding).all());
        } else if (template != null && obstacle instanceof Obstacle.Refused refused) {
            found.addAll(new AdmissionMoves(situation, template, refused).all());
        }
    }

    private void each(List<Move> alternatives) {
        alternatives.forEach(move -> found.add(List.of(move)));
    }

    /** One move for each of several obstacles: the cheapest of each, and then each other choice in turn. */
    public static List<List<Move>> combinations(List<List<Move>> choices) {
        if (choices.isEmpty() || choices.stream().anyMatch(List::isEmpty)) {
            return List.of();
        }
        List<Move> cheapest = choices.stream()
                .map(moves -> Collections.min(moves, Comparator.comparing(Move::cost)))
                .toList();
        List<List<Move>> all = new ArrayList<>(List.of(cheapest));
        for (int i = 0; i < choices.size(); i++) {
            for (Move other : choices.get(i)) {
                List<Move> varied = new ArrayList<>(cheapest);
                if (!varied.set(i, other).equals(other)) {
                    all.add(varied);
                }
            }
        }
        return all;
    }
}
