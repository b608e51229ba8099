package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type of object. Two kinds are the same if group and name are: the version plays no part. */
public final class Kind<T extends KubeObject> implements Comparable<Kind<?>> {
    private final String group;
    private final String version;
    private final String name;
    private final String plural;
    private final boolean namespaced;
    private final Class<T> type;
    private final @Nullable Function<JsonObject, T> view;
    private final Words words;
    private final int hash;

    private record Words(String noun, List<String> shortNames, String kept) {}

    private Kind(
            String apiVersion,
            String name,
            String plural,
            boolean namespaced,
            Class<T> type,
            @Nullable Function<JsonObject, T> view,
            Words words) {
        this.group = groupOf(apiVersion);
        this.version = apiVersion.substring(apiVersion.indexOf('/') + 1);
        this.name = name;
        this.plural = plural;
        this.namespaced = namespaced;
        this.type = type;
        this.view = view;
        this.words = words;
        this.hash = 31 * name.hashCode() + group.hashCode();
    }

    public static <T extends KubeObject> Kind<T> namespaced(
            String apiVersion, String name, Class<T> type, Function<JsonObject, T> view, String... shortNames) {
        return new Kind<>(apiVersion, name, pluralOf(name), true, type, view, new Words(name, List.of(shortNames), ""));
    }

    public static <T extends KubeObject> Kind<T> global(
            String apiVersion, String name, Class<T> type, Function<JsonObject, T> view, String... shortNames) {
        return new Kind<>(
                apiVersion, name, pluralOf(name), false, type, view, new Words(name, List.of(shortNames), ""));
    }

    /** A kind that no rule reads, for a caller that knows its plural. {@link Kinds#of} guesses it. */
    public static Kind<OtherObject> other(String apiVersion, String name, String plural, boolean namespaced) {
        return new Kind<>(
                apiVersion, name, plural, namespaced, OtherObject.class, null, new Words(name, List.of(), ""));
    }

    /** With what people call it, where that is not its name. */
    public Kind<T> called(String noun) {
        return new Kind<>(apiVersion(), name, plural, namespaced, type, view, new Words(noun, shortNames(), kept()));
    }

    /** With the text that its view reads, in the notation of kept.txt. Snapshots and reports hide all other text. */
    public Kind<T> keeping(String paths) {
        return new Kind<>(apiVersion(), name, plural, namespaced, type, view, new Words(noun(), shortNames(), paths));
    }

    public Kind<T> atVersion(String apiVersion) {
        return new Kind<>(apiVersion, name, plural, namespaced, type, view, words);
    }

    static String pluralOf(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.length() > 1 && lower.endsWith("y") && "aeiou".indexOf(lower.charAt(lower.length() - 2)) < 0) {
            return lower.substring(0, lower.length() - 1) + "ies";
        }
        String ending = lower.endsWith("s") ? "es" : "s";
        return lower.equals("endpoints") ? lower : lower + ending;
    }

    public static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** Empty for the core group. */
    public String group() {
        return group;
    }

    public String version() {
        return version;
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    public String name() {
        return name;
    }

    public String plural() {
        return plural;
    }

    /** As quotas and error messages name it: {@code pods}, {@code replicasets.apps}. */
    public String qualifiedPlural() {
        return group.isEmpty() ? plural : plural + "." + group;
    }

    public List<String> shortNames() {
        return words.shortNames();
    }

    /** What people call it: {@code claim}, {@code pod}, {@code Deployment}. */
    public String noun() {
        return words.noun();
    }

    public String kept() {
        return words.kept();
    }

    /** Whether kubectl knows it by this word, such as {@code deploy} or {@code deployments.apps}. */
    public boolean isCalled(String type) {
        String word = type.toLowerCase(Locale.ROOT);
        String bare = word.endsWith("." + group) ? word.substring(0, word.length() - group.length() - 1) : word;
        return bare.equalsIgnoreCase(name)
                || bare.equals(plural)
                || shortNames().contains(bare);
    }

    public boolean isNamespaced() {
        return namespaced;
    }

    public Key key(String namespace, String name) {
        return new Key(this, namespaced ? namespace : "", name);
    }

    /** A caller that names the kind without its view, as {@link Kinds#of} may, is given the object without it. */
    public T cast(KubeObject object) {
        return type.cast(view == null && object.kind().hasView() ? new OtherObject(this, object.json()) : object);
    }

    /** The typed view of a tree of this kind. */
    public T view(JsonObject json) {
        return view == null ? type.cast(new OtherObject(this, json)) : view.apply(json);
    }

    /** A new object that holds only its type and name. */
    public JsonObject skeleton(String namespace, String objectName) {
        return JsonObject.of("apiVersion", apiVersion())
                .with("kind", name)
                .with(
                        "metadata",
                        JsonObject.of("name", objectName.isEmpty() ? null : objectName)
                                .with("namespace", namespaced ? namespace : null));
    }

    /** A new object that also has a spec. */
    public T create(String namespace, String objectName, JsonObject spec) {
        return view(skeleton(namespace, objectName).with("spec", spec));
    }

    public boolean hasView() {
        return view != null;
    }

    @Override
    public int compareTo(Kind<?> other) {
        if (this == other) {
            return 0;
        }
        int byName = name.compareTo(other.name);
        return byName != 0 ? byName : group.compareTo(other.group);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Kind<?> kind
                        && hash == kind.hash
                        && name.equals(kind.name)
                        && group.equals(kind.group));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }

    /** A new object in the owner's namespace that the owner controls, with these fields in its metadata. */
    public JsonObject controlledBy(KubeObject owner, String objectName, JsonObject metadata) {
        return skeleton(owner.namespace(), objectName)
                .edit(
                        "metadata",
                        own -> own.withAll(metadata)
                                .appending(
                                        "ownerReferences",
                                        OwnerReference.controlledBy(owner).toJson()));
    }
}
