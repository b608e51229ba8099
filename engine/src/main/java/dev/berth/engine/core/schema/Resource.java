package dev.berth.engine.core.schema;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import java.util.List;

/** A kind in one version, as discovery describes it. */
public final class Resource {
    private final JsonObject entry;
    private final Kind<?> kind;
    private final Type type;

    /** From an {@code APIResource} of legacy discovery, with its {@code apiVersion} and {@code subresources} added. */
    public Resource(JsonObject entry, Type type) {
        Kind<?> known = Kinds.of(entry.string("apiVersion"), entry.string("kind"), entry.bool("namespaced"));
        this.entry = entry;
        this.type = type;
        this.kind = known.hasView()
                ? known
                : Kind.other(entry.string("apiVersion"), known.name(), entry.string("name"), entry.bool("namespaced"));
    }

    /** With its true plural and scope. */
    public Kind<?> kind() {
        return kind;
    }

    public Lifespan lifespan() {
        return Lifespan.of(entry);
    }

    public Type type() {
        return type;
    }

    public String apiVersion() {
        return entry.string("apiVersion");
    }

    public String version() {
        return apiVersion().substring(apiVersion().indexOf('/') + 1);
    }

    public String singular() {
        return entry.string("singularName");
    }

    public List<String> shortNames() {
        return entry.strings("shortNames");
    }

    public List<String> categories() {
        return entry.strings("categories");
    }

    public List<String> verbs() {
        return entry.strings("verbs");
    }

    /** Each has a {@code name}, {@code kind} and {@code verbs}, and a {@code group} and {@code version} if those differ. */
    public List<JsonObject> subresources() {
        return entry.objects("subresources");
    }

    public boolean hasSubresource(String name) {
        return subresources().stream().anyMatch(each -> each.string("name").equals(name));
    }
}
