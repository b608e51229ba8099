package dev.berth.sources;

import dev.berth.engine.framework.finding.Location;
import dev.berth.sources.text.TextReader;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Reads every file behind one path: a file, standard input, a folder or a tar archive, with or without gzip. */
final class InputFiles {
    private static final Pattern READABLE =
            Pattern.compile("(?i).*\\.((ya?ml|json|jsonl|ndjson)(\\.gz)?|tar\\.gz|tgz)");
    private static final int TAR_HEADER = 512;

    private final TextReader reader;
    private final Remarks remarks;
    private final List<InputFile> read = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    InputFiles(TextReader reader, Remarks remarks) {
        this.reader = reader;
        this.remarks = remarks;
    }

    static String nameOf(String path) {
        return path.equals("-") ? Location.STANDARD_INPUT : path;
    }

    List<InputFile> files() {
        return read;
    }

    /** The files that were not opened, since their names rule them out. */
    List<String> skipped() {
        return skipped;
    }

    void read(String path, InputStream stdin) {
        read(path, stdin, nameOf(path));
    }

    void read(String path, InputStream stdin, String name) {
        try {
            if (path.equals("-")) {
                readStream(name, "", stdin);
            } else if (path.isEmpty()) {
                remarks.error("a path is empty: is a shell variable unset?");
            } else if (path.matches("https?://.*")) {
                remarks.error(path
                        + ": berth does not download files; pipe it in, as with `curl -fsSL URL |` and the path -");
            } else if (Files.isDirectory(Path.of(path))) {
                readFolder(Path.of(path));
            } else {
                readFile(Path.of(path), "");
            }
        } catch (IOException | InvalidPathException e) {
            remarks.error(name + ": " + FileFailures.describe(e));
        }
    }

    /** The file, or nothing if it cannot be read. */
    static List<InputFile> of(Path file) {
        InputFiles found = new InputFiles(new TextReader(), new Remarks());
        found.read(file.toString(), InputStream.nullInputStream());
        return found.files();
    }

    /** The files that {@link #read} may open. */
    static List<Path> behind(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        return new InputFiles(new TextReader(), new Remarks())
                .filesIn(path).stream()
                        .filter(file -> isWanted(file.toString().replace('\\', '/')))
                        .toList();
    }

    private SortedSet<Path> filesIn(Path folder) throws IOException {
        SortedSet<Path> found = new TreeSet<>();
        Files.walkFileTree(
                folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                        boolean hidden = !inner.equals(folder)
                                && inner.getFileName().toString().startsWith(".");
                        return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        if (!attributes.isOther()) {
                            found.add(file);
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException failure) {
                        if (!(failure instanceof FileSystemLoopException)) {
                            remarks.error(file + ": " + FileFailures.describe(failure));
                        }
                        return FileVisitResult.CONTINUE;
                    }
                });
        return found;
    }

    private void readFolder(Path folder) throws IOException {
        for (Path file : filesIn(folder)) {
            String inside = file.toString().replace('\\', '/');
            try {
                // An archive among manifests is a packed chart, or a second dump.
                if (isWanted(inside) && !inside.matches("(?i).*\\.(tar\\.gz|tgz)")) {
                    readFile(file, inside);
                } else {
                    skipped.add(file.toString());
                }
            } catch (IOException e) {
                remarks.error(file + ": " + FileFailures.describe(e));
            }
        }
    }

    private void readFile(Path file, String inside) throws IOException {

        file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
        // Not Files.newInputStream, whose available() fails on the pipe that a shell's <(...) gives.

        try (InputStream bytes = new FileInputStream(file.toFile())) {
            readStream(file.toString(), inside, bytes);
        }
    }

    private void readStream(String name, String inside, InputStream raw) throws IOException {
        InputStream bytes = new BufferedInputStream(Unpacked.of(raw));
        bytes.mark(TAR_HEADER);
        byte[] head = bytes.readNBytes(TAR_HEADER);
        bytes.reset();
        if (new String(head, StandardCharsets.ISO_8859_1).startsWith("PK\3\4")) {
            remarks.error(name + ": this is a zip archive; unpack it, and give berth the folder");
        } else if (inside.isEmpty() && TarArchiveInputStream.matches(head, head.length)) {
            readTar(name, bytes);
        } else {
            read.add(new InputFile(name, inside, reader.read(bytes)));
        }
    }

    private void readTar(String name, InputStream bytes) throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(bytes, StandardCharsets.UTF_8.name());
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            if (!entry.isFile() || entry.isSymbolicLink() || entry.isLink()) {
                continue;
            }
            String full = name + "/" + entry.getName();
            if (isWanted(entry.getName()) && !entry.getName().endsWith("gz") && !entry.isSparse()) {
                read.add(new InputFile(full, entry.getName(), reader.read(tar)));
            } else {
                skipped.add(full);
            }
        }
        // The order in an archive is chance, and the result must be that of the unpacked folder.
        read.sort(Comparator.comparing(InputFile::inside));
    }

    /** A hidden file is an editor's, or the resource fork that macOS packs beside each file. */
    private static boolean isWanted(String path) {
        return READABLE.matcher(path).matches()
                && path.charAt(path.lastIndexOf('/') + 1) != '.'
                && !SupportBundle.isIrrelevant(path);
    }
}
