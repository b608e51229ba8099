package dev.berth.engine.framework.finding;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One link in the chain from a workload down to the field at fault.
 *
 * @param field a path from the object's root, such as {@code spec.template.spec.containers[0].resources}; may be empty
 * @param observed true if the cluster said so and berth did not derive it
 */
public record Cause(Key object, String field, String detail, boolean observed) {
    private static final int MOST_CAUSES = 12;
    private static final int ROOM = 3300;
    private static final int LONGEST_ON_SCREEN = 700;

    public Cause(Key object, String field, String detail) {
        this(object, field, detail, false);
    }

    /** A cause that lies in no one field of the object. */
    public Cause(Key object, String detail) {
        this(object, "", detail);
    }

    /** The detail for a screen. */
    public String brief() {
        return Words.abridged(detail, LONGEST_ON_SCREEN);
    }

    /** As many as a finding has room for. Long details stay whole as far as the room that is left allows. */
    public static List<Cause> chain(Key subject, Collection<Cause> causes) {
        List<Cause> kept = new ArrayList<>();
        int room = ROOM;
        for (Cause cause : causes) {
            int size = sizeInJson(cause.brief())
                    + cause.field.length()
                    + cause.object.toString().length();
            if (size > room || kept.size() == MOST_CAUSES) {
                break;
            }
            room -= size;
            kept.add(cause);
        }
        List<Cause> chain = new ArrayList<>();
        for (Cause cause : kept) {
            if (cause.detail.length() <= LONGEST_ON_SCREEN) {
                chain.add(cause);
                continue;
            }
            room += sizeInJson(cause.brief());
            String detail = cause.within(room);
            room -= sizeInJson(detail);
            chain.add(new Cause(cause.object, cause.field, detail, cause.observed));
        }
        if (kept.size() < causes.size()) {
            chain.add(new Cause(subject, "and " + Words.count(causes.size() - kept.size(), "further cause")));
        }
        return List.copyOf(chain);
    }

    private String within(int room) {
        for (int longest = room; longest > LONGEST_ON_SCREEN; longest = longest * 9 / 10) {
            String text = Words.abridged(detail, longest);
            if (sizeInJson(text) <= room) {
                return text;
            }
        }
        return brief();
    }

    private static int sizeInJson(String text) {
        return Json.of(text).toString().length();
    }
}
