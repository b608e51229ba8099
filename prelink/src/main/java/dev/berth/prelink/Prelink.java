package dev.berth.prelink;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces {@code invokedynamic} with ordinary code. javac leaves each lambda, and each record's {@code equals} and
 * {@code hashCode}, for the JVM to link at first use, and Java 17's class archive cannot hold the result.
 */
public final class Prelink {
    /** The last four are the jars of the CEL library. */
    private static final String JARS = "{berth,picocli,snakeyaml,java-diff,jetty,cel-,common-,compiler-,runtime-}*.jar";

    private Prelink() {}

    /** Rewrites the jars in the folder. Doing so again changes nothing. */
    public static void main(String[] args) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(args[0]), JARS)) {
            for (Path jar : jars) {
                rewrite(jar);
            }
        }
    }

    private static void rewrite(Path jar) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        LocalDateTime built;
        try (ZipFile in = new ZipFile(jar.toFile())) {
            built = in.entries().nextElement().getTimeLocal();
            for (ZipEntry entry : Collections.list(in.entries())) {
                files.put(entry.getName(), in.getInputStream(entry).readAllBytes());
            }
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            linked(files).forEach(type -> files.put(type.name + ".class", bytes(type, loader)));
        }
        Path draft = jar.resolveSibling(jar.getFileName() + ".new");
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
            out.setComment("berth's build changed these class files so that they load faster.");
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(built);
                out.putNextEntry(entry);
                out.write(file.getValue());
            }
        }
        Files.move(draft, jar, StandardCopyOption.REPLACE_EXISTING);
    }

    /** The classes among these files without their call sites, and then a class for each lambda. */
    private static Collection<ClassNode> linked(Map<String, byte[]> files) {
        Map<String, ClassNode> classes = new LinkedHashMap<>();
        files.forEach((path, bytes) -> {
            if (path.endsWith(".class") && !path.startsWith("META-INF/")) {
                ClassNode type = new ClassNode();
                new ClassReader(bytes).accept(type, 0);
                classes.put(type.name, type);
            }
        });
        for (ClassNode type : List.copyOf(classes.values())) {
            ClassNode nest = classes.getOrDefault(type.nestHostClass, type);
            link(type, nest).forEach(lambda -> classes.put(lambda.name, lambda));
        }
        return classes.values();
    }

    /** Gives the classes of its lambdas. */
    private static List<ClassNode> link(ClassNode type, ClassNode nest) {
        List<ClassNode> lambdas = new ArrayList<>();
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (!(instruction instanceof InvokeDynamicInsnNode site)) {
                    continue;
                }
                if (LambdaClass.canReplace(site)) {
                    LambdaClass lambda = new LambdaClass(type.name + "$$Lambda" + lambdas.size(), site, nest);
                    lambdas.add(lambda.type());
                    method.instructions.set(site, lambda.creation());
                } else if (RecordMethods.canReplace(site)) {
                    RecordMethods.writeOut(site, method);
                }
            }
        }
        return lambdas;
    }

    /** A class file from before stack maps gets them, since the JVM verifies such a file anew in every run. */
    private static byte[] bytes(ClassNode type, ClassLoader loader) {
        boolean isOld = (char) type.version < Opcodes.V1_7;
        // The JVM honours a nest only in a class file of Java 11 or later.
        type.version = Math.max((char) type.version, Opcodes.V11);
        ClassWriter writer = new ClassWriter(isOld ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
            @Override
            protected ClassLoader getClassLoader() {
                return loader;
            }
        };
        type.accept(writer);
        return writer.toByteArray();
    }
}
