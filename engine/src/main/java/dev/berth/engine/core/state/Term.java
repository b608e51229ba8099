package dev.berth.engine.core.state;

import org.jspecify.annotations.Nullable;

/** What {@link PodGroups} files a group under: a topic, and up to three words that narrow it. */
record Term(Topic topic, String scope, String name, String value) {
    enum Topic {
        IN_NAMESPACE,
        WITH_LABEL,
        WITH_LABEL_KEY,
        SEEKING_LABEL,
        SEEKING_ANY_POD;

        Term of(String name) {
            return of("", name, "");
        }

        Term of(String scope, String name) {
            return of(scope, name, "");
        }

        Term of(String scope, String name, String value) {
            return new Term(this, scope, name, value);
        }
    }

    // Written out because an enum's own hash differs from run to run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Term term
                && topic == term.topic
                && name.equals(term.name)
                && scope.equals(term.scope)
                && value.equals(term.value);
    }

    @Override
    public int hashCode() {
        return ((topic.name().hashCode() * 31 + scope.hashCode()) * 31 + name.hashCode()) * 31 + value.hashCode();
    }
}
