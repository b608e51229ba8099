package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.KindPlugin;
import dev.berth.engine.framework.admission.validation.Field;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kind as a plugin: how berth reads it, and what the API server does to it. Each option gives a new spec. */
public final class KindSpec<T extends KubeObject> implements KindPlugin {
    private final Kind<T> kind;
    private final Absence absence;
    private List<Read> reads = List.of(Read.ALL);
    private Predicate<Cluster> proof = dump -> false;
    private boolean isOptional;
    private boolean isOnDemand;
    private boolean isInAnyVersion;
    private boolean isMadeForPods;
    private boolean isOftenForbidden;
    private @Nullable String mirrored = "";
    private UnaryOperator<JsonObject> defaults = UnaryOperator.identity();
    private BiFunction<Cluster, T, JsonObject> onCreate = (cluster, object) -> object.json();
    private Consumer<Field> validation = root -> {};
    private BiConsumer<Field, T> updateValidation = (root, before) -> {};

    private KindSpec(Kind<T> kind, Absence absence) {
        this.kind = kind;
        this.absence = absence;
    }

    /** A kind that every cluster serves, which is read whole and stored as it is sent. */
    public static <T extends KubeObject> KindSpec<T> of(Kind<T> kind, Absence absence) {
        return new KindSpec<>(kind, absence);
    }

    public static List<KindSpec<?>> all(ControlPlane controlPlane) {
        return controlPlane.plugins(KindSpec.class).stream()
                .<KindSpec<?>>map(spec -> spec)
                .toList();
    }

    /** A kind that no plugin declares has no rules. */
    public static KindSpec<?> in(ControlPlane controlPlane, Kind<?> kind) {
        return controlPlane.declarationOf(kind) instanceof KindSpec<?> spec ? spec : of(kind, Absence.OFTEN_LEFT_OUT);
    }

    /** Read only where the server serves it, under whichever version, as for a custom resource. */
    public KindSpec<T> ifServed() {
        return inAnyVersion().with(spec -> spec.isOptional = true);
    }

    /** Older releases serve it under other versions, which its view reads too, or not at all. */
    public KindSpec<T> inAnyVersion() {
        return with(spec -> spec.isInAnyVersion = true);
    }

    /** Where two reads give one object, the later wins. */
    public KindSpec<T> reading(Read... only) {
        return with(spec -> spec.reads = List.of(only));
    }

    /** How the other objects of a dump show that the cluster has some of this kind. */
    public KindSpec<T> provenBy(Predicate<Cluster> trace) {
        return with(spec -> spec.proof = trace);
    }

    public boolean isProvenIn(Cluster dump) {
        return proof.test(dump);
    }

    public KindSpec<T> oftenForbidden() {
        return with(spec -> spec.isOftenForbidden = true);
    }

    @Override
    public boolean isOftenForbidden() {
        return isOftenForbidden;
    }

    /** No verdict of guard's rests on it. */
    public KindSpec<T> notMirrored() {
        return with(spec -> spec.mirrored = null);
    }

    /** Guard needs only the objects that this field selector picks. */
    public KindSpec<T> mirroring(String fieldSelector) {
        return with(spec -> spec.mirrored = fieldSelector);
    }

    public KindSpec<T> defaults(UnaryOperator<JsonObject> fill) {
        return with(spec -> spec.defaults = fill);
    }

    public KindSpec<T> specDefaults(UnaryOperator<JsonObject> fill) {
        return defaults(json -> json.edit("spec", fill));
    }

    /** What the server sets on a new object before its defaults, such as its first status. */
    public KindSpec<T> onCreate(BiFunction<Cluster, T, JsonObject> prepare) {
        return with(spec -> spec.onCreate = prepare);
    }

    public KindSpec<T> firstStatus(JsonObject status) {
        return onCreate((cluster, object) -> object.json().with("status", status));
    }

    /** A status whose counters are all zero. */
    public static JsonObject zeros(String... counters) {
        JsonObject status = JsonObject.EMPTY;
        for (String counter : counters) {
            status = status.with(counter, 0);
        }
        return status;
    }

    /** The rules are given the object's root, with defaults filled in. */
    public KindSpec<T> validation(Consumer<Field> rules) {
        return with(spec -> spec.validation = rules);
    }

    public KindSpec<T> specValidation(Consumer<Field> rules) {
        return validation(root -> rules.accept(root.get("spec")));
    }

