package dev.berth.engine.core.model;

import org.jspecify.annotations.Nullable;

/** Names one object. The namespace is empty for a kind that has none. */
public final class Key implements Comparable<Key> {
    private final Kind<?> kind;
    private final String namespace;
    private final String name;

    /** Kept, since in a large cluster each visit to the name misses the processor's cache. */
    private final int hash;

    public Key(Kind<?> kind, String namespace, String name) {
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
        this.hash = (kind.hashCode() * 31 + namespace.hashCode()) * 31 + name.hashCode();
    }

    public Kind<?> kind() {
        return kind;
    }

    public String namespace() {
        return namespace;
    }

    public String name() {
        return name;
    }

    @Override
    public int compareTo(Key other) {
        int order = kind.compareTo(other.kind);
        if (order == 0 && !namespace.equals(other.namespace)) {
            order = namespace.compareTo(other.namespace);
        }
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key
                && hash == key.hash
                && name.equals(key.name)
                && namespace.equals(key.namespace)
                && kind.equals(key.kind);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** {@code shop/web}, or the name alone. */
    public String path() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    /** {@code Deployment/shop/web}. */
    @Override
    public String toString() {
        return kind.name() + "/" + path();
    }
}
