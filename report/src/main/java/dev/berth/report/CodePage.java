package dev.berth.report;

import dev.berth.engine.core.json.Shipped;
import dev.berth.engine.framework.finding.Code;
import dev.berth.report.Terminal.Style;
import java.util.List;
import java.util.stream.Stream;

/** A finding code's page: what it means, what to do, and an example that a test runs. */
public record CodePage(String markdown) {
    private static final String FENCE = "```";

    public static CodePage of(Code code) {
        return new CodePage(Shipped.text(CodePage.class, "/codes/" + code.id() + ".md"));
    }

    /** Its first sentence. */
    public String gist() {
        return markdown.split("\n\n")[1].replace('\n', ' ').split("(?<=\\.) ")[0];
    }

    /** The example's file, which {@link #arguments} names example.yaml. */
    public String example() {
        return fenced("yaml");
    }

    /** The example's command, without the word berth, with {@code file} for the example's file. */
    public List<String> arguments(String file) {
        return Stream.of(fenced("sh").strip().split(" "))
                .skip(1)
                .map(word -> word.equals("example.yaml") ? file : word)
                .toList();
    }

    private String fenced(String language) {
        int start = markdown.indexOf('\n', markdown.indexOf(FENCE + language + "\n")) + 1;
        return markdown.substring(start, markdown.indexOf(FENCE, start));
    }

    public void print(Terminal terminal) {
        String[] parts = markdown.split("(?m)^" + FENCE + "\\w*\n");
        for (int i = 0; i < parts.length; i++) {
            if (i % 2 == 1) {
                terminal.blank();
                parts[i].lines().forEach(line -> terminal.verbatim(4, Style.PLAIN, line.isEmpty() ? " " : line));
                continue;
            }
            for (String paragraph : parts[i].strip().split("\n\n")) {
                boolean isTitle = paragraph.startsWith("# ");
                if (!paragraph.isEmpty()) {
                    terminal.blank()
                            .paragraph(
                                    0,
                                    isTitle ? Style.BOLD : Style.PLAIN,
                                    paragraph.substring(isTitle ? 2 : 0).replace('\n', ' '));
                }
            }
        }
    }
}
