package dev.berth.cli;

import dev.berth.sources.BadInputException;
import dev.berth.sources.UnreadableClusterException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "mcp",
        description =
                "Answer an assistant over standard input and output, as a Model Context Protocol server. It only reads.",
        footer = {
            "%nExamples:",
            "  berth mcp --context staging    a cluster of the kubeconfig",
            "  berth mcp --from cluster.json  a dump, read again when it changes"
        })
final class McpCommand implements Subcommand {
    @Mixin
    private ClusterOptions source = new ClusterOptions();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace of a question that names none (default: all).")
    private @Nullable String namespace;

    @Override
    public int run(Console console) throws InterruptedException {
        if (source.files().contains("-")) {
            throw new BadInputException("standard input carries the protocol: give a file in place of -");
        }
        try (WarmCluster cluster = new WarmCluster(source, console, namespace)) {
            McpSession session = McpSession.start(console, new McpTools(cluster, console, namespace));
            try {
                cluster.now();
            } catch (UnreadableClusterException failure) {
                // A login or a VPN may mend it, and until then each question gets this as its answer.
                console.warn(String.valueOf(failure.getMessage()));
            }
            session.awaitEnd();
        }
        return ExitCode.OK;
    }
}
