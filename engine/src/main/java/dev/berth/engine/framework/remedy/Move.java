package dev.berth.engine.framework.remedy;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.framework.finding.Edit;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.framework.finding.Words;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One change that removes one obstacle.
 *
 * @param summary an imperative clause that starts in lower case
 * @param discards pods that never started and claims that never bound, to be deleted so that they are made again
 * @param before steps that come before those for the edits; {@code after} likewise
 * @param consents who must agree, and why
 * @param isEvident whether the user can have meant nothing else; only then is a move safe
 */
public record Move(
        String summary,
        Cost cost,
        List<Edit> edits,
        List<Key> discards,
        List<Step> before,
        List<Step> after,
        List<String> consents,
        boolean isEvident) {

    public static Move of(Cost cost, String summary, List<? extends Edit> edits) {
        return new Move(summary, cost, List.copyOf(edits), List.of(), List.of(), List.of(), List.of(), false);
    }

    public static Move of(Cost cost, String summary, Edit... edits) {
        return of(cost, summary, List.of(edits));
    }

    /** Creates an object with these fields. */
    public static Move creating(Key key, JsonObject fields) {
        return of(
                Cost.GRANT,
                "create " + Words.named(key),
                new Edit.Create(
                        key, key.kind().skeleton(key.namespace(), key.name()).withAll(fields)));
    }

    public static Move byHand(String summary, String instruction) {
        return outside(Cost.BY_HAND, summary, instruction);
    }

    /** A change outside the cluster whose effect berth has worked out. It cannot be played, and yet ranks by its cost. */
    public static Move outside(Cost cost, String summary, String instruction) {
        return of(cost, summary).then(List.of(new Step.Manual(instruction)));
    }

    boolean isOutside() {
        return isOnlyByHand() && cost != Cost.BY_HAND;
    }

    /** Several moves that are of use only together. */
    public static Move together(List<Move> moves) {
        Draft all = Draft.EMPTY.plus(moves);
        return new Move(
                String.join("; ", moves.stream().map(Move::summary).toList()),
                Collections.max(moves.stream().map(Move::cost).toList()),
                all.edits(),
                all.all(Move::discards),
                all.steps(Move::before),
                all.all(Move::after),
                all.all(Move::consents),
                moves.stream().allMatch(Move::isEvident));
    }

    public Move discarding(List<Key> keys) {
        return new Move(summary, cost, edits, joined(discards, keys), before, after, consents, isEvident);
    }

    public Move first(List<? extends Step> steps) {
        return new Move(summary, cost, edits, discards, joined(before, steps), after, consents, isEvident);
    }

    public Move then(List<? extends Step> steps) {
        return new Move(summary, cost, edits, discards, before, joined(after, steps), consents, isEvident);
    }

    /**
     * For a move that writes what was declared in another spelling, or changes nothing that was declared. A likely slip is
     * not evident, nor is any change of identity, privilege, hardware, amounts or data.
     */
    public Move evidentIf(boolean meansTheSame) {
        return new Move(summary, cost, edits, discards, before, after, consents, meansTheSame);
    }

    public Move evident() {
        return evidentIf(true);
    }

    /** {@code why} is a clause without its full stop. */
    public Move ifAgreedBy(Key owned, String why) {
        return ifAgreedBy("The owner of " + Words.named(owned), why);
    }

    public Move ifAgreedBy(String who, String why) {
        return new Move(
                summary,
                cost,
                edits,
                discards,
                before,
                after,
                joined(consents, List.of(who + " must agree: " + why + ".")),
                false);
    }

    /** Whether it leaves the cure to a person, so that no play can show the workload running. */
    boolean endsByHand() {
        return after.stream().anyMatch(Step.Manual.class::isInstance);
    }

    boolean isOnlyByHand() {
        return endsByHand() && edits.isEmpty() && discards.isEmpty() && before.isEmpty();
    }

    /** Whether this sets every field that the earlier move set, which leaves nothing of that one. */
    boolean overrides(Move earlier) {
        return !earlier.edits.isEmpty()
                && earlier.edits.stream()
                        .allMatch(edit -> edit instanceof Edit.Put old
                                && edits.stream()
                                        .anyMatch(mine -> mine instanceof Edit.Put put
                                                && put.object().equals(old.object())
                                                && put.place().equals(old.place())));
    }

    private static <T> List<T> joined(List<T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }
}