    /** The rules are given the new spec and the old one. */
    public KindSpec<T> specUpdateValidation(BiConsumer<Field, JsonObject> rules) {
        return updateValidation((root, before) -> rules.accept(root.get("spec"), before.specJson()));
    }

    /** What a change must also meet. The rules are given the new object's root and the old object. */
    public KindSpec<T> updateValidation(BiConsumer<Field, T> rules) {
        return with(spec -> spec.updateValidation = rules);
    }

    @Override
    public Kind<T> kind() {
        return kind;
    }

    public Absence absence() {
        return absence;
    }

    public List<Read> reads() {
        return reads;
    }

    /** A controller makes such objects for a workload's pods, so guard keeps count of what they take of a quota. */
    public KindSpec<T> madeForPods() {
        return with(spec -> spec.isMadeForPods = true);
    }

    public boolean isMadeForPods() {
        return isMadeForPods;
    }

    public boolean isInAnyVersion() {
        return isInAnyVersion;
    }

    @Override
    public boolean isModelled() {
        return !isOptional && !isOnDemand && (reads.contains(Read.ALL) || reads.contains(Read.SHARED));
    }

    /**
     * The field selector by which guard watches the kind; null if it does not. It never watches what is read as
     * metadata, since no role can allow that without allowing the content.
     */
    public @Nullable String mirrorSelector() {
        if (mirrored == null || reads.size() != 1 || reads.get(0).isMetadataOnly()) {
            return null;
        }
        Read read = reads.get(0);
        return Stream.of(mirrored, "metadata.namespace=" + read.namespace(), "metadata.name=" + read.name())
                .filter(term -> !term.isEmpty() && !term.endsWith("="))
                .collect(Collectors.joining(","));
    }

    JsonObject defaulted(JsonObject json) {
        return defaults.apply(json);
    }

    JsonObject created(Cluster cluster, JsonObject json) {
        return onCreate.apply(cluster, kind.view(json));
    }

    public void validate(Field root) {
        validation.accept(root);
    }

    void validateUpdate(Field root, KubeObject before) {
        updateValidation.accept(root, kind.cast(before));
    }

    private KindSpec<T> with(Consumer<KindSpec<T>> option) {
        KindSpec<T> copy = new KindSpec<>(kind, absence);
        copy.reads = reads;
        copy.proof = proof;
        copy.isOptional = isOptional;
        copy.isOnDemand = isOnDemand;
        copy.isInAnyVersion = isInAnyVersion;
        copy.isMadeForPods = isMadeForPods;
        copy.isOftenForbidden = isOftenForbidden;
        copy.mirrored = mirrored;
        copy.defaults = defaults;
        copy.onCreate = onCreate;
        copy.validation = validation;
        copy.updateValidation = updateValidation;
        option.accept(copy);
        return copy;
    }

    /** Read only by a plan that applies the kind. A snapshot holds what these reads give, if any. */
    public KindSpec<T> onDemand(Read... inSnapshots) {
        return reading(inSnapshots).notMirrored().oftenForbidden().with(spec -> spec.isOnDemand = true);
    }

    public boolean isOnDemand() {
        return isOnDemand;
    }

    /** Whether every command reads all objects of the kind, if only in part. */
    public static boolean isAlwaysRead(ControlPlane controlPlane, Kind<?> kind) {
        return controlPlane.declarationOf(kind) instanceof KindSpec<?> spec
                && !spec.isOnDemand
                && spec.reads.stream()
                        .anyMatch(read ->
                                read.namespace().isEmpty() && read.name().isEmpty());
    }

    /** Whether the cluster value would hold an object of this key, of any kind, if it existed. */
    public static boolean isListed(Cluster cluster, Key key) {
        Coverage coverage = cluster.coverage();
        return coverage.simulated()
                || coverage.hasListed(key.kind(), key.kind().isNamespaced() ? key.namespace() : key.name())
                || (isAlwaysRead(cluster.controlPlane(), key.kind())
                        && coverage.assumed(key.kind(), key.namespace()).isEmpty());
    }

    /** A kind of another project's, which a cluster may lack and a user is often not allowed to list. */
    public static <T extends KubeObject> KindSpec<T> ofAddOn(Kind<T> kind) {
        return of(kind, Absence.TRACED).ifServed().oftenForbidden();
    }
}
