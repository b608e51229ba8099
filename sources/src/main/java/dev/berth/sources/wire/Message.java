package dev.berth.sources.wire;

import dev.berth.engine.core.json.Shipped;
import dev.berth.engine.core.schema.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields of a protobuf message by number, from a table that {@code FieldNumberGenerator} derived from upstream's descriptors. */
final class Message {
    /** Starts the name of a message whose fields JSON has in the parent. */
    private static final String INLINED = "+";

    private static final String TABLE = "\n" + Shipped.text(Message.class, "field-numbers.properties");
    private static final Map<List<String>, Message> KNOWN = new ConcurrentHashMap<>();

    /** A field, or the items of one. It holds what the decoder would otherwise look up for each value. */
    static final class Field {
        final String name;
        final Type type;
        final Type.Form form;
        final boolean omitsZero;
        final boolean isInlined;
        final boolean isClaim;
        final boolean isFieldSet;
        final int hash = System.identityHashCode(this);
        private final String messageName;
        private @Nullable Message message;
        private @Nullable Field element;

        Field(String name, Type type) {
            this(name, type, type.name());
        }

        private Field(String name, Type type, String messageName) {
            this.name = name.intern();
            this.type = type;
            this.form = type.form();
            this.omitsZero = type.omitsZero();
            this.isInlined = name.startsWith(INLINED);
            this.isClaim = messageName.equals("io.k8s.api.core.v1.PersistentVolumeClaim");
            this.isFieldSet = name.equals("fieldsV1");
            this.messageName = messageName;
        }

        // Both are resolved at first use, since types refer to themselves. A race repeats that, and does no harm.
        Message message() {
            Message known = message;
            if (known == null) {
                known = KNOWN.computeIfAbsent(List.of(messageName, type.name()), key -> new Message(messageName, type));
                message = known;
            }
            return known;
        }

        Field element() {
            Field known = element;
            if (known == null) {
                known = new Field("", type.element());
                element = known;
            }
            return known;
        }
    }

    private final @Nullable Field[] fields;

    private Message(String name, Type type) {
        int start = TABLE.indexOf("\n" + name + "=");
        String line = start < 0 ? "" : TABLE.substring(start + name.length() + 2, TABLE.indexOf('\n', start + 1));
        @Nullable Field[] numbered = new Field[0];
        for (String entry : line.isEmpty() ? List.<String>of() : List.of(line.split(" ", -1))) {
            int number = Integer.parseInt(entry.substring(0, entry.indexOf(':')));
            String field = entry.substring(entry.indexOf(':') + 1);
            numbered = Arrays.copyOf(numbered, Math.max(numbered.length, number + 1));
            numbered[number] = field.startsWith(INLINED)
                    ? new Field(field, type, field.substring(INLINED.length()))
                    : new Field(field, type.fieldOrAny(field));
        }
        fields = numbered;
    }

    static boolean isKnown(Type type) {
        return TABLE.contains("\n" + type.name() + "=");
    }

    /** Null for a field that Kubernetes 1.34 does not have. */
    @Nullable
    Field field(int number) {
        return number < fields.length ? fields[number] : null;
    }
}
