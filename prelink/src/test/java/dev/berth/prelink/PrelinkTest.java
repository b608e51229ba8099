package dev.berth.prelink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

class PrelinkTest {
    @TempDir
    private Path lib;

    /** Its two branches meet with different types, which a stack map must merge. */
    public static class Old implements Supplier<Object> {
        @Override
        public Object get() {
            Number number = getClass().isArray() ? (Number) Long.valueOf(1) : (Number) Integer.valueOf(2);
            return number.intValue();
        }
    }

    @Test
    void lambdasAndRecordsBehaveAsTheJvmsOwn() throws Exception {
        Path jar = sampleJar("berth-sample.jar");
        prelink();

        assertThat(resultOf(Sample.class, jar)).isEqualTo(new Sample().get());
    }

    @Test
    void leavesOnlyRareCallSites() throws Exception {
        Path jar = sampleJar("berth.jar");
        assertThat(callSites(jar)).contains("metafactory apply", "bootstrap equals", "bootstrap hashCode");
        prelink();

        assertThat(callSites(jar)).containsOnly("altMetafactory get", "bootstrap toString");
    }

    @Test
    void changesNeitherOtherJarsNorItsOwnResult() throws Exception {
        Path other = sampleJar("other.jar");
        byte[] original = Files.readAllBytes(other);
        Path jar = sampleJar("berth.jar");
        prelink();
        byte[] once = Files.readAllBytes(jar);
        prelink();

        assertThat(jar).hasBinaryContent(once);
        assertThat(other).hasBinaryContent(original);
    }

    @Test
    void givesStackMapsToOldClassFiles() throws Exception {
        ClassNode old = new ClassNode();
        new ClassReader(Old.class.getName()).accept(old, ClassReader.SKIP_FRAMES);
        old.version = Opcodes.V1_5;
        old.nestHostClass = null;
        ClassWriter writer = new ClassWriter(0);
        old.accept(writer);
        Path jar = lib.resolve("picocli.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry(old.name + ".class"));
            out.write(writer.toByteArray());
        }
        prelink();

        assertThat(classes(jar)).extracting(type -> type.version).containsExactly(Opcodes.V11);
        assertThat(resultOf(Old.class, jar)).isEqualTo(2);
    }

    private void prelink() throws IOException {
        Prelink.main(new String[] {lib.toString()});
    }

    private Path sampleJar(String name) throws IOException, URISyntaxException {
        Path compiled =
                Path.of(Sample.class.getResource("Sample.class").toURI()).getParent();
        Path jar = lib.resolve(name);
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
                DirectoryStream<Path> files = Files.newDirectoryStream(compiled, "Sample*.class")) {
            for (Path file : files) {
                out.putNextEntry(new ZipEntry("dev/berth/prelink/" + file.getFileName()));
                Files.copy(file, out);
            }
        }
        return jar;
    }

    private static Object resultOf(Class<?> supplier, Path jar) throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return ((Supplier<?>) loader.loadClass(supplier.getName())
                            .getConstructor()
                            .newInstance())
                    .get();
        }
    }

    private static List<String> callSites(Path jar) throws IOException {
        List<String> sites = new ArrayList<>();
        for (ClassNode type : classes(jar)) {
            for (MethodNode method : type.methods) {
                for (AbstractInsnNode instruction : method.instructions) {
                    if (instruction instanceof InvokeDynamicInsnNode site) {
                        sites.add(site.bsm.getName() + " " + site.name);
                    }
                }
            }
        }
        return sites;
    }

    private static List<ClassNode> classes(Path jar) throws IOException {
        List<ClassNode> classes = new ArrayList<>();
        try (ZipFile in = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                ClassNode type = new ClassNode();
                new ClassReader(in.getInputStream(entry)).accept(type, 0);
                classes.add(type);
            }
        }
        return classes;
    }
}
