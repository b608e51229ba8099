package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.Location;
import dev.berth.engine.framework.finding.Words;
import dev.berth.sources.text.Lines;
import java.util.List;

/**
 * One object as it was read, and where.
 *
 * @param template the chart's file that it was rendered from, or empty
 */
record Entry(JsonObject json, String file, Lines lines, String template) {
    Entry with(JsonObject changed) {
        return new Entry(changed, file, lines, template);
    }

    /** Whether an API server stored it, as opposed to a person writing it. */
    boolean wasStored() {
        return !json.object("metadata").string("uid").isEmpty();
    }

    Location location(Lines at) {
        return new Location(file, at.line(), template);
    }

    String place(Lines at) {
        return location(at).toString();
    }

    /** A message about the field that these keys and indexes lead to. */
    String about(List<?> steps, String message) {
        Lines at = lines;
        for (Object step : steps) {
            at = step instanceof Integer index ? at.item(index) : at.field(step.toString());
        }
        String subject = (json.string("kind") + " " + json.object("metadata").string("name")).strip();
        return place(at) + ": " + (subject.isEmpty() ? "" : Words.shortened(subject, 300) + ": ") + message;
    }
}
