package dev.berth.sources.live;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.framework.admission.Read;

/**
 * What one list gives, and one watch keeps up to date.
 *
 * @param namespace empty for all
 * @param fields a field selector; empty for all objects
 * @param read how much of each object is kept; if it names an object, that is asked for alone
 */
public record Feed(Kind<?> kind, String namespace, String fields, Read read) {
    public static Feed of(Kind<?> kind, String namespace) {
        return new Feed(kind, namespace, "", Read.ALL);
    }

    boolean covers(Key key) {
        return read.covers(key) && (namespace.isEmpty() || !kind.isNamespaced() || namespace.equals(key.namespace()));
    }

    /** The selector as a parameter, after an {@code &}. */
    String filter() {
        String selector = read.name().isEmpty() ? fields : "metadata.name=" + read.name();
        return selector.isEmpty() ? "" : "&fieldSelector=" + Lister.encoded(selector);
    }
}
