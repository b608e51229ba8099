package dev.berth.cli;

import picocli.CommandLine.Option;

/** The output options of the commands that run in CI. */
final class CiOutput {
    enum Format {
        TEXT,
        JSON,
        YAML,
        MARKDOWN,
        JUNIT,
        HTML,
        SARIF
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), json, yaml, markdown, junit, html or sarif.")
    private Format format = Format.TEXT;

    Format format() {
        return format;
    }
}
