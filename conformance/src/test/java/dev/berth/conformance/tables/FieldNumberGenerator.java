package dev.berth.conformance.tables;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the table of protobuf field numbers, from the official Java client's descriptors, to the file named. */
public final class FieldNumberGenerator {
    private static final List<String> FILES = List.of(
            "Meta",
            "V1",
            "V1Admissionregistration",
            "V1Apiextensions",
            "V1Apps",
            "V1Authentication",
            "V1Authorization",
            "V1Autoscaling",
            "V1Batch",
            "V1Certificates",
            "V1Coordination",
            "V1Discovery",
            "V1Events",
            "V1Flowcontrol",
            "V1Networking",
            "V1Node",
            "V1Policy",
            "V1Rbac",
            "V1Resource",
            "V1Scheduling",
            "V1Storage",
            "V2Autoscaling");

    private final SortedMap<String, String> lines = new TreeMap<>();

    private FieldNumberGenerator() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Files.writeString(Path.of(arguments[0]), table());
    }

    public static String table() throws ReflectiveOperationException {
        Map<String, String> definitions =
                Schema.definitionNames().stream().collect(Collectors.toMap(FieldNumberGenerator::plain, name -> name));
        FieldNumberGenerator generator = new FieldNumberGenerator();
        for (String file : FILES) {
            FileDescriptor descriptor = (FileDescriptor) Class.forName("io.kubernetes.client.proto." + file)
                    .getMethod("getDescriptor")
                    .invoke(null);
            for (Descriptor message : descriptor.getMessageTypes()) {
                String definition = definitions.get(plain(openApiName(message)));
                if (definition != null && Schema.type(definition).form() == Type.Form.STRUCT) {
                    generator.add(definition, message, Schema.type(definition));
                }
            }
        }
        return generator.lines.entrySet().stream()
                .map(line -> line.getKey() + "=" + line.getValue() + "\n")
                .collect(Collectors.joining());
    }

    private void add(String name, Descriptor message, Type type) {
        StringJoiner line = new StringJoiner(" ");
        for (FieldDescriptor field : message.getFields()) {
            String jsonName = jsonName(field, type);
            if (!jsonName.isEmpty()) {
                line.add(field.getNumber() + ":" + jsonName);
            } else if (isInlined(field, type)) {
                line.add(field.getNumber() + ":+" + openApiName(field.getMessageType()));
                add(openApiName(field.getMessageType()), field.getMessageType(), type);
            }
        }
        lines.put(name, line.toString());
    }

    private static boolean isInlined(FieldDescriptor field, Type parent) {
        return field.getType() == FieldDescriptor.Type.MESSAGE
                && !field.isRepeated()
                && field.getMessageType().getFields().stream()
                        .anyMatch(part -> !jsonName(part, parent).isEmpty());
    }

    private static String jsonName(FieldDescriptor field, Type type) {
        return type.fields().keySet().stream()
                .filter(name -> plain(name).equals(plain(field.getName())))
                .findFirst()
                .orElse("");
    }

    private static String openApiName(Descriptor message) {
        return message.getFullName().replaceFirst("^k8s\\.io\\.", "io.k8s.");
    }

    /** The two encodings differ in case and punctuation, and protobuf shortens {@code x-kubernetes-} to {@code x}. */
    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "").replace("xkubernetes", "x");
    }
}
