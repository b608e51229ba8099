package dev.berth.engine.framework.finding;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.patch.ApplyConflict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The API server's answer to a request that it does not carry out. The message is in upstream's words. */
public final class ApiException extends RuntimeException {
    /** The reason of a cause that names a field which another manager owns. */
    public static final String FIELD_CONFLICT = "FieldManagerConflict";

    /** The reason with which a client gives up on a kind that the cluster does not serve. */
    public static final String NO_SUCH_KIND = "NoKindMatch";

    private static final long serialVersionUID = 1;

    /**
     * An entry of a Status's {@code details.causes}. The field may be empty.
     *
     * @param discreet the message without the spec or the diff that upstream's prints
     */
    public record Cause(String reason, String message, String field, String discreet) {
        public Cause(String reason, String message, String field) {
            this(reason, message, field, message);
        }

        /** {@code value} is as upstream prints it. */
        public static Cause invalid(Object field, @Nullable Object value, String detail) {
            return of(field, "Invalid", "Invalid value: " + value, detail);
        }

        public static Cause required(Object field, String detail) {
            return of(field, "Required", "Required value", detail);
        }

        public static Cause forbidden(Object field, String detail) {
            return of(field, "Forbidden", "Forbidden", detail);
        }

        public static Cause tooLong(Object field, long mostBytes) {
            return of(field, "TooLong", "Too long", "may not be more than " + mostBytes + " bytes");
        }

        public static Cause unsupported(Object field, Object value, String... supported) {
            return of(
                    field,
                    "NotSupported",
                    "Unsupported value: " + value,
                    "supported values: \"" + String.join("\", \"", supported) + "\"");
        }

        public static Cause of(Object field, String type, String headline, String detail) {
            return new Cause(
                    "FieldValue" + type, detail.isEmpty() ? headline : headline + ": " + detail, field.toString());
        }
    }

    private final int code;
    private final String reason;
    private final transient JsonObject details;
    private transient @Nullable Key subject;
    private final transient List<Refusal> refusals;
    private final transient List<Cause> causes;

    public ApiException(int code, String reason, String message) {
        this(code, reason, message, JsonObject.EMPTY, List.of(), List.of());
    }

    private ApiException(
            int code, String reason, String message, JsonObject details, List<Refusal> refusals, List<Cause> causes) {
        // A refusal is an ordinary answer, given thousands of times in a simulation: no stack trace.
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
        this.details = details;
        this.refusals = refusals;
        this.causes = causes;
    }

    /** Makes the request for each item, also after a failure, and then throws the first. */
    public static <T> void tryEach(List<T> items, Consumer<T> request) {
        List<ApiException> failures = new ArrayList<>(0);
        for (T item : items) {
            try {
                request.accept(item);
            } catch (ApiException failure) {
                failures.add(failure);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    /** The answer is that of the first refusal, and keeps them all. */
    public static ApiException refusing(Refusal.Denial denial) {
        ApiException first = denial.refusals().get(0).answer(denial);
        return new ApiException(
                        first.code,
                        first.reason,
                        first.getMessage(),
                        first.details,
                        List.copyOf(denial.refusals()),
                        first.causes)
                .of(Objects.requireNonNullElse(first.subject, denial.object()));
    }

    /** The same for a request about a stored object. */
    public static ApiException refusing(Key key, List<Refusal> refusals) {
        return refusing(new Refusal.Denial(key, key, refusals));
    }

    public static ApiException badRequest(String message) {
        return new ApiException(400, "BadRequest", message);
    }

    public static ApiException notFound(Key key) {
        return about(key, 404, "NotFound", named(key) + " not found");
    }

    public static ApiException alreadyExists(Key key, boolean isBeingDeleted) {
        String prefix = isBeingDeleted ? "object is being deleted: " : "";
        return about(key, 409, "AlreadyExists", prefix + named(key) + " already exists");
    }

    public static ApiException conflict(Key key, String why) {
        return about(key, 409, "Conflict", "Operation cannot be fulfilled on " + named(key) + ": " + why);
    }

    public static ApiException forbidden(Key key, String why) {
        String subject = key.name().isEmpty() ? key.kind().qualifiedPlural() : named(key);
        return about(key, 403, "Forbidden", subject + " is forbidden: " + why);
    }

    public static ApiException invalid(Key key, List<Cause> causes) {
        Kind<?> kind = key.kind();
        List<String> lines = causes.stream()
                .map(cause -> cause.field() + ": " + cause.message())
                .distinct()
                .toList();
        String subject = kind.name() + (kind.group().isEmpty() ? "" : "." + kind.group());
        String message = subject + " \"" + key.name() + "\" is invalid: " + (lines.size() == 1 ? lines.get(0) : lines);
        return new ApiException(422, "Invalid", message, detailsOf(key).with("kind", kind.name()), List.of(), causes);
    }

    public ApiException as(int otherCode, String otherReason) {
        return new ApiException(otherCode, otherReason, getMessage(), details, refusals, causes).of(subject);
    }

    public ApiException withCauses(List<Cause> causes) {
        return new ApiException(code, reason, getMessage(), details, refusals, causes).of(subject);
    }

    /** The object that it is about, if it names one. */
    public @Nullable Key subject() {
        return subject;
    }

    /** The HTTP status. */
    public int code() {
        return code;
    }

    /** As a Status has it, such as {@code Forbidden}. */
    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** For a report: the message without values that may be credentials. */
    public String discreetMessage() {
        String message = getMessage();
        for (Cause cause : causes) {
            message = message.replace(cause.message(), cause.discreet());
        }
        return message;
    }

    public List<Cause> causes() {
        return causes;
    }

    /** Everything that admission holds against a creation, of which the message tells the first. */
    public List<Refusal> refusals() {
        return refusals;
    }

    /** The body of the response. */
    public JsonObject toStatus() {
        List<JsonObject> listed = causes.stream()
                .map(cause -> JsonObject.of("message", cause.message())
                        .withNonEmpty("reason", cause.reason())
                        .withNonEmpty("field", cause.field()))
                .toList();
        return JsonObject.of("apiVersion", "v1", "kind", "Status", "metadata", JsonObject.EMPTY, "status", "Failure")
                .with("message", getMessage())
                .withNonEmpty("reason", reason)
                .withNonEmpty("details", details.withNonEmpty("causes", listed))
                .with("code", code);
    }

    public static ApiException about(Key key, int code, String reason, String message) {
        return new ApiException(code, reason, message, detailsOf(key), List.of(), List.of()).of(key);
    }

    private ApiException of(@Nullable Key key) {
        subject = key;
        return this;
    }

    private static JsonObject detailsOf(Key key) {
        return JsonObject.of("kind", key.kind().plural())
                .withNonEmpty("name", key.name())
                .withNonEmpty("group", key.kind().group());
    }

    private static String named(Key key) {
        return key.kind().qualifiedPlural() + " \"" + key.name() + "\"";
    }

    public static ApiException applyFailed(ApplyConflict conflict) {
        return new ApiException(409, "Conflict", String.valueOf(conflict.getMessage()))
                .withCauses(conflict.fields().stream()
                        .map(field -> new Cause(FIELD_CONFLICT, "conflict with " + field.owner(), field.path()))
                        .toList());
    }
}
