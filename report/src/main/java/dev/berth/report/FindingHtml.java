package dev.berth.report;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Words;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One finding as a card: the cause, its chain, the nodes, then what to do. */
final class FindingHtml {
    private FindingHtml() {}

    /** Closed, a card is one line of an overview. Its id lets a link open it. */
    static void write(Html html, SharedCause shared, boolean open, Locations locations, Instant now) {
        Finding finding = shared.first();
        String status = finding.status().id();
        html.open("article." + status, "data-status", status, "id", id(finding))
                .openDetails("details", open)
                .open("summary")
                .element("span.status", status)
                .element(
                        "h3",
                        finding.summary()
                                + (shared.others().isEmpty()
                                        ? ""
                                        : " (and " + shared.others().size() + " more)"))
                .close();
        identity(html, finding, now);
        others(html, shared);
        chain(html, finding, locations);
        NodeGridHtml.write(html, finding.nodes());
        finding.advice().forEach(advice -> html.labelled("p.do", "Do", advice));
        finding.avoid().forEach(warning -> html.labelled("p.avoid", "Do not", warning));
        for (int i = 0; i < finding.fixes().size(); i++) {
            fix(html, i == 0 ? "Fix: " : "Or: ", finding.fixes().get(i), i == 0);
        }
        shared.withOwnFix()
                .forEach(other -> fix(
                        html,
                        "And for " + Words.named(other.object()) + ": ",
                        other.fixes().get(0),
                        true));
        html.close().close();
    }

    /** What a link to the finding names. */
    static String id(Finding finding) {
        return finding.code().id() + "/" + finding.object();
    }

    /** A page has room for all of them, and its filter finds them there. */
    private static void others(Html html, SharedCause shared) {
        if (!shared.others().isEmpty()) {
            html.element("p", shared.title()).open("ul");
            shared.others().forEach(other -> html.element("li", other.summary(), "id", id(other)));
            html.close();
        }
    }

    private static void identity(Html html, Finding finding, Instant now) {
        html.open("p.identity")
                .element("code.name", finding.object().toString())
                .text(" · ")
                .element("a", finding.code().id(), "href", "#" + id(finding), "title", "Link to this finding");
        Instant since = finding.since();
        if (since != null) {
            html.text(" · " + FindingText.age(since, now));
        }
        html.close();
    }

    /** One box for each object, holding its causes. It ends at the nodes if they were asked. */
    private static void chain(Html html, Finding finding, Locations locations) {
        Map<Key, List<Cause>> links = Lists.groupBy(finding.causes(), Cause::object);
        html.open("ol.chain", "aria-label", "Chain of causes");
        links.forEach((object, causes) -> {
            openLink(html, "li", object.kind().noun(), FindingText.name(object, finding));
            Set<String> cited = new HashSet<>();
            for (Cause cause : causes) {
                String location = locations.of(object, cause.field());
                cause(html, cause, location != null && cited.add(location) ? location : "");
            }
            html.close().close();
        });
        List<NodeGroup> groups = finding.nodes();
        if (!groups.isEmpty()
                && links.keySet().stream().noneMatch(key -> key.kind().equals(Kinds.NODE))) {
            openLink(html, "li.end", "nodes", NodeTableText.nodesBeyond(groups, 0) + " ruled out");
            html.element("p", "by the checks below").close().close();
        }
        html.close();
    }

    private static void openLink(Html html, String element, String noun, String name) {
        html.open(element)
                .open("div")
                .open("b")
                .element("small", noun)
                .text(" " + name)
                .close();
    }

    private static void cause(Html html, Cause cause, String location) {
        html.element("p", cause.detail() + (cause.observed() ? " (observed)" : ""));
        String place = (cause.field() + " " + location).strip();
        if (!place.isEmpty()) {
            html.element("code.faint", place);
        }
    }

    private static void fix(Html html, String label, Fix fix, boolean best) {
        html.openDetails(fix.proven() ? "details.fix.proven" : "details.fix", best)
                .open("summary")
                .element("b", label + fix.summary());
        for (String word : FixText.tags(fix)) {
            html.text(" ").element("span.tag." + word.replace(' ', '-'), word);
        }
        html.close();
        fix.notes().forEach(note -> html.element("p.faint", note));
        String script = ShellText.script(fix.steps());
        if (!script.isEmpty()) {
            copyable(html, script);
        }
        FixText.outsideScript(fix).forEach(instruction -> html.labelled("p", "By hand", instruction));
        html.close();
    }

    static void copyable(Html html, String text) {
        html.open("div.command").open("pre", "tabindex", "0").lines(text).close();
        html.element("button.copy", "Copy", "type", "button", "aria-live", "polite")
                .close();
    }
}
