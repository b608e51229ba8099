package dev.berth.sources;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;

/** Tells whether input has changed. Sizes and times cannot: a copy may keep both. */
public final class Checksums {
    private Checksums() {}

    /** Of each file that would be read from these paths. A pipe is left out, since it can be read only once. */
    public static Map<Path, Long> of(List<String> paths) {
        Map<Path, Long> sums = new HashMap<>();
        for (String path : paths) {
            try {
                for (Path file : InputFiles.behind(Path.of(path))) {
                    if (Files.isRegularFile(file)) {
                        sums.put(
                                file,
                                FileUtils.checksum(file.toFile(), new CRC32C()).getValue());
                    }
                }
            } catch (IOException | InvalidPathException e) {
                throw new BadInputException(path + ": " + FileFailures.describe(e));
            }
        }
        return sums;
    }
}
