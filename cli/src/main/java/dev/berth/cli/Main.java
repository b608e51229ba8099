package dev.berth.cli;

import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.schema.Spelling;
import dev.berth.sources.BadInputException;
import dev.berth.sources.UnreadableClusterException;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command, and turns whatever goes wrong into a message and an exit status. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        HeadStart.begin();
        // picocli would otherwise look for converters and Groovy by reflection in every run.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");

        System.exit(run(Console.system(), args));
    }

    static int run(Console console, String... args) {
        return run(console, command -> {}, args);
    }

    /** Gives the command to {@code prepare} once its arguments are parsed, before it runs. */
    static int run(Console console, Consumer<CommandSpec> prepare, String... args) {
        int status;
        try {
            status = dispatch(console, prepare, args);
        } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            status = report(failure, console);
        }
        if (console.out().checkError()) {
            console.warn("could not write to standard output");
            return ExitCode.FAILED;
        }
        return status;
    }

    /** The command line with every command, for help and completion. */
    static CommandLine everything() {
        CommandLine root = root();
        for (String name : Commands.NAMES) {
            Subcommand command = Commands.create(name);
            if (command != null) {
                add(root, name, command);
            }
        }
        return root;
    }

    private static int dispatch(Console console, Consumer<CommandSpec> prepare, String[] args)
            throws IOException, InterruptedException {
        if (args.length > 0 && args[0].equals("help")) {
            return dispatch(
                    console, prepare, args.length > 1 ? new String[] {args[1], "--help"} : new String[] {"--help"});
        }
        Subcommand wanted = args.length == 0 ? null : Commands.create(args[0]);
        CommandLine root = wanted == null ? everything() : add(root(), args[0], wanted);
        root.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true).setOverwrittenOptionsAllowed(true);
        ParseResult parsed = root.parseArgs(args);
        ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        CommandLine line = chosen.commandSpec().commandLine();
        if (parsed.isVersionHelpRequested()) {
            console.out()
                    .println("berth " + version() + " (models Kubernetes 1." + Release.OLDEST + " to 1."
                            + Release.NEWEST + ")");
            return ExitCode.OK;
        }
        if (parsed.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
            line.setUsageHelpWidth(Math.max(80, console.width())).usage(console.out(), Ansi.OFF);
            return ExitCode.OK;
        }
        if (line.getCommand() instanceof Subcommand command) {
            prepare.accept(chosen.commandSpec());
            return command.run(console);
        }
        root.usage(console.err(), Ansi.OFF);
        return ExitCode.BAD_INPUT;
    }

    private static CommandLine root() {
        CommandSpec spec = CommandSpec.create().name("berth");
        spec.usageMessage()
                .description("Says why a Kubernetes workload has no place to run, and proves a safe fix.")
                .footer("%nExamples:", "  berth why -A", "  berth why --from dump.yaml", "  berth COMMAND --help");
        spec.addOption(help());
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        return new CommandLine(spec);
    }

    private static CommandLine add(CommandLine root, String name, Subcommand command) {
        CommandLine line = new CommandLine(command);
        if (line.getCommandSpec().findOption("--help") == null) {
            line.getCommandSpec().addOption(help());
        }
        line.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        return root.addSubcommand(name, line);
    }

    private static OptionSpec help() {
        return OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build();
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    private static void suggest(UnmatchedArgumentException unknown, Console console) {
        CommandSpec command = unknown.getCommandLine().getCommandSpec();
        String typed = unknown.getUnmatched().isEmpty()
                ? ""
                : unknown.getUnmatched().get(0).split("=", -1)[0];
        String meant = Spelling.nearest(
                typed, (unknown.isUnknownOption() ? command.optionsMap() : command.subcommands()).keySet());
        if (meant != null) {
            console.err().println("Did you mean '" + command.qualifiedName() + " " + meant + "'?");
        }
    }

    /** The value of an option that berth lacks may be a secret, as that of kubectl's {@code --token} is. */
    private static String withoutValues(ParameterException usage) {
        if (usage instanceof UnmatchedArgumentException unknown) {
            for (String word : unknown.getUnmatched()) {
                if (word.startsWith("--")) {
                    return "Unknown option: '" + word.split("=", -1)[0] + "'";
                }
            }
        }
        return String.valueOf(usage.getMessage());
    }

    private static int report(Throwable failure, Console console) {
        if (failure instanceof ParameterException usage) {
            console.warn(withoutValues(usage));
            if (usage instanceof UnmatchedArgumentException unknown) {
                suggest(unknown, console);
            }
            console.err()
                    .println("See '" + usage.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
            return ExitCode.BAD_INPUT;
        }
        if (failure instanceof BadInputException bad) {
            bad.problems().forEach(console::warn);
            return ExitCode.BAD_INPUT;
        }
        if (failure instanceof InvalidValueException || failure instanceof UnreadableClusterException) {
            console.warn(String.valueOf(failure.getMessage()));
            return failure instanceof InvalidValueException ? ExitCode.BAD_INPUT : ExitCode.FAILED;
        }
        console.warn("failed: " + failure + " (set BERTH_DEBUG=1 for a stack trace)");
        if (console.environment().containsKey("BERTH_DEBUG")) {
            failure.printStackTrace(console.err());
        }
        return ExitCode.FAILED;
    }
}
