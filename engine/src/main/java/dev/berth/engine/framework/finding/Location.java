package dev.berth.engine.framework.finding;

/**
 * A place in the user's files.
 *
 * @param line 0 if it is not known
 * @param template the chart's file that it was rendered from, or empty
 */
public record Location(String file, int line, String template) {
    /** What stands for the file of an object that was piped in. */
    public static final String STANDARD_INPUT = "<stdin>";

    /** False for a stream, such as standard input or what Kustomize built, whose name is in angle brackets. */
    public boolean isInFile() {
        return !file.startsWith("<") && !file.startsWith("/dev/");
    }

    /** {@code FILE:LINE}, with the chart's file if there is one. */
    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + (template.isEmpty() ? "" : " (" + template + ")");
    }
}
